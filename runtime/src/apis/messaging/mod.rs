//! <https://html.spec.whatwg.org/multipage/web-messaging.html>

pub(crate) mod links;

use crate::dom::event::{EVENT, event_interface, field, fields, initialize};
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::webidl::{Interface, method};

pub(crate) static API: Api = Api {
    interfaces: &[&MESSAGE_EVENT],
    scripts: &[Script {
        text: include_str!("messaging.js"),
        globals: "MessageChannel MessagePort",
        internal: "postMessage portTransfer listenOnLink messageEvent",
    }],
    host: &[links::HOST],
    ..Api::NONE
};

pub(crate) static BETWEEN_WINDOWS: Api =
    Api { members: &[&[scripted::function("postMessage", 1)]], ..Api::NONE };

static MESSAGE_EVENT: Interface = event_interface(
    "MessageEvent",
    &EVENT,
    &[&[
        field("data", fields::NULLABLE),
        field("lastEventId", fields::STRING),
        field("origin", fields::STRING),
        field("ports", fields::ANY),
        field("source", fields::OBJECT),
        method("initMessageEvent", 1, |c| initialize(c, "data origin lastEventId source ports")),
    ]],
);
