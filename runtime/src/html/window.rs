//! The global object.
//!
//! ```text
//! window → Window.prototype → elements by id → EventTarget.prototype
//! ```

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::property::Attribute;
use boa_engine::{JsResult, JsValue};
use jsloop_dom::Dom;
use jsloop_engine::Key;

use super::callbacks::SCHEDULING;
use super::elements::html_element_interfaces;
use super::error_reporting::report_error;
use super::event_handlers::{GLOBAL_EVENT_HANDLERS, WINDOW_EVENT_HANDLERS};
use super::images::construct_image;
use super::location::{self, LOCATION};
use crate::dom::{EVENT_TARGET, Query, html_collection};
use crate::host::Scope;
use crate::web::PERFORMANCE;
use crate::webidl::{
    Call, DOM_EXCEPTION, Interface, LegacyObject, Member, Outcome, ToJs, attribute, define, getter,
    method,
};
use crate::{Viewport, console, dom, web};

pub(crate) static WINDOW: Interface = Interface::new("Window", &[]).extends(&EVENT_TARGET);

static IMAGE: Interface = Interface::new("Image", &[]).constructor(0, construct_image);

const MEMBERS: &[Member] = &[
    getter("document", |c| c.same_object(|c| c.ret(Dom::DOCUMENT))),
    attribute(
        "location",
        |c| c.same_object(|c| Ok(c.create(&LOCATION, OrdinaryObject).into())),
        location::assign,
    ),
    attribute(
        "performance",
        |c| c.same_object(|c| Ok(c.create(&PERFORMANCE, OrdinaryObject).into())),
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
    method("reportError", 1, report_error),
];

/// `[Replaceable]`. The property stays an accessor, since one that redefined itself would poison
/// Boa's inline caches.
fn replaceable<T: ToJs>(c: &mut Call, read: fn(&Scope) -> T) -> Outcome {
    c.kept()?.map_or_else(|| read(c).to_js(c), Ok)
}

fn replace(c: &mut Call) -> Outcome {
    c.keep(c.arg(0))
}

fn css_pixels(scope: &Scope, side: fn(Viewport) -> u32) -> f64 {
    let viewport = scope.rendering().renderer.viewport();
    (f64::from(side(viewport)) / viewport.scale).round()
}

pub(crate) fn exposed_interfaces() -> impl Iterator<Item = &'static Interface> {
    let listed =
        [dom::INTERFACES, super::INTERFACES, web::INTERFACES].into_iter().flatten().copied();
    listed.chain(html_element_interfaces()).chain([&DOM_EXCEPTION, &IMAGE])
}

fn interface_object(c: &mut Call) -> Outcome {
    c.same_object(|c| {
        let interface = exposed_interfaces().find(|it| it.name == c.member);
        let object = interface.map(|interface| c.interface_object(interface));
        c.ret(object)
    })
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#named-access-on-the-window-object>
struct NamedElements;

impl LegacyObject for NamedElements {
    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        let found: Vec<_> = scope.dom().named_elements(Dom::DOCUMENT, name).take(2).collect();
        match found[..] {
            [] => None,
            [only] => Some(scope.wrap(only).into()),
            _ => html_collection(Query::Named(name.to_owned()), scope).ok(),
        }
    }
}

impl Scope<'_> {
    pub(crate) fn install_window(&mut self) -> JsResult<()> {
        self.install_legacy_traps()?;
        let window = self.window();
        for member in [MEMBERS, SCHEDULING, GLOBAL_EVENT_HANDLERS, WINDOW_EVENT_HANDLERS]
            .into_iter()
            .flatten()
        {
            self.define_member(&window, &WINDOW, *member, true);
        }
        for interface in exposed_interfaces() {
            self.define_member(
                &window,
                &WINDOW,
                attribute(interface.name, interface_object, replace),
                false,
            );
        }
        for name in ["window", "top"] {
            define(&window, Key(name), window.clone(), Attribute::ENUMERABLE);
        }
        for name in ["self", "parent", "frames"] {
            define(&window, Key(name), window.clone(), Attribute::all());
        }
        define(
            &window,
            Key("console"),
            console::namespace(self),
            Attribute::WRITABLE | Attribute::CONFIGURABLE,
        );

        let (prototype, event_target) = (self.prototype(&WINDOW), self.prototype(&EVENT_TARGET));
        prototype.set_prototype(Some(self.create_legacy_on(event_target, NamedElements)?));
        window.set_prototype(Some(prototype));
        Ok(())
    }
}
