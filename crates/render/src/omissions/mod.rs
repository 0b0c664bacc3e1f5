//! Finds what a page asks for and does not get from layout, paint or the hit test, so that the user
//! can be told. Nothing is looked for until a picture, a measure or a hit could show it.

mod displaced;
mod effects;
mod flow;
pub(crate) mod markers;
mod order_and_clips;
mod svg;
mod tables;
mod unsupported;

use std::cell::OnceCell;

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId};
use style::computed_values::visibility::T as Visibility;
use style::properties::ComputedValues;
use vello_cpu::kurbo::{Point, Rect};

pub(crate) use self::svg::of_image;
use crate::empty_lines::has_no_size;
use crate::hit_test::EVERYWHERE;
use crate::mirror::Mirror;
use crate::{Renderer, boxes};

pub(crate) type Notice = &'static str;

pub(crate) const ANIMATED_BACKGROUND: Notice =
    "an animated image in CSS shows only its first frame";
const TOO_DEEP: Notice = "elements nested more than 512 deep are not laid out";

const RESOLVED_BY_LAYOUT: [&str; 8] =
    ["width", "height", "inline-size", "block-size", "top", "right", "bottom", "left"];

/// Past this many of one kind, the kind counts as being everywhere.
const MOST_OF_A_KIND: usize = 64;

/// What an omission can make wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// How the box looks.
    Paint,
    /// Where the box and those in it are, or where they are hit.
    Place,
    /// The box's size, and so the place of all that comes below.
    Flow,
}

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
        markers::check(self, node, style);
        match self.reach {
            Reach::Paint => {
                effects::check(self, node, style);
                tables::check_paint(self, node, style);
                svg::check_paint(self, node);
            }
            Reach::Place => {
                displaced::check(self, node, style);
                svg::check_places(self, node);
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
            _ => widen(self.mirror.area_around(node)),
        };
        if self.reach != Reach::Paint || area.overlaps(self.mirror.viewport_size().to_rect()) {
            self.found.push(Finding { notice, node: node.id, area });
        }
    }
}

fn tag_of(node: &Node) -> &str {
    node.element_data().map_or("", |it| &it.name.local)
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

impl Mirror {
    /// `finish` is given the root, for what cannot be told from one element.
    fn findings(&self, reach: Reach, finish: impl FnOnce(&mut Survey, &Node)) -> &[Finding] {
        self.findings.0[reach as usize].get_or_init(|| {
            let mut survey = Survey { mirror: self, reach, found: Vec::new() };
            if let Some(root) = self.blitz.try_root_element() {
                survey.visit(root);
                finish(&mut survey, root);
            }
            survey.found
        })
    }

    /// In the viewport: the node's border box, or that of the nearest element that has one.
    fn area_around(&self, node: &Node) -> Rect {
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
        holder.map_or(EVERYWHERE, |it| {
            self.to_viewport(it).transform_rect_bbox(boxes::border_box(it))
        })
    }

    fn omissions_from_places(&self, dom: &Dom, matters: impl Fn(&Finding) -> bool) -> Vec<Notice> {
        let all = self.findings(Reach::Place, |survey, _| displaced::check_top_layer(survey, dom));
        all.iter().filter(|it| matters(it)).map(|it| it.notice).collect()
    }

    /// Those that begin above a line of the viewport, which is seldom needed and so is put off.
    fn omissions_from_flow(&self, bottom: impl FnOnce() -> f64) -> Vec<Notice> {
        let all = self.findings(Reach::Flow, |survey, root| {
            survey.note_if(self.is_cut_short, TOO_DEEP, root)
        });
        let bottom = if all.is_empty() { 0.0 } else { bottom() };
        all.iter().filter(|it| it.area.y0 <= bottom).map(|it| it.notice).collect()
    }

    pub(crate) fn omissions_from_picture(&self, dom: &Dom) -> Vec<Notice> {
        let view = self.viewport_size().to_rect();
        let painted =
            self.findings(Reach::Paint, |survey, root| order_and_clips::check(survey, dom, root));
        let is_seen = |it: &Finding| it.area.overlaps(view) && !displaced::is_of_hits(it.notice);
        let mut notices: Vec<_> = painted.iter().map(|it| it.notice).collect();
        notices.extend(self.omissions_from_places(dom, is_seen));
        notices.extend(self.omissions_from_flow(|| view.y1));
        notices
    }

    fn omissions_from_size(&self, node: &Node) -> Vec<Notice> {
        let mut notices = self.omissions_from_flow(|| self.area_around(node).y1);
        notices.extend(has_no_size(node).then_some(flow::EMPTY_BLOCK));
        notices
    }
}

impl Renderer {
    /// The pointer and the focus go by the layout that there is, so a wrong flow does not mislead
    /// them as it does a script. Returns the last setting.
    pub fn set_asking_for_input(&mut self, is_for_input: bool) -> bool {
        std::mem::replace(&mut self.is_asking_for_input, is_for_input)
    }

    fn note(&mut self, find: impl FnOnce(&Mirror) -> Option<Vec<Notice>>) {
        let notices = self.ask(|mirror| find(mirror));
        self.omissions.extend(notices.into_iter().flatten());
    }

    /// Notes what may have made the element's size wrong.
    pub(crate) fn note_size(&mut self, element: NodeId) {
        if !self.is_asking_for_input {
            self.note(|mirror| {
                Some(
                    mirror
                        .omissions_from_size(mirror.blitz.get_node(mirror.counterpart(element)?)?),
                )
            });
        }
    }

    /// Notes what may have made the element's size or place wrong.
    pub(crate) fn note_measure(&mut self, dom: &Dom, element: NodeId) {
        let Some(shown) = dom.composed_ancestors(element).find(|&it| self.is_showing(it)) else {
            return;
        };
        self.note_size(shown);
        self.note(|mirror| {
            let node = mirror.blitz.get_node(mirror.counterpart(shown)?)?;
            let holds_it = |it: &Finding| {
                it.area == EVERYWHERE
                    || boxes::inclusive_ancestors(node).any(|around| around.id == it.node)
            };
            Some(
                mirror.omissions_from_places(dom, |it| {
                    !displaced::is_of_hits(it.notice) && holds_it(it)
                }),
            )
        });
    }

    /// Notes what may have made one of the element's computed values wrong.
    pub(crate) fn note_style(&mut self, element: NodeId, property: &str) {
        if RESOLVED_BY_LAYOUT.contains(&property) {
            self.note_size(element);
        }
        self.note(|mirror| {
            let style = mirror.blitz.get_node(mirror.counterpart(element)?)?.primary_styles()?;
            Some(vec![markers::lost_rules(&style)?])
        });
    }

    /// Notes what may have put the wrong element under a point.
    pub(crate) fn note_hit(&mut self, dom: &Dom, point: Point) {
        self.note(|mirror| Some(mirror.omissions_from_places(dom, |it| it.area.contains(point))));
        if !self.is_asking_for_input {
            self.note(|mirror| Some(mirror.omissions_from_flow(|| point.y)));
        }
    }
}
