//! A canvas's colours, as script gives and reads them.

use std::fmt;

use vello_cpu::color::{AlphaColor, Rgba8, Srgb, parse_color};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(Rgba8);

impl Color {
    pub const BLACK: Self = Self(Rgba8 { r: 0, g: 0, b: 0, a: 255 });

    pub const TRANSPARENT: Self = Self(Rgba8 { r: 0, g: 0, b: 0, a: 0 });

    pub fn parse(text: &str) -> Option<Self> {
        Some(Self(
            parse_color(&text.trim().replace(" ,", ",")).ok()?.to_alpha_color::<Srgb>().to_rgba8(),
        ))
    }

    pub(super) fn with_opacity(self, opacity: f64) -> AlphaColor<Srgb> {
        AlphaColor::from(self.0).multiply_alpha(opacity as f32)
    }
}

/// <https://html.spec.whatwg.org/multipage/canvas.html#serialisation-of-a-color>
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rgba8 { r, g, b, a } = self.0;
        if a == 255 {
            return write!(f, "#{r:02x}{g:02x}{b:02x}");
        }
        // The fewest decimals that give the same byte back.
        let rounded = |scale: f64| (f64::from(a) / 255.0 * scale).round() / scale;
        let is_enough = (rounded(100.0) * 255.0).round() == f64::from(a);
        write!(f, "rgba({r}, {g}, {b}, {})", rounded(if is_enough { 100.0 } else { 1000.0 }))
    }
}
