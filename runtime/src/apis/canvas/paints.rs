//! `fillStyle` and `strokeStyle`, gradients and patterns.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{JsData, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_render::canvas::{Affine, Color, DrawingState, Gradient, GradientShape, Paint, Pattern};

use super::images::{source_pixels, taint};
use super::state::matrix_argument;
use super::{Context2d, on_bitmap, with_finite, with_painter};
use crate::realm::webidl::{Call, Interface, Member, Outcome, attribute, method};

/// Enough for both styles at any depth of `save` that pages use.
const MOST_PAINTS_KEPT: usize = 32;

#[derive(Trace, Finalize, JsData)]
struct PaintObject {
    #[unsafe_ignore_trace]
    paint: Paint,
    /// Whether it taints whichever canvas uses it.
    is_tainted: bool,
}

pub(crate) const MEMBERS: &[Member] = &[
    attribute("fillStyle", get_style, set_style),
    attribute("strokeStyle", get_style, set_style),
    method("createLinearGradient", 4, |c| {
        gradient(c, |[a, b, x, y]| GradientShape::Linear((a, b).into(), (x, y).into()))
    }),
    method("createConicGradient", 3, |c| {
        gradient(c, |[angle, x, y]| GradientShape::Conic { center: (x, y).into(), angle })
    }),
    method("createRadialGradient", 6, |c| {
        if [c.double(2)?, c.double(5)?].iter().any(|it| *it < 0.0 && it.is_finite()) {
            return Err(c.dom_exception("IndexSizeError", "A radius is negative."));
        }
        gradient(c, |[a, b, inner, x, y, outer]| {
            GradientShape::Radial(((a, b).into(), inner), ((x, y).into(), outer))
        })
    }),
    method("createPattern", 2, |c| {
        let repeats = match c.string_or_null(1)?.as_str() {
            "" | "repeat" => [true, true],
            "repeat-x" => [true, false],
            "repeat-y" => [false, true],
            "no-repeat" => [false, false],
            other => {
                return Err(c.dom_exception(
                    "SyntaxError",
                    format!("'{other}' is not a kind of repetition."),
                ));
            }
        };
        let Some((pixels, is_tainted)) = source_pixels(c)? else { return Ok(JsValue::null()) };
        let pattern = Pattern { pixels, repeats, transform: Affine::IDENTITY };
        let paint = Paint::Pattern(Rc::new(RefCell::new(pattern)));
        Ok(c.create(&CANVAS_PATTERN, PaintObject { paint, is_tainted }).into())
    }),
];

pub(crate) static CANVAS_GRADIENT: Interface = Interface::new(
    "CanvasGradient",
    &[&[method("addColorStop", 2, |c| {
        let (offset, text) = (c.double(0)?, c.string(1)?);
        if !offset.is_finite() {
            return Err(c.error("the offset is not finite"));
        } else if !(0.0..=1.0).contains(&offset) {
            return Err(c.dom_exception(
                "IndexSizeError",
                format!("The offset {offset} is outside 0 to 1."),
            ));
        }
        let color = Color::parse(&text)
            .ok_or_else(|| c.dom_exception("SyntaxError", format!("'{text}' is not a color.")))?;
        c.with(|it: &mut PaintObject| {
            if let Paint::Gradient(gradient) = &it.paint {
                gradient.borrow_mut().stops.push((offset, color));
            }
        })
    })]],
);

pub(crate) static CANVAS_PATTERN: Interface = Interface::new(
    "CanvasPattern",
    &[&[method("setTransform", 0, |c| {
        let transform = matrix_argument(c, 0)?;
        c.with(|it: &mut PaintObject| {
            if let Paint::Pattern(pattern) = &it.paint
                && transform.is_finite()
            {
                pattern.borrow_mut().transform = transform;
            }
        })
    })]],
);

fn gradient<const N: usize>(c: &mut Call, shape: fn([f64; N]) -> GradientShape) -> Outcome {
    let made = with_finite(c, 0, |c, numbers| {
        let gradient = Gradient { shape: shape(numbers), stops: Vec::new() };
        Ok(c.create(
            &CANVAS_GRADIENT,
            PaintObject {
                paint: Paint::Gradient(Rc::new(RefCell::new(gradient))),
                is_tainted: false,
            },
        )
        .into())
    })?;
    if made.is_object() { Ok(made) } else { Err(c.error("a number is not finite")) }
}

fn style<'a>(state: &'a mut DrawingState, member: &str) -> &'a mut Paint {
    if member == "fillStyle" { &mut state.fill_style } else { &mut state.stroke_style }
}

fn get_style(c: &mut Call) -> Outcome {
    let (context, member) = (c.this::<Context2d>()?, c.member);
    let paint = on_bitmap(c, |it| style(it.state(), member).clone())?;
    let is_it = |object: &&boa_engine::JsObject| match (
        object.downcast_ref::<PaintObject>().as_deref().map(|it| &it.paint),
        &paint,
    ) {
        (Some(Paint::Gradient(a)), Some(Paint::Gradient(b))) => Rc::ptr_eq(a, b),
        (Some(Paint::Pattern(a)), Some(Paint::Pattern(b))) => Rc::ptr_eq(a, b),
        _ => false,
    };
    let object = context.borrow().data().paints.iter().find(is_it).cloned();
    match paint {
        Some(Paint::Color(color)) => c.ret(color.to_string()),
        _ => c.ret(object),
    }
}

fn set_style(c: &mut Call) -> Outcome {
    let given = c.arg(0).as_object().and_then(|object| {
        let data = object.downcast_ref::<PaintObject>().map(|it| (it.paint.clone(), it.is_tainted));
        Some((data?, object))
    });
    let paint = match given {
        Some(((paint, is_tainted), object)) => {
            if is_tainted {
                taint(c)?;
            }
            let context = c.this::<Context2d>()?;
            let mut context = context.borrow_mut();
            let kept = &mut context.data_mut().paints;
            kept.drain(..kept.len().saturating_sub(MOST_PAINTS_KEPT));
            kept.push(object);
            Some(paint)
        }
        None => Color::parse(&c.string(0)?).map(Paint::Color),
    };
    let member = c.member;
    with_painter(c, |painter| paint.map(|paint| *style(painter.state(), member) = paint))
}
