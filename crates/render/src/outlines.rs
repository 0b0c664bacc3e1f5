//! The outlines that boxes have and cut others to, in a box's own space.

use blitz_dom::Node;
use style::properties::ComputedValues;
use style::values::computed::basic_shape::{BasicShape, ClipPath, ShapeCommand};
use style::values::computed::{
    BorderCornerRadius, Image, LengthOrAuto, LengthPercentage, Overflow, Position,
};
use style::values::generics::ClipRectOrAuto;
use style::values::generics::basic_shape::{
    ArcSize, ArcSweep, AxisEndPoint, AxisPosition, CommandEndPoint, ControlPoint, ControlReference,
    FillRule, GenericPathOrShapeFunction, GenericShapeRadius, ShapeBox, ShapeGeometryBox,
};
use style::values::generics::position::GenericPositionOrAuto;
use style_traits::ToCss;
use vello_cpu::kurbo::{BezPath, Ellipse, Insets, Point, Rect, Shape, Size, Vec2};
use vello_cpu::peniko::Fill;

use crate::boxes::{self, resolve};
use crate::canvas::with_closed_subpaths;
use crate::matrix::corners;

/// How far along a corner's sides the control points of a quarter ellipse lie.
const QUARTER: f64 = 0.552_284_75;
/// Stands for no limit, in a clip that cuts only one way.
const FAR: f64 = 1e6;
const TOLERANCE: f64 = 0.01;

const INWARDS: [Vec2; 4] =
    [Vec2::new(1.0, 1.0), Vec2::new(-1.0, 1.0), Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0)];

/// A rectangle with elliptical corners, clockwise from the top left.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RoundedBox {
    pub(crate) rect: Rect,
    pub(crate) radii: [Vec2; 4],
}

impl From<Rect> for RoundedBox {
    fn from(rect: Rect) -> Self {
        Self { rect, radii: [Vec2::ZERO; 4] }
    }
}

impl RoundedBox {
    fn new(rect: Rect, corners: [&BorderCornerRadius; 4], reference: Size) -> Self {
        let radii = corners.map(|it| {
            let across = resolve(&it.0.width.0, reference.width);
            Vec2::new(across, resolve(&it.0.height.0, reference.height))
        });
        Self::fitted(rect, radii)
    }

    /// <https://drafts.csswg.org/css-backgrounds/#corner-overlap>
    pub(crate) fn fitted(rect: Rect, radii: [Vec2; 4]) -> Self {
        let rect = Rect { x1: rect.x1.max(rect.x0), y1: rect.y1.max(rect.y0), ..rect };
        let radii = radii.map(|it| if it.x > 0.0 && it.y > 0.0 { it } else { Vec2::ZERO });
        let [top_left, top_right, bottom_right, bottom_left] = radii;
        let shares = [
            rect.width() / (top_left.x + top_right.x),
            rect.width() / (bottom_left.x + bottom_right.x),
            rect.height() / (top_left.y + bottom_left.y),
            rect.height() / (top_right.y + bottom_right.y),
        ];
        let factor = shares.into_iter().fold(1.0, f64::min);
        Self { rect, radii: radii.map(|it| it * factor) }
    }

    pub(crate) fn border_edge(rect: Rect, style: &ComputedValues) -> Self {
        let border = style.get_border();
        let corners = [
            &border.border_top_left_radius,
            &border.border_top_right_radius,
            &border.border_bottom_right_radius,
            &border.border_bottom_left_radius,
        ];
        Self::new(rect, corners, rect.size())
    }

    /// Another edge of the same box, whose curves have the same centres.
    pub(crate) fn inset(&self, by: Insets) -> Self {
        let moves = [(by.x0, by.y0), (by.x1, by.y0), (by.x1, by.y1), (by.x0, by.y1)];
        let radii = std::array::from_fn(|index| match self.radii[index] {
            Vec2::ZERO => Vec2::ZERO,
            radii => radii - Vec2::from(moves[index]),
        });
        let Rect { x0, y0, x1, y1 } = self.rect;
        Self::fitted(Rect::new(x0 + by.x0, y0 + by.y0, x1 - by.x1, y1 - by.y1), radii)
    }

    pub(crate) fn is_round(&self) -> bool {
        self.radii != [Vec2::ZERO; 4]
    }

