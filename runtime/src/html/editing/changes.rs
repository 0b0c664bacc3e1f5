//! What typing and deleting do to the tree. Each change returns where the caret is to be.

use jsloop_dom::{Boundary, Dom, LocalName, NodeData, NodeId, Point};

use super::flow::{Caret, Flow, Paragraph};

const NO_BREAK_SPACE: u16 = 0xa0;
const SPACE: u16 = 0x20;
/// No paragraph is joined across these, and they are never split.
const CELLS: &str = "caption td th";
/// They show with nothing in them.
const SHOWN_EMPTY: &str =
    "audio br button canvas embed hr iframe img input object select td textarea th video";

fn new_element(dom: &mut Dom, beside: NodeId, tag: &str) -> NodeId {
    dom.create_html_element(dom[beside].document, LocalName::from(tag))
}

fn empty_copy(dom: &mut Dom, element: NodeId) -> NodeId {
    let copy = dom.clone_node(element, dom[element].document, false);
    dom.set_attribute(copy, "id", None);
    copy
}

fn insert_after(dom: &mut Dom, node: NodeId, previous: NodeId) {
    if let Some(parent) = dom[previous].parent {
        dom.insert(node, parent, dom[previous].next_sibling);
    }
}

/// Splits text if it must. Returns the parent, and the child that follows the point.
fn gap_at(dom: &mut Dom, (node, offset): Point) -> (NodeId, Option<NodeId>) {
    let Some(parent) = dom[node].parent.filter(|_| dom.is_text(node)) else {
        return (node, dom.child_at((node, offset)));
    };
    if offset >= dom.length_of(node) {
        return (parent, dom[node].next_sibling);
    } else if offset > 0 {
        // As in Chromium, it is the first half that is new.
        let first = dom.substring_data(node, 0, offset).unwrap_or_default();
        let first = dom.create(dom[node].document, NodeData::Text(first));
        dom.insert(first, parent, Some(node));
        _ = dom.replace_data(node, 0, offset, "");
    }
    (parent, Some(node))
}

fn move_from(
    dom: &mut Dom,
    first: Option<NodeId>,
    stop: Option<NodeId>,
    (parent, next): (NodeId, Option<NodeId>),
) {
    let all = std::iter::successors(first, |&it| dom[it].next_sibling);
    for node in Vec::from_iter(all.take_while(|&it| Some(it) != stop)) {
        dom.remove(node);
        dom.insert(node, parent, next);
    }
}

/// Splits the elements around the point, up to the block. Returns its child that follows the point.
fn split_inlines(dom: &mut Dom, point: Point, block: NodeId) -> Option<NodeId> {
    let (mut parent, mut next) = gap_at(dom, point);
    while let Some(outer) = dom[parent].parent.filter(|_| parent != block) {
        if next.is_some() && next != dom[parent].first_child {
            let copy = empty_copy(dom, parent);
            insert_after(dom, copy, parent);
            move_from(dom, next, None, (copy, None));
        }
        next = if next.is_some() && next == dom[parent].first_child {
            Some(parent)
        } else {
            dom[parent].next_sibling
        };
        parent = outer;
    }
    next
}

/// Removes the node and those around it for as long as they are empty, but none that holds `kept`.
fn prune(dom: &mut Dom, mut node: NodeId, kept: NodeId) {
    let is_empty = |dom: &Dom, node| match dom.data(node) {
        Some(text) => text.is_empty(),
        None => {
            !dom.is_one_of(node, SHOWN_EMPTY)
                && dom
                    .children(node)
                    .all(|it| dom.data(it).is_some_and(|it| it.trim_ascii().is_empty()))
        }
    };
    while let Some(parent) =
        dom[node].parent.filter(|_| !dom.contains(node, kept) && is_empty(dom, node))
    {
        dom.remove(node);
        node = parent;
    }
}

