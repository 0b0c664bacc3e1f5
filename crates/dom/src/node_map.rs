//! A table with a place for every node. Nodes that were made together are looked up together, which
//! a hash table would scatter across memory.

use crate::NodeId;

pub struct NodeMap<T>(Vec<Option<(NodeId, T)>>);

impl<T> Default for NodeMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> NodeMap<T> {
    pub fn get(&self, node: NodeId) -> Option<&T> {
        self.0.get(node.place())?.as_ref().filter(|it| it.0 == node).map(|it| &it.1)
    }

    /// A freed node does not displace the one that has its place now.
    pub fn insert(&mut self, node: NodeId, value: T) {
        self.0.resize_with(self.0.len().max(node.place() + 1), || None);
        let place = &mut self.0[node.place()];
        if place.as_ref().is_none_or(|it| it.0 <= node) {
            *place = Some((node, value));
        }
    }

    pub fn remove(&mut self, node: NodeId) -> Option<T> {
        self.0.get_mut(node.place())?.take_if(|it| it.0 == node).map(|it| it.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(NodeId, T)> {
        self.0.iter().flatten()
    }
}
