//! <https://html.spec.whatwg.org/multipage/server-sent-events.html>

use crate::realm::api::{Api, Script};

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("event_source.js"),
        globals: "EventSource",
        internal: "",
    }],
    ..Api::NONE
};
