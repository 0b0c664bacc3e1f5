//! Walks over the tree. None recurses, since a page controls the depth.

use std::cmp::Ordering;
use std::iter::successors;

use crate::{Dom, NodeData, NodeId};

impl Dom {
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(self[parent].first_child, |&child| self[child].next_sibling)
    }

    pub fn child_elements(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.children(parent).filter(|&child| self.is_element(child))
    }

    pub fn following_siblings(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(self[node].next_sibling, |&sibling| self[sibling].next_sibling)
    }

    /// Nearest first.
    pub fn preceding_siblings(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(self[node].previous_sibling, |&sibling| self[sibling].previous_sibling)
    }

    pub fn next_element_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.following_siblings(node).find(|&sibling| self.is_element(sibling))
    }

    pub fn previous_element_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.preceding_siblings(node).find(|&sibling| self.is_element(sibling))
    }

    pub fn parent_element(&self, node: NodeId) -> Option<NodeId> {
        self[node].parent.filter(|&parent| self.is_element(parent))
    }

    /// Nearest first.
    pub fn inclusive_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(Some(node), |&node| self[node].parent)
    }

    /// Inclusive, and on through shadow roots and template contents.
    pub(crate) fn host_including_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| match self[node].data {
            NodeData::Fragment { host } => host,
            _ => self[node].parent,
        })
    }

    pub fn root(&self, node: NodeId) -> NodeId {
        self.inclusive_ancestors(node).last().unwrap_or(node)
    }

    pub fn contains(&self, ancestor: NodeId, node: NodeId) -> bool {
        self.inclusive_ancestors(node).any(|it| it == ancestor)
    }

    /// The next node in tree order, within `root`.
    pub fn following(&self, node: NodeId, root: NodeId) -> Option<NodeId> {
        self[node].first_child.or_else(|| {
            let mut ancestors = self.inclusive_ancestors(node).take_while(|&it| it != root);
            ancestors.find_map(|ancestor| self[ancestor].next_sibling)
        })
    }

    /// In tree order.
    pub fn inclusive_descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(Some(root), move |&node| self.following(node, root))
    }

    /// In tree order.
    pub fn descendant_elements(&self, root: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.inclusive_descendants(root).skip(1).filter(|&node| self.is_element(node))
    }

    /// Nodes of different trees are ordered arbitrarily but consistently.
    pub fn tree_order(&self, a: NodeId, b: NodeId) -> Ordering {
        let [a, b] = [a, b].map(|node| self.inclusive_ancestors(node).collect::<Vec<_>>());
        match a.iter().rev().zip(b.iter().rev()).find(|(a, b)| a != b) {
            None => a.len().cmp(&b.len()),
            Some((a, b)) if self[*a].parent.is_none() => a.cmp(b),
            Some((&a, &b)) => self.order_of_siblings(a, b),
        }
    }

    /// It looks onwards from both, so that it ends soon if they are near each other or near the end.
    fn order_of_siblings(&self, a: NodeId, b: NodeId) -> Ordering {
        let (mut after_a, mut after_b) = (self.following_siblings(a), self.following_siblings(b));
        loop {
            match (after_a.next(), after_b.next()) {
                (Some(next), _) if next == b => return Ordering::Less,
                (_, Some(next)) if next == a => return Ordering::Greater,
                (None, _) => return Ordering::Greater,
                (_, None) => return Ordering::Less,
                _ => {}
            }
        }
    }
}
