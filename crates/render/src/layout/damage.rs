//! Reads from Blitz's flags what has changed since the last layout.

use std::iter::successors;

use blitz_dom::Node;
use style::computed_values::position::T as Position;
use style::selector_parser::RestyleDamage;

use crate::boxes;
use crate::mirror::Mirror;
use crate::transforms::has_transform;

fn damage_of(node: &Node) -> RestyleDamage {
    node.damage().unwrap_or(RestyleDamage::empty())
}

/// The elements that have changed, or that hold one that has.
pub(super) fn damaged(mirror: &Mirror) -> Vec<&Node> {
    let is_damaged = |node: &&Node| !damage_of(node).is_empty() || node.has_damaged_descendants();
    let mut found = Vec::from_iter(mirror.blitz.try_root_element().filter(is_damaged));
    let mut next = 0;
    while let Some(&node) = found.get(next) {
        let within = node.children.iter().copied().chain(node.before()).chain(node.after());
        found.extend(within.map(|id| node.with(id)).filter(is_damaged));
        next += 1;
    }
    found
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Looks,
    Transforms,
    Layout,
}

/// Now, or at the last layout.
fn is_transformed(node: &Node) -> bool {
    node.is_element()
        && (node.transform().is_some()
            || node.primary_styles().is_some_and(|it| has_transform(&it)))
}

fn change_of(node: &Node) -> Change {
    let damage = damage_of(node);
    // Blitz builds an `<svg>` again after any change.
    if !RestyleDamage::RECALCULATE_OVERFLOW.contains(damage) || boxes::tag_of(node) == "svg" {
        Change::Layout
    } else if damage.is_empty() {
        Change::Looks
    // A perspective bears on the children's transforms.
    } else if is_transformed(node) || boxes::children(node).any(is_transformed) {
        Change::Transforms
    } else {
        Change::Looks
    }
}

/// Called between styling and layout.
pub(super) fn greatest_change(damaged: &[&Node]) -> Change {
    damaged.iter().copied().map(change_of).max().unwrap_or(Change::Looks)
}

/// Chromium lays a page out for that too. A positioned box always has a layer.
pub(super) fn gains_or_loses_layer(node: &Node) -> bool {
    !damage_of(node).is_empty()
        && node.primary_styles().is_some_and(|it| it.clone_position() == Position::Static)
        && node.stacking_context.is_some() != node.is_stacking_context_root(false)
}

/// A transform depends on its box's size, which may change with no damage to that box.
pub(super) fn damage_transformed_boxes(mirror: &mut Mirror) {
    let all = mirror.blitz.tree().iter().map(|it| it.1);
    for id in all.filter(|it| is_transformed(it)).map(|it| it.id).collect::<Vec<_>>() {
        if let Some(node) = mirror.blitz.get_node_mut(id) {
            node.insert_damage(RestyleDamage::RECALCULATE_OVERFLOW);
        }
    }
}

/// Blitz works out transforms again only by way of damaged boxes, and damages no anonymous one.
pub(super) fn damage_anonymous_boxes(mirror: &mut Mirror) {
    let around = |node| {
        let holders = successors(Some(node), |it: &&Node| it.tree().get(it.layout_parent.get()?));
        holders.skip(1).take_while(|it| it.is_anonymous()).map(|it| it.id)
    };
    for id in damaged(mirror).into_iter().flat_map(around).collect::<Vec<_>>() {
        if let Some(node) = mirror.blitz.get_node_mut(id) {
            node.set_damage(damage_of(node) | RestyleDamage::RECALCULATE_OVERFLOW);
        }
    }
}
