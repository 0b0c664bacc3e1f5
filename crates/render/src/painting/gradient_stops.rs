//! A colour stop is never before an earlier one, so in `red 50%, blue 0` the 0 means 50%. Blitz takes
//! it as written, and so is lent styles in which such stops have been moved.
//!
//! <https://drafts.csswg.org/css-images/#color-stop-fixup>

use blitz_dom::{BaseDocument, Node, NodeId as BlitzId};
use style::properties::ComputedValues;
use style::servo_arc::Arc;
use style::values::computed::image::Gradient;
use style::values::computed::{AngleOrPercentage, Color, Image, Length, LengthPercentage};
use style::values::generics::image::GradientItem;

use super::lending::Styles;
use crate::boxes;

/// Returns whether any had to move.
fn put_in_order<T: Clone>(
    items: &mut [GradientItem<Color, T>],
    measure: impl Fn(&T) -> f32,
) -> bool {
    let (mut furthest, mut has_moved) = (None::<T>, false);
    for item in items {
        let (GradientItem::ComplexColorStop { position, .. }
        | GradientItem::InterpolationHint(position)) = item
        else {
            continue;
        };
        match furthest.as_ref().filter(|it| measure(position) < measure(it)) {
            Some(earlier) => (*position, has_moved) = (earlier.clone(), true),
            None => furthest = Some(position.clone()),
        }
    }
    has_moved
}

/// `side` stands for the gradient's length, where a length is compared with a percentage.
fn mend(gradient: &mut Gradient, side: f32) -> bool {
    let along = |whole: f32| move |it: &LengthPercentage| it.resolve(Length::new(whole)).px();
    match gradient {
        Gradient::Linear { items, .. } => put_in_order(items, along(side)),
        Gradient::Radial { items, .. } => put_in_order(items, along(side / 2.0)),
        Gradient::Conic { items, .. } => put_in_order(items, |it| match it {
            AngleOrPercentage::Percentage(share) => share.0,
            AngleOrPercentage::Angle(angle) => angle.degrees() / 360.0,
        }),
    }
}

/// `None` if they are right as they are.
fn mended(images: &[Image], side: f32) -> Option<Vec<Image>> {
    let mut images =
        images.iter().any(|it| matches!(it, Image::Gradient(_))).then(|| images.to_vec())?;
    let mut has_moved = false;
    for image in &mut images {
        if let Image::Gradient(gradient) = image {
            has_moved |= mend(gradient, side);
        }
    }
    has_moved.then_some(images)
}

fn style_for_painting(node: &Node) -> Option<(BlitzId, Arc<ComputedValues>)> {
    let own = node.element_data().and_then(|_| node.primary_styles())?;
    let side = boxes::border_box(node).size().max_side() as f32;
    let backgrounds = mended(&own.get_background().background_image.0, side);
    let masks = mended(&own.get_svg().mask_image.0, side);
    let mut style =
        (backgrounds.is_some() || masks.is_some()).then(|| ComputedValues::clone(&own))?;
    if let Some(images) = backgrounds {
        style.mutate_background().background_image.0 = images.into_iter().collect();
    }
    if let Some(images) = masks {
        style.mutate_svg().mask_image.0 = images.into_iter().collect();
    }
    Some((node.id, Arc::new(style)))
}

pub(super) fn for_painting(blitz: &BaseDocument) -> Styles {
    blitz.tree().iter().filter_map(|(_, node)| style_for_painting(node)).collect()
}
