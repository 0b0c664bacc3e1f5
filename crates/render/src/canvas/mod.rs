//! The 2D canvas: its drawing state, its current path, and drawing with them.
//!
//! <https://html.spec.whatwg.org/multipage/canvas.html#2dcontext>

mod color;
mod command;
mod drawing;
mod filter;
mod paint;
mod path;
mod surface;
mod text;

use std::rc::Rc;
use std::sync::Arc;

use vello_cpu::PaintType;
use vello_cpu::color::palette;
use vello_cpu::kurbo::{self, Shape as _, Stroke, StrokeOpts};
pub use vello_cpu::kurbo::{Affine, BezPath, Cap, Insets, Join, Point, Rect, Size, Vec2};
pub use vello_cpu::peniko::Fill as FillRule;

pub use self::color::Color;
use self::command::{Clip, Command, Shadow, Shape, Style, is_within_reach};
pub(crate) use self::drawing::Drawing;
pub use self::filter::CanvasFilter;
use self::paint::image_paint;
pub use self::paint::{Composite, Gradient, GradientShape, Paint, Pattern};
pub(crate) use self::path::with_closed_subpaths;
pub use self::path::{Path, along_path};
use self::surface::Surface;
pub use self::text::{Font, TextAlign, TextBaseline, TextMetrics};
use crate::failure::RenderError;
use crate::fonts::Fonts;
pub use crate::images::pixels::Pixels;

/// <https://html.spec.whatwg.org/multipage/canvas.html#drawing-state>
#[derive(Clone, Debug)]
pub struct DrawingState {
    pub transform: Affine,
    pub fill_style: Paint,
    pub stroke_style: Paint,
    pub global_alpha: f64,
    pub line_width: f64,
    pub line_cap: Cap,
    pub line_join: Join,
    pub miter_limit: f64,
    pub line_dash: Rc<[f64]>,
    pub line_dash_offset: f64,
    pub shadow_offset: Vec2,
    pub shadow_blur: f64,
    pub shadow_color: Color,
    pub composite: Composite,
    pub filter: Option<Rc<CanvasFilter>>,
    pub smooths_images: bool,
    clip: Clip,
    pub letter_spacing: f64,
    pub font: Font,
    pub text_align: TextAlign,
    pub text_baseline: TextBaseline,
}

