//! <https://fetch.spec.whatwg.org/>

mod downloads;
pub(crate) mod network;

use crate::realm::api::{Api, Script};
use crate::realm::scripted;

pub(crate) static API: Api = Api {
    members: &[&[scripted::promise_function("fetch", 1)]],
    scripts: &[
        Script { text: include_str!("fetch.js"), globals: "Request Response", internal: "fetch" },
        Script { text: include_str!("body.js"), globals: "", internal: "bodies extractBody" },
        Script { text: include_str!("feed.js"), globals: "", internal: "feeds" },
        Script {
            text: include_str!("body_stream.js"),
            globals: "",
            internal: "streamOfFeed readStream",
        },
        Script { text: include_str!("headers.js"), globals: "Headers", internal: "guardHeaders" },
    ],
    host: &[network::HOST, downloads::HOST],
    ..Api::NONE
};
