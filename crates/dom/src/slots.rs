//! Which slot shows which nodes, and which slots are owed a `slotchange` event. Assignments by name
//! are not stored: they are worked out from the tree when asked for.
//!
//! <https://dom.spec.whatwg.org/#shadow-tree-slots>

use std::iter::successors;

use html5ever::{QualName, local_name, ns};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::{Dom, NodeId, ShadowRoot};

#[derive(Default)]
pub(crate) struct Slots {
    /// <https://html.spec.whatwg.org/multipage/scripting.html#manually-assigned-nodes>
    manual_nodes: FxHashMap<NodeId, Vec<NodeId>>,
    /// The reverse of `manual_nodes`.
    manual_slot: FxHashMap<NodeId, NodeId>,
    /// <https://dom.spec.whatwg.org/#signal-slot-list>
    signaled: IndexSet<NodeId>,
}

impl Slots {
    pub(crate) fn any_changed(&self) -> bool {
        !self.signaled.is_empty()
    }

    pub(crate) fn retain_nodes(&mut self, stays: impl Fn(NodeId) -> bool) {
        self.manual_slot.retain(|&node, &mut slot| stays(node) && stays(slot));
        self.manual_nodes.retain(|&slot, nodes| {
            nodes.retain(|&node| stays(node));
            stays(slot)
        });
    }
}

/// A node is in the tree at both these times.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Movement {
    Inserted,
    Leaving,
}

impl Dom {
    fn is_slot(&self, node: NodeId) -> bool {
        self.is(node, &local_name!("slot"))
    }

    /// The root itself may be one.
    fn slots_in(&self, root: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.inclusive_descendants(root).filter(|&node| self.is_slot(node))
    }

    fn name_of_slot(&self, slot: NodeId) -> &str {
        self.attribute(slot, "name").unwrap_or_default()
    }

    /// `None` unless the node is a slottable.
    fn wanted_slot_name(&self, node: NodeId) -> Option<&str> {
        let is_slottable = self.is_element(node) || self.is_text(node);
        is_slottable.then(|| self.attribute(node, "slot").unwrap_or_default())
    }

    fn slots_named(&self, root: NodeId, name: &str) -> impl Iterator<Item = NodeId> {
        self.slots_in(root).filter(move |&slot| self.name_of_slot(slot) == name)
    }

    /// The host of the shadow tree that holds the node, and that tree's root.
    fn enclosing_shadow(&self, node: NodeId) -> Option<(NodeId, ShadowRoot)> {
        let host = self.shadow_host(self.root(node))?;
        Some((host, self.element(host)?.shadow_root?))
    }

    /// <https://dom.spec.whatwg.org/#find-a-slot>
    pub fn assigned_slot(&self, node: NodeId) -> Option<NodeId> {
        let shadow = self.element(self[node].parent?)?.shadow_root?;
        if shadow.init.is_manual {
            let slot = self.slots.manual_slot.get(&node).copied();
            return slot.filter(|&slot| self.root(slot) == shadow.root);
        }
        self.slots_named(shadow.root, self.wanted_slot_name(node)?).next()
    }

    /// <https://dom.spec.whatwg.org/#find-slotables>
    fn slottables_of(&self, slot: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let (name, enclosing) = (self.name_of_slot(slot), self.enclosing_shadow(slot));
        let manual = enclosing.filter(|(_, shadow)| shadow.init.is_manual);
        let by_hand = manual.into_iter().flat_map(move |(host, _)| {
            let nodes = self.slots.manual_nodes.get(&slot).into_iter().flatten().copied();
            nodes.filter(move |&node| self[node].parent == Some(host))
        });
        let named = enclosing.filter(|(_, shadow)| {
            !shadow.init.is_manual && self.slots_named(shadow.root, name).next() == Some(slot)
        });
        let children = named.into_iter().flat_map(|(host, _)| self.children(host));
        by_hand.chain(children.filter(move |&child| self.wanted_slot_name(child) == Some(name)))
    }

    pub fn assigned_nodes(&self, slot: NodeId) -> Vec<NodeId> {
        self.slottables_of(slot).collect()
    }

    fn has_assigned_nodes(&self, slot: NodeId) -> bool {
        self.slottables_of(slot).next().is_some()
    }

    /// <https://html.spec.whatwg.org/multipage/scripting.html#dom-slot-assign>
    pub fn assign_to_slot(&mut self, slot: NodeId, nodes: Vec<NodeId>) {
        let nodes = Vec::from_iter(IndexSet::<NodeId>::from_iter(nodes));
        let Slots { manual_nodes, manual_slot, .. } = &mut self.slots;
        let former_nodes = manual_nodes.insert(slot, nodes.clone()).unwrap_or_default();
        if former_nodes == nodes {
            return;
        }
        for node in former_nodes {
            manual_slot.remove(&node);
        }
        let mut changed = IndexSet::from([slot]);
        for node in nodes {
            if let Some(former_slot) = manual_slot.insert(node, slot) {
                manual_nodes.entry(former_slot).or_default().retain(|&kept| kept != node);
                changed.insert(former_slot);
            }
        }
        // Deviation: as in Chromium, a slot hears even of nodes that are not its host's children.
        let in_own_tree = self.slots_in(self.root(slot)).filter(|slot| changed.contains(slot));
        for slot in Vec::from_iter(in_own_tree.chain(changed.iter().copied())) {
            if self.is_in_shadow_tree(slot) {
                self.signal_slot_change(slot);
            }
        }
    }

