//! After any change Blitz restyles all that is in the parent. While Stylo matches selectors it flags each
//! element whose children's styles depend on one another, so for any other that is taken back.

use blitz_dom::{Node, NodeId as BlitzId, QualName, RestyleHint, local_name};
use selectors::matching::ElementSelectorFlags as Flags;

use super::{Mirror, attribute};
use crate::css::rewriting::STATE;

/// A child's attributes may decide the styles of its siblings.
const BY_SIBLINGS: Flags =
    Flags::HAS_SLOW_SELECTOR_LATER_SIBLINGS.union(Flags::HAS_SLOW_SELECTOR_NTH_OF);
/// A new last child may change the styles of the others, or of the parent.
const BY_END: Flags = Flags::HAS_SLOW_SELECTOR
    .union(Flags::HAS_EDGE_CHILD_SELECTOR)
    .union(Flags::HAS_EMPTY_SELECTOR)
    .union(Flags::MAY_HAVE_TREE_COUNTING_FUNCTION);

fn has_any(node: &Node, flags: Flags) -> bool {
    node.selector_flags().get().intersects(flags)
}

fn sparing_children(
    mirror: &mut Mirror,
    parent: Option<BlitzId>,
    unless: Flags,
    change: impl FnOnce(&mut Mirror),
) {
    let spared = parent.and_then(|id| mirror.blitz.get_node(id));
    let spared = spared.filter(|it| it.is_element() && !has_any(it, unless));
    let before = spared.and_then(|it| Some((it.id, it.stylo_element_data().get()?.hint)));
    change(mirror);
    if let Some((id, hint)) = before
        && let Some(parent) = mirror.blitz.get_node_mut(id)
    {
        parent.stylo_element_data_mut().ensure_init_mut().hint = hint;
        parent.set_dirty_descendants();
    }
}

/// With no `next`, they go last.
pub(super) fn insert(mirror: &mut Mirror, parent: BlitzId, new: &[BlitzId], next: Option<BlitzId>) {
    match next {
        _ if new.is_empty() => {}
        None => sparing_children(mirror, Some(parent), BY_END, |it| {
            it.blitz.mutate().append_children(parent, new)
        }),
        Some(next) => {
            sparing_children(mirror, parent_of(mirror, next), BY_END | BY_SIBLINGS, |it| {
                it.blitz.mutate().insert_nodes_before(next, new)
            })
        }
    }
    // When Stylo follows a change down the tree, it takes any element that has data to have a style.
    for &id in new {
        if let Some(node) = mirror.blitz.get_node_mut(id).filter(|it| it.is_element()) {
            *node.stylo_element_data_mut() = Default::default();
        }
    }
}

pub(super) fn removing(mirror: &mut Mirror, id: BlitzId, remove: impl FnOnce(&mut Mirror)) {
    sparing_children(mirror, parent_of(mirror, id), BY_END | BY_SIBLINGS, remove);
}

fn parent_of(mirror: &Mirror, id: BlitzId) -> Option<BlitzId> {
    mirror.blitz.get_node(id)?.parent
}

/// Has Stylo compare the element, at the next styling, with what it is now. Blitz's own snapshot before
/// a change of state has no attributes, and Stylo panics at that if a sheet has changed too.
pub(super) fn snapshot(mirror: &mut Mirror, id: BlitzId) {
    let Some(element) = mirror.blitz.get_node_mut(id).and_then(|it| it.element_data_mut()) else {
        return;
    };
    // Only the attributes that are there now are compared.
    let state = attribute(STATE, "").name;
    if element.attrs.get(&state).is_none() {
        element.attrs.set(state, "");
    }
    mirror.blitz.snapshot_node(id);
}

/// `None` removes it.
pub(crate) fn set_attribute(mirror: &mut Mirror, id: BlitzId, name: QualName, value: Option<&str>) {
    let is_for_selectors = name.local == local_name!("class") || &*name.local == STATE;
    is_for_selectors.then(|| snapshot(mirror, id));
    // `attr()` may read these too, so they are followed by a restyle.
    let is_for_style =
        is_for_selectors || ["aria-", "data-"].iter().any(|it| name.local.starts_with(it));
    let before = mirror.blitz.get_node(id).filter(|_| is_for_style).and_then(|node| {
        let is_compared = is_for_selectors && node.attr(name.local.clone()).is_some();
        let data = node.stylo_element_data().get().filter(|it| it.has_styles())?;
        Some((data.damage, is_compared.then_some(data.hint)))
    });
    sparing_children(mirror, parent_of(mirror, id), BY_SIBLINGS, |mirror| match value {
        Some(value) => mirror.blitz.mutate().set_attribute(id, name, value),
        None => mirror.blitz.mutate().clear_attribute(id, name),
    });
    // Blitz would build the element's box again and restyle all within it. Only Stylo reads these
    // attributes, and it finds which selectors now match otherwise, and what that damages.
    if let Some(((damage, hint), node)) = before.zip(mirror.blitz.get_node_mut(id)) {
        let mut data = node.stylo_element_data_mut().ensure_init_mut();
        (data.damage, data.hint) = (damage, hint.unwrap_or(data.hint));
    }
}

/// Blitz does not follow a change through `:has()`, so all that was ever tested with it is restyled.
pub(crate) fn restyle_anchors(mirror: &mut Mirror) {
    let anchors = Flags::ANCHORS_RELATIVE_SELECTOR | Flags::ANCHORS_RELATIVE_SELECTOR_NON_SUBJECT;
    let restyle = |node: &Node| {
        let parent = node.parent.map(|id| node.with(id)).filter(|it| it.is_element());
        match parent.filter(|it| has_any(it, BY_SIBLINGS)) {
            Some(parent) => (parent.id, RestyleHint::restyle_subtree()),
            None if has_any(node, Flags::ANCHORS_RELATIVE_SELECTOR_NON_SUBJECT) => {
                (node.id, RestyleHint::restyle_subtree())
            }
            None => (node.id, RestyleHint::RESTYLE_SELF),
        }
    };
    let all = mirror.blitz.tree().iter().map(|it| it.1);
    let stale: Vec<_> =
        all.filter(|it| it.is_element() && has_any(it, anchors)).map(restyle).collect();
    for (id, hint) in stale {
        mirror.blitz.get_node_mut(id).into_iter().for_each(|it| it.set_restyle_hint(hint));
    }
}
