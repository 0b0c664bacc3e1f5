//! Which elements lie under a point: the painting order, read from the front.
//!
//! <https://drafts.csswg.org/cssom-view/#dom-document-elementsfrompoint>

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};
use style::computed_values::pointer_events::T as PointerEvents;
use style::computed_values::visibility::T as Visibility;
use vello_cpu::kurbo::{Affine, Point, Rect};

use crate::mirror::Mirror;
use crate::painting_order::{PaintingOrder, Part};
use crate::{Renderer, boxes, boxless_text, clips, image_maps};

pub(crate) const EVERYWHERE: Rect = Rect::new(f64::MIN, f64::MIN, f64::MAX, f64::MAX);

/// Markers, and glyphs that are taller than their lines, stick out of what layout has measured.
const VIEW_MARGIN: f64 = 200.0;

/// The parts that are in or near the viewport. It lasts until the next layout or scroll.
#[derive(Default)]
pub(crate) struct HitRegions {
    /// Back to front, each with bounds in the viewport that take no account of clips.
    pub(crate) parts: Vec<(Rect, Part)>,
    pub(crate) to_viewport: FxHashMap<BlitzId, Affine>,
    top_layer: Vec<BlitzId>,
}

impl HitRegions {
    fn new(mirror: &Mirror, dom: &Dom) -> Self {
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

impl Mirror {
    pub(crate) fn hit_regions(&self, dom: &Dom) -> &HitRegions {
        self.hit_regions.get_or_init(|| HitRegions::new(self, dom))
    }
}

/// The element or pseudo-element that a box belongs to. Only those have styles that are kept fresh.
fn styled_owner(node: &Node) -> &Node {
    let parent = boxes::inclusive_ancestors(node).nth(1).filter(|_| node.is_anonymous());
    parent.filter(|it| ![it.before(), it.after()].contains(&Some(node.id))).unwrap_or(node)
}

/// Whether its style lets the pointer find it.
pub(crate) fn takes_pointer(node: &Node) -> bool {
    node.primary_styles().is_some_and(|it| {
        it.clone_visibility() == Visibility::Visible
            && it.clone_pointer_events() != PointerEvents::None
    })
}

struct HitTest<'a> {
    mirror: &'a Mirror,
    dom: &'a Dom,
    regions: &'a HitRegions,
    point: Point,
    /// The dialog that makes all else inert.
    modal: Option<BlitzId>,
}

impl<'a> HitTest<'a> {
    fn new(mirror: &'a Mirror, dom: &'a Dom, point: Point) -> Self {
        let regions = mirror.hit_regions(dom);
        let modal = dom.modal_dialogs(mirror.document).last().and_then(|it| mirror.counterpart(it));
        Self { mirror, dom, regions, point, modal }
    }

    /// Front to back. An element comes once for each part of it that is hit.
    fn nodes(&self, counts: impl Fn(Part) -> bool) -> impl Iterator<Item = NodeId> {
        let near = self.regions.parts.iter().rev().filter(|it| it.0.contains(self.point));
        let parts = near.map(|it| it.1).filter(move |&it| counts(it));
        parts.flat_map(|part| self.shapes_hit(part).into_iter().chain(self.node_hit(part)))
    }

    /// Chromium leaves text and anonymous boxes out of a list of hits, though either can be the top one.
    fn is_listed(&self, part: Part) -> bool {
        let id = match part {
            Part::Text(_) => return false,
            Part::Background(id) => id,
            Part::LineBox(it) => it.holder,
            _ => return true,
        };
        self.mirror.blitz.get_node(id).is_some_and(|it| styled_owner(it).id == id)
    }

    /// `None` for an element with no box, or with one that a transform has flattened.
    fn point_in(&self, node: &Node) -> Option<Point> {
        let point = self.regions.to_viewport.get(&node.id)?.inverse() * self.point;
        point.is_finite().then_some(point)
    }

