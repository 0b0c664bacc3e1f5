//! Which shapes of an inline SVG lie under a point.
//!
//! <https://svgwg.org/svg2-draft/interact.html#PointerEventsProperty>

use anyrender_svg::usvg::tiny_skia_path::{self, PathSegment};
use anyrender_svg::usvg::{self, FillRule, Group};
use blitz_dom::Node;
use jsloop_dom::{Dom, NodeId};
use vello_cpu::kurbo::{BezPath, Point};

use super::{clips, takes_pointer};
use crate::boxes;
use crate::css::stand_ins::POINTER_EVENTS;
use crate::layout::resolved_values::resolved_value_of_box;
use crate::mirror::Mirror;
use crate::mirror::svg::{self, affine, rect};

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
        let outline = shape.stroke().and_then(|it| shape.data().stroke(&it.to_tiny_skia(), 1.0));
        Some(Self {
            interior: clips::is_in_path(&path(shape.data()), is_even_odd, point),
            outline: outline.is_some_and(|it| clips::is_in_path(&path(&it), false, point)),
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

fn path(data: &tiny_skia_path::Path) -> BezPath {
    let (mut path, point) = (BezPath::new(), |it: tiny_skia_path::Point| Point::from((it.x, it.y)));
    for segment in data.segments() {
        match segment {
            PathSegment::MoveTo(to) => path.move_to(point(to)),
            PathSegment::LineTo(to) => path.line_to(point(to)),
            PathSegment::QuadTo(by, to) => path.quad_to(point(by), point(to)),
            PathSegment::CubicTo(first, second, to) => {
                path.curve_to(point(first), point(second), point(to))
            }
            PathSegment::Close => path.close_path(),
        }
    }
    path
}

/// Front to back, each by the nearest id: what a `<use>` shows has none of its own.
fn touch<'a>(group: &'a Group, id: &'a str, point: Point, found: &mut Vec<(&'a str, Touch)>) {
    for child in group.children().iter().rev() {
        let id = if child.id().is_empty() { id } else { child.id() };
        let within = affine(child.abs_transform()).inverse() * point;
        match child {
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
    dom: &Dom,
    picture: &Node,
    point: Point,
) -> Option<Vec<NodeId>> {
    let element = mirror.original(picture.id).filter(|it| mirror.pictures.contains(it))?;
    let (tree, content) = (picture.element_data()?.svg_data()?, boxes::content_box(picture));
    let in_tree = svg::to_content_box(picture)?.inverse() * (point - content.origin().to_vec2());
    let mut touched = Vec::new();
    if content.contains(point) {
        touch(tree.root(), "", in_tree, &mut touched);
    }
    let shape_hit = |(id, touch): (&str, Touch)| {
        let shape = svg::element_with_id(dom, element, id)?;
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
