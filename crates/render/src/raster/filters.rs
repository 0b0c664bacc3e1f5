//! Rewrites a scene's filters into what Vello can draw: one blur or one shadow to a layer. What a
//! colour filter applies to is drawn apart, recoloured, and put back as an image.
//!
//! <https://drafts.fxtf.org/filter-effects/#FilterProperty>

use std::sync::Arc;

use anyrender::filters::FilterEffect;
use anyrender::recording::{FillCommand, LayerCommand, RenderCommand};
use anyrender::{Filter, Paint};
use vello_cpu::kurbo::{Affine, Rect, Shape};
use vello_cpu::peniko::{
    BlendMode, Blob, Fill, ImageAlphaType, ImageBrush, ImageData, ImageFormat, ImageQuality,
};

use super::scene::{has_filter, ink, opens_layer};
use super::vello::Vello;
use crate::failure::RenderError;

/// In device pixels, for all the blurs and shadows around one thing. Each side of the frame is
/// drawn so much larger for them.
const FARTHEST_SPREAD: f64 = 2000.0;

type ColourMatrix = [f32; 20];

/// A layer whose end has not come yet.
struct OpenLayer {
    /// Where its commands begin in the output.
    start: usize,
    /// Bounds on what has been drawn in it.
    ink: Option<Rect>,
    /// How far outside the frame its content can matter.
    spread: f64,
    kind: Kind,
}

enum Kind {
    Clipping(Rect),
    Filtering { effects: Vec<FilterEffect>, transform: Affine, alpha: f32 },
}

struct Rewriter<'a> {
    vello: &'a mut Vello,
    frame: Rect,
    output: Vec<RenderCommand>,
    open: Vec<OpenLayer>,
}

pub(super) fn apply(
    commands: Vec<RenderCommand>,
    frame: Rect,
    vello: &mut Vello,
) -> Vec<RenderCommand> {
    let mut rewriter = Rewriter { vello, frame, output: Vec::new(), open: Vec::new() };
    for command in commands {
        match command {
            RenderCommand::PopLayer => rewriter.close_layer(),
            command if opens_layer(&command) => rewriter.open_layer(command),
            command => {
                rewriter.note_ink(ink(&command));
                rewriter.output.push(command);
            }
        }
    }
    rewriter.output
}

/// How far from its source an effect can draw, in device pixels.
fn spread(effect: &FilterEffect, transform: Affine) -> f64 {
    let reach =
        transform.with_translation((0.0, 0.0).into()).transform_rect_bbox(effect.expansion_rect());
    [reach.x0, reach.y0, reach.x1, reach.y1].into_iter().map(f64::abs).fold(0.0, f64::max).ceil()
}

fn colour_matrix(effect: &FilterEffect) -> Option<ColourMatrix> {
    if let FilterEffect::ColorMatrix(matrix) = effect { Some(matrix.0) } else { None }
}

impl Rewriter<'_> {
    fn note_ink(&mut self, bounds: Option<Rect>) {
        if let Some((layer, bounds)) = self.open.last_mut().zip(bounds) {
            layer.ink = Some(layer.ink.map_or(bounds, |it| it.union(bounds)));
        }
    }

    fn open_layer(&mut self, command: RenderCommand) {
        let mut total_spread = self.open.last().map_or(0.0, |it| it.spread);
        let kind = match &command {
            // Its clip is dropped: Blitz cuts at the border box, where CSS cuts nothing.
            RenderCommand::PushLayer(layer) if has_filter(&command) => {
                let mut effects = Vec::new();
                for node in layer.filter.iter().flat_map(|it| it.nodes()) {
                    let widened = total_spread + spread(&node.effect, layer.transform);
                    if widened <= FARTHEST_SPREAD && node.effect.expansion_rect().is_finite() {
                        total_spread = widened;
                        effects.push(node.effect.clone());
                    } else {
                        self.vello.failure = Some(RenderError(format!(
                            "a blur or a shadow spreads over more than {FARTHEST_SPREAD} pixels"
                        )));
                    }
                }
                Kind::Filtering { effects, transform: layer.transform, alpha: layer.alpha }
            }
            RenderCommand::PushLayer(it) => {
                Kind::Clipping(it.transform.transform_rect_bbox(it.clip.control_box()))
            }
            RenderCommand::PushClipLayer(it) => {
                Kind::Clipping(it.transform.transform_rect_bbox(it.clip.control_box()))
            }
            _ => return,
        };
        if matches!(kind, Kind::Clipping(_)) {
            self.output.push(command);
        }
        self.open.push(OpenLayer {
            start: self.output.len(),
            ink: None,
            spread: total_spread,
            kind,
        });
    }

    fn close_layer(&mut self) {
        let Some(layer) = self.open.pop() else { return };
        let ink = match layer.kind {
            Kind::Clipping(clip) => {
                self.output.push(RenderCommand::PopLayer);
                layer.ink.map(|it| it.intersect(clip))
            }
            Kind::Filtering { effects, transform, alpha } => {
                let commands = self.output.split_off(layer.start);
                let needed = self.frame.inflate(layer.spread, layer.spread);
                let area = layer.ink.map(|it| it.expand().intersect(needed));
                let area = area.filter(|it| it.area() > 0.0 && transform.inverse().is_finite());
                area.map(|area| {
                    let content = Content { commands, area };
                    let filtered = content.filtered(&effects, transform, needed, self.vello);
                    let faded = if alpha < 1.0 {
                        filtered.in_layer(alpha, None, transform)
                    } else {
                        filtered
                    };
                    self.output.extend(faded.commands);
                    faded.area
                })
            }
        };
        self.note_ink(ink);
    }
}

