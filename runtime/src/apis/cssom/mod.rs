//! <https://drafts.csswg.org/cssom/>

use boa_engine::JsValue;
use jsloop_dom::serialize_selectors;
use jsloop_render::split_rules;

use crate::html::documents::document::Document;
use crate::html::hooks::Hooks;
use crate::html::rendering::style_sheets::{restyle, sheet_of};
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Member, method};

pub(crate) static API: Api = Api {
    partials: &[
        ("Document", DOCUMENT_OR_SHADOW_ROOT),
        ("ShadowRoot", DOCUMENT_OR_SHADOW_ROOT),
        ("HTMLLinkElement", LINK_STYLE),
        ("HTMLStyleElement", LINK_STYLE),
        ("HTMLStyleElement", &[scripted::attribute("disabled")]),
        ("SVGStyleElement", LINK_STYLE),
    ],
    scripts: &[
        Script { text: include_str!("css.js"), globals: "CSS", internal: "escapeIdentifier" },
        Script {
            text: include_str!("declarations.js"),
            globals: "",
            internal: "Declarations createMediaList",
        },
        Script {
            text: include_str!("rules.js"),
            globals: "CSSFontFaceRule CSSGroupingRule CSSImportRule CSSKeyframeRule \
                CSSKeyframesRule CSSMediaRule CSSRule CSSStyleRule CSSSupportsRule",
            internal: "createRuleList",
        },
        Script {
            text: include_str!("sheets.js"),
            globals: "CSSStyleSheet",
            internal: "sheet styleSheets adoptedStyleSheets sheetOfText disabled",
        },
    ],
    host: &[HOST],
    install: |scope| {
        scope.state::<Hooks>().sheet_of_text =
            Some(|scope, args| call_export(scope, "sheetOfText", args))
    },
    ..Api::NONE
};

const LINK_STYLE: &[Member] = &[scripted::getter("sheet")];

const DOCUMENT_OR_SHADOW_ROOT: &[Member] =
    &[scripted::getter("styleSheets"), scripted::attribute("adoptedStyleSheets")];

const HOST: &[Member] = &[
    method("splitRules", 1, |c| {
        let css = c.string(0)?;
        c.ret(split_rules(&css))
    }),
    method("serializeSelectors", 2, |c| {
        let selectors = serialize_selectors(&c.string(0)?, c.boolean(1));
        c.ret(selectors)
    }),
    method("sheetSource", 1, |c| {
        let Some((sheet, is_opaque)) = sheet_of(c, c.node_arg(0)?) else {
            return Ok(JsValue::null());
        };
        if is_opaque { c.ret(false) } else { c.ret(&*sheet.text) }
    }),
    method("editSheet", 2, |c| {
        let (owner, text) = (c.node_arg(0)?, c.string(1)?);
        match c.arg(1).is_null() {
            true => Document::of(c).sheets.edited.remove(&owner),
            false => Document::of(c).sheets.edited.insert(owner, text.into()),
        };
        restyle(c);
        c.ret(())
    }),
    method("adoptSheets", 2, |c| {
        let (root, texts) = (c.node_arg(0)?, c.arg(1));
        let texts = c.strings_of(&texts)?.into_iter().map(Into::into).collect();
        Document::of(c).sheets.adopted.insert(root, texts);
        restyle(c);
        c.ret(())
    }),
];
