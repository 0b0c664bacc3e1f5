//! Which elements lie under a point: the painting order, read from the front.
//!
//! <https://drafts.csswg.org/cssom-view/#dom-document-elementsfrompoint>

mod boxless_text;
mod clips;
mod image_maps;
pub(crate) mod painting_order;
pub(crate) mod regions;
mod svg_shapes;

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};
use rustc_hash::FxHashSet;
use style::computed_values::pointer_events::T as PointerEvents;
use style::computed_values::visibility::T as Visibility;
use vello_cpu::kurbo::Point;

use self::painting_order::Part;
use self::regions::HitRegions;
use self::svg_shapes::shapes_at;
use crate::boxes;
use crate::mirror::Mirror;

/// The element or pseudo-element that a box belongs to. Only those have styles that are kept fresh.
fn styled_owner(node: &Node) -> &Node {
    let parent = boxes::inclusive_ancestors(node).nth(1).filter(|_| node.is_anonymous());
    parent.filter(|it| ![it.before(), it.after()].contains(&Some(node.id))).unwrap_or(node)
}

/// Whether its style lets the pointer find it.
fn takes_pointer(node: &Node) -> bool {
    node.primary_styles().is_some_and(|it| {
        it.clone_visibility() == Visibility::Visible
            && it.clone_pointer_events() != PointerEvents::None
    })
}

pub(crate) struct HitTest<'a> {
    mirror: &'a Mirror,
    dom: &'a Dom,
    regions: &'a HitRegions,
    point: Point,
    /// The dialog that makes all else inert.
    modal: Option<BlitzId>,
}

impl<'a> HitTest<'a> {
    pub(crate) fn new(
        mirror: &'a Mirror,
        regions: &'a HitRegions,
        dom: &'a Dom,
        point: Point,
    ) -> Self {
        let modal = dom.modal_dialogs(mirror.document).last().and_then(|it| mirror.counterpart(it));
        Self { mirror, dom, regions, point, modal }
    }

    /// An element, or text whose parent in the flat tree has no box.
    pub(crate) fn top_node(&self) -> Option<NodeId> {
        let top = self.nodes(|_| true).next()?;
        Some(self.area_hit(top).unwrap_or(top))
    }

    /// Front to back.
    pub(crate) fn elements(&self) -> Vec<NodeId> {
        let dom = self.dom;
        // Chromium makes an exception for a slot's own text.
        let text = self.nodes(|_| true).next().filter(|&node| dom.is_text(node));
        let parent = text.and_then(|text| dom.parent_element(text));
        let slot = parent.filter(|&parent| dom.is_one_of(parent, "slot"));
        let listed = slot.into_iter().chain(self.nodes(|part| self.is_listed(part)));
        let mut seen = FxHashSet::default();
        listed.filter(|&element| seen.insert(element)).collect()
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
        let shown = self.mirror.shown(image)?;
        image_maps::area_at(self.dom, image, self.point_in(shown)?)
    }

    /// Those of an inline SVG, front to back.
    fn shapes_hit(&self, part: Part) -> Vec<NodeId> {
        let Part::Replaced(id) = part else { return Vec::new() };
        let picture = self.mirror.blitz.get_node(id);
        let reached = picture.filter(|it| self.is_unclipped(it) && !self.is_inert(it));
        let shapes =
            reached.and_then(|it| shapes_at(self.mirror, self.dom, it, self.point_in(it)?));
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
