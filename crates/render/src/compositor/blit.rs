//! Draws one surface onto another, under any transform and through a stencil.

use std::rc::Rc;

use vello_cpu::kurbo::{Point, Rect};

use crate::matrix::{Matrix, Slope, corners};
use crate::raster::surface::{Pixel, Surface, between, over, scaled};

/// How much of each pixel is let through.
#[derive(Clone)]
pub(super) struct Stencil {
    /// It lies on whole pixels.
    pub(super) area: Rect,
    /// With an area of its own, which is no smaller.
    pub(super) coverage: Option<Rc<(Rect, Vec<u8>)>>,
    /// None of these is below zero at a pixel that is let through.
    pub(super) sides: Vec<Slope>,
    pub(super) alpha: u8,
}

/// Pixels that are not changed.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) pixels: &'a [Pixel],
    pub(super) area: Rect,
    pub(super) is_smooth: bool,
}

impl<'a> From<&'a Surface> for Source<'a> {
    fn from(surface: &'a Surface) -> Self {
        Self { pixels: surface.pixels(), area: surface.area, is_smooth: true }
    }
}

impl Stencil {
    pub(super) fn open(area: Rect) -> Self {
        Self { area, coverage: None, sides: Vec::new(), alpha: u8::MAX }
    }

    pub(super) fn coverage_from(&self, x: i64, y: i64) -> Option<&[u8]> {
        let (area, all) = &**self.coverage.as_ref()?;
        let start = (y - area.y0 as i64) * area.width() as i64 + x - area.x0 as i64;
        Some(&all[start as usize..])
    }

    /// The pixels of a row that are within it, and within further sides.
    fn span(&self, y: i64, area: Rect, more: &[Slope]) -> (i64, i64) {
        let (mut start, mut end) = (area.x0, area.x1);
        for side in self.sides.iter().chain(more) {
            let at_start = side.at(Point::new(0.5, y as f64 + 0.5));
            // Of two stencils that share a side, only one has a pixel that is right on it.
            let edge = (-at_start / side.across).ceil();
            match side.across {
                0.0 if at_start < 0.0 || (at_start == 0.0 && side.down < 0.0) => end = start,
                0.0 => {}
                across if across > 0.0 => start = start.max(edge),
                _ => end = end.min(edge),
            }
        }
        (start as i64, end as i64)
    }

    /// `colours` gives a row from a pixel on.
    fn fill<Row: Iterator<Item = Pixel>>(
        &self,
        target: &mut Surface,
        (area, sides): (Rect, &[Slope]),
        colours: impl Fn(i64, i64) -> Row,
    ) {
        let area = area.intersect(self.area).intersect(target.area);
        for y in area.y0 as i64..area.y1 as i64 {
            let (start, end) = self.span(y, area, sides);
            if start >= end {
                continue;
            }
            let row = target.starting_at(start, y)[..(end - start) as usize].iter_mut();
            let pairs = row.zip(colours(start, y));
            match (self.coverage_from(start, y), self.alpha) {
                (None, u8::MAX) => pairs.for_each(|(to, from)| *to = over(from, *to)),
                (None, alpha) => pairs.for_each(|(to, from)| *to = over(scaled(from, alpha), *to)),
                (Some(shares), alpha) => pairs.zip(shares).for_each(|((to, from), &share)| {
                    *to = over(scaled(scaled(from, share), alpha), *to)
                }),
            }
        }
    }
}

/// The move that the matrix makes, if it is one of whole pixels to within what can be seen.
fn whole_move(to_device: &Matrix, area: Rect) -> Option<(i64, i64)> {
    let by = (*to_device * area.origin() - area.origin()).round();
    let is_moved = |corner: &Point| (*to_device * *corner).distance(*corner + by) < 0.01;
    (to_device.keeps_parallels() && corners(area).iter().all(is_moved))
        .then_some((by.x as i64, by.y as i64))
}

pub(super) fn blit(source: Source, to_device: &Matrix, stencil: &Stencil, target: &mut Surface) {
    let Source { pixels, area, is_smooth } = source;
    let (width, height) = (area.width() as usize, area.height() as usize);
    if width.min(height) == 0 {
        return;
    }
    if let Some((across, down)) = whole_move(to_device, area) {
        let moved = area + vello_cpu::kurbo::Vec2::new(across as f64, down as f64);
        return stencil.fill(target, (moved, &[]), |x, y| {
            let start = (y - moved.y0 as i64) as usize * width + (x - moved.x0 as i64) as usize;
            pixels[start..].iter().copied()
        });
    }
    let from_corner = *to_device * Matrix::translate(area.origin().to_vec2());
    let Some([u, v, w]) = from_corner.plane_inverse().map(|it| it.slopes()) else { return };
    // Within half a pixel of the device's of an edge, the source fades out.
    let sharpness = to_device.flattened().stretch().max(1.0);
    let rim = 0.5 / sharpness;
    let times = |it: Slope, by: f64| Slope {
        across: it.across * by,
        down: it.down * by,
        at_origin: it.at_origin * by,
    };
    let (right, bottom) = (width as f64 + rim, height as f64 + rim);
    let sides = [
        u.minus(times(w, -rim)),
        v.minus(times(w, -rim)),
        times(w, right).minus(u),
        times(w, bottom).minus(v),
    ];
    let sample = |x: f64, y: f64| {
        let at = |x: usize, y: usize| pixels[y.min(height - 1) * width + x.min(width - 1)];
        let colour = if is_smooth {
            let [x, y] = [x, y].map(|it| ((it - 0.5) * 256.0) as usize);
            let row = |y| between(at(x >> 8, y), at((x >> 8) + 1, y), x as u32 & 255);
            between(row(y >> 8), row((y >> 8) + 1), y as u32 & 255)
        } else {
            at(x as usize, y as usize)
        };
        match (x + rim).min(right - x).min(y + rim).min(bottom - y) * sharpness {
            1.0.. => colour,
            share => scaled(colour, (share * 255.0) as u8),
        }
    };
    let seen = to_device.transform_rect_bbox(area.inset(rim)).expand();
    stencil.fill(target, (seen, &sides), |start, y| {
        (start..).map(move |x| {
            let point = Point::new(x as f64 + 0.5, y as f64 + 0.5);
            let shrinking = 1.0 / w.at(point);
            sample(u.at(point) * shrinking, v.at(point) * shrinking)
        })
    });
}
