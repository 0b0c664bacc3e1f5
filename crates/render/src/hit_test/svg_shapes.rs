//! Which shapes of an inline SVG lie under a point.
//!
//! <https://svgwg.org/svg2-draft/interact.html#PointerEventsProperty>

use blitz_dom::Node;
use jsloop_dom::{Dom, NodeId};
use resvg::usvg::{self, FillRule, Group};
use vello_cpu::kurbo::Point;
use vello_cpu::peniko::Fill;

use super::takes_pointer;
use crate::boxes;
use crate::css::stand_ins::POINTER_EVENTS;
use crate::layout::resolved_values::resolved_value_of_box;
use crate::mirror::Mirror;
use crate::outlines::Outline;
use crate::raster::skia::{affine, path, rect};
use crate::svg::pictures::Pictures;
use crate::svg::{element_with_id, holder_of_text};

/// What of a shape is under the point.
#[derive(Clone, Copy)]
struct Touch {
    interior: bool,
    outline: bool,
    is_filled: bool,
    is_stroked: bool,
}

impl Touch {
    /// For text and images, which are hit by their bounds.
    const SOLID: Self = Self { interior: true, outline: true, is_filled: true, is_stroked: true };

    fn of(shape: &usvg::Path, point: Point) -> Option<Self> {
        let bounds = rect(shape.stroke_bounding_box());
        if !bounds.inflate(0.5, 0.5).contains(point) {
            return None;
        }
        let is_even_odd = shape.fill().is_some_and(|it| it.rule() == FillRule::EvenOdd);
        let rule = if is_even_odd { Fill::EvenOdd } else { Fill::NonZero };
        let outline = shape.stroke().and_then(|it| shape.data().stroke(&it.to_tiny_skia(), 1.0));
        Some(Self {
            interior: Outline(path(shape.data()), rule).contains(point),
            outline: outline.is_some_and(|it| Outline(path(&it), Fill::NonZero).contains(point)),
            is_filled: shape.fill().is_some(),
            is_stroked: shape.stroke().is_some(),
        })
    }

    fn counts_for(self, pointer_events: &str) -> bool {
        match pointer_events {
            "fill" | "visiblefill" => self.interior,
            "stroke" | "visiblestroke" => self.outline,
            "all" | "visible" => self.interior || self.outline,
            "bounding-box" => true,
            _ => (self.interior && self.is_filled) || (self.outline && self.is_stroked),
        }
    }
}

/// Takes a point of the space of the group that is clipped.
fn is_within_clip(clip: &usvg::ClipPath, point: Point) -> bool {
    let mut found = Vec::new();
    touch(clip.root(), "", affine(clip.transform()).inverse() * point, &mut found);
    found.iter().any(|it| it.1.interior)
        && clip.clip_path().is_none_or(|it| is_within_clip(it, point))
}

/// Front to back, each by the nearest id: what a `<use>` shows has none of its own.
fn touch<'a>(group: &'a Group, id: &'a str, point: Point, found: &mut Vec<(&'a str, Touch)>) {
    for child in group.children().iter().rev() {
        let id = if child.id().is_empty() { id } else { child.id() };
        let within = affine(child.abs_transform()).inverse() * point;
        match child {
            usvg::Node::Group(inner)
                if inner.clip_path().is_some_and(|it| !is_within_clip(it, within)) => {}
            usvg::Node::Group(inner) => touch(inner, id, point, found),
            usvg::Node::Path(shape) => found.extend(Touch::of(shape, within).map(|it| (id, it))),
            _ if rect(child.bounding_box()).contains(within) => found.push((id, Touch::SOLID)),
            _ => {}
        }
    }
}

/// Front to back. Takes a point of the picture's own space.
pub(super) fn shapes_at(
    mirror: &Mirror,
    pictures: &Pictures,
    dom: &Dom,
    picture: &Node,
    point: Point,
) -> Option<Vec<NodeId>> {
    let element = mirror.original(picture.id).filter(|it| mirror.pictures.contains(it))?;
    let (tree, content) = (pictures.tree(mirror, dom, element)?, boxes::content_box(picture));
    let in_tree = point - content.origin().to_vec2();
    let mut touched = Vec::new();
    if content.contains(point) || boxes::clipped_axes(picture) == [false; 2] {
        touch(tree.root(), "", in_tree, &mut touched);
    }
    let shape_hit = |(id, touch): (&str, Touch)| {
        let shape = holder_of_text(dom, element_with_id(dom, element, id)?);
        counts(mirror, shape, touch)?.then_some(shape)
    };
    Some(touched.into_iter().filter_map(shape_hit).collect())
}

fn counts(mirror: &Mirror, shape: NodeId, touch: Touch) -> Option<bool> {
    let node = mirror.shown(shape)?;
    Some(
        takes_pointer(node)
            && touch.counts_for(&resolved_value_of_box(mirror, node.id, POINTER_EVENTS)),
    )
}
