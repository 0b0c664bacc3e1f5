//! One recorded drawing operation, and how Vello plays it.

use std::sync::Arc;

use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::filter_effects::{EdgeMode, Filter, FilterPrimitive};
use vello_cpu::kurbo::{Affine, BezPath, Rect, Shape as _, Stroke, Vec2};
use vello_cpu::peniko::{Fill, FontData};
use vello_cpu::{Glyph, PaintType, RenderContext, Resources};

use super::Composite;

/// Vello's work grows with a shape's size, on the bitmap or off it.
const FARTHEST_COORDINATE: f64 = 1e9;
/// And with the number of dashes. Past this many a line is drawn solid.
const MOST_DASHES: f64 = 1e5;

pub(super) struct GlyphRun {
    pub(super) font: FontData,
    pub(super) size: f32,
    pub(super) variations: Vec<i16>,
    pub(super) slant: Affine,
    pub(super) glyphs: Vec<Glyph>,
}

pub(super) enum Shape {
    Rect(Rect),
    Path(BezPath),
    Glyphs(Box<GlyphRun>),
}

pub(super) enum Style {
    Fill(Fill),
    Stroke(Box<Stroke>),
}

/// Paths in the bitmap's coordinates, all of which clip.
pub(super) type Clip = Arc<[(BezPath, Fill)]>;

pub(super) struct Shadow {
    pub(super) offset: Vec2,
    pub(super) blur: f64,
    pub(super) color: AlphaColor<Srgb>,
}

pub(super) struct Command {
    pub(super) shape: Shape,
    pub(super) style: Style,
    pub(super) transform: Affine,
    /// With the way from the paint's space to the shape's.
    pub(super) paint: (PaintType, Affine),
    /// For a paint that cannot carry it.
    pub(super) opacity: f32,
    pub(super) composite: Composite,
    pub(super) shadow: Option<Shadow>,
    pub(super) clip: Clip,
}

pub(super) fn is_within_reach(bounds: Rect) -> bool {
    [bounds.x0, bounds.y0, bounds.x1, bounds.y1].iter().all(|it| it.abs() < FARTHEST_COORDINATE)
}

impl Command {
    /// On what it draws, less its shadow. `None` if it draws nothing.
    pub(super) fn bounds(&self) -> Option<Rect> {
        let bounds = match &self.shape {
            Shape::Rect(rect) if rect.area() > 0.0 => *rect,
            Shape::Path(path) if path.is_finite() => path.control_box(),
            Shape::Glyphs(run) => {
                let side = 4.0 * f64::from(run.size);
                let inks =
                    run.glyphs.iter().map(|it| Rect::from_center_size((it.x, it.y), (side, side)));
                inks.reduce(|all, it| all.union(it)).unwrap_or_default()
            }
            _ => return None,
        };
        let pen = if let Style::Stroke(pen) = &self.style { pen.width } else { 0.0 };
        Some(self.transform.transform_rect_bbox(bounds.inflate(pen, pen)))
    }

    pub(super) fn is_drawable(&self) -> bool {
        self.transform.determinant().is_normal() && self.bounds().is_some_and(is_within_reach)
    }

    /// The caller has set the clip.
    pub(super) fn play(&self, context: &mut RenderContext, resources: &mut Resources) {
        let has_layer = self.composite.is_unbounded()
            || self.opacity < 1.0
            || (self.shadow.is_some() && self.composite != Composite::OVER);
        context.reset_transform();
        context.set_blend_mode(if has_layer { Composite::OVER } else { self.composite }.mode);
        if has_layer {
            // The context's own clip does not hold back a layer that erases what it does not cover.
            let clip = self.clip.last().filter(|_| self.composite.is_unbounded());
            clip.iter().for_each(|it| context.set_fill_rule(it.1));
            context.push_layer(
                clip.map(|it| &it.0),
                Some(self.composite.mode),
                Some(self.opacity),
                None,
                None,
            );
        }
        if let Some(Shadow { offset, blur, color }) = self.shadow {
            let std_deviation = (blur / 2.0).min(256.0) as f32;
            let shadow = FilterPrimitive::DropShadowOnly {
                dx: 0.0,
                dy: 0.0,
                std_deviation,
                color,
                edge_mode: EdgeMode::None,
            };
            context.push_filter_layer(Filter::from_primitive(shadow));
            self.draw(self.transform.then_translate(offset), context, resources);
            context.pop_layer();
        }
        self.draw(self.transform, context, resources);
        if has_layer {
            context.pop_layer();
        }
    }

    fn draw(&self, transform: Affine, context: &mut RenderContext, resources: &mut Resources) {
        context.set_transform(transform);
        context.set_paint(self.paint.0.clone());
        // A glyph that is a picture would be moved by it too.
        context.set_paint_transform(if matches!(self.paint.0, PaintType::Solid(_)) {
            Affine::IDENTITY
        } else {
            self.paint.1
        });
        match &self.style {
            Style::Fill(rule) => context.set_fill_rule(*rule),
            Style::Stroke(pen) => {
                let mut pen = Stroke::clone(pen);
                let period: f64 = pen.dash_pattern.iter().sum();
                if period == 0.0
                    || matches!(&self.shape, Shape::Path(path) if path.perimeter(1.0) / period > MOST_DASHES)
                {
                    pen.dash_pattern.clear();
                }
                context.set_stroke(pen);
            }
        }
        let strokes = matches!(self.style, Style::Stroke(_));
        match &self.shape {
            Shape::Rect(rect) => context.fill_rect(rect),
            Shape::Path(path) if strokes => context.stroke_path(path),
            Shape::Path(path) => context.fill_path(path),
            Shape::Glyphs(run) => {
                let builder = (context.glyph_run(resources, &run.font))
                    .font_size(run.size)
                    .normalized_coords(&run.variations)
                    .glyph_transform(run.slant)
                    .hint(false);
                let glyphs = run.glyphs.iter().copied();
                // A glyph that the font cannot draw is left out.
                let _ = if strokes {
                    builder.stroke_glyphs(glyphs)
                } else {
                    builder.fill_glyphs(glyphs)
                };
            }
        }
    }
}
