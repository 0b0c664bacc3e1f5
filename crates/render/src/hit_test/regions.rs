//! Where in the viewport each part of the page is painted.

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::Dom;
use rustc_hash::FxHashMap;
use vello_cpu::kurbo::{Affine, Rect};

use super::painting_order::{PaintingOrder, Part};
use crate::boxes::{self, EVERYWHERE};
use crate::mirror::Mirror;

/// Markers, and glyphs that are taller than their lines, stick out of what layout has measured.
const VIEW_MARGIN: f64 = 200.0;

/// The parts that are in or near the viewport. It lasts until the next layout or scroll.
#[derive(Default)]
pub(crate) struct HitRegions {
    /// Back to front, each with bounds in the viewport that take no account of clips.
    pub(crate) parts: Vec<(Rect, Part)>,
    pub(crate) to_viewport: FxHashMap<BlitzId, Affine>,
    pub(super) top_layer: Vec<BlitzId>,
}

impl HitRegions {
    pub(crate) fn new(mirror: &Mirror, dom: &Dom) -> Self {
        let view = mirror.viewport_size().to_rect().inflate(VIEW_MARGIN, VIEW_MARGIN);
        let mut regions = Self::default();
        let order = PaintingOrder::new(mirror, dom, |node, area| {
            regions.place(mirror, node).transform_rect_bbox(area).overlaps(view)
        });
        order.for_each_part(&mut |part| {
            let bounds = regions.bounds(mirror, part).filter(|it| it.area() > 0.0);
            regions.parts.extend(bounds.map(|it| (it, part)));
        });
        Self { top_layer: order.top_layer, ..regions }
    }

    fn bounds(&mut self, mirror: &Mirror, part: Part) -> Option<Rect> {
        let (node, area) = match part {
            Part::Backdrop(_) => return Some(EVERYWHERE),
            Part::Background(id) | Part::Replaced(id) => {
                let node = mirror.blitz.get_node(id)?;
                if let Some(cells) = boxes::cells_covered_by(node) {
                    let areas = cells.into_iter().map(|cell| {
                        self.place(mirror, cell).transform_rect_bbox(boxes::border_box(cell))
                    });
                    return areas.reduce(|all, it| all.union(it));
                }
                (node, boxes::border_box(node))
            }
            Part::LineBox(it) | Part::Marker(it) | Part::InlineBackground(it) | Part::Text(it) => {
                let node = mirror.blitz.get_node(it.holder)?;
                (node, it.area - boxes::scroll_offset(node))
            }
        };
        Some(self.place(mirror, node).transform_rect_bbox(area))
    }

    fn place(&mut self, mirror: &Mirror, node: &Node) -> Affine {
        if let Some(&known) = self.to_viewport.get(&node.id) {
            return known;
        }
        let outer = boxes::containing_block(node).map(|it| self.place(mirror, it));
        let transform = outer.unwrap_or_default() * mirror.to_container(node);
        self.to_viewport.insert(node.id, transform);
        transform
    }
}
