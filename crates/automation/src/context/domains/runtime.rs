//! Evaluation, handles, bindings and the console.

use jsloop::control::{Argument, Binding, Detail, Hand, Receiver, Reply};
use serde_json::{Map, Value, json};

use super::Handler::{InTurn, Patient, Task};
use super::{Call, Methods, handle_named};
use crate::context::target::{Topic, emit_to};
use crate::protocol::{Failure, Outcome, done};

pub(super) const METHODS: Methods = &[
    ("Log.disable", InTurn(|call| call.switch(Topic::Log, false))),
    ("Log.enable", InTurn(|call| call.switch(Topic::Log, true))),
    ("Runtime.addBinding", Task(add_binding)),
    ("Runtime.callFunctionOn", Patient(call_function)),
    ("Runtime.disable", InTurn(|call| call.switch(Topic::Runtime, false))),
    ("Runtime.enable", InTurn(enable)),
    ("Runtime.evaluate", Patient(evaluate)),
    (
        "Runtime.getProperties",
        Task(|call, hand| Ok(json!({ "result": hand.properties(call.handle()?)? }))),
    ),
    (
        "Runtime.releaseObject",
        Task(|call, hand| {
            hand.release(call.handle()?);
            done()
        }),
    ),
    (
        "Runtime.removeBinding",
        InTurn(|call| {
            let name = call.get::<String>("name")?;
            call.change_session(|session| session.bindings.retain(|binding| binding.name != name))
        }),
    ),
    (
        "Runtime.runIfWaitingForDebugger",
        InTurn(|call| {
            call.change_session(|session| session.is_awaited = false)?;
            call.state().release_requests();
            done()
        }),
    ),
];

fn enable(call: &mut Call) -> Outcome {
    if call.subscribe(Topic::Runtime, true) {
        for frame in call.state().frames.values() {
            for world in &frame.worlds {
                emit_to(
                    call.answer.session,
                    "Runtime.executionContextCreated",
                    &frame.world_event(world),
                );
            }
        }
    }
    done()
}

/// `name` is that of the parameter with its number.
fn world_of(call: &Call, name: &str) -> Result<Option<u64>, Failure> {
    let unique =
        call.text("uniqueContextId")?.map(|id| id.parse().map_err(|_| "invalid uniqueContextId"));
    Ok(call.optional(name)?.or(unique.transpose()?))
}

fn reply_to(call: &mut Call) -> Result<Reply, Failure> {
    let detail = match (call.flag("returnByValue")?, call.flag("generatePreview")?) {
        (true, _) => Detail::Whole,
        (false, true) => Detail::Preview,
        (false, false) => Detail::Handle,
    };
    if !call.params.params["serializationOptions"].is_null() || call.flag("throwOnSideEffect")? {
        return Err(Failure::lack("`serializationOptions` and `throwOnSideEffect`"));
    }
    let (awaits_promise, is_user_gesture) = (call.flag("awaitPromise")?, call.flag("userGesture")?);
    call.target.tab.note_use("about:blank");
    let answer = call.answer.put_off();
    let send = Box::new(|result: Result<Value, String>| answer.send(result.map_err(Failure::from)));
    Ok(Reply { detail, awaits_promise, is_user_gesture, send })
}

fn evaluate(call: &mut Call, hand: &mut Hand) -> Outcome {
    let world = world_of(call, "contextId")?.or(call.state().main_world());
    let world = world.ok_or("Cannot find default execution context")?;
    hand.evaluate(world, &call.get::<String>("expression")?, reply_to(call)?);
    done()
}

fn argument_of(mut given: Map<String, Value>) -> Result<Argument, Failure> {
    let text = |name| given.get(name).and_then(Value::as_str).map(String::from);
    Ok(match (text("objectId"), text("unserializableValue")) {
        (Some(id), _) => Argument::Handle(handle_named(&id)?),
        (None, Some(text)) => Argument::Unusual(text),
        (None, None) => given.remove("value").map_or(Argument::Undefined, Argument::Json),
    })
}

fn call_function(call: &mut Call, hand: &mut Hand) -> Outcome {
    let this = match world_of(call, "executionContextId")? {
        Some(world) => Receiver::Global(world),
        None => Receiver::Handle(call.handle()?),
    };
    let arguments = call.or_default::<Vec<_>>("arguments")?.into_iter().map(argument_of);
    let arguments = arguments.collect::<Result<_, _>>()?;
    hand.call(&call.get::<String>("functionDeclaration")?, this, arguments, reply_to(call)?);
    done()
}

fn add_binding(call: &mut Call, hand: &mut Hand) -> Outcome {
    let mut binding =
        Binding { name: call.get("name")?, world: call.optional("executionContextName")? };
    if let Some(world) = call.optional("executionContextId")? {
        hand.add_binding_to(world, &binding.name)?;
        // No later world is to have it, and none can have this name.
        binding.world = Some("\0".into());
    }
    let frames = Vec::from_iter(call.state().frames.keys().copied());
    frames
        .into_iter()
        .for_each(|frame| _ = hand.in_frame(frame, |hand| hand.add_binding(&binding)));
    call.change_session(|session| {
        session
            .bindings
            .retain(|other| (&other.name, &other.world) != (&binding.name, &binding.world));
        session.bindings.push(binding);
    })
}
