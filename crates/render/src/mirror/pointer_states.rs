//! Shows Blitz which elements are `:hover` and `:active`, and which has the focus. Left to itself it
//! would use its own hit test.

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};

use super::Mirror;
use super::invalidation::snapshot;
use crate::boxes;

/// The elements that Blitz has been told are in each state.
#[derive(Default)]
pub(super) struct PointerStates {
    hovered: Vec<BlitzId>,
    active: Vec<BlitzId>,
}

/// Called before styling.
pub(crate) fn show_pointer_states(mirror: &mut Mirror, dom: &Dom) {
    let PointerStates { hovered, active } = std::mem::take(&mut mirror.pointer_states);
    mirror.pointer_states = PointerStates {
        hovered: move_state(
            mirror,
            hovered,
            dom.page(mirror.document).hovered,
            Node::hover,
            Node::unhover,
        ),
        active: move_state(
            mirror,
            active,
            dom.page(mirror.document).active,
            Node::active,
            Node::unactive,
        ),
    };
    show_focus(mirror, dom);
}

fn show_focus(mirror: &mut Mirror, dom: &Dom) {
    let new = dom.focused(mirror.document).and_then(|it| mirror.counterpart(it));
    let is_focused = |&id: &BlitzId| mirror.blitz.get_node(id).is_some_and(Node::is_focussed);
    let old = mirror.blitz.get_focussed_node_id().filter(is_focused);
    if old != new {
        [old, new].into_iter().flatten().for_each(|id| snapshot(mirror, id));
    }
    match new {
        Some(id) => _ = mirror.blitz.set_focus_to(id),
        None => mirror.blitz.clear_focus(),
    }
}

/// Returns the element with its ancestors.
fn move_state(
    mirror: &mut Mirror,
    old: Vec<BlitzId>,
    element: Option<NodeId>,
    enter: fn(&mut Node),
    leave: fn(&mut Node),
) -> Vec<BlitzId> {
    let shown = element.and_then(|it| mirror.shown(it));
    if element.is_some() && shown.is_none() {
        // It has been removed. What was around it keeps the state until the next hit test.
        return old;
    }
    let around = shown.into_iter().flat_map(boxes::inclusive_ancestors);
    let new: Vec<_> = around.filter(|it| it.is_element()).map(|it| it.id).collect();
    for (ids, others, change) in [(&old, &new, leave), (&new, &old, enter)] {
        for &id in ids.iter().filter(|id| !others.contains(id)) {
            if mirror.blitz.get_node(id).is_some() {
                snapshot(mirror, id);
                mirror.blitz.get_node_mut(id).into_iter().for_each(change);
            }
        }
    }
    new
}