    /// The children as they are rendered.
    pub fn flat_children(&self, node: NodeId) -> Vec<NodeId> {
        let assigned = self.is_slot(node).then(|| self.assigned_nodes(node));
        assigned
            .filter(|nodes| !nodes.is_empty())
            .unwrap_or_else(|| self.children(self.shadow_root(node).unwrap_or(node)).collect())
    }

    /// Inclusive, in order.
    pub fn flat_descendants(&self, root: NodeId) -> Vec<NodeId> {
        let (mut found, mut stack) = (Vec::new(), vec![root]);
        while let Some(node) = stack.pop() {
            found.push(node);
            stack.extend(self.flat_children(node).into_iter().rev());
        }
        found
    }

    /// Inclusive, nearest first, with shadow roots: the nodes of an event's path.
    pub fn composed_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(Some(node), |&node| {
            self.assigned_slot(node).or(self[node].parent).or_else(|| self.shadow_host(node))
        })
    }

    /// <https://dom.spec.whatwg.org/#signal-a-slot-change>
    fn signal_slot_change(&mut self, slot: NodeId) {
        self.touch(slot, |changes| changes.children.insert(slot));
        self.slots.signaled.insert(slot);
    }

    /// Signals the slots that would differ without this node.
    pub(crate) fn signal_slots_affected_by(&mut self, node: NodeId, movement: Movement) {
        let Some(parent) = self[node].parent.filter(|_| self.has_shadow_trees()) else { return };
        if let Some(slot) = self.assigned_slot(node) {
            self.signal_slot_change(slot);
        }
        let Some((_, shadow)) = self.enclosing_shadow(parent) else { return };
        let is_fallback = self.is_slot(parent) && self.wanted_slot_name(node).is_some();
        if is_fallback && !self.has_assigned_nodes(parent) {
            self.signal_slot_change(parent);
        }
        // Deviation: as in Chromium, a slot that brings its nodes with it is not told.
        if shadow.init.is_manual && movement == Movement::Inserted {
            return;
        }
        for slot in Vec::from_iter(self.slots_in(node)) {
            self.signal_slot_and_its_heir(slot, |dom, other| dom.contains(node, other));
        }
    }

    /// The heir is the slot that would have the nodes if those that `come_or_go` were not there.
    ///
    /// Deviation: as in Chromium, the heir is told second, wherever it is in the tree.
    fn signal_slot_and_its_heir(
        &mut self,
        slot: NodeId,
        come_or_go: impl Fn(&Self, NodeId) -> bool,
    ) {
        let Some((_, shadow)) = self.enclosing_shadow(slot) else { return };
        if !self.has_assigned_nodes(slot) {
            return;
        }
        self.signal_slot_change(slot);
        let heir = self
            .slots_named(shadow.root, self.name_of_slot(slot))
            .find(|&other| !shadow.init.is_manual && !come_or_go(self, other));
        if let Some(heir) = heir {
            self.signal_slot_change(heir);
        }
    }

    /// Whether giving the attribute this value may move nodes between slots.
    ///
    /// Deviation: as in Chromium, an empty value counts as a change from none.
    pub(crate) fn renames_slot(&self, node: NodeId, name: &QualName, value: Option<&str>) -> bool {
        let is_a_name = name.local == local_name!("slot")
            || (name.local == local_name!("name") && self.is_slot(node));
        is_a_name
            && self.has_shadow_trees()
            && name.ns == ns!()
            && self.attribute(node, &name.local) != value
    }

    /// Called both before and after a change of which [`renames_slot`](Self::renames_slot) is true.
    pub(crate) fn signal_slots_named_by(&mut self, node: NodeId, attribute: &QualName) {
        let is_named = |dom: &Self, slot| {
            dom.enclosing_shadow(slot).is_some_and(|(_, shadow)| !shadow.init.is_manual)
        };
        if attribute.local == local_name!("name") {
            self.signal_slot_and_its_heir(node, |_, other| other == node);
        } else if let Some(slot) = self.assigned_slot(node).filter(|&slot| is_named(self, slot)) {
            self.signal_slot_change(slot);
        }
    }

    /// The slots that are owed a `slotchange` event.
    pub fn take_changed_slots(&mut self) -> Vec<NodeId> {
        self.slots.signaled.drain(..).collect()
    }
}
