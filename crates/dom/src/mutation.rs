//! Inserting and removing nodes.
//!
//! <https://dom.spec.whatwg.org/#mutation-algorithms>

use crate::slots::Movement;
use crate::{Dom, DomError, Effect, Mutation, NodeData, NodeId, Reaction};

fn hierarchy_error<T>(message: &str) -> Result<T, DomError> {
    Err(DomError::new("HierarchyRequestError", message))
}

fn not_a_child() -> DomError {
    DomError::new("NotFoundError", "The given node is not a child of this node.")
}

/// What becomes of the reference child.
#[derive(Clone, Copy, PartialEq)]
enum Placement {
    Before,
    InPlaceOf,
}

impl Dom {
    /// <https://dom.spec.whatwg.org/#concept-node-pre-insert>
    pub fn pre_insert(
        &mut self,
        node: NodeId,
        parent: NodeId,
        child: Option<NodeId>,
    ) -> Result<(), DomError> {
        self.ensure_validity(node, parent, child, Placement::Before)?;
        self.insert(
            node,
            parent,
            if child == Some(node) { self[node].next_sibling } else { child },
        );
        Ok(())
    }

    pub fn may_insert(&self, node: NodeId, parent: NodeId, child: Option<NodeId>) -> bool {
        self.ensure_validity(node, parent, child, Placement::Before).is_ok()
    }

    /// <https://dom.spec.whatwg.org/#concept-node-replace>
    pub fn replace(&mut self, child: NodeId, node: NodeId, parent: NodeId) -> Result<(), DomError> {
        self.ensure_validity(node, parent, Some(child), Placement::InPlaceOf)?;
        let next = self.following_siblings(child).find(|&sibling| sibling != node);
        let added = self.take_for_insertion(node);
        let previous = next.map_or(self[parent].last_child, |next| self[next].previous_sibling);
        let (removed, previous) = if child == node {
            (Vec::new(), previous)
        } else {
            let previous = self[child].previous_sibling;
            self.unlink(child);
            (vec![child], previous)
        };
        self.controls_may_have_moved(parent, &removed);
        added.iter().for_each(|&node| self.link(node, parent, next));
        self.controls_may_have_moved(parent, &added);
        self.record(parent, || Mutation::ChildList { added, removed, previous, next });
        Ok(())
    }

    /// <https://dom.spec.whatwg.org/#concept-node-replace-all>
    pub fn replace_all(&mut self, node: Option<NodeId>, parent: NodeId) {
        let removed: Vec<_> = self.children(parent).collect();
        if !removed.is_empty() {
            self.withdraw_contents_from_pointer(parent);
        }
        removed.iter().for_each(|&child| self.unlink(child));
        self.controls_may_have_moved(parent, &removed);
        let added = node.map(|node| self.take_for_insertion(node)).unwrap_or_default();
        added.iter().for_each(|&node| self.link(node, parent, None));
        self.controls_may_have_moved(parent, &added);
        if !added.is_empty() || !removed.is_empty() {
            self.record(parent, || Mutation::ChildList {
                added,
                removed,
                previous: None,
                next: None,
            });
        }
    }

    /// <https://dom.spec.whatwg.org/#dom-parentnode-replacechildren>
    pub fn replace_children(&mut self, node: NodeId, parent: NodeId) -> Result<(), DomError> {
        self.ensure_validity(node, parent, None, Placement::Before)?;
        self.replace_all(Some(node), parent);
        Ok(())
    }

    /// <https://dom.spec.whatwg.org/#concept-node-pre-remove>
    pub fn pre_remove(&mut self, child: NodeId, parent: NodeId) -> Result<(), DomError> {
        (self[child].parent == Some(parent)).then(|| self.remove(child)).ok_or_else(not_a_child)
    }

