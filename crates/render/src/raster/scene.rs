//! Reads and plays a recorded scene's commands.

use anyrender::recording::RenderCommand;
use anyrender::{Paint, PaintRef, PaintScene};
use vello_cpu::kurbo::{Affine, Rect, Shape};

/// How far a glyph's ink may be from its origin, in ems.
const GLYPH_REACH: f64 = 4.0;
/// How far a blur spreads, in standard deviations.
const BLUR_REACH: f64 = 3.0;

pub(crate) fn opens_layer(command: &RenderCommand) -> bool {
    matches!(command, RenderCommand::PushLayer(_) | RenderCommand::PushClipLayer(_))
}

pub(crate) fn has_filter(command: &RenderCommand) -> bool {
    matches!(command, RenderCommand::PushLayer(it) if it.filter.is_some() || it.backdrop_filter.is_some())
}

/// Bounds on what a command draws. `None` if it draws nothing.
pub(super) fn ink(command: &RenderCommand) -> Option<Rect> {
    let around = |bounds: Rect, reach: f64| bounds.inflate(reach, reach);
    let (bounds, transform) = match command {
        RenderCommand::Fill(it) => (it.shape.control_box(), it.transform),
        RenderCommand::Stroke(it) => {
            let reach = it.style.width * it.style.miter_limit.max(1.0);
            (around(it.shape.bounding_box(), reach), it.transform)
        }
        RenderCommand::BoxShadow(it) => (around(it.rect, BLUR_REACH * it.std_dev), it.transform),
        RenderCommand::GlyphRun(it) => {
            let side = 2.0 * GLYPH_REACH * f64::from(it.font_size);
            let inks =
                it.glyphs.iter().map(|it| Rect::from_center_size((it.x, it.y), (side, side)));
            (inks.reduce(|all, it| all.union(it))?, it.transform)
        }
        _ => return None,
    };
    Some(transform.transform_rect_bbox(bounds))
}

fn borrowed(paint: &Paint) -> PaintRef<'_> {
    match paint {
        Paint::Solid(colour) => Paint::Solid(*colour),
        Paint::Gradient(gradient) => Paint::Gradient(gradient),
        Paint::Image(image) => Paint::Image(image.as_ref()),
        Paint::Resource(id) => Paint::Resource(*id),
        Paint::Custom(custom) => Paint::Custom(custom.as_ref()),
    }
}

/// Closes the layers that are left open. Unlike `append_scene` it leaves the commands, so that they
/// can be tried again if the rasteriser fails.
pub(super) fn play(commands: &[RenderCommand], view: Affine, painter: &mut impl PaintScene) {
    let mut open_layers = 0;
    for command in commands {
        open_layers += usize::from(opens_layer(command));
        match command {
            RenderCommand::PushLayer(it) => {
                let (transform, filter) = (view * it.transform, it.filter.clone());
                painter.push_layer(it.fill, it.blend, it.alpha, transform, &it.clip, filter, None)
            }
            RenderCommand::PushClipLayer(it) => {
                painter.push_clip_layer(it.fill, view * it.transform, &it.clip)
            }
            RenderCommand::PopLayer if open_layers == 0 => {}
            RenderCommand::PopLayer => {
                open_layers -= 1;
                painter.pop_layer()
            }
            RenderCommand::Stroke(it) => {
                let (transform, brush) = (view * it.transform, borrowed(&it.brush));
                painter.stroke(&it.style, transform, brush, it.brush_transform, &it.shape)
            }
            RenderCommand::Fill(it) => {
                let (transform, brush) = (view * it.transform, borrowed(&it.brush));
                painter.fill(it.fill, transform, brush, it.brush_transform, &it.shape)
            }
            RenderCommand::GlyphRun(it) => painter.draw_glyphs(
                &it.font_data,
                it.font_size,
                it.hint,
                &it.normalized_coords,
                it.embolden,
                &it.style,
                borrowed(&it.brush),
                it.brush_alpha,
                view * it.transform,
                it.glyph_transform,
                it.glyphs.iter().copied(),
            ),
            RenderCommand::BoxShadow(it) => painter.draw_box_shadow(
                view * it.transform,
                it.rect,
                it.brush,
                it.radius,
                it.std_dev,
            ),
        }
    }
    (0..open_layers).for_each(|_| painter.pop_layer());
}
