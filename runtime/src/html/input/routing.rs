//! Takes the pointer's and the keyboard's input to the document that it is for.

use jsloop_dom::NodeId;
use jsloop_render::canvas::Point;

use super::InputState;
use super::aiming::for_input;
use super::hovering::move_pointer_to;
use super::mouse::{input_targets, mouse};
use crate::agent::Scope;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::tab::Tab;
use crate::html::rendering::geometry::{element_at, metrics};

pub(super) fn in_iframe<T>(
    scope: &mut Scope,
    iframe: NodeId,
    steps: impl FnOnce(&mut Scope) -> T,
) -> Option<T> {
    Tab::of(scope).content_of(iframe)?.run(scope, steps)
}

pub(crate) fn in_focused_document(scope: &mut Scope, steps: impl FnOnce(&mut Scope)) {
    Navigable::of(scope).focused().run(scope, steps);
}

/// Runs `steps` in the innermost document at the point, and gives them the point in its viewport.
/// Each document on the way has the pointer over its iframe.
pub(super) fn in_document_at(scope: &mut Scope, point: Point, steps: &dyn Fn(&mut Scope, Point)) {
    let inner = iframe_that_takes(scope, point);
    let left = mouse(scope).iframe.filter(|&old| inner.is_none_or(|(new, _)| new != old));
    if let Some(left) = left {
        in_iframe(scope, left, mouse_left);
    }
    mouse(scope).iframe = inner.map(|(iframe, _)| iframe);
    let Some((iframe, within)) = inner else { return steps(scope, point) };
    mouse(scope).position = point.into();
    move_pointer_to(scope, Some(iframe));
    in_iframe(scope, iframe, |scope| in_document_at(scope, within, steps));
}

/// With the point in its viewport.
fn iframe_that_takes(scope: &Scope, point: Point) -> Option<(NodeId, Point)> {
    if Navigable::of(scope).children().is_empty() {
        return None;
    }
    let is_captured = input_targets(scope).pending_capture.is_some();
    if is_captured || scope.state::<InputState>().grip.is_some() {
        return None;
    }
    let holder = mouse(scope).iframe.filter(|_| scope.shared::<HeldByIframe>().0);
    let iframe = holder.or_else(|| for_input(scope, || element_at(scope, point)))?;
    Tab::of(scope).content_of(iframe)?;
    let iframe_box = for_input(scope, || metrics(scope, iframe))?;
    let within = iframe_box.transform.point_seen_at(point)?;
    let is_inside = holder.is_some() || iframe_box.content_box.contains(within);
    is_inside.then(|| (iframe, within - iframe_box.content_box.origin().to_vec2()))
}

/// As in Chromium, an iframe in which a button went down keeps the pointer until that comes up.
#[derive(Default)]
struct HeldByIframe(bool);

/// Called when a button has gone down or up in the current realm's document. There is one mouse for all.
pub(super) fn share_buttons(scope: &mut Scope) {
    let (buttons, is_nested) = (mouse(scope).buttons, scope.realm.parent.is_some());
    scope.shared::<HeldByIframe>().0 = buttons != 0 && is_nested;
    scope.for_each_realm(|scope| mouse(scope).buttons = buttons);
}

pub(super) fn mouse_left(scope: &mut Scope) {
    let inner = mouse(scope).iframe.take();
    inner.into_iter().for_each(|iframe| _ = in_iframe(scope, iframe, mouse_left));
    move_pointer_to(scope, None);
}
