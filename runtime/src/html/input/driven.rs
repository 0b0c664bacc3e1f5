//! Input from a page's driver. It is handled at once, in the driver's own task.

use super::composition::commit_text;
use super::dragging::{is_dragging, release_drag};
use super::keyboard::press_key;
use super::mouse::{ToldClickCount, mouse, move_mouse};
use super::routing::{in_document_at, in_focused_document};
use super::wheel::Wheel;
use super::{Keyboard, handle_input};
use crate::agent::Scope;
use crate::outside::remote::{Button, Input, Key, Modifiers};

/// A point is in CSS pixels from the viewport's corner.
pub enum Gesture {
    Move((f64, f64)),
    /// With how many presses in a row this makes.
    Press((f64, f64), Button, u32),
    Release((f64, f64), Button),
    /// The second pair is how far.
    Turn((f64, f64), (f64, f64)),
    /// The move that began a drag has already entered what is at its point.
    EnterDrag((f64, f64)),
    CancelDrag,
    /// With the character that it types.
    KeyDown(Key, Option<char>),
    KeyUp(Key),
    Text(String),
}

#[derive(Default)]
struct LastMove((f64, f64));

/// The current realm is that of a top-level document. With no modifiers, they stay as they were.
pub(crate) fn perform(scope: &mut Scope, gesture: Gesture, modifiers: Option<Modifiers>) {
    modifiers.into_iter().for_each(|held| scope.shared::<Keyboard>().modifiers = held);
    if !matches!(gesture, Gesture::Move(_) | Gesture::EnterDrag(_) | Gesture::Turn(..)) {
        scope.events().put_frame_first_after_input();
    }
    let at = |scope: &mut Scope, point, input| {
        mouse(scope).position = point;
        handle_input(scope, input);
    };
    match gesture {
        Gesture::EnterDrag(point) if scope.shared::<LastMove>().0 == point => {}
        Gesture::Move(point) | Gesture::EnterDrag(point) => {
            scope.shared::<LastMove>().0 = point;
            in_document_at(scope, point.into(), &|scope, point| move_mouse(scope, point.into()))
        }
        Gesture::Press(point, button, count) => {
            scope.shared::<ToldClickCount>().0 = Some(count);
            at(scope, point, Input::MouseDown(button));
        }
        Gesture::Release(point, button) => at(scope, point, Input::MouseUp(button)),
        Gesture::Turn(point, (x, y)) => {
            scope.shared::<Wheel>().turns_queued += 1;
            at(scope, point, Input::Wheel { x, y });
        }
        Gesture::CancelDrag => scope.for_each_realm(|scope| _ = release_drag(scope, false)),
        Gesture::KeyDown(key, character) => {
            in_focused_document(scope, |scope| press_key(scope, &key, character))
        }
        Gesture::KeyUp(key) => handle_input(scope, Input::KeyUp(key)),
        Gesture::Text(text) => in_focused_document(scope, |scope| commit_text(scope, &text)),
    }
}

pub(crate) fn is_any_drag_under_way(scope: &mut Scope) -> bool {
    let mut is_under_way = false;
    scope.for_each_realm(|scope| is_under_way |= is_dragging(scope));
    is_under_way
}
