//! Finds text that is directly in an element with `display: contents`, such as a slot. Blitz's lines
//! name only the box around it.

use blitz_dom::Node;
use vello_cpu::kurbo::Point;

use crate::boxes::{self, Lines, is_boxless};

/// Those of a box's lines, in order.
fn collect_text_nodes<'a>(node: &'a Node, found: &mut Vec<&'a Node>) {
    for child in boxes::children(node) {
        if child.is_text_node() {
            found.push(child);
        } else if is_boxless(child) || child.is_non_atomic_inline() {
            collect_text_nodes(child, found);
        }
    }
}

/// White space is collapsed in the lines, so it is not counted.
fn character_count(text: &str) -> usize {
    text.chars().filter(|it| !it.is_ascii_whitespace()).count()
}

/// The text node at a point of the holder's unscrolled space, and its parent, if that has no box.
pub(super) fn at(holder: &Node, point: Point) -> Option<(&Node, &Node)> {
    let mut nodes = Vec::new();
    collect_text_nodes(holder, &mut nodes);
    // Counted from the end, since a list's marker may come first.
    let mut remaining = character_count(Lines::of(holder)?.text_from(point)?).max(1);
    let text = nodes.into_iter().rfind(|node| {
        let count = node.text_data().map_or(0, |it| character_count(&it.content));
        remaining = remaining.saturating_sub(count);
        remaining == 0
    })?;
    let parent = boxes::inclusive_ancestors(text).nth(1).filter(|it| is_boxless(it))?;
    Some((text, parent))
}
