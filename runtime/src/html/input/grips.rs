//! What the main button holds while it is down, other than a control: text that is being selected, or
//! the thumb of a scroll bar.

use jsloop_dom::NodeId;
use jsloop_render::Selecting;
use jsloop_render::canvas::{Point, Vec2};

use super::InputState;
use super::selection::can_start_selection;
use crate::agent::Scope;
use crate::html::navigation::tab::Tab;
use crate::html::rendering::scrolling::{scroll_position, scroll_to};
use crate::html::rendering::update::{Rendering, laid_out};

#[derive(Clone, Copy)]
pub(super) enum Grip {
    /// With where it was pressed, until the mouse has moved.
    Text(Option<Point>),
    Thumb {
        scroller: NodeId,
        pressed_at: Point,
        position: Vec2,
        gearing: Vec2,
    },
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

fn select(scope: &Scope, point: Point, how: Selecting) {
    laid_out(scope).select_text(&scope.dom(), point, how);
    Rendering::of(scope).has_moved = true;
}

/// `count` is 2 for the second press of a double click.
pub(super) fn grip_text(scope: &Scope, hit: NodeId, point: Point, count: u32) {
    let is_field = scope.dom().is_text_field(hit);
    if !is_field && !can_start_selection(scope, hit) {
        return;
    }
    let had_selection = Rendering::of(scope).renderer.clear_selection();
    Rendering::of(scope).has_moved |= had_selection;
    match count {
        _ if is_field => {}
        1 => scope.state::<InputState>().grip = Some(Grip::Text(Some(point))),
        2 => select(scope, point, Selecting::Word),
        _ => select(scope, point, Selecting::Paragraph),
    }
}

pub(super) fn select_all_text(scope: &Scope) {
    laid_out(scope).select_all_text();
    Rendering::of(scope).has_moved = true;
}

/// Returns whether it is a thumb that has been moved.
pub(super) fn move_grip(scope: &Scope, point: Point) -> bool {
    let grip = scope.state::<InputState>().grip;
    match grip {
        Some(Grip::Thumb { scroller, pressed_at, position, gearing }) => {
            let moved = point - pressed_at;
            scroll_to(
                scope,
                scroller,
                position + Vec2::new(moved.x * gearing.x, moved.y * gearing.y),
            );
            return true;
        }
        Some(Grip::Text(pressed_at)) => {
            pressed_at.into_iter().for_each(|it| select(scope, it, Selecting::Start));
            scope.state::<InputState>().grip = Some(Grip::Text(None));
            select(scope, point, Selecting::Extend);
        }
        None => {}
    }
    false
}

/// Returns whether it was a thumb.
pub(super) fn release_grip(scope: &Scope) -> bool {
    scope.state::<InputState>().grip.take().and_then(Grip::scroller).is_some()
}
