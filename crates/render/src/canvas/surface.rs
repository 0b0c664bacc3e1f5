//! A canvas's bitmap. Drawing is recorded, and rasterised when someone looks.

use std::rc::Rc;
use std::sync::Arc;

use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::ImageAlphaType;
use vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};

use super::Pixels;
use super::command::{Clip, Command};
use super::pixels::premultiplied;
use crate::images::LARGEST_SIDE;
use crate::renderer::contain_panic;
use crate::{Image, RenderError};

/// Bounds the memory of a canvas that nobody looks at.
const MOST_RECORDED_COMMANDS: usize = 100_000;

pub(super) struct Surface {
    width: u32,
    height: u32,
    /// `None` while blank.
    pixels: Option<Arc<Pixmap>>,
    recorded: Vec<Command>,
    changed: bool,
    vello: Option<Box<(RenderContext, Resources)>>,
    failure: Option<RenderError>,
}

impl Surface {
    pub(super) fn new(width: u32, height: u32) -> Self {
        let recorded = Vec::new();
        Self { width, height, pixels: None, recorded, changed: false, vello: None, failure: None }
    }

    pub(super) fn check_size(&self) -> Result<(), RenderError> {
        let Self { width, height, .. } = *self;
        if width.max(height) <= LARGEST_SIDE {
            return Ok(());
        }
        Err(RenderError(format!(
            "a {width}x{height} canvas stays blank: no side may be longer than {LARGEST_SIDE}"
        )))
    }

    fn is_usable(&self) -> bool {
        self.width.min(self.height) > 0 && self.width.max(self.height) <= LARGEST_SIDE
    }

    /// Forgets all that was drawn if `rect` covers the whole bitmap.
    pub(super) fn discard_if_covered(&mut self, rect: Rect, transform: Affine) -> bool {
        let [_, skew_y, skew_x, ..] = transform.as_coeffs();
        let whole = Rect::new(0.0, 0.0, self.width.into(), self.height.into());
        let is_upright = skew_x == 0.0 && skew_y == 0.0;
        let covered = is_upright && transform.transform_rect_bbox(rect).contains_rect(whole);
        if covered {
            self.recorded.clear();
            self.pixels = None;
            self.changed = true;
        }
        covered
    }

    pub(super) fn push(&mut self, command: Command) {
        if !self.is_usable() || !command.is_drawable() {
            return;
        }
        self.changed = true;
        self.recorded.push(command);
        if self.recorded.len() >= MOST_RECORDED_COMMANDS {
            self.rasterize();
        }
    }

    pub(super) fn take_image(&mut self) -> Result<Option<Image>, RenderError> {
        if !self.is_usable() || !std::mem::take(&mut self.changed) {
            return Ok(None);
        }
        let rgba = Pixmap::clone(self.rasterize()).take_rgba8(ImageAlphaType::Alpha);
        self.failure.take().map_or(Ok(Some(Image::from_rgba(self.width, self.height, rgba))), Err)
    }

    pub(super) fn snapshot(&mut self) -> Option<Pixels> {
        self.is_usable().then(|| Pixels(self.rasterize().clone()))
    }

    /// Replaces pixels by those at the given places, which have straight alpha.
    pub(super) fn write(&mut self, new: impl Iterator<Item = (i64, i64, [u8; 4])>) {
        if !self.is_usable() {
            return;
        }
        self.changed = true;
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        let pixmap = Arc::make_mut(self.rasterize());
        let all = pixmap.data_as_u8_slice_mut().as_chunks_mut().0;
        for (x, y, pixel) in
            new.filter(|(x, y, _)| (0..width).contains(x) && (0..height).contains(y))
        {
            all[(y * width + x) as usize] = premultiplied(pixel);
        }
        pixmap.recompute_may_have_transparency();
    }

    fn rasterize(&mut self) -> &mut Arc<Pixmap> {
        let (width, height) = (self.width as u16, self.height as u16);
        let pixels = self.pixels.get_or_insert_with(|| Arc::new(Pixmap::new(width, height)));
        if self.recorded.is_empty() {
            return pixels;
        }
        let outcome = contain_panic(|| {
            let new = || Box::new((RenderContext::new(width, height), Resources::new()));
            let mut vello = self.vello.take().unwrap_or_else(new);
            let (context, resources) = &mut *vello;
            context.reset();
            let mut clip = Clip::default();
            for command in self.recorded.drain(..) {
                if !Rc::ptr_eq(&clip, &command.clip) {
                    std::mem::replace(&mut clip, command.clip.clone())
                        .iter()
                        .for_each(|_| context.pop_clip());
                    context.reset_transform();
                    for (path, rule) in clip.iter() {
                        context.set_fill_rule(*rule);
                        context.push_clip_path(path);
                    }
                }
                command.play(context, resources);
            }
            clip.iter().for_each(|_| context.pop_clip());
            context.flush();
            let settings =
                RasterizerSettings { target_init: TargetInit::SrcOver, ..Default::default() };
            context.render_with(Arc::make_mut(pixels), resources, settings);
            self.vello = Some(vello);
        });
        self.failure = self.failure.take().or(outcome.err());
        pixels
    }
}
