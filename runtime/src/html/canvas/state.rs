//! The drawing state: transforms, colours and lines.

use jsloop_render::canvas::{Affine, Cap, Color, DrawingState, Join};

use super::{with_finite, with_painter};
use crate::webidl::{Call, Member, Outcome, attribute, method};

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

pub(super) const MEMBERS: &[Member] = &[
    method("save", 0, |c| with_painter(c, |painter| painter.save())),
    method("restore", 0, |c| with_painter(c, |painter| painter.restore())),
    method("translate", 2, |c| transform(c, |[x, y]| Affine::translate((x, y)))),
    method("scale", 2, |c| transform(c, |[x, y]| Affine::scale_non_uniform(x, y))),
    method("rotate", 1, |c| transform(c, |[angle]| Affine::rotate(angle))),
    method("transform", 6, |c| transform(c, Affine::new)),
    method("setTransform", 0, set_transform),
    method("resetTransform", 0, |c| replace_transform(c, Affine::IDENTITY)),
    attribute(
        "fillStyle",
        |c| get_color(c, |it| &mut it.fill_style),
        |c| set_color(c, |it| &mut it.fill_style),
    ),
    attribute(
        "strokeStyle",
        |c| get_color(c, |it| &mut it.stroke_style),
        |c| set_color(c, |it| &mut it.stroke_style),
    ),
    attribute(
        "globalAlpha",
        |c| with_painter(c, |it| it.state().global_alpha),
        |c| set_number(c, |it| &mut it.global_alpha, |alpha| (0.0..=1.0).contains(&alpha)),
    ),
    attribute(
        "lineWidth",
        |c| with_painter(c, |it| it.state().line_width),
        |c| set_number(c, |it| &mut it.line_width, |width| width > 0.0),
    ),
    attribute(
        "miterLimit",
        |c| with_painter(c, |it| it.state().miter_limit),
        |c| set_number(c, |it| &mut it.miter_limit, |limit| limit > 0.0),
    ),
    keyword_attribute!("lineCap", line_cap, { "butt" => Cap::Butt, "round" => Cap::Round, "square" => Cap::Square }),
    keyword_attribute!("lineJoin", line_join, { "bevel" => Join::Bevel, "miter" => Join::Miter, "round" => Join::Round }),
];

type Part<T> = fn(&mut DrawingState) -> &mut T;

fn get_color(c: &mut Call, part: Part<Color>) -> Outcome {
    with_painter(c, |painter| part(painter.state()).to_string())
}

fn set_color(c: &mut Call, part: Part<Color>) -> Outcome {
    let color = Color::parse(&c.string(0)?);
    with_painter(c, |painter| color.map(|color| *part(painter.state()) = color))
}

fn set_number(c: &mut Call, part: Part<f64>, is_valid: fn(f64) -> bool) -> Outcome {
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
    let (given, mut numbers) = (c.dictionary(0)?, Affine::IDENTITY.as_coeffs());
    for (number, name) in numbers.iter_mut().zip(["a", "b", "c", "d", "e", "f"]) {
        *number = given.get(c, name)?.map_or(Ok(*number), |value| value.to_number(c.js))?;
    }
    replace_transform(c, Affine::new(numbers))
}
