//! CSS's filter functions, applied to premultiplied pixels.
//!
//! <https://drafts.fxtf.org/filter-effects/#FilterProperty>

use anyrender::filters::FilterEffect;
use image::RgbaImage;
use image::imageops::fast_blur;
use style::color::AbsoluteColor;
use style::parser::Parse;
use style::values::{computed, specified};
use vello_cpu::kurbo::{Affine, Vec2};

use super::surface::{Surface, over, scaled};
use crate::css::colours::paint_colour;
use crate::css::stylo::parser_context;

/// How far a blur spreads, in standard deviations.
pub(crate) const BLUR_REACH: f64 = 3.0;
/// In device pixels. A wider blur looks no different, and would need a huge surface.
pub(crate) const WIDEST_BLUR: f64 = 300.0;
const FARTHEST_SHADOW: f64 = 2000.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Filter {
    /// With its standard deviation.
    Blur(f64),
    Shadow {
        offset: Vec2,
        blur: f64,
        colour: [u8; 4],
    },
    /// <https://drafts.fxtf.org/filter-effects/#feColorMatrixElement>
    Colours([f32; 20]),
}

impl Filter {
    pub(crate) fn new(filter: &computed::Filter, current: &AbsoluteColor) -> Option<Self> {
        use computed::Filter as Css;
        let effect = match filter {
            Css::Blur(radius) => return Some(Self::Blur(radius.0.px().into())),
            Css::DropShadow(it) => {
                let offset = Vec2::new(it.horizontal.px().into(), it.vertical.px().into());
                let colour =
                    paint_colour(&it.color, current).premultiply().to_rgba8().to_u8_array();
                return Some(Self::Shadow { offset, blur: it.blur.0.px().into(), colour });
            }
            Css::Brightness(amount) => FilterEffect::brightness(amount.0),
            Css::Contrast(amount) => FilterEffect::contrast(amount.0),
            Css::Grayscale(amount) => FilterEffect::grayscale(amount.0),
            Css::HueRotate(angle) => FilterEffect::hue_rotate(angle.radians()),
            Css::Invert(amount) => FilterEffect::invert(amount.0),
            Css::Opacity(amount) => FilterEffect::opacity(amount.0),
            Css::Saturate(amount) => FilterEffect::saturate(amount.0),
            Css::Sepia(amount) => FilterEffect::sepia(amount.0),
            Css::Url(_) => return None,
        };
        let FilterEffect::ColorMatrix(matrix) = effect else { return None };
        Some(Self::Colours(matrix.0))
    }

    /// For a canvas. `None` unless it is a list of filter functions with absolute lengths.
    pub(crate) fn parse_list(text: &str) -> Option<Vec<Self>> {
        let (mut parser, mut filters) = (cssparser::Parser::new(text), Vec::new());
        while !parser.is_exhausted() {
            let written = specified::Filter::parse(&parser_context(), &mut parser).ok()?;
            let computed = match &written {
                specified::Filter::DropShadow(shadow) => {
                    computed::Filter::DropShadow(absolute_shadow(shadow)?)
                }
                _ => written.to_computed_value_without_context().ok()?,
            };
            filters.push(Self::new(&computed, &AbsoluteColor::BLACK)?);
        }
        Some(filters).filter(|it| !it.is_empty())
    }

    /// With its lengths in another space.
    pub(crate) fn transformed(&self, to_space: Affine) -> Self {
        let scale = to_space.determinant().abs().sqrt();
        let move_by = |offset: Vec2| to_space * offset.to_point() - to_space.translation();
        match *self {
            Self::Blur(blur) => Self::Blur((blur * scale).min(WIDEST_BLUR)),
            Self::Shadow { offset, blur, colour } => {
                let offset = move_by(offset).to_vec2();
                let offset = offset * (FARTHEST_SHADOW / offset.hypot()).min(1.0);
                Self::Shadow { offset, blur: (blur * scale).min(WIDEST_BLUR), colour }
            }
            Self::Colours(matrix) => Self::Colours(matrix),
        }
    }
}

