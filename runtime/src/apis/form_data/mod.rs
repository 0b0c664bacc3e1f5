//! <https://xhr.spec.whatwg.org/#interface-formdata>

use crate::html::hooks::Hooks;
use crate::realm::api::{Api, Script};
use crate::realm::scripts::call_export;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("form_data.js"),
        globals: "FormData",
        internal: "encodeMultipart parseFormData submittedPairs",
    }],
    install: |scope| {
        scope.state::<Hooks>().submitted_pairs =
            Some(|scope, args| call_export(scope, "submittedPairs", args))
    },
    ..Api::NONE
};
