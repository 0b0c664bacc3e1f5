//! From a recorded picture to pixels.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyrender::recording::RenderCommand;
use anyrender::{ImageRenderer, Paint, PaintScene, Scene};
use anyrender_vello_cpu::VelloCpuImageRenderer;
use vello_cpu::kurbo::{Affine, Rect};

use crate::RenderError;
use crate::canvas::Drawing;
use crate::overlay::{Overlay, drawing_of};
use crate::renderer::contain_panic;

/// Canvases, by the id of the image that stands for each in a scene.
pub(crate) type Drawings = BTreeMap<u64, Arc<Drawing>>;

/// One frame's drawing commands. It can be sent to another thread.
#[derive(Clone)]
pub struct Picture {
    pub(crate) scene: Scene,
    pub(crate) drawings: Drawings,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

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
pub struct Rasterizer(Option<((u32, u32), VelloCpuImageRenderer)>);

impl Rasterizer {
    pub fn rasterize(&mut self, picture: Picture) -> Result<Bitmap, RenderError> {
        let Picture { mut scene, drawings, width, height } = picture;
        let frame = Rect::new(0.0, 0.0, width.into(), height.into());
        let overlay = Overlay::take(&mut scene.commands, &drawings, frame);
        let image = overlay.as_ref().map(|it| it.drawing.image()).transpose()?;
        for command in &mut scene.commands {
            if let RenderCommand::Fill(fill) = command
                && let Some(drawing) = drawing_of(fill, &drawings)
                && let Paint::Image(brush) = &mut fill.brush
            {
                brush.image = drawing.image()?;
            }
        }
        let kept = self.0.take().filter(|(size, _)| *size == (width, height));
        contain_panic(|| {
            let mut renderer = kept.map_or_else(|| ImageRenderer::new(width, height), |it| it.1);
            let mut rgba = Vec::new();
            renderer.reset();
            renderer
                .render_to_vec(|painter| painter.append_scene(scene, Affine::IDENTITY), &mut rgba);
            if let Some((overlay, image)) = overlay.zip(image) {
                overlay.blend(&image, &mut rgba, width);
            }
            self.0 = Some(((width, height), renderer));
            Bitmap { width, height, rgba }
        })
    }
}
