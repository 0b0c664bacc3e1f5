//! Records drawing commands, from coordinates on a box's sheet.

use std::sync::Arc;

use anyrender::filters::FilterEffect;
use anyrender::recording::{FillCommand, RenderCommand};
use anyrender::{Filter, PaintRef, PaintScene, Scene};
use vello_cpu::kurbo::{Affine, BezPath, Rect, Shape, Stroke};
use vello_cpu::peniko::{BlendMode, Color, Fill, Mix};

use super::layers::in_layer;
use crate::outlines::RoundedBox;
use crate::raster::filters::{BLUR_REACH, WIDEST_BLUR};

#[derive(Default)]
pub(super) struct Pen {
    pub(super) scene: Scene,
    /// From the sheet to the layer's space.
    pub(super) transform: Affine,
}

impl Pen {
    pub(super) fn fill(&mut self, shape: &impl Shape, colour: Color) {
        self.scene.fill(Fill::NonZero, self.transform, colour, None, shape);
    }

    /// Saves [`fill`](Self::fill)'s copy of the path.
    pub(super) fn fill_path(&mut self, shape: BezPath, colour: Color) {
        self.scene.commands.push(RenderCommand::Fill(FillCommand {
            fill: Fill::NonZero,
            transform: self.transform,
            brush: colour.into(),
            brush_transform: None,
            shape,
        }));
    }

    /// `to_sheet` leads from the paint's own space.
    pub(super) fn fill_with<'a>(
        &mut self,
        shape: &impl Shape,
        paint: impl Into<PaintRef<'a>>,
        to_sheet: Affine,
    ) {
        self.scene.fill(Fill::NonZero, self.transform, paint, Some(to_sheet), shape);
    }

    pub(super) fn fill_ring(&mut self, outer: &RoundedBox, inner: &RoundedBox, colour: Color) {
        self.scene.fill(Fill::EvenOdd, self.transform, colour, None, &outer.ring(inner));
    }

    pub(super) fn stroke(&mut self, shape: &impl Shape, stroke: &Stroke, colour: Color) {
        self.scene.stroke(stroke, self.transform, colour, None, shape);
    }

    pub(super) fn clipped(&mut self, shape: &impl Shape, rule: Fill, draw: impl FnOnce(&mut Self)) {
        self.scene.push_clip_layer(rule, self.transform, shape);
        draw(self);
        self.scene.pop_layer();
    }

    /// `area` has all that is drawn.
    pub(super) fn blurred(&mut self, deviation: f64, area: Rect, draw: impl FnOnce(&mut Self)) {
        let deviation = deviation.min(WIDEST_BLUR);
        if deviation <= 0.0 {
            return draw(self);
        }
        let filter = Some(Arc::new(Filter::single(FilterEffect::blur(deviation as f32))));
        let reach = area.inset(BLUR_REACH * deviation);
        self.scene.push_layer(
            Fill::NonZero,
            Mix::Normal,
            1.0,
            self.transform,
            &reach,
            filter,
            None,
        );
        draw(self);
        self.scene.pop_layer();
    }

    /// Returns what is drawn, and records none of it.
    pub(super) fn apart(&mut self, draw: impl FnOnce(&mut Self)) -> Vec<RenderCommand> {
        let start = self.scene.commands.len();
        draw(self);
        self.scene.commands.split_off(start)
    }

    pub(super) fn faded(&mut self, opacity: f32, draw: impl FnOnce(&mut Self)) {
        if opacity >= 1.0 {
            return draw(self);
        }
        let commands = self.apart(draw);
        self.scene.commands.extend(in_layer(commands, Mix::Normal, opacity, None));
    }

    /// The blend applies all over `area`, even where nothing is drawn.
    pub(super) fn blended(
        &mut self,
        blend: impl Into<BlendMode>,
        area: Rect,
        draw: impl FnOnce(&mut Self),
    ) {
        let (commands, area) = (self.apart(draw), self.transform.transform_rect_bbox(area));
        self.scene.commands.extend(in_layer(commands, blend, 1.0, Some(area)));
    }
}
