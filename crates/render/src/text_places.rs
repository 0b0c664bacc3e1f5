//! Where a text node's characters are in the lines that show them.
//!
//! Blitz keeps no record of that. The text of a box's lines is its nodes' text with spaces collapsed,
//! case changed and markers added, so the two are read side by side.

use std::collections::hash_map::Entry;

use blitz_dom::{Node, NodeId as BlitzId};
use jsloop_dom::{Dom, NodeId, Point as TreePoint};
use parley::{Affinity, Cursor, Selection};
use rustc_hash::FxHashMap;
use vello_cpu::kurbo::{Point, Rect};

use crate::boxes::{self, Lines};
use crate::matrix::Matrix;
use crate::mirror::Mirror;

/// A text node, a `<br>` or the start of an inline element, with a place in the lines' text for each of its offsets.
struct Span {
    node: Option<NodeId>,
    places: Vec<usize>,
}

/// Worked out for each box as it is needed.
pub(crate) struct TextPlaces<'a> {
    mirror: &'a Mirror,
    dom: &'a Dom,
    spans: FxHashMap<BlitzId, Vec<Span>>,
}

fn collect<'a>(node: &'a Node, texts: &mut Vec<(&'a Node, &'a str)>) {
    for child in boxes::children(node) {
        let is_shown = child.primary_styles().is_some_and(|it| !it.clone_display().is_none());
        if let Some(text) = child.text_data() {
            texts.push((child, &text.content));
        } else if is_shown && boxes::tag_of(child) == "br" {
            texts.push((child, "\n"));
        } else if is_shown && (child.is_non_atomic_inline() || boxes::is_boxless(child)) {
            texts.push((child, ""));
            collect(child, texts);
        }
    }
}

/// Moves `at` past what shows the text.
fn align(text: &str, shown: &str, at: &mut usize) -> Vec<usize> {
    let is_same = |a: char, b: char| a.to_uppercase().next() == b.to_uppercase().next();
    let mut places = Vec::with_capacity(text.len() + 1);
    for character in text.chars() {
        let rest = &shown[*at..];
        let (skipped, length) = if character.is_ascii_whitespace() {
            let fits = |it: char| it == character || it == ' ';
            (0, usize::from(rest.starts_with(fits)))
        } else {
            let found = rest.char_indices().find(|it| is_same(it.1, character));
            found.map_or((0, 0), |(skipped, it)| (skipped, it.len_utf8()))
        };
        places.extend(std::iter::repeat_n(*at + skipped, character.len_utf16()));
        *at += skipped + length;
    }
    places.push(*at);
    places
}

/// The box whose lines the node is in.
fn holder_of(node: &Node) -> Option<&Node> {
    // With `display: contents` between, an anonymous box holds what is not its parent's child.
    let holds = |it: &Node| {
        it.is_anonymous()
            && Lines::of(it).is_some()
            && boxes::inclusive_ancestors(node).any(|inner| it.children.contains(&inner.id))
    };
    boxes::inclusive_ancestors(node).skip(1).find_map(|parent| {
        if Lines::of(parent).is_some() {
            return Some(parent);
        }
        boxes::layout_children(parent).into_iter().find(|it| holds(it))
    })
}

fn distance(area: Rect, point: Point) -> f64 {
    let beside = |at: f64, from: f64, to: f64| (from - at).max(at - to).max(0.0);
    1e4 * beside(point.y, area.y0, area.y1) + beside(point.x, area.x0, area.x1)
}

impl<'a> TextPlaces<'a> {
    pub(crate) fn new(mirror: &'a Mirror, dom: &'a Dom) -> Self {
        Self { mirror, dom, spans: FxHashMap::default() }
    }

