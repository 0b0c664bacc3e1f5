//! The bitmaps of background images. Those that had to be drawn are kept for the next picture, so that
//! its commands are the same.

use std::rc::Rc;
use std::sync::Arc;

use anyrender::recording::RenderCommand;
use blitz_dom::node::{ImageData as Loaded, ImageResourceData, RasterImageData};
use resvg::usvg::Tree;
use style::properties::ComputedValues;
use style::values::specified::image::ImageRendering;
use vello_cpu::kurbo::{Affine, Rect, Size};
use vello_cpu::peniko::{Blob, ImageAlphaType, ImageData, ImageFormat, ImageQuality};

use super::pen::Pen;
use super::worklets::{ImagePainter, PaintRequest, values_of};
use crate::images::animated::Films;
use crate::raster::skia::affine;
use crate::raster::skia::draw_svg;
use crate::raster::surface::Surface;
use crate::raster::vello::Vello;

const LONGEST_SIDE: f64 = 4096.0;

enum Origin {
    Commands(Vec<RenderCommand>),
    Svg(Arc<Tree>),
    Worklet(PaintRequest),
}

#[derive(Default)]
pub(crate) struct Tiles {
    scale: f64,
    pub(crate) films: Films,
    pub(crate) painter: Option<Rc<dyn ImagePainter>>,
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

fn area_for(pixels: Size) -> Rect {
    pixels.round().clamp(Size::new(1.0, 1.0), Size::new(LONGEST_SIDE, LONGEST_SIDE)).to_rect()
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
        self.kept_in(origin, area_for(size * self.scale), draw)
    }

    fn kept_in(
        &mut self,
        origin: Origin,
        area: Rect,
        draw: impl FnOnce(&Origin, Rect) -> Surface,
    ) -> ImageData {
        let fits = |it: &(Origin, Rect, ImageData)| {
            it.1 == area
                && match (&it.0, &origin) {
                    (Origin::Commands(old), Origin::Commands(new)) => old == new,
                    (Origin::Svg(old), Origin::Svg(new)) => Arc::ptr_eq(old, new),
                    (Origin::Worklet(old), Origin::Worklet(new)) => old == new,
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

    /// What the worklet paints for a box. It has a pixel for each CSS pixel.
    pub(super) fn painted(
        &mut self,
        name: &str,
        owner: u64,
        size: Size,
        style: &ComputedValues,
    ) -> Option<ImageData> {
        let painter = self.painter.clone()?;
        let properties = values_of(style, painter.input_properties(name)?);
        let area = area_for(size);
        let pixels = (area.width() as u32, area.height() as u32);
        let request = PaintRequest { name: name.into(), size, pixels, properties, owner };
        Some(self.kept_in(Origin::Worklet(request.clone()), area, |_, area| {
            let rgba = painter.paint(&request).map(|painted| painted.0.data_as_u8_slice().to_vec());
            rgba.map_or_else(|| Surface::clear(area), |rgba| Surface { area, rgba })
        }))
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
