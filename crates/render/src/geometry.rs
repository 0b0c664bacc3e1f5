//! Questions about the last layout, in CSS pixels.
//!
//! <https://drafts.csswg.org/cssom-view/>

use blitz_dom::Node;
use jsloop_dom::{Dom, NodeId};
use style::computed_values::position::T as Position;
use style::computed_values::visibility::T as Visibility;
use style::values::computed::Overflow;
use vello_cpu::kurbo::{Rect, Vec2};

use crate::boxes;
use crate::layout::inline_edges::inline_border_boxes;
use crate::matrix::Matrix;
use crate::mirror::Mirror;
use crate::svg::picture_of;
use crate::svg::pictures::Pictures;
use crate::text_places::TextPlaces;
use crate::transforms::has_transform;

/// An element's box.
#[derive(Clone, Debug, Default)]
pub struct BoxMetrics {
    /// In the viewport, after transforms: one for each line of an inline element.
    pub client_rects: Vec<Rect>,
    /// From the border box's corner to the viewport.
    pub transform: Matrix,
    /// The border box, from the offset parent's padding edge.
    pub offset: Rect,
    pub offset_parent: Option<NodeId>,
    /// These two are from the border box's corner, and empty for an inline element.
    pub padding_box: Rect,
    pub content_box: Rect,
    pub scroll: Vec2,
    pub clips: bool,
    /// Whether the user can scroll it, across and down.
    pub scrolls: [bool; 2],
    pub is_visible: bool,
}

impl BoxMetrics {
    pub fn bounds(&self) -> Rect {
        self.client_rects.iter().copied().reduce(|a, b| a.union(b)).unwrap_or_default()
    }
}

fn is_positioned(node: &Node) -> bool {
    let style = node.is_element().then(|| node.primary_styles()).flatten();
    style.is_some_and(|it| it.clone_position() != Position::Static || has_transform(&it))
}

/// <https://drafts.csswg.org/cssom-view/#dom-htmlelement-offsetparent>
fn offset_parent<'a>(mirror: &'a Mirror, dom: &Dom, node: &'a Node) -> Option<&'a Node> {
    let position = node.primary_styles()?.clone_position();
    let tags = if position == Position::Static { "body table td th" } else { "body" };
    let mut ancestors = std::iter::successors(mirror.blitz.get_node(node.parent?), |it| {
        mirror.blitz.get_node(it.parent?)
    });
    let is_named = |it: &Node| mirror.original(it.id).is_some_and(|it| dom.is_one_of(it, tags));
    ancestors.find(|it| is_positioned(it) || is_named(it)).filter(|_| position != Position::Fixed)
}

/// One for each line. A `<br>`, or an element that shows no text, has one with no width.
fn fragments_of(mirror: &Mirror, dom: &Dom, node: &Node) -> Vec<Rect> {
    let fragments = inline_border_boxes(mirror, node);
    let element = mirror.original(node.id).filter(|_| fragments.is_empty());
    let empty = element.and_then(|it| TextPlaces::new(mirror, dom).areas(it, [0; 2], false));
    empty.map_or(fragments, |it| it.1)
}

/// Where the first box begins in the page, transforms and scrolling aside.
fn corner_of(mirror: &Mirror, dom: &Dom, node: &Node) -> Vec2 {
    let first = boxes::is_inline_box(node)
        .then(|| fragments_of(mirror, dom, node).into_iter().next())
        .flatten();
    let (within, holder) = match first.zip(node.inline_root_ancestor()) {
        Some((first, holder)) => (first.origin().to_vec2(), holder),
        None => (Vec2::ZERO, node),
    };
    let chain =
        std::iter::successors(Some(holder), |it| mirror.blitz.get_node(it.containing_block()?));
    let boxes = chain.filter(|it| it.is_element() || it.is_anonymous());
    boxes.fold(within, |sum, it| sum + boxes::location(it) + mirror.sticky_offset(it))
}

