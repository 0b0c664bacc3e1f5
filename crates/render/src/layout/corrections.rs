//! Small faults of Blitz's layout, each put right just before it or just after.

use blitz_dom::node::NodeFlags;
use blitz_dom::{Node, NodeId as BlitzId};
use rustc_hash::FxHashSet;
use style::values::specified::box_::{Display, DisplayOutside};

use crate::boxes;
use crate::mirror::Mirror;

/// Called between styling and layout. Blitz keeps three things that would make the result depend
/// on earlier layouts: the lines of a box that has become inline, sizes of inline blocks that
/// were cached without their baselines, and blocks that were cached without their floats. Returns
/// the block-level flex and grid containers, to save
/// [`widen_to_padding`] a pass over every node.
pub(super) fn forget_stale_inline_layout(mirror: &mut Mirror) -> Vec<BlitzId> {
    let (mut containers, mut floats, mut holders) = (Vec::new(), Vec::new(), Vec::new());
    for &id in mirror.to_blitz.values() {
        let Some(node) = mirror.blitz.get_node_mut(id).filter(|it| it.is_element()) else {
            continue;
        };
        let Some(display) = node.primary_styles().map(|it| it.clone_display()) else {
            continue;
        };
        if node.primary_styles().is_some_and(|it| it.clone_float().is_floating()) {
            floats.push(id);
        }
        let is_control = node
            .element_data()
            .is_some_and(|it| matches!(&*it.name.local, "button" | "input" | "textarea"));
        if (display == Display::Inline && !is_control) || display.is_contents() {
            node.flags.remove(NodeFlags::IS_INLINE_ROOT);
        } else if display.outside() == DisplayOutside::Inline {
            node.clear_layout_cache();
            if !node.flags.is_inline_root() {
                find_line(node, false, &mut holders);
                find_line(node, true, &mut holders);
            }
        } else if display.is_item_container() {
            containers.push(id);
        }
    }
    for id in holders {
        mirror.blitz.get_node_mut(id).into_iter().for_each(Node::clear_layout_cache);
    }
    forget_layout_around(mirror, floats);
    containers
}

/// Adds the boxes within that hold its first or its last line. Returns whether it has a line.
fn find_line(node: &Node, is_last: bool, holders: &mut Vec<BlitzId>) -> bool {
    let mut children = boxes::layout_children(node).into_iter().filter(|it| !it.is_out_of_flow());
    let has_line = |it: &&Node| it.flags.is_inline_root() || find_line(it, is_last, holders);
    let holder = if is_last { children.rfind(has_line) } else { children.find(has_line) };
    holders.extend(holder.map(|it| it.id));
    holder.is_some()
}

fn forget_layout_around(mirror: &mut Mirror, mut boxes: Vec<BlitzId>) {
    let mut seen = FxHashSet::default();
    while let Some(id) = boxes.pop() {
        let parent = mirror.blitz.get_node(id).and_then(|it| it.layout_parent.get());
        let parent = parent.filter(|&it| seen.insert(it));
        let parent = parent.and_then(|it| mirror.blitz.get_node_mut(it));
        if let Some(parent) = parent.filter(|it| it.element_data().is_some()) {
            parent.clear_layout_cache();
            boxes.push(parent.id);
        }
    }
}

/// Called after layout. Blitz lets a block-level flex box be narrower than its padding and borders.
pub(super) fn widen_to_padding(mirror: &mut Mirror, containers: Vec<BlitzId>) {
    let scale = mirror.blitz.viewport().scale();
    for id in containers {
        let Some(node) = mirror.blitz.get_node_mut(id) else { continue };
        let layout = node.unrounded_layout();
        let edges = layout.padding + layout.border;
        let lack = edges.left + edges.right - layout.size.width;
        if lack >= 1.0 {
            node.unrounded_layout_mut().size.width += lack;
            node.final_layout_mut().size.width += lack.round();
            node.set_transform(scale);
        }
    }
}
