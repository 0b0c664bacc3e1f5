//! Blitz paints some boxes wrongly from their own styles, and rightly from slightly different ones,
//! which they are lent while it paints.

use blitz_dom::{BaseDocument, Node, NodeId as BlitzId, local_name};
use rustc_hash::FxHashSet;
use style::color::AbsoluteColor;
use style::computed_values::visibility::T as Visibility;
use style::properties::ComputedValues;
use style::servo_arc::Arc;
use style::values::computed::{Color, Image, Overflow};

use crate::filter_styles::{self, Styles, swap};
use crate::mentioned::Mentioned;
use crate::{boxes, gradient_stops};

/// Returns what [`take_back`] needs. Each lender builds on the styles of those before it.
pub(crate) fn lend(blitz: &mut BaseDocument, mentioned: Mentioned) -> Vec<Styles> {
    type Lender = fn(&BaseDocument) -> Styles;
    let lenders: [(bool, Lender); 4] = [
        (true, |blitz| for_the_body(blitz).unwrap_or_default()),
        (mentioned.gradient, gradient_stops::for_painting),
        (mentioned.visibility, for_hidden_boxes),
        (mentioned.filter, filter_styles::for_painting),
    ];
    let needed = lenders.into_iter().filter(|it| it.0);
    needed
        .map(|(_, lender)| {
            let lent = lender(blitz);
            swap(blitz, lent)
        })
        .collect()
}

pub(crate) fn take_back(blitz: &mut BaseDocument, own_styles: Vec<Styles>) {
    own_styles.into_iter().rev().for_each(|styles| _ = swap(blitz, styles));
}

fn changed(
    node: &Node,
    change: impl FnOnce(&mut ComputedValues),
) -> Option<(BlitzId, Arc<ComputedValues>)> {
    let mut style = ComputedValues::clone(&*node.primary_styles()?);
    change(&mut style);
    Some((node.id, Arc::new(style)))
}

/// The body's overflow and background are the window's. Blitz clips the body all the same, and
/// paints its background a second time, over whatever has a negative `z-index`.
fn for_the_body(blitz: &BaseDocument) -> Option<Styles> {
    let root = blitz.try_root_element()?;
    let body =
        boxes::children(root).find(|it| it.data.is_element_with_tag_name(&local_name!("body")))?;
    let clips = boxes::gives_overflow_to_viewport(body) && boxes::clipped_axes(body) != [false; 2];
    let covers = root.stacking_context.as_ref().is_some_and(|it| it.negative_z_count > 0)
        && root.primary_styles()?.clone_background_color() == Color::TRANSPARENT_BLACK;
    if !clips && !covers {
        return None;
    }
    let colour = body.primary_styles()?.clone_background_color();
    let for_body = changed(body, |style| {
        if clips {
            let own = style.mutate_box();
            (own.overflow_x, own.overflow_y) = (Overflow::Visible, Overflow::Visible);
        }
        if covers {
            style.mutate_background().background_color = Color::TRANSPARENT_BLACK;
        }
    });
    let for_root =
        covers.then(|| changed(root, |it| it.mutate_background().background_color = colour));
    Some(for_body.into_iter().chain(for_root.flatten()).collect())
}

/// Blitz paints nothing within a hidden box, though it be visible, and paints hidden inline text.
/// Both get a style that is visible and leaves no ink.
fn for_hidden_boxes(blitz: &BaseDocument) -> Styles {
    let mut blank = FxHashSet::default();
    for (_, node) in blitz.tree().iter().filter(|it| it.1.element_data().is_some()) {
        if !is_hidden(node) {
            add_hidden_boxes_around(node, &mut blank);
        } else if boxes::is_inline_box(node) || boxes::is_row_or_row_group(node) {
            blank.insert(node.id);
        }
    }
    blank.into_iter().filter_map(|id| changed(blitz.get_node(id)?, make_blank)).collect()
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
