//! <https://html.spec.whatwg.org/multipage/canvas.html#drawing-text-to-the-bitmap>

use std::fmt;

use parley::{FontFamily, FontStyle, FontWeight, Layout, PositionedLayoutItem, StyleProperty};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use vello_cpu::Glyph;
use vello_cpu::kurbo::{Affine, Point, Rect, Vec2};

use super::command::{GlyphRun, Shape};
use super::{Ink, Painter};
use crate::css::inline_style::InlineStyle;

/// Chromium's limit.
const LARGEST_FONT: f32 = 10_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextAlign {
    Start,
    End,
    Left,
    Right,
    Center,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextBaseline {
    Top,
    Hanging,
    Middle,
    Alphabetic,
    Ideographic,
    Bottom,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Font {
    italic: bool,
    weight: f32,
    size: f32,
    pub families: String,
}

impl Default for Font {
    fn default() -> Self {
        Self { italic: false, weight: 400.0, size: 10.0, families: "sans-serif".into() }
    }
}

impl Font {
    /// Takes the value of CSS's `font` property.
    pub fn parse(text: &str) -> Option<Self> {
        let mut style = InlineStyle::default();
        style.set("font", text, false);
        let weight = match style.get("font-weight").as_str() {
            "lighter" => 100.0,
            "bolder" => 700.0,
            weight => FontWeight::parse_css(weight)?.value(),
        };
        Some(Self {
            italic: style.get("font-style") != "normal",
            weight,
            size: size_in_pixels(&style.get("font-size"))?.min(LARGEST_FONT),
            families: style.get("font-family"),
        })
    }
}

/// Relative sizes are taken from the browser's default of 16 pixels.
fn size_in_pixels(size: &str) -> Option<f32> {
    let (number, unit) = size.split_at(size.trim_end_matches(|c: char| !c.is_ascii_digit()).len());
    let pixels = match unit {
        "px" => 1.0,
        "pt" => 96.0 / 72.0,
        "in" => 96.0,
        "cm" => 96.0 / 2.54,
        "mm" => 96.0 / 25.4,
        "%" => 0.16,
        "pc" | "em" | "rem" | "medium" => 16.0,
        "xx-small" => 9.0,
        "x-small" => 10.0,
        "small" | "smaller" => 13.0,
        "large" | "larger" => 18.0,
        "x-large" => 24.0,
        "xx-large" => 32.0,
        "xxx-large" => 48.0,
        _ => return None,
    };
    Some(pixels * number.parse().unwrap_or(1.0))
}

impl fmt::Display for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.italic {
            f.write_str("italic ")?;
        }
        match self.weight {
            400.0 => {}
            700.0 => f.write_str("bold ")?,
            weight => write!(f, "{weight} ")?,
        }
        write!(f, "{}px {}", (self.size * 1e4).round() / 1e4, self.families)
    }
}

/// In CSS pixels; the font's box is measured from the chosen baseline.
#[derive(Clone, Copy, Debug)]
pub struct TextMetrics {
    pub width: f64,
    pub font_ascent: f64,
    pub font_descent: f64,
    /// The ink's reach from the point of alignment: left, up, right and down.
    pub ink: [f64; 4],
}

struct Line {
    runs: Vec<GlyphRun>,
    metrics: TextMetrics,
    /// How far below the chosen baseline the alphabetic one lies.
    baseline_shift: f64,
}

fn ink_of(run: &GlyphRun) -> Option<Rect> {
    let font = FontRef::from_index(run.font.data.data(), run.font.index).ok()?;
    let metrics = font.glyph_metrics(Size::new(run.size), LocationRef::default());
    let ink = |glyph: &Glyph| {
        let it = metrics.bounds(glyph.id.into()).filter(|it| it.x_max > it.x_min)?;
        Some(Rect::new(
            (glyph.x + it.x_min).into(),
            (glyph.y - it.y_max).into(),
            (glyph.x + it.x_max).into(),
            (glyph.y - it.y_min).into(),
        ))
    };
    run.glyphs.iter().filter_map(ink).reduce(|a, b| a.union(b))
}