    fn spans_of(&mut self, holder: &Node) -> &[Span] {
        match self.spans.entry(holder.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let (shown, mut at, mut texts) =
                    (Lines::of(holder).map_or("", |it| it.text()), 0, Vec::new());
                collect(holder, &mut texts);
                let span = |(node, text): (&Node, &str)| Span {
                    node: self
                        .mirror
                        .original(node.id)
                        .filter(|_| self.mirror.has_original(node.id)),
                    places: align(text, shown, &mut at),
                };
                place.insert(texts.into_iter().map(span).collect())
            }
        }
    }

    /// The box that shows the node, and the places of two of its offsets.
    fn locate(&mut self, node: NodeId, offsets: [u32; 2]) -> Option<(&'a Node, [usize; 2])> {
        let holder = holder_of(self.mirror.shown(node)?)?;
        let is_shown =
            |it: &Node| it.primary_styles().is_some_and(|it| !it.clone_display().is_none());
        boxes::inclusive_ancestors(holder)
            .filter(|it| it.is_element())
            .all(is_shown)
            .then_some(())?;
        let places = &self.spans_of(holder).iter().find(|it| it.node == Some(node))?.places;
        Some((holder, offsets.map(|it| places[(it as usize).min(places.len() - 1)])))
    }

    /// One area for each line that part of a text node is on, in the space of the box that has the lines.
    /// They are as tall as the lines, or else as the font.
    pub(crate) fn areas(
        &mut self,
        node: NodeId,
        offsets: [u32; 2],
        are_tall: bool,
    ) -> Option<(&'a Node, Vec<Rect>)> {
        let (holder, [start, end]) = self.locate(node, offsets)?;
        let lines = Lines::of(holder)?;
        let layout = lines.layout();
        let [first, last] =
            [start, end].map(|it| Cursor::from_byte_index(layout, it, Affinity::Downstream));
        let mut found = Selection::new(first, last).geometry(layout);
        if offsets[0] == offsets[1] {
            let area = first.geometry(layout, 0.0);
            let is_below = |line: &boxes::TextLine| {
                f64::from(line.metrics().block_max_coord) > (area.y0 + area.y1) / 2.0
            };
            found = vec![(area, lines.iter().position(|it| is_below(&it)).unwrap_or(0))];
        }
        let own = layout
            .lines()
            .flat_map(|it| it.runs())
            .find(|it| it.text_range().end > start.min(end.saturating_sub(1)));
        let font =
            own.map(|it| (it.font_metrics().ascent.round(), it.font_metrics().descent.round()));
        let area = |(area, line): (parley::BoundingBox, usize)| {
            let (top, bottom) = match font.zip(lines.get(line)).filter(|_| !are_tall) {
                Some(((ascent, descent), line)) => {
                    (line.metrics().baseline - ascent, line.metrics().baseline + descent)
                }
                None => (area.y0 as f32, area.y1 as f32),
            };
            lines.rect([area.x0 as f32, top, area.x1 as f32, bottom])
        };
        Some((holder, found.into_iter().map(area).collect()))
    }

    /// It has no width. Between nodes, it is beside the nearest text, or at the start of an empty box.
    pub(crate) fn caret(&mut self, (node, offset): TreePoint) -> Option<(&'a Node, Rect)> {
        let dom = self.dom;
        let is_leaf = |&it: &NodeId| dom.is_text(it) || dom.is_one_of(it, "br");
        let next =
            dom.child_at((node, offset)).and_then(|it| dom.inclusive_descendants(it).find(is_leaf));
        let last = || dom.inclusive_descendants(node).filter(is_leaf).last();
        let beside = match dom.is_text(node) {
            true => Some((node, offset)),
            false => next.map(|it| (it, 0)).or_else(|| last().map(|it| (it, dom.length_of(it)))),
        };
        let found = beside.and_then(|(node, offset)| self.areas(node, [offset; 2], false));
        found.and_then(|(holder, areas)| Some((holder, *areas.first()?))).or_else(|| {
            let empty = self.mirror.rendered(node)?;
            let height =
                f64::from(empty.primary_styles()?.clone_font_size().computed_size().px()) * 1.15;
            Some((empty, Rect::from_origin_size(boxes::content_box(empty).origin(), (0.0, height))))
        })
    }

    pub(crate) fn to_viewport(&self, holder: &Node) -> Matrix {
        self.mirror.to_viewport(holder) * Matrix::translate(-boxes::scroll_offset(holder))
    }

    /// The place within the element that is nearest to a point of the viewport.
    pub(crate) fn nearest(&mut self, element: NodeId, point: Point) -> Option<TreePoint> {
        let mut holder = self.mirror.shown(element)?;
        if boxes::is_inline_box(holder) || boxes::is_boxless(holder) {
            holder = holder_of(holder).unwrap_or(holder);
        }
        while Lines::of(holder).is_none() {
            let is_in_flow = |it: &&Node| {
                !it.is_out_of_flow()
                    && it.primary_styles().is_some_and(|it| !it.clone_display().is_none())
            };
            let outer = self.mirror.to_viewport(holder);
            let away = |it: &Node| {
                distance(
                    self.mirror
                        .to_viewport_from(Some(outer), it)
                        .transform_rect_bbox(boxes::border_box(it)),
                    point,
                )
            };
            let children = boxes::layout_children(holder).into_iter().filter(is_in_flow);
            match children.map(|it| (away(it), it)).min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, child)) => holder = child,
                None => break,
            }
        }
        self.nearest_in_lines(holder, point).or_else(|| Some((self.mirror.original(holder.id)?, 0)))
    }

    fn nearest_in_lines(&mut self, holder: &Node, point: Point) -> Option<TreePoint> {
        let (lines, dom) = (Lines::of(holder)?, self.dom);
        let within = self.to_viewport(holder).point_seen_at(point)? - lines.origin();
        let [x, y] = [within.x, within.y].map(|it| it as f32 * lines.layout().scale());
        // As on Linux, a point above or below the lines counts as on the first or the last.
        let place = Cursor::from_point(
            lines.layout(),
            x,
            y.clamp(0.0, (lines.layout().height() - 1.0).max(0.0)),
        )
        .index();
        let spans = self.spans_of(holder).iter().filter(|it| it.places.first() != it.places.last());
        let spans = Vec::from_iter(spans.filter_map(|it| Some((it.node?, &it.places))));
        let reaches = |&&(node, places): &&(NodeId, &Vec<usize>)| {
            places.last().is_some_and(|&end| end > place || (end == place && dom.is_text(node)))
        };
        let &(node, places) = spans.iter().find(reaches).or(spans.last())?;
        let offset = places.partition_point(|&it| it < place).min(places.len() - 1);
        if dom.is_text(node) { Some((node, offset as u32)) } else { dom.point_before(node) }
    }
}
