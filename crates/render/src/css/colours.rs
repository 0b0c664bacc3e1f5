//! Stylo's colours as the rasteriser takes them.

use style::color::{AbsoluteColor, ColorSpace};
use style::properties::ComputedValues;
use style::values::computed;
use vello_cpu::peniko::Color;

pub(crate) fn absolute(colour: &AbsoluteColor) -> Color {
    let components = *colour.to_color_space(ColorSpace::Srgb).raw_components();
    Color::new(components.map(|it| if it.is_nan() { 0.0 } else { it.clamp(0.0, 1.0) }))
}

pub(crate) fn paint_colour(colour: &computed::Color, current: &AbsoluteColor) -> Color {
    absolute(&colour.resolve_to_absolute(current))
}

/// `None` if it leaves no ink.
pub(crate) fn ink(colour: &computed::Color, style: &ComputedValues) -> Option<Color> {
    Some(paint_colour(colour, &style.clone_color())).filter(|it| it.components[3] > 0.0)
}
