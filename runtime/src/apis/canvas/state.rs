//! The drawing state: transforms, colours and lines.

use boa_engine::JsResult;
use jsloop_render::canvas::{Affine, CanvasFilter, Cap, Color, Composite, DrawingState, Join};

use super::{with_finite, with_painter};
use crate::realm::scripts::construct_export;
use crate::realm::webidl::{Call, Member, Outcome, attribute, method};

/// An attribute that takes one of a list of keywords, and ignores anything else.
macro_rules! keyword_attribute {
    ($name:literal, $field:ident, {$($keyword:literal => $value:path),* $(,)?}) => {
        attribute(
            $name,
            |c| with_painter(c, |painter| match painter.state().$field { $($value => $keyword),* }),
            |c| {
                let value = match c.string(0)?.as_str() { $($keyword => $value,)* _ => return c.ret(()) };
                with_painter(c, |painter| painter.state().$field = value)
            },
        )
    };
}
pub(super) use keyword_attribute;

/// An attribute that ignores a number which is not finite or not valid.
macro_rules! number_attribute {
    ($name:literal, $($field:ident).+, $is_valid:expr) => {
        attribute($name, |c| with_painter(c, |it| it.state().$($field).+), |c| set_number(c, |it| &mut it.$($field).+, $is_valid))
    };
}

pub(crate) const MEMBERS: &[Member] = &[
    method("save", 0, |c| with_painter(c, |painter| painter.save())),
    method("restore", 0, |c| with_painter(c, |painter| painter.restore())),
    method("translate", 2, |c| transform(c, |[x, y]| Affine::translate((x, y)))),
    method("scale", 2, |c| transform(c, |[x, y]| Affine::scale_non_uniform(x, y))),
    method("rotate", 1, |c| transform(c, |[angle]| Affine::rotate(angle))),
    method("transform", 6, |c| transform(c, Affine::new)),
    method("setTransform", 0, set_transform),
    method("resetTransform", 0, |c| replace_transform(c, Affine::IDENTITY)),
    method("getTransform", 0, |c| {
        let numbers = with_painter(c, |it| it.state().transform.as_coeffs().to_vec())?;
        construct_export(c, "DOMMatrix", &[numbers])
    }),
    attribute(
        "shadowColor",
        |c| with_painter(c, |it| it.state().shadow_color.to_string()),
        |c| {
            let color = Color::parse(&c.string(0)?);
            with_painter(c, |it| color.map(|color| it.state().shadow_color = color))
        },
    ),
    number_attribute!("shadowBlur", shadow_blur, |blur| blur >= 0.0),
    number_attribute!("shadowOffsetX", shadow_offset.x, |_| true),
    number_attribute!("shadowOffsetY", shadow_offset.y, |_| true),
    number_attribute!("globalAlpha", global_alpha, |alpha| (0.0..=1.0).contains(&alpha)),
    number_attribute!("lineWidth", line_width, |width| width > 0.0),
    number_attribute!("miterLimit", miter_limit, |limit| limit > 0.0),
    number_attribute!("lineDashOffset", line_dash_offset, |_| true),
    method("getLineDash", 0, |c| with_painter(c, |it| it.state().line_dash.to_vec())),
    method("setLineDash", 1, |c| {
        let given = c.arg(0);
        let lengths = c
            .sequence_of(&given)?
            .iter()
            .map(|it| it.to_number(c.js))
            .collect::<JsResult<Vec<_>>>()?;
        let is_valid = lengths.iter().all(|it| it.is_finite() && *it >= 0.0);
        with_painter(c, |it| {
            is_valid.then(|| it.state().line_dash = lengths.repeat(1 + lengths.len() % 2).into())
        })
    }),
    attribute(
        "globalCompositeOperation",
        |c| with_painter(c, |it| it.state().composite.name),
        |c| {
            let composite = Composite::parse(&c.string(0)?);
            with_painter(c, |it| composite.map(|composite| it.state().composite = composite))
        },
    ),
    attribute(
        "filter",
        |c| {
            with_painter(c, |it| {
                it.state().filter.as_ref().map_or("none".into(), |it| it.text.clone())
            })
        },
        |c| {
            let text = c.string(0)?;
            let filter = CanvasFilter::parse(&text);
            if filter.is_none() && text.contains('(') {
                c.note_once("a canvas's `filter` was ignored: it takes CSS's functions, with no `url()` and no `em`");
            }
            with_painter(c, |it| {
                (filter.is_some() || text == "none")
                    .then(|| it.state().filter = filter.map(Into::into))
            })
        },
    ),
    attribute(
        "imageSmoothingEnabled",
        |c| with_painter(c, |it| it.state().smooths_images),
        |c| {
            let smooths = c.boolean(0);
            with_painter(c, |it| it.state().smooths_images = smooths)
        },
    ),
    keyword_attribute!("lineCap", line_cap, { "butt" => Cap::Butt, "round" => Cap::Round, "square" => Cap::Square }),
    keyword_attribute!("lineJoin", line_join, { "bevel" => Join::Bevel, "miter" => Join::Miter, "round" => Join::Round }),
];

fn set_number(
    c: &mut Call,
    part: fn(&mut DrawingState) -> &mut f64,
    is_valid: fn(f64) -> bool,
) -> Outcome {
    with_finite(c, 0, |c, [value]| {
        with_painter(c, |it| is_valid(value).then(|| *part(it.state()) = value))
    })
}

fn transform<const N: usize>(c: &mut Call, matrix: fn([f64; N]) -> Affine) -> Outcome {
    with_finite(c, 0, |c, numbers| with_painter(c, |it| it.state().transform *= matrix(numbers)))
}

fn replace_transform(c: &mut Call, matrix: Affine) -> Outcome {
    with_painter(c, |painter| {
        if matrix.is_finite() {
            painter.state().transform = matrix;
        }
    })
}

fn set_transform(c: &mut Call) -> Outcome {
    match c.args.len() {
        6.. => return with_finite(c, 0, |c, numbers| replace_transform(c, Affine::new(numbers))),
        2.. => return Err(c.error("it takes a matrix or six numbers")),
        _ => {}
    }
    matrix_argument(c, 0).and_then(|matrix| replace_transform(c, matrix))
}

pub(crate) fn matrix_argument(c: &mut Call, index: usize) -> JsResult<Affine> {
    let (given, mut numbers) = (c.dictionary(index)?, Affine::IDENTITY.as_coeffs());
    let names =
        [["a", "m11"], ["b", "m12"], ["c", "m21"], ["d", "m22"], ["e", "m41"], ["f", "m42"]];
    for (number, [name, alias]) in numbers.iter_mut().zip(names) {
        let value = given.get(c, name)?.or(given.get(c, alias)?);
        *number = value.map_or(Ok(*number), |value| value.to_number(c.js))?;
    }
    Ok(Affine::new(numbers))
}