/// Makes every space around the point show, by turning every other one into a no-break space.
fn balance_spaces(dom: &mut Dom, (node, offset): Point) {
    let Some(text) = dom.data(node).filter(|_| dom.is_text(node)) else { return };
    let units = Vec::from_iter(text.encode_utf16());
    let (before, after) = units.split_at((offset as usize).min(units.len()));
    let is_space = |it: &&u16| matches!(**it, SPACE | NO_BREAK_SPACE | 0x09 | 0x0a);
    let start = before.len() - before.iter().rev().take_while(is_space).count();
    let end = before.len() + after.iter().take_while(is_space).count();
    let goes_on = |it: NodeId| {
        dom.is_text(it) && dom.data(it).is_some_and(|it| it.starts_with(|it| it != ' '))
    };
    let is_last = end == units.len() && !dom[node].next_sibling.is_some_and(goes_on);
    let mut balanced = Vec::new();
    for at in start..end {
        let is_at_edge = at == 0 || (is_last && at + 1 == end);
        let is_hard = balanced.last().map_or(at + 1 < end, |&previous| previous == SPACE);
        balanced.push(if is_at_edge || is_hard { NO_BREAK_SPACE } else { SPACE });
    }
    if balanced != units[start..end] {
        _ = dom.replace_data(
            node,
            start as u32,
            balanced.len() as u32,
            &String::from_utf16_lossy(&balanced),
        );
    }
}

/// Spaces that do not show would begin to, once something stands beside them.
fn drop_hidden_spaces(dom: &mut Dom, paragraph: &Paragraph, caret: Caret) -> Option<Point> {
    let unit = caret.unit.checked_sub(1).map(|it| &paragraph.units[it]);
    let (node, offset) = unit.map(|it| it.end).or(paragraph.units.first().map(|it| it.start))?;
    let units = Vec::from_iter(dom.data(node).filter(|_| !paragraph.keeps_spaces)?.encode_utf16());
    let is_hidden = |it: &&u16| matches!(**it, SPACE | 0x09 | 0x0a);
    let (before, after) = units.split_at_checked(offset as usize)?;
    let before =
        if caret.unit == 0 { before.iter().rev().take_while(is_hidden).count() as u32 } else { 0 };
    let after = if caret.unit == paragraph.units.len() {
        after.iter().take_while(is_hidden).count() as u32
    } else {
        0
    };
    (before + after > 0).then(|| dom.replace_data(node, offset - before, before + after, ""));
    Some((node, offset - before))
}

fn ends_block(flow: &Flow, paragraph: usize) -> bool {
    flow.paragraphs
        .get(paragraph + 1)
        .is_none_or(|next| next.block != flow.paragraphs[paragraph].block)
}

/// Takes text with no line breaks.
pub(super) fn insert_text(dom: &mut Dom, flow: &Flow, caret: Caret, text: &str) -> Point {
    let paragraph = flow.paragraph(caret);
    let (mut node, mut offset) =
        drop_hidden_spaces(dom, paragraph, caret).unwrap_or(flow.point(caret));
    // What is typed at either end of a link is no part of it.
    let link = dom
        .inclusive_ancestors(node)
        .take_while(|&it| it != paragraph.block)
        .find(|&it| dom.is_link(it));
    let is_in_link = |unit: Option<usize>| {
        let unit = unit.and_then(|it| paragraph.units.get(it));
        unit.zip(link).is_some_and(|(unit, link)| dom.contains(link, unit.start.0))
    };
    let sides = [is_in_link(caret.unit.checked_sub(1)), is_in_link(Some(caret.unit))];
    if let Some((parent, index)) =
        link.filter(|_| sides[0] != sides[1]).and_then(|it| dom.point_before(it))
    {
        (node, offset) = (parent, index + u32::from(sides[0]));
    }
    let next = dom.child_at((node, offset));
    if let Some(next) = next.filter(|&it| dom.is_text(it)) {
        (node, offset) = (next, 0);
    }
    if dom.is_text(node) {
        _ = dom.replace_data(node, offset, 0, text);
    } else {
        let new = dom.create(dom[node].document, NodeData::Text(text.into()));
        dom.insert(new, node, next);
        (node, offset) = (new, 0);
    }
    let end = offset + text.encode_utf16().count() as u32;
    // The break that held an empty last line open has done its job.
    if paragraph.units.is_empty()
        && paragraph.past_break.is_some()
        && ends_block(flow, caret.paragraph)
    {
        match next.filter(|&it| dom.is_one_of(it, "br")) {
            Some(placeholder) => dom.remove(placeholder),
            None => _ = dom.replace_data(node, end, 1, ""),
        }
    }
    if !paragraph.keeps_spaces {
        [offset, end].into_iter().for_each(|it| balance_spaces(dom, (node, it)));
    }
    (node, end)
}

fn insert_break(dom: &mut Dom, (parent, next): (NodeId, Option<NodeId>)) -> NodeId {
    let line_break = new_element(dom, parent, "br");
    dom.insert(line_break, parent, next);
    line_break
}

