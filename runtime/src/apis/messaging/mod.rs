//! <https://html.spec.whatwg.org/multipage/web-messaging.html>

pub(crate) mod event;
pub(crate) mod links;
pub(crate) mod message;
mod ports;
mod records;
pub(crate) mod transfer;
mod window;

use self::event::MESSAGE_EVENT;
use self::ports::{MESSAGE_CHANNEL, MESSAGE_PORT, PORT_TRANSFER};
use crate::realm::api::Api;
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    interfaces: &[&MESSAGE_CHANNEL, &MESSAGE_EVENT, &MESSAGE_PORT],
    host: &[transfer::HOST, ports::HOST],
    install: |scope| scope.realm.slots.insert(PORT_TRANSFER),
    ..Api::NONE
};

pub(crate) static BETWEEN_WINDOWS: Api =
    Api { members: &[&[method("postMessage", 1, window::post_message)]], ..Api::NONE };
