//! Questions about the last layout, in CSS pixels.
//!
//! <https://drafts.csswg.org/cssom-view/>

use blitz_dom::{Node, NodeId as BlitzId, ScrollBehavior};
use jsloop_dom::{Dom, NodeId};
use style::computed_values::position::T as Position;
use style::computed_values::visibility::T as Visibility;
use style::values::computed::Overflow;
use vello_cpu::kurbo::{Affine, Insets, Point, Rect, Size, Vec2};

use crate::mirror::Mirror;
use crate::padded_inlines::is_padded_inline;
use crate::{Renderer, svg};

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
    pub scroll_size: Size,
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
    fn rendered(&self, node: NodeId) -> Option<&Node> {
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

    fn to_viewport(&self, id: BlitzId) -> Affine {
        let (mut transform, scale) = (Affine::IDENTITY, self.blitz.viewport().scale_f64());
        let chain = std::iter::successors(self.blitz.get_node(id), |it| {
            self.blitz.get_node(it.containing_block()?)
        });
        let mut is_fixed = false;
        for node in chain.filter(|it| it.is_element() || it.is_anonymous()) {
            if node.id != id {
                transform = transform
                    .then_translate((-node.scroll_offset().x, -node.scroll_offset().y).into());
            }
            if let Some(own) = node.element_data().and_then(|it| it.transform.as_deref()) {
                transform = own.with_translation(own.translation() / scale) * transform;
            }
            let corner = node.unrounded_layout().location;
            transform = transform.then_translate((corner.x.into(), corner.y.into()).into());
            is_fixed |=
                node.primary_styles().is_some_and(|it| it.clone_position() == Position::Fixed);
        }
        let scroll = self.blitz.viewport_scroll();
        if is_fixed { transform } else { transform.then_translate((-scroll.x, -scroll.y).into()) }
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
        let (style, size) = (node.primary_styles()?, self.blitz.offset_rect(node.id)?);
        let offset_parent = self.offset_parent(dom, node);
        let is_body = |it: &Node| self.original(it.id) == dom.body(Dom::DOCUMENT);
        let origin = match offset_parent {
            _ if is_body(node) => self.corner_of(node),
            Some(it) if !is_body(it) || is_positioned(it) => {
                let border = it.unrounded_layout().border;
                self.corner_of(it) + Vec2::new(border.left.into(), border.top.into())
            }
            _ => Vec2::ZERO,
        };
        let mut metrics = BoxMetrics {
            offset: Rect::from_origin_size(
                (self.corner_of(node) - origin).to_point(),
                (size.width, size.height),
            ),
            offset_parent: offset_parent.and_then(|it| self.original(it.id)),
            is_visible: style.clone_visibility() == Visibility::Visible,
            ..BoxMetrics::default()
        };
        if let Some((fragments, line_holder)) =
            node.inline_fragment_boxes().zip(node.inline_root_ancestor())
        {
            let (fragments, transform): (Vec<_>, _) = (
                fragments.map(|it| rect([it.left, it.top, it.right, it.bottom])).collect(),
                self.to_viewport(line_holder.id),
            );
            metrics.transform = transform
                .pre_translate(fragments.first().map_or(Vec2::ZERO, |it| it.origin().to_vec2()));
            metrics.client_rects =
                fragments.into_iter().map(|it| transform.transform_rect_bbox(it)).collect();
            return Some(metrics);
        }
        let layout = node.unrounded_layout();
        let inside = |it: Rect, [left, top, right, bottom]: [f32; 4]| {
            it - Insets::new(left.into(), top.into(), right.into(), bottom.into())
        };
        let border_box = rect([0.0, 0.0, layout.size.width, layout.size.height]);
        let [border, padding] =
            [layout.border, layout.padding].map(|it| [it.left, it.top, it.right, it.bottom]);
        let overflow = [style.clone_overflow_x(), style.clone_overflow_y()];
        metrics.transform = self.to_viewport(node.id);
        metrics.client_rects = vec![metrics.transform.transform_rect_bbox(border_box)];
        metrics.padding_box = inside(border_box, border);
        metrics.content_box = inside(metrics.padding_box, padding);
        metrics.scroll_size = Size::new(node.scroll_width().into(), node.scroll_height().into());
        metrics.scroll = Vec2::new(node.scroll_offset().x, node.scroll_offset().y);
        metrics.clips = overflow != [Overflow::Visible; 2];
        metrics.scrolls = overflow.map(|it| matches!(it, Overflow::Auto | Overflow::Scroll));
        Some(metrics)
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

    /// Blitz tests for hits in the page's coordinates, not the viewport's.
    fn in_page(&self, point: Point) -> (f32, f32) {
        let scroll = self.blitz.viewport_scroll();
        ((point.x + scroll.x) as f32, (point.y + scroll.y) as f32)
    }

    fn element_at(&self, dom: &Dom, point: Point) -> Option<NodeId> {
        self.blitz.try_root_element()?;
        let (x, y) = self.in_page(point);
        let node = self.original(self.blitz.hit(x, y)?.node_id)?;
        let shape = self.metrics(dom, node).and_then(|it| {
            self.shape_at(
                dom,
                node,
                it.transform.inverse() * point - it.content_box.origin().to_vec2(),
            )
        });
        Some(shape.unwrap_or(node))
    }
}

/// Each of these takes it that [`lay_out`](Self::lay_out) has just been called.
impl Renderer {
    pub fn metrics(&mut self, dom: &Dom, element: NodeId) -> Option<BoxMetrics> {
        self.ask(|mirror| mirror.metrics(dom, element))
    }

    pub fn element_at(&mut self, dom: &Dom, point: Point) -> Option<NodeId> {
        self.ask(|mirror| mirror.element_at(dom, point))
    }

    /// Moves `:hover` to a point, or off the page.
    pub fn hover(&mut self, point: Option<Point>) {
        self.invalidate();
        self.ask(|mirror| {
            mirror.blitz.try_root_element()?;
            Some(match point.map(|it| mirror.in_page(it)) {
                Some((x, y)) => mirror.blitz.set_hover_to(x, y),
                None => mirror.blitz.clear_hover(),
            })
        });
    }

    /// Makes the hovered element `:active`, or ends that.
    pub fn set_pressed(&mut self, pressed: bool) {
        self.invalidate();
        self.ask(|it| {
            Some(if pressed { it.blitz.active_node() } else { it.blitz.unactive_node() })
        });
    }

    /// Takes a point of the field's content box.
    pub fn caret_at(&mut self, field: NodeId, point: Point) -> Option<usize> {
        self.ask(|mirror| mirror.caret_at(field, point.x as f32, point.y as f32))
    }

    /// Needs no layout: a page that has had none has not scrolled.
    pub fn viewport_scroll(&mut self) -> Vec2 {
        self.ask(|it| Some(it.blitz.viewport_scroll()))
            .map_or(Vec2::ZERO, |it| Vec2::new(it.x, it.y))
    }

    /// Scrolls as near to `position` as it can. The root element stands for the viewport.
    pub fn scroll_to(&mut self, element: NodeId, position: Vec2) {
        self.ask(|mirror| {
            let id = mirror.rendered(element)?.id;
            mirror.scrolled.insert(element);
            mirror.blitz.scroll_to(
                id,
                position.x.round(),
                position.y.round(),
                ScrollBehavior::Instant,
            );
            Some(())
        });
    }

    /// Empty if the element is not in the page. `pseudo` is `before`, `after` or empty.
    pub fn resolved_value(&mut self, element: NodeId, pseudo: &str, property: &str) -> String {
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
                |id| mirror.blitz.resolved_style_value(id, property),
            ))
        });
        value.unwrap_or_default()
    }
}
