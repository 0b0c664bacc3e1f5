//! Builds the mirror's nodes from the page's, and follows the changes to those.

use blitz_dom::{NodeId as BlitzId, local_name};
use jsloop_dom::{Changes, Dom, NodeData, NodeId};
use rustc_hash::FxHashSet;

use super::attributes::{copy_attribute, copy_style, is_in_style, shown_attributes};
use super::controls::{self, build_control, show_state};
use super::moves::take_back_moves;
use super::scopes::Scopes;
use super::{Images, Mirror, invalidation, is_svg};

/// Blitz recurses over the tree, so deeper nodes are left out.
const DEEPEST_LEVEL: usize = 512;

/// What the mirror is made from.
#[derive(Clone, Copy)]
pub(crate) struct Original<'a> {
    pub(crate) dom: &'a Dom,
    pub(crate) images: &'a Images,
    pub(crate) scopes: &'a Scopes,
}

pub(crate) fn fill_document(mirror: &mut Mirror, original: Original) {
    let root = mirror.blitz.root_node().id;
    fill(mirror, original, mirror.document, root, 1);
}

/// A node that moved is built afresh, so it has no style to make a transition from.
pub(crate) fn follow_changes(mirror: &mut Mirror, original: Original, mut changes: Changes) {
    take_back_moves(mirror, &mut changes);
    let dom = original.dom;
    let rebuilt = (changes
        .attributes
        .iter()
        .filter(|(node, name)| controls::is_built_from(dom, *node, name))
        .map(|it| it.0))
    .chain(changes.states.iter().copied().filter(|&node| dom.is_one_of(node, "select")))
    .chain(changes.children.iter().copied().filter(|&node| dom.is_one_of(node, "textarea")));
    for node in rebuilt.collect::<Vec<_>>() {
        changes.removed.insert(node);
        changes.children.extend(dom.composed_ancestors(node).nth(1));
    }
    changes.removed.iter().for_each(|&node| drop_subtree(mirror, node));
    // Which children a slot shows depends on other nodes than these.
    let parents: Vec<_> =
        changes.children.iter().map(|&it| dom.shadow_host(it).unwrap_or(it)).collect();
    for &parent in parents.iter().filter(|&&it| dom.is_one_of(it, "slot")) {
        drop_strays(mirror, dom, parent);
    }
    let restyled = changes.attributes.iter().filter(|(node, name)| is_in_style(dom, *node, name));
    let restyled: FxHashSet<_> = restyled.map(|it| it.0).collect();
    for (node, name) in changes.attributes {
        if matches!(&*name.local, "exportparts" | "part") {
            super::parts::show_parts(mirror, dom, original.scopes, node);
        }
        copy_attribute(mirror, dom, node, name);
    }
    restyled.into_iter().for_each(|node| copy_style(mirror, dom, node));
    for node in changes.data {
        if let Some((id, text)) = mirror.counterpart(node).zip(dom.data(node)) {
            mirror.blitz.mutate().set_node_text(id, text);
        }
    }
    for parent in parents {
        if let Some(id) = mirror.counterpart(parent).filter(|_| !dom.is_one_of(parent, "select")) {
            fill(mirror, original, parent, id, dom.composed_ancestors(parent).count());
        }
    }
    for node in changes.states {
        copy_style(mirror, dom, node);
        show_state(mirror, dom, node);
    }
}

fn drop_subtree(mirror: &mut Mirror, node: NodeId) {
    let Some(id) = mirror.counterpart(node) else { return };
    invalidation::removing(mirror, id, |mirror| drop_counterparts(mirror, id));
}

fn drop_counterparts(mirror: &mut Mirror, id: BlitzId) {
    mirror.blitz.mutate().remove_and_drop_node_with(id, &mut |dropped| {
        mirror.wear.dropped += 1;
        if let Some(node) = mirror.from_blitz.remove(&dropped) {
            mirror.to_blitz.remove(&node);
            mirror.pictures.remove(&node);
            mirror.svg_elements.remove(&node);
            mirror.images.remove(&node);
            mirror.scrolled.remove(&node);
            mirror.placeholders.remove(&node);
            mirror.animated.forget(node);
        }
    });
}

fn drop_strays(mirror: &mut Mirror, dom: &Dom, slot: NodeId) {
    let Some(shown) = mirror.counterpart(slot).and_then(|id| mirror.blitz.get_node(id)) else {
        return;
    };
    let wanted: FxHashSet<_> = dom.flat_children(slot).into_iter().collect();
    let children = shown.children.iter().filter_map(|id| mirror.from_blitz.get(id).copied());
    children
        .filter(|it| !wanted.contains(it))
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|it| drop_subtree(mirror, it));
}

/// Builds those of `parent`'s children that `holder` lacks.
fn fill(mirror: &mut Mirror, original: Original, parent: NodeId, holder: BlitzId, depth: usize) {
    let dom = original.dom;
    mirror.is_cut_short |= depth > DEEPEST_LEVEL && !dom.flat_children(parent).is_empty();
    if depth > DEEPEST_LEVEL
        || dom.is_one_of(parent, "iframe meter noembed noframes progress script style")
    {
        return;
    }
    let is_closed = dom.is_one_of(parent, "details") && !dom.has_attribute(parent, "open");
    let mut new = Vec::new();
    for child in
        dom.flat_children(parent).into_iter().filter(|&it| !is_closed || dom.is_element(it))
    {
        match mirror.counterpart(child) {
            Some(_) if new.is_empty() => {}
            next @ Some(_) => invalidation::insert(mirror, holder, &std::mem::take(&mut new), next),
            None => new.extend(build(mirror, original, child, depth + 1)),
        }
    }
    invalidation::insert(mirror, holder, &new, None);
}

fn build(mirror: &mut Mirror, original: Original, node: NodeId, depth: usize) -> Option<BlitzId> {
    let dom = original.dom;
    let id = match &dom[node].data {
        NodeData::Text(text) => mirror.blitz.create_text_node(text),
        NodeData::Element(element) => mirror
            .blitz
            .mutate()
            .create_element(element.name.clone(), shown_attributes(original, node, element)),
        _ => return None,
    };
    mirror.to_blitz.insert(node, id);
    mirror.from_blitz.insert(id, node);
    if let Some(image) = original.images.get(&node) {
        mirror.show_image(node, Some(image));
    }
    if dom.element(node).is_some_and(|it| it.name.local == local_name!("svg")) {
        mirror.svg_elements.insert(node);
        let is_outermost =
            is_svg(dom, node) && !dom.parent_element(node).is_some_and(|it| is_svg(dom, it));
        mirror.pictures.extend(is_outermost.then_some(node));
    }
    let holder = build_control(mirror, dom, node, id);
    fill(mirror, original, node, holder, depth);
    Some(id)
}
