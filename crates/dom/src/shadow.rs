//! Shadow trees, slots and the flat tree.
//!
//! <https://dom.spec.whatwg.org/#shadow-trees>

use std::iter::successors;

use html5ever::local_name;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::{Dom, DomError, NodeData, NodeId};

const HOSTS: &str =
    "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span";

#[derive(Clone, Copy, Debug)]
pub struct ShadowRoot {
    pub root: NodeId,
    pub is_open: bool,
    pub delegates_focus: bool,
}

#[derive(Default)]
pub(crate) struct Slots {
    any_shadow: bool,
    /// What each slot had after the last change.
    pub(crate) assigned: FxHashMap<NodeId, Vec<NodeId>>,
    /// <https://dom.spec.whatwg.org/#signal-slot-list>
    signaled: IndexSet<NodeId>,
}

impl Slots {
    pub(crate) fn any_changed(&self) -> bool {
        !self.signaled.is_empty()
    }
}

impl Dom {
    /// <https://dom.spec.whatwg.org/#concept-attach-a-shadow-root>
    pub fn attach_shadow(&mut self, host: NodeId, is_open: bool) -> Result<NodeId, DomError> {
        let fits =
            self.element(host).is_some_and(|it| it.is_one_of(HOSTS) || it.name.local.contains('-'));
        if !fits || self.shadow_root(host).is_some() {
            return Err(DomError::new(
                "NotSupportedError",
                "This element cannot take a shadow root, or has one.",
            ));
        }
        let root = self.create(self[host].document, NodeData::Fragment { host: Some(host) });
        self.node_mut(root).connected = self[host].connected;
        self.update_element(host, |element| {
            element.shadow_root = Some(ShadowRoot { root, is_open, delegates_focus: false })
        });
        self.slots.any_shadow = true;
        self.touch(host, |changes| changes.removed.insert(host));
        self[host]
            .parent
            .into_iter()
            .for_each(|parent| self.touch(host, |changes| changes.children.insert(parent)));
        self.slots_may_change(self[host].parent.unwrap_or(host));
        Ok(root)
    }

    pub fn has_shadow_trees(&self) -> bool {
        self.slots.any_shadow
    }

    pub fn shadow_root(&self, host: NodeId) -> Option<NodeId> {
        Some(self.element(host)?.shadow_root?.root)
    }

    /// `None` unless `root` is a shadow root.
    pub fn shadow_host(&self, root: NodeId) -> Option<NodeId> {
        let NodeData::Fragment { host } = self[root].data else { return None };
        host.filter(|&host| self.shadow_root(host) == Some(root))
    }

    /// Whether no closed shadow root keeps `node` from `viewer`; `None` views from the window.
    ///
    /// <https://dom.spec.whatwg.org/#concept-closed-shadow-hidden>
    pub fn is_exposed_to(&self, node: NodeId, viewer: Option<NodeId>) -> bool {
        let is_closed = |root| {
            self.shadow_host(root)
                .and_then(|host| self.element(host)?.shadow_root)
                .is_some_and(|it| !it.is_open)
        };
        let holds_viewer = |root| {
            viewer.is_some_and(|it| self.shadow_including_ancestors(it).any(|it| it == root))
        };
        !self.slots.any_shadow
            || self.shadow_including_ancestors(node).all(|it| !is_closed(it) || holds_viewer(it))
    }

    pub fn is_in_shadow_tree(&self, node: NodeId) -> bool {
        self.slots.any_shadow && self.shadow_host(self.root(node)).is_some()
    }

    /// Inclusive, nearest first.
    pub fn shadow_including_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(Some(node), |&node| self[node].parent.or_else(|| self.shadow_host(node)))
    }

    /// Inclusive, in [shadow-including tree order](https://dom.spec.whatwg.org/#concept-shadow-including-tree-order).
    pub fn shadow_including_descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(Some(root), move |&node| self.following_into_shadows(node, root))
    }

    pub(crate) fn following_into_shadows(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        self.shadow_root(node).or(self[node].first_child).or_else(|| {
            let mut ancestors = self.shadow_including_ancestors(node).take_while(|&it| it != root);
            ancestors.find_map(|it| {
                self[it].next_sibling.or_else(|| self[self.shadow_host(it)?].first_child)
            })
        })
    }

    /// What `node` looks like from `viewer`; `None` views from the window.
    ///
    /// <https://dom.spec.whatwg.org/#retarget>
    pub fn retarget(&self, mut node: NodeId, viewer: Option<NodeId>) -> NodeId {
        while self.slots.any_shadow
            && let root = self.root(node)
            && let Some(host) = self.shadow_host(root)
            && !viewer
                .is_some_and(|viewer| self.shadow_including_ancestors(viewer).any(|it| it == root))
        {
            node = host;
        }
        node
    }

    fn slots_in(&self, root: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.descendant_elements(root).filter(|&it| self.is(it, &local_name!("slot")))
    }

    fn slot_name(&self, node: NodeId, attribute: &str) -> Option<&str> {
        (self.is_element(node) || self.is_text(node))
            .then(|| self.attribute(node, attribute).unwrap_or_default())
    }

    /// <https://dom.spec.whatwg.org/#find-a-slot>
    pub fn assigned_slot(&self, node: NodeId) -> Option<NodeId> {
        let (root, name) = (self.shadow_root(self[node].parent?)?, self.slot_name(node, "slot")?);
        self.slots_in(root).find(|&slot| self.slot_name(slot, "name") == Some(name))
    }

    /// <https://dom.spec.whatwg.org/#find-slotables>
    pub fn assigned_nodes(&self, slot: NodeId) -> Vec<NodeId> {
        let (root, name) = (self.root(slot), self.slot_name(slot, "name"));
        let is_first =
            || self.slots_in(root).find(|&it| self.slot_name(it, "name") == name) == Some(slot);
        let children = self
            .shadow_host(root)
            .filter(|_| is_first())
            .into_iter()
            .flat_map(|host| self.children(host));
        children.filter(|&child| self.slot_name(child, "slot") == name).collect()
    }

    /// The children as they are rendered.
    pub fn flat_children(&self, node: NodeId) -> Vec<NodeId> {
        let assigned = self.is(node, &local_name!("slot")).then(|| self.assigned_nodes(node));
        assigned
            .filter(|it| !it.is_empty())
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
        successors(Some(node), |&it| {
            self.assigned_slot(it).or(self[it].parent).or_else(|| self.shadow_host(it))
        })
    }

    /// Called when `parent` gains or loses a child, or a child changes its slot or name.
    pub(crate) fn slots_may_change(&mut self, parent: NodeId) {
        if !self.slots.any_shadow {
            return;
        }
        let own_tree = Some(self.root(parent)).filter(|&root| self.shadow_host(root).is_some());
        for root in self.shadow_root(parent).into_iter().chain(own_tree) {
            for slot in self.slots_in(root).collect::<Vec<_>>() {
                self.touch(slot, |changes| changes.children.insert(slot));
                let now = self.assigned_nodes(slot);
                let shows_changed_fallback = slot == parent && now.is_empty();
                if self.slots.assigned.insert(slot, now.clone()).unwrap_or_default() != now
                    || shows_changed_fallback
                {
                    self.slots.signaled.insert(slot);
                }
            }
        }
    }

    /// The slots that are owed a `slotchange` event.
    pub fn take_changed_slots(&mut self) -> Vec<NodeId> {
        self.slots.signaled.drain(..).collect()
    }
}
