//! The global object.
//!
//! ```text
//! window → Window.prototype → elements by id → EventTarget.prototype
//! ```

mod dialogs;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::property::Attribute;
use boa_engine::{JsResult, JsValue};
use jsloop_dom::Dom;
use jsloop_engine::Key;
use url::Url;

use super::callbacks::SCHEDULING;
use super::elements::html_element_interfaces;
use super::error_reporting::report_error;
use super::event_handlers::{GLOBAL_EVENT_HANDLERS, WINDOW_EVENT_HANDLERS};
use super::history::HISTORY;
use super::images::construct_image;
use super::location::{self, LOCATION};
use super::{custom_elements, storage};
use crate::dom::{EVENT_TARGET, Query, html_collection};
use crate::host::Scope;
use crate::loader::sites::is_loopback;
use crate::script_apis::{self, scripted};
use crate::web::PERFORMANCE;
use crate::webidl::{
    Call, DOM_EXCEPTION, Interface, LegacyObject, Member, Outcome, ToJs, attribute, define, getter,
    method,
};
use crate::{Viewport, dom, web};

pub(crate) static WINDOW: Interface = Interface::new("Window", &[]).extends(&EVENT_TARGET);

static IMAGE: Interface = Interface::new("Image", &[]).constructor(0, construct_image);

static OPTION: Interface =
    Interface::new("Option", &[]).constructor(0, super::forms::construct_option);

pub(crate) const MEMBERS: &[Member] = &[
    getter("document", |c| c.same_object(|c| c.ret(Dom::DOCUMENT))),
    attribute(
        "location",
        |c| c.same_object(|c| Ok(c.create(&LOCATION, OrdinaryObject).into())),
        location::assign,
    ),
    attribute(
        "performance",
        |c| {
            c.same_object(|c| {
                Ok(c.create(&PERFORMANCE, dom::Target::new(&PERFORMANCE, None)).into())
            })
        },
        replace,
    ),
    attribute(
        "name",
        |c| c.same_object(|c| c.ret("")),
        |c| c.arg(0).to_string(c.js).and_then(|it| c.keep(it.into())),
    ),
    attribute(
        "event",
        |c| {
            replaceable(c, |it| {
                it.document().current_event.clone().map_or(JsValue::undefined(), Into::into)
            })
        },
        replace,
    ),
    attribute(
        "innerWidth",
        |c| replaceable(c, |it| css_pixels(it, |viewport| viewport.width)),
        replace,
    ),
    attribute(
        "innerHeight",
        |c| replaceable(c, |it| css_pixels(it, |viewport| viewport.height)),
        replace,
    ),
    attribute(
        "devicePixelRatio",
        |c| replaceable(c, |it| it.rendering().renderer.viewport().scale),
        replace,
    ),
    attribute(
        "history",
        |c| c.same_object(|c| Ok(c.create(&HISTORY, OrdinaryObject).into())),
        replace,
    ),
    attribute("customElements", custom_elements::registry, replace),
    attribute(
        "origin",
        |c| replaceable(c, |it| web::url_part(&it.document().url, "origin")),
        replace,
    ),
    attribute("scrollX", |c| replaceable(c, |it| it.viewport_scroll().x), replace),
    attribute("scrollY", |c| replaceable(c, |it| it.viewport_scroll().y), replace),
    attribute("pageXOffset", |c| replaceable(c, |it| it.viewport_scroll().x), replace),
    attribute("pageYOffset", |c| replaceable(c, |it| it.viewport_scroll().y), replace),
    attribute(
        "outerWidth",
        |c| replaceable(c, |it| css_pixels(it, |viewport| viewport.width)),
        replace,
    ),
    attribute(
        "outerHeight",
        |c| replaceable(c, |it| css_pixels(it, |viewport| viewport.height)),
        replace,
    ),
    // A worker's is its page's.
    getter(
        "isSecureContext",
        |c| Ok(is_secure_context(&c.host.loader.borrow().access.page).into()),
    ),
    getter("crossOriginIsolated", |c| c.ret(false)),
    getter("localStorage", storage::storage),
    getter("sessionStorage", storage::storage),
    scripted::function("fetch", 1),
    scripted::function("matchMedia", 1),
    scripted::function("postMessage", 1),
    scripted::function("structuredClone", 1),
    method("reportError", 1, report_error),
];

/// <https://html.spec.whatwg.org/multipage/webappapis.html#secure-context>
fn is_secure_context(page: &Url) -> bool {
    page.scheme() != "http" || is_loopback(page)
}

/// `[Replaceable]`. The property stays an accessor, since one that redefined itself would poison
/// Boa's inline caches.
fn replaceable<T: ToJs>(c: &mut Call, read: fn(&Scope) -> T) -> Outcome {
    c.kept()?.map_or_else(|| read(c).to_js(c), Ok)
}

pub(super) fn replace(c: &mut Call) -> Outcome {
    c.keep(c.arg(0))
}

fn css_pixels(scope: &Scope, side: fn(Viewport) -> u32) -> f64 {
    let viewport = scope.rendering().renderer.viewport();
    (f64::from(side(viewport)) / viewport.scale).round()
}

pub(crate) fn exposed_interfaces() -> impl Iterator<Item = &'static Interface> {
    let listed = [dom::INTERFACES, super::INTERFACES]
        .into_iter()
        .flatten()
        .copied()
        .chain(web::interfaces());
    listed.chain(html_element_interfaces()).chain([&DOM_EXCEPTION, &IMAGE, &OPTION])
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#named-access-on-the-window-object>
struct NamedElements;

impl LegacyObject for NamedElements {
    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        let found: Vec<_> = scope.dom().named_elements(Dom::DOCUMENT, name).take(2).collect();
        match found[..] {
            [] => {
                scope.note_if_absent(name);
                None
            }
            [only] => Some(scope.wrap(only).into()),
            _ => html_collection(Query::Named(name.to_owned()), scope).ok(),
        }
    }
}

impl Scope<'_> {
    pub(crate) fn install_window(&mut self) -> JsResult<()> {
        let window = self.window();
        let members = [
            MEMBERS,
            dialogs::MEMBERS,
            web::WINDOW_MEMBERS,
            SCHEDULING,
            GLOBAL_EVENT_HANDLERS,
            WINDOW_EVENT_HANDLERS,
        ];
        let classes = exposed_interfaces().map(|it| it.name).chain(script_apis::globals());
        self.define_globals(members.into_iter().flatten().copied(), classes);
        for name in ["window", "top"] {
            define(&window, Key(name), window.clone(), Attribute::ENUMERABLE);
        }
        for name in ["self", "parent", "frames"] {
            define(&window, Key(name), window.clone(), Attribute::all());
        }

        let (prototype, event_target) = (self.prototype(&WINDOW), self.prototype(&EVENT_TARGET));
        prototype.set_prototype(Some(self.create_legacy_on(event_target, NamedElements)?));
        window.set_prototype(Some(prototype));
        Ok(())
    }
}
