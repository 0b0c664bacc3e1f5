//! Which elements lie under a point: the painting order, read from the front.
//!
//! <https://drafts.csswg.org/cssom-view/#dom-document-elementsfrompoint>

mod boxless_text;
mod image_maps;
pub(crate) mod regions;
mod svg_shapes;

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};
use rustc_hash::FxHashSet;
use style::computed_values::pointer_events::T as PointerEvents;
use style::computed_values::visibility::T as Visibility;
use vello_cpu::kurbo::Point;

use self::regions::HitRegions;
use self::svg_shapes::shapes_at;
use crate::boxes::{self, styled_owner};
use crate::compositor::depth::SAME_DEPTH;
use crate::mirror::Mirror;
use crate::outlines::{RoundedBox, clip_path, clip_rect, has_mask, overflow_clip};
use crate::painting_order::Part;
use crate::svg::pictures::Pictures;
use crate::transforms::{hides_its_back, parent_in_3d, preserves_3d};

/// Whether its style lets the pointer find it.
fn takes_pointer(node: &Node) -> bool {
    node.primary_styles().is_some_and(|it| {
        it.clone_visibility() == Visibility::Visible
            && it.clone_pointer_events() != PointerEvents::None
    })
}

fn is_in_border_edge(node: &Node, point: Point) -> bool {
    let edge =
        node.primary_styles().map(|it| RoundedBox::border_edge(boxes::border_box(node), &it));
    edge.is_some_and(|it| it.contains(point))
}

fn is_in_overflow_clip(node: &Node, point: Point) -> bool {
    overflow_clip(node, boxes::border_box(node)).is_none_or(|it| it.contains(point))
}

/// A mask cuts hits at the border box, whatever its picture.
fn is_in_own_clip(node: &Node, point: Point) -> bool {
    let Some(style) = node.primary_styles() else { return true };
    let whole = boxes::border_box(node);
    clip_rect(&style, whole).is_none_or(|it| it.contains(point))
        && clip_path(node, &style, whole).is_none_or(|it| it.contains(point))
        && (!has_mask(&style) || whole.contains(point))
}

pub(crate) struct HitTest<'a> {
    mirror: &'a Mirror,
    dom: &'a Dom,
    regions: &'a HitRegions,
    pictures: &'a Pictures,
    point: Point,
    /// The dialog that makes all else inert.
    modal: Option<BlitzId>,
}

impl<'a> HitTest<'a> {
    pub(crate) fn new(
        mirror: &'a Mirror,
        regions: &'a HitRegions,
        pictures: &'a Pictures,
        dom: &'a Dom,
        point: Point,
    ) -> Self {
        let modal = dom.modal_dialogs(mirror.document).last().and_then(|it| mirror.counterpart(it));
        Self { mirror, dom, regions, pictures, point, modal }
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
        let parts = near.map(|it| it.1).filter(|&it| counts(it));
        let mut parts: Vec<_> = parts.map(|part| (part, self.depth_of(part))).collect();
        let context = |it: &(Part, Option<(BlitzId, i64)>)| it.1.map(|it| it.0);
        for neighbours in parts.chunk_by_mut(|a, b| context(a) == context(b)) {
            neighbours.sort_by_key(|it| it.1.map(|it| it.1));
        }
        let parts = parts.into_iter().map(|it| it.0);
        parts.flat_map(|part| self.shapes_hit(part).into_iter().chain(self.node_hit(part)))
    }

    /// The outermost 3D rendering context that the part is in, and how far away it is in that.
    fn depth_of(&self, part: Part) -> Option<(BlitzId, i64)> {
        let node = self.mirror.blitz.get_node(part.holder())?;
        let around: Vec<_> = self.within_layer(node, boxes::containing_block).collect();
        let context = around.iter().rposition(|it| preserves_3d(it))?;
        let plane = around[..context].iter().rfind(|it| !preserves_3d(it)).unwrap_or(&node);
        let nearness = self.regions.to_viewport.get(&plane.id)?.nearness()?.at(self.point);
        Some((around[context].id, (-nearness / SAME_DEPTH).round() as i64))
    }

    /// Whether it, or a box on whose plane it lies, is turned away and hides its back.
    fn is_turned_away(&self, node: &Node) -> bool {
        let shows_back =
            |it: &Node| self.regions.to_viewport.get(&it.id).is_some_and(|it| it.shows_back());
        let on_plane = |it: &'_ Node| !parent_in_3d(it).is_some_and(preserves_3d);
        let mut is_carried = true;
        self.within_layer(node, boxes::containing_block).any(|it| {
            let is_hidden = is_carried && hides_its_back(it) && shows_back(it);
            is_carried = on_plane(it) || self.mirror.own_transform(it).is_none();
            is_hidden
        })
    }

    /// Chromium leaves text and anonymous boxes out of a list of hits, though either can be the top one.
    fn is_listed(&self, part: Part) -> bool {
        let id = match part {
            Part::Text(..) => return false,
            Part::Background(id) => id,
            Part::LineBox(it) => it.holder,
            _ => return true,
        };
        self.mirror.blitz.get_node(id).is_some_and(|it| styled_owner(it).id == id)
    }

    /// `None` for an element with no box, or with one that a transform has flattened.
    fn point_in(&self, node: &Node) -> Option<Point> {
        self.regions.to_viewport.get(&node.id)?.point_seen_at(self.point)
    }

    /// An element, or text whose parent has no box.
    fn node_hit(&self, part: Part) -> Option<NodeId> {
        let node_of = |id| self.mirror.blitz.get_node(id);
        let mut text = None;
        let (owner, is_hit) = match part {
            Part::Backdrop(id) => (node_of(id)?, true),
            Part::Outline(_) => return None,
            Part::Background(id) | Part::Replaced(id) => {
                let node = node_of(id)?;
                let is_hit = match boxes::cells_covered_by(node) {
                    Some(cells) => cells.into_iter().any(|it| self.is_on_box(it)),
                    None => self.is_on_box(node),
                };
                (styled_owner(node), is_hit)
            }
            Part::LineBox(it)
            | Part::Marker(it)
            | Part::InlineBox(it, _)
            | Part::InlineBackground(it)
            | Part::Text(it, _) => {
                let holder = node_of(it.holder)?;
                let point = self.point_in(holder)?;
                let unscrolled = point + boxes::scroll_offset(holder);
                let is_inside = it.area.contains(unscrolled) && is_in_overflow_clip(holder, point);
                let mut owner = styled_owner(node_of(it.owner)?);
                if let Part::Text(..) = part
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
        self.point_in(node).is_some_and(|it| is_in_border_edge(node, it)) && self.is_unclipped(node)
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
        let shapes = reached
            .and_then(|it| shapes_at(self.mirror, self.pictures, self.dom, it, self.point_in(it)?));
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
            |it: &Node| self.point_in(it).is_some_and(|at| is_in_overflow_clip(it, at));
        let shows_itself = |it: &Node| self.point_in(it).is_none_or(|at| is_in_own_clip(it, at));
        self.within_layer(node, boxes::containing_block).skip(1).all(shows_content)
            && self.within_layer(node, |it| it.tree().get(it.parent?)).all(shows_itself)
            && !self.is_turned_away(node)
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
