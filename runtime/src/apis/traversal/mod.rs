//! <https://dom.spec.whatwg.org/#traversal>

use crate::realm::api::{Api, Script};
use crate::realm::scripted;

pub(crate) static API: Api = Api {
    partials: &[(
        "Document",
        &[scripted::method("createTreeWalker", 1), scripted::method("createNodeIterator", 1)],
    )],
    scripts: &[Script {
        text: include_str!("traversal.js"),
        globals: "NodeFilter NodeIterator TreeWalker",
        internal: "createTreeWalker createNodeIterator",
    }],
    ..Api::NONE
};
