//! The host's functions for tasks and events, and the running of steps.

use std::time::Duration;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_engine::{Exception, Key, guarded};
use jsloop_event_loop::{ActivityId, Kind, TaskSource};

use super::STAGE_NAMES;
use crate::clock::milliseconds;
use crate::dom::{EVENT_TARGET, Event, Flags};
use crate::host::Scope;
use crate::html::{exposed_interfaces, handler};
use crate::trace::{Name, Span};
use crate::webidl::{Call, Member, method};

const SOURCES: [(&str, TaskSource); 11] = [
    ("dom", TaskSource::DomManipulation),
    ("networking", TaskSource::Networking),
    ("timer", TaskSource::Timer),
    ("message", TaskSource::PostedMessage),
    ("performance", TaskSource::PerformanceTimeline),
    ("user-blocking continuation", TaskSource::UserBlockingContinuation),
    ("user-blocking", TaskSource::UserBlocking),
    ("user-visible continuation", TaskSource::UserVisibleContinuation),
    ("user-visible", TaskSource::UserVisible),
    ("background continuation", TaskSource::BackgroundContinuation),
    ("background", TaskSource::Background),
];

const HANDLERS: &str = "onabort oncancel onchange onerror onfinish onload onloadend onloadstart onmessage onmessageerror \
    onprioritychange onprogress onreadystatechange onremove ontimeout";

pub(super) const MEMBERS: &[Member] = &[
    method("now", 0, |c| c.ret(milliseconds(c.now()))),
    method("readClock", 0, |c| c.ret(milliseconds(c.host.clock.read()))),
    method("queueTask", 3, |c| {
        let (source, name, steps) =
            (source(c, 0)?, Name::Task(c.string(1)?.into()), c.function(2)?);
        let delay = Duration::try_from_secs_f64(c.double(3)? / 1000.0).unwrap_or_default();
        let id = c.queue_task_after(delay, name, source, |it| it.run_steps(steps, Vec::new()));
        c.ret(id.0 as f64)
    }),
    method("afterRoundTrip", 2, |c| {
        let (name, steps) = (Name::Task(c.string(0)?.into()), c.function(1)?);
        c.after_round_trip(name, |it| it.run_steps(steps, Vec::new()));
        c.ret(())
    }),
    method("cancelTask", 1, |c| {
        let id = ActivityId(c.double(0)? as u64);
        c.events().cancel_task(id);
        c.ret(())
    }),
    method("moveTask", 2, |c| {
        let (id, source) = (ActivityId(c.double(0)? as u64), source(c, 1)?);
        c.events().move_task(id, source);
        c.ret(())
    }),
    method("run", 1, |c| {
        let steps = c.function(0)?;
        c.run_steps(steps, Vec::new());
        c.ret(())
    }),
    method("atStage", 2, |c| {
        let name = c.string(0)?;
        let stage = STAGE_NAMES
            .iter()
            .position(|it| *it == name)
            .ok_or_else(|| c.wrong_argument(0, "Stage"))?;
        c.host.script_apis.borrow_mut().stages[stage] = Some(c.function(1)?);
        c.ret(())
    }),
    method("isInIdleCallback", 0, |c| {
        let kind = c.events().current().map(|it| it.kind);
        c.ret(kind == Some(Kind::Task(TaskSource::Idle)))
    }),
    method("isPendingPromise", 1, |c| {
        let promise = c.arg(0).as_object().and_then(|it| JsPromise::from_object(it).ok());
        c.ret(promise.is_some_and(|it| it.state() == PromiseState::Pending))
    }),
    method("requestFrame", 0, |c| {
        c.request_frame();
        c.ret(())
    }),
    method("event", 1, |c| {
        let (kind, name, init) =
            (c.arg(0).to_string(c.js)?, c.optional_string(1)?, c.dictionary(2)?);
        let interface =
            exposed_interfaces().find(|it| it.name == name.as_deref().unwrap_or("Event"));
        let interface = interface.ok_or_else(|| c.wrong_argument(1, "Event"))?;
        let (bubbles, cancelable) = (init.flag(c, "bubbles")?, init.flag(c, "cancelable")?);
        let flags = Flags { bubbles, cancelable, ..Flags::NONE };
        let mut event = Event::new(c, interface, kind, flags, &init)?;
        event.state.trusted = true;
        // A dictionary would turn a message of `undefined` into null.
        if interface.name == "MessageEvent" {
            event.set_field("data", init.get(c, "data")?.unwrap_or_default());
        }
        Ok(c.wrap_event(event).upcast().into())
    }),
    method("addHandlers", 2, |c| {
        let (prototype, wanted) =
            (c.arg(0).to_object(c.js)?.get(Key("prototype"), c.js)?.to_object(c.js)?, c.string(1)?);
        for name in HANDLERS
            .split_ascii_whitespace()
            .filter(|name| wanted.split(' ').any(|it| it == &name[2..]))
        {
            c.define_member(&prototype, &EVENT_TARGET, handler(name), true);
        }
        c.ret(())
    }),
];

fn source(c: &mut Call, index: usize) -> JsResult<TaskSource> {
    let name = c.string(index)?;
    SOURCES
        .iter()
        .find(|it| it.0 == name)
        .map(|it| it.1)
        .ok_or_else(|| c.wrong_argument(index, "TaskSource"))
}

/// What steps have yielded.
enum Yielded {
    Callback(JsObject),
    Event(JsObject, JsObject<Event>),
}

impl Scope<'_> {
    /// Calls `steps`, and if that gives a generator, carries out what it yields.
    pub(crate) fn run_steps(&mut self, steps: JsObject, args: Vec<JsValue>) {
        let mut generator = self
            .own_script(move |js| steps.call(&JsValue::undefined(), &args, js))
            .and_then(|it| it.as_object());
        while let Some(current) = generator.clone() {
            let next = self.own_script(move |js| {
                let Some(next) = current.get(Key("next"), js)?.as_callable() else {
                    return Ok(None);
                };
                let value =
                    next.call(&current.into(), &[], js)?.to_object(js)?.get(Key("value"), js)?;
                let Some(value) = value.as_object() else { return Ok(None) };
                if value.is_callable() {
                    return Ok(Some(Yielded::Callback(value)));
                }
                Ok(value
                    .get(1, js)?
                    .to_object(js)?
                    .downcast()
                    .ok()
                    .zip(value.get(0, js)?.as_object())
                    .map(|it| Yielded::Event(it.1, it.0)))
            });
            match next.flatten() {
                Some(Yielded::Callback(callback)) => drop(self.call_function(
                    Span::NONE,
                    &callback,
                    JsValue::undefined(),
                    Vec::new(),
                )),
                Some(Yielded::Event(target, event)) => _ = self.dispatch(&event, target),
                None => generator = None,
            }
        }
    }

    /// Unlike the page's script, ours is followed by no microtask checkpoint.
    fn own_script<T: 'static>(
        &mut self,
        steps: impl FnOnce(&mut boa_engine::Context) -> JsResult<T> + 'static,
    ) -> Option<T> {
        let outcome = guarded(self.js, steps).map_err(|error| Exception::new(self.js, error));
        outcome.map_err(|exception| self.report_exception(exception)).ok()
    }
}
