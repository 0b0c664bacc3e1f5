//! Joins SVG's own animations to the loop.
//!
//! <https://svgwg.org/specs/animations/>

use boa_engine::JsString;
use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;
use jsloop_render::SmilEvent;

use super::update::Rendering;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire, may_be_heard};
use crate::html::documents::loading::has_loaded;

/// Each handler with its event.
pub(crate) const SMIL_EVENTS: [(&str, &str); 3] =
    [("onbegin", "beginEvent"), ("onend", "endEvent"), ("onrepeat", "repeatEvent")];

/// `attribute` is `None` if the animation element has moved.
pub(crate) fn animation_element_changed(scope: &Scope, element: NodeId, attribute: Option<&str>) {
    let is_timing = |name| {
        matches!(
            name,
            "begin" | "dur" | "end" | "fill" | "max" | "repeatCount" | "repeatDur" | "restart"
        )
    };
    let dom = scope.dom();
    if dom.is_in_page(element) && attribute.is_none_or(is_timing) {
        Rendering::of(scope).renderer.smil_mut().add(&dom, element);
    }
}

/// An event may be what an animation begins or ends with.
pub(crate) fn note_event(scope: &Scope, kind: &JsString, path: &[NodeId]) {
    if let Some(mut rendering) = scope.realm.slots.find::<Rendering>()
        && !rendering.renderer.smil().is_unused()
    {
        rendering.renderer.smil_mut().note_event(&kind.to_std_string_lossy(), path);
    }
}

/// A step of each frame. The animations start once the page has loaded.
pub(crate) fn update_smil(scope: &Scope) {
    if Rendering::of(scope).renderer.smil().is_unused() || !has_loaded(scope) {
        return;
    }
    let (events, has_changed) = Rendering::of(scope).renderer.update_smil(&scope.dom());
    Rendering::of(scope).has_moved |= has_changed;
    Rendering::of(scope).hover_is_stale |= has_changed;
    for SmilEvent { target, kind } in events {
        if may_be_heard(scope, Some(target), kind) {
            scope.queue_task(
                "event of an SVG animation",
                TaskSource::DomManipulation,
                move |scope| fire(scope, target, kind, Flags::NONE),
            );
        }
    }
}
