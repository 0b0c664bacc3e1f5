//! The bitmaps of background images. Those that had to be drawn are kept for the next picture, so that
//! its commands are the same.

use std::sync::Arc;

use anyrender::recording::RenderCommand;
use blitz_dom::node::{ImageData as Loaded, ImageResourceData, RasterImageData};
use resvg::usvg::Tree;
use style::properties::ComputedValues;
use style::values::specified::image::ImageRendering;
use vello_cpu::kurbo::{Affine, Rect, Size};
use vello_cpu::peniko::{Blob, ImageAlphaType, ImageData, ImageFormat, ImageQuality};

use super::pen::Pen;
use crate::images::animated::Films;
use crate::raster::skia::affine;
use crate::raster::skia::draw_svg;
use crate::raster::surface::Surface;
use crate::raster::vello::Vello;

const LONGEST_SIDE: f64 = 4096.0;

enum Origin {
    Commands(Vec<RenderCommand>),
    Svg(Arc<Tree>),
}

#[derive(Default)]
pub(crate) struct Tiles {
    scale: f64,
    pub(crate) films: Films,
    last_picture: Vec<(Origin, Rect, ImageData)>,
    this_picture: Vec<(Origin, Rect, ImageData)>,
}

pub(super) fn quality(style: &ComputedValues) -> ImageQuality {
    match style.clone_image_rendering() {
        ImageRendering::Auto => ImageQuality::Medium,
        _ => ImageQuality::Low,
    }
}

pub(super) fn bitmap(image: &RasterImageData) -> ImageData {
    let (data, width, height) = (image.data.clone(), image.width, image.height);
    ImageData { data, format: ImageFormat::Rgba8, alpha_type: ImageAlphaType::Alpha, width, height }
}

impl Tiles {
    pub(super) fn begin_picture(&mut self, scale: f64) {
        (self.scale, self.last_picture) = (scale, std::mem::take(&mut self.this_picture));
    }

    pub(super) fn snapped(&self, rect: Rect) -> Rect {
        rect.scale_from_origin(self.scale).round().scale_from_origin(1.0 / self.scale)
    }

    fn kept(
        &mut self,
        origin: Origin,
        size: Size,
        draw: impl FnOnce(&Origin, Rect) -> Surface,
    ) -> ImageData {
        let area = (size * self.scale)
            .round()
            .clamp(Size::new(1.0, 1.0), Size::new(LONGEST_SIDE, LONGEST_SIDE))
            .to_rect();
        let fits = |it: &(Origin, Rect, ImageData)| {
            it.1 == area
                && match (&it.0, &origin) {
                    (Origin::Commands(old), Origin::Commands(new)) => old == new,
                    (Origin::Svg(old), Origin::Svg(new)) => Arc::ptr_eq(old, new),
                    _ => false,
                }
        };
        if let Some(known) = self.this_picture.iter().find(|it| fits(it)) {
            return known.2.clone();
        }
        let old = self.last_picture.iter().find(|it| fits(it)).map(|it| it.2.clone());
        let image = old.unwrap_or_else(|| ImageData {
            data: Blob::new(Arc::new(draw(&origin, area).rgba)),
            format: ImageFormat::Rgba8,
            alpha_type: ImageAlphaType::AlphaPremultiplied,
            width: area.width() as u32,
            height: area.height() as u32,
        });
        self.this_picture.push((origin, area, image.clone()));
        image
    }

    /// A bitmap of what `draw` draws from the origin to `size`.
    pub(super) fn drawn(&mut self, size: Size, draw: impl FnOnce(&mut Pen)) -> ImageData {
        self.kept(Origin::Commands(Pen::default().apart(draw)), size, |origin, area| {
            let view =
                Affine::scale_non_uniform(area.width() / size.width, area.height() / size.height);
            let Origin::Commands(commands) = origin else { return Surface::clear(area) };
            Vello::default().draw(commands, view, area)
        })
    }

    /// For showing at this size.
    pub(super) fn bitmap_of(
        &mut self,
        loaded: &ImageResourceData,
        size: Size,
    ) -> Option<ImageData> {
        match &loaded.image {
            Loaded::Raster(image) => {
                Some(bitmap(self.films.frame_at(&loaded.url).as_ref().unwrap_or(image)))
            }
            Loaded::Svg(svg) => Some(self.kept(Origin::Svg(svg.tree.clone()), size, |_, area| {
                let view = svg.viewport_transform(area.width() as f32, area.height() as f32);
                draw_svg(&svg.tree, affine(view), area)
            })),
            Loaded::None => None,
        }
    }
}
