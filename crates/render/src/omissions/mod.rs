//! Finds what a page asks for and does not get from layout, paint or the hit test, so that the user
//! can be told. Nothing is looked for until a picture, a measure or a hit could show it.

mod displaced;
mod effects;
mod flow;
mod marked;
mod svg;
mod tables;

use std::cell::OnceCell;

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::Dom;
use style::computed_values::visibility::T as Visibility;
use style::properties::ComputedValues;
use vello_cpu::kurbo::{Point, Rect};

use crate::boxes::{self, EVERYWHERE};
use crate::css::markers;
use crate::css::unsupported::{Notice, Reach};
use crate::layout::empty_lines::has_no_size;
use crate::mirror::Mirror;

pub(crate) const ANIMATED_SVG_IMAGE: Notice = "an SVG that is used as an image stands still";
pub(crate) const VIEW_TRANSITION_IN_IFRAME: Notice =
    "a view transition within an iframe does not fade";
pub(crate) const VIEW_TRANSITION: Notice =
    "a view transition is a cross-fade of the whole page, and only its duration can be styled";
const TOO_DEEP: Notice = "elements nested more than 512 deep are not laid out";

/// Past this many of one kind, the kind counts as being everywhere.
const MOST_OF_A_KIND: usize = 64;

struct Finding {
    notice: Notice,
    node: BlitzId,
    /// The part of the viewport that is, or should be, the box's.
    area: Rect,
}

/// For each [`Reach`]. They last until the next layout or scroll.
#[derive(Default)]
pub(crate) struct Findings([OnceCell<Vec<Finding>>; 3]);

/// One walk over the displayed elements.
struct Survey<'a> {
    mirror: &'a Mirror,
    reach: Reach,
    found: Vec<Finding>,
}

impl Survey<'_> {
    fn visit(&mut self, node: &Node) {
        let Some(style) = node.element_data().and_then(|_| node.primary_styles()) else { return };
        if style.clone_display().is_none() {
            // A container query may be what should have shown it.
            let lost = markers::lost_rules(&style).filter(|_| self.reach == Reach::Flow);
            return lost.into_iter().for_each(|notice| self.note_if(true, notice, node));
        }
        match self.reach {
            Reach::Paint if style.get_effects().opacity == 0.0 => return,
            Reach::Paint if style.clone_visibility() != Visibility::Visible => {}
            _ => self.check(node, &style),
        }
        if !boxes::is_replaced(node) {
            boxes::children(node).for_each(|child| self.visit(child));
        }
    }

    fn check(&mut self, node: &Node, style: &ComputedValues) {
        marked::check(self, node, style);
        match self.reach {
            Reach::Paint => {
                effects::check(self, node, style);
                svg::check_paint(self, node);
            }
            Reach::Place => {
                displaced::check(self, node, style);
                svg::check_place(self, node);
            }
            Reach::Flow => {
                flow::check(self, node, style);
                tables::check_flow(self, node, style);
            }
        }
    }

    fn note_if(&mut self, is_omitted: bool, notice: Notice, node: &Node) {
        if is_omitted {
            self.note_over(notice, node, |area| area);
        }
    }

    /// `widen` is given the area that the box has.
    fn note_over(&mut self, notice: Notice, node: &Node, widen: impl FnOnce(Rect) -> Rect) {
        let count = self.found.iter().filter(|it| it.notice == notice).count();
        let most = if self.reach == Reach::Paint { 0 } else { MOST_OF_A_KIND };
        let area = match self.reach {
            _ if count > most => return,
            Reach::Place | Reach::Flow if count == most => EVERYWHERE,
            _ => widen(area_around(self.mirror, node)),
        };
        if self.reach != Reach::Paint || area.overlaps(self.mirror.viewport_size().to_rect()) {
            self.found.push(Finding { notice, node: node.id, area });
        }
    }
}

fn attribute_of<'a>(node: &'a Node, name: &str) -> Option<&'a str> {
    node.attrs()?.iter().find(|it| &*it.name.local == name).map(|it| it.value.as_str())
}

fn parent_of(node: &Node) -> Option<&Node> {
    boxes::inclusive_ancestors(node).nth(1).filter(|it| it.element_data().is_some())
}

fn has_own_text(node: &Node) -> bool {
    boxes::children(node).filter_map(Node::text_data).any(|it| !it.content.trim().is_empty())
}

