//! <https://streams.spec.whatwg.org/>

use crate::realm::api::{Api, Script};

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("streams.js"),
        globals: "ReadableStream",
        internal: "streamOfBytes",
    }],
    ..Api::NONE
};
