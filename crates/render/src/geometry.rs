//! Questions about the last layout, in CSS pixels.
//!
//! <https://drafts.csswg.org/cssom-view/>

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};
use style::computed_values::position::T as Position;
use style::computed_values::visibility::T as Visibility;
use style::values::computed::Overflow;
use vello_cpu::kurbo::{Affine, Point, Rect, Vec2};

use crate::mirror::Mirror;
use crate::padded_inlines::is_padded_inline;
use crate::{Renderer, boxes, stand_ins, svg};

/// An element's box.
#[derive(Clone, Debug, Default)]
pub struct BoxMetrics {
    /// In the viewport, after transforms: one for each line of an inline element.
    pub client_rects: Vec<Rect>,
    /// From the border box's corner to the viewport.
    pub transform: Affine,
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

fn rect(sides: [f32; 4]) -> Rect {
    let [left, top, right, bottom] = sides.map(f64::from);
    Rect::new(left, top, right, bottom)
}

fn is_positioned(node: &Node) -> bool {
    let style = node.is_element().then(|| node.primary_styles()).flatten();
    style.is_some_and(|it| {
        it.clone_position() != Position::Static || !it.get_box().transform.0.is_empty()
    })
}

impl Mirror {
    /// `None` unless the node has a box.
    pub(crate) fn rendered(&self, node: NodeId) -> Option<&Node> {
        let node = self.blitz.get_node(self.counterpart(node)?).filter(|it| it.is_element())?;
        let ancestors = std::iter::successors(Some(node), |it| self.blitz.get_node(it.parent?));
        let is_displayed =
            |it: &Node| it.primary_styles().is_some_and(|style| !style.clone_display().is_none());
        let has_box = !node.primary_styles()?.clone_display().is_contents();
        (has_box && ancestors.filter(|it| it.is_element()).all(is_displayed)).then_some(node)
    }

    /// <https://drafts.csswg.org/cssom-view/#dom-htmlelement-offsetparent>
    fn offset_parent<'a>(&'a self, dom: &Dom, node: &'a Node) -> Option<&'a Node> {
        let position = node.primary_styles()?.clone_position();
        let tags = if position == Position::Static { "body table td th" } else { "body" };
        let mut ancestors = std::iter::successors(self.blitz.get_node(node.parent?), |it| {
            self.blitz.get_node(it.parent?)
        });
        let is_named = |it: &Node| self.original(it.id).is_some_and(|it| dom.is_one_of(it, tags));
        ancestors
            .find(|it| is_positioned(it) || is_named(it))
            .filter(|_| position != Position::Fixed)
    }

    /// Where the first box begins in the page, transforms and scrolling aside.
    fn corner_of(&self, node: &Node) -> Vec2 {
        let fragment = node
            .inline_fragment_boxes()
            .and_then(|mut it| it.next())
            .zip(node.inline_root_ancestor());
        let (within, holder) = fragment.map_or((Vec2::ZERO, node), |(it, holder)| {
            (Vec2::new(it.left.into(), it.top.into()), holder)
        });
        let chain =
            std::iter::successors(Some(holder), |it| self.blitz.get_node(it.containing_block()?));
        let corners = chain
            .filter(|it| it.is_element() || it.is_anonymous())
            .map(|it| it.unrounded_layout().location);
        corners.fold(within, |sum, it| sum + Vec2::new(it.x.into(), it.y.into()))
    }