    pub(crate) fn contains(&self, point: Point) -> bool {
        let is_cut_off = |index: usize| {
            let (from_corner, inwards) = (point - corners(self.rect)[index], INWARDS[index]);
            let depth = Vec2::new(from_corner.x * inwards.x, from_corner.y * inwards.y);
            let radii = self.radii[index];
            let from_centre = Vec2::new(1.0 - depth.x / radii.x, 1.0 - depth.y / radii.y);
            depth.x < radii.x && depth.y < radii.y && from_centre.hypot2() > 1.0
        };
        self.rect.contains(point) && !(0..4).any(is_cut_off)
    }

    pub(crate) fn path(&self) -> BezPath {
        let mut path = BezPath::with_capacity(9);
        for (index, corner) in corners(self.rect).into_iter().enumerate() {
            let (radii, inwards) = (self.radii[index], INWARDS[index]);
            let mut ends =
                [corner + (0.0, radii.y * inwards.y), corner + (radii.x * inwards.x, 0.0)];
            ends.rotate_left(index % 2);
            if index == 0 {
                path.move_to(ends[0])
            } else {
                path.line_to(ends[0])
            }
            if radii != Vec2::ZERO {
                path.curve_to(
                    ends[0].lerp(corner, QUARTER),
                    ends[1].lerp(corner, QUARTER),
                    ends[1],
                );
            }
        }
        path.close_path();
        path
    }

    /// What lies between it and an edge within it, by the even-odd rule.
    pub(crate) fn ring(&self, inner: &Self) -> BezPath {
        self.path().into_iter().chain(inner.path()).collect()
    }
}

/// A path with its rule.
#[derive(Clone, PartialEq)]
pub(crate) struct Outline(pub(crate) BezPath, pub(crate) Fill);

impl From<RoundedBox> for Outline {
    fn from(rounded: RoundedBox) -> Self {
        Self(rounded.path(), Fill::NonZero)
    }
}

impl Outline {
    pub(crate) fn contains(&self, point: Point) -> bool {
        let winding = with_closed_subpaths(&self.0).winding(point);
        if self.1 == Fill::EvenOdd { winding % 2 != 0 } else { winding != 0 }
    }
}

/// Where a box with this border box lets its content show. `None` if it does everywhere.
///
/// <https://drafts.csswg.org/css-overflow-3/#overflow-clip-edge>
pub(crate) fn overflow_clip(node: &Node, border_box: Rect) -> Option<RoundedBox> {
    let axes = boxes::clipped_axes(node);
    if axes == [false; 2] || boxes::gives_overflow_to_viewport(node) {
        return None;
    }
    let (style, border) = (node.primary_styles()?, boxes::border(node));
    let edge = border_box - border;
    Some(match axes {
        [true, false] => Rect { y0: -FAR, y1: FAR, ..edge }.into(),
        [false, true] => Rect { x0: -FAR, x1: FAR, ..edge }.into(),
        _ => {
            let margin = match style.clone_overflow_x() {
                Overflow::Clip | Overflow::Visible => {
                    style.get_margin().overflow_clip_margin.offset.px().into()
                }
                _ => 0.0,
            };
            RoundedBox::border_edge(border_box, &style).inset(border).inset((-margin).into())
        }
    })
}

pub(crate) fn has_mask(style: &ComputedValues) -> bool {
    style.get_svg().mask_image.0.iter().any(|it| !matches!(it, Image::None))
}

/// <https://drafts.fxtf.org/css-masking/#clip-property>
pub(crate) fn clip_rect(style: &ComputedValues, whole: Rect) -> Option<Rect> {
    let ClipRectOrAuto::Rect(clip) = &style.get_effects().clip else { return None };
    let side = |given: &LengthOrAuto, usual: f64| match given {
        LengthOrAuto::Auto => usual,
        LengthOrAuto::LengthPercentage(length) => length.px().into(),
    };
    let (left, top) = (side(&clip.left, 0.0), side(&clip.top, 0.0));
    let (right, bottom) = (side(&clip.right, whole.width()), side(&clip.bottom, whole.height()));
    let rect = Rect::new(left, top, right.max(left), bottom.max(top)) + whole.origin().to_vec2();
    style.clone_position().is_absolutely_positioned().then_some(rect)
}

