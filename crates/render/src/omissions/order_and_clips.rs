//! Blitz paints boxes in an order of its own, and clips them by rules of its own. This compares both
//! with CSS's, which the hit test has worked out, for the parts that are in view.

use blitz_dom::{Node, NodeId as BlitzId};
use rustc_hash::FxHashMap;
use style::computed_values::visibility::T as Visibility;
use vello_cpu::kurbo::Rect;

use super::Survey;
use super::effects::{has_background, is_the_pages_background};
use crate::boxes::{self, EVERYWHERE};
use crate::css::unsupported::Notice;
use crate::hit_test::painting_order::Part;
use crate::hit_test::regions::HitRegions;

const ORDER: Notice = "some boxes that overlap are painted in the wrong order";
const CUT_OFF: Notice =
    "what overflows a box is cut off if the box has an opacity, or clips in only one direction";
const UNCLIPPED: Notice = "a box with a `z-index` is painted outside a box that should clip it";

/// In pixels: an overlap or a cut that is thinner gets no notice.
const TOLERANCE: f64 = 3.0;
/// Parts are sorted into squares of this side, so that each is compared only with those near it.
const CELL: f64 = 64.0;

/// How Blitz paints a box.
#[derive(Clone, Copy)]
struct Painted {
    turn: usize,
    own_clip: Rect,
    content_clip: Rect,
}

/// A part that leaves ink.
#[derive(Clone, Copy)]
struct Ink {
    turn: usize,
    area: Rect,
    is_text: bool,
}

struct Comparison<'a> {
    regions: &'a HitRegions,
    painted: FxHashMap<BlitzId, Painted>,
}

fn is_thick(area: Rect) -> bool {
    area.size().min_side() > TOLERANCE
}

fn sticks_out(area: Rect, of: Rect) -> bool {
    is_thick(area) && !(of.area() > 0.0 && of.inset(TOLERANCE).contains_rect(area))
}

fn clipped_axes(node: &Node) -> [bool; 2] {
    if boxes::gives_overflow_to_viewport(node) { [false; 2] } else { boxes::clipped_axes(node) }
}

impl Comparison<'_> {
    fn in_viewport(&self, node: &Node, area: Rect) -> Option<Rect> {
        Some(self.regions.to_viewport.get(&node.id)?.transform_rect_bbox(area))
    }

    /// Goes as Blitz's `render_element` does.
    fn follow_paint(&mut self, node: &Node, mut clip: Rect) -> Option<()> {
        let border_box =
            self.in_viewport(node, boxes::border_box(node.element_data().map(|_| node)?))?;
        let style = node.primary_styles().filter(|it| it.get_effects().opacity > 0.0)?;
        if style.get_effects().opacity < 1.0 && style.get_effects().filter.0.is_empty() {
            clip = clip.intersect(border_box);
        }
        let content_clip = match clipped_axes(node) {
            [false, false] => clip,
            _ => clip.intersect(self.in_viewport(node, boxes::padding_box(node))?),
        };
        self.painted
            .insert(node.id, Painted { turn: self.painted.len(), own_clip: clip, content_clip });
        let context = node.stacking_context.as_ref();
        let below =
            context.into_iter().flat_map(|it| it.neg_z_hoisted_children()).map(|it| it.node_id);
        let above =
            context.into_iter().flat_map(|it| it.pos_z_hoisted_children()).map(|it| it.node_id);
        let children = node.paint_children.borrow();
        for child in below.chain(children.iter().flatten().copied()).chain(above) {
            node.tree().get(child).and_then(|child| self.follow_paint(child, content_clip));
        }
        Some(())
    }

    /// What CSS lets show of the content of `innermost`.
    fn proper_clip(&self, innermost: Option<&Node>) -> Rect {
        let containers = std::iter::successors(innermost, |it| boxes::containing_block(it));
        containers.fold(EVERYWHERE, |clip, container| {
            let [across, down] = clipped_axes(container);
            let edge = (across || down)
                .then(|| self.in_viewport(container, boxes::padding_box(container)));
            let Some(edge) = edge.flatten() else { return clip };
            let (x0, x1) = if across { (edge.x0, edge.x1) } else { (clip.x0, clip.x1) };
            let (y0, y1) = if down { (edge.y0, edge.y1) } else { (clip.y0, clip.y1) };
            clip.intersect(Rect { x0, y0, x1, y1 })
        })
    }
}

/// The box that paints the part, and whether it is text. `None` if the part leaves no ink.
fn painter_of(root: &Node, part: Part) -> Option<(&Node, bool)> {
    let (painter, owner) = match part {
        Part::Background(id) | Part::Replaced(id) => (id, id),
        Part::Text(it) => (it.holder, it.owner),
        _ => return None,
    };
    let (painter, style) = (root.tree().get(painter)?, root.tree().get(owner)?.primary_styles()?);
    let is_blank = matches!(part, Part::Background(_))
        && (!has_background(&style) || is_the_pages_background(painter));
    (style.clone_visibility() == Visibility::Visible && !is_blank)
        .then_some((painter, matches!(part, Part::Text(_))))
}

/// The ink so far, by the squares that it touches, with the last turn in each.
#[derive(Default)]
struct Canvas(FxHashMap<(i32, i32), (usize, Vec<Ink>)>);

impl Canvas {
    /// Takes the parts in CSS's order. Returns whether Blitz paints an earlier one over this one.
    fn add(&mut self, ink: Ink) -> bool {
        let span = |from: f64, to: f64| (from / CELL) as i32..=(to / CELL) as i32;
        let rows = span(ink.area.y0, ink.area.y1);
        let cells = rows.flat_map(|y| span(ink.area.x0, ink.area.x1).map(move |x| (x, y)));
        let covers = |earlier: &Ink| {
            earlier.turn > ink.turn
                && !(earlier.is_text && ink.is_text)
                && is_thick(earlier.area.intersect(ink.area))
        };
        for cell in cells {
            let (last_turn, all) = self.0.entry(cell).or_default();
            if *last_turn > ink.turn && all.iter().any(covers) {
                return true;
            }
            *last_turn = ink.turn.max(*last_turn);
            all.push(ink);
        }
        false
    }
}

pub(super) fn check(survey: &mut Survey, regions: &HitRegions, root: &Node) {
    let view = survey.mirror.viewport_size().to_rect();
    let mut comparison = Comparison { regions, painted: FxHashMap::default() };
    comparison.follow_paint(root, view);
    let (mut canvas, mut is_out_of_order) = (Canvas::default(), false);
    for &(bounds, part) in &regions.parts {
        let Some((node, is_text)) = painter_of(root, part) else { continue };
        let Some(painted) = comparison.painted.get(&node.id) else { continue };
        let (bounds, clip, innermost) = match is_text {
            // Letters seldom reach the top and the bottom of their font's box.
            true => (bounds.inflate(0.0, -bounds.height() / 5.0), painted.content_clip, Some(node)),
            false => (bounds, painted.own_clip, boxes::containing_block(node)),
        };
        let proper = bounds.intersect(view).intersect(comparison.proper_clip(innermost));
        let area = bounds.intersect(clip);
        if sticks_out(proper, area) {
            survey.note_over(CUT_OFF, root, |_| view);
        }
        if sticks_out(area, proper) {
            survey.note_over(UNCLIPPED, root, |_| view);
        }
        if is_thick(area) && !is_out_of_order {
            is_out_of_order = canvas.add(Ink { turn: painted.turn, area, is_text });
        }
    }
    if is_out_of_order {
        survey.note_over(ORDER, root, |_| view);
    }
}
