//! The window's scheduling functions. The rules are in the event loop; this converts arguments
//! and makes the calls.

use std::rc::Rc;
use std::time::Duration;

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::{CallSite, SourceText};
use jsloop_event_loop::Tag;
use jsloop_event_loop::{FrameHandle, IdleHandle, Repeat, TimerId};

use super::csp::ensure_can_compile_strings;
use crate::agent::trace::{Name, Span};
use crate::agent::{Callback, Microtask, Scope};
use crate::outside::clock::milliseconds;
use crate::realm::webidl::{Call, Interface, Member, Outcome, getter, method};

pub(crate) const TIMERS: &[Member] = &[
    method("setTimeout", 1, |c| set_timer(c, Repeat::No)),
    method("setInterval", 1, |c| set_timer(c, Repeat::Yes)),
    method("clearTimeout", 0, clear_timer),
    method("clearInterval", 0, clear_timer),
];

pub(crate) const MICROTASKS: &[Member] = &[method("queueMicrotask", 1, |c| {
    let (callback, tag) = (c.function(0)?, c.microtask_tag(Name::Api(c.member)));
    c.queue_tagged_microtask(
        c.with_callback(tag, &c.arg(0)),
        Microtask::Callback(callback, Vec::new()),
    );
    c.ret(())
})];

pub(crate) const ANIMATION_FRAMES: &[Member] = &[
    method("requestAnimationFrame", 1, |c| {
        let (callback, tag) = (function_callback(c)?, tag_for_callback(c, Name::Api(c.member)));
        let handle = c.events().tagged(tag).request_animation_frame(c.now(), callback);
        c.ret(handle.0)
    }),
    method("cancelAnimationFrame", 1, |c| {
        let handle = FrameHandle(c.unsigned_long(0)?);
        c.events().cancel_animation_frame(handle);
        c.ret(())
    }),
];

pub(crate) const IDLE_PERIODS: &[Member] = &[
    method("requestIdleCallback", 1, |c| {
        let callback = function_callback(c)?;
        let timeout = c.dictionary(1)?.get(c, "timeout")?.unwrap_or_default().to_u32(c.js)?;
        let tag = tag_for_callback(c, Name::Api(c.member));
        let handle = c.events().tagged(tag).request_idle_callback(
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

fn tag_for_callback(c: &Call, name: Name) -> Tag {
    c.with_callback(c.tag(name), &c.arg(0))
}

fn function_callback(c: &Call) -> JsResult<Rc<Callback>> {
    Ok(Rc::new(Callback::Function(c.function(0)?, Vec::new())))
}

fn set_timer(c: &mut Call, repeat: Repeat) -> Outcome {
    let callback = match c.arg(0).as_callable() {
        Some(function) => Callback::Function(function, c.args.iter().skip(2).cloned().collect()),
        None => {
            let mut code = SourceText::whole_file("<timer>", &c.string(0)?);
            // As in Chromium, no timer is set.
            if ensure_can_compile_strings(c, &code.text).is_err() {
                return c.ret(0_u32);
            }
            let here = CallSite::here(c.js).and_then(|site| site.resolve(c.js));
            code.start = here.unwrap_or(code.start);
            Callback::Code(code)
        }
    };
    let delay = c.long(1)?.try_into().unwrap_or(0);
    let (tag, timeout) =
        (tag_for_callback(c, Name::Timer(repeat, delay)), Duration::from_millis(delay.into()));
    let id = c.events().tagged(tag).set_timer(c.now(), timeout, repeat, Rc::new(callback));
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

pub(crate) static IDLE_DEADLINE: Interface = Interface::new(
    "IdleDeadline",
    &[&[
        getter("didTimeout", |c| c.with(|it: &mut IdleDeadline| it.did_timeout)),
        method("timeRemaining", 0, |c| {
            let deadline =
                c.events().idle_deadline(c.this::<IdleDeadline>()?.borrow().data().deadline);
            c.ret(milliseconds(c.agent.clock.shown(deadline).saturating_sub(c.agent.clock.read())))
        }),
    ]],
);

pub(crate) fn run_timer(scope: &mut Scope, callback: &Callback) {
    match callback {
        Callback::Function(function, args) => {
            scope.call_function(Span::NONE, function, scope.window().into(), args.clone())
        }
        Callback::Code(code) => scope.run_classic_script(code.clone()),
    };
}

/// Returns whether there was one.
pub(crate) fn run_frame_callback(scope: &mut Scope, time: Duration) -> bool {
    let Some(callback) = scope.events().next_frame_callback() else { return false };
    let timestamp = milliseconds(scope.agent.clock.shown(scope.own_time(time)));
    call_with(scope, &callback, timestamp.into());
    scope.events().finish();
    true
}

fn call_with(scope: &mut Scope, callback: &Callback, argument: JsValue) {
    if let Callback::Function(function, _) = callback {
        scope.call_function(Span::NONE, function, JsValue::undefined(), vec![argument]);
    }
}

/// The continuation state of an idle callback.
#[derive(Trace, Finalize, JsData)]
pub(crate) struct BegunWhenIdle;

pub(crate) fn invoke_idle_callback(
    scope: &mut Scope,
    callback: &Callback,
    deadline: Duration,
    did_timeout: bool,
) {
    let deadline = scope.create(&IDLE_DEADLINE, IdleDeadline { deadline, did_timeout });
    let state = JsObject::from_proto_and_data(None, BegunWhenIdle);
    scope.with_continuation_state(Some(state), |scope| call_with(scope, callback, deadline.into()));
}
