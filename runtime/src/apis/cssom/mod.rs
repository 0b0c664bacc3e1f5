//! <https://drafts.csswg.org/cssom/>

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{JsData, JsObject, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::serialize_selectors;
use jsloop_render::split_rules;
use url::Url;

use crate::html::documents::document::Document;
use crate::html::hooks::Hooks;
use crate::html::rendering::scripted_sheets::ScriptedSheet;
use crate::html::rendering::sheet_fetching::import_of;
use crate::html::rendering::style_sheets::{restyle, sheet_of};
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::scripts::call_export;
use crate::realm::urls::base_url;
use crate::realm::webidl::{Call, Member, Outcome, method};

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
            globals: "MediaList",
            internal: "Declarations createMediaList",
        },
        Script {
            text: include_str!("rules.js"),
            globals: "CSSConditionRule CSSContainerRule CSSCounterStyleRule CSSFontFaceRule CSSGroupingRule \
                CSSImportRule CSSKeyframeRule CSSKeyframesRule CSSLayerBlockRule CSSLayerStatementRule CSSMediaRule \
                CSSNamespaceRule CSSNestedDeclarations CSSPageRule CSSPropertyRule CSSRule CSSRuleList CSSScopeRule \
                CSSStartingStyleRule CSSStyleRule CSSSupportsRule",
            internal: "createRuleList",
        },
        Script {
            text: include_str!("sheets.js"),
            globals: "CSSStyleSheet StyleSheet StyleSheetList",
            internal: "importedSheet sheet styleSheets adoptedStyleSheets sheetOfText disabled",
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
        let Some((sheet, is_opaque)) = sheet_of(c, c.node_arg(0)?, &base_url(c)) else {
            return Ok(JsValue::null());
        };
        if is_opaque { c.ret(false) } else { c.ret(&*sheet.text) }
    }),
    method("importSource", 1, |c| {
        let url = Url::parse(&c.string(0)?).ok();
        match url.and_then(|url| import_of(c, &url)) {
            Some(sheet) if sheet.is_opaque => c.ret(false),
            sheet => c.ret(sheet.as_ref().map(|it| &*it.text)),
        }
    }),
    method("createSheetText", 0, |_| {
        Ok(JsObject::from_proto_and_data(None, SheetText::default()).into())
    }),
    method("spliceSheet", 4, |c| {
        let (index, count) = (c.unsigned_long(1)? as usize, c.unsigned_long(2)? as usize);
        let rules = c.arg(3);
        let rules = c.strings_of(&rules)?;
        edit(c, |sheet| sheet.splice(index, count, rules))
    }),
    method("setSheetMedia", 2, |c| {
        let media = (!c.arg(1).is_null()).then(|| c.string(1)).transpose()?;
        edit(c, |sheet| sheet.set_media(media))
    }),
    method("editSheet", 2, |c| {
        let owner = c.node_arg(0)?;
        match text_of(&c.arg(1)) {
            Some(text) => Document::of(c).sheets.edited.insert(owner, text),
            None => Document::of(c).sheets.edited.remove(&owner),
        };
        restyle(c);
        c.ret(())
    }),
    method("adoptSheets", 2, |c| {
        let (root, texts) = (c.node_arg(0)?, c.arg(1));
        let texts = c.sequence_of(&texts)?.iter().filter_map(text_of).collect();
        Document::of(c).sheets.adopted.insert(root, texts);
        restyle(c);
        c.ret(())
    }),
];

/// A document holds it too while the sheet is in use.
#[derive(Default, Trace, Finalize, JsData)]
struct SheetText(#[unsafe_ignore_trace] Rc<RefCell<ScriptedSheet>>);

fn text_of(value: &JsValue) -> Option<Rc<RefCell<ScriptedSheet>>> {
    Some(value.as_object()?.downcast_ref::<SheetText>()?.0.clone())
}

fn edit(c: &mut Call, change: impl FnOnce(&mut ScriptedSheet)) -> Outcome {
    if let Some(text) = text_of(&c.arg(0)) {
        change(&mut text.borrow_mut());
        // Its object has one reference, and this function another.
        if Rc::strong_count(&text) > 2 {
            restyle(c);
        }
    }
    c.ret(())
}
