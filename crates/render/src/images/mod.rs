//! Decoded images.

pub(crate) mod animated;
pub(crate) mod path_lengths;
pub(crate) mod pixels;

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use blitz_dom::node::{ImageData, RasterImageData};
use image::{ImageBuffer, Rgba, imageops};
use resvg::usvg::{ImageKind, Options};
use vello_cpu::kurbo::{Affine, Rect};

use self::animated::Film;
use self::pixels::Pixels;
use crate::failure::{RenderError, contain_panic};
use crate::fonts::fonts_for_svg;
use crate::raster::skia::{affine, draw_svg};

/// The rasterizer addresses pixels with 16 bits; Chromium's textures end here too.
pub(crate) const LARGEST_SIDE: u32 = 16_384;

/// An SVG that another one shows at a size of its own is drawn with its longer side at least this.
const SHARP_SIDE: f64 = 512.0;

const MOST_RESAMPLED_PIXELS: f64 = 4096.0 * 4096.0;

#[derive(Clone)]
pub struct Image(pub(crate) ImageData, Rc<OtherForms>);

#[derive(Default)]
struct OtherForms {
    film: Option<Film>,
    /// When it was first shown, in milliseconds.
    start: Cell<Option<f64>>,
    /// Whether it is an SVG that would move in a browser.
    has_own_animations: bool,
    /// These two are made at first need.
    pixels: OnceCell<Option<Pixels>>,
    /// For usvg: at its own size, and enlarged.
    encoded: [OnceCell<Option<ImageKind>>; 2],
}

pub(crate) const GZIP: &[u8] = &[0x1f, 0x8b];

/// As in a browser, an SVG that is used as an image loads nothing but `data:` URLs. usvg's default is
/// to open any local file.
fn options_for(svg: &[u8]) -> Options<'static> {
    let mut options = Options::default();
    options.image_href_resolver.resolve_string = Box::new(|_, _| None);
    if svg.starts_with(GZIP) || svg.windows(5).any(|word| matches!(word, b"<text" | b":text")) {
        options.fontdb = fonts_for_svg();
    }
    options
}

/// A GIF need have no colours at all, and the usual one-pixel placeholder has none. Browsers take
/// them to be black, while the decoder would refuse it.
fn with_palette(bytes: &[u8]) -> Cow<'_, [u8]> {
    const HAS_256_COLORS: u8 = 0x87;
    match bytes.split_first_chunk::<13>() {
        Some((header, rest)) if header.starts_with(b"GIF8") && header[10] & 0x80 == 0 => {
            let mut header = *header;
            header[10] |= HAS_256_COLORS;
            [&header[..], &[0; 3 * 256], rest].concat().into()
        }
        _ => bytes.into(),
    }
}

impl Image {
    /// Takes PNG, JPEG, GIF, WebP and SVG.
    pub fn decode(bytes: &[u8]) -> Result<Self, RenderError> {
        contain_panic(|| {
            if image::guess_format(bytes).is_err() {
                let svg = path_lengths::parse(bytes, &mut options_for(bytes));
                let svg = svg
                    .ok_or_else(|| RenderError("not a PNG, JPEG, GIF, WebP or SVG image".into()))?;
                let text = String::from_utf8_lossy(bytes);
                let has_own_animations = text.contains("<animate") || text.contains("@keyframes");
                return Ok(Self(
                    ImageData::Svg(svg),
                    OtherForms { has_own_animations, ..OtherForms::default() }.into(),
                ));
            }
            let image = image::load_from_memory(&with_palette(bytes))
                .map_err(|it| RenderError(it.to_string()))?;
            if image.width().max(image.height()) > LARGEST_SIDE {
                return Err(RenderError(format!("a side is longer than {LARGEST_SIDE} pixels")));
            }
            let still =
                Self::from_rgba(image.width(), image.height(), image.into_rgba8().into_raw());
            Ok(Self(still.0, OtherForms { film: Film::of(bytes), ..OtherForms::default() }.into()))
        })?
    }

    /// Takes straight alpha.
    pub(crate) fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self(ImageData::Raster(RasterImageData::new(width, height, Arc::new(rgba))), Rc::default())
    }

    /// With one pixel to a CSS pixel, for an image that has `density` of them. `None` for an SVG, and
    /// if the result would be huge.
    pub fn at_density(&self, density: f64) -> Option<Self> {
        let ImageData::Raster(raster) = &self.0 else { return None };
        let [width, height] =
            [raster.width, raster.height].map(|side| (f64::from(side) / density).round().max(1.0));
        if width.max(height) > f64::from(LARGEST_SIDE) || width * height > MOST_RESAMPLED_PIXELS {
            return None;
        }
        let (width, height) = (width as u32, height as u32);
        let original =
            ImageBuffer::<Rgba<u8>, _>::from_raw(raster.width, raster.height, raster.data.data())?;
        let resampled = imageops::resize(&original, width, height, imageops::FilterType::Triangle);
        let film = self.1.film.as_ref().map(Film::copy);
        let still = Self::from_rgba(width, height, resampled.into_raw());
        Some(Self(still.0, OtherForms { film, ..OtherForms::default() }.into()))
    }

    /// In the form that a canvas draws from.
    pub fn pixels(&self) -> Option<Pixels> {
        self.1.pixels.get_or_init(|| self.draw(1.0)).clone()
    }

    /// `scale` is for an SVG only.
    fn draw(&self, scale: f64) -> Option<Pixels> {
        let (width, height) = self.size();
        match &self.0 {
            _ if width.min(height) == 0 || width.max(height) > LARGEST_SIDE => None,
            ImageData::Raster(image) => {
                Some(Pixels::from_straight(width, height, image.data.data()))
            }
            ImageData::Svg(svg) => {
                let view = Affine::scale(scale)
                    * affine(svg.viewport_transform(width as f32, height as f32));
                let [width, height] = [width, height].map(|side| (f64::from(side) * scale) as u32);
                let area = Rect::new(0.0, 0.0, width.into(), height.into());
                let surface = contain_panic(|| draw_svg(&svg.tree, view, area)).ok()?;
                Some(Pixels::from_premultiplied(width, height, &surface.rgba))
            }
            ImageData::None => None,
        }
    }

    /// In the form that an SVG's `<image>` shows. An SVG within another would have its groups
    /// misplaced, so it is a bitmap too: a larger one, unless the element goes by its own size.
    pub(crate) fn for_usvg(&self, is_resized: bool) -> Option<ImageKind> {
        let (width, height) = self.size();
        let enlarged = (SHARP_SIDE / f64::from(width.max(height))).ceil();
        let encode = || {
            let pixels = self.draw(if is_resized { enlarged } else { 1.0 })?;
            Some(ImageKind::PNG(Arc::new(pixels.encode("image/png")?.1)))
        };
        self.1.encoded[usize::from(is_resized)].get_or_init(encode).clone()
    }

    /// No other image has the same while this one lasts.
    pub(crate) fn identity(&self) -> usize {
        Rc::as_ptr(&self.1).addr()
    }

    /// Elements that show the same image keep in step. `time` is in milliseconds.
    pub(crate) fn start_playing(&self, time: f64) {
        self.1.start.set(self.1.start.get().or(Some(time)));
    }

    pub(crate) fn has_own_animations(&self) -> bool {
        self.1.has_own_animations
    }

    pub fn size(&self) -> (u32, u32) {
        match &self.0 {
            ImageData::Raster(image) => (image.width, image.height),
            ImageData::Svg(svg) => {
                let (width, height) = svg.intrinsic_size();
                (width.round() as u32, height.round() as u32)
            }
            ImageData::None => (0, 0),
        }
    }
}
