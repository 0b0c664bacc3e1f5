//! From a box's space to the viewport's.
//!
//! <https://drafts.csswg.org/css-transforms-2/#accumulated-3d-transformation-matrix-computation>

use blitz_dom::Node;
use style::values::computed::Overflow;
use vello_cpu::kurbo::Vec2;

use super::Mirror;
use super::sticky::Sticky;
use crate::boxes;
use crate::matrix::Matrix;
use crate::transforms::{Transforms, may_leave_the_plane, parent_in_3d, perspective, preserves_3d};

impl Mirror {
    /// About the box's corner. `None` if it has none.
    pub(crate) fn own_transform(&self, node: &Node) -> Option<Matrix> {
        let style = node.primary_styles().filter(|style| may_leave_the_plane(style));
        let deep = style.map(|style| Transforms::new(&style, boxes::border_box(node)).matrix());
        // Blitz has the flat ones, in device pixels. A box that has only moved has nothing newer.
        deep.filter(|matrix| !matrix.is_2d()).or_else(|| {
            let (own, scale) = (**node.transform().as_ref()?, self.blitz.viewport().scale_f64());
            Some(own.with_translation(own.translation() / scale).into())
        })
    }

    /// The root stands for the viewport.
    pub(crate) fn scroll_position(&self, scroller: &Node) -> Vec2 {
        match boxes::containing_block(scroller) {
            None => self.viewport_scroll(),
            Some(_) => boxes::scroll_offset(scroller),
        }
    }

    /// Whether the user can scroll the box across and down. The root stands for the viewport.
    pub(crate) fn user_scrolls(&self, node: &Node) -> [bool; 2] {
        let overflow = |it: &Node| {
            it.primary_styles()
                .map_or([Overflow::Visible; 2], |it| [it.clone_overflow_x(), it.clone_overflow_y()])
        };
        if boxes::containing_block(node).is_none() {
            let giver = boxes::children(node).find(|it| boxes::gives_overflow_to_viewport(it));
            return overflow(giver.unwrap_or(node))
                .map(|it| !matches!(it, Overflow::Hidden | Overflow::Clip));
        }
        let is_own = !boxes::gives_overflow_to_viewport(node);
        overflow(node).map(|it| is_own && matches!(it, Overflow::Auto | Overflow::Scroll))
    }

    /// From a box's space to that of its containing block's content, before that is scrolled.
    pub(crate) fn to_container_content(&self, node: &Node) -> Matrix {
        let corner = Matrix::translate(boxes::location(node));
        self.own_transform(node).map_or(corner, |own| corner * own)
    }

    /// How far `position: sticky` has moved the box.
    pub(crate) fn sticky_offset(&self, node: &Node) -> Vec2 {
        let offset =
            |(sticky, scroller): (Sticky, _)| sticky.offset(self.scroll_position(scroller));
        Sticky::of(self, node).map_or(Vec2::ZERO, offset)
    }

    /// Takes the way from the box's containing block to the viewport.
    pub(crate) fn to_viewport_from(&self, outer: Option<Matrix>, node: &Node) -> Matrix {
        let scrolled = match boxes::containing_block(node) {
            None => self.viewport_scroll(),
            Some(_) if boxes::is_fixed_to_viewport(node) => -self.viewport_scroll(),
            Some(container) => boxes::scroll_offset(container),
        };
        let corner = boxes::location(node) + self.sticky_offset(node) - scrolled;
        let own = self.own_transform(node);
        let mut outer = outer.unwrap_or_default();
        // An anonymous block passes on whatever its element has.
        let may_have_depth = !outer.is_2d() || own.is_some() || preserves_3d(node);
        if may_have_depth && !boxes::is_anonymous_block(node) {
            let parent = parent_in_3d(node);
            if !parent.is_some_and(preserves_3d) {
                outer = outer.flattened();
            }
            outer = self.perspective_on(node).map_or(outer, |view| outer * view);
        }
        let placed = outer * Matrix::translate(corner);
        own.map_or(placed, |own| placed * own)
    }

    /// That of the box's parent, in the space of its containing block.
    pub(crate) fn perspective_on(&self, node: &Node) -> Option<Matrix> {
        let view = perspective(parent_in_3d(node)?)?;
        Some(match boxes::containing_block(node).filter(|it| boxes::is_anonymous_block(it)) {
            Some(block) => view.about((-boxes::location(block)).to_point(), 0.0),
            None => view,
        })
    }

    pub(crate) fn to_viewport(&self, node: &Node) -> Matrix {
        let outer = boxes::containing_block(node).map(|container| self.to_viewport(container));
        self.to_viewport_from(outer, node)
    }
}
