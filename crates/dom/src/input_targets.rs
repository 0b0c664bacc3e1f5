//! The nodes that the user's input is aimed at, and what becomes of each when it is removed.

use crate::{Dom, NodeId};

/// The element that boundary events have said the pointer is over.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Entered {
    pub element: Option<NodeId>,
    /// The element stands in for a descendant that has been removed.
    pub is_stand_in: bool,
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#sequential-focus-navigation-starting-point>
#[derive(Clone, Copy)]
pub enum StartingPoint {
    At(NodeId),
    /// Between the node and the next in tree order, where something has been removed.
    After(NodeId),
}

impl StartingPoint {
    pub fn node(self) -> NodeId {
        let (Self::At(node) | Self::After(node)) = self;
        node
    }
}

#[derive(Clone, Copy, Default)]
pub struct InputTargets {
    /// Pointer events and mouse events each keep track for themselves.
    pub under_pointer: Entered,
    pub under_mouse: Entered,
    /// Where a button went down. There is no click once that has been removed.
    pub pressed: Option<NodeId>,
    /// <https://w3c.github.io/pointerevents/#dfn-pending-pointer-capture-target-override>
    pub pending_capture: Option<NodeId>,
    /// Where Tab starts from while nothing has the focus.
    pub starting_point: Option<StartingPoint>,
}

impl InputTargets {
    pub(crate) fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        let entered = [self.under_pointer.element, self.under_mouse.element];
        let start = self.starting_point.map(StartingPoint::node);
        entered.into_iter().chain([self.pressed, self.pending_capture, start]).flatten()
    }
}

impl Dom {
    pub fn has_focus_within(&self, node: NodeId) -> bool {
        self.focused(self[node].document).is_some_and(|focused| self.holds(node, focused))
    }

    fn holds(&self, ancestor: NodeId, node: NodeId) -> bool {
        self.shadow_including_ancestors(node).any(|it| it == ancestor)
    }

    /// Deviation: Chromium fires `pointerover` again at an element whose children are all replaced.
    pub(crate) fn withdraw_contents_from_pointer(&mut self, parent: NodeId) {
        let entered = &mut self.page_mut(self[parent].document).input_targets.under_pointer;
        entered.is_stand_in |= entered.element == Some(parent);
    }

    /// Called just before the node is removed. The host has fired `blur` already, where it should.
    pub(crate) fn withdraw_from_input(&mut self, node: NodeId) {
        let (document, true) = (self[node].document, self[node].connected) else { return };
        if self.has_focus_within(node) {
            self.set_focus(document, None);
        }
        let raised = self.top_layer(document).filter(|&it| self.holds(node, it));
        for element in raised.collect::<Vec<_>>() {
            self.remove_from_top_layer(element);
        }
        let mut targets = self.page(document).input_targets;
        if !targets.nodes().any(|it| self.holds(node, it)) {
            return;
        }
        for entered in [&mut targets.under_pointer, &mut targets.under_mouse] {
            if entered.element.is_some_and(|it| self.holds(node, it)) {
                let mut around = self.shadow_including_ancestors(node).skip(1);
                let element = around.find(|&it| self.is_element(it));
                *entered = Entered { element, is_stand_in: true };
            }
        }
        targets.pressed.take_if(|it| self.holds(node, *it));
        targets.pending_capture.take_if(|it| self.holds(node, *it));
        if targets.starting_point.is_some_and(|it| self.holds(node, it.node())) {
            let last_before =
                std::iter::successors(self[node].previous_sibling, |&it| self[it].last_child);
            targets.starting_point =
                last_before.last().or(self[node].parent).map(StartingPoint::After);
        }
        self.page_mut(document).input_targets = targets;
    }
}
