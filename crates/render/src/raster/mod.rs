//! From a recorded picture to pixels.

mod filters;
pub(crate) mod overlay;
pub(crate) mod picture;
pub(crate) mod scene;
mod vello;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyrender::Paint;
use anyrender::recording::RenderCommand;
use vello_cpu::kurbo::Rect;

use self::overlay::{Overlay, drawing_of};
use self::picture::Picture;
use self::vello::Vello;
use crate::failure::{RenderError, contain_panic};

/// Opaque pixels, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    /// Four bytes a pixel.
    pub rgba: Vec<u8>,
}

/// Turns pictures into bitmaps, keeping its glyph and image caches from one to the next.
#[derive(Default)]
pub struct Rasterizer {
    frame: Vello,
    /// For what filters apply to.
    offscreen: Vello,
    omission: Option<(RenderError, Arc<AtomicBool>)>,
}

impl Rasterizer {
    /// Leaves out whatever it cannot draw; see [`take_notice`](Self::take_notice).
    pub fn rasterize(&mut self, picture: Picture) -> Result<Bitmap, RenderError> {
        let Picture { scene, drawings, width, height, has_told } = picture;
        let frame = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut commands = scene.commands;
        let overlay = Overlay::take(&mut commands, &drawings, frame);
        for command in &mut commands {
            if let RenderCommand::Fill(fill) = command
                && let Some(drawing) = drawing_of(fill, &drawings)
                && let Paint::Image(brush) = &mut fill.brush
            {
                brush.image = drawing.image();
            }
        }
        let rgba = contain_panic(|| {
            if commands.iter().any(scene::has_filter) {
                commands = filters::apply(commands, frame, &mut self.offscreen);
            }
            let mut rgba = self.frame.draw(commands, frame);
            if let Some(overlay) = overlay {
                overlay.blend(&overlay.drawing.image(), &mut rgba, width);
            }
            rgba
        })?;
        let failures = [self.offscreen.failure.take(), self.frame.failure.take()].into_iter();
        if let Some(failure) =
            failures.chain(drawings.values().map(|it| it.take_failure())).flatten().next()
        {
            self.omission = Some((failure, has_told));
        }
        Ok(Bitmap { width, height, rgba })
    }

    /// What to tell the user, if something has been left out. It is given once for a page.
    pub fn take_notice(&mut self) -> Option<String> {
        let (failure, has_told) = self.omission.take()?;
        let is_news = !has_told.swap(true, Ordering::Relaxed);
        is_news.then(|| format!("part of the page is not painted: {failure}"))
    }
}
