//! The 2D canvas: its drawing state, its current path, and drawing with them.
//!
//! <https://html.spec.whatwg.org/multipage/canvas.html#2dcontext>

mod color;
mod path;
mod surface;
mod text;

pub use vello_cpu::kurbo::{Affine, Cap, Join, Point, Rect, Vec2};
pub use vello_cpu::peniko::Fill as FillRule;

pub use self::color::Color;
pub use self::path::Path;
use self::surface::{Command, Shape, Style, Surface};
pub use self::text::{Font, TextAlign, TextBaseline, TextMetrics};
use crate::fonts::Fonts;
use crate::{Image, RenderError};
use vello_cpu::kurbo::{BezPath, Shape as _, Stroke};

/// <https://html.spec.whatwg.org/multipage/canvas.html#drawing-state>
#[derive(Clone, Debug)]
pub struct DrawingState {
    pub transform: Affine,
    pub fill_style: Color,
    pub stroke_style: Color,
    pub global_alpha: f64,
    pub line_width: f64,
    pub line_cap: Cap,
    pub line_join: Join,
    pub miter_limit: f64,
    pub font: Font,
    pub text_align: TextAlign,
    pub text_baseline: TextBaseline,
}

impl Default for DrawingState {
    fn default() -> Self {
        Self {
            transform: Affine::IDENTITY,
            fill_style: Color::BLACK,
            stroke_style: Color::BLACK,
            global_alpha: 1.0,
            line_width: 1.0,
            line_cap: Cap::Butt,
            line_join: Join::Miter,
            miter_limit: 10.0,
            font: Font::default(),
            text_align: TextAlign::Start,
            text_baseline: TextBaseline::Alphabetic,
        }
    }
}

pub(crate) struct Canvas {
    state: DrawingState,
    saved: Vec<DrawingState>,
    /// In the bitmap's coordinates: points are transformed as they are added.
    path: BezPath,
    surface: Surface,
}

impl Canvas {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        let surface = Surface::new(width, height);
        Self { state: DrawingState::default(), saved: Vec::new(), path: BezPath::new(), surface }
    }

    pub(crate) fn check_size(&self) -> Result<(), RenderError> {
        self.surface.check_size()
    }

    /// The bitmap, if it has changed since the last call.
    pub(crate) fn take_image(&mut self) -> Result<Option<Image>, RenderError> {
        self.surface.take_image()
    }
}

/// Whether to fill a shape or to trace its outline.
#[derive(Clone, Copy, Debug)]
pub enum Ink {
    Fill(FillRule),
    Stroke,
}

/// A canvas, ready to be drawn on. Numbers given to it must be finite.
pub struct Painter<'a> {
    pub(crate) canvas: &'a mut Canvas,
    pub(crate) fonts: &'a mut Fonts,
}

impl Painter<'_> {
    pub fn state(&mut self) -> &mut DrawingState {
        &mut self.canvas.state
    }

    pub fn save(&mut self) {
        self.canvas.saved.push(self.canvas.state.clone());
    }

    pub fn restore(&mut self) {
        if let Some(state) = self.canvas.saved.pop() {
            self.canvas.state = state;
        }
    }

    pub fn begin_path(&mut self) {
        self.canvas.path.truncate(0);
    }

    pub fn path(&mut self) -> Path<'_> {
        Path { elements: &mut self.canvas.path, transform: self.canvas.state.transform }
    }

    pub fn draw_path(&mut self, ink: Ink) {
        // The pen is shaped by the present transform, so the path goes back into its space.
        let mut path = self.canvas.path.clone();
        path.apply_affine(self.canvas.state.transform.inverse());
        self.draw(Shape::Path(path), ink, Affine::IDENTITY);
    }

    pub fn draw_rect(&mut self, rect: Rect, ink: Ink) {
        let DrawingState { transform, fill_style, global_alpha, .. } = self.canvas.state;
        let shape = match ink {
            Ink::Stroke => Shape::Path(rect.to_path(0.0)),
            Ink::Fill(_) => {
                if fill_style.with_opacity(global_alpha).components[3] == 1.0 {
                    self.canvas.surface.discard_if_covered(rect, transform);
                }
                Shape::Rect(rect.abs())
            }
        };
        self.draw(shape, ink, Affine::IDENTITY);
    }

    pub fn clear_rect(&mut self, rect: Rect) {
        let transform = self.canvas.state.transform;
        if !self.canvas.surface.discard_if_covered(rect, transform) {
            let shape = Shape::Rect(rect.abs());
            self.canvas.surface.push(Command { shape, style: Style::Clear, transform });
        }
    }

    pub fn is_point_in_path(&self, point: Point, rule: FillRule) -> bool {
        let winding = path::with_closed_subpaths(&self.canvas.path).winding(point);
        if rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
    }

    fn draw(&mut self, shape: Shape, ink: Ink, placement: Affine) {
        let state = &self.canvas.state;
        let style = match ink {
            Ink::Fill(rule) => Style::Fill(state.fill_style.with_opacity(state.global_alpha), rule),
            Ink::Stroke => {
                let pen = Stroke::new(state.line_width)
                    .with_caps(state.line_cap)
                    .with_join(state.line_join)
                    .with_miter_limit(state.miter_limit);
                Style::Stroke(state.stroke_style.with_opacity(state.global_alpha), Box::new(pen))
            }
        };
        self.canvas.surface.push(Command { shape, style, transform: state.transform * placement });
    }
}
