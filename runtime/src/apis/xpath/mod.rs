//! <https://dom.spec.whatwg.org/#xpath>

use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    partials: &[(
        "Document",
        &[
            scripted::method("createExpression", 1),
            scripted::method("createNSResolver", 1),
            scripted::method("evaluate", 2),
        ],
    )],
    scripts: &[
        Script { text: include_str!("axes.js"), globals: "", internal: "xpathAxes" },
        Script { text: include_str!("values.js"), globals: "", internal: "xpathValues" },
        Script { text: include_str!("compiler.js"), globals: "", internal: "compileXPath" },
        Script {
            text: include_str!("xpath.js"),
            globals: "XPathEvaluator XPathExpression XPathResult",
            internal: "createExpression createNSResolver evaluate",
        },
    ],
    host: &[&[method("treeVersion", 0, |c| Ok((c.dom().version() as f64).into()))]],
    ..Api::NONE
};
