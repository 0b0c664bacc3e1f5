//! <https://xhr.spec.whatwg.org/#interface-formdata>

use crate::dom::event::{EVENT, event_interface, field, fields};
use crate::html::hooks::Hooks;
use crate::realm::api::{Api, Script};
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Interface, method};

pub(crate) static API: Api = Api {
    interfaces: &[&FORM_DATA_EVENT],
    scripts: &[Script {
        text: include_str!("form_data.js"),
        globals: "FormData",
        internal: "encodeMultipart parseFormData submittedPairs",
    }],
    host: &[&[method("formEntries", 1, |c| {
        let entries = c.dom().form_entries(c.node_arg(0)?, c.nullable_node_arg(1)?);
        c.ret(Vec::from_iter(entries.into_iter().map(|(name, value)| vec![name, value])))
    })]],
    install: |scope| {
        scope.state::<Hooks>().submitted_pairs =
            Some(|scope, args| call_export(scope, "submittedPairs", args))
    },
    ..Api::NONE
};

static FORM_DATA_EVENT: Interface =
    event_interface("FormDataEvent", &EVENT, &[&[field("formData", fields::OBJECT)]]);
