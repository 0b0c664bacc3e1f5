//! <https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts>

use crate::realm::api::{Api, Script};

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("broadcast_channel.js"),
        globals: "BroadcastChannel",
        internal: "",
    }],
    ..Api::NONE
};
