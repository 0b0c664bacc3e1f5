//! CSS's gradients as the rasteriser's.
//!
//! <https://drafts.csswg.org/css-images-4/#gradients>

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2, TAU};

use style::color::mix::{ColorInterpolationMethod, HueInterpolationMethod};
use style::color::{AbsoluteColor, ColorSpace};
use style::values::computed::image::{EndingShape, Gradient as CssGradient, LineDirection};
use style::values::computed::{AngleOrPercentage, Color as CssColor, Position};
use style::values::generics::image::{
    Circle, Ellipse, GradientCompatMode, GradientFlags, GradientItem, ShapeExtent,
};
use style::values::specified::position::{HorizontalPositionKeyword, VerticalPositionKeyword};
use vello_cpu::color::{ColorSpaceTag, HueDirection};
use vello_cpu::kurbo::{Affine, Point, Size, Vec2};
use vello_cpu::peniko::{Color, Extend, Gradient};

use crate::boxes::resolve;
use crate::css::colours::paint_colour;

/// A hint's curve is followed with so many stops.
const HINT_STEPS: u32 = 8;
/// In shares of the gradient line: the least that the stops are spread over.
const LEAST_SPAN: f64 = 1e-3;

/// Each position is a share of the gradient line.
type Stops = Vec<(f64, Color)>;

fn mix(from: Color, to: Color, share: f64) -> Color {
    let (from, to) = (from.premultiply(), to.premultiply());
    (from + (to - from) * share as f32).un_premultiply()
}

/// <https://drafts.csswg.org/css-images-4/#color-stop-fixup>
fn stops<T>(
    items: &[GradientItem<CssColor, T>],
    current: &AbsoluteColor,
    share: impl Fn(&T) -> f64,
) -> Stops {
    let (mut placed, mut furthest) = (Vec::<(f64, Option<Color>)>::new(), f64::MIN);
    let mut unplaced = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let (position, colour) = match item {
            GradientItem::SimpleColorStop(colour) => (None, Some(colour)),
            GradientItem::ComplexColorStop { color, position } => {
                (Some(share(position)), Some(color))
            }
            GradientItem::InterpolationHint(position) => (Some(share(position)), None),
        };
        let colour = colour.map(|it| paint_colour(it, current));
        let at_end = if index == 0 { Some(0.0) } else { (index + 1 == items.len()).then_some(1.0) };
        let Some(position) = position.or(at_end).map(|it| it.max(furthest)) else {
            unplaced.push(colour);
            continue;
        };
        let (start, step) = (furthest, (position - furthest) / (unplaced.len() + 1) as f64);
        placed.extend((1..).map(|count| start + step * f64::from(count)).zip(unplaced.drain(..)));
        placed.push((position, colour));
        furthest = position;
    }
    let mut all = Stops::new();
    for (index, &(position, colour)) in placed.iter().enumerate() {
        let around = index.checked_sub(1).map(|it| placed[it]).zip(placed.get(index + 1).copied());
        match (colour, around) {
            (Some(colour), _) => all.push((position, colour)),
            (None, Some(((start, Some(from)), (end, Some(to))))) if end > start => {
                let power =
                    0.5f64.ln() / ((position - start) / (end - start)).clamp(1e-6, 1.0 - 1e-6).ln();
                all.extend((1..HINT_STEPS).map(|step| {
                    let share = f64::from(step) / f64::from(HINT_STEPS);
                    (start + (end - start) * share.powf(1.0 / power), mix(from, to, share))
                }));
            }
            (None, _) => {}
        }
    }
    all
}

/// For a gradient that has nothing before its start. A repeating one is moved on by whole periods.
fn without_negative(mut stops: Stops, repeats: bool) -> Stops {
    let (first, last) = (stops[0], stops[stops.len() - 1]);
    if first.0 >= 0.0 {
        return stops;
    }
    if repeats && last.0 > first.0 {
        let shift = first.0.rem_euclid(last.0 - first.0) - first.0;
        return stops.into_iter().map(|(position, colour)| (position + shift, colour)).collect();
    }
    let rest = stops.split_off(stops.partition_point(|it| it.0 < 0.0));
    let before = stops[stops.len() - 1];
    let at_start =
        rest.first().map_or(before.1, |it| mix(before.1, it.1, before.0 / (before.0 - it.0)));
    [(0.0, at_start)].into_iter().chain(rest).collect()
}

/// `shape` is given the positions of the first and the last stop.
fn build(
    stops: &Stops,
    method: &ColorInterpolationMethod,
    repeats: bool,
    shape: impl FnOnce(f64, f64) -> Gradient,
) -> Gradient {
    let (first, last) = (stops[0], stops[stops.len() - 1]);
    // Past its ends a gradient has the colours of stops that may take no room at all.
    let room = if repeats { 0.0 } else { LEAST_SPAN };
    let start = if first.0 >= 0.0 { (first.0 - room).max(0.0) } else { first.0 - room };
    let end = (last.0 + room).max(start + LEAST_SPAN);
    let all = [(start, first.1)].into_iter().chain(stops.iter().copied()).chain([(end, last.1)]);
    let all: Vec<_> = all
        .map(|(position, colour)| (((position - start) / (end - start)) as f32, colour))
        .collect();
    let space = match method.space {
        ColorSpace::SrgbLinear => ColorSpaceTag::LinearSrgb,
        ColorSpace::Hsl => ColorSpaceTag::Hsl,
        ColorSpace::Hwb => ColorSpaceTag::Hwb,
        ColorSpace::Lab => ColorSpaceTag::Lab,
        ColorSpace::Lch => ColorSpaceTag::Lch,
        ColorSpace::Oklab => ColorSpaceTag::Oklab,
        ColorSpace::Oklch => ColorSpaceTag::Oklch,
        _ => ColorSpaceTag::Srgb,
    };
    let hue = match method.hue {
        HueInterpolationMethod::Longer => HueDirection::Longer,
        HueInterpolationMethod::Increasing => HueDirection::Increasing,
        HueInterpolationMethod::Decreasing => HueDirection::Decreasing,
        _ => HueDirection::Shorter,
    };
    let gradient = shape(start, end).with_stops(&all[..]).with_interpolation_cs(space);
    gradient.with_hue_direction(hue).with_extend(if repeats { Extend::Repeat } else { Extend::Pad })
}

