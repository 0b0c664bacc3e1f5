//! Runs a driver's scripts. What they throw is the driver's to hear of, and not the page's.

use std::rc::Rc;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsBigInt, JsObject, JsResult, JsValue, NativeFunction};
use jsloop_engine::{Exception, SourceText, compile, in_realm, native_function, upon_settling};
use serde_json::{Value, json};

use super::values::{Detail, describe, details_of};
use super::worlds::{World, in_world, new_number};
use crate::agent::Scope;
use crate::html::input::activation::note_user_activation;
use crate::outside::control::DRIVER_S_FILE;

/// What is to become of a script's value. If its world closes first, this is dropped.
pub struct Reply {
    pub detail: Detail,
    pub awaits_promise: bool,
    pub is_user_gesture: bool,
    /// Takes the result in the protocol's form, or why there is none.
    pub send: Box<dyn FnOnce(Result<Value, String>)>,
}

pub enum Argument {
    Undefined,
    Json(Value),
    /// A number that JSON lacks, or a `BigInt`, as JavaScript writes it.
    Unusual(String),
    Handle(u64),
}

type Completion = Result<JsValue, Exception>;

/// As in Chromium, such a script may use `eval` whatever the page's security policy says.
#[derive(Default)]
struct IsEvaluating(bool);

pub(crate) fn is_evaluating_for_driver(scope: &Scope) -> bool {
    scope.is_controlled() && scope.shared::<IsEvaluating>().0
}

/// No microtask runs before the task ends, by when the driver has taken any promise in hand.
pub(super) fn attempt<T: 'static>(
    scope: &mut Scope,
    world: &World,
    steps: impl FnOnce(&mut Context) -> JsResult<T> + 'static,
) -> Result<T, Exception> {
    let engine_realm =
        world.engine_realm(scope).map_err(|error| Exception::new(scope.js, error))?;
    let was_evaluating = std::mem::replace(&mut scope.shared::<IsEvaluating>().0, true);
    let outcome = scope.without_checkpoints(|scope| {
        scope.run_script(move |js| {
            Ok(in_realm(js, &engine_realm, |js| {
                steps(js).map_err(|error| Exception::new(js, error))
            }))
        })
    });
    scope.shared::<IsEvaluating>().0 = was_evaluating;
    outcome.unwrap_or_else(|| Err(Exception::new(scope.js, jsloop_engine::stop())))
}

fn run(scope: &mut Scope, world: &World, text: &str) -> Completion {
    let source = SourceText::whole_file(DRIVER_S_FILE, text);
    let script = attempt(scope, world, |js| Ok(compile(js, source)))??;
    attempt(scope, world, move |js| script.evaluate(js))
}

pub(super) fn run_init_script(scope: &mut Scope, world: &World, text: &str) {
    let steps = |scope: &mut Scope| {
        if let Err(exception) = run(scope, world, text) {
            scope.report_exception(exception);
        }
    };
    // The first document of an agent begins before any task.
    let is_in_task = scope.events().current().is_some();
    if is_in_task { steps(scope) } else { scope.outside_tasks("init script", steps) }
}

pub(crate) fn evaluate(scope: &mut Scope, world: &Rc<World>, text: &str, reply: Reply) {
    if reply.is_user_gesture {
        note_user_activation(scope);
    }
    let completion = run(scope, world, text);
    conclude(scope, world, completion, reply);
}

pub(crate) fn call(
    scope: &mut Scope,
    world: &Rc<World>,
    (declaration, this): (&str, JsValue),
    arguments: Vec<Argument>,
    reply: Reply,
) {
    if reply.is_user_gesture {
        note_user_activation(scope);
    }
    let function = match function_of(scope, world, declaration) {
        Ok(Some(function)) => function,
        Ok(None) => {
            return (reply.send)(Err("Given expression does not evaluate to a function".into()));
        }
        Err(exception) => return conclude(scope, world, Err(exception), reply),
    };
    let arguments = arguments.into_iter().map(|argument| value_of(scope, world, argument));
    let completion = match arguments.collect::<Result<Vec<_>, _>>() {
        Ok(arguments) => attempt(scope, world, move |js| function.call(&this, &arguments, js)),
        Err(problem) => return (reply.send)(Err(problem.into())),
    };
    conclude(scope, world, completion, reply);
}

