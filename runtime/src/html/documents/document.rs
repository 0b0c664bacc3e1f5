//! The state of the window's document, and what HTML adds to `Document`.

use std::cell::RefMut;

use boa_engine::JsValue;
use encoding_rs::Encoding;
use jsloop_dom::{Dom, DomError, Element, NodeId, local_name};
use jsloop_engine::Key;
use rustc_hash::FxHashSet;

use super::cookies::{cookies, set_cookie};
use super::document_write::{close_document, open_document, write_document};
use super::loading::Loading;
use crate::agent::Scope;
use crate::dom::collections::{Query, html_collection, node_list};
use crate::html::ONLY_IN_WINDOWS;
use crate::html::elements::images::Images;
use crate::html::elements::link::Links;
use crate::html::input::focus_fixup::blur_before_removal;
use crate::html::input::window_focus::has_system_focus;
use crate::html::navigation::history::History;
use crate::html::navigation::navigable::Navigable;
use crate::html::rendering::style_sheets::StyleSheets;
use crate::html::scripting::event_handlers::handler;
use crate::html::scripting::script_element::Scripts;
use crate::outside::fetch::ReferrerPolicy;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, attribute, getter, method};

/// The state of a window's document. Its rendering, its input and its custom elements are further
/// slots of the same realm, so that each can be borrowed alone.
pub(crate) struct Document {
    pub(crate) encoding: &'static Encoding,
    pub(crate) loading: Loading,
    pub(crate) scripts: Scripts,
    pub(crate) sheets: StyleSheets,
    pub(crate) history: History,
    /// Images and canvases whose pixels script may not read.
    pub(crate) tainted: FxHashSet<NodeId>,
    pub(crate) images: Images,
    pub(crate) links: Links,
}

impl Document {
    pub(crate) fn new(encoding: &'static Encoding) -> Self {
        Self {
            encoding,
            loading: Loading::default(),
            scripts: Scripts::default(),
            sheets: StyleSheets::default(),
            history: History::default(),
            tainted: FxHashSet::default(),
            images: Images::default(),
            links: Links::default(),
        }
    }

    pub(crate) fn of<'a>(scope: &'a Scope) -> RefMut<'a, Self> {
        scope.realm.slots.find().expect(ONLY_IN_WINDOWS)
    }

    pub(crate) fn forget_freed_nodes(&mut self, dom: &Dom) {
        self.tainted.retain(|node| !dom.is_freed(*node));
        self.images.forget_freed_nodes(dom);
        self.links.forget_freed_nodes(dom);
        self.sheets.edited.retain(|node, _| !dom.is_freed(*node));
        self.sheets.adopted.retain(|node, _| !dom.is_freed(*node));
    }
}

