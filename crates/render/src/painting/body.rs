//! The style that the body, and the root with it, is painted with.

use blitz_dom::{BaseDocument, local_name};
use style::values::computed::{Color, Overflow};

use super::lending::{Styles, changed_style};
use crate::boxes;

/// The body's overflow and background are the window's. Blitz clips the body all the same, and
/// paints its background a second time, over whatever has a negative `z-index`.
pub(super) fn for_the_body(blitz: &BaseDocument) -> Option<Styles> {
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
    let for_body = changed_style(body, |style| {
        if clips {
            let own = style.mutate_box();
            (own.overflow_x, own.overflow_y) = (Overflow::Visible, Overflow::Visible);
        }
        if covers {
            style.mutate_background().background_color = Color::TRANSPARENT_BLACK;
        }
    });
    let for_root =
        covers.then(|| changed_style(root, |it| it.mutate_background().background_color = colour));
    Some(for_body.into_iter().chain(for_root.flatten()).collect())
}
