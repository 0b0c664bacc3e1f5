//! Where in the viewport each part of the page is painted.

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::Dom;
use rustc_hash::FxHashMap;
use vello_cpu::kurbo::Rect;

use crate::animations::motion::Motions;
use crate::boxes::{self, EVERYWHERE};
use crate::matrix::Matrix;
use crate::mirror::Mirror;
use crate::painting_order::{PaintingOrder, Part, Visitor};

/// Markers, and glyphs that are taller than their lines, stick out of what layout has measured.
const VIEW_MARGIN: f64 = 200.0;

/// The parts that are in or near the viewport. It lasts until the next layout, move or scroll.
#[derive(Default)]
pub(crate) struct HitRegions {
    /// Back to front, each with bounds in the viewport that take no account of clips.
    pub(crate) parts: Vec<(Rect, Part)>,
    pub(crate) to_viewport: FxHashMap<BlitzId, Matrix>,
    pub(super) top_layer: Vec<BlitzId>,
}

impl Visitor for (&mut HitRegions, &Mirror) {
    fn part(&mut self, part: Part) {
        let bounds = self.0.bounds(self.1, part).filter(|it| it.area() > 0.0);
        self.0.parts.extend(bounds.map(|it| (it, part)));
    }
}

impl HitRegions {
    pub(crate) fn new(mirror: &Mirror, dom: &Dom, motions: &Motions) -> Self {
        let view = mirror.viewport_size().to_rect().inflate(VIEW_MARGIN, VIEW_MARGIN);
        let mut regions = Self::default();
        let order = PaintingOrder::new(mirror, dom, motions, |node, area| {
            regions.place(mirror, node).transform_rect_bbox(area).overlaps(view)
        });
        order.visit(&mut (&mut regions, mirror));
        Self { top_layer: order.top_layer, ..regions }
    }

    fn bounds(&mut self, mirror: &Mirror, part: Part) -> Option<Rect> {
        let (node, area) = match part {
            Part::Backdrop(_) => return Some(EVERYWHERE),
            Part::Outline(_) => return None,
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
            Part::LineBox(it)
            | Part::Marker(it)
            | Part::InlineBox(it, _)
            | Part::InlineBackground(it)
            | Part::Text(it, _) => {
                let node = mirror.blitz.get_node(it.holder)?;
                (node, it.area - boxes::scroll_offset(node))
            }
        };
        Some(self.place(mirror, node).transform_rect_bbox(area))
    }

    fn place(&mut self, mirror: &Mirror, node: &Node) -> Matrix {
        if let Some(&known) = self.to_viewport.get(&node.id) {
            return known;
        }
        let outer = boxes::containing_block(node).map(|it| self.place(mirror, it));
        let transform = mirror.to_viewport_from(outer, node);
        self.to_viewport.insert(node.id, transform);
        transform
    }
}
