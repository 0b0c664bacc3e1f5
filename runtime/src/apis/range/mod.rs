//! <https://dom.spec.whatwg.org/#ranges>
//!
//! <https://w3c.github.io/selection-api/>

mod boundaries;
mod selection;

use crate::html::hooks::Hooks;
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::scripts::{call_export, construct_export};
use crate::realm::webidl::{Member, method};

const GET_SELECTION: Member = scripted::method("getSelection", 0);

pub(crate) static API: Api = Api {
    members: &[&[method("getSelection", 0, |c| call_export(c, "getSelection", &[]))]],
    partials: &[
        (
            "Document",
            &[
                scripted::method("caretPositionFromPoint", 2),
                scripted::method("caretRangeFromPoint", 0),
                scripted::method("createRange", 0),
                GET_SELECTION,
            ],
        ),
        ("ShadowRoot", &[GET_SELECTION]),
    ],
    scripts: &[
        Script {
            text: include_str!("range.js"),
            globals: "AbstractRange Range StaticRange",
            internal: "createRange ranges",
        },
        Script {
            text: include_str!("selection.js"),
            globals: "CaretPosition Selection",
            internal: "caretPositionFromPoint caretRangeFromPoint getSelection",
        },
    ],
    host: &[boundaries::HOST, selection::HOST],
    install: |scope| {
        scope.state::<Hooks>().static_range =
            Some(|scope, args| construct_export(scope, "StaticRange", args));
    },
    ..Api::NONE
};