    fn metrics(&self, dom: &Dom, element: NodeId) -> Option<BoxMetrics> {
        if let Some(picture) = svg::picture_of(dom, element) {
            let (outer, shape) = (self.metrics(dom, picture)?, self.shape(dom, element)?);
            let transform = outer.transform.pre_translate(outer.content_box.origin().to_vec2())
                * shape.transform;
            let client_rects = vec![transform.transform_rect_bbox(shape.bounds)];
            return Some(BoxMetrics {
                client_rects,
                transform,
                content_box: shape.bounds,
                is_visible: true,
                ..BoxMetrics::default()
            });
        }
        let node = self.rendered(element)?;
        let style = node.primary_styles()?;
        let is_visible = style.clone_visibility() == Visibility::Visible;
        if boxes::is_row_or_row_group(node) {
            return Some(BoxMetrics { is_visible, ..self.row_metrics(dom, node)? });
        }
        let is_inline = boxes::is_inline_box(node);
        let size = match is_inline {
            true => self.blitz.offset_rect(node.id).map(|it| (it.width, it.height))?,
            false => boxes::border_box(node).size().into(),
        };
        let offset_parent = self.offset_parent(dom, node);
        let is_body = |it: &Node| self.original(it.id) == dom.body(self.document);
        let origin = match offset_parent {
            _ if is_body(node) => self.corner_of(node),
            Some(it) if !is_body(it) || is_positioned(it) => {
                let border = it.unrounded_layout().border;
                self.corner_of(it) + Vec2::new(border.left.into(), border.top.into())
            }
            _ => Vec2::ZERO,
        };
        let mut metrics = BoxMetrics {
            offset: Rect::from_origin_size((self.corner_of(node) - origin).to_point(), size),
            offset_parent: offset_parent.and_then(|it| self.original(it.id)),
            is_visible,
            ..BoxMetrics::default()
        };
        if let Some((fragments, line_holder)) =
            node.inline_fragment_boxes().zip(node.inline_root_ancestor()).filter(|_| is_inline)
        {
            let (fragments, transform): (Vec<_>, _) = (
                fragments.map(|it| rect([it.left, it.top, it.right, it.bottom])).collect(),
                self.to_viewport(line_holder).pre_translate(-boxes::scroll_offset(line_holder)),
            );
            metrics.transform = transform
                .pre_translate(fragments.first().map_or(Vec2::ZERO, |it| it.origin().to_vec2()));
            metrics.client_rects =
                fragments.into_iter().map(|it| transform.transform_rect_bbox(it)).collect();
            return Some(metrics);
        }
        let overflow = [style.clone_overflow_x(), style.clone_overflow_y()];
        metrics.transform = self.to_viewport(node);
        metrics.client_rects = vec![metrics.transform.transform_rect_bbox(boxes::border_box(node))];
        metrics.padding_box = boxes::padding_box(node);
        metrics.content_box = boxes::content_box(node);
        metrics.scroll = boxes::scroll_offset(node);
        metrics.clips = overflow != [Overflow::Visible; 2];
        metrics.scrolls = overflow.map(|it| matches!(it, Overflow::Auto | Overflow::Scroll));
        Some(metrics)
    }

    /// A table's row, or a group of rows, is as large as the cells that begin and end in it.
    fn row_metrics(&self, dom: &Dom, row: &Node) -> Option<BoxMetrics> {
        let spans_rows =
            |it: NodeId| dom.number_attribute(it, "rowspan").is_some_and(|it| it > 1.0);
        let children = row.children.iter().filter_map(|&id| self.original(id));
        let parts: Vec<_> = children
            .filter(|&it| self.counterpart(it) != Some(row.id))
            .filter_map(|it| Some((self.metrics(dom, it)?, spans_rows(it))))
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

    pub(crate) fn resolved_value(&self, id: BlitzId, name: &str) -> String {
        let value = self.blitz.resolved_style_value(id, name);
        let Some(property) = stand_ins::property_named(name) else { return value };
        let kept = self.blitz.resolved_style_value(id, &stand_ins::keeper_of(property));
        stand_ins::restore(property, &value, &kept, Some(self.blitz.base_url()))
    }

    /// Blitz paints the text that is directly in a scrolled box as if scrolled twice as far.
    pub(crate) fn offset_scrolled_text(&mut self, times: f32) {
        self.scrolled.retain(|it| self.to_blitz.contains_key(it));
        for element in &self.scrolled {
            let Some(node) = self.blitz.get_node_mut(self.to_blitz[element]) else { continue };
            let scroll = node.scroll_offset().y as f32;
            if let Some(text) =
                node.element_data_mut().and_then(|it| it.inline_layout_data.as_mut())
            {
                text.block_offset += times * scroll;
            }
        }
    }
}

/// Each of these takes it that [`lay_out`](Self::lay_out) has just been called.
impl Renderer {
    pub fn metrics(&mut self, dom: &Dom, element: NodeId) -> Option<BoxMetrics> {
        self.note_measure(dom, element);
        self.ask(|mirror| mirror.metrics(dom, element))
    }

    /// Takes a point of the field's content box.
    pub fn caret_at(&mut self, field: NodeId, point: Point) -> Option<usize> {
        self.ask(|mirror| mirror.caret_at(field, point.x as f32, point.y as f32))
    }

    /// Empty if the element is not in the page. `pseudo` is `before`, `after` or empty.
    pub fn resolved_value(&mut self, element: NodeId, pseudo: &str, property: &str) -> String {
        self.note_style(element, property);
        let value = self.ask(|mirror| {
            let node = mirror.blitz.get_node(mirror.counterpart(element)?)?;
            let id = match pseudo {
                "before" => node.before(),
                "after" => node.after(),
                _ if property == "display" && is_padded_inline(node) => {
                    return Some("inline".into());
                }
                _ => Some(node.id),
            };
            Some(id.map_or_else(
                || if property == "content" { "none" } else { "" }.into(),
                |id| mirror.resolved_value(id, property),
            ))
        });
        value.unwrap_or_default()
    }
}
