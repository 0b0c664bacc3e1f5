//! What the main button holds while it is down, other than a control: text that is being selected, or
//! the thumb of a scroll bar.

use jsloop_dom::NodeId;
use jsloop_render::canvas::{Point, Vec2};

use super::hovering::element_under_pointer;
use super::selection::can_start_selection;
use super::{InputState, Keyboard};
use crate::agent::Scope;
use crate::html::editing::selecting::{Reach, select_by_pointer};
use crate::html::navigation::tab::Tab;
use crate::html::rendering::scrolling::{scroll_position, scroll_to};
use crate::html::rendering::update::laid_out;

#[derive(Clone, Copy)]
pub(super) enum Grip {
    Text,
    Thumb { scroller: NodeId, pressed_at: Point, position: Vec2, gearing: Vec2 },
}

impl Grip {
    pub(super) fn scroller(self) -> Option<NodeId> {
        if let Self::Thumb { scroller, .. } = self { Some(scroller) } else { None }
    }
}

/// Returns whether there is one at the point. Only a window has any.
pub(super) fn grip_thumb(scope: &Scope, hit: NodeId, point: Point) -> bool {
    if !Tab::of(scope).has_screen() {
        return false;
    }
    let around: Vec<_> = scope.dom().composed_ancestors(hit).collect();
    let thumb_of =
        |&it: &NodeId| Some((it, laid_out(scope).scroll_bar_with_thumb_at(it, point)?.gearing));
    let Some((scroller, gearing)) = around.iter().rev().find_map(thumb_of) else { return false };
    let position = scroll_position(scope, scroller);
    scope.state::<InputState>().grip =
        Some(Grip::Thumb { scroller, pressed_at: point, position, gearing });
    true
}

/// `count` is 2 for the second press of a double click.
pub(super) fn grip_text(scope: &mut Scope, hit: NodeId, point: Point, count: u32) {
    let is_gone = !scope.dom().is_in_page(hit);
    if is_gone || scope.dom().is_text_field(hit) || !can_start_selection(scope, hit) {
        return;
    }
    let reach = match count {
        1 if scope.shared::<Keyboard>().modifiers.shift => Reach::Extension,
        1 => Reach::Caret,
        2 => Reach::Word,
        _ => Reach::Paragraph,
    };
    if select_by_pointer(scope, hit, point, reach) && count == 1 {
        scope.state::<InputState>().grip = Some(Grip::Text);
    }
}

/// Called after a `mousemove`.
pub(super) fn extend_gripped_text(scope: &mut Scope, point: Point) {
    let is_gripped = matches!(scope.state::<InputState>().grip, Some(Grip::Text));
    if let Some(hit) = is_gripped.then(|| element_under_pointer(scope)).flatten() {
        select_by_pointer(scope, hit, point, Reach::Extension);
    }
}

/// Returns whether one is held.
pub(super) fn move_thumb(scope: &Scope, point: Point) -> bool {
    let grip = scope.state::<InputState>().grip;
    let Some(Grip::Thumb { scroller, pressed_at, position, gearing }) = grip else { return false };
    let moved = point - pressed_at;
    scroll_to(scope, scroller, position + Vec2::new(moved.x * gearing.x, moved.y * gearing.y));
    true
}

/// Returns whether it was a thumb.
pub(super) fn release_grip(scope: &Scope) -> bool {
    scope.state::<InputState>().grip.take().and_then(Grip::scroller).is_some()
}
