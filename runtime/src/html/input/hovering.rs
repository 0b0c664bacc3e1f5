//! What the pointer is over, and the events that tell of a change in that.
//!
//! <https://w3c.github.io/pointerevents/#boundary-events-caused-by-layout-changes>

use jsloop_dom::{Entered, NodeId};

use super::aiming::for_input;
use super::dragging::is_dragging;
use super::mouse::{input_targets, mouse};
use super::mouse_events::{Details, fire_mouse_event};
use super::pointer_capture::process_pending_capture;
use crate::agent::Scope;
use crate::html::rendering::geometry::{element_at, root_element};
use crate::html::rendering::update::{Rendering, has_pointer};
use crate::realm::wrappers::Wrappers;

/// Whether or not another has captured it.
pub(super) fn element_under_pointer(scope: &Scope) -> Option<NodeId> {
    let point = mouse(scope).position.into();
    for_input(scope, || element_at(scope, point)).or(root_element(scope))
}

/// The page may have moved under a pointer that has not.
pub(crate) fn update_hover(scope: &mut Scope) {
    if has_pointer(scope) && !is_dragging(scope) {
        let hit = element_under_pointer(scope);
        move_pointer_to(scope, hit);
    }
}

/// Fires all that comes before a pointer event, and returns that event's target.
pub(super) fn move_pointer_to(scope: &mut Scope, hit: Option<NodeId>) -> Option<NodeId> {
    process_pending_capture(scope, None);
    let target = mouse(scope).capture_target.or(hit);
    let left = std::mem::replace(&mut scope.dom_mut().page_mut(scope.document()).hovered, target);
    if left != target {
        let rendering = &mut *Rendering::of(scope);
        left.into_iter()
            .chain(target)
            .for_each(|it| rendering.renderer.note_hover(&scope.dom(), it));
        rendering.invalidated = true;
    }
    set_under_pointer(scope, target);
    let entered = Entered { element: target, is_stand_in: false };
    let old = std::mem::replace(&mut input_targets(scope).under_mouse, entered);
    cross_boundary(scope, ["mouseout", "mouseleave", "mouseover", "mouseenter"], old, target);
    target
}

pub(super) fn set_under_pointer(scope: &mut Scope, element: Option<NodeId>) {
    let entered = Entered { element, is_stand_in: false };
    let old = std::mem::replace(&mut input_targets(scope).under_pointer, entered);
    let kinds = ["pointerout", "pointerleave", "pointerover", "pointerenter"];
    cross_boundary(scope, kinds, old, element);
}

pub(super) fn restyle_for_pointer(scope: &Scope) {
    Rendering::of(scope).renderer.invalidate();
    Rendering::of(scope).invalidated = true;
}

fn cross_boundary(scope: &mut Scope, kinds: [&str; 4], old: Entered, new: Option<NodeId>) {
    if old.element == new && !old.is_stand_in {
        return;
    }
    let [out, leave, over, enter] = kinds;
    let in_page = |scope: &Scope, it: Option<NodeId>| it.filter(|&it| scope.dom().is_in_page(it));
    let exited = old.element.filter(|_| !old.is_stand_in);
    let leaving = Details { related: new, ..Details::default() };
    let entering = Details { related: old.element, ..Details::default() };

    if let Some(exited) = in_page(scope, exited) {
        fire_mouse_event(scope, out, exited, leaving);
    }
    let [left, entered] = [old.element, new].map(|it| ancestors(scope, in_page(scope, it)));
    let shared = left.iter().rev().zip(entered.iter().rev()).take_while(|(a, b)| a == b).count();
    fire_at_each(scope, leave, left[..left.len() - shared].iter(), &left, leaving);
    if let Some(new) = in_page(scope, new) {
        fire_mouse_event(scope, over, new, entering);
    }
    fire_at_each(scope, enter, entered.iter().rev().skip(shared), &entered, entering);
}

/// Inclusive, in the flat tree, nearest first.
fn ancestors(scope: &Scope, node: Option<NodeId>) -> Vec<NodeId> {
    let dom = scope.dom();
    let all = node.into_iter().flat_map(|node| dom.composed_ancestors(node));
    all.filter(|&it| dom.shadow_host(it).is_none()).collect()
}

/// Deviation: Chromium fires these only for a listener on a node, so one on the window is not enough.
fn fire_at_each<'a>(
    scope: &mut Scope,
    kind: &str,
    targets: impl Iterator<Item = &'a NodeId>,
    ancestors: &[NodeId],
    details: Details,
) {
    let is_captured = ancestors.iter().any(|&it| listens(scope, it, kind, true));
    for &target in targets {
        if is_captured || listens(scope, target, kind, false) {
            fire_mouse_event(scope, kind, target, details);
        }
    }
}

fn listens(scope: &Scope, node: NodeId, kind: &str, capture: bool) -> bool {
    let wrapper = scope.shared::<Wrappers>().nodes.get(node).cloned();
    wrapper.and_then(|it| scope.target_of(it)).is_some_and(|target| {
        target.borrow().data().listeners.iter().any(|it| it.kind == kind && it.capture == capture)
    })
}
