//! The size and the scale at which a page is shown.

use blitz_traits::shell::ColorScheme;
use vello_cpu::kurbo::{Rect, Size, Vec2};

use crate::css::media::preferences::preferred_keyword;
use crate::images::LARGEST_SIDE;

/// The area that shows the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// In device pixels.
    pub width: u32,
    /// In device pixels.
    pub height: u32,
    /// Device pixels to a CSS pixel.
    pub scale: f64,
}

/// For a picture of more than is in view. The page is scrolled to its corner while that is painted.
#[derive(Clone, Copy, Default)]
pub struct Beyond {
    /// The least that the picture has, in CSS pixels.
    pub size: Size,
    /// How far the page is really scrolled, which is where fixed and sticky boxes go.
    pub scroll: Vec2,
}

impl Viewport {
    /// The most device pixels that are drawn in either direction.
    pub const LARGEST_SIDE: u32 = LARGEST_SIDE;

    pub(crate) fn device_area(self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }

    pub(crate) fn css_area(self) -> Rect {
        self.device_area().scale_from_origin(1.0 / self.scale)
    }

    pub(crate) fn for_blitz(self) -> blitz_traits::shell::Viewport {
        blitz_traits::shell::Viewport::new(
            self.width,
            self.height,
            self.scale as f32,
            match preferred_keyword("prefers-color-scheme") {
                Some("dark") => ColorScheme::Dark,
                _ => ColorScheme::Light,
            },
        )
    }
}