fn absolute_shadow(shadow: &specified::SimpleShadow) -> Option<computed::SimpleShadow> {
    let pixels = |it: &specified::Length| {
        it.to_computed_pixel_length_without_context().ok().map(computed::Length::new)
    };
    let color = shadow
        .color
        .as_ref()
        .map_or(Ok(computed::Color::BLACK), |it| it.to_computed_color(None))
        .ok()?;
    let blur = shadow.blur.as_ref().map_or(Some(computed::Length::new(0.0)), |it| pixels(&it.0))?;
    Some(computed::SimpleShadow {
        color,
        horizontal: pixels(&shadow.horizontal)?,
        vertical: pixels(&shadow.vertical)?,
        blur: blur.into(),
    })
}

/// How far from their source the filters can draw.
pub(crate) fn spread(filters: &[Filter]) -> f64 {
    let reach = |filter: &Filter| match filter {
        Filter::Blur(blur) => BLUR_REACH * blur,
        Filter::Shadow { offset, blur, .. } => BLUR_REACH * blur + offset.hypot(),
        Filter::Colours(_) => 0.0,
    };
    filters.iter().map(reach).sum::<f64>().ceil().min(FARTHEST_SHADOW)
}

/// Their lengths are in the surface's pixels. It must have room for their [`spread`].
pub(crate) fn apply(filters: &[Filter], surface: &mut Surface) {
    for filter in filters {
        match filter {
            Filter::Blur(deviation) => blur(surface, *deviation),
            Filter::Shadow { offset, blur, colour } => {
                cast_shadow(surface, *offset, *blur, *colour)
            }
            Filter::Colours(matrix) => {
                // Neighbours are often alike.
                let (mut before, mut after) = ([0; 4], [0; 4]);
                for pixel in surface.pixels_mut() {
                    if *pixel != before {
                        (before, after) = (*pixel, recolour(*pixel, matrix));
                    }
                    *pixel = after;
                }
            }
        }
    }
}

fn blur(surface: &mut Surface, deviation: f64) {
    let (width, height) = (surface.width() as u32, surface.height() as u32);
    if deviation >= 0.3
        && let Some(image) = RgbaImage::from_raw(width, height, std::mem::take(&mut surface.rgba))
    {
        surface.rgba = fast_blur(&image, deviation as f32).into_raw();
        // Rounding can leave a colour brighter than its alpha allows.
        surface.pixels_mut().iter_mut().for_each(|it| *it = it.map(|part| part.min(it[3])));
    }
}

fn cast_shadow(surface: &mut Surface, offset: Vec2, deviation: f64, colour: [u8; 4]) {
    let mut shadow = Surface::clear(surface.area);
    let (across, down) = (offset.x.round() as isize, offset.y.round() as isize);
    let (width, height) = (surface.width(), surface.height());
    for (index, pixel) in shadow.pixels_mut().iter_mut().enumerate() {
        let x = (index % width).checked_add_signed(-across).filter(|&it| it < width);
        let y = (index / width).checked_add_signed(-down).filter(|&it| it < height);
        if let Some((x, y)) = x.zip(y) {
            *pixel = scaled(colour, surface.pixels()[y * width + x][3]);
        }
    }
    blur(&mut shadow, deviation);
    for (pixel, below) in surface.pixels_mut().iter_mut().zip(shadow.pixels()) {
        *pixel = over(*pixel, *below);
    }
}

/// The matrix works on straight colour.
fn recolour(pixel: [u8; 4], matrix: &[f32; 20]) -> [u8; 4] {
    let [red, green, blue, alpha] = pixel.map(f32::from);
    let [red, green, blue] = [red, green, blue].map(|it| it / alpha.max(1.0));
    let [red, green, blue, alpha] = std::array::from_fn(|channel| {
        let row = &matrix[5 * channel..][..5];
        let sum = row[0] * red + row[1] * green + row[2] * blue + row[3] * alpha / 255.0 + row[4];
        sum.clamp(0.0, 1.0)
    });
    [red, green, blue, 1.0].map(|it| (it * alpha * 255.0 + 0.5) as u8)
}
