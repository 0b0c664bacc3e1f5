//! Shows Blitz which elements are `:hover` and `:active`. Left to itself it would use its own hit test.

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};

use crate::boxes;
use crate::mirror::Mirror;

/// The elements that Blitz has been told are in each state.
#[derive(Default)]
pub(crate) struct PointerStates {
    hovered: Vec<BlitzId>,
    active: Vec<BlitzId>,
}

impl Mirror {
    /// Called before styling.
    pub(crate) fn show_pointer_states(&mut self, dom: &Dom) {
        let PointerStates { hovered, active } = std::mem::take(&mut self.pointer_states);
        self.pointer_states = PointerStates {
            hovered: self.move_state(
                hovered,
                dom.page(self.document).hovered,
                Node::hover,
                Node::unhover,
            ),
            active: self.move_state(
                active,
                dom.page(self.document).active,
                Node::active,
                Node::unactive,
            ),
        };
    }

    /// Returns the element with its ancestors.
    fn move_state(
        &mut self,
        old: Vec<BlitzId>,
        element: Option<NodeId>,
        enter: fn(&mut Node),
        leave: fn(&mut Node),
    ) -> Vec<BlitzId> {
        let shown = element.and_then(|it| self.blitz.get_node(self.counterpart(it)?));
        if element.is_some() && shown.is_none() {
            // It has been removed. What was around it keeps the state until the next hit test.
            return old;
        }
        let around = shown.into_iter().flat_map(boxes::inclusive_ancestors);
        let new: Vec<_> = around.filter(|it| it.is_element()).map(|it| it.id).collect();
        for (ids, others, change) in [(&old, &new, leave), (&new, &old, enter)] {
            for &id in ids.iter().filter(|id| !others.contains(id)) {
                if self.blitz.get_node(id).is_some() {
                    self.blitz.snapshot_node_state_only(id);
                    self.blitz.get_node_mut(id).into_iter().for_each(change);
                }
            }
        }
        new
    }
}
