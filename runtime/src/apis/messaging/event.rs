//! <https://html.spec.whatwg.org/multipage/comms.html#the-messageevent-interface>

use boa_engine::object::IntegrityLevel;
use boa_engine::object::builtins::JsArray;
use boa_engine::{JsObject, JsValue};

use super::message::Message;
use super::transfer::PortTransfer;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::{EVENT, event_interface, field, fields, initialize};
use crate::realm::webidl::{Interface, Outcome, method, type_error};

pub(crate) static MESSAGE_EVENT: Interface = event_interface(
    "MessageEvent",
    &EVENT,
    &[&[
        field("data", fields::NULLABLE),
        field("lastEventId", fields::STRING),
        field("origin", fields::STRING),
        field("ports", convert_ports),
        field("source", fields::OBJECT),
        method("initMessageEvent", 1, |c| initialize(c, "data origin lastEventId source ports")),
    ]],
);

fn convert_ports(scope: &mut Scope, given: Option<JsValue>) -> Outcome {
    let ports = given.map(|list| scope.sequence_of(&list)).transpose()?.unwrap_or_default();
    if !ports.iter().all(|port| (PortTransfer::of(scope).is_port)(port)) {
        return Err(type_error("Failed to convert value to 'MessagePort'."));
    }
    frozen_array(scope, ports)
}

pub(super) fn frozen_array(scope: &mut Scope, items: Vec<JsValue>) -> Outcome {
    let array = JsArray::from_iter(items, scope.js);
    array.set_integrity_level(IntegrityLevel::Frozen, scope.js)?;
    Ok(array.into())
}

/// Makes the message's objects in the current realm, and fires the event that carries them.
pub(crate) fn fire_message(
    scope: &mut Scope,
    target: JsObject,
    message: Message,
    more_fields: impl IntoIterator<Item = (&'static str, JsValue)>,
) {
    let Some((data, ports)) = message.deserialize(scope) else { return };
    let ports = ports.map(|ports| ("ports", ports));
    let fields = [("data", data)].into_iter().chain(ports).chain(more_fields);
    let event = new_event(scope, &MESSAGE_EVENT, "message", Flags::NONE, fields);
    dispatch(scope, &event, target);
}