pub(crate) fn box_metrics(
    mirror: &Mirror,
    pictures: &Pictures,
    dom: &Dom,
    element: NodeId,
) -> Option<BoxMetrics> {
    if let Some(picture) = picture_of(dom, element) {
        let (outer, shape) =
            (box_metrics(mirror, pictures, dom, picture)?, pictures.shape(mirror, dom, element)?);
        let transform = outer.transform
            * Matrix::from(shape.transform.then_translate(outer.content_box.origin().to_vec2()));
        let client_rects = vec![transform.transform_rect_bbox(shape.bounds)];
        return Some(BoxMetrics {
            client_rects,
            transform,
            content_box: shape.bounds,
            is_visible: true,
            ..BoxMetrics::default()
        });
    }
    let node = mirror.rendered(element)?;
    let style = node.primary_styles()?;
    let is_visible = style.clone_visibility() == Visibility::Visible;
    if boxes::is_row_or_row_group(node) {
        return Some(BoxMetrics { is_visible, ..row_metrics(mirror, pictures, dom, node)? });
    }
    let is_inline = boxes::is_inline_box(node);
    let mut fragments = if is_inline { fragments_of(mirror, dom, node) } else { Vec::new() };
    let size = match is_inline {
        true => {
            fragments.iter().copied().reduce(|all, it| all.union(it)).unwrap_or_default().size()
        }
        false => boxes::border_box(node).size(),
    };
    let offset_parent = offset_parent(mirror, dom, node);
    let is_body = |it: &Node| mirror.original(it.id) == dom.body(mirror.document);
    let origin = match offset_parent {
        _ if is_body(node) => corner_of(mirror, dom, node),
        Some(it) if !is_body(it) || is_positioned(it) => {
            let border = it.unrounded_layout().border;
            corner_of(mirror, dom, it) + Vec2::new(border.left.into(), border.top.into())
        }
        _ => Vec2::ZERO,
    };
    let mut metrics = BoxMetrics {
        offset: Rect::from_origin_size((corner_of(mirror, dom, node) - origin).to_point(), size),
        offset_parent: offset_parent.and_then(|it| mirror.original(it.id)),
        is_visible,
        ..BoxMetrics::default()
    };
    if let Some(holder) = node.inline_root_ancestor().filter(|_| is_inline) {
        let transform =
            mirror.to_viewport(holder) * Matrix::translate(-boxes::scroll_offset(holder));
        let corner = fragments.first().map_or(Vec2::ZERO, |it| it.origin().to_vec2());
        fragments.iter_mut().for_each(|it| *it = transform.transform_rect_bbox(*it));
        (metrics.transform, metrics.client_rects) =
            (transform * Matrix::translate(corner), fragments);
        return Some(metrics);
    }
    let overflow = [style.clone_overflow_x(), style.clone_overflow_y()];
    metrics.transform = mirror.to_viewport(node);
    metrics.client_rects = vec![metrics.transform.transform_rect_bbox(boxes::border_box(node))];
    metrics.padding_box = boxes::padding_box(node);
    metrics.content_box = boxes::content_box(node);
    metrics.scroll = boxes::scroll_offset(node);
    metrics.clips = overflow != [Overflow::Visible; 2] && !boxes::gives_overflow_to_viewport(node);
    metrics.scrolls = mirror.user_scrolls(node);
    Some(metrics)
}

/// A table's row, or a group of rows, is as large as the cells that begin and end in it.
fn row_metrics(mirror: &Mirror, pictures: &Pictures, dom: &Dom, row: &Node) -> Option<BoxMetrics> {
    let spans_rows = |it: NodeId| dom.number_attribute(it, "rowspan").is_some_and(|it| it > 1.0);
    let children = row.children.iter().filter_map(|&id| mirror.original(id));
    let parts: Vec<_> = children
        .filter(|&it| mirror.counterpart(it) != Some(row.id))
        .filter_map(|it| Some((box_metrics(mirror, pictures, dom, it)?, spans_rows(it))))
        .collect();
    let around = |area: fn(&BoxMetrics) -> Rect| {
        let areas = parts.iter().map(|(part, spans_rows)| match area(part) {
            area if *spans_rows => Rect { y1: area.y0, ..area },
            area => area,
        });
        areas.reduce(|all, it| all.union(it)).unwrap_or_default()
    };
    let (first, offset) = (parts.first().map(|it| &it.0), around(|it| it.offset));
    Some(BoxMetrics {
        client_rects: vec![around(BoxMetrics::bounds)],
        transform: first.map(|it| it.transform).unwrap_or_default(),
        offset,
        offset_parent: first.and_then(|it| it.offset_parent),
        padding_box: offset.size().to_rect(),
        content_box: offset.size().to_rect(),
        ..BoxMetrics::default()
    })
}
