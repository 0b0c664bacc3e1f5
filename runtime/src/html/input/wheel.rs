//! The mouse's wheel. In a window the compositor scrolls at once, unless a listener may object.

use boa_engine::JsString;
use jsloop_render::canvas::Vec2;

use super::hovering::{element_under_pointer, move_pointer_to};
use super::mouse_events::{Details, fire_mouse_event};
use crate::agent::Scope;
use crate::html::navigation::tab::Tab;
use crate::html::rendering::scrolling::scroll_for_user;
use crate::html::rendering::update::Rendering;

#[derive(Clone, Copy, Default)]
pub(crate) struct Wheel {
    pub(crate) turns_queued: u64,
    /// Whether the page has ever had a listener for it that is not passive.
    pub(crate) may_be_canceled: bool,
}

/// Called for each listener that is added to anything.
pub(crate) fn note_wheel_listener(scope: &Scope, kind: &JsString, is_passive: bool) {
    if *kind == "wheel"
        && !is_passive
        && !std::mem::replace(&mut scope.shared::<Wheel>().may_be_canceled, true)
    {
        tell_compositor(scope);
    }
}

/// It hears only with a picture.
fn tell_compositor(scope: &Scope) {
    if let Some(mut rendering) = scope.realm.slots.find::<Rendering>() {
        rendering.has_moved |= Tab::of(scope).has_screen();
    }
}

pub(super) fn turn_wheel(scope: &mut Scope, wheel: Vec2) {
    let hit = element_under_pointer(scope);
    if let Some(target) = move_pointer_to(scope, hit)
        && fire_mouse_event(scope, "wheel", target, Details { wheel, ..Details::default() })
    {
        scroll_for_user(scope, target, wheel);
    }
    tell_compositor(scope);
}