/// Clockwise from upwards.
fn angle_of(direction: &LineDirection, mode: GradientCompatMode, size: Size) -> f64 {
    let across = |it| if it == HorizontalPositionKeyword::Left { -1.0 } else { 1.0 };
    let up = |it| if it == VerticalPositionKeyword::Top { 1.0 } else { -1.0 };
    let is_modern = mode == GradientCompatMode::Modern;
    let towards = match *direction {
        LineDirection::Angle(angle) if is_modern => return angle.radians64(),
        LineDirection::Angle(angle) => return FRAC_PI_2 - angle.radians64(),
        LineDirection::Horizontal(side) => across(side) * FRAC_PI_2,
        LineDirection::Vertical(side) => f64::acos(up(side)),
        LineDirection::Corner(x, y) => f64::atan2(across(x) * size.height, up(y) * size.width),
    };
    // The prefixed forms name where a gradient comes from.
    if is_modern { towards } else { towards + PI }
}

/// <https://drafts.csswg.org/css-images-4/#radial-size>
fn radii_of(shape: &EndingShape, centre: Point, size: Size) -> Vec2 {
    let sides = |extent| {
        let is_closest = matches!(
            extent,
            ShapeExtent::ClosestSide | ShapeExtent::ClosestCorner | ShapeExtent::Contain
        );
        let pick = if is_closest { f64::min } else { f64::max };
        let to = |middle: f64, whole: f64| pick(middle.abs(), (whole - middle).abs());
        (Vec2::new(to(centre.x, size.width), to(centre.y, size.height)), pick)
    };
    let is_corner = |extent| {
        matches!(
            extent,
            ShapeExtent::ClosestCorner | ShapeExtent::FarthestCorner | ShapeExtent::Cover
        )
    };
    match shape {
        EndingShape::Circle(Circle::Radius(radius)) => Vec2::splat(radius.0.px().into()),
        &EndingShape::Circle(Circle::Extent(extent)) => {
            let (to, pick) = sides(extent);
            Vec2::splat(if is_corner(extent) { to.hypot() } else { pick(to.x, to.y) })
        }
        EndingShape::Ellipse(Ellipse::Radii(across, down)) => {
            Vec2::new(resolve(&across.0, size.width), resolve(&down.0, size.height))
        }
        &EndingShape::Ellipse(Ellipse::Extent(extent)) => {
            sides(extent).0 * if is_corner(extent) { SQRT_2 } else { 1.0 }
        }
    }
}

/// With the way from its own space to that of a box of this size.
pub(super) fn gradient(
    css: &CssGradient,
    current: &AbsoluteColor,
    size: Size,
) -> (Gradient, Affine) {
    let centre_of = |it: &Position| {
        Point::new(resolve(&it.horizontal, size.width), resolve(&it.vertical, size.height))
    };
    match css {
        CssGradient::Linear {
            direction,
            color_interpolation_method,
            items,
            flags,
            compat_mode,
        } => {
            let (sin, cos) = angle_of(direction, *compat_mode, size).sin_cos();
            let length = (size.width * sin).abs() + (size.height * cos).abs();
            let at = |share: f64| {
                size.to_rect().center() + Vec2::new(sin, -cos) * length * (share - 0.5)
            };
            let stops = stops(items, current, |it| resolve(it, length) / length);
            let line = |start, end| Gradient::new_linear(at(start), at(end));
            let repeats = flags.contains(GradientFlags::REPEATING);
            (build(&stops, color_interpolation_method, repeats, line), Affine::IDENTITY)
        }
        CssGradient::Radial {
            shape, position, color_interpolation_method, items, flags, ..
        } => {
            let (centre, repeats) = (centre_of(position), flags.contains(GradientFlags::REPEATING));
            let Vec2 { x: across, y: down } = radii_of(shape, centre, size);
            let (across, down) = (across.max(0.01), down.max(0.01));
            let stops =
                without_negative(stops(items, current, |it| resolve(it, across) / across), repeats);
            let rings = |start, end| {
                let [start, end] = [start, end].map(|share: f64| (share * across) as f32);
                Gradient::new_two_point_radial(Point::ZERO, start, Point::ZERO, end)
            };
            let to_box =
                Affine::scale_non_uniform(1.0, down / across).then_translate(centre.to_vec2());
            (build(&stops, color_interpolation_method, repeats, rings), to_box)
        }
        CssGradient::Conic { angle, position, color_interpolation_method, items, flags } => {
            let repeats = flags.contains(GradientFlags::REPEATING);
            let stops = stops(items, current, |it| match it {
                AngleOrPercentage::Percentage(share) => share.0.into(),
                AngleOrPercentage::Angle(angle) => angle.radians64() / TAU,
            });
            let sweep = |start, end| {
                Gradient::new_sweep(Point::ZERO, (start * TAU) as f32, (end * TAU) as f32)
            };
            let to_box = Affine::rotate(angle.radians64() - FRAC_PI_2)
                .then_translate(centre_of(position).to_vec2());
            (
                build(
                    &without_negative(stops, repeats),
                    color_interpolation_method,
                    repeats,
                    sweep,
                ),
                to_box,
            )
        }
    }
}
