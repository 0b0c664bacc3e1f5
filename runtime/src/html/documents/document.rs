//! The state of the window's document, and what HTML adds to `Document`.

use std::cell::RefMut;
use std::time::Duration;

use boa_engine::{JsResult, JsValue};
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
use crate::html::control::worlds::window_for_caller;
use crate::html::elements::iframe::LazyIframes;
use crate::html::elements::images::Images;
use crate::html::elements::link::Links;
use crate::html::input::focus_fixup::blur_before_removal;
use crate::html::input::window_focus::has_focus;
use crate::html::navigation::commit::{NavigationType, NewDocument};
use crate::html::navigation::refresh::Refresh;
use crate::html::navigation::sandbox::Sandbox;
use crate::html::navigation::tab::Tab;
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
    /// The page's copy of the current history entry's state, once it has asked.
    pub(crate) history_state: Option<JsValue>,
    /// Images and canvases whose pixels script may not read.
    pub(crate) tainted: FxHashSet<NodeId>,
    pub(crate) images: Images,
    pub(crate) links: Links,
    pub(crate) lazy_iframes: LazyIframes,
    pub(crate) refresh: Refresh,
    pub(crate) sandbox: Sandbox,
    pub(crate) navigation_type: NavigationType,
    /// If its markup is ours, the content type of the text or the image that it shows.
    pub(crate) shown_type: Option<String>,
    referrer: String,
    /// When the user last acted on it.
    pub(crate) last_activation: Option<Duration>,
    /// <https://html.spec.whatwg.org/multipage/dom.html#is-initial-about:blank>
    pub(crate) is_initial_blank: bool,
    /// Whether it is being told of its end, and so can begin no navigation.
    pub(crate) is_leaving: bool,
    pub(crate) has_said_goodbye: bool,
    pub(crate) is_hidden_for_good: bool,
    /// How many iframes script has made in it, and how many the parser.
    iframes_made: [u32; 2],
}

impl Document {
    pub(crate) fn new(new: &NewDocument) -> Self {
        Self {
            encoding: new.source.encoding,
            sandbox: new.sandbox,
            navigation_type: new.kind,
            shown_type: new.source.shown_type.clone(),
            referrer: new.referrer.clone(),
            is_initial_blank: new.is_initial_blank,
            is_leaving: false,
            has_said_goodbye: false,
            is_hidden_for_good: false,
            loading: Loading::default(),
            ..Self::closed()
        }
    }

    /// For a window that script still holds, though its document is gone.
    pub(crate) fn closed() -> Self {
        Self {
            encoding: encoding_rs::UTF_8,
            loading: Loading::complete(),
            scripts: Scripts::default(),
            sheets: StyleSheets::default(),
            history_state: None,
            tainted: FxHashSet::default(),
            images: Images::default(),
            links: Links::default(),
            lazy_iframes: LazyIframes::default(),
            refresh: Refresh::default(),
            sandbox: Sandbox::default(),
            navigation_type: NavigationType::Navigate,
            shown_type: None,
            referrer: String::new(),
            last_activation: None,
            is_initial_blank: false,
            is_leaving: true,
            has_said_goodbye: true,
            is_hidden_for_good: true,
            iframes_made: [0; 2],
        }
    }

    /// The parser's iframes get the same numbers whenever the document is loaded, whatever script does.
    pub(crate) fn number_for_iframe(&mut self, is_parsed: bool) -> u32 {
        let count = &mut self.iframes_made[usize::from(is_parsed)];
        *count += 1;
        *count * 2 + u32::from(is_parsed)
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

pub(crate) fn is_hidden(scope: &Scope) -> bool {
    Document::of(scope).is_hidden_for_good || Tab::of(scope).is_hidden.get()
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
    getter("defaultView", |c| of_page(c, None, |it| Some(window_for_caller(it)))),
    getter("hidden", |c| of_page(c, true, is_hidden)),
    getter("visibilityState", |c| {
        of_page(c, "hidden", |it| if is_hidden(it) { "hidden" } else { "visible" })
    }),
    attribute(
        "location",
        |c| match is_active(c)? {
            true => c.window().get(Key("location"), c.js),
            false => Ok(JsValue::null()),
        },
        |c| match is_active(c)? {
            true => c.window().set(Key("location"), c.arg(0), true, c.js).map(Into::into),
            false => Err(c.error("The document has no location")),
        },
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
    method("hasFocus", 0, |c| of_page(c, false, has_focus)),
    getter("referrer", |c| of_page(c, String::new(), |it| Document::of(it).referrer.clone())),
    attribute(
        "domain",
        |c| {
            of_page(c, String::new(), |it| {
                it.realm.access().page.host_str().unwrap_or_default().into()
            })
        },
        |c| {
            c.note_lack("a change of document.domain");
            c.ret(())
        },
    ),
    attribute(
        "cookie",
        |c| require_cookies(c).and_then(|()| of_page(c, String::new(), cookies)),
        |c| {
            let text = c.string(0)?;
            require_cookies(c)?;
            if is_active(c)? {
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
    let value = if is_active(c)? { read(c) } else { otherwise };
    c.ret(value)
}

fn is_active(c: &Call) -> JsResult<bool> {
    Ok(c.node()? == c.document() && !c.realm.is_closed())
}

fn require_cookies(c: &mut Call) -> JsResult<()> {
    match is_active(c)? && c.realm.access().origin.is_opaque() {
        true => Err(c.exception("SecurityError", "The document has no origin, and so no cookies")),
        false => Ok(()),
    }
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
        (0..c.args.len()).map(|index| c.string(index)).collect::<JsResult<String>>()?;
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
