//! The host's functions for tasks and events, and the running of steps.
//!
//! Our scripts never queue anything themselves, and settle promises directly, since order would show
//! a hop. Steps that call the page are generators: each `yield` hands an event or a callback to the
//! host, which runs it with no script on the stack, so microtasks run where they would in a browser.

use std::time::Duration;

use boa_engine::object::builtins::JsGenerator;
use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_engine::{Exception, Key, guarded};
use jsloop_event_loop::{ActivityId, TaskSource};
use jsloop_render::InlineStyle;

use super::error_reporting::report_error;
use super::origin_of;
use crate::agent::Scope;
use crate::agent::answers::queue_answer;
use crate::agent::io::after_round_trip;
use crate::agent::steering::note_inert_task;
use crate::agent::trace::{Name, Span};
use crate::dom::dispatch::{Flags, dispatch};
use crate::dom::event::{Event, wrap_event};
use crate::outside::clock::milliseconds;
use crate::realm::webidl::{Call, Member, method};

pub(crate) const STEPS_HOST: &[Member] = &[
    method("noteLack", 1, |c| {
        let what = c.string(0)?;
        c.note_lack(&what);
        c.ret(())
    }),
    method("ownOrigin", 0, |c| c.ret(origin_of(c))),
    method("isValidStyle", 2, |c| {
        Ok(InlineStyle::default().set(&c.string(0)?, &c.string(1)?, false).into())
    }),
    method("now", 0, |c| c.ret(milliseconds(c.own_time(c.now())))),
    method("noteInertTask", 0, |c| {
        note_inert_task(c);
        c.ret(())
    }),
    method("readClock", 0, |c| c.ret(milliseconds(c.own_time(c.agent.clock.read())))),
    method("queueTask", 3, |c| {
        let (source, name, steps) =
            (task_source_argument(c, 0)?, Name::Task(c.string(1)?.into()), c.function(2)?);
        let delay = Duration::try_from_secs_f64(c.double(3)? / 1000.0).unwrap_or_default();
        let id = c.queue_task_after(delay, name, source, |it| run_steps(it, steps, Vec::new()));
        c.ret(id.0 as f64)
    }),
    method("afterRoundTrip", 2, |c| {
        let (name, steps) = (Name::Task(c.string(0)?.into()), c.function(1)?);
        after_round_trip(c, name, |it| run_steps(it, steps, Vec::new()));
        c.ret(())
    }),
    method("queueAnswer", 3, |c| {
        let (source, name, steps) =
            (task_source_argument(c, 0)?, Name::Task(c.string(1)?.into()), c.function(2)?);
        queue_answer(c, source, name, |it| run_steps(it, steps, Vec::new()));
        c.ret(())
    }),
    method("afterCheckpoint", 1, |c| {
        let steps = c.function(0)?;
        c.shared::<AfterCheckpoint>().0.push(steps);
        c.ret(())
    }),
    method("reportError", 1, report_error),
    method("outcomeOf", 1, |c| {
        let event = c.arg(0).as_object().and_then(|it| it.downcast::<Event>().ok());
        let state = event.ok_or_else(|| c.wrong_argument(0, "Event"))?.borrow().data().state;
        Ok(c.record([
            ("isCanceled", state.canceled.into()),
            ("didThrow", state.did_listener_throw.into()),
        ]))
    }),
    method("cancelTask", 1, |c| {
        let id = ActivityId(c.double(0)? as u64);
        c.events().cancel_task(id);
        c.ret(())
    }),
    method("run", 1, |c| {
        let steps = c.function(0)?;
        run_steps(c, steps, Vec::new());
        c.ret(())
    }),
    method("event", 1, |c| {
        let (kind, name, init) =
            (c.arg(0).to_string(c.js)?, c.optional_string(1)?, c.dictionary(2)?);
        let interface = c.objects().exposure.interface_named(name.as_deref().unwrap_or("Event"));
        let interface = interface.ok_or_else(|| c.wrong_argument(1, "Event"))?;
        let (bubbles, cancelable) = (init.flag(c, "bubbles")?, init.flag(c, "cancelable")?);
        let flags = Flags { bubbles, cancelable, ..Flags::NONE };
        let mut event = Event::new(c, interface, kind, flags, &init)?;
        event.state.trusted = true;
        Ok(wrap_event(c, event).upcast().into())
    }),
];

pub(crate) fn task_source_argument(c: &mut Call, index: usize) -> JsResult<TaskSource> {
    TaskSource::named(&c.string(index)?).ok_or_else(|| c.wrong_argument(index, "TaskSource"))
}

/// Our own functions, which are called once the microtasks have run out.
#[derive(Default)]
struct AfterCheckpoint(Vec<JsObject>);

pub(super) fn end_checkpoint(scope: &mut Scope) {
    let waiting = std::mem::take(&mut scope.shared::<AfterCheckpoint>().0);
    for steps in waiting {
        own_script(scope, move |js| steps.call(&JsValue::undefined(), &[], js));
    }
}

/// What steps have yielded.
enum Yielded {
    Callback(JsObject),
    Event(JsObject, JsObject<Event>),
}

/// Calls `steps`, and if that gives a generator, carries out what it yields.
pub(crate) fn run_steps(scope: &mut Scope, steps: JsObject, args: Vec<JsValue>) {
    let mut generator = own_script(scope, move |js| steps.call(&JsValue::undefined(), &args, js))
        .and_then(|it| JsGenerator::from_object(it.as_object()?).ok());
    while let Some(current) = generator.clone() {
        let next = own_script(scope, move |js| {
            let step = current.next(JsValue::undefined(), js)?;
            let value = step.to_object(js)?.get(Key("value"), js)?;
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
            Some(Yielded::Callback(callback)) => {
                drop(scope.call_function(Span::NONE, &callback, JsValue::undefined(), Vec::new()))
            }
            Some(Yielded::Event(target, event)) => _ = dispatch(scope, &event, target),
            None => generator = None,
        }
    }
}

/// Unlike the page's script, ours is followed by no microtask checkpoint.
pub(crate) fn own_script<T: 'static>(
    scope: &mut Scope,
    steps: impl FnOnce(&mut boa_engine::Context) -> JsResult<T> + 'static,
) -> Option<T> {
    let outcome = guarded(scope.js, steps).map_err(|error| Exception::new(scope.js, error));
    outcome.map_err(|exception| scope.report_exception(exception)).ok()
}
