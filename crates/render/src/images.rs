//! Decoded images.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use anyrender::ImageRenderer;
use anyrender_vello_cpu::VelloCpuImageRenderer;
use blitz_dom::node::{ImageData, RasterImageData, SvgImageData};

use crate::RenderError;
use crate::canvas::{Affine, Pixels};
use crate::renderer::contain_panic;

/// The rasterizer addresses pixels with 16 bits; Chromium's textures end here too.
pub(crate) const LARGEST_SIDE: u32 = 16_384;

#[derive(Clone)]
pub struct Image(pub(crate) ImageData, Rc<OnceCell<Option<Pixels>>>);

impl Image {
    /// Takes PNG, JPEG, GIF (the first frame), WebP and SVG.
    pub fn decode(bytes: &[u8]) -> Result<Self, RenderError> {
        contain_panic(|| {
            if image::guess_format(bytes).is_err() {
                return SvgImageData::from_data(bytes, &Default::default())
                    .map(|svg| Self(ImageData::Svg(svg), Rc::default()))
                    .map_err(|_| RenderError("not a PNG, JPEG, GIF, WebP or SVG image".into()));
            }
            let image = image::load_from_memory(bytes).map_err(|it| RenderError(it.to_string()))?;
            if image.width().max(image.height()) > LARGEST_SIDE {
                return Err(RenderError(format!("a side is longer than {LARGEST_SIDE} pixels")));
            }
            Ok(Self::from_rgba(image.width(), image.height(), image.into_rgba8().into_raw()))
        })?
    }

    /// Takes straight alpha.
    pub(crate) fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self(ImageData::Raster(RasterImageData::new(width, height, Arc::new(rgba))), Rc::default())
    }

    /// In the form that a canvas draws from.
    pub(crate) fn pixels(&self) -> Option<Pixels> {
        let (width, height) = self.size();
        let convert = || match &self.0 {
            _ if width.min(height) == 0 || width.max(height) > LARGEST_SIDE => None,
            ImageData::Raster(image) => {
                Some(Pixels::from_straight(width, height, image.data.data()))
            }
            ImageData::Svg(svg) => {
                let mut rgba = Vec::new();
                contain_panic(|| {
                    VelloCpuImageRenderer::new(width, height).render_to_vec(
                        |scene| anyrender_svg::render_svg_tree(scene, &svg.tree, Affine::IDENTITY),
                        &mut rgba,
                    )
                })
                .ok()?;
                Some(Pixels::from_premultiplied(width, height, &rgba))
            }
            ImageData::None => None,
        };
        self.1.get_or_init(convert).clone()
    }

    /// That of its bytes in a scene.
    pub(crate) fn id(&self) -> Option<u64> {
        if let ImageData::Raster(image) = &self.0 { Some(image.data.id()) } else { None }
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