    /// Does nothing to a node without a parent.
    ///
    /// <https://dom.spec.whatwg.org/#concept-node-remove>
    pub fn remove(&mut self, node: NodeId) {
        let Some(parent) = self[node].parent else { return };
        let (previous, next) = (self[node].previous_sibling, self[node].next_sibling);
        self.unlink(node);
        self.controls_may_have_moved(parent, &[node]);
        let removed = || Mutation::ChildList { added: vec![], removed: vec![node], previous, next };
        self.record(parent, removed);
    }

    /// <https://dom.spec.whatwg.org/#concept-node-adopt>
    pub fn adopt(&mut self, node: NodeId, document: NodeId) {
        self.remove(node);
        if self[node].document != document {
            self.for_subtree(node, |dom, node| {
                let old_document = std::mem::replace(&mut dom.node_mut(node).document, document);
                for attr in dom.element(node).map(|it| it.attr_nodes.clone()).unwrap_or_default() {
                    dom.node_mut(attr).document = document;
                }
                if dom.is_one_of(node, "canvas img")
                    && dom.is_page(old_document)
                    && dom.is_page(document)
                {
                    dom.journal.effects.push(Effect::Adopted(node, old_document));
                }
                dom.note_reaction(node, |_| Reaction::Adopted {
                    old_document,
                    new_document: document,
                });
            });
        }
    }

    /// The caller vouches for the place.
    ///
    /// <https://dom.spec.whatwg.org/#concept-node-insert>
    pub fn insert(&mut self, node: NodeId, parent: NodeId, next: Option<NodeId>) {
        let added = self.take_for_insertion(node);
        let Some(&first) = added.first() else { return };
        added.iter().for_each(|&node| self.link(node, parent, next));
        self.controls_may_have_moved(parent, &added);
        let previous = self[first].previous_sibling;
        self.record(parent, || Mutation::ChildList { added, removed: Vec::new(), previous, next });
    }

    /// Frees the node from its parent, or a fragment's children from the fragment.
    fn take_for_insertion(&mut self, node: NodeId) -> Vec<NodeId> {
        if !matches!(self[node].data, NodeData::Fragment { .. }) {
            self.remove(node);
            return vec![node];
        }
        let children = self.children(node).collect();
        self.replace_all(None, node);
        children
    }

    fn link(&mut self, node: NodeId, parent: NodeId, next: Option<NodeId>) {
        self.adopt(node, self[parent].document);
        let previous = next.map_or(self[parent].last_child, |next| self[next].previous_sibling);
        self.node_mut(node).parent = Some(parent);
        self.join(parent, previous, Some(node));
        self.join(parent, Some(node), next);
        self.move_boundaries_after_insertion(node, parent);
        self.children_changed(parent, node, 1);
        self.signal_slots_affected_by(node, Movement::Inserted);
        if self[parent].connected {
            self.for_subtree(node, |dom, node| {
                dom.node_mut(node).connected = true;
                dom.index_names(node);
                dom.uncheck_other_radios(node);
                dom.note_effect(node, Effect::Connected);
                dom.custom_element_connected(node);
                dom.note_ignored(node);
            });
        }
    }

    fn unlink(&mut self, node: NodeId) {
        self.withdraw_from_input(node);
        self.move_boundaries_before_removal(node);
        self.signal_slots_affected_by(node, Movement::Leaving);
        let unlinked = self.node_mut(node);
        let Some(parent) = unlinked.parent.take() else { return };
        let (previous, next) = (unlinked.previous_sibling.take(), unlinked.next_sibling.take());
        self.join(parent, previous, next);
        self.children_changed(parent, node, -1);
        self.touch(parent, |changes| changes.removed.insert(node));
        self.add_transient_observers(node, parent);
        if self[parent].connected {
            self.for_subtree(node, |dom, node| {
                dom.note_effect(node, Effect::Disconnected);
                dom.note_reaction(node, |_| Reaction::Disconnected);
                dom.unindex_names(node);
                dom.node_mut(node).connected = false;
            });
        }
    }

