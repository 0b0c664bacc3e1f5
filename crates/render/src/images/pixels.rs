//! Pixels that a canvas draws from, hands to script or encodes.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageFormat, RgbaImage};
use vello_cpu::Pixmap;
use vello_cpu::peniko::ImageAlphaType;

use super::LARGEST_SIDE;

/// Neither side is zero.
#[derive(Clone, Debug)]
pub struct Pixels(pub(crate) Arc<Pixmap>);

pub(crate) fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let scale = |part| ((u16::from(part) * u16::from(alpha) + 127) / 255) as u8;
    [scale(red), scale(green), scale(blue), alpha]
}

impl Pixels {
    pub(crate) fn from_premultiplied(width: u32, height: u32, rgba: &[u8]) -> Self {
        let mut pixmap = Pixmap::new(width as u16, height as u16);
        pixmap.data_as_u8_slice_mut().iter_mut().zip(rgba).for_each(|(to, from)| *to = *from);
        Self(Arc::new(pixmap))
    }

    pub(super) fn from_straight(width: u32, height: u32, rgba: &[u8]) -> Self {
        let rgba: Vec<_> =
            rgba.as_chunks().0.iter().flat_map(|pixel| premultiplied(*pixel)).collect();
        Self::from_premultiplied(width, height, &rgba)
    }

    /// Takes rows with straight alpha. `None` if a side is zero or too long.
    pub fn of_rows(width: u32, rgba: &[u8]) -> Option<Self> {
        let height = u32::try_from(rgba.len() / 4).ok()?.checked_div(width)?;
        [width, height]
            .iter()
            .all(|it| (1..=LARGEST_SIDE).contains(it))
            .then(|| Self::from_straight(width, height, rgba))
    }

    /// For a bitmap that has no alpha.
    pub fn on_black(mut self) -> Self {
        let pixmap = Arc::make_mut(&mut self.0);
        pixmap
            .data_as_u8_slice_mut()
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .for_each(|pixel| pixel[3] = u8::MAX);
        self
    }

    pub fn size(&self) -> (u32, u32) {
        (self.0.width().into(), self.0.height().into())
    }

    /// Fills rows of `width` pixels with straight alpha from this corner on, where there are any.
    pub fn read(&self, (left, top): (i64, i64), width: usize, rgba: &mut [u8]) {
        for (index, pixel) in rgba.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let (x, y) = (left + (index % width) as i64, top + (index / width) as i64);
            if (0..self.0.width().into()).contains(&x) && (0..self.0.height().into()).contains(&y) {
                let it = self.0.sample(x as u16, y as u16);
                let straight = |part| {
                    ((u32::from(part) * 255 + u32::from(it.a) / 2) / u32::from(it.a.max(1)))
                        .min(255) as u8
                };
                *pixel = [straight(it.r), straight(it.g), straight(it.b), it.a];
            }
        }
    }

    /// Returns the type that it used, which is PNG unless another known one was asked for.
    pub fn encode(&self, wanted: &str) -> Option<(&'static str, Vec<u8>)> {
        let format = ImageFormat::from_mime_type(wanted)
            .filter(|it| matches!(it, ImageFormat::Jpeg | ImageFormat::WebP));
        let format = format.unwrap_or(ImageFormat::Png);
        // JPEG has no alpha: the picture is put on black, which is what premultiplying did.
        let alpha = if format == ImageFormat::Jpeg {
            ImageAlphaType::AlphaPremultiplied
        } else {
            ImageAlphaType::Alpha
        };
        let image = DynamicImage::from(RgbaImage::from_raw(
            self.size().0,
            self.size().1,
            Pixmap::clone(&self.0).take_rgba8(alpha),
        )?);
        let image = if format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image };
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).ok()?;
        Some((format.to_mime_type(), bytes.into_inner()))
    }
}
