//! An element's content as the user sees it: paragraphs, in which a caret can stand between any two units.

use std::cmp::Ordering;

use jsloop_dom::{Dom, NodeId, Point};
use jsloop_render::Renderer;
use unicode_segmentation::UnicodeSegmentation;

use crate::agent::Scope;
use crate::html::input::aiming::for_input;
use crate::html::rendering::update::laid_out;

/// A caret cannot go into these.
const ATOMS: &str =
    "audio button canvas embed hr iframe img input meter object progress select textarea video";
pub(super) const OBJECT: char = '\u{fffc}';

/// A character, a run of spaces that shows as one, or an element that is taken whole.
pub(super) struct Unit {
    pub(super) start: Point,
    pub(super) end: Point,
    pub(super) first: char,
}

pub(super) struct Paragraph {
    pub(super) block: NodeId,
    pub(super) units: Vec<Unit>,
    /// The last point that belongs to it.
    pub(super) limit: Point,
    /// What is past the `<br>` or the newline that ends it, if one does.
    pub(super) past_break: Option<Point>,
    pub(super) keeps_spaces: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Caret {
    pub(super) paragraph: usize,
    /// How many of its units come before.
    pub(super) unit: usize,
}

/// It has at least one paragraph.
pub(super) struct Flow {
    pub(super) root: NodeId,
    pub(super) paragraphs: Vec<Paragraph>,
}

/// An element whose children are being read.
struct Open {
    element: NodeId,
    next: Option<NodeId>,
    index: u32,
    block: NodeId,
    /// The value of `white-space-collapse`.
    white_space: String,
}

struct Reader<'a> {
    dom: &'a Dom,
    renderer: &'a mut Renderer,
    paragraphs: Vec<Paragraph>,
    units: Vec<Unit>,
    /// Whether the last unit is a space that is dropped if the line ends there.
    ends_in_space: bool,
}

impl Reader<'_> {
    fn open(&mut self, element: NodeId, block: NodeId) -> Open {
        let white_space = self.renderer.resolved_value(element, "", "white-space-collapse");
        Open { element, next: self.dom[element].first_child, index: 0, block, white_space }
    }

    fn end_paragraph(&mut self, within: &Open, limit: Point, past_break: Option<Point>) {
        if std::mem::take(&mut self.ends_in_space) {
            self.units.pop();
        }
        let keeps_spaces = matches!(&*within.white_space, "preserve" | "break-spaces");
        let units = std::mem::take(&mut self.units);
        self.paragraphs.push(Paragraph {
            block: within.block,
            units,
            limit,
            past_break,
            keeps_spaces,
        });
    }

    fn read_text(&mut self, node: NodeId, within: &Open) {
        let mut offset = 0;
        for grapheme in self.dom.data(node).unwrap_or_default().graphemes(true) {
            let (start, first) = ((node, offset), grapheme.chars().last().filter(|it| *it == '\n'));
            offset += grapheme.encode_utf16().count() as u32;
            let (end, first) = ((node, offset), first.or(grapheme.chars().next()).unwrap_or(' '));
            let is_collapsed = first.is_ascii_whitespace()
                && !matches!(&*within.white_space, "preserve" | "break-spaces");
            if first == '\n' && within.white_space != "collapse" {
                self.end_paragraph(within, start, Some(end));
            } else if !is_collapsed || !(self.ends_in_space || self.units.is_empty()) {
                self.units.push(Unit { start, end, first: if is_collapsed { ' ' } else { first } });
                self.ends_in_space = is_collapsed;
            } else if let Some(space) = self.units.last_mut().filter(|it| it.end == start) {
                space.end = end;
            }
        }
    }

    /// Returns the element, if its children are to be read.
    fn read_element(&mut self, element: NodeId, within: &Open, root: NodeId) -> Option<Open> {
        let (dom, display) = (self.dom, self.renderer.resolved_value(element, "", "display"));
        let [start, end] = [within.index - 1, within.index].map(|index| (within.element, index));
        let is_block = !display.starts_with("inline") && !matches!(&*display, "contents" | "ruby");
        let is_island = dom.is_editable_content(root) && !dom.is_editable_content(element);
        if matches!(&*display, "" | "none") {
            return None;
        } else if dom.is_one_of(element, "br") {
            self.end_paragraph(within, start, Some(end));
            return None;
        } else if is_block && !self.units.is_empty() {
            self.end_paragraph(within, start, None);
        }
        if !is_island && !dom.is_one_of(element, ATOMS) && dom.element(element)?.is_html() {
            return Some(self.open(element, if is_block { element } else { within.block }));
        }
        self.units.push(Unit { start, end, first: OBJECT });
        self.ends_in_space = false;
        if is_block {
            self.end_paragraph(within, end, None);
        }
        None
    }

    fn read(mut self, root: NodeId) -> Flow {
        let mut path = vec![self.open(root, root)];
        while let Some(mut within) = path.pop() {
            let Some(node) = within.next else {
                let is_all_empty = path.is_empty() && self.paragraphs.is_empty();
                let is_empty_item =
                    within.index == 0 && self.dom.is_one_of(within.element, "li td th");
                if within.block == within.element
                    && (!self.units.is_empty() || is_all_empty || is_empty_item)
                {
                    self.end_paragraph(&within, (within.element, within.index), None);
                }
                continue;
            };
            (within.next, within.index) = (self.dom[node].next_sibling, within.index + 1);
            if self.dom.is_text(node) {
                self.read_text(node, &within);
            }
            let inner = self.dom.is_element(node).then(|| self.read_element(node, &within, root));
            path.extend([within].into_iter().chain(inner.flatten()));
        }
        Flow { root, paragraphs: self.paragraphs }
    }
}

