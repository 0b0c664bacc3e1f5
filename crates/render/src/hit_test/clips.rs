//! The outlines that boxes have and cut others to, as tests of a point in a box's own space.

use blitz_dom::Node;
use style::properties::ComputedValues;
use style::values::computed::basic_shape::{BasicShape, ClipPath};
use style::values::computed::{
    BorderCornerRadius, Image, Length, LengthOrAuto, LengthPercentage, Overflow, Position,
};
use style::values::generics::ClipRectOrAuto;
use style::values::generics::basic_shape::{
    FillRule, GenericPathOrShapeFunction, GenericShapeRadius, ShapeBox, ShapeGeometryBox,
};
use style::values::generics::position::GenericPositionOrAuto;
use style_traits::ToCss;
use vello_cpu::kurbo::{BezPath, Point, Rect, Shape, Vec2};

use crate::boxes;
use crate::canvas::with_closed_subpaths;

fn resolve(length: &LengthPercentage, whole: f64) -> f64 {
    length.resolve(Length::new(whole as f32)).px().into()
}

fn is_in_ellipse(from_centre: Vec2, radii: Vec2) -> bool {
    Vec2::new(from_centre.x / radii.x, from_centre.y / radii.y).hypot2() <= 1.0
}

/// A rectangle with elliptical corners, clockwise from the top left.
struct RoundedBox {
    rect: Rect,
    radii: [Vec2; 4],
}

impl RoundedBox {
    /// <https://drafts.csswg.org/css-backgrounds/#corner-overlap>
    fn new(rect: Rect, corners: [&BorderCornerRadius; 4], reference: Rect) -> Self {
        let radii = corners.map(|it| {
            let across = resolve(&it.0.width.0, reference.width());
            Vec2::new(across, resolve(&it.0.height.0, reference.height()))
        });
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

    fn border_edge(node: &Node, style: &ComputedValues) -> Self {
        let (border, rect) = (style.get_border(), boxes::border_box(node));
        let corners = [
            &border.border_top_left_radius,
            &border.border_top_right_radius,
            &border.border_bottom_right_radius,
            &border.border_bottom_left_radius,
        ];
        Self::new(rect, corners, rect)
    }

    /// Another edge of the same box, whose curves have the same centres.
    fn with_edge(&self, rect: Rect) -> Self {
        let (old, new) = (corners(self.rect), corners(rect));
        let radii = std::array::from_fn(|index| {
            let (moved, inwards) = (new[index] - old[index], INWARDS[index]);
            match self.radii[index] {
                Vec2::ZERO => Vec2::ZERO,
                radii => radii - Vec2::new(moved.x * inwards.x, moved.y * inwards.y),
            }
        });
        Self { rect, radii }
    }

    fn contains(&self, point: Point) -> bool {
        let is_cut_off = |index: usize| {
            let (from_corner, inwards) = (point - corners(self.rect)[index], INWARDS[index]);
            let depth = Vec2::new(from_corner.x * inwards.x, from_corner.y * inwards.y);
            let radii = self.radii[index];
            depth.x < radii.x && depth.y < radii.y && !is_in_ellipse(radii - depth, radii)
        };
        self.rect.contains(point) && !(0..4).any(is_cut_off)
    }
}

const INWARDS: [Vec2; 4] =
    [Vec2::new(1.0, 1.0), Vec2::new(-1.0, 1.0), Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0)];

fn corners(Rect { x0, y0, x1, y1 }: Rect) -> [Point; 4] {
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from)
}

pub(super) fn is_in_border_edge(node: &Node, point: Point) -> bool {
    node.primary_styles().is_some_and(|it| RoundedBox::border_edge(node, &it).contains(point))
}

/// Whether the box lets its content show at the point.
///
/// <https://drafts.csswg.org/css-overflow-3/#overflow-clip-edge>
pub(super) fn is_in_overflow_clip(node: &Node, point: Point) -> bool {
    let axes = boxes::clipped_axes(node);
    if axes == [false; 2] || boxes::gives_overflow_to_viewport(node) {
        return true;
    }
    let Some(style) = node.primary_styles() else { return true };
    let edge = boxes::padding_box(node);
    match axes {
        [true, false] => (edge.x0..edge.x1).contains(&point.x),
        [false, true] => (edge.y0..edge.y1).contains(&point.y),
        _ => {
            let margin = match style.clone_overflow_x() {
                Overflow::Clip | Overflow::Visible => {
                    style.get_margin().overflow_clip_margin.offset.px().into()
                }
                _ => 0.0,
            };
            let edge = edge.inflate(margin, margin);
            RoundedBox::border_edge(node, &style).with_edge(edge).contains(point)
        }
    }
}

pub(super) fn has_mask(style: &ComputedValues) -> bool {
    style.get_svg().mask_image.0.iter().any(|it| !matches!(it, Image::None))
}

/// Whether it has a `clip`, a `clip-path` or a mask. They cut all that is in it, however positioned.
pub(super) fn has_own_clip(style: &ComputedValues) -> bool {
    !matches!(style.get_svg().clip_path, ClipPath::None)
        || !matches!(style.get_effects().clip, ClipRectOrAuto::Auto)
        || has_mask(style)
}

