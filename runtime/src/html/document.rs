//! The state of the window's document, and what HTML adds to `Document`.

use std::rc::Rc;

use boa_engine::{JsObject, JsValue};
use encoding_rs::Encoding;
use jsloop_dom::{Dom, DomError, Element, NodeId, local_name};
use jsloop_engine::Key;
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::event_handlers::handler;
use super::history::History;
use super::images::{ImageRequests, LoadedImage};
use super::loading::Loading;
use super::script_element::Scripts;
use super::style_sheets::StyleSheets;
use crate::dom::{Query, html_collection, node_list};
use crate::host::Scope;
use crate::loader::Mode;
use crate::loader::names::without_login;
use crate::script_apis::scripted;
use crate::webidl::{Call, Member, Outcome, ToJs, attribute, getter, method};

pub(crate) struct DocumentState {
    pub(crate) url: Url,
    pub(crate) encoding: &'static Encoding,
    /// The URL by which errors and stacks name the page's own file.
    pub(super) file_name: Rc<str>,
    pub(super) loading: Loading,
    pub(super) scripts: Scripts,
    pub(crate) sheets: StyleSheets,
    pub(super) history: History,
    /// Where the page is to start again once this task ends.
    pub(crate) reload_at: Option<Url>,
    /// Images and canvases whose pixels script may not read.
    pub(super) tainted: FxHashSet<NodeId>,
    pub(super) images: FxHashMap<NodeId, ImageRequests>,
    /// <https://html.spec.whatwg.org/multipage/images.html#list-of-available-images>
    pub(super) available_images: FxHashMap<(Url, Mode), LoadedImage>,
    pub(super) in_error_reporting_mode: bool,
    /// `window.event`.
    pub(crate) current_event: Option<JsObject>,
}

impl DocumentState {
    pub(crate) fn new(url: Url, encoding: &'static Encoding) -> Self {
        Self {
            encoding,
            file_name: without_login(&url)[..url::Position::AfterQuery].into(),
            url,
            loading: Loading::default(),
            scripts: Scripts::default(),
            sheets: StyleSheets::default(),
            history: History::default(),
            reload_at: None,
            tainted: FxHashSet::default(),
            images: FxHashMap::default(),
            available_images: FxHashMap::default(),
            in_error_reporting_mode: false,
            current_event: None,
        }
    }

    pub(crate) fn forget_freed_nodes(&mut self, dom: &Dom) {
        self.tainted.retain(|node| !dom.is_freed(*node));
        self.images.retain(|node, _| !dom.is_freed(*node));
        self.sheets.edited.retain(|node, _| !dom.is_freed(*node));
        self.sheets.adopted.retain(|node, _| !dom.is_freed(*node));
    }
}

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/urls-and-fetching.html#document-base-url>
    pub(crate) fn base_url(&self) -> Url {
        let (dom, url) = (self.dom(), self.document().url.clone());
        // `<base>` belongs in the head, and the head is short.
        let in_head = dom.head(Dom::DOCUMENT).into_iter().flat_map(|head| dom.children(head));
        let mut bases = in_head.filter(|&it| dom.is(it, &local_name!("base")));
        let base =
            bases.find_map(|base| dom.attribute(base, "href")).and_then(|href| url.join(href).ok());
        base.filter(|base| !base.cannot_be_a_base()).unwrap_or(url)
    }

    pub(crate) fn resolve_url(&self, address: &str) -> Result<Url, url::ParseError> {
        self.resolve_against(&self.base_url(), address)
    }

    /// Against a local file, `/x` starts from the root, as it would on a server.
    pub(super) fn resolve_against(
        &self,
        base: &Url,
        address: &str,
    ) -> Result<Url, url::ParseError> {
        let path = address
            .trim_ascii()
            .strip_prefix('/')
            .filter(|path| base.scheme() == "file" && !path.starts_with('/'));
        let root = path.and_then(|_| {
            Url::from_directory_path(self.host.loader.borrow().access.root.as_ref()?).ok()
        });
        root.zip(path)
            .map_or_else(|| base.join(address), |(root, path)| root.join(&format!("./{path}")))
    }
}

pub(crate) const DOCUMENT_MEMBERS: &[Member] = &[
    getter("head", |c| c.read(Dom::head)),
    attribute(
        "body",
        |c| c.read(Dom::body),
        |c| {
            let new = c.node_arg(0)?;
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
    getter("readyState", |c| of_page(c, "complete", |it| it.document().loading.ready_state())),
    getter("currentScript", |c| of_page(c, None, |it| it.document().scripts.current)),
    getter("defaultView", |c| of_page(c, None, |it| Some(it.window()))),
    getter("hidden", |c| of_page(c, true, |it| it.rendering().hidden)),
    getter("visibilityState", |c| {
        of_page(c, "hidden", |it| if it.rendering().hidden { "hidden" } else { "visible" })
    }),
    attribute(
        "location",
        |c| match c.node()? {
            Dom::DOCUMENT => c.window().get(Key("location"), c.js),
            _ => Ok(JsValue::null()),
        },
        |c| c.window().set(Key("location"), c.arg(0), true, c.js).map(Into::into),
    ),
    getter("forms", |c| all(c, |it| it.is(&local_name!("form")))),
    getter("images", |c| all(c, |it| it.is(&local_name!("img")))),
    getter("scripts", |c| all(c, |it| it.is(&local_name!("script")))),
    getter("links", |c| {
        all(c, |it| {
            (it.is(&local_name!("a")) || it.is(&local_name!("area")))
                && it.attribute("href").is_some()
        })
    }),
    method("getElementsByName", 1, |c| node_list(Query::NameAttribute(c.node()?, c.string(0)?), c)),
    method("open", 0, |c| c.open_document()),
    method("close", 0, |c| c.close_document()),
    method("write", 0, write),
    method("writeln", 0, write),
    method("hasFocus", 0, |c| of_page(c, false, |it| !it.rendering().hidden)),
    getter("referrer", |c| c.ret("")),
    attribute(
        "domain",
        |c| of_page(c, String::new(), |it| it.document().url.host_str().unwrap_or_default().into()),
        |c| {
            c.note_lack("a change of document.domain");
            c.ret(())
        },
    ),
    attribute(
        "cookie",
        |c| of_page(c, String::new(), |it| it.cookies()),
        |c| {
            let text = c.string(0)?;
            if c.node()? == Dom::DOCUMENT {
                c.set_cookie(&text);
            }
            c.ret(())
        },
    ),
    scripted::same_object("timeline"),
    scripted::method("getAnimations", 0),
    handler("onreadystatechange"),
    handler("onvisibilitychange"),
];

/// Something that only the window's document has.
fn of_page<T: ToJs>(c: &mut Call, otherwise: T, read: fn(&Scope) -> T) -> Outcome {
    let value = if c.node()? == Dom::DOCUMENT { read(c) } else { otherwise };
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
    c.write_document(&markup)
}
