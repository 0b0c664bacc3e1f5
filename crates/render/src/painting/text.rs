//! Runs of text, with their shadows, strokes and lines.
//!
//! <https://drafts.csswg.org/css-text-decor/#painting>

use anyrender::{Glyph, PaintScene};
use blitz_dom::Node;
use parley::{Brush, GlyphRun, Layout, PositionedLayoutItem};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use style::computed_values::text_decoration_style::T as DecorationStyle;
use style::properties::ComputedValues;
use style::values::computed::{TextDecorationLength, TextDecorationLine};
use style::values::generics::length::GenericLengthPercentageOrAuto as OrAuto;
use vello_cpu::kurbo::{Affine, BezPath, Line, Rect, Stroke, Vec2};
use vello_cpu::peniko::{Color, Fill, StyleRef};

use super::pen::Pen;
use crate::boxes::{self, resolve};
use crate::css::colours::{absolute, ink};
use crate::css::kept;

/// A run that is ready to be drawn, in Parley's device pixels.
pub(super) struct Run<'a, B: Brush> {
    run: &'a GlyphRun<'a, B>,
    glyphs: Vec<Glyph>,
    /// Where it starts and ends.
    span: (f64, f64),
    /// Device pixels to a CSS pixel.
    scale: f64,
    /// From Parley's space to the sheet.
    to_sheet: Affine,
}

impl<'a, B: Brush> Run<'a, B> {
    /// `corner` is where Parley's is on the sheet.
    pub(super) fn new(run: &'a GlyphRun<'a, B>, scale: f32, corner: Vec2) -> Self {
        let scale = f64::from(scale);
        let corner = Vec2::new(corner.x, (corner.y * scale).round() / scale);
        let glyphs =
            run.positioned_glyphs().map(|it| Glyph { id: it.id, x: it.x, y: it.y.round() });
        Self {
            run,
            glyphs: glyphs.collect(),
            span: (run.offset().into(), (run.offset() + run.advance()).into()),
            scale,
            to_sheet: Affine::scale(1.0 / scale).then_translate(corner),
        }
    }

    /// Leaves out what would not fit before an ellipsis that ends by `limit`, in Parley's space. The
    /// ellipsis goes in the run in which that happens, or else in the one that `is_last`.
    ///
    /// <https://drafts.csswg.org/css-overflow/#text-overflow>
    pub(super) fn end_in_ellipsis(&mut self, limit: f64, is_last: bool) -> Option<()> {
        let (data, size) = (self.run.run().font(), Size::new(self.run.run().font_size()));
        let font = FontRef::from_index(data.data.data(), data.index).ok()?;
        let id = font.charmap().map('…')?;
        let room =
            limit - f64::from(font.glyph_metrics(size, LocationRef::default()).advance_width(id)?);
        let ends = self.run.positioned_glyphs().map(|it| (f64::from(it.x + it.advance), it.id));
        let fitting = (1..).zip(ends).take_while(|it| it.1.0 <= room);
        let space = font.charmap().map(' ').map(|it| it.to_u32());
        let has_ellipsis = self.span.0 <= room && (is_last || self.span.1 > room);
        let last = fitting.filter(|it| !has_ellipsis || Some(it.1.1) != space).last();
        let (count, end) = last.map_or((0, self.span.0), |it| (it.0, it.1.0));
        self.glyphs.truncate(count);
        let ellipsis = Glyph { id: id.to_u32(), x: end as f32, y: self.run.baseline().round() };
        self.glyphs.extend(has_ellipsis.then_some(ellipsis));
        self.span.1 = end;
        Some(())
    }

    pub(super) fn fill(&self, pen: &mut Pen, colour: Color) {
        self.draw(pen, colour, Fill::NonZero.into(), Vec2::ZERO);
    }

    fn draw(&self, pen: &mut Pen, colour: Color, style: StyleRef, moved: Vec2) {
        let (run, synthesis) = (self.run.run(), self.run.run().synthesis());
        let slant = synthesis.skew().map(|it| Affine::skew(f64::from(it).to_radians().tan(), 0.0));
        let coordinates: Vec<_> = run.normalized_coords().iter().map(|it| it.to_bits()).collect();
        let boldness = if synthesis.embolden() { f64::from(run.font_size()) / 64.0 } else { 0.0 };
        pen.scene.draw_glyphs(
            run.font(),
            run.font_size(),
            true,
            &coordinates,
            Vec2::splat(boldness),
            style,
            colour,
            1.0,
            pen.transform * self.to_sheet.then_translate(moved),
            slant,
            self.glyphs.iter().copied(),
        );
    }

