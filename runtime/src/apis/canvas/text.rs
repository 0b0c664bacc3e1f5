//! Drawing and measuring text.

use boa_engine::JsData;
use boa_gc::{Finalize, Trace};
use jsloop_render::canvas::{FillRule, Font, Ink, TextAlign, TextBaseline, TextMetrics};

use super::state::keyword_attribute;
use super::{draw, with_finite, with_painter};
use crate::agent::Scope;
use crate::html::rendering::update::install_web_fonts;
use crate::realm::webidl::{Call, Interface, Member, Outcome, ToJs, attribute, getter, method};

pub(crate) const MEMBERS: &[Member] = &[
    attribute(
        "font",
        |c| with_painter(c, |painter| painter.state().font.to_string()),
        |c| {
            let font = Font::parse(&c.string(0)?);
            install_web_fonts(c);
            with_painter(c, |painter| font.map(|font| painter.state().font = font))
        },
    ),
    keyword_attribute!("textAlign", text_align, {
        "start" => TextAlign::Start, "end" => TextAlign::End, "left" => TextAlign::Left,
        "right" => TextAlign::Right, "center" => TextAlign::Center,
    }),
    keyword_attribute!("textBaseline", text_baseline, {
        "top" => TextBaseline::Top, "hanging" => TextBaseline::Hanging, "middle" => TextBaseline::Middle,
        "alphabetic" => TextBaseline::Alphabetic, "ideographic" => TextBaseline::Ideographic,
        "bottom" => TextBaseline::Bottom,
    }),
    attribute(
        "letterSpacing",
        |c| with_painter(c, |it| format!("{}px", it.state().letter_spacing)),
        |c| {
            let length = c.string(0)?;
            if !length.trim().ends_with("px")
                && length.ends_with(char::is_alphabetic)
                && length.contains(char::is_numeric)
            {
                c.note_lack("a canvas's letterSpacing in a unit other than px");
            }
            let spacing = length
                .trim()
                .strip_suffix("px")
                .and_then(|it| it.parse().ok())
                .filter(|it: &f64| it.abs() < 1e6);
            with_painter(c, |it| spacing.map(|spacing| it.state().letter_spacing = spacing))
        },
    ),
    method("fillText", 3, |c| draw_text(c, Ink::Fill(FillRule::NonZero))),
    method("strokeText", 3, |c| draw_text(c, Ink::Stroke)),
    method("measureText", 1, |c| {
        let text = c.string(0)?;
        with_painter(c, |painter| Metrics(painter.measure_text(&text)))
    }),
];

fn draw_text(c: &mut Call, ink: Ink) -> Outcome {
    let text = c.string(0)?;
    with_finite(c, 1, |c, [x, y]| {
        let max_width = c.has(3).then(|| c.double(3)).transpose()?;
        draw(c, |painter| painter.draw_text(&text, (x, y).into(), max_width, ink))
    })
}

#[derive(Trace, Finalize, JsData)]
struct Metrics(#[unsafe_ignore_trace] TextMetrics);

impl ToJs for Metrics {
    fn to_js(self, scope: &mut Scope) -> Outcome {
        Ok(scope.create(&TEXT_METRICS, self).into())
    }
}

pub(crate) static TEXT_METRICS: Interface = Interface::new(
    "TextMetrics",
    &[&[
        getter("width", |c| c.with(|it: &mut Metrics| it.0.width)),
        getter("actualBoundingBoxLeft", |c| c.with(|it: &mut Metrics| it.0.ink[0])),
        getter("actualBoundingBoxAscent", |c| c.with(|it: &mut Metrics| it.0.ink[1])),
        getter("actualBoundingBoxRight", |c| c.with(|it: &mut Metrics| it.0.ink[2])),
        getter("actualBoundingBoxDescent", |c| c.with(|it: &mut Metrics| it.0.ink[3])),
        getter("fontBoundingBoxAscent", |c| c.with(|it: &mut Metrics| it.0.font_ascent)),
        getter("fontBoundingBoxDescent", |c| c.with(|it: &mut Metrics| it.0.font_descent)),
    ]],
);