impl Flow {
    pub(super) fn of(scope: &Scope, root: NodeId) -> Self {
        for_input(scope, || {
            let (mut renderer, dom) = (laid_out(scope), scope.dom());
            let (paragraphs, units) = (Vec::new(), Vec::new());
            Reader { dom: &dom, renderer: &mut renderer, paragraphs, units, ends_in_space: false }
                .read(root)
        })
    }

    pub(super) fn paragraph(&self, caret: Caret) -> &Paragraph {
        &self.paragraphs[caret.paragraph]
    }

    pub(super) fn caret_at(&self, dom: &Dom, point: Point) -> Caret {
        let is_before = |it: &Paragraph| dom.compare_points(it.limit, point) == Ordering::Less;
        let paragraph = self.paragraphs.partition_point(is_before).min(self.paragraphs.len() - 1);
        let has_begun = |it: &Unit| dom.compare_points(it.start, point) == Ordering::Less;
        Caret { paragraph, unit: self.paragraphs[paragraph].units.partition_point(has_begun) }
    }

    /// Of the points that it could be at, the one at the end of what comes before.
    pub(super) fn point(&self, caret: Caret) -> Point {
        let before = caret.unit.checked_sub(1).map(|it| self.paragraph(caret).units[it].end);
        before.unwrap_or_else(|| self.point_onward(caret))
    }

    /// The one at the start of what comes next.
    pub(super) fn point_onward(&self, caret: Caret) -> Point {
        let Paragraph { units, limit, .. } = self.paragraph(caret);
        units.get(caret.unit).map(|it| it.start).or(units.last().map(|it| it.end)).unwrap_or(*limit)
    }

    pub(super) fn paragraph_end(&self, paragraph: usize, is_forward: bool) -> Caret {
        Caret {
            paragraph,
            unit: if is_forward { self.paragraphs[paragraph].units.len() } else { 0 },
        }
    }

    pub(super) fn end(&self, is_forward: bool) -> Caret {
        self.paragraph_end(if is_forward { self.paragraphs.len() - 1 } else { 0 }, is_forward)
    }

    /// The next caret that way, with the first character of what is passed.
    pub(super) fn step(
        &self,
        Caret { paragraph, unit }: Caret,
        is_forward: bool,
    ) -> Option<(Caret, char)> {
        let step = if is_forward { 1 } else { -1 };
        let passed = if is_forward { Some(unit) } else { unit.checked_sub(1) };
        if let Some(passed) = passed.and_then(|it| self.paragraphs[paragraph].units.get(it)) {
            return Some((Caret { paragraph, unit: unit.checked_add_signed(step)? }, passed.first));
        }
        let next = paragraph.checked_add_signed(step).filter(|it| *it < self.paragraphs.len())?;
        Some((self.paragraph_end(next, !is_forward), '\n'))
    }

    /// Goes on for as long as the characters pass the test.
    pub(super) fn pass(
        &self,
        mut caret: Caret,
        is_forward: bool,
        test: impl Fn(char) -> bool,
    ) -> Caret {
        while let Some((next, _)) = self.step(caret, is_forward).filter(|it| test(it.1)) {
            caret = next;
        }
        caret
    }

    /// Passes the end of a paragraph, or else any spaces and then a word or a run of punctuation.
    pub(super) fn past_word(&self, caret: Caret, is_forward: bool) -> Caret {
        if let Some((next, '\n')) = self.step(caret, is_forward) {
            return next;
        }
        let caret = self.pass(caret, is_forward, |it| it.is_whitespace() && it != '\n');
        let is_word = self.step(caret, is_forward).is_some_and(|it| is_in_word(it.1));
        self.pass(caret, is_forward, |it| !it.is_whitespace() && is_in_word(it) == is_word)
    }
}

pub(super) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '\'' | '’')
}