    /// Makes two children neighbours; `None` stands for an end of the list.
    fn join(&mut self, parent: NodeId, left: Option<NodeId>, right: Option<NodeId>) {
        match left {
            Some(left) => self.node_mut(left).next_sibling = right,
            None => self.node_mut(parent).first_child = right,
        }
        match right {
            Some(right) => self.node_mut(right).previous_sibling = left,
            None => self.node_mut(parent).last_child = left,
        }
    }

    fn children_changed(&mut self, parent: NodeId, child: NodeId, by: i32) {
        self.journal.tree_version += 1;
        self.journal.element_version += u64::from(self.is_element(child));
        let (version, elements) =
            (self.journal.tree_version, if self.is_element(child) { by } else { 0 });
        let node = self.node_mut(parent);
        node.children_version = version;
        node.child_count = node.child_count.saturating_add_signed(by);
        node.child_element_count = node.child_element_count.saturating_add_signed(elements);
        self.touch(parent, |changes| changes.children.insert(parent));
        self.note_effect(parent, Effect::ChildrenChanged);
        self.control_content_changed(parent);
    }

    /// Shadow trees included.
    fn for_subtree(&mut self, root: NodeId, visit: impl Fn(&mut Self, NodeId)) {
        let mut next = Some(root);
        while let Some(node) = next {
            visit(self, node);
            next = self.following_into_shadows(node, root);
        }
    }

    /// <https://dom.spec.whatwg.org/#concept-node-ensure-pre-insertion-validity>
    fn ensure_validity(
        &self,
        node: NodeId,
        parent: NodeId,
        child: Option<NodeId>,
        placement: Placement,
    ) -> Result<(), DomError> {
        use NodeData::{Attr, Doctype, Document, Element, Fragment};
        if !matches!(self[parent].data, Document { .. } | Fragment { .. } | Element(_)) {
            return hierarchy_error("This kind of node cannot have children.");
        }
        if self.is_host_including_ancestor(node, parent) {
            return hierarchy_error("The new child contains the parent.");
        }
        if child.is_some_and(|child| self[child].parent != Some(parent)) {
            return Err(not_a_child());
        }
        match (&self[node].data, &self[parent].data) {
            (Document { .. } | Attr { .. }, _) => {
                hierarchy_error("This kind of node cannot be a child.")
            }
            (_, Document { .. }) => self.ensure_document_validity(node, parent, child, placement),
            (Doctype { .. }, _) => hierarchy_error("Only a document can hold a doctype."),
            _ => Ok(()),
        }
    }

    fn is_host_including_ancestor(&self, ancestor: NodeId, node: NodeId) -> bool {
        let is_host = self
            .element(ancestor)
            .is_some_and(|it| it.template_contents.is_some() || it.shadow_root.is_some());
        if self[ancestor].first_child.is_none() && !is_host {
            return ancestor == node;
        }
        self.host_including_ancestors(node).any(|it| it == ancestor)
    }

    /// A document holds no text, and at most one doctype followed by at most one element.
    fn ensure_document_validity(
        &self,
        node: NodeId,
        document: NodeId,
        child: Option<NodeId>,
        placement: Placement,
    ) -> Result<(), DomError> {
        let mut result: Vec<_> = self.children(document).collect();
        let start = result.iter().position(|&it| Some(it) == child).unwrap_or(result.len());
        let replaced = start..start + usize::from(placement == Placement::InPlaceOf);
        match self[node].data {
            NodeData::Fragment { .. } => drop(result.splice(replaced, self.children(node))),
            _ => drop(result.splice(replaced, [node])),
        }
        let (mut has_doctype, mut has_element) = (false, false);
        for node in result {
            match self[node].data {
                NodeData::Text(_) => return hierarchy_error("A document cannot hold text."),
                NodeData::Doctype { .. } if has_doctype || has_element => {
                    return hierarchy_error("A document has one doctype, before its element.");
                }
                NodeData::Element(_) if has_element => {
                    return hierarchy_error("A document has only one element.");
                }
                NodeData::Doctype { .. } => has_doctype = true,
                NodeData::Element(_) => has_element = true,
                _ => {}
            }
        }
        Ok(())
    }
}
