//! The global object.
//!
//! ```text
//! window → Window.prototype → iframes and named elements → EventTarget.prototype
//! ```

pub(crate) mod cross_origin;
pub(crate) mod dialogs;
pub(crate) mod family;
pub(crate) mod proxies;

use std::rc::Rc;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::property::{Attribute, PropertyDescriptor};
use boa_engine::{JsResult, JsValue};
use jsloop_engine::Key;
use jsloop_render::Viewport;

use self::family::{child_named, visible_children};
use self::proxies::window_proxy;
use super::documents::absent::note_if_absent;
use super::documents::loading::PAGE_TRANSITION_EVENT;
use super::elements::custom_elements::registry::registry;
use super::navigation::fragments::{HASH_CHANGE_EVENT, POP_STATE_EVENT};
use super::navigation::history::HISTORY;
use super::navigation::location::{self, LOCATION, create_location};
use super::navigation::navigable::Navigable;
use super::navigation::unloading::BEFORE_UNLOAD_EVENT;
use super::rendering::iframes::measure_viewport;
use super::rendering::scrolling::scroll_for_script;
use super::rendering::update::Rendering;
use super::scripting::callbacks::{ANIMATION_FRAMES, IDLE_DEADLINE, IDLE_PERIODS};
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
        &BEFORE_UNLOAD_EVENT,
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
        family::MEMBERS,
        ANIMATION_FRAMES,
        IDLE_PERIODS,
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
        |c| c.same_object(|c| create_location(c).map(Into::into)),
        location::assign,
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
    // The window fills its screen.
    attribute("screenX", |c| replaceable(c, |_| 0.0), replace),
    attribute("screenY", |c| replaceable(c, |_| 0.0), replace),
    attribute("screenLeft", |c| replaceable(c, |_| 0.0), replace),
    attribute("screenTop", |c| replaceable(c, |_| 0.0), replace),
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
    measure_viewport(scope);
    let viewport = Navigable::of(scope).viewport.get();
    (f64::from(side(viewport)) / viewport.scale).round()
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#named-access-on-the-window-object>
struct NamedElements;

fn iframes(scope: &Scope) -> Vec<Rc<Navigable>> {
    let may_have_any = scope.agent.has_several_realms() && !scope.realm.is_closed();
    if may_have_any { visible_children(scope, &Navigable::of(scope)) } else { Vec::new() }
}

impl LegacyObject for NamedElements {
    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        window_proxy(scope, Some(iframes(scope).get(index)?.clone())).ok()
    }

    /// The value is dropped.
    fn set_item(&self, _: &mut Scope, _: u32, _: &JsValue) -> JsResult<bool> {
        Ok(true)
    }

    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        // Another origin cannot make up names for its parent's globals.
        let is_trusted = |child: &Rc<Navigable>| {
            child.origin().as_ref() == Some(&scope.realm.access().origin)
                || child
                    .container
                    .is_some_and(|iframe| scope.dom().attribute(iframe, "name") == Some(name))
        };
        if let Some(child) = child_named(&iframes(scope), name).filter(is_trusted) {
            return window_proxy(scope, Some(child)).ok();
        }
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
    let (window, own_name) = (scope.js.global_object(), scope.window());
    define(&window, Key("window"), own_name.clone(), Attribute::ENUMERABLE);
    for name in ["self", "frames"] {
        define(&window, Key(name), own_name.clone(), Attribute::all());
    }
    // `[LegacyUnforgeable]`: script can neither delete nor redefine these.
    for name in ["document", "location", "top"] {
        let fixed = PropertyDescriptor::builder().configurable(false);
        window.define_property_or_throw(Key(name), fixed, scope.js)?;
    }

    let (prototype, event_target) = (scope.prototype(&WINDOW), scope.prototype(&EVENT_TARGET));
    prototype.set_prototype(Some(scope.create_legacy_on(event_target, NamedElements)?));
    window.set_prototype(Some(prototype));
    Ok(())
}