/// A mask cuts hits at the border box, whatever its picture.
pub(super) fn is_in_own_clip(node: &Node, style: &ComputedValues, point: Point) -> bool {
    is_in_clip_rect(node, style, point)
        && is_in_clip_path(node, style, point)
        && (!has_mask(style) || boxes::border_box(node).contains(point))
}

/// <https://drafts.fxtf.org/css-masking/#clip-property>
fn is_in_clip_rect(node: &Node, style: &ComputedValues, point: Point) -> bool {
    let ClipRectOrAuto::Rect(clip) = &style.get_effects().clip else { return true };
    let side = |given: &LengthOrAuto, usual: f64| match given {
        LengthOrAuto::Auto => usual,
        LengthOrAuto::LengthPercentage(length) => length.px().into(),
    };
    let whole = boxes::border_box(node);
    let (left, right) = (side(&clip.left, whole.x0), side(&clip.right, whole.x1));
    let (top, bottom) = (side(&clip.top, whole.y0), side(&clip.bottom, whole.y1));
    !style.clone_position().is_absolutely_positioned()
        || Rect::new(left, top, right, bottom).contains(point)
}

/// <https://drafts.fxtf.org/css-masking/#the-clip-path>
fn is_in_clip_path(node: &Node, style: &ComputedValues, point: Point) -> bool {
    let reference = |name: &ShapeGeometryBox| match name {
        ShapeGeometryBox::ShapeBox(ShapeBox::MarginBox) => boxes::margin_box(node),
        ShapeGeometryBox::ShapeBox(ShapeBox::PaddingBox) => boxes::padding_box(node),
        ShapeGeometryBox::ShapeBox(ShapeBox::ContentBox) | ShapeGeometryBox::FillBox => {
            boxes::content_box(node)
        }
        _ => boxes::border_box(node),
    };
    match &style.get_svg().clip_path {
        ClipPath::None | ClipPath::Url(_) => true,
        ClipPath::Box(name) => {
            RoundedBox::border_edge(node, style).with_edge(reference(name)).contains(point)
        }
        ClipPath::Shape(shape, name) => {
            let reference = reference(name);
            is_in_shape(shape, reference.size().to_rect(), point - reference.origin().to_vec2())
        }
    }
}

/// `reference` begins at the origin.
///
/// <https://drafts.csswg.org/css-shapes/#basic-shape-functions>
fn is_in_shape(shape: &BasicShape, reference: Rect, point: Point) -> bool {
    let (width, height) = (reference.width(), reference.height());
    let centre_of = |position: &GenericPositionOrAuto<Position>| match position {
        GenericPositionOrAuto::Auto => reference.center(),
        GenericPositionOrAuto::Position(it) => {
            Point::new(resolve(&it.horizontal, width), resolve(&it.vertical, height))
        }
    };
    match shape {
        BasicShape::Rect(inset) => {
            let (sides, round) = (&inset.rect, &inset.round);
            let (left, right) = (resolve(&sides.3, width), width - resolve(&sides.1, width));
            let (top, bottom) = (resolve(&sides.0, height), height - resolve(&sides.2, height));
            let corners =
                [&round.top_left, &round.top_right, &round.bottom_right, &round.bottom_left];
            RoundedBox::new(Rect::new(left, top, right, bottom), corners, reference).contains(point)
        }
        BasicShape::Circle(circle) => {
            let centre = centre_of(&circle.position);
            let to_sides = [centre.x, width - centre.x, centre.y, height - centre.y];
            let diagonal = width.hypot(height) / std::f64::consts::SQRT_2;
            let to_corners = corners(reference).map(|it| it.distance(centre));
            point.distance(centre) <= radius(&circle.radius, diagonal, &to_sides, &to_corners)
        }
        BasicShape::Ellipse(ellipse) => {
            let centre = centre_of(&ellipse.position);
            let semiaxis = |given, whole: f64, middle: f64| {
                let to_sides = [middle, whole - middle];
                radius(given, whole, &to_sides, &to_sides.map(|it| it * std::f64::consts::SQRT_2))
            };
            let across = semiaxis(&ellipse.semiaxis_x, width, centre.x);
            let down = semiaxis(&ellipse.semiaxis_y, height, centre.y);
            is_in_ellipse(point - centre, Vec2::new(across, down))
        }
        BasicShape::Polygon(polygon) => {
            let mut path = BezPath::new();
            for (index, corner) in polygon.coordinates.iter().enumerate() {
                let corner = (resolve(&corner.0, width), resolve(&corner.1, height));
                if index == 0 { path.move_to(corner) } else { path.line_to(corner) }
            }
            is_in_path(&path, polygon.fill == FillRule::Evenodd, point)
        }
        BasicShape::PathOrShape(GenericPathOrShapeFunction::Path(given)) => {
            let text = ToCss::to_css_string(&given.path);
            let path = BezPath::from_svg(text.trim_matches('"')).unwrap_or_default();
            is_in_path(&path, given.fill == FillRule::Evenodd, point)
        }
        BasicShape::PathOrShape(GenericPathOrShapeFunction::Shape(_)) => true,
    }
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

pub(super) fn is_in_path(path: &BezPath, is_even_odd: bool, point: Point) -> bool {
    let winding = with_closed_subpaths(path).winding(point);
    if is_even_odd { winding % 2 != 0 } else { winding != 0 }
}
