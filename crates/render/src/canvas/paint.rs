//! What shapes are filled and stroked with, and how they meet what is there.
//!
//! <https://html.spec.whatwg.org/multipage/canvas.html#fill-and-stroke-styles>

use std::cell::RefCell;
use std::f64::consts::TAU;
use std::rc::Rc;

use vello_cpu::color::palette::css::TRANSPARENT;
use vello_cpu::kurbo::{Affine, Point};
use vello_cpu::peniko::{
    self, BlendMode, Compose, Extend, ImageBrush, ImageQuality, ImageSampler,
    InterpolationAlphaSpace, Mix,
};
use vello_cpu::{ImageSource, PaintType};

use super::{Color, Pixels};

/// Gradients and patterns are shared with script, which may change them after they are chosen.
#[derive(Clone, Debug)]
pub enum Paint {
    Color(Color),
    Gradient(Rc<RefCell<Gradient>>),
    Pattern(Rc<RefCell<Pattern>>),
}

#[derive(Debug)]
pub enum GradientShape {
    Linear(Point, Point),
    Radial((Point, f64), (Point, f64)),
    Conic { center: Point, angle: f64 },
}

#[derive(Debug)]
pub struct Gradient {
    pub shape: GradientShape,
    pub stops: Vec<(f64, Color)>,
}

#[derive(Debug)]
pub struct Pattern {
    pub pixels: Pixels,
    /// Across and down.
    pub repeats: [bool; 2],
    pub transform: Affine,
}

pub(super) fn image_paint(pixels: &Pixels, repeats: [bool; 2], is_smooth: bool) -> PaintType {
    let [x_extend, y_extend] = repeats.map(|it| if it { Extend::Repeat } else { Extend::Pad });
    let quality = if is_smooth { ImageQuality::Medium } else { ImageQuality::Low };
    ImageBrush {
        image: ImageSource::Pixmap(pixels.0.clone()),
        sampler: ImageSampler { x_extend, y_extend, quality, alpha: 1.0 },
    }
    .into()
}

impl Gradient {
    pub(super) fn for_vello(&self, opacity: f64) -> (PaintType, Affine) {
        let (gradient, placement) = match self.shape {
            GradientShape::Linear(from, to) if from != to => {
                (peniko::Gradient::new_linear(from, to), Affine::IDENTITY)
            }
            GradientShape::Radial(from, to) if from != to => (
                peniko::Gradient::new_two_point_radial(from.0, from.1 as f32, to.0, to.1 as f32),
                Affine::IDENTITY,
            ),
            GradientShape::Conic { center, angle } => (
                peniko::Gradient::new_sweep(center, 0.0, TAU as f32),
                Affine::rotate_about(angle, center),
            ),
            _ => return (TRANSPARENT.into(), Affine::IDENTITY),
        };
        let mut stops: Vec<_> = self
            .stops
            .iter()
            .map(|(at, color)| (*at as f32, color.with_opacity(opacity)))
            .collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        match stops[..] {
            [] => (TRANSPARENT.into(), placement),
            [(_, only)] => (only.into(), placement),
            _ => (
                gradient
                    .with_stops(&stops[..])
                    .with_interpolation_alpha_space(InterpolationAlphaSpace::Unpremultiplied)
                    .into(),
                placement,
            ),
        }
    }
}

/// A value of `globalCompositeOperation`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Composite {
    pub name: &'static str,
    pub(crate) mode: BlendMode,
}

const COMPOSES: [(&str, Compose); 12] = [
    ("source-over", Compose::SrcOver),
    ("source-in", Compose::SrcIn),
    ("source-out", Compose::SrcOut),
    ("source-atop", Compose::SrcAtop),
    ("destination-over", Compose::DestOver),
    ("destination-in", Compose::DestIn),
    ("destination-out", Compose::DestOut),
    ("destination-atop", Compose::DestAtop),
    ("lighter", Compose::Plus),
    ("copy", Compose::Copy),
    ("xor", Compose::Xor),
    ("clear", Compose::Clear),
];
const MIXES: [(&str, Mix); 15] = [
    ("multiply", Mix::Multiply),
    ("screen", Mix::Screen),
    ("overlay", Mix::Overlay),
    ("darken", Mix::Darken),
    ("lighten", Mix::Lighten),
    ("color-dodge", Mix::ColorDodge),
    ("color-burn", Mix::ColorBurn),
    ("hard-light", Mix::HardLight),
    ("soft-light", Mix::SoftLight),
    ("difference", Mix::Difference),
    ("exclusion", Mix::Exclusion),
    ("hue", Mix::Hue),
    ("saturation", Mix::Saturation),
    ("color", Mix::Color),
    ("luminosity", Mix::Luminosity),
];

impl Composite {
    pub(super) const OVER: Self =
        Self { name: "source-over", mode: BlendMode::new(Mix::Normal, Compose::SrcOver) };
    pub(super) const ERASE: Self =
        Self { name: "destination-out", mode: BlendMode::new(Mix::Normal, Compose::DestOut) };

    pub fn parse(text: &str) -> Option<Self> {
        let composes = COMPOSES.into_iter().map(|(name, it)| Self { name, mode: it.into() });
        composes
            .chain(MIXES.map(|(name, it)| Self { name, mode: it.into() }))
            .find(|it| it.name == text)
    }

    /// Whether it changes pixels that the shape does not cover.
    pub(super) fn is_unbounded(self) -> bool {
        matches!(
            self.mode.compose,
            Compose::SrcIn | Compose::SrcOut | Compose::DestIn | Compose::DestAtop | Compose::Copy
        )
    }
}
