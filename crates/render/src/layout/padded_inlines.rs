//! Blitz ignores the margins, borders, padding, offsets and filters of inline elements, and does not
//! make them containing blocks. A short one that needs any of that, such as a link in a menu, is laid
//! out as an inline block; `user_agent.css` has the rule.

use blitz_dom::{Node, NodeId as BlitzId};
use style::Zero;
use style::computed_values::position::T as Position;
use style::properties::{ComputedValues, LonghandId, PropertyDeclarationId};
use style::values::computed::{Display, LineHeight, Margin};

use crate::boxes;
use crate::css::cascade::declared;
use crate::mirror::{Mirror, attribute};

const MARK: &str = "jsloop-padded";
/// In bytes. Longer text should still break across lines.
const LONGEST_TEXT: usize = 40;

pub(crate) fn has_edges(style: &ComputedValues) -> bool {
    let (margin, padding, border) = (style.get_margin(), style.get_padding(), style.get_border());
    let is_spaced = |it: &Margin| matches!(it, Margin::LengthPercentage(it) if !it.is_zero());
    [&margin.margin_left, &margin.margin_right].into_iter().any(is_spaced)
        || [&padding.padding_left, &padding.padding_right].iter().any(|it| !it.0.is_zero())
        || [border.border_left_style, border.border_bottom_style]
            .iter()
            .any(|it| !it.none_or_hidden())
}

fn holds_positioned_box(node: &Node) -> bool {
    let pseudo_styles = node.stylo_element_data().get().map(|it| it.styles.pseudos.clone());
    let mut pseudo_styles = pseudo_styles.iter().flat_map(|it| it.as_array()).flatten();
    pseudo_styles.any(|it| it.clone_position().is_absolutely_positioned())
        || boxes::children(node)
            .any(|it| it.is_element() && (it.is_out_of_flow() || holds_positioned_box(it)))
}

/// Not where lines have no height, as in many a `<sup>`: as a block it would have no area.
pub(crate) fn is_offset(style: &ComputedValues) -> bool {
    let insets = style.get_position();
    let is_flat = matches!(style.get_font().line_height, LineHeight::Number(it) if it.0 == 0.0);
    !is_flat
        && [&insets.left, &insets.top, &insets.right, &insets.bottom].iter().any(|it| !it.is_auto())
}

fn needs_box(node: &Node, style: &ComputedValues) -> bool {
    let is_relative = style.clone_position() == Position::Relative;
    let is_placed = is_relative && (is_offset(style) || holds_positioned_box(node));
    let is_filtered = !style.get_effects().filter.0.is_empty();
    has_edges(style)
        || ((is_placed || is_filtered) && !boxes::is_replaced(node) && !node.is_or_contains_block())
}

/// In bytes, without what is out of the flow, such as a tooltip.
fn text_length(node: &Node) -> usize {
    let in_flow = node.children.iter().map(|&id| node.with(id)).filter(|it| !it.is_out_of_flow());
    node.text_data().map_or_else(|| in_flow.map(text_length).sum(), |it| it.content.len())
}

pub(crate) fn is_padded_inline(node: &Node) -> bool {
    node.attrs().is_some_and(|all| all.iter().any(|it| &*it.name.local == MARK))
}

fn should_be_padded(mirror: &Mirror, node: &Node) -> bool {
    let Some(style) = node.primary_styles() else { return false };
    let is_inline = match style.clone_display() {
        Display::InlineBlock if is_padded_inline(node) => {
            let display = PropertyDeclarationId::Longhand(LonghandId::Display);
            declared(&style, &mirror.blitz.guard().read(), display).is_none_or(|it| it == "inline")
        }
        display => display == Display::Inline,
    };
    is_inline && needs_box(node, &style) && text_length(node) <= LONGEST_TEXT
}

/// Called between styling and layout.
pub(super) fn mark_padded_inlines(mirror: &mut Mirror) {
    let change = |&id: &BlitzId| {
        let node = mirror.blitz.get_node(id).filter(|it| it.is_element())?;
        Some((id, should_be_padded(mirror, node))).filter(|it| it.1 != is_padded_inline(node))
    };
    for (id, is_padded) in mirror.to_blitz.values().filter_map(change).collect::<Vec<_>>() {
        let (name, mut mutator) = (attribute(MARK, "").name, mirror.blitz.mutate());
        if is_padded {
            mutator.set_attribute(id, name, "")
        } else {
            mutator.clear_attribute(id, name)
        }
    }
}
