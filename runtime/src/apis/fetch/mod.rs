//! <https://fetch.spec.whatwg.org/>

pub(crate) mod network;

use crate::realm::api::{Api, Script};
use crate::realm::scripted;

pub(crate) static API: Api = Api {
    members: &[&[scripted::promise_function("fetch", 1)]],
    scripts: &[
        Script {
            text: include_str!("fetch.js"),
            globals: "Request Response",
            internal: "fetch extractBody",
        },
        Script { text: include_str!("headers.js"), globals: "Headers", internal: "guardHeaders" },
    ],
    host: &[network::HOST],
    ..Api::NONE
};
