//! <https://xhr.spec.whatwg.org/#interface-formdata>

use crate::html::hooks::Hooks;
use crate::realm::api::{Api, Script};
use crate::realm::scripts::call_export;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("form_data.js"),
        globals: "FormData",
        internal: "encodeMultipart parseFormData submittedPairs submittedParts",
    }],
    install: |scope| {
        let hooks = &mut *scope.state::<Hooks>();
        hooks.submitted_pairs = Some(|scope, args| call_export(scope, "submittedPairs", args));
        hooks.submitted_parts = Some(|scope, args| call_export(scope, "submittedParts", args));
    },
    ..Api::NONE
};
