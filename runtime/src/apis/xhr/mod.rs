//! <https://xhr.spec.whatwg.org/>

use crate::realm::api::{Api, Script};

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("xhr.js"),
        globals: "XMLHttpRequest XMLHttpRequestEventTarget XMLHttpRequestUpload",
        internal: "",
    }],
    ..Api::NONE
};
