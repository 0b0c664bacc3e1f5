//! A canvas's bitmap. Drawing is recorded, and rasterised when someone looks.

use std::sync::{Arc, Mutex};

use vello_cpu::Pixmap;
use vello_cpu::kurbo::{Affine, Rect};

use super::Pixels;
use super::command::Command;
use super::drawing::{Base, Drawing, Easel};
use crate::failure::RenderError;
use crate::images::LARGEST_SIDE;
use crate::images::pixels::premultiplied;

/// Bounds the memory of a canvas that nobody looks at.
const MOST_RECORDED_COMMANDS: usize = 100_000;

pub(super) struct Surface {
    width: u32,
    height: u32,
    easel: Arc<Easel>,
    base: Base,
    recorded: Vec<Command>,
}

impl Surface {
    pub(super) fn new(width: u32, height: u32) -> Self {
        let easel = Arc::new(Easel {
            width: width as u16,
            height: height as u16,
            vello: Mutex::default(),
            failure: Mutex::default(),
        });
        Self { width, height, easel, base: Base::Blank, recorded: Vec::new() }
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

    pub(super) fn area(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }

    pub(super) fn is_usable(&self) -> bool {
        self.width.min(self.height) > 0 && self.width.max(self.height) <= LARGEST_SIDE
    }

    /// Forgets all that was drawn if `rect` covers the whole bitmap.
    pub(super) fn discard_if_covered(&mut self, rect: Rect, transform: Affine) -> bool {
        let [_, skew_y, skew_x, ..] = transform.as_coeffs();
        let is_upright = skew_x == 0.0 && skew_y == 0.0;
        let covered = is_upright && transform.transform_rect_bbox(rect).contains_rect(self.area());
        if covered {
            self.recorded.clear();
            self.base = Base::Blank;
        }
        covered
    }

    pub(super) fn push(&mut self, command: Command) {
        if !self.is_usable() || !command.is_drawable() {
            return;
        }
        self.recorded.push(command);
        if self.recorded.len() >= MOST_RECORDED_COMMANDS {
            self.rasterize();
        }
    }

    /// `None` if there is nothing to show.
    pub(super) fn drawing(&mut self) -> Option<Arc<Drawing>> {
        let drawing = match std::mem::take(&mut self.base) {
            Base::Blank if self.recorded.is_empty() => return None,
            Base::Earlier(drawing) if self.recorded.is_empty() => drawing,
            base => {
                // Script runs one frame ahead of the pixels at most, and helps if they are behind.
                let base = Base::Pixels(base.into_pixels(&self.easel));
                let next = Vec::with_capacity(self.recorded.len());
                Drawing::new(self.easel.clone(), base, std::mem::replace(&mut self.recorded, next))
            }
        };
        self.base = Base::Earlier(drawing.clone());
        Some(drawing)
    }

    pub(super) fn snapshot(&mut self) -> Option<Pixels> {
        self.is_usable().then(|| Pixels(self.rasterize()))
    }

    /// Replaces pixels by those at the given places, which have straight alpha.
    pub(super) fn write(&mut self, new: impl Iterator<Item = (i64, i64, [u8; 4])>) {
        if !self.is_usable() {
            return;
        }
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        let mut pixels = self.take_pixels();
        let pixmap = Arc::make_mut(&mut pixels);
        let all = pixmap.data_as_u8_slice_mut().as_chunks_mut().0;
        for (x, y, pixel) in
            new.filter(|(x, y, _)| (0..width).contains(x) && (0..height).contains(y))
        {
            all[(y * width + x) as usize] = premultiplied(pixel);
        }
        pixmap.recompute_may_have_transparency();
        self.base = Base::Pixels(pixels);
    }

    pub(super) fn replace(&mut self, pixels: Option<Pixels>) {
        self.recorded.clear();
        self.base = pixels
            .filter(|it| it.size() == (self.width, self.height))
            .map_or(Base::Blank, |it| Base::Pixels(it.0));
    }

    fn take_pixels(&mut self) -> Arc<Pixmap> {
        Drawing::new(
            self.easel.clone(),
            std::mem::take(&mut self.base),
            std::mem::take(&mut self.recorded),
        )
        .pixels()
    }

    fn rasterize(&mut self) -> Arc<Pixmap> {
        let pixels = self.take_pixels();
        self.base = Base::Pixels(pixels.clone());
        pixels
    }
}