/// <https://drafts.fxtf.org/css-masking/#the-clip-path>
pub(crate) fn clip_path(node: &Node, style: &ComputedValues, border_box: Rect) -> Option<Outline> {
    let reference = |name: &ShapeGeometryBox| {
        let edge = RoundedBox::border_edge(border_box, style);
        match name {
            ShapeGeometryBox::ShapeBox(ShapeBox::MarginBox) => edge.inset(-boxes::margin(node)),
            ShapeGeometryBox::ShapeBox(ShapeBox::PaddingBox) => edge.inset(boxes::border(node)),
            ShapeGeometryBox::ShapeBox(ShapeBox::ContentBox) | ShapeGeometryBox::FillBox => {
                edge.inset(boxes::border(node)).inset(boxes::padding(node))
            }
            _ => edge,
        }
    };
    match &style.get_svg().clip_path {
        ClipPath::None | ClipPath::Url(_) => None,
        ClipPath::Box(name) => Some(reference(name).into()),
        ClipPath::Shape(shape, name) => Some(basic_shape(shape, reference(name).rect)),
    }
}

fn point_in(size: Size, position: &Position) -> Point {
    Point::new(resolve(&position.horizontal, size.width), resolve(&position.vertical, size.height))
}

/// <https://drafts.csswg.org/css-shapes/#basic-shape-functions>
pub(crate) fn basic_shape(shape: &BasicShape, reference: Rect) -> Outline {
    let size @ Size { width, height } = reference.size();
    let centre_of = |position: &GenericPositionOrAuto<Position>| match position {
        GenericPositionOrAuto::Auto => size.to_rect().center(),
        GenericPositionOrAuto::Position(it) => point_in(size, it),
    };
    let ellipse = |centre, radii| Ellipse::new(centre, radii, 0.0).to_path(TOLERANCE);
    let (path, rule) = match shape {
        BasicShape::Rect(inset) => {
            let (sides, round) = (&inset.rect, &inset.round);
            let (left, right) = (resolve(&sides.3, width), width - resolve(&sides.1, width));
            let (top, bottom) = (resolve(&sides.0, height), height - resolve(&sides.2, height));
            let corners =
                [&round.top_left, &round.top_right, &round.bottom_right, &round.bottom_left];
            let rounded = RoundedBox::new(Rect::new(left, top, right, bottom), corners, size);
            (rounded.path(), FillRule::Nonzero)
        }
        BasicShape::Circle(circle) => {
            let centre = centre_of(&circle.position);
            let to_sides = [centre.x, width - centre.x, centre.y, height - centre.y];
            let diagonal = width.hypot(height) / std::f64::consts::SQRT_2;
            let to_corners = corners(size.to_rect()).map(|it| it.distance(centre));
            let radius = radius(&circle.radius, diagonal, &to_sides, &to_corners);
            (ellipse(centre, Vec2::new(radius, radius)), FillRule::Nonzero)
        }
        BasicShape::Ellipse(given) => {
            let centre = centre_of(&given.position);
            let semiaxis = |given, whole: f64, middle: f64| {
                let to_sides = [middle, whole - middle];
                radius(given, whole, &to_sides, &to_sides.map(|it| it * std::f64::consts::SQRT_2))
            };
            let across = semiaxis(&given.semiaxis_x, width, centre.x);
            let down = semiaxis(&given.semiaxis_y, height, centre.y);
            (ellipse(centre, Vec2::new(across, down)), FillRule::Nonzero)
        }
        BasicShape::Polygon(polygon) => {
            let corners = polygon.coordinates.iter();
            let corners = corners.map(|it| (resolve(&it.0, width), resolve(&it.1, height)).into());
            (polygon_path(corners), polygon.fill)
        }
        BasicShape::PathOrShape(GenericPathOrShapeFunction::Path(given)) => {
            let text = ToCss::to_css_string(&given.path);
            (BezPath::from_svg(text.trim_matches('"')).unwrap_or_default(), given.fill)
        }
        BasicShape::PathOrShape(GenericPathOrShapeFunction::Shape(given)) => {
            (shape_path(&given.commands, size), given.fill)
        }
    };
    let rule = if rule == FillRule::Evenodd { Fill::EvenOdd } else { Fill::NonZero };
    Outline(vello_cpu::kurbo::Affine::translate(reference.origin().to_vec2()) * path, rule)
}

pub(crate) fn polygon_path(corners: impl IntoIterator<Item = Point>) -> BezPath {
    let mut path = BezPath::new();
    for (index, corner) in corners.into_iter().enumerate() {
        if index == 0 { path.move_to(corner) } else { path.line_to(corner) }
    }
    if !path.elements().is_empty() {
        path.close_path();
    }
    path
}

