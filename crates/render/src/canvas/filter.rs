//! <https://html.spec.whatwg.org/multipage/canvas.html#canvas-filters>

use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::Fill;
use vello_cpu::{Pixmap, RenderContext, Resources};

use super::command::{Command, Shape, Style};
use super::paint::image_paint;
use super::{Composite, Pixels};
use crate::failure::contain_panic;
use crate::raster::filters::{self, Filter};
use crate::raster::surface::Surface;

/// A value of `filter` other than `none`.
#[derive(Debug)]
pub struct CanvasFilter {
    pub text: String,
    filters: Vec<Filter>,
}

impl CanvasFilter {
    /// `None` unless it is a list of filter functions with absolute lengths.
    pub fn parse(text: &str) -> Option<Self> {
        let filters =
            Filter::parse_list(text)?.iter().map(|it| it.transformed(Affine::IDENTITY)).collect();
        Some(Self { text: text.into(), filters })
    }

    /// Draws the shape apart, and returns a command that draws the filtered pixels in its place.
    pub(super) fn apply(&self, command: Command, canvas: Rect) -> Option<Command> {
        let spread = filters::spread(&self.filters);
        let bounds = command.bounds().filter(|_| command.is_drawable())?;
        let area = Some(bounds.inset(spread).intersect(canvas.inset(spread)).expand())
            .filter(|it| it.area() > 0.0)?;
        let (corner, width, height) =
            (area.origin().to_vec2(), area.width() as u16, area.height() as u16);
        let mut plain = Command {
            transform: command.transform.then_translate(-corner),
            composite: Composite::OVER,
            ..command
        };
        let (shadow, clip) = (plain.shadow.take(), std::mem::take(&mut plain.clip));
        let draw = || {
            let (mut context, mut resources) =
                (RenderContext::new(width, height), Resources::new());
            let mut pixmap = Pixmap::new(width, height);
            plain.play(&mut context, &mut resources);
            context.flush();
            context.render_with(&mut pixmap, &mut resources, Default::default());
            Surface { area, rgba: pixmap.data_as_u8_slice().into() }
        };
        let mut surface = contain_panic(draw).ok()?;
        filters::apply(&self.filters, &mut surface);
        let pixels = Pixels::from_premultiplied(width.into(), height.into(), &surface.rgba);
        Some(Command {
            shape: Shape::Rect(area),
            style: Style::Fill(Fill::NonZero),
            transform: Affine::IDENTITY,
            paint: (image_paint(&pixels, [false; 2], false), Affine::translate(corner)),
            opacity: 1.0,
            composite: command.composite,
            shadow,
            clip,
        })
    }
}
