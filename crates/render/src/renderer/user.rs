//! What the user can take hold of in a window: scroll bars and text. Points are in the viewport.

use jsloop_dom::{Dom, NodeId, Point as TreePoint};
use vello_cpu::kurbo::{Point, Rect};

use super::Renderer;
use crate::boxes;
use crate::compositor::scroll_bars::ScrollBar;
use crate::text_places::TextPlaces;

/// These take it that [`lay_out`](Self::lay_out) has just been called.
impl Renderer {
    /// One of the element's own. The root element stands for the viewport.
    pub fn scroll_bar_with_thumb_at(&mut self, element: NodeId, point: Point) -> Option<ScrollBar> {
        self.ask(|cache| {
            let (range, mirror) = (cache.scroll_range(element)?, &cache.mirror);
            let node = mirror.rendered(element)?;
            let (port, point) = match boxes::containing_block(node) {
                None => (mirror.viewport_size().to_rect(), point),
                Some(_) => {
                    (boxes::padding_box(node), mirror.to_viewport(node).point_seen_at(point)?)
                }
            };
            let bars = ScrollBar::all(
                port,
                range,
                mirror.scroll_position(node),
                mirror.user_scrolls(node),
            );
            bars.into_iter().find(|bar| bar.thumb.contains(point))
        })
    }

    /// The place within the element that is nearest to the point.
    pub fn place_at(&mut self, dom: &Dom, element: NodeId, point: Point) -> Option<TreePoint> {
        self.ask(|cache| TextPlaces::new(&cache.mirror, dom).nearest(element, point))
    }

    /// One for each point, with no width.
    pub fn caret_areas(&mut self, dom: &Dom, points: &[TreePoint]) -> Vec<Rect> {
        let areas = self.ask(|cache| {
            let mut places = TextPlaces::new(&cache.mirror, dom);
            let area = |&point| {
                let found = places.caret(point);
                found.map_or(Rect::ZERO, |(holder, area)| {
                    places.to_viewport(holder).transform_rect_bbox(area)
                })
            };
            Some(points.iter().map(area).collect())
        });
        areas.unwrap_or_default()
    }

    /// One for each line that this part of a text node is on.
    pub fn text_areas(&mut self, dom: &Dom, text: NodeId, offsets: [u32; 2]) -> Vec<Rect> {
        dom.parent_element(text).into_iter().for_each(|parent| self.note_size(parent));
        let areas = self.ask(|cache| {
            let mut places = TextPlaces::new(&cache.mirror, dom);
            let (holder, areas) = places.areas(text, offsets, false)?;
            let to_viewport = places.to_viewport(holder);
            Some(areas.into_iter().map(|it| to_viewport.transform_rect_bbox(it)).collect())
        });
        areas.unwrap_or_default()
    }

    /// Takes a field, and the part of its value that is an input method's draft.
    pub fn set_draft(&mut self, draft: Option<(NodeId, (usize, usize))>) {
        let fields =
            std::mem::replace(&mut self.draft, draft).into_iter().chain(draft).map(|it| it.0);
        self.cache.iter_mut().for_each(|cache| cache.mirror.stale_fields.extend(fields.clone()));
        self.invalidate();
    }
}