impl Painter<'_> {
    pub fn measure_text(&mut self, text: &str) -> TextMetrics {
        let Line { runs, metrics, baseline_shift } = self.shape(text);
        let ink = runs.iter().filter_map(ink_of).reduce(|a, b| a.union(b)).unwrap_or_default();
        let ink = ink + Vec2::new(-self.anchor() * metrics.width, baseline_shift);
        TextMetrics { ink: [-ink.x0, -ink.y0, ink.x1, ink.y1], ..metrics }
    }

    pub fn draw_text(&mut self, text: &str, at: Point, max_width: Option<f64>, ink: Ink) {
        let Line { runs, metrics, baseline_shift } = self.shape(text);
        let squeeze = max_width.map_or(1.0, |most| (most / metrics.width).clamp(0.0, 1.0));
        let anchor = self.anchor();
        let placement = Affine::translate((-anchor * metrics.width, baseline_shift))
            .then_scale_non_uniform(squeeze, 1.0)
            .then_translate(at.to_vec2());
        for run in runs {
            self.draw(Shape::Glyphs(Box::new(run)), ink, placement);
        }
    }

    /// How far along the text its point of alignment lies.
    fn anchor(&self) -> f64 {
        match self.canvas.state.text_align {
            TextAlign::Start | TextAlign::Left => 0.0,
            TextAlign::Center => 0.5,
            TextAlign::End | TextAlign::Right => 1.0,
        }
    }

    fn lay_out(&mut self, text: &str) -> Layout<()> {
        let font = &self.canvas.state.font;
        let (fonts, layouts) = self.fonts.get();
        let mut builder = layouts.ranged_builder(fonts, text, 1.0, false);
        let families = format!("{}, sans-serif", font.families);
        builder.push_default(FontFamily::Source(families.into()));
        builder.push_default(StyleProperty::FontSize(font.size));
        builder.push_default(StyleProperty::FontWeight(FontWeight::new(font.weight)));
        builder.push_default(StyleProperty::LetterSpacing(self.canvas.state.letter_spacing as f32));
        if font.italic {
            builder.push_default(StyleProperty::FontStyle(FontStyle::Italic));
        }
        let mut layout = builder.build(text);
        layout.break_all_lines(None);
        layout
    }

    /// <https://html.spec.whatwg.org/multipage/canvas.html#text-preparation-algorithm>
    fn shape(&mut self, text: &str) -> Line {
        let layout = self.lay_out(&text.replace(|c: char| c.is_ascii_whitespace(), " "));
        let (mut ascent, mut descent) = (0.0, 0.0);
        let mut runs = Vec::new();
        for item in layout.lines().flat_map(|line| line.items()) {
            let PositionedLayoutItem::GlyphRun(placed) = item else { continue };
            let run = placed.run();
            if runs.is_empty() {
                (ascent, descent) =
                    (run.font_metrics().ascent.into(), run.font_metrics().descent.into());
            }
            let glyph =
                |it: parley::Glyph| Glyph { id: it.id, x: it.x, y: it.y - placed.baseline() };
            let slant = f64::from(run.synthesis().skew().unwrap_or(0.0)).to_radians().tan();
            runs.push(GlyphRun {
                font: run.font().clone(),
                size: run.font_size(),
                variations: run.normalized_coords().iter().map(|it| it.to_bits()).collect(),
                slant: Affine::skew(slant, 0.0),
                glyphs: placed.positioned_glyphs().map(glyph).collect(),
            });
        }

        // The em square, shared out between ascent and descent as the font's own box is.
        let em = f64::from(self.canvas.state.font.size);
        let em_ascent = em * ascent / f64::max(ascent + descent, f64::EPSILON);
        let baseline_shift = match self.canvas.state.text_baseline {
            TextBaseline::Top => em_ascent,
            TextBaseline::Hanging => ascent * 0.8,
            TextBaseline::Middle => em_ascent - em / 2.0,
            TextBaseline::Alphabetic => 0.0,
            TextBaseline::Ideographic => -descent,
            TextBaseline::Bottom => em_ascent - em,
        };
        let metrics = TextMetrics {
            // Parley lays out a space in place of no text.
            width: if text.is_empty() { 0.0 } else { layout.full_width().into() },
            font_ascent: ascent.round() - baseline_shift,
            font_descent: descent.round() + baseline_shift,
            ink: [0.0; 4],
        };
        Line { runs, metrics, baseline_shift }
    }
}
