//! <https://dom.spec.whatwg.org/#ranges>

pub(crate) mod boundaries;

use crate::realm::api::{Api, Script};
use crate::realm::scripted;

pub(crate) static API: Api = Api {
    partials: &[("Document", &[scripted::method("createRange", 0)])],
    scripts: &[Script {
        text: include_str!("range.js"),
        globals: "AbstractRange Range StaticRange",
        internal: "createRange",
    }],
    host: &[boundaries::HOST],
    ..Api::NONE
};
