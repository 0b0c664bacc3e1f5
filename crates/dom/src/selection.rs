//! A document's selection, and what lies between two points.
//!
//! <https://w3c.github.io/selection-api/#definition>

use std::cmp::Ordering;
use std::ops::Range;

use crate::{Boundary, Dom, NodeId, Point};

#[derive(Clone)]
pub struct Selection {
    /// The start and the end, which script's range for it shares.
    pub ends: [Boundary; 2],
    pub is_backward: bool,
}

impl Selection {
    pub fn points(&self) -> [Point; 2] {
        [self.ends[0].get(), self.ends[1].get()]
    }

    pub fn anchor_and_focus(&self) -> [Point; 2] {
        let [start, end] = self.points();
        if self.is_backward { [end, start] } else { [start, end] }
    }
}

impl Dom {
    /// <https://dom.spec.whatwg.org/#concept-range-bp-position>
    pub fn compare_points(&self, first: Point, second: Point) -> Ordering {
        let within = |(outer, offset): Point, inner| {
            let child =
                self.inclusive_ancestors(inner).find(|&it| self[it].parent == Some(outer))?;
            Some(if self.is_before_offset(child, offset) {
                Ordering::Greater
            } else {
                Ordering::Less
            })
        };
        if first.0 == second.0 {
            return first.1.cmp(&second.1);
        }
        within(first, second.0)
            .or_else(|| within(second, first.0).map(Ordering::reverse))
            .unwrap_or_else(|| self.tree_order(first.0, second.0))
    }

    /// `None` for a node with no parent.
    pub fn point_before(&self, node: NodeId) -> Option<Point> {
        Some((self[node].parent?, self.index_of(node)))
    }

    pub fn child_at(&self, (parent, offset): Point) -> Option<NodeId> {
        self.children(parent).nth(offset as usize)
    }

    /// The next in tree order that is not within the node.
    fn beyond(&self, node: NodeId) -> Option<NodeId> {
        self.inclusive_ancestors(node).find_map(|it| self[it].next_sibling)
    }

    /// Those that begin between the points, in tree order.
    pub fn nodes_between(&self, [start, end]: [Point; 2]) -> impl Iterator<Item = NodeId> {
        let [first, stop] = [start, end].map(|it| self.child_at(it).or_else(|| self.beyond(it.0)));
        let all =
            std::iter::successors(first, |&it| self[it].first_child.or_else(|| self.beyond(it)));
        all.take_while(move |&it| Some(it) != stop)
    }

    /// Each text node that lies between the points, with the part of it that does.
    pub fn texts_between(&self, [start, end]: [Point; 2]) -> Vec<(NodeId, Range<u32>)> {
        let part = |node| {
            let from = if node == start.0 { start.1 } else { 0 };
            (node, from..if node == end.0 { end.1 } else { self.length_of(node) })
        };
        let nodes = std::iter::once(start.0).chain(self.nodes_between([start, end]));
        nodes.filter(|&it| self.is_text(it)).map(part).collect()
    }

    /// <https://dom.spec.whatwg.org/#dom-range-deletecontents>
    pub fn delete_between(&mut self, [start, end]: [Point; 2]) {
        let mut whole = Vec::from_iter(self.nodes_between([start, end]));
        whole.retain(|&it| !self.contains(it, end.0));
        let mut parts = self.texts_between([start, end]);
        parts.retain(|(node, part)| [start.0, end.0].contains(node) && !part.is_empty());
        for (node, part) in parts {
            _ = self.replace_data(node, part.start, part.end - part.start, "");
        }
        for node in whole {
            if self[node].connected {
                self.remove(node);
            }
        }
    }
}
