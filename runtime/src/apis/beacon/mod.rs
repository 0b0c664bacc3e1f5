//! <https://w3c.github.io/beacon/>

use crate::realm::api::{Api, Script};

pub(crate) static API: Api = Api {
    scripts: &[Script { text: include_str!("beacon.js"), globals: "", internal: "sendBeacon" }],
    ..Api::NONE
};
