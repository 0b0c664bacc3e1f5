//! The host's functions for Node's timers and process.

use std::time::Duration;

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsResult, JsStr, JsString, JsValue};
use jsloop_engine::Exception;
use jsloop_event_loop::{ActivityId, NodeVersion, Repeat, TaskSource};

use super::callbacks::Callback;
use super::process::{halt, process_ticks_and_rejections, raise_in_node, with_node};
use crate::agent::trace::Name;
use crate::agent::{Microtask, Queue};
use crate::html::scripting::stacks::with_written_places;
use crate::outside::output::Level;
use crate::outside::own_process;
use crate::realm::webidl::{Call, Member, ToJs, method};

pub(super) fn latin1(bytes: &[u8]) -> JsValue {
    JsString::from(JsStr::latin1(bytes)).into()
}

fn id(c: &mut Call) -> JsResult<ActivityId> {
    Ok(ActivityId(c.double(0)? as u64))
}

pub(crate) const HOST: &[Member] = &[
    method("isNode10", 0, |c| {
        with_node(c, |_, node| Ok((node.version() == NodeVersion::Ten).into()))
    }),
    method("startTimer", 3, |c| {
        with_node(c, |c, node| {
            let (task, delay) = (
                Callback::new(c.function(0)?, c.arg(4).as_object()).task(Vec::new()),
                c.unsigned_long(1)?,
            );
            let repeat = if c.boolean(2) { Repeat::Yes } else { Repeat::No };
            // An interval goes on from the start of its last run, and under the same name.
            let running = c.events().current().filter(|_| c.has(3));
            let (tag, since) = match running {
                Some(it) => (it.tag, Duration::from_secs_f64(c.double(3)? / 1000.0)),
                None => (c.tag(Name::Timer(repeat, delay)), c.now()),
            };
            let id =
                node.machine.borrow_mut().set_timer(c.events().tagged(tag), since, delay, task);
            c.ret(id.0 as f64)
        })
    }),
    method("queueInPhase", 3, |c| {
        with_node(c, |c, node| {
            let (source, name) = match (c.string(0)?.as_str(), c.string(1)?) {
                ("check", _) => (TaskSource::Check, Name::Api("setImmediate")),
                ("close", name) => (TaskSource::Close, Name::Task(name.into())),
                ("pending", name) => (TaskSource::Pending, Name::Task(name.into())),
                ("poll", name) => (TaskSource::Networking, Name::Task(name.into())),
                _ => return Err(c.wrong_argument(0, "Phase")),
            };
            let id = c.queue_task_after(
                Duration::ZERO,
                name,
                source,
                Callback::from_argument(c, 2)?.task(Vec::new()),
            );
            node.machine.borrow_mut().set_referenced(id, true);
            c.ret(id.0 as f64)
        })
    }),
    method("setReferenced", 2, |c| {
        with_node(c, |c, node| {
            node.machine.borrow_mut().set_referenced(id(c)?, c.boolean(1));
            c.ret(())
        })
    }),
    method("cancelCallback", 1, |c| {
        with_node(c, |c, node| {
            let id = id(c)?;
            node.machine.borrow_mut().cancel(&mut c.events(), id);
            c.ret(())
        })
    }),
    method("nextTick", 1, |c| {
        let (tick, tag) = (
            c.in_continuation_state(Microtask::Callback(c.function(0)?, c.args[1..].into())),
            c.microtask_tag(Name::Api("process.nextTick")),
        );
        c.events().tagged(tag).queue_tick(tick);
        c.ret(())
    }),
    method("drainTicks", 0, |c| {
        c.with_continuation_state(None, process_ticks_and_rejections);
        c.ret(())
    }),
    method("drainMicrotasks", 0, |c| {
        c.drain(Queue::Microtasks);
        c.ret(())
    }),
    method("writeToStream", 2, |c| {
        let (level, data) = (if c.long(0)? == 1 { Level::Log } else { Level::Warning }, c.arg(1));
        let bytes = match data.is_string().then(|| c.string(1)).transpose()? {
            Some(text) => with_written_places(c, &text).into_owned().into_bytes(),
            None => c.bytes_of(&data)?,
        };
        c.write_bytes(level, &bytes);
        c.ret(())
    }),
    method("tellOnce", 1, |c| {
        let text = c.string(0)?;
        c.note_once(&text);
        c.ret(())
    }),
    method("halt", 1, |c| {
        let code = c.long(0)?;
        halt(c, code);
        Err(jsloop_engine::stop())
    }),
    method("raiseRejection", 1, |c| {
        let reason = c.arg(0);
        let exception = Exception::of_unhandled(c.js, reason);
        raise_in_node(c, exception, "unhandledRejection");
        c.ret(())
    }),
    method("processFacts", 0, |c| {
        with_node(c, |c, node| {
            let paths = [own_process::executable(), node.path.clone()];
            let paths = paths.map(|path| path.display().to_string());
            let argv = paths.into_iter().chain(c.agent.options.arguments.clone());
            let env = own_process::environment().map(Vec::from);
            let members = [
                ("argv", argv.collect::<Vec<_>>().to_js(c)?),
                ("env", env.collect::<Vec<_>>().to_js(c)?),
                ("pid", own_process::id().into()),
                ("platform", own_process::platform().to_js(c)?),
                ("arch", own_process::architecture().to_js(c)?),
                ("isCommand", c.agent.options.is_command.into()),
            ];
            Ok(c.record(members))
        })
    }),
    method("noteSlowWork", 0, |c| {
        with_node(c, |c, node| {
            node.machine.borrow_mut().has_been_slow = c.agent.clock.is_virtual();
            c.ret(())
        })
    }),
    method("bytesOfLatin1", 1, |c| {
        let bytes = Vec::from_iter(c.arg(0).to_string(c.js)?.iter().map(|unit| unit as u8));
        c.byte_array(&bytes)
    }),
    method("latin1Of", 1, |c| Ok(latin1(&c.bytes(0)?))),
    method("cwd", 0, |c| c.ret(own_process::working_folder().display().to_string())),
    method("localTimeZone", 0, |c| jsloop_engine::local_time_zone(c.js)),
    method("isScripted", 1, |c| {
        c.ret(c.arg(0).as_object().is_some_and(|function| function.is::<OrdinaryFunction>()))
    }),
    method("promiseState", 1, |c| {
        let state = c
            .arg(0)
            .as_object()
            .and_then(|it| JsPromise::from_object(it).ok())
            .map(|it| it.state());
        let (state, value) = match state {
            None => return Ok(JsValue::null()),
            Some(PromiseState::Pending) => ("pending", JsValue::undefined()),
            Some(PromiseState::Fulfilled(value)) => ("fulfilled", value),
            Some(PromiseState::Rejected(reason)) => ("rejected", reason),
        };
        let state = state.to_js(c)?;
        Ok(c.record([("state", state), ("value", value)]))
    }),
];
