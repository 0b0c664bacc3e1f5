//! The text of the page that the user has selected. Blitz keeps its ends, as places in boxes' lines.

use blitz_dom::{Node, NodeId as BlitzId};
use parley::{Affinity, Cursor, Selection};
use rustc_hash::FxHashMap;
use style::values::computed::UserSelect;
use vello_cpu::kurbo::{Point, Rect};

use crate::boxes::{self, Lines};
use crate::hit_test::regions::HitRegions;
use crate::mirror::Mirror;
use crate::painting_order::Part;

/// How much a press or a drag selects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Selecting {
    /// Nothing yet.
    Start,
    Extend,
    Word,
    Paragraph,
}

fn is_selectable(node: &Node) -> bool {
    let mut around = boxes::inclusive_ancestors(node)
        .filter_map(|it| Some(it.primary_styles()?.clone_user_select()));
    around.find(|it| *it != UserSelect::Auto) != Some(UserSelect::None)
}

/// The box whose line is nearest to a point of the viewport, with that point in its lines' space.
fn nearest(mirror: &Mirror, regions: &HitRegions, point: Point) -> Option<(BlitzId, f32, f32)> {
    let distance = |area: &Rect| {
        let beside = |at: f64, from: f64, to: f64| (from - at).max(at - to).max(0.0);
        1e4 * beside(point.y, area.y0, area.y1) + beside(point.x, area.x0, area.x1)
    };
    let lines = regions.parts.iter().rev().filter(|it| matches!(it.1, Part::Text(..)));
    let holder = mirror
        .blitz
        .get_node(lines.min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)))?.1.holder())?;
    let (lines, at) =
        (Lines::of(holder)?, regions.to_viewport.get(&holder.id)?.point_seen_at(point)?);
    let within = (at.to_vec2() + boxes::scroll_offset(holder) - lines.origin())
        * f64::from(lines.layout().scale());
    is_selectable(holder).then_some((holder.id, within.x as f32, within.y as f32))
}

pub(crate) fn select_at(
    mirror: &mut Mirror,
    regions: &HitRegions,
    point: Point,
    how: Selecting,
) -> Option<()> {
    if how != Selecting::Extend {
        mirror.blitz.clear_text_selection();
    }
    let (id, x, y) = nearest(mirror, regions, point)?;
    let lines = Lines::of(mirror.blitz.get_node(id)?)?;
    let range = match how {
        Selecting::Start | Selecting::Extend => {
            Selection::from_point(lines.layout(), x, y).text_range()
        }
        Selecting::Word => Selection::word_from_point(lines.layout(), x, y).text_range(),
        Selecting::Paragraph => 0..lines.text().len(),
    };
    match how {
        Selecting::Extend => mirror.blitz.update_selection_focus(id, range.start),
        _ => mirror.blitz.set_text_selection(id, range.start, id, range.end),
    }
    Some(())
}

pub(crate) fn select_all(mirror: &mut Mirror) -> Option<()> {
    fn collect(node: &Node, holders: &mut Vec<(BlitzId, usize)>) {
        holders.extend(Lines::of(node).map(|it| (node.id, it.text().len())).filter(|it| it.1 > 0));
        let shown = boxes::layout_children(node).into_iter();
        shown
            .filter(|it| it.primary_styles().is_some_and(|it| !it.clone_display().is_none()))
            .for_each(|it| collect(it, holders));
    }
    let mut holders = Vec::new();
    collect(mirror.blitz.try_root_element()?, &mut holders);
    let (first, last) = (holders.first()?, holders.last()?);
    mirror.blitz.set_text_selection(first.0, 0, last.0, last.1);
    Some(())
}

/// Each box's part, unless that may not be selected.
fn ranges(mirror: &Mirror) -> impl Iterator<Item = (BlitzId, Lines<'_>, usize, usize)> {
    mirror.blitz.get_text_selection_ranges().into_iter().filter_map(|(id, start, end)| {
        Some((
            id,
            Lines::of(mirror.blitz.get_node(id).filter(|it| is_selectable(it))?)?,
            start,
            end,
        ))
    })
}

pub(crate) fn selected_text(mirror: &Mirror) -> String {
    ranges(mirror)
        .filter_map(|(_, lines, start, end)| lines.text().get(start..end))
        .collect::<Vec<_>>()
        .join("\n")
}

/// By the box that has the lines, and in its space.
pub(crate) fn selected_areas(mirror: &Mirror) -> FxHashMap<BlitzId, Vec<Rect>> {
    let areas = |(id, lines, start, end): (BlitzId, Lines, usize, usize)| {
        let [start, end] = [start, end]
            .map(|it| Cursor::from_byte_index(lines.layout(), it, Affinity::Downstream));
        let all = Selection::new(start, end).geometry(lines.layout()).into_iter();
        (
            id,
            all.map(|(it, _)| lines.rect([it.x0, it.y0, it.x1, it.y1].map(|it| it as f32)))
                .collect(),
        )
    };
    ranges(mirror).map(areas).collect()
}
