//! The CSS that Stylo has dropped, as its [markers](crate::css::markers) show it on an element.

use blitz_dom::Node;
use style::properties::ComputedValues;
use vello_cpu::kurbo::Vec2;

use super::{Survey, attribute_of, has_descendant, has_own_text};
use crate::boxes::{self, Lines, tag_of};
use crate::css::markers::features_asked_for;
use crate::css::rewriting::STATE;
use crate::css::unsupported::Condition;
use crate::mirror::Mirror;

pub(super) fn check(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    if style.custom_properties().non_inherited.is_empty() {
        return;
    }
    for feature in features_asked_for(style) {
        let matters = feature.reach == survey.reach && holds(feature.matters, survey.mirror, node);
        survey.note_if(matters, feature.notice, node);
    }
}

fn holds(condition: Condition, mirror: &Mirror, node: &Node) -> bool {
    match condition {
        Condition::Always => true,
        Condition::HasText => has_text(node),
        Condition::HasLines => has_lines(node),
        Condition::IsFloating => is_floating(node),
        Condition::HasBullet => has_bullet(node),
        Condition::IsModal => is_modal(node),
        Condition::HasAccent => has_accent(node),
        Condition::IsBar => is_bar(node),
        Condition::IsInScrolledBox => is_in_scrolled_box(mirror, node),
        Condition::IsScrolled => is_scrolled(mirror, node),
    }
}

fn has_text(node: &Node) -> bool {
    has_own_text(node) || has_descendant(node, &has_own_text)
}

fn has_lines(node: &Node) -> bool {
    let wraps = |it: &Node| Lines::of(it).is_some_and(|lines| lines.iter().nth(1).is_some());
    wraps(node) || has_descendant(node, &wraps) || boxes::layout_children(node).len() > 1
}

fn is_floating(node: &Node) -> bool {
    node.primary_styles().is_some_and(|it| it.clone_float().is_floating())
}

fn has_bullet(node: &Node) -> bool {
    node.element_data().is_some_and(|it| it.list_item_data.is_some())
}

fn is_modal(node: &Node) -> bool {
    attribute_of(node, STATE).is_some_and(|states| states.split(' ').any(|it| it == "modal"))
}

/// The mirror has some types in capitals.
fn is_accented(node: &Node) -> bool {
    tag_of(node) == "progress"
        || matches!(attribute_of(node, "type"), Some("CHECKBOX" | "RADIO" | "range"))
}

fn has_accent(node: &Node) -> bool {
    is_accented(node) || has_descendant(node, &is_accented)
}

fn is_bar(node: &Node) -> bool {
    matches!(tag_of(node), "progress" | "meter") || attribute_of(node, "type") == Some("range")
}

fn is_in_scrolled_box(mirror: &Mirror, node: &Node) -> bool {
    let mut around = boxes::inclusive_ancestors(node).filter(|it| it.is_element());
    mirror.viewport_scroll() != Vec2::ZERO
        || around.any(|it| boxes::scroll_offset(it) != Vec2::ZERO)
}

fn is_scrolled(mirror: &Mirror, node: &Node) -> bool {
    let is_root = tag_of(node) == "html";
    Vec2::ZERO != if is_root { mirror.viewport_scroll() } else { boxes::scroll_offset(node) }
}
