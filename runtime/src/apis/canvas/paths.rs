//! Building paths, and drawing them and rectangles.

use boa_engine::{JsData, JsNativeError, JsResult, JsSymbol, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::Key;
use jsloop_render::canvas::{BezPath, FillRule, Ink, Painter, Path, Rect, Vec2};

use super::state::matrix_argument;
use super::{draw, with_finite, with_painter};
use crate::realm::webidl::{Call, Interface, Member, Outcome, method};

pub(crate) const MEMBERS: &[Member] = &[
    method("clearRect", 4, |c| draw_rect(c, |it, rect| it.clear_rect(rect))),
    method("fillRect", 4, |c| {
        draw_rect(c, |it, rect| it.draw_rect(rect, Ink::Fill(FillRule::NonZero)))
    }),
    method("strokeRect", 4, |c| draw_rect(c, |it, rect| it.draw_rect(rect, Ink::Stroke))),
    method("beginPath", 0, |c| with_painter(c, |painter| painter.begin_path())),
    method("fill", 0, |c| {
        let (path, next) = given_path(c);
        let rule = fill_rule(c, next)?;
        draw(c, |painter| painter.draw_path(path.as_ref(), Ink::Fill(rule)))
    }),
    method("stroke", 0, |c| {
        let (path, _) = given_path(c);
        draw(c, |painter| painter.draw_path(path.as_ref(), Ink::Stroke))
    }),
    method("clip", 0, |c| {
        let (path, next) = given_path(c);
        let rule = fill_rule(c, next)?;
        with_painter(c, |painter| painter.clip(path.as_ref(), rule))
    }),
    method("isPointInPath", 2, is_point_in),
    method("isPointInStroke", 2, is_point_in),
];

#[derive(Trace, Finalize, JsData)]
struct Path2d(#[unsafe_ignore_trace] BezPath);

/// <https://html.spec.whatwg.org/multipage/canvas.html#path2d-objects>
pub(crate) static PATH_2D: Interface = Interface::new(
    "Path2D",
    &[
        BUILDING,
        &[method("addPath", 1, |c| {
            let other = given_path(c).0.ok_or_else(|| c.wrong_argument(0, "Path2D"))?;
            let transform = matrix_argument(c, 1)?;
            c.with(|it: &mut Path2d| it.0.extend(transform * other))
        })],
    ],
)
.constructor(0, |c| {
    let path = match given_path(c).0 {
        Some(path) => path,
        None => BezPath::from_svg(&c.optional_string(0)?.unwrap_or_default()).unwrap_or_default(),
    };
    c.construct(Path2d(path)).map(Into::into)
});

/// The first argument if it is a `Path2D`, and the index of the argument after any such.
fn given_path(c: &Call) -> (Option<BezPath>, usize) {
    let path = c.arg(0).as_object().and_then(|it| Some(it.downcast_ref::<Path2d>()?.0.clone()));
    let next = usize::from(path.is_some());
    (path, next)
}

fn is_point_in(c: &mut Call) -> Outcome {
    let (path, next) = given_path(c);
    let point = (c.double(next)?, c.double(next + 1)?);
    let ink =
        if c.member == "isPointInPath" { Ink::Fill(fill_rule(c, next + 2)?) } else { Ink::Stroke };
    with_painter(c, |painter| painter.is_point_in(path.as_ref(), point.into(), ink))
}

/// Of both the context and `Path2D`.
pub(crate) const BUILDING: &[Member] = &[
    method("closePath", 0, |c| build(c, &[], |path, []| path.close())),
    method("moveTo", 2, |c| build(c, &[], |path, [x, y]| path.move_to((x, y).into()))),
    method("lineTo", 2, |c| build(c, &[], |path, [x, y]| path.line_to((x, y).into()))),
    method("rect", 4, |c| build(c, &[], |path, numbers| path.rect(rect(numbers)))),
    method("quadraticCurveTo", 4, |c| {
        build(c, &[], |path, [a, b, x, y]| path.quadratic_curve_to((a, b).into(), (x, y).into()))
    }),
    method("bezierCurveTo", 6, |c| {
        build(c, &[], |path, [a, b, c, d, x, y]| {
            path.bezier_curve_to((a, b).into(), (c, d).into(), (x, y).into())
        })
    }),
    method("arcTo", 5, |c| {
        build(c, &[4], |path, [a, b, x, y, radius]| {
            path.arc_to((a, b).into(), (x, y).into(), radius)
        })
    }),
    method("arc", 5, |c| {
        let counterclockwise = c.boolean(5);
        build(c, &[2], |path, [x, y, radius, start, end]| {
            path.ellipse(
                (x, y).into(),
                Vec2::new(radius, radius),
                0.0,
                [start, end],
                counterclockwise,
            );
        })
    }),
    method("ellipse", 7, |c| {
        let counterclockwise = c.boolean(7);
        build(c, &[2, 3], |path, [x, y, across, down, rotation, start, end]| {
            path.ellipse(
                (x, y).into(),
                Vec2::new(across, down),
                rotation,
                [start, end],
                counterclockwise,
            );
        })
    }),
    method("roundRect", 4, |c| {
        let radii = corner_radii(c)?;
        build(c, &[], |path, numbers| {
            if radii.iter().all(|radius| radius.is_finite()) {
                path.round_rect(rect(numbers), radii);
            }
        })
    }),
];

fn rect([x, y, width, height]: [f64; 4]) -> Rect {
    Rect::new(x, y, x + width, y + height)
}

fn draw_rect(c: &mut Call, steps: fn(&mut Painter, Rect)) -> Outcome {
    with_finite(c, 0, |c, numbers| draw(c, |painter| steps(painter, rect(numbers))))
}

/// `radii` are the indices of arguments that must not be negative.
fn build<const N: usize>(
    c: &mut Call,
    radii: &[usize],
    steps: impl FnOnce(&mut Path, [f64; N]),
) -> Outcome {
    with_finite(c, 0, |c, numbers| match radii.iter().map(|&it| numbers[it]).find(|it| *it < 0.0) {
        Some(radius) => {
            Err(c.dom_exception("IndexSizeError", format!("The radius, {radius}, is negative.")))
        }
        None if c.interface.inherits(&PATH_2D) => {
            c.with(|it: &mut Path2d| steps(&mut Path::of(&mut it.0), numbers))
        }
        None => with_painter(c, |painter| steps(&mut painter.path(), numbers)),
    })
}

fn fill_rule(c: &mut Call, index: usize) -> JsResult<FillRule> {
    match c.optional_string(index)?.as_deref() {
        None | Some("nonzero") => Ok(FillRule::NonZero),
        Some("evenodd") => Ok(FillRule::EvenOdd),
        Some(other) => Err(c.error(&format!("'{other}' is not a fill rule"))),
    }
}

/// <https://html.spec.whatwg.org/multipage/canvas.html#dom-context-2d-roundrect>
fn corner_radii(c: &mut Call) -> JsResult<[Vec2; 4]> {
    let given = c.arg(4);
    let is_list =
        given.as_object().map_or(Ok(false), |it| it.has_property(JsSymbol::iterator(), c.js))?;
    let given = if is_list { c.sequence_of(&given)? } else { vec![given] };
    let mut radius = |value: &JsValue| {
        let mut part = |name| match value
            .as_object()
            .map_or(Ok(value.clone()), |it| it.get(Key(name), c.js))?
        {
            absent if absent.is_undefined() => Ok(0.0),
            number => number.to_number(c.js),
        };
        Ok(Vec2::new(part("x")?, part("y")?))
    };
    let radii: Vec<_> = given.iter().map(&mut radius).collect::<JsResult<_>>()?;
    let range_error = |message| Err(JsNativeError::range().with_message(message).into());
    match radii[..] {
        _ if radii.iter().any(|it| it.is_finite() && (it.x < 0.0 || it.y < 0.0)) => {
            range_error("A radius is negative.")
        }
        [a] => Ok([a; 4]),
        [a, b] => Ok([a, b, a, b]),
        [a, b, c] => Ok([a, b, c, b]),
        [a, b, c, d] => Ok([a, b, c, d]),
        _ => range_error("There must be between one and four radii."),
    }
}
