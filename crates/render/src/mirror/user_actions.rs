//! Shows Blitz which elements are `:hover` and `:active`, and which has the focus. Left to itself it
//! would use its own hit test.

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};

use super::Mirror;
use super::invalidation::snapshot;
use crate::boxes;

/// The elements that Blitz has been told are in each state.
#[derive(Default)]
pub(super) struct UserActions {
    hovered: Vec<BlitzId>,
    active: Vec<BlitzId>,
}

/// Called before styling.
pub(crate) fn show_user_actions(mirror: &mut Mirror, dom: &Dom) {
    let UserActions { hovered, active } = std::mem::take(&mut mirror.user_actions);
    mirror.user_actions = UserActions {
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
        Some(id) => focus(mirror, id),
        None => mirror.blitz.clear_focus(),
    }
}

/// Blitz would look for a text field's place through the boxes of the last layout, which may have gone.
fn focus(mirror: &mut Mirror, id: BlitzId) {
    let links = |node: &Node, [parent, container]: [Option<BlitzId>; 2]| {
        [node.layout_parent.replace(parent), node.oof_containing_block.replace(container)]
    };
    let Some(old) = mirror.blitz.get_node(id).map(|node| links(node, [None; 2])) else { return };
    mirror.blitz.set_focus_to(id);
    mirror.blitz.get_node(id).into_iter().for_each(|node| _ = links(node, old));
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