fn has_descendant(node: &Node, test: &impl Fn(&Node) -> bool) -> bool {
    boxes::children(node).any(|child| test(child) || has_descendant(child, test))
}

/// In the viewport: the node's border box, or that of the nearest element that has one.
fn area_around(mirror: &Mirror, node: &Node) -> Rect {
    let has_box = |it: &&Node| {
        let is_shown = |style: &ComputedValues| {
            !style.clone_display().is_contents() && !style.clone_display().is_none()
        };
        it.element_data().is_some()
            && it.primary_styles().is_some_and(|style| is_shown(&style))
            && !boxes::is_inline_box(it)
            && !boxes::is_row_or_row_group(it)
    };
    let holder = boxes::inclusive_ancestors(node).find(has_box);
    holder
        .map_or(EVERYWHERE, |it| mirror.to_viewport(it).transform_rect_bbox(boxes::border_box(it)))
}

impl Findings {
    /// `finish` is given the root, for what cannot be told from one element.
    fn of_reach(
        &self,
        mirror: &Mirror,
        reach: Reach,
        finish: impl FnOnce(&mut Survey, &Node),
    ) -> &[Finding] {
        self.0[reach as usize].get_or_init(|| {
            let mut survey = Survey { mirror, reach, found: Vec::new() };
            if let Some(root) = mirror.blitz.try_root_element() {
                survey.visit(root);
                finish(&mut survey, root);
            }
            survey.found
        })
    }

    fn misplaced(
        &self,
        mirror: &Mirror,
        dom: &Dom,
        matters: impl Fn(&Finding) -> bool,
    ) -> Vec<Notice> {
        let all = self
            .of_reach(mirror, Reach::Place, |survey, _| displaced::check_top_layer(survey, dom));
        all.iter().filter(|finding| matters(finding)).map(|finding| finding.notice).collect()
    }

    /// Those that begin above a line of the viewport, which is seldom needed and so is put off.
    pub(crate) fn for_flow_above(
        &self,
        mirror: &Mirror,
        bottom: impl FnOnce() -> f64,
    ) -> Vec<Notice> {
        let all = self.of_reach(mirror, Reach::Flow, |survey, root| {
            survey.note_if(mirror.is_cut_short, TOO_DEEP, root)
        });
        let bottom = if all.is_empty() { 0.0 } else { bottom() };
        all.iter()
            .filter(|finding| finding.area.y0 <= bottom)
            .map(|finding| finding.notice)
            .collect()
    }

    pub(crate) fn for_picture(&self, mirror: &Mirror, dom: &Dom) -> Vec<Notice> {
        let view = mirror.viewport_size().to_rect();
        let painted = self.of_reach(mirror, Reach::Paint, |_, _| ());
        // For a `<foreignObject>`, a picture has a notice of its own.
        let is_seen = |it: &Finding| it.area.overlaps(view) && it.notice != svg::NO_BOXES;
        let mut notices: Vec<_> = painted.iter().map(|finding| finding.notice).collect();
        notices.extend(self.misplaced(mirror, dom, is_seen));
        notices.extend(self.for_flow_above(mirror, || view.y1));
        notices
    }

    pub(crate) fn for_size(&self, mirror: &Mirror, node: &Node) -> Vec<Notice> {
        let mut notices = self.for_flow_above(mirror, || area_around(mirror, node).y1);
        notices.extend(has_no_size(node).then_some(flow::EMPTY_BLOCK));
        let is_foreign =
            !mirror.pictures.is_empty() && boxes::inclusive_ancestors(node).any(svg::is_foreign);
        notices.extend(is_foreign.then_some(svg::NO_BOXES));
        notices
    }

    pub(crate) fn for_place(&self, mirror: &Mirror, dom: &Dom, node: &Node) -> Vec<Notice> {
        let holds_node = |finding: &Finding| {
            finding.area == EVERYWHERE
                || boxes::inclusive_ancestors(node).any(|around| around.id == finding.node)
        };
        self.misplaced(mirror, dom, holds_node)
    }

    pub(crate) fn for_hit(&self, mirror: &Mirror, dom: &Dom, point: Point) -> Vec<Notice> {
        self.misplaced(mirror, dom, |finding| finding.area.contains(point))
    }
}
