//! Moving the caret, for the arrow keys and for `modify`.
//!
//! <https://w3c.github.io/selection-api/#dom-selection-modify>

use jsloop_dom::Point;
use jsloop_render::canvas::Rect;

use super::flow::{Caret, Flow};
use super::selecting::{root_around, select, selection};
use crate::agent::Scope;
use crate::html::input::aiming::for_input;
use crate::html::rendering::update::laid_out;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Granularity {
    Character,
    Word,
    Line,
    LineBoundary,
    Paragraph,
    ParagraphBoundary,
    DocumentBoundary,
}

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) granularity: Granularity,
    pub(crate) is_forward: bool,
}

/// Where a run of moves up and down has got to, and how far across it began.
#[derive(Default)]
struct Column(Option<(Point, f64)>);

/// A paragraph's carets, each with its place in the viewport, line by line.
fn lines_of(scope: &Scope, flow: &Flow, paragraph: usize) -> Vec<Vec<(Caret, Rect)>> {
    let carets = Vec::from_iter(
        (0..=flow.paragraphs[paragraph].units.len()).map(|unit| Caret { paragraph, unit }),
    );
    let points = Vec::from_iter(carets.iter().map(|&it| flow.point_onward(it)));
    let areas = for_input(scope, || laid_out(scope).caret_areas(&scope.dom(), &points));
    let placed = Vec::from_iter(
        carets.into_iter().zip(areas.into_iter().chain(std::iter::repeat(Rect::ZERO))),
    );
    placed.chunk_by(|a, b| b.1.center().y <= a.1.y1).map(Vec::from).collect()
}

fn on_other_line(scope: &Scope, flow: &Flow, caret: Caret, way: Move) -> Option<Caret> {
    let lines = lines_of(scope, flow, caret.paragraph);
    let (index, own) = lines
        .iter()
        .enumerate()
        .find_map(|(index, line)| Some((index, line.iter().find(|it| it.0 == caret)?)))?;
    let (step, point) = (if way.is_forward { 1 } else { -1 }, flow.point(caret));
    if way.granularity == Granularity::LineBoundary {
        return if way.is_forward { lines[index].last() } else { lines[index].first() }
            .map(|it| it.0);
    }
    let x = scope.state::<Column>().0.filter(|it| it.0 == point).map_or(own.1.x0, |it| it.1);
    let within = index.checked_add_signed(step).and_then(|it| lines.get(it));
    let line = within.filter(|_| way.granularity == Granularity::Line).cloned().or_else(|| {
        let next =
            caret.paragraph.checked_add_signed(step).filter(|it| *it < flow.paragraphs.len())?;
        let mut lines = lines_of(scope, flow, next).into_iter();
        if way.is_forward { lines.next() } else { lines.next_back() }
    })?;
    let (nearest, _) =
        line.into_iter().min_by(|a, b| (a.1.x0 - x).abs().total_cmp(&(b.1.x0 - x).abs()))?;
    scope.state::<Column>().0 = Some((flow.point(nearest), x));
    Some(nearest)
}

pub(super) fn moved(scope: &Scope, flow: &Flow, caret: Caret, way: Move) -> Caret {
    let end = flow.end(way.is_forward);
    match way.granularity {
        Granularity::Character => flow.step(caret, way.is_forward).map_or(end, |it| it.0),
        Granularity::Word => flow.past_word(caret, way.is_forward),
        Granularity::Line | Granularity::LineBoundary | Granularity::Paragraph => {
            on_other_line(scope, flow, caret, way).unwrap_or(end)
        }
        Granularity::ParagraphBoundary => flow.paragraph_end(caret.paragraph, way.is_forward),
        Granularity::DocumentBoundary => end,
    }
}

pub(crate) fn modify_selection(scope: &Scope, way: Move, extends: bool) {
    let Some(old) = selection(scope) else { return };
    let ([anchor, focus], [start, end]) = (old.anchor_and_focus(), old.points());
    let is_from_edge =
        !extends && matches!(way.granularity, Granularity::Character | Granularity::Line);
    let from = if !is_from_edge {
        focus
    } else if way.is_forward {
        end
    } else {
        start
    };
    let root = root_around(&scope.dom(), from.0);
    if !scope.dom().is_element(root) {
        return;
    }
    let flow = Flow::of(scope, root);
    let [caret, first, last] = [from, start, end].map(|it| flow.caret_at(&scope.dom(), it));
    let only_collapses = !extends && first != last && way.granularity == Granularity::Character;
    let point = flow.point(if only_collapses { caret } else { moved(scope, &flow, caret, way) });
    select(scope, [if extends { anchor } else { point }, point]);
}
