//! <https://html.spec.whatwg.org/multipage/canvas.html#building-paths>

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use vello_cpu::kurbo::{
    Affine, BezPath, ParamCurve, ParamCurveArclen, PathEl, PathSeg, Point, Rect, Vec2,
};

/// A radius in pixels. A curve strays from a quarter circle by 0.03% of it.
const LARGEST_IN_QUARTERS: f64 = 100.0;
const LENGTH_ACCURACY: f64 = 1e-4;

/// The current path, with the transform that new points go through.
pub struct Path<'a> {
    pub(super) elements: &'a mut BezPath,
    pub(super) transform: Affine,
}

impl<'a> Path<'a> {
    /// For a `Path2D`, which has no transform.
    pub fn of(elements: &'a mut BezPath) -> Self {
        Self { elements, transform: Affine::IDENTITY }
    }

    pub fn move_to(&mut self, point: Point) {
        self.elements.move_to(self.transform * point);
    }

    fn ensure_subpath(&mut self, point: Point) {
        if self.elements.elements().is_empty() {
            self.move_to(point);
        }
    }

    pub fn line_to(&mut self, point: Point) {
        if self.elements.elements().is_empty() {
            self.move_to(point);
        } else {
            self.elements.line_to(self.transform * point);
        }
    }

    pub fn quadratic_curve_to(&mut self, control: Point, end: Point) {
        self.ensure_subpath(control);
        self.elements.push(self.transform * PathEl::QuadTo(control, end));
    }

    pub fn bezier_curve_to(&mut self, first: Point, second: Point, end: Point) {
        self.ensure_subpath(first);
        self.elements.push(self.transform * PathEl::CurveTo(first, second, end));
    }

    /// The next subpath starts where this one did.
    pub fn close(&mut self) {
        let start = self.elements.elements().iter().rev().find_map(|element| match element {
            PathEl::MoveTo(point) => Some(*point),
            _ => None,
        });
        if let Some(start) = start {
            self.elements.close_path();
            self.elements.move_to(start);
        }
    }

    pub fn rect(&mut self, Rect { x0, y0, x1, y1 }: Rect) {
        self.move_to(Point::new(x0, y0));
        for corner in [(x1, y0), (x1, y1), (x0, y1)] {
            self.line_to(corner.into());
        }
        self.close();
    }

    /// Takes the corners' radii clockwise from the one at the rectangle's origin.
    pub fn round_rect(&mut self, rect: Rect, radii: [Vec2; 4]) {
        let (width, height) = (rect.width().abs(), rect.height().abs());
        let [a, b, c, d] = radii;
        let fits =
            [width / (a.x + b.x), height / (b.y + c.y), width / (c.x + d.x), height / (d.y + a.y)];
        let [a, b, c, d] = radii.map(|radius| radius * fits.into_iter().fold(1.0, f64::min));

        // A negative side mirrors the shape.
        let mirror = Affine::scale_non_uniform(rect.width().signum(), rect.height().signum());
        let transform = self.transform * mirror.then_translate(rect.origin().to_vec2());
        let mut path = Path { elements: self.elements, transform };
        path.move_to(Point::new(a.x, 0.0));
        path.add_arc((width - b.x, b.y).into(), b, 0.0, -FRAC_PI_2, FRAC_PI_2);
        path.add_arc((width - c.x, height - c.y).into(), c, 0.0, 0.0, FRAC_PI_2);
        path.add_arc((d.x, height - d.y).into(), d, 0.0, FRAC_PI_2, FRAC_PI_2);
        path.add_arc(a.to_point(), a, 0.0, PI, FRAC_PI_2);
        path.close();
        self.move_to(rect.origin());
    }

    /// <https://html.spec.whatwg.org/multipage/canvas.html#dom-context-2d-ellipse>
    pub fn ellipse(
        &mut self,
        center: Point,
        radii: Vec2,
        rotation: f64,
        [start, end]: [f64; 2],
        counterclockwise: bool,
    ) {
        let direction = if counterclockwise { -1.0 } else { 1.0 };
        let turn = (end - start) * direction;
        // Deviation: as in Chromium, whole turns against the direction draw the whole ellipse.
        // Pages rely on that with `arc(x, y, r, 0, 2 * Math.PI, true)`.
        let sweep = if turn < 0.0 { TAU - (-turn).min(f64::MAX) % TAU } else { turn.min(TAU) };
        self.add_arc(center, radii, rotation, start % TAU, sweep * direction);
    }

    /// <https://html.spec.whatwg.org/multipage/canvas.html#dom-context-2d-arcto>
    pub fn arc_to(&mut self, corner: Point, toward: Point, radius: f64) {
        self.ensure_subpath(corner);
        let last = self.elements.elements().last().and_then(PathEl::end_point);
        let from = last.map_or(corner, |point| self.transform.inverse() * point);
        let (back, on) = ((from - corner).normalize(), (toward - corner).normalize());
        let sine = back.cross(on);
        if radius == 0.0 || sine.is_nan() || sine.abs() < 1e-9 {
            return self.line_to(corner);
        }
        let angle = sine.abs().atan2(back.dot(on));
        let center = corner + (back + on).normalize() * (radius / (angle / 2.0).sin());
        let first_tangent = corner + back * (radius / (angle / 2.0).tan());
        let (start, sweep) = ((first_tangent - center).atan2(), (angle - PI) * sine.signum());
        self.add_arc(center, Vec2::new(radius, radius), 0.0, start, sweep);
    }

    fn add_arc(&mut self, center: Point, radii: Vec2, rotation: f64, start: f64, sweep: f64) {
        let shape = Affine::scale_non_uniform(radii.x, radii.y).then_rotate(rotation);
        let placed = shape.then_translate(center.to_vec2());
        let mut from = Vec2::from_angle(start);
        self.line_to(placed * from.to_point());
        // Curves along the unit circle, each of the same turn.
        let transform = self.transform * placed;
        let is_small = transform.as_coeffs()[..4].iter().all(|it| it.abs() < LARGEST_IN_QUARTERS);
        let count = (sweep.abs() / if is_small { FRAC_PI_2 } else { FRAC_PI_4 }).ceil().min(8.0);
        let (turn, arm) = (Affine::rotate(sweep / count), (sweep / count / 4.0).tan() * 4.0 / 3.0);
        for _ in 0..if sweep.is_finite() { count as u8 } else { 0 } {
            let to = (turn * from.to_point()).to_vec2();
            let [a, b, c] = [from + from.turn_90() * arm, to - to.turn_90() * arm, to]
                .map(|it| transform * it.to_point());
            self.elements.curve_to(a, b, c);
            from = to;
        }
    }
}

/// The shape that filling the path would cover.
pub(crate) fn with_closed_subpaths(path: &BezPath) -> BezPath {
    let mut closed = BezPath::new();
    for subpath in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
        closed.extend(subpath.iter().copied().chain([PathEl::ClosePath]));
    }
    closed
}

/// The point at a distance along a path, and the path's whole length.
pub fn along_path(path: &BezPath, distance: f64) -> (Point, f64) {
    let (mut point, mut length) =
        (path.elements().first().and_then(PathEl::end_point).unwrap_or_default(), 0.0);
    for segment in path.segments().filter(PathSeg::is_finite) {
        let own = segment.arclen(LENGTH_ACCURACY);
        if distance >= length && own > 0.0 {
            point = segment.eval(segment.inv_arclen((distance - length).min(own), LENGTH_ACCURACY));
        }
        length += own;
    }
    (point, length)
}