    /// An element, or text whose parent has no box.
    fn node_hit(&self, part: Part) -> Option<NodeId> {
        let node_of = |id| self.mirror.blitz.get_node(id);
        let mut text = None;
        let (owner, is_hit) = match part {
            Part::Backdrop(id) => (node_of(id)?, true),
            Part::Background(id) | Part::Replaced(id) => {
                let node = node_of(id)?;
                let is_hit = match boxes::cells_covered_by(node) {
                    Some(cells) => cells.into_iter().any(|it| self.is_on_box(it)),
                    None => self.is_on_box(node),
                };
                (styled_owner(node), is_hit)
            }
            Part::LineBox(it) | Part::Marker(it) | Part::InlineBackground(it) | Part::Text(it) => {
                let holder = node_of(it.holder)?;
                let point = self.point_in(holder)?;
                let unscrolled = point + boxes::scroll_offset(holder);
                let is_inside =
                    it.area.contains(unscrolled) && clips::is_in_overflow_clip(holder, point);
                let mut owner = styled_owner(node_of(it.owner)?);
                if let Part::Text(_) = part
                    && let Some((node, parent)) = boxless_text::at(holder, unscrolled)
                {
                    (text, owner) = (Some(node), parent);
                }
                (owner, is_inside && self.is_unclipped(holder))
            }
        };
        let is_hit = is_hit && takes_pointer(owner) && !self.is_inert(owner);
        self.mirror.original(text.unwrap_or(owner).id).filter(|_| is_hit)
    }

    fn is_on_box(&self, node: &Node) -> bool {
        self.point_in(node).is_some_and(|it| clips::is_in_border_edge(node, it))
            && self.is_unclipped(node)
    }

    fn area_hit(&self, image: NodeId) -> Option<NodeId> {
        let shown = self.mirror.blitz.get_node(self.mirror.counterpart(image)?)?;
        image_maps::area_at(self.dom, image, self.point_in(shown)?)
    }

    /// Those of an inline SVG, front to back.
    fn shapes_hit(&self, part: Part) -> Vec<NodeId> {
        let Part::Replaced(id) = part else { return Vec::new() };
        let picture = self.mirror.blitz.get_node(id);
        let reached = picture.filter(|it| self.is_unclipped(it) && !self.is_inert(it));
        let shapes = reached.and_then(|it| self.mirror.shapes_at(self.dom, it, self.point_in(it)?));
        shapes.unwrap_or_default()
    }

    /// The chain as far as the top layer, which escapes whatever is around it.
    fn within_layer<'n>(
        &self,
        node: &'n Node,
        next: impl Fn(&'n Node) -> Option<&'n Node>,
    ) -> impl Iterator<Item = &'n Node> {
        let top_layer = &self.regions.top_layer;
        std::iter::successors(Some(node), move |&it| {
            next(it).filter(|_| !top_layer.contains(&it.id))
        })
    }

    /// Overflow cuts only the boxes that it contains; `clip` and `clip-path` cut all descendants.
    fn is_unclipped(&self, node: &Node) -> bool {
        let shows_content =
            |it: &Node| self.point_in(it).is_some_and(|at| clips::is_in_overflow_clip(it, at));
        let shows_itself = |it: &Node| {
            let style = it.primary_styles().filter(|style| clips::has_own_clip(style));
            let clipped = style.and_then(|style| Some((style, self.point_in(it)?)));
            clipped.is_none_or(|(style, at)| clips::is_in_own_clip(it, &style, at))
        };
        self.within_layer(node, boxes::containing_block).skip(1).all(shows_content)
            && self.within_layer(node, |it| it.tree().get(it.parent?)).all(shows_itself)
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#inert-subtrees>
    fn is_inert(&self, node: &Node) -> bool {
        for around in boxes::inclusive_ancestors(node) {
            if around.attrs().is_some_and(|all| all.iter().any(|it| &*it.name.local == "inert")) {
                return true;
            }
            if Some(around.id) == self.modal {
                return false;
            }
        }
        self.modal.is_some()
    }
}

/// Each takes a point of the viewport, just after [`lay_out`](Self::lay_out).
impl Renderer {
    /// An element, or text whose parent in the flat tree has no box.
    pub fn node_at(&mut self, dom: &Dom, point: Point) -> Option<NodeId> {
        self.note_hit(dom, point);
        self.ask(|mirror| {
            let test = HitTest::new(mirror, dom, point);
            let top = test.nodes(|_| true).next()?;
            Some(test.area_hit(top).unwrap_or(top))
        })
    }

    /// Front to back.
    pub fn elements_at(&mut self, dom: &Dom, point: Point) -> Vec<NodeId> {
        self.note_hit(dom, point);
        let mut seen = FxHashSet::default();
        let elements = self.ask(|mirror| {
            let test = HitTest::new(mirror, dom, point);
            // Chromium makes an exception for a slot's own text.
            let text = test.nodes(|_| true).next().filter(|&it| dom.is_text(it));
            let slot =
                text.and_then(|it| dom.parent_element(it)).filter(|&it| dom.is_one_of(it, "slot"));
            let listed = slot.into_iter().chain(test.nodes(|it| test.is_listed(it)));
            Some(listed.filter(|&it| seen.insert(it)).collect())
        });
        elements.unwrap_or_default()
    }
}
