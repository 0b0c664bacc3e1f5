//! The pixels of layers, kept from one frame to the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use vello_cpu::kurbo::{Affine, Rect};

use super::picture::{Content, Layer};
use super::poses::Pose;
use crate::failure::contain_panic;
use crate::raster::filters::{self, Filter};
use crate::raster::scene;
use crate::raster::skia::{draw_svg, rect};
use crate::raster::surface::Surface;
use crate::raster::vello::Vello;

/// In pixels. A layer that moves is rasterised whole unless it is larger.
const LARGEST_WHOLE: f64 = 4e6;
/// A layer that would be larger is less sharp.
const MOST_PIXELS: f64 = 16e6;
const LONGEST_SIDE: f64 = 8192.0;
/// The textures of a frame past these are made again for the next.
const MOST_KEPT_BYTES: usize = 512 << 20;

pub(super) struct Texture {
    pub(super) surface: Surface,
    /// Its pixels to each of the layer's.
    pub(super) scale: f64,
}

struct Entry {
    content: Content,
    filters: Vec<Filter>,
    bounds: Rect,
    texture: Option<Arc<Texture>>,
}

#[derive(Default)]
pub(super) struct Textures {
    pub(super) vello: Vello,
    /// By the layers' keys. Several may begin with one box.
    last_frame: FxHashMap<u64, Vec<Entry>>,
    this_frame: FxHashMap<u64, Vec<Entry>>,
    kept_bytes: usize,
    /// How many have been made.
    pub(super) count: u64,
}

fn is_same(old: &Content, new: &Content) -> bool {
    match (old, new) {
        (Content::Commands(old), Content::Commands(new)) => Arc::ptr_eq(old, new) || old == new,
        (Content::Svg { tree: old, to_space: from }, Content::Svg { tree, to_space }) => {
            Arc::ptr_eq(old, tree) && from == to_space
        }
        _ => false,
    }
}

fn measure(layer: &Layer) -> Rect {
    let drawn = match &layer.content {
        Content::Commands(commands) => scene::bounds(commands).unwrap_or_default(),
        Content::Canvas { drawing, to_space, .. } => {
            to_space.transform_rect_bbox(Rect::from_origin_size((0.0, 0.0), drawing.size()))
        }
        Content::Svg { tree, to_space } => {
            let area = tree.root().abs_layer_bounding_box().to_rect();
            to_space.transform_rect_bbox(rect(area))
        }
    };
    drawn.inset(filters::spread(&layer.filters))
}

impl Textures {
    pub(super) fn end_frame(&mut self) {
        (self.last_frame, self.kept_bytes) = (std::mem::take(&mut self.this_frame), 0);
    }

    fn entry(&mut self, layer: &Layer) -> &mut Entry {
        let fits = |it: &Entry| is_same(&it.content, &layer.content) && it.filters == layer.filters;
        let entries = self.this_frame.entry(layer.key).or_default();
        let place = entries.iter().position(fits).unwrap_or_else(|| {
            let old = self.last_frame.get_mut(&layer.key);
            let old = old.and_then(|old| Some(old.swap_remove(old.iter().position(fits)?)));
            let mut entry = old.unwrap_or_else(|| Entry {
                content: layer.content.clone(),
                filters: layer.filters.clone(),
                bounds: measure(layer),
                texture: None,
            });
            // From now on it is known by its address.
            entry.content = layer.content.clone();
            self.kept_bytes += entry.texture.as_ref().map_or(0, |it| it.surface.rgba.len());
            entries.push(entry);
            entries.len() - 1
        });
        &mut entries[place]
    }

    /// On what the layer draws, in its space.
    pub(super) fn bounds(&mut self, layer: &Layer) -> Rect {
        match layer.content {
            Content::Canvas { .. } => measure(layer),
            _ => self.entry(layer).bounds,
        }
    }

    /// One that has at least the part of the layer that is `needed`.
    pub(super) fn get(
        &mut self,
        layer: &Layer,
        pose: Pose,
        needed: Rect,
        density: f64,
    ) -> Arc<Texture> {
        let Entry { bounds, texture: old, .. } = self.entry(layer);
        let (bounds, old) = (*bounds, old.clone());
        // As in Chromium, a layer that script moves is not made again for each change of its size.
        let wanted = if pose.is_mobile { pose.sharpness.max(density) } else { pose.sharpness };
        let is_whole = pose.is_mobile && bounds.area() * wanted * wanted <= LARGEST_WHOLE;
        let mut area = if is_whole { bounds } else { needed };
        if let Some(old) = &old {
            let is_sharp = old.scale == wanted || (pose.is_mobile && 2.0 * old.scale >= wanted);
            if is_sharp && old.surface.area.contains_rect(needed.scale_from_origin(old.scale)) {
                return old.clone();
            }
            // More of it is coming into view.
            area = area.inflate(area.width() / 2.0, area.height() / 2.0);
        }
        let area = area.inset(filters::spread(&layer.filters)).intersect(bounds);
        let most = (MOST_PIXELS / area.area()).sqrt().min(LONGEST_SIDE / area.size().max_side());
        let texture = Arc::new(self.rasterise(layer, wanted.min(most), area));
        self.kept_bytes += texture.surface.rgba.len();
        if self.kept_bytes <= MOST_KEPT_BYTES {
            self.entry(layer).texture = Some(texture.clone());
        }
        texture
    }

    fn rasterise(&mut self, layer: &Layer, scale: f64, area: Rect) -> Texture {
        self.count += 1;
        let (view, area) = (Affine::scale(scale), area.scale_from_origin(scale).expand());
        let mut surface = match &layer.content {
            Content::Commands(commands) => self.vello.draw(commands, view, area),
            Content::Svg { tree, to_space } => {
                let drawn = contain_panic(|| draw_svg(tree, view * *to_space, area));
                drawn.map_err(|it| self.vello.failure = Some(it)).unwrap_or(Surface::clear(area))
            }
            Content::Canvas { .. } => Surface::clear(area),
        };
        let filters: Vec<_> = layer.filters.iter().map(|it| it.transformed(view)).collect();
        filters::apply(&filters, &mut surface);
        Texture { surface, scale }
    }
}
