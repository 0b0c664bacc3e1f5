//! The global object.
//!
//! ```text
//! window → Window.prototype → elements by id → EventTarget.prototype
//! ```

pub(crate) mod dialogs;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::property::{Attribute, PropertyDescriptor};
use boa_engine::{JsResult, JsValue};
use jsloop_engine::Key;
use jsloop_render::Viewport;

use super::documents::absent::note_if_absent;
use super::documents::loading::PAGE_TRANSITION_EVENT;
use super::elements::custom_elements::registry::registry;
use super::navigation::history::{HASH_CHANGE_EVENT, HISTORY, POP_STATE_EVENT};
use super::navigation::location::{self, LOCATION};
use super::rendering::scrolling::scroll_for_script;
use super::rendering::update::Rendering;
use super::scripting::callbacks::{FRAMES_AND_IDLE_PERIODS, IDLE_DEADLINE};
use super::scripting::event_handlers::{GLOBAL_EVENT_HANDLERS, WINDOW_EVENT_HANDLERS};
use crate::agent::Scope;
use crate::dom::collections::{Query, html_collection};
use crate::dom::dispatch::CurrentEvent;
use crate::dom::event_target::EVENT_TARGET;
use crate::html::input::window_focus::WINDOW_FOCUS;
use crate::realm::api::Api;
use crate::realm::globals::{replace, replaceable};
use crate::realm::webidl::{Interface, LegacyObject, Member, attribute, define, getter};

pub(crate) static WINDOW_API: Api = Api {
    interfaces: &[
        &HASH_CHANGE_EVENT,
        &HISTORY,
        &IDLE_DEADLINE,
        &LOCATION,
        &PAGE_TRANSITION_EVENT,
        &POP_STATE_EVENT,
        &WINDOW,
    ],
    members: &[
        MEMBERS,
        dialogs::MEMBERS,
        FRAMES_AND_IDLE_PERIODS,
        GLOBAL_EVENT_HANDLERS,
        WINDOW_EVENT_HANDLERS,
        WINDOW_FOCUS,
    ],
    ..Api::NONE
};

pub(crate) static WINDOW: Interface = Interface::new("Window", &[]).extends(&EVENT_TARGET);

pub(crate) const MEMBERS: &[Member] = &[
    getter("document", |c| c.same_object(|c| c.ret(c.document()))),
    attribute(
        "location",
        |c| c.same_object(|c| Ok(c.create(&LOCATION, OrdinaryObject).into())),
        location::assign,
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
                it.state::<CurrentEvent>().0.clone().map_or(JsValue::undefined(), Into::into)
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
        |c| replaceable(c, |it| Rendering::of(it).renderer.viewport().scale),
        replace,
    ),
    attribute(
        "history",
        |c| c.same_object(|c| Ok(c.create(&HISTORY, OrdinaryObject).into())),
        replace,
    ),
    attribute("customElements", registry, replace),
    attribute("scrollX", |c| replaceable(c, |it| scroll_for_script(it).x), replace),
    attribute("scrollY", |c| replaceable(c, |it| scroll_for_script(it).y), replace),
    attribute("pageXOffset", |c| replaceable(c, |it| scroll_for_script(it).x), replace),
    attribute("pageYOffset", |c| replaceable(c, |it| scroll_for_script(it).y), replace),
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
];

fn css_pixels(scope: &Scope, side: fn(Viewport) -> u32) -> f64 {
    let viewport = Rendering::of(scope).renderer.viewport();
    (f64::from(side(viewport)) / viewport.scale).round()
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#named-access-on-the-window-object>
struct NamedElements;

impl LegacyObject for NamedElements {
    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        let found: Vec<_> = scope.dom().named_elements(scope.document(), name).take(2).collect();
        match found[..] {
            [] => {
                note_if_absent(scope, name);
                None
            }
            [only] => Some(scope.wrap(only).into()),
            _ => html_collection(Query::Named(scope.document(), name.to_owned()), scope).ok(),
        }
    }
}

/// Gives the global object its names for itself, and its prototypes.
pub(crate) fn become_a_window(scope: &mut Scope) -> JsResult<()> {
    let window = scope.window();
    for name in ["window", "top"] {
        define(&window, Key(name), window.clone(), Attribute::ENUMERABLE);
    }
    for name in ["self", "parent", "frames"] {
        define(&window, Key(name), window.clone(), Attribute::all());
    }
    // `[LegacyUnforgeable]`: script can neither delete nor redefine these.
    for name in ["document", "location"] {
        let fixed = PropertyDescriptor::builder().configurable(false);
        window.define_property_or_throw(Key(name), fixed, scope.js)?;
    }

    let (prototype, event_target) = (scope.prototype(&WINDOW), scope.prototype(&EVENT_TARGET));
    prototype.set_prototype(Some(scope.create_legacy_on(event_target, NamedElements)?));
    window.set_prototype(Some(prototype));
    Ok(())
}