/// Commands, with the whole pixels that they may touch.
struct Content {
    commands: Vec<RenderCommand>,
    area: Rect,
}

impl Content {
    fn filtered(
        mut self,
        effects: &[FilterEffect],
        transform: Affine,
        needed: Rect,
        vello: &mut Vello,
    ) -> Self {
        let are_both_colours = |a: &_, b: &_| colour_matrix(a).and(colour_matrix(b)).is_some();
        for run in effects.chunk_by(are_both_colours) {
            let matrices: Vec<_> = run.iter().filter_map(colour_matrix).collect();
            self = if matrices.is_empty() {
                let reach = spread(&run[0], transform);
                self.area = self.area.inflate(reach, reach).intersect(needed);
                self.in_layer(1.0, Some(Filter::single(run[0].clone())), transform)
            } else {
                self.recoloured(&matrices, vello)
            };
        }
        self
    }

    /// `transform` gives the filter's lengths their size and direction.
    fn in_layer(mut self, alpha: f32, filter: Option<Filter>, transform: Affine) -> Self {
        let layer = LayerCommand {
            fill: Fill::NonZero,
            blend: BlendMode::default(),
            alpha,
            transform,
            clip: transform.inverse() * self.area.to_path(0.0),
            filter: filter.map(Arc::new),
            backdrop_filter: None,
        };
        self.commands.insert(0, RenderCommand::PushLayer(layer));
        self.commands.push(RenderCommand::PopLayer);
        self
    }

    fn recoloured(self, matrices: &[ColourMatrix], vello: &mut Vello) -> Self {
        let Self { commands, area } = self;
        let mut pixels = vello.draw(commands, area);
        // Neighbours are often alike.
        let (mut before, mut after) = ([0; 4], [0; 4]);
        for pixel in pixels.as_chunks_mut().0 {
            if *pixel != before {
                (before, after) = (*pixel, recolour(*pixel, matrices));
            }
            *pixel = after;
        }
        let image = ImageData {
            data: Blob::new(Arc::new(pixels)),
            format: ImageFormat::Rgba8,
            alpha_type: ImageAlphaType::AlphaPremultiplied,
            width: area.width() as u32,
            height: area.height() as u32,
        };
        let fill = FillCommand {
            fill: Fill::NonZero,
            transform: Affine::translate(area.origin().to_vec2()),
            brush: Paint::Image(ImageBrush::new(image).with_quality(ImageQuality::Low)),
            brush_transform: None,
            shape: area.size().to_rect().to_path(0.0),
        };
        Self { commands: vec![RenderCommand::Fill(fill)], area }
    }
}

/// Takes and gives a premultiplied pixel. Each matrix works on straight colour, and is clamped.
///
/// <https://drafts.fxtf.org/filter-effects/#feColorMatrixElement>
fn recolour(pixel: [u8; 4], matrices: &[ColourMatrix]) -> [u8; 4] {
    let [red, green, blue, alpha] = pixel.map(f32::from);
    let scale = 1.0 / alpha.max(1.0);
    let mut colour = [red * scale, green * scale, blue * scale, alpha / 255.0];
    for matrix in matrices {
        let [red, green, blue, alpha] = colour;
        colour = std::array::from_fn(|channel| {
            let row = &matrix[5 * channel..][..5];
            let sum = row[0] * red + row[1] * green + row[2] * blue + row[3] * alpha + row[4];
            sum.clamp(0.0, 1.0)
        });
    }
    let [red, green, blue, alpha] = colour;
    [red, green, blue, 1.0].map(|it| (it * alpha * 255.0 + 0.5) as u8)
}