impl Default for DrawingState {
    fn default() -> Self {
        Self {
            transform: Affine::IDENTITY,
            fill_style: Paint::Color(Color::BLACK),
            stroke_style: Paint::Color(Color::BLACK),
            global_alpha: 1.0,
            line_width: 1.0,
            line_cap: Cap::Butt,
            line_join: Join::Miter,
            miter_limit: 10.0,
            line_dash: Rc::default(),
            line_dash_offset: 0.0,
            shadow_offset: Vec2::ZERO,
            shadow_blur: 0.0,
            shadow_color: Color::TRANSPARENT,
            composite: Composite::OVER,
            filter: None,
            smooths_images: true,
            clip: Clip::default(),
            letter_spacing: 0.0,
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

    pub(crate) fn drawing(&mut self) -> Option<Arc<Drawing>> {
        self.surface.drawing()
    }
}

/// Whether to fill a shape or to trace its outline.
#[derive(Clone, Copy, Debug)]
pub enum Ink {
    Fill(FillRule),
    Stroke,
}

/// A canvas that is no element's.
pub struct Offscreen(Canvas);

impl Offscreen {
    pub fn new(width: u32, height: u32) -> Self {
        Self(Canvas::new(width, height))
    }

    pub fn check_size(&self) -> Result<(), RenderError> {
        self.0.check_size()
    }

    pub fn painter<'a>(&'a mut self, fonts: &'a mut Fonts) -> Painter<'a> {
        Painter { canvas: &mut self.0, fonts }
    }

    /// `None` if the bitmap has no pixels.
    pub fn snapshot(&mut self) -> Option<Pixels> {
        self.0.surface.snapshot()
    }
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

    /// The given path, or else the current one, in the space of the present transform.
    fn chosen(&self, path: Option<&BezPath>) -> BezPath {
        path.cloned().unwrap_or_else(|| self.canvas.state.transform.inverse() * &self.canvas.path)
    }

    pub fn draw_path(&mut self, path: Option<&BezPath>, ink: Ink) {
        self.draw(Shape::Path(self.chosen(path)), ink, Affine::IDENTITY);
    }

    pub fn clip(&mut self, path: Option<&BezPath>, rule: FillRule) {
        let state = &mut self.canvas.state;
        let path = path.map_or_else(|| self.canvas.path.clone(), |it| state.transform * it);
        let path = if path.is_finite() && is_within_reach(path.control_box()) {
            path
        } else {
            BezPath::new()
        };
        state.clip = state.clip.iter().cloned().chain([(path, rule)]).collect();
    }

    pub fn draw_rect(&mut self, rect: Rect, ink: Ink) {
        let state = &self.canvas.state;
        let shape = match ink {
            Ink::Stroke => Shape::Path(rect.to_path(0.0)),
            Ink::Fill(_) => {
                let is_opaque = matches!(state.fill_style, Paint::Color(it) if it.with_opacity(state.global_alpha).components[3] == 1.0);
                if is_opaque
                    && state.filter.is_none()
                    && state.composite == Composite::OVER
                    && state.clip.is_empty()
                {
                    self.canvas.surface.discard_if_covered(rect, state.transform);
                }
                Shape::Rect(rect.abs())
            }
        };
        self.draw(shape, ink, Affine::IDENTITY);
    }

    pub fn clear_rect(&mut self, rect: Rect) {
        let state = &self.canvas.state;
        if !(state.clip.is_empty() && self.canvas.surface.discard_if_covered(rect, state.transform))
        {
            let command = self
                .command(Shape::Rect(rect.abs()), (palette::css::BLACK.into(), Affine::IDENTITY));
            self.canvas.surface.push(Command {
                composite: Composite::ERASE,
                shadow: None,
                ..command
            });
        }
    }

    /// <https://html.spec.whatwg.org/multipage/canvas.html#dom-context-2d-drawimage>
    pub fn draw_image(&mut self, pixels: &Pixels, from: Rect, to: Rect) {
        let (from, to, (width, height)) = (from.abs(), to.abs(), pixels.size());
        let scale =
            Affine::scale_non_uniform(to.width() / from.width(), to.height() / from.height());
        let placement =
            scale.pre_translate(-from.origin().to_vec2()).then_translate(to.origin().to_vec2());
        let shown = placement.transform_rect_bbox(from.intersect(Rect::new(
            0.0,
            0.0,
            width.into(),
            height.into(),
        )));
        let command = self.command(
            Shape::Rect(shown),
            (image_paint(pixels, [false; 2], self.canvas.state.smooths_images), placement),
        );
        self.push(Command { opacity: self.canvas.state.global_alpha as f32, ..command });
    }

    /// `None` if the bitmap has no pixels.
    pub fn snapshot(&mut self) -> Option<Pixels> {
        self.canvas.surface.snapshot()
    }

    /// Leaves the bitmap blank, or with these pixels, which have its size. The state stays.
    pub fn replace_bitmap(&mut self, pixels: Option<Pixels>) {
        self.canvas.surface.replace(pixels);
    }

    /// <https://html.spec.whatwg.org/multipage/canvas.html#reset-the-rendering-context-to-its-default-state>
    pub fn reset(&mut self) {
        let size = self.canvas.surface.area().size();
        *self.canvas = Canvas::new(size.width as u32, size.height as u32);
    }

    /// Takes each pixel with its place and straight alpha. No part of the state applies.
    pub fn put_pixels(&mut self, pixels: impl Iterator<Item = (i64, i64, [u8; 4])>) {
        self.canvas.surface.write(pixels);
    }

    /// The point is in the bitmap's coordinates.
    pub fn is_point_in(&self, path: Option<&BezPath>, point: Point, ink: Ink) -> bool {
        let (path, point) = (self.chosen(path), self.canvas.state.transform.inverse() * point);
        match ink {
            _ if !path.is_finite() || !is_within_reach(path.control_box()) => false,
            Ink::Fill(FillRule::EvenOdd) => {
                path::with_closed_subpaths(&path).winding(point) % 2 != 0
            }
            Ink::Fill(_) => path::with_closed_subpaths(&path).contains(point),
            Ink::Stroke => kurbo::stroke(
                path,
                &self.pen().with_dashes(0.0, [0.0; 0]),
                &StrokeOpts::default(),
                0.1,
            )
            .contains(point),
        }
    }

    fn push(&mut self, command: Command) {
        let Canvas { state, surface, .. } = &mut *self.canvas;
        let command = match state.filter.as_ref().filter(|_| surface.is_usable()) {
            Some(filter) => filter.apply(command, surface.area()),
            None => Some(command),
        };
        command.into_iter().for_each(|it| surface.push(it));
    }

    fn pen(&self) -> Stroke {
        let state = &self.canvas.state;
        let pen =
            Stroke::new(state.line_width).with_caps(state.line_cap).with_join(state.line_join);
        let period = state.line_dash.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        pen.with_miter_limit(state.miter_limit)
            .with_dashes(state.line_dash_offset.rem_euclid(period), state.line_dash.iter())
    }

    fn command(&self, shape: Shape, paint: (PaintType, Affine)) -> Command {
        let state = &self.canvas.state;
        let (offset, blur, color) =
            (state.shadow_offset, state.shadow_blur, state.shadow_color.with_opacity(1.0));
        let casts = color.components[3] > 0.0
            && (blur > 0.0 || offset != Vec2::ZERO)
            && offset.length() < 1e9;
        Command {
            shape,
            style: Style::Fill(FillRule::NonZero),
            transform: state.transform,
            paint,
            opacity: 1.0,
            composite: state.composite,
            shadow: casts.then_some(Shadow { offset, blur, color }),
            clip: state.clip.clone(),
        }
    }

    fn draw(&mut self, shape: Shape, ink: Ink, placement: Affine) {
        let state = &self.canvas.state;
        let (style, paint) = match ink {
            Ink::Fill(rule) => (Style::Fill(rule), &state.fill_style),
            Ink::Stroke => (Style::Stroke(Box::new(self.pen())), &state.stroke_style),
        };
        let mut command = match paint {
            Paint::Color(color) => self
                .command(shape, (color.with_opacity(state.global_alpha).into(), Affine::IDENTITY)),
            Paint::Gradient(gradient) => {
                self.command(shape, gradient.borrow().for_vello(state.global_alpha))
            }
            Paint::Pattern(pattern) => {
                let Pattern { pixels, repeats, transform } = &*pattern.borrow();
                let mut command = self.command(
                    shape,
                    (image_paint(pixels, *repeats, state.smooths_images), *transform),
                );
                // Vello has no transparent surround, so a side that does not repeat is clipped.
                let reach =
                    |side: u32, repeats| if repeats { (-1e6, 1e6) } else { (0.0, side.into()) };
                let (across, down) =
                    (reach(pixels.size().0, repeats[0]), reach(pixels.size().1, repeats[1]));
                let extent = state.transform
                    * *transform
                    * Rect::new(across.0, down.0, across.1, down.1).to_path(0.0);
                if *repeats != [true; 2] {
                    command.clip =
                        state.clip.iter().cloned().chain([(extent, FillRule::NonZero)]).collect();
                }
                Command { opacity: state.global_alpha as f32, ..command }
            }
        };
        command.paint.1 = placement.inverse() * command.paint.1;
        self.push(Command { style, transform: state.transform * placement, ..command });
    }
}
