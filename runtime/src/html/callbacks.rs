//! The window's scheduling functions. The rules are in the event loop; this converts arguments
//! and makes the calls.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use boa_engine::job::TimeoutJob;
use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::{CallSite, SourceText};
use jsloop_event_loop::{FrameHandle, IdleHandle, Repeat, TimerId};

use super::Microtask;
use crate::clock::milliseconds;
use crate::host::Scope;
use crate::webidl::{Call, Interface, Member, Outcome, getter, method};

pub(super) const SCHEDULING: &[Member] = &[
    method("setTimeout", 1, |c| set_timer(c, Repeat::No)),
    method("setInterval", 1, |c| set_timer(c, Repeat::Yes)),
    method("clearTimeout", 0, clear_timer),
    method("clearInterval", 0, clear_timer),
    method("queueMicrotask", 1, |c| {
        c.events().queue_microtask(Microtask::Callback(c.function(0)?));
        c.ret(())
    }),
    method("requestAnimationFrame", 1, |c| {
        let handle = c.events().request_animation_frame(c.now(), function_callback(c)?);
        c.ret(handle.0)
    }),
    method("cancelAnimationFrame", 1, |c| {
        let handle = FrameHandle(c.unsigned_long(0)?);
        c.events().cancel_animation_frame(handle);
        c.ret(())
    }),
    method("requestIdleCallback", 1, |c| {
        let callback = function_callback(c)?;
        let timeout = c.dictionary(1)?.get(c, "timeout")?.unwrap_or_default().to_u32(c.js)?;
        let handle = c.events().request_idle_callback(
            c.now(),
            Duration::from_millis(timeout.into()),
            callback,
        );
        c.ret(handle.0)
    }),
    method("cancelIdleCallback", 1, |c| {
        let handle = IdleHandle(c.unsigned_long(0)?);
        c.events().cancel_idle_callback(handle);
        c.ret(())
    }),
];

enum Steps {
    Function(JsObject, Vec<JsValue>),
    Code(SourceText),
    /// The engine's own, for `Atomics.waitAsync`.
    Job(Cell<Option<TimeoutJob>>),
}

/// What a timer, a frame or an idle period is to call.
pub(crate) struct Callback {
    steps: Steps,
    pub(crate) site: Option<CallSite>,
}

impl Callback {
    pub(crate) fn for_job(job: TimeoutJob) -> Self {
        Self { steps: Steps::Job(Cell::new(Some(job))), site: None }
    }
}

fn function_callback(c: &Call) -> JsResult<Rc<Callback>> {
    Ok(Rc::new(Callback {
        steps: Steps::Function(c.function(0)?, Vec::new()),
        site: CallSite::here(c.js),
    }))
}

fn set_timer(c: &mut Call, repeat: Repeat) -> Outcome {
    let site = CallSite::here(c.js);
    let steps = match c.arg(0).as_callable() {
        Some(function) => Steps::Function(function, c.args.iter().skip(2).cloned().collect()),
        None => {
            let mut code = SourceText::whole_file("<timer>", &c.string(0)?);
            code.start = site.as_ref().and_then(|site| site.resolve(c.js)).unwrap_or(code.start);
            Steps::Code(code)
        }
    };
    let timeout = Duration::from_millis(c.long(1)?.try_into().unwrap_or(0));
    let id = c.events().set_timer(c.now(), timeout, repeat, Rc::new(Callback { steps, site }));
    c.ret(id.0)
}

fn clear_timer(c: &mut Call) -> Outcome {
    let id = TimerId(c.unsigned_long(0)?);
    c.events().clear_timer(id);
    c.ret(())
}

#[derive(Trace, Finalize, JsData)]
struct IdleDeadline {
    #[unsafe_ignore_trace]
    deadline: Duration,
    did_timeout: bool,
}

pub(super) static IDLE_DEADLINE: Interface = Interface::new(
    "IdleDeadline",
    &[&[
        getter("didTimeout", |c| c.with(|it: &mut IdleDeadline| it.did_timeout)),
        method("timeRemaining", 0, |c| {
            let deadline =
                c.events().idle_deadline(c.this::<IdleDeadline>()?.borrow().data().deadline);
            c.ret(milliseconds(deadline.saturating_sub(c.host.clock.read())))
        }),
    ]],
);

impl Scope<'_> {
    pub(crate) fn run_timer(&mut self, callback: &Callback) {
        match &callback.steps {
            Steps::Function(function, args) => {
                self.call_function(function, self.window().into(), args.clone())
            }
            Steps::Code(code) => self.run_classic_script(code.clone()),
            Steps::Job(job) => job
                .take()
                .filter(|job| !job.cancelled())
                .and_then(|job| self.run_script(|js| job.call(js))),
        };
    }

    pub(super) fn call_with(&mut self, callback: &Callback, argument: JsValue) {
        if let Steps::Function(function, _) = &callback.steps {
            self.call_function(function, JsValue::undefined(), vec![argument]);
        }
    }

    pub(crate) fn invoke_idle_callback(
        &mut self,
        callback: &Callback,
        deadline: Duration,
        did_timeout: bool,
    ) {
        let deadline = self.create(&IDLE_DEADLINE, IdleDeadline { deadline, did_timeout });
        self.call_with(callback, deadline.into());
    }
}
