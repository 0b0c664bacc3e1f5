//! Finds the trees that no window's document holds, and frees those that the host gives up.

use crate::{Dom, Node, NodeData, NodeId};

impl Dom {
    pub fn node_count(&self) -> usize {
        self.nodes.len() - self.vacant.len()
    }

    pub fn is_freed(&self, node: NodeId) -> bool {
        self.nodes[node.place()].id != node
    }

    /// The nodes that must stay whether or not script can reach them.
    pub fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        let in_ranges = self.live_boundaries().map(|it| it.get().0);
        let in_pages =
            self.pages.open.iter().flat_map(|(_, page)| [page.hovered, page.active, page.target]);
        let aimed_at = self.pages.open.iter().flat_map(|(_, page)| page.input_targets.nodes());
        in_pages.chain([self.template_document]).flatten().chain(in_ranges).chain(aimed_at)
    }

    /// Each with its shadow trees, template contents and attribute nodes.
    pub fn detached_trees(&self) -> Vec<Vec<NodeId>> {
        let holder = |node: NodeId| match self[node].data {
            NodeData::Fragment { host } => host,
            NodeData::Attr { owner, .. } => owner,
            _ => self[node].parent,
        };
        const VACANT: usize = usize::MAX;
        let (mut trees, mut tree_of) = (vec![Vec::new()], vec![None; self.nodes.len()]);
        self.pages.open.iter().for_each(|(document, _)| tree_of[document.place()] = Some(0));
        self.vacant.iter().for_each(|it| tree_of[it.place()] = Some(VACANT));
        let mut path = Vec::new();
        for node in &self.nodes {
            let mut above = Some(node.id);
            while let Some(next) = above.filter(|it| tree_of[it.place()].is_none()) {
                path.push(next);
                above = holder(next);
            }
            let tree = above.and_then(|it| tree_of[it.place()]).unwrap_or_else(|| {
                trees.push(Vec::new());
                trees.len() - 1
            });
            for node in path.drain(..) {
                tree_of[node.place()] = Some(tree);
                trees[tree].push(node);
            }
        }
        trees.split_off(1)
    }

    /// Frees a node that nothing else knows of.
    pub fn discard(&mut self, node: NodeId) {
        self.nodes[node.place()] = Node::blank(node.successor());
        self.vacant.push(node.successor());
    }

    /// Takes whole trees.
    pub fn free(&mut self, nodes: &[NodeId]) {
        nodes.iter().for_each(|&node| self.discard(node));
        let is_live = |node: NodeId| self.nodes[node.place()].id == node;
        self.observers.retain_nodes(is_live);
        self.slots.retain_nodes(is_live);
    }

    /// The renderer is still told of the removal of each node that `is_shown`.
    pub fn forget_changes_of_freed(&mut self, document: NodeId, is_shown: impl Fn(NodeId) -> bool) {
        let is_live = |node: NodeId| self.nodes[node.place()].id == node;
        if let Some(changes) = self.pages.find_mut(document).and_then(|page| page.changes.as_mut())
        {
            changes.removed.retain(|&it| is_live(it) || is_shown(it));
            changes.attributes.retain(|it| is_live(it.0));
            for set in [&mut changes.children, &mut changes.data, &mut changes.states] {
                set.retain(|&it| is_live(it));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Dom, local_name};

    #[test]
    fn a_freed_place_is_reused_under_a_new_id() {
        let mut dom = Dom::default();
        let document = dom.open_page();
        let [root, parent, child] =
            [(); 3].map(|()| dom.create_html_element(document, local_name!("p")));
        dom.insert(root, document, None);
        dom.insert(child, parent, None);
        assert_eq!(dom.detached_trees(), [[parent, child]]);
        dom.free(&[parent, child]);
        assert!(dom.detached_trees().is_empty());
        let new = dom.create_html_element(document, local_name!("b"));
        assert_eq!((new.place(), dom.node_count()), (child.place(), 3));
        assert!(dom.is_freed(child) && !dom.is_element(child) && dom.is_element(new));
    }
}