    /// `owner` is the element that the text is directly in.
    pub(super) fn paint(&self, pen: &mut Pen, owner: &Node, style: &ComputedValues) {
        let colour = absolute(&style.clone_color());
        let stroke_width = kept::length(style, "-webkit-text-stroke-width") * self.scale;
        let stroke = (stroke_width > 0.0).then(|| Stroke::new(stroke_width));
        for shadow in style.get_inherited_text().text_shadow.0.iter().rev() {
            let Some(colour) = ink(&shadow.color, style) else { continue };
            let moved = Vec2::new(shadow.horizontal.px().into(), shadow.vertical.px().into());
            let (baseline, size) =
                (f64::from(self.run.baseline()), f64::from(self.run.run().font_size()));
            let area = Rect::new(self.span.0, baseline, self.span.1, baseline).inset(1.5 * size);
            let area = self.to_sheet.transform_rect_bbox(area) + moved;
            pen.blurred(f64::from(shadow.blur.0.px()) / 2.0, area, |pen| {
                self.draw(pen, colour, Fill::NonZero.into(), moved);
                stroke.iter().for_each(|stroke| self.draw(pen, colour, stroke.into(), moved));
            });
        }
        self.decorate(pen, owner, TextDecorationLine::UNDERLINE | TextDecorationLine::OVERLINE);
        let fill = kept::colour(style, "-webkit-text-fill-color").unwrap_or(colour);
        if fill.components[3] > 0.0 {
            self.fill(pen, fill);
        }
        if let Some(stroke) = &stroke {
            let colour = kept::colour(style, "-webkit-text-stroke-color").unwrap_or(colour);
            self.draw(pen, colour, stroke.into(), Vec2::ZERO);
        }
        self.decorate(pen, owner, TextDecorationLine::LINE_THROUGH);
    }

    /// Parley marks the draft of an input method so.
    pub(super) fn underline_if_asked(&self, pen: &mut Pen, colour: Color) {
        if self.run.style().underline.is_some() {
            let top = f64::from(self.run.baseline().round()) + self.scale;
            let line = Rect::new(self.span.0, top, self.span.1, top + self.scale);
            pen.fill(&self.to_sheet.transform_rect_bbox(line), colour);
        }
    }

    /// An element's lines go on through all that is in its flow.
    fn decorate(&self, pen: &mut Pen, owner: &Node, kinds: TextDecorationLine) {
        for node in boxes::inclusive_ancestors(owner) {
            let Some(style) = node.primary_styles() else { return };
            for kind in (style.get_text().text_decoration_line & kinds).iter() {
                self.draw_line(pen, &style, kind);
            }
            let display = style.clone_display();
            let is_atomic = display.outside()
                == style::values::specified::box_::DisplayOutside::Inline
                && !display.is_inline_flow();
            if node.is_out_of_flow() || style.clone_float().is_floating() || is_atomic {
                return;
            }
        }
    }

    fn draw_line(
        &self,
        pen: &mut Pen,
        style: &ComputedValues,
        kind: TextDecorationLine,
    ) -> Option<()> {
        let (own, size) =
            (style.get_text(), f64::from(style.clone_font_size().computed_size().px()));
        let thickness = match &own.text_decoration_thickness {
            TextDecorationLength::LengthPercentage(it) => resolve(it, size).round(),
            _ => (size / 10.0).floor(),
        };
        let thickness = thickness.max(1.0);
        let ascent = f64::from(self.run.run().font_metrics().ascent) / self.scale;
        let below_baseline = match (kind, &style.get_inherited_text().text_underline_offset) {
            (TextDecorationLine::UNDERLINE, OrAuto::LengthPercentage(it)) => resolve(it, size),
            (TextDecorationLine::UNDERLINE, OrAuto::Auto) => (thickness / 2.0).ceil(),
            (TextDecorationLine::OVERLINE, _) => -ascent - thickness,
            _ => -ascent / 3.0 - thickness / 2.0,
        };
        let baseline = f64::from(self.run.baseline().round());
        let down = Vec2::new(0.0, below_baseline.round() + thickness / 2.0);
        let line =
            self.to_sheet * Line::new((self.span.0, baseline), (self.span.1, baseline)) + down;
        let (colour, stroke) = (ink(&own.text_decoration_color, style)?, Stroke::new(thickness));
        let stroke = stroke.with_caps(vello_cpu::kurbo::Cap::Butt);
        match own.text_decoration_style {
            DecorationStyle::Dotted => {
                pen.stroke(&line, &stroke.with_dashes(0.0, [thickness; 2]), colour)
            }
            DecorationStyle::Dashed => pen.stroke(
                &line,
                &stroke.with_dashes(0.0, [3.0 * thickness, 2.0 * thickness]),
                colour,
            ),
            DecorationStyle::Wavy => {
                pen.stroke(&wave(line, 2.0 * thickness + 1.0), &stroke, colour)
            }
            DecorationStyle::Double => [0.0, thickness + 1.0]
                .into_iter()
                .for_each(|it| pen.stroke(&(line + Vec2::new(0.0, it)), &stroke, colour)),
            _ => pen.stroke(&line, &stroke, colour),
        }
        Some(())
    }
}

fn wave(line: Line, half: f64) -> BezPath {
    let mut path = BezPath::new();
    let start = line.p0 + (0.0, half / 2.0);
    path.move_to(start);
    for step in 0..(line.length() / half).min(1e4) as u32 {
        let (along, side) = (f64::from(step) * half, if step % 2 == 0 { half } else { -half });
        path.quad_to(start + (along + half / 2.0, side), start + (along + half, 0.0));
    }
    path
}

/// Calls `draw` with each run of a layout whose corner is at a point of the sheet.
pub(super) fn for_each_run<B: Brush>(
    layout: &Layout<B>,
    corner: Vec2,
    mut draw: impl FnMut(&Run<B>),
) {
    for item in layout.lines().flat_map(|line| line.items()) {
        if let PositionedLayoutItem::GlyphRun(run) = item {
            draw(&Run::new(&run, layout.scale(), corner));
        }
    }
}
