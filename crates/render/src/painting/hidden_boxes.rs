//! The styles that boxes with `visibility: hidden` are painted with.

use blitz_dom::{BaseDocument, Node, NodeId as BlitzId};
use rustc_hash::FxHashSet;
use style::color::AbsoluteColor;
use style::computed_values::visibility::T as Visibility;
use style::properties::ComputedValues;
use style::values::computed::{Color, Image};

use super::lending::{Styles, changed_style};
use crate::boxes;

/// Blitz paints nothing within a hidden box, though it be visible, and paints hidden inline text.
/// Both get a style that is visible and leaves no ink.
pub(super) fn for_hidden_boxes(blitz: &BaseDocument) -> Styles {
    let mut blank = FxHashSet::default();
    for (_, node) in blitz.tree().iter().filter(|it| it.1.element_data().is_some()) {
        if !is_hidden(node) {
            add_hidden_boxes_around(node, &mut blank);
        } else if boxes::is_inline_box(node) || boxes::is_row_or_row_group(node) {
            blank.insert(node.id);
        }
    }
    blank.into_iter().filter_map(|id| changed_style(blitz.get_node(id)?, make_blank)).collect()
}

fn is_hidden(node: &Node) -> bool {
    node.element_data().is_some()
        && node.primary_styles().is_some_and(|it| it.clone_visibility() != Visibility::Visible)
}

fn add_hidden_boxes_around(node: &Node, blank: &mut FxHashSet<BlitzId>) {
    let holder = node.layout_parent.get().filter(|_| !boxes::is_inline_box(node));
    let line_holder = boxes::is_inline_box(node).then(|| node.inline_root_ancestor()).flatten();
    let around = [node.parent, holder].into_iter().flatten().filter_map(|id| node.tree().get(id));
    for outer in around.chain(line_holder) {
        if is_hidden(outer) && !boxes::is_replaced(outer) && blank.insert(outer.id) {
            add_hidden_boxes_around(outer, blank);
        }
    }
}

fn make_blank(style: &mut ComputedValues) {
    let clear = || Color::TRANSPARENT_BLACK;
    style.mutate_inherited_box().visibility = Visibility::Visible;
    style.mutate_inherited_text().color = AbsoluteColor::TRANSPARENT_BLACK;
    style.mutate_text().text_decoration_color = clear();
    style.mutate_outline().outline_color = clear();
    style.mutate_effects().box_shadow.0 = Default::default();
    let background = style.mutate_background();
    background.background_color = clear();
    background.background_image.0 = std::iter::once(Image::None).collect();
    let border = style.mutate_border();
    (border.border_top_color, border.border_right_color) = (clear(), clear());
    (border.border_bottom_color, border.border_left_color) = (clear(), clear());
}
