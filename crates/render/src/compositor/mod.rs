//! From a picture to a bitmap. Layers are rasterised when they change, and put together each time.

mod blit;
pub(crate) mod depth;
mod drawing;
pub(crate) mod live;
pub(crate) mod picture;
mod poses;
pub(crate) mod scroll_bars;
mod textures;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use self::blit::{Stencil, blit};
use self::drawing::Drawing;
use self::picture::Picture;
use self::poses::Moment;
use self::textures::Textures;
use crate::failure::{RenderError, contain_panic};

/// Opaque pixels, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    /// Four bytes a pixel.
    pub rgba: Vec<u8>,
}

/// Turns pictures into bitmaps, keeping the pixels of their layers from one to the next.
#[derive(Default)]
pub struct Rasterizer {
    textures: Textures,
    omission: Option<(RenderError, Arc<AtomicBool>)>,
}

impl Rasterizer {
    /// Leaves out whatever it cannot draw; see [`take_notice`](Self::take_notice).
    pub fn rasterize(&mut self, picture: Picture) -> Result<Bitmap, RenderError> {
        self.draw(&picture, &Moment::default())
    }

    fn draw(&mut self, picture: &Picture, moment: &Moment) -> Result<Bitmap, RenderError> {
        let drawn = contain_panic(|| {
            let mut drawing = Drawing::new(&picture.frame, moment, &mut self.textures);
            let (mut surface, failure) = (drawing.whole(), drawing.failure);
            if let Some((frame, opacity)) = &picture.old_state {
                let old = Drawing::new(frame, &Moment::default(), &mut self.textures).whole();
                let stencil =
                    Stencil { alpha: (opacity * 255.0).round() as u8, ..Stencil::open(old.area) };
                blit((&old).into(), &Default::default(), &stencil, &mut surface);
            }
            (surface, failure)
        });
        self.textures.end_frame();
        let (surface, failure) = drawn?;
        if let Some(failure) = failure.or(self.textures.vello.failure.take()) {
            self.omission = Some((failure, picture.has_told.clone()));
        }
        let viewport = picture.frame.viewport;
        Ok(Bitmap { width: viewport.width, height: viewport.height, rgba: surface.rgba })
    }

    /// How many times it has rasterised a layer.
    #[doc(hidden)]
    pub fn layers_rasterized(&self) -> u64 {
        self.textures.count
    }

    /// What to tell the user, if something has been left out. It is given once for a page.
    pub fn take_notice(&mut self) -> Option<String> {
        let (failure, has_told) = self.omission.take()?;
        let is_news = !has_told.swap(true, Ordering::Relaxed);
        is_news.then(|| format!("part of the page is not painted: {failure}"))
    }
}
