//! Transforms in three dimensions, as they apply to the plane of a box.
//!
//! <https://drafts.csswg.org/css-transforms-2/#3d-transform-rendering>

use std::ops::Mul;

use euclid::default::Transform3D;
use vello_cpu::kurbo::{Affine, Point, Rect, Vec2};

/// What is nearer to the viewer than this share of the perspective is cut off.
const LEAST_W: f64 = 1e-4;

/// In `a * b`, `b` applies first, as for an [`Affine`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Matrix(pub(crate) Transform3D<f64>);

/// A value that changes evenly over a plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slope {
    pub(crate) across: f64,
    pub(crate) down: f64,
    pub(crate) at_origin: f64,
}

impl Slope {
    pub(crate) fn at(self, point: Point) -> f64 {
        self.across * point.x + self.down * point.y + self.at_origin
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self {
            across: self.across - other.across,
            down: self.down - other.down,
            at_origin: self.at_origin - other.at_origin,
        }
    }

    /// The part of a polygon in which the value is at least `least`.
    pub(crate) fn part_above(self, least: f64, polygon: &[Point]) -> Vec<Point> {
        let mut part = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|point| self.at(point) - least);
            part.extend((start >= 0.0).then_some(from));
            if (start >= 0.0) != (end >= 0.0) {
                part.push(from.lerp(to, start / (start - end)));
            }
        }
        part
    }
}

pub(crate) fn corners(Rect { x0, y0, x1, y1 }: Rect) -> [Point; 4] {
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from)
}

pub(crate) fn bounds_of(points: &[Point]) -> Rect {
    let dots = points.iter().map(|&point| Rect::from_points(point, point));
    dots.reduce(|all, dot| all.union(dot)).unwrap_or_default()
}

impl From<Affine> for Matrix {
    fn from(affine: Affine) -> Self {
        let [a, b, c, d, e, f] = affine.as_coeffs();
        Self(Transform3D::new_2d(a, b, c, d, e, f))
    }
}

impl Mul for Matrix {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self(inner.0.then(&self.0))
    }
}

impl Mul<Point> for Matrix {
    type Output = Point;

    fn mul(self, point: Point) -> Point {
        let [x, y, w] = self.slopes().map(|slope| slope.at(point));
        Point::new(x / w, y / w)
    }
}

impl Matrix {
    pub(crate) fn translate(by: Vec2) -> Self {
        Affine::translate(by).into()
    }

    /// With `origin` as the point that stays still.
    pub(crate) fn about(self, origin: Point, depth: f64) -> Self {
        let to_origin = Transform3D::translation(origin.x, origin.y, depth);
        let back = Transform3D::translation(-origin.x, -origin.y, -depth);
        Self(back.then(&self.0).then(&to_origin))
    }

    /// Whether it leaves depth alone, and has no perspective.
    pub(crate) fn is_2d(&self) -> bool {
        self.0.is_2d()
    }

    /// What it does to the plane, less any perspective.
    pub fn affine(&self) -> Affine {
        let it = &self.0;
        Affine::new([it.m11, it.m12, it.m21, it.m22, it.m41, it.m42].map(|part| part / it.m44))
    }

    /// Whether [`affine`](Self::affine) tells all that it does to the plane.
    pub(crate) fn keeps_parallels(&self) -> bool {
        self.0.m14 == 0.0 && self.0.m24 == 0.0 && self.0.m44 > 0.0
    }

    /// It moves the plane as before, and whatever is off the plane as if it were on it.
    pub(crate) fn flattened(mut self) -> Self {
        let it = &mut self.0;
        [it.m13, it.m23, it.m43, it.m31, it.m32, it.m34, it.m33] =
            [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
        self
    }

    /// From where the plane is seen back to the plane. `None` if it is seen edge on.
    pub(crate) fn plane_inverse(&self) -> Option<Self> {
        let inverse = self.flattened().0.inverse()?;
        inverse.to_array().iter().all(|it| it.is_finite()).then_some(Self(inverse))
    }

    /// The point of the plane that is seen at `point`, if one is.
    pub fn point_seen_at(&self, point: Point) -> Option<Point> {
        if self.keeps_parallels() {
            return Some(self.affine().inverse() * point).filter(|it| it.is_finite());
        }
        let inverse = self.plane_inverse()?;
        (inverse.slopes()[2].at(point) > 0.0).then(|| inverse * point)
    }

    /// The x, the y and the w that it gives each point of the plane.
    pub(crate) fn slopes(&self) -> [Slope; 3] {
        let it = &self.0;
        [(it.m11, it.m21, it.m41), (it.m12, it.m22, it.m42), (it.m14, it.m24, it.m44)]
            .map(|(across, down, at_origin)| Slope { across, down, at_origin })
    }

    /// How near the plane is to the viewer, by where it is seen.
    pub(crate) fn nearness(&self) -> Option<Slope> {
        let ([x, y, w], it) = (self.plane_inverse()?.slopes(), &self.0);
        let mix = |part: fn(Slope) -> f64| it.m13 * part(x) + it.m23 * part(y) + it.m43 * part(w);
        Some(Slope {
            across: mix(|it| it.across),
            down: mix(|it| it.down),
            at_origin: mix(|it| it.at_origin),
        })
    }

    /// <https://drafts.csswg.org/css-transforms-2/#backface-visibility-property>
    pub(crate) fn shows_back(&self) -> bool {
        self.0.is_backface_visible()
    }

    /// The most that it stretches a side of the plane, with no regard to the angle of view.
    pub(crate) fn stretch(&self) -> f64 {
        let it = &self.0;
        let length = |x: f64, y: f64, z: f64| (x * x + y * y + z * z).sqrt();
        length(it.m11, it.m12, it.m13).max(length(it.m21, it.m22, it.m23))
    }

    /// Where a polygon of the plane is seen. What is behind the viewer is cut off.
    pub(crate) fn outline(&self, polygon: &[Point]) -> Vec<Point> {
        let mut outline = self.slopes()[2].part_above(LEAST_W, polygon);
        outline.iter_mut().for_each(|point| *point = *self * *point);
        outline
    }

    pub fn transform_rect_bbox(&self, rect: Rect) -> Rect {
        match self.keeps_parallels() {
            true => self.affine().transform_rect_bbox(rect),
            false => bounds_of(&self.outline(&corners(rect))),
        }
    }
}
