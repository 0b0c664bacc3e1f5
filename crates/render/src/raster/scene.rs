//! Reads and plays a recorded scene's commands.

use anyrender::recording::RenderCommand;
use anyrender::{Paint, PaintRef, PaintScene};
use vello_cpu::kurbo::{Affine, Rect, Shape};

use super::filters::BLUR_REACH;
use super::glyphs::Glyphs;

/// How far a glyph's ink may be from its origin, in ems.
const GLYPH_REACH: f64 = 2.0;

pub(crate) fn opens_layer(command: &RenderCommand) -> bool {
    matches!(command, RenderCommand::PushLayer(_) | RenderCommand::PushClipLayer(_))
}

/// Bounds on all that the commands draw. `None` if they draw nothing.
pub(crate) fn bounds(commands: &[RenderCommand]) -> Option<Rect> {
    let (mut clips, mut all) = (Vec::<Rect>::new(), None::<Rect>);
    for command in commands {
        let clipped = |area: Rect| clips.last().map_or(area, |clip| clip.intersect(area));
        let edge = match command {
            RenderCommand::PushLayer(it) => Some((&it.clip, it.transform)),
            RenderCommand::PushClipLayer(it) => Some((&it.clip, it.transform)),
            _ => None,
        };
        let edge = edge.map(|(path, to)| clipped(to.transform_rect_bbox(path.control_box())));
        let drawn = match command {
            RenderCommand::PushLayer(it) if it.filter.is_some() => edge,
            _ => ink(command).map(clipped),
        };
        if let Some(area) = drawn.filter(|it| it.area() > 0.0) {
            all = Some(all.map_or(area, |all| all.union(area)));
        }
        clips.extend(edge);
        clips.pop_if(|_| matches!(command, RenderCommand::PopLayer));
    }
    all
}

/// Bounds on what a command draws. `None` if it draws nothing.
fn ink(command: &RenderCommand) -> Option<Rect> {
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

/// Vello's work grows with a shape's size, on the surface or off it.
const FARTHEST_COORDINATE: f64 = 1e9;

/// Closes the layers that are left open, and passes over what lies outside `area`, unless a blur may
/// bring it in.
pub(super) fn play(
    commands: &[RenderCommand],
    view: Affine,
    area: Rect,
    glyphs: &mut Glyphs,
    painter: &mut impl PaintScene,
) {
    let (mut open_layers, mut filtered_from) = (0, usize::MAX);
    for command in commands {
        if let Some(ink) = ink(command).map(|it| view.transform_rect_bbox(it)) {
            let is_seen = ink.overlaps(area) || open_layers > filtered_from;
            if !is_seen || !ink.is_finite() || ink.size().max_side() > FARTHEST_COORDINATE {
                continue;
            }
        }
        if open_layers <= filtered_from {
            let has_filter = matches!(command, RenderCommand::PushLayer(it) if it.filter.is_some());
            filtered_from = if has_filter { open_layers } else { usize::MAX };
        }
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
            RenderCommand::GlyphRun(it)
                if glyphs.draw(it, borrowed(&it.brush), view * it.transform, painter).is_some() => {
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