pub(crate) const DOCUMENT_MEMBERS: &[Member] = &[
    getter("head", |c| c.read(Dom::head)),
    attribute(
        "body",
        |c| c.read(Dom::body),
        |c| {
            let new = c.node_arg(0)?;
            let old = c.dom().body(c.node()?).filter(|&old| old != new);
            old.into_iter().try_for_each(|old| blur_before_removal(c, old))?;
            c.write(|dom, document| set_body(dom, document, new))
        },
    ),
    attribute(
        "title",
        |c| c.read(Dom::title),
        |c| {
            let title = c.string(0)?;
            c.write(|dom, document| set_title(dom, document, title))
        },
    ),
    getter("readyState", |c| of_page(c, "complete", |it| Document::of(it).loading.ready_state())),
    getter("currentScript", |c| of_page(c, None, |it| Document::of(it).scripts.current)),
    getter("defaultView", |c| of_page(c, None, |it| Some(it.window()))),
    getter("hidden", |c| of_page(c, true, |it| Navigable::of(it).is_hidden.get())),
    getter("visibilityState", |c| {
        of_page(
            c,
            "hidden",
            |it| if Navigable::of(it).is_hidden.get() { "hidden" } else { "visible" },
        )
    }),
    attribute(
        "location",
        |c| match c.node()? == c.document() {
            true => c.window().get(Key("location"), c.js),
            false => Ok(JsValue::null()),
        },
        |c| c.window().set(Key("location"), c.arg(0), true, c.js).map(Into::into),
    ),
    getter("forms", |c| all(c, |it| it.is(&local_name!("form")))),
    getter("images", |c| all(c, |it| it.is(&local_name!("img")))),
    getter("scripts", |c| all(c, |it| it.is(&local_name!("script")))),
    getter("embeds", |c| all(c, |it| it.is(&local_name!("embed")))),
    getter("anchors", |c| all(c, |it| it.is(&local_name!("a")) && it.attribute("name").is_some())),
    getter("links", |c| {
        all(c, |it| {
            (it.is(&local_name!("a")) || it.is(&local_name!("area")))
                && it.attribute("href").is_some()
        })
    }),
    method("getElementsByName", 1, |c| node_list(Query::NameAttribute(c.node()?, c.string(0)?), c)),
    method("open", 0, open_document),
    method("close", 0, close_document),
    method("write", 0, write),
    method("writeln", 0, write),
    method("hasFocus", 0, |c| of_page(c, false, has_system_focus)),
    getter("referrer", |c| c.ret("")),
    attribute(
        "domain",
        |c| of_page(c, String::new(), |it| it.realm.url().host_str().unwrap_or_default().into()),
        |c| {
            c.note_lack("a change of document.domain");
            c.ret(())
        },
    ),
    attribute(
        "cookie",
        |c| of_page(c, String::new(), cookies),
        |c| {
            let text = c.string(0)?;
            if c.node()? == c.document() {
                set_cookie(c, &text);
            }
            c.ret(())
        },
    ),
    handler("onreadystatechange"),
    handler("onvisibilitychange"),
];

/// Something that only the window's document has.
fn of_page<T: ToJs>(c: &mut Call, otherwise: T, read: fn(&Scope) -> T) -> Outcome {
    let value = if c.node()? == c.document() { read(c) } else { otherwise };
    c.ret(value)
}

fn all(c: &mut Call, test: fn(&Element) -> bool) -> Outcome {
    c.same_object(|c| html_collection(Query::Where(c.node()?, test), c))
}

fn set_body(dom: &mut Dom, document: NodeId, new: NodeId) -> Result<(), DomError> {
    let is_body = dom.is(new, &local_name!("body")) || dom.is(new, &local_name!("frameset"));
    match (dom.document_element(document).filter(|_| is_body), dom.body(document)) {
        (None, _) => {
            Err(DomError::new("HierarchyRequestError", "That cannot be the document's body."))
        }
        (_, Some(old)) if old == new => Ok(()),
        (Some(html), Some(old)) => dom.replace(old, new, html),
        (Some(html), None) => dom.pre_insert(new, html, None),
    }
}

fn set_title(dom: &mut Dom, document: NodeId, text: String) {
    let title = dom.title_element(document).or_else(|| {
        let head = dom.head(document)?;
        let title = dom.create_html_element(document, local_name!("title"));
        dom.insert(title, head, None);
        Some(title)
    });
    if let Some(title) = title {
        dom.set_text_content(title, text);
    }
}

fn write(c: &mut Call) -> Outcome {
    let mut markup =
        (0..c.args.len()).map(|index| c.string(index)).collect::<boa_engine::JsResult<String>>()?;
    markup.extend((c.member == "writeln").then_some('\n'));
    write_document(c, &markup)
}

/// Called when a `<meta>` is inserted, or its `name` or `content` changes.
///
/// <https://html.spec.whatwg.org/multipage/semantics.html#meta-referrer>
pub(crate) fn take_referrer_policy_from(scope: &Scope, meta: NodeId) {
    let dom = scope.dom();
    let is_referrer =
        dom.attribute(meta, "name").is_some_and(|name| name.eq_ignore_ascii_case("referrer"));
    let is_in_document = dom.is_in_page(meta);
    let content = dom.attribute(meta, "content").filter(|_| is_referrer && is_in_document);
    if let Some(policy) = content.and_then(ReferrerPolicy::named_in_meta) {
        scope.realm.referrer_policy.set(policy);
    }
}