/// A space that a break has put at the edge of a line must not vanish.
fn keep_edge_spaces(dom: &mut Dom, paragraph: &Paragraph, caret: Caret) {
    let beside = [caret.unit.checked_sub(1), Some(caret.unit)].into_iter().flatten();
    for unit in beside.filter_map(|it| paragraph.units.get(it)) {
        if unit.first == ' ' && !paragraph.keeps_spaces && unit.end.1 == unit.start.1 + 1 {
            _ = dom.replace_data(unit.start.0, unit.start.1, 1, "\u{a0}");
        }
    }
}

pub(super) fn insert_line_break(dom: &mut Dom, flow: &Flow, caret: Caret) -> Point {
    let (paragraph, point) = (flow.paragraph(caret), flow.point(caret));
    let is_at_end = caret.unit == paragraph.units.len();
    let count = 1 + usize::from(is_at_end && paragraph.past_break.is_none());
    keep_edge_spaces(dom, paragraph, caret);
    let (parent, next) = gap_at(dom, point);
    let mut insert = |_| match paragraph.keeps_spaces {
        true => {
            let newline = dom.create(dom[parent].document, NodeData::Text("\n".into()));
            dom.insert(newline, parent, next);
            newline
        }
        false => insert_break(dom, (parent, next)),
    };
    let first = Vec::from_iter((0..count).map(&mut insert))[0];
    (parent, dom.index_of(first) + 1)
}

/// It has the inline elements that were around the point, so that typing goes on in the same style.
fn fill_empty_block(dom: &mut Dom, new: NodeId, point: Point, old: NodeId) -> Point {
    let around = dom.inclusive_ancestors(point.0).take_while(|&it| it != old);
    let around = Vec::from_iter(around.filter(|&it| dom.is_element(it) && !dom.is_link(it)));
    let innermost = around.into_iter().rev().fold(new, |parent, inline| {
        let copy = empty_copy(dom, inline);
        dom.insert(copy, parent, None);
        copy
    });
    insert_break(dom, (innermost, None));
    (innermost, 0)
}

/// Enter in an empty item leaves the list.
fn leave_list(dom: &mut Dom, item: NodeId, list: NodeId) -> Point {
    let is_nested = dom[list].parent.is_some_and(|it| dom.is_one_of(it, "ol ul"));
    let new = new_element(dom, list, if is_nested { "li" } else { "div" });
    if dom.next_element_sibling(item).is_some() {
        let rest = empty_copy(dom, list);
        insert_after(dom, rest, list);
        move_from(dom, dom[item].next_sibling, None, (rest, None));
    }
    insert_after(dom, new, list);
    insert_break(dom, (new, None));
    dom.remove(item);
    prune(dom, list, new);
    (new, 0)
}

pub(super) fn insert_paragraph(dom: &mut Dom, flow: &Flow, caret: Caret) -> Point {
    let (paragraph, point) = (flow.paragraph(caret), flow.point(caret));
    let (block, is_empty) = (paragraph.block, paragraph.units.is_empty());
    let is_at_end = caret.unit == paragraph.units.len() && ends_block(flow, caret.paragraph);
    let previous = caret.paragraph.checked_sub(1).map(|it| &flow.paragraphs[it]);
    let is_at_start = caret.unit == 0 && previous.is_none_or(|it| it.block != block);
    let list = dom[block].parent.filter(|&it| it != flow.root && dom.is_one_of(it, "ol ul"));
    if dom.is_one_of(block, CELLS)
        || (block == flow.root && !dom.is_one_of(block, "article body div main section"))
    {
        return insert_line_break(dom, flow, caret);
    } else if let Some(list) = list.filter(|_| is_at_start && is_at_end) {
        return leave_list(dom, block, list);
    } else if block == flow.root {
        return insert_paragraph_in_root(dom, flow, caret);
    }
    let is_after_heading = is_at_end && dom.is_one_of(block, "h1 h2 h3 h4 h5");
    let new =
        if is_after_heading { new_element(dom, block, "div") } else { empty_copy(dom, block) };
    if let Some(parent) = dom[block].parent.filter(|_| is_at_start && !is_empty) {
        dom.insert(new, parent, Some(block));
        fill_empty_block(dom, new, point, block);
        return point;
    }
    insert_after(dom, new, block);
    if is_at_end {
        return fill_empty_block(dom, new, point, block);
    }
    keep_edge_spaces(dom, paragraph, caret);
    let is_before_break = caret.unit == paragraph.units.len();
    let next = split_inlines(dom, if is_before_break { paragraph.limit } else { point }, block);
    move_from(dom, next, None, (new, None));
    if caret.unit == 0 {
        insert_break(dom, (block, None));
    }
    (new, 0)
}

