//! The boundary points of live ranges, which move as the tree changes.
//!
//! <https://dom.spec.whatwg.org/#concept-live-range>

use std::cell::Cell;
use std::rc::{Rc, Weak};

use crate::{Dom, NodeId};

/// A node and an offset in it.
pub type Point = (NodeId, u32);

/// It is kept up to date for as long as it is held.
pub type Boundary = Rc<Cell<Point>>;

pub(crate) type Boundaries = Vec<Weak<Cell<Point>>>;

impl Dom {
    pub fn create_boundary(&mut self, point: Point) -> Boundary {
        let boundary = Rc::new(Cell::new(point));
        if self.boundaries.len() == self.boundaries.capacity() {
            self.boundaries.retain(|it| it.strong_count() > 0);
        }
        self.boundaries.push(Rc::downgrade(&boundary));
        boundary
    }

    pub(crate) fn live_boundaries(&self) -> impl Iterator<Item = Boundary> {
        self.boundaries.iter().filter_map(Weak::upgrade)
    }

    /// <https://dom.spec.whatwg.org/#concept-tree-index>
    pub fn index_of(&self, node: NodeId) -> u32 {
        self.preceding_siblings(node).count() as u32
    }

    /// It counts no further than it must, since a caret at the start of a long list is asked about every new item.
    pub(crate) fn is_before_offset(&self, child: NodeId, offset: u32) -> bool {
        offset
            .checked_sub(1)
            .is_some_and(|last| self.preceding_siblings(child).nth(last as usize).is_none())
    }

    /// <https://dom.spec.whatwg.org/#concept-node-length>
    pub fn length_of(&self, node: NodeId) -> u32 {
        self.data(node).map_or(self[node].child_count, |it| it.encode_utf16().count() as u32)
    }

    fn move_boundaries(&self, to: impl Fn(Point) -> Option<Point>) {
        self.live_boundaries().for_each(|it| it.update(|point| to(point).unwrap_or(point)));
    }

    pub(crate) fn move_boundaries_after_insertion(&self, node: NodeId, parent: NodeId) {
        self.move_boundaries(|(at, offset)| {
            (at == parent && self.is_before_offset(node, offset)).then(|| (at, offset + 1))
        });
    }

    pub(crate) fn move_boundaries_before_removal(&self, node: NodeId) {
        let Some(parent) = self[node].parent else { return };
        self.move_boundaries(|(at, offset)| match self.contains(node, at) {
            true => Some((parent, self.index_of(node))),
            false => {
                (at == parent && self.is_before_offset(node, offset)).then(|| (at, offset - 1))
            }
        });
    }

    /// For `count` units from `start` that give way to `data`.
    pub(crate) fn move_boundaries_in_data(&self, node: NodeId, start: u32, count: u32, data: &str) {
        self.move_boundaries(|(at, offset)| {
            (at == node && offset > start).then(|| match offset - start > count {
                true => (at, offset - count + data.encode_utf16().count() as u32),
                false => (at, start),
            })
        });
    }

    pub(crate) fn move_boundaries_after_split(&self, node: NodeId, split: u32, new: NodeId) {
        self.move_boundaries(|(at, offset)| match at == node {
            true => (offset > split).then(|| (new, offset - split)),
            false => (Some(at) == self[new].parent && offset == self.index_of(new))
                .then(|| (at, offset + 1)),
        });
    }

    /// For text that is about to be appended to `previous`.
    pub(crate) fn move_boundaries_before_merge(&self, node: NodeId, previous: NodeId) {
        self.move_boundaries(|(at, offset)| {
            let is_just_before = || Some(at) == self[node].parent && offset == self.index_of(node);
            let within = if at == node { Some(offset) } else { is_just_before().then_some(0) };
            within.map(|it| (previous, self.length_of(previous) + it))
        });
    }
}
