//! The members of an interface that is written in JavaScript. Each checks its call, and passes it on
//! to the member of that name in the class.

use std::borrow::Cow;

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_engine::Key;

use super::call::{Call, Outcome};
use super::convert::type_error;
use super::interface::{Member, MemberKind, Native, method, static_method};
use super::states::{unwrap, wrap_state};

pub(super) fn operation(name: &'static str, required: usize) -> Member {
    Member { invoke, ..method(name, required, |c| state(c).and_then(|state| call_on(c, state))) }
}

pub(super) fn static_operation(name: &'static str, required: usize) -> Member {
    static_method(name, required, |c| class(c).and_then(|class| call_on(c, class)))
}

pub(super) fn attribute(name: &'static str, is_writable: bool) -> Member {
    let get: Native = |c| state(c).and_then(|state| read_from(c, &state));
    let set: Native = |c| {
        state(c)?.set(Key(c.member), c.arg(0), true, c.js)?;
        c.ret(())
    };
    let kind = MemberKind::Attribute { get, set: is_writable.then_some(set) };
    Member { name, kind, invoke }
}

pub(super) fn static_attribute(name: &'static str) -> Member {
    let get: Native = |c| class(c).and_then(|class| read_from(c, &class));
    Member::new(name, MemberKind::StaticAttribute(get))
}

pub(super) fn construct(c: &mut Call) -> Outcome {
    let args = arguments(c)?;
    let prototype = c.prototype_for_new_target()?;
    let state = class(c)?.construct(&args, None, c.js)?;
    let wrapper = wrap_state(c, state.into())?.to_object(c.js)?;
    if wrapper.prototype().as_ref() != Some(&prototype) {
        wrapper.set_prototype(Some(prototype));
    }
    Ok(wrapper.into())
}

/// A wrong `this` is told of before any missing argument.
fn invoke(c: &mut Call, required: usize, steps: Native) -> Outcome {
    if c.args.len() < required {
        state(c)?;
    }
    c.invoke(required, steps)
}

/// For a member that returns a promise.
pub(super) fn invoke_or_reject(c: &mut Call, required: usize, steps: Native) -> Outcome {
    let refuse: Native = |c| {
        let (interface, name) = (c.interface, c.member);
        let member = interface.own_members().find(|member| member.name == name);
        let preamble = match member.map(|member| member.kind) {
            Some(MemberKind::Attribute { .. }) => {
                format!("Failed to read the '{name}' property from '{}': ", interface.name)
            }
            _ => c.preamble(),
        };
        Err(type_error(preamble + "Illegal invocation"))
    };
    match state(c) {
        Ok(_) => c.invoke_for_promise(required, steps),
        Err(_) => c.invoke_for_promise(0, refuse),
    }
}

fn state(c: &Call) -> JsResult<JsObject> {
    unwrap(c.this, |interface| std::ptr::eq(interface, c.interface)).ok_or_else(|| c.wrong_this())
}

fn class(c: &Call) -> JsResult<JsObject> {
    c.objects().classes.get(c.interface.name).cloned().ok_or_else(|| c.wrong_this())
}

fn read_from(c: &mut Call, holder: &JsObject) -> Outcome {
    let value = holder.get(Key(c.member), c.js)?;
    wrap_state(c, value)
}

fn call_on(c: &mut Call, holder: JsObject) -> Outcome {
    let args = arguments(c)?;
    let steps = holder.get(Key(c.member), c.js)?.to_object(c.js)?;
    let result = steps.call(&holder.into(), &args, c.js)?;
    wrap_state(c, result)
}

/// The first is checked and unwrapped, if its type has been declared.
fn arguments<'a>(c: &Call<'a>) -> JsResult<Cow<'a, [JsValue]>> {
    let declared = c.interface.first_arguments.iter().find(|(member, _)| *member == c.member);
    let (Some(&(_, expected)), [given, rest @ ..]) = (declared, c.args) else {
        return Ok(c.args.into());
    };
    let first = match expected {
        "Function" => given.as_callable(),
        _ => unwrap(given, |interface| interface.name == expected),
    };
    let first = first.ok_or_else(|| c.wrong_argument(0, expected))?;
    Ok(std::iter::once(first.into()).chain(rest.iter().cloned()).collect())
}