/// Text that stands in the editing host itself stays there, and the new paragraph is a `<div>`.
fn insert_paragraph_in_root(dom: &mut Dom, flow: &Flow, caret: Caret) -> Point {
    let (paragraph, point, root) = (flow.paragraph(caret), flow.point(caret), flow.root);
    let new = new_element(dom, root, "div");
    let end = dom.create_boundary(paragraph.past_break.unwrap_or(paragraph.limit));
    if caret.unit == 0 && !paragraph.units.is_empty() {
        let (kept, next) = (dom.create_boundary(point), split_inlines(dom, point, root));
        dom.insert(new, root, next);
        fill_empty_block(dom, new, point, root);
        return kept.get();
    } else if caret.unit == paragraph.units.len() {
        let next = split_inlines(dom, end.get(), root);
        dom.insert(new, root, next);
        let start = fill_empty_block(dom, new, point, root);
        if paragraph.units.is_empty() {
            let (holder, old) = (new_element(dom, root, "div"), dom[new].previous_sibling);
            dom.insert(holder, root, Some(new));
            match old.filter(|_| paragraph.past_break.is_some()) {
                Some(old) => move_from(dom, Some(old), Some(holder), (holder, None)),
                None => _ = insert_break(dom, (holder, None)),
            }
        }
        return start;
    }
    keep_edge_spaces(dom, paragraph, caret);
    let first = split_inlines(dom, point, root);
    let stop = split_inlines(dom, end.get(), root);
    dom.insert(new, root, stop);
    move_from(dom, first, Some(new), (new, None));
    (new, 0)
}

/// Moves what is left of the last paragraph to the end of the first.
fn join(dom: &mut Dom, [first, last]: [&Paragraph; 2], [start, end, limit]: [&Boundary; 3]) {
    let stop = split_inlines(dom, limit.get(), last.block);
    let rest = split_inlines(dom, end.get(), last.block);
    let next = split_inlines(dom, start.get(), first.block);
    if rest != next {
        let kept = start.get();
        move_from(dom, rest, stop, (first.block, next));
        start.set(kept);
    }
    let line_break = stop.filter(|&it| last.past_break.is_some() && dom.is_one_of(it, "br"));
    line_break.into_iter().for_each(|it| dom.remove(it));
    prune(dom, last.block, first.block);
}

/// Backspace in the only paragraph, once that is empty, takes its block away too.
pub(super) fn empty_host(dom: &mut Dom, host: NodeId) -> Point {
    dom.replace_all(None, host);
    insert_break(dom, (host, None));
    (host, 0)
}

pub(super) fn delete(dom: &mut Dom, flow: &Flow, [from, to]: [Caret; 2]) -> Point {
    let (first, last) = (flow.paragraph(from), flow.paragraph(to));
    let points = [flow.point_onward(from), flow.point(to)];
    let [start, end, limit] = [points[0], points[1], last.limit].map(|it| dom.create_boundary(it));
    let cell = |node| dom.inclusive_ancestors(node).find(|&it| dom.is_one_of(it, CELLS));
    let (is_across_cells, is_emptied) =
        (cell(first.block) != cell(last.block), from.unit == 0 && to.unit == last.units.len());
    let is_across_blocks = first.block != last.block;
    if is_across_cells && flow.step(from, true).is_some_and(|it| it.0 == to) {
        return points[1];
    }
    dom.delete_between(points);
    // A line that has gone whole leaves the next as it was.
    let keeps_last = is_across_blocks
        && from.unit == 0
        && to.unit == 0
        && !last.units.is_empty()
        && !is_across_cells;
    let kept = if keeps_last { last.block } else { first.block };
    if is_across_blocks && !is_across_cells && !keeps_last {
        join(dom, [first, last], [&start, &end, &limit]);
    }
    let caret = if keeps_last { end } else { start };
    points.into_iter().for_each(|(node, _)| prune(dom, node, kept));
    if is_emptied && (is_across_blocks || last.past_break.is_none()) {
        let gap = gap_at(dom, caret.get());
        let placeholder = insert_break(dom, gap);
        return dom.point_before(placeholder).unwrap_or(caret.get());
    }
    let (node, offset) = caret.get();
    let beside = match dom.is_text(node) {
        true => Some((node, offset)),
        false => dom.child_at((node, offset)).map(|it| (it, 0)),
    };
    beside.into_iter().filter(|_| !first.keeps_spaces).for_each(|it| balance_spaces(dom, it));
    (node, offset)
}