/// It is written out as the path data that it stands for.
///
/// <https://drafts.csswg.org/css-shapes/#shape-function>
fn shape_path(commands: &[ShapeCommand], size: Size) -> BezPath {
    let (mut data, mut at, mut start) = (String::new(), Point::ZERO, Point::ZERO);
    let offset = |x: &_, y: &_| Vec2::new(resolve(x, size.width), resolve(y, size.height));
    for command in commands {
        let end = |point: &CommandEndPoint<_, _>| match point {
            CommandEndPoint::ToPosition(position) => point_in(size, position),
            CommandEndPoint::ByCoordinate(by) => at + offset(&by.x, &by.y),
        };
        let along = |given: &AxisEndPoint<LengthPercentage>, from: f64, whole: f64| match given {
            AxisEndPoint::ByCoordinate(by) => from + resolve(by, whole),
            AxisEndPoint::ToPosition(AxisPosition::LengthPercent(to)) => resolve(to, whole),
            AxisEndPoint::ToPosition(AxisPosition::Keyword(it)) => {
                f64::from(it.as_percentage().0) * whole
            }
        };
        let control = |given: &ControlPoint<_, _>, point| {
            let Point { x, y } = match given {
                ControlPoint::Absolute(position) => point_in(size, position),
                ControlPoint::Relative(it) => match it.reference {
                    ControlReference::Start => at + offset(&it.coord.x, &it.coord.y),
                    ControlReference::End => end(point) + offset(&it.coord.x, &it.coord.y),
                    ControlReference::Origin => offset(&it.coord.x, &it.coord.y).to_point(),
                },
            };
            format!("{x} {y} ")
        };
        let (verb, to) = match command {
            ShapeCommand::Move { point } => ("M".into(), end(point)),
            ShapeCommand::Line { point } => ("L".into(), end(point)),
            ShapeCommand::HLine { x } => ("L".into(), Point::new(along(x, at.x, size.width), at.y)),
            ShapeCommand::VLine { y } => {
                ("L".into(), Point::new(at.x, along(y, at.y, size.height)))
            }
            ShapeCommand::CubicCurve { point, control1, control2 } => {
                (format!("C{}{}", control(control1, point), control(control2, point)), end(point))
            }
            ShapeCommand::QuadCurve { point, control1 } => {
                (format!("Q{}", control(control1, point)), end(point))
            }
            ShapeCommand::SmoothCubic { point, control2 } => {
                (format!("S{}", control(control2, point)), end(point))
            }
            ShapeCommand::SmoothQuad { point } => ("T".into(), end(point)),
            ShapeCommand::Arc { point, radii, arc_sweep, arc_size, rotate } => {
                let Vec2 { x, y } = match radii.ry.as_ref() {
                    Some(down) => offset(&radii.rx, down),
                    None => Vec2::splat(resolve(&radii.rx, size.to_vec2().hypot() / 2f64.sqrt())),
                };
                let [large, clockwise] =
                    [*arc_size == ArcSize::Large, *arc_sweep == ArcSweep::Cw].map(u8::from);
                (format!("A{x} {y} {} {large} {clockwise} ", rotate.degrees()), end(point))
            }
            ShapeCommand::Close => ("ZM".into(), start),
        };
        start = if verb == "M" { to } else { start };
        at = to;
        data += &format!("{verb}{} {} ", to.x, to.y);
    }
    BezPath::from_svg(&data).unwrap_or_default()
}

fn radius(
    given: &GenericShapeRadius<LengthPercentage>,
    whole: f64,
    to_sides: &[f64],
    to_corners: &[f64],
) -> f64 {
    let least = |all: &[f64]| all.iter().map(|it| it.abs()).fold(f64::INFINITY, f64::min);
    let most = |all: &[f64]| all.iter().map(|it| it.abs()).fold(0.0, f64::max);
    match given {
        GenericShapeRadius::Length(length) => resolve(&length.0, whole),
        GenericShapeRadius::ClosestSide => least(to_sides),
        GenericShapeRadius::FarthestSide => most(to_sides),
        GenericShapeRadius::ClosestCorner => least(to_corners),
        GenericShapeRadius::FarthestCorner => most(to_corners),
    }
}