fn function_of(
    scope: &mut Scope,
    world: &World,
    text: &str,
) -> Result<Option<JsObject>, Exception> {
    if let Some(known) = world.functions.borrow().get(text) {
        return Ok(Some(known.clone()));
    }
    let function = run(scope, world, &format!("({text}\n)"))?.as_callable();
    world.functions.borrow_mut().extend(function.clone().map(|function| (text.into(), function)));
    Ok(function)
}

fn value_of(scope: &mut Scope, world: &World, argument: Argument) -> Result<JsValue, &'static str> {
    const UNREADABLE: &str = "Couldn't parse value object in call argument";
    match argument {
        Argument::Undefined => Ok(JsValue::undefined()),
        Argument::Json(json) => {
            attempt(scope, world, move |js| JsValue::from_json(&json, js)).map_err(|_| UNREADABLE)
        }
        Argument::Unusual(text) => match text.strip_suffix('n') {
            Some(digits) => JsBigInt::from_string(digits).map(JsValue::from).ok_or(UNREADABLE),
            None => text.parse::<f64>().map(JsValue::rational).map_err(|_| UNREADABLE),
        },
        Argument::Handle(handle) => world
            .handles
            .borrow()
            .get(&handle)
            .cloned()
            .ok_or("Argument should belong to the same JavaScript world as target object"),
    }
}

fn conclude(scope: &mut Scope, world: &Rc<World>, completion: Completion, reply: Reply) {
    let answer = match completion {
        Ok(value) if reply.awaits_promise && value.is_object() => {
            return await_promise(scope, world, value, reply);
        }
        Ok(value) => describe(scope, world, &value, reply.detail).map(|it| json!({ "result": it })),
        Err(exception) => {
            let details = details_of(scope, world, &exception);
            Ok(json!({ "result": details["exception"], "exceptionDetails": details }))
        }
    };
    (reply.send)(answer);
}

/// The value may be any object, of which a thenable is followed.
fn await_promise(scope: &mut Scope, world: &Rc<World>, value: JsValue, reply: Reply) {
    let ticket = new_number();
    world.replies.borrow_mut().insert(ticket, Reply { awaits_promise: false, ..reply });
    let reactions = [true, false].map(|is_fulfilled| {
        let body = NativeFunction::from_copy_closure_with_captures(
            settle,
            (world.id, ticket, is_fulfilled),
        );
        Some(native_function(scope.js, "", 1, body))
    });
    let followed = attempt(scope, world, move |js| {
        let promise = match value.as_promise() {
            Some(promise) => promise,
            None => {
                let (promise, resolvers) = JsPromise::new_pending(js);
                resolvers.resolve.call(&JsValue::undefined(), &[value], js)?;
                promise
            }
        };
        let [on_fulfilled, on_rejected] = reactions;
        upon_settling(&promise, on_fulfilled, on_rejected, js)
    });
    if let Err(exception) = followed {
        let reply = world.replies.borrow_mut().remove(&ticket);
        reply
            .into_iter()
            .zip([exception])
            .for_each(|(reply, it)| conclude(scope, world, Err(it), reply));
    }
}

fn settle(
    _: &JsValue,
    args: &[JsValue],
    &(world, ticket, is_fulfilled): &(u64, u64, bool),
    js: &mut Context,
) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0).clone();
    let completion = if is_fulfilled { Ok(value) } else { Err(Exception::of_unhandled(js, value)) };
    in_world(&mut Scope::new(js), world, |scope, world| {
        let reply = world.replies.borrow_mut().remove(&ticket)?;
        conclude(scope, world, completion, reply);
        Some(())
    });
    Ok(JsValue::undefined())
}
