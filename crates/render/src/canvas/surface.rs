//! A canvas's bitmap. Drawing is recorded, and rasterised when someone looks.

use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{Affine, BezPath, Rect, Stroke};
use vello_cpu::peniko::{BlendMode, Compose, Fill, FontData, ImageAlphaType, Mix};
use vello_cpu::{Glyph, Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};

use crate::images::LARGEST_SIDE;
use crate::renderer::contain_panic;
use crate::{Image, RenderError};

/// Bounds the memory of a canvas that nobody looks at.
const MOST_RECORDED_COMMANDS: usize = 100_000;

/// Vello's work grows with a shape's size, on the bitmap or off it.
const FARTHEST_COORDINATE: f64 = 1e9;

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
    Fill(AlphaColor<Srgb>, Fill),
    Stroke(AlphaColor<Srgb>, Box<Stroke>),
    Clear,
}

pub(super) struct Command {
    pub(super) shape: Shape,
    pub(super) style: Style,
    pub(super) transform: Affine,
}

pub(super) struct Surface {
    width: u32,
    height: u32,
    /// `None` while blank.
    pixels: Option<Pixmap>,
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
        let rgba = self.rasterize().clone().take_rgba8(ImageAlphaType::Alpha);
        self.failure.take().map_or(Ok(Some(Image::from_rgba(self.width, self.height, rgba))), Err)
    }

    fn rasterize(&mut self) -> &Pixmap {
        let (width, height) = (self.width as u16, self.height as u16);
        let pixels = self.pixels.get_or_insert_with(|| Pixmap::new(width, height));
        let outcome = contain_panic(|| {
            let new = || Box::new((RenderContext::new(width, height), Resources::new()));
            let mut vello = self.vello.take().unwrap_or_else(new);
            let (context, resources) = &mut *vello;
            context.reset();
            self.recorded.drain(..).for_each(|command| command.play(context, resources));
            context.flush();
            let settings =
                RasterizerSettings { target_init: TargetInit::SrcOver, ..Default::default() };
            context.render_with(&mut *pixels, resources, settings);
            self.vello = Some(vello);
        });
        self.failure = self.failure.take().or(outcome.err());
        pixels
    }
}

impl Command {
    fn is_drawable(&self) -> bool {
        let bounds = match &self.shape {
            Shape::Rect(rect) => *rect,
            Shape::Path(path) if path.is_finite() => path.control_box(),
            Shape::Path(_) => return false,
            Shape::Glyphs(run) => Rect::new(0.0, 0.0, run.size.into(), run.size.into()),
        };
        let pen = if let Style::Stroke(_, pen) = &self.style { pen.width } else { 0.0 };
        let Rect { x0, y0, x1, y1 } = self.transform.transform_rect_bbox(bounds.inflate(pen, pen));
        self.transform.determinant().is_normal()
            && [x0, y0, x1, y1].iter().all(|it| it.abs() < FARTHEST_COORDINATE)
    }

    fn play(self, context: &mut RenderContext, resources: &mut Resources) {
        context.set_transform(self.transform);
        let (color, compose) = match self.style {
            Style::Fill(color, _) | Style::Stroke(color, _) => (color, Compose::SrcOver),
            Style::Clear => (AlphaColor::BLACK, Compose::DestOut),
        };
        context.set_paint(color);
        context.set_blend_mode(BlendMode::new(Mix::Normal, compose));
        let strokes = matches!(self.style, Style::Stroke(..));
        match self.style {
            Style::Fill(_, rule) => context.set_fill_rule(rule),
            Style::Stroke(_, pen) => context.set_stroke(*pen),
            Style::Clear => {}
        }
        match self.shape {
            Shape::Rect(rect) if rect.area() > 0.0 => context.fill_rect(&rect),
            Shape::Rect(_) => {}
            Shape::Path(path) if strokes => context.stroke_path(&path),
            Shape::Path(path) => context.fill_path(&path),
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
