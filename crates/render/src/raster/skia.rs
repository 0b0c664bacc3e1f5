//! What is drawn by tiny-skia: SVG through resvg, the coverage of outlines, and blend modes.

use resvg::tiny_skia::{
    self, BlendMode, FillRule, Mask, PathBuilder, PathSegment, PixmapMut, PixmapPaint, PixmapRef,
    Transform,
};
use resvg::usvg::Tree;
use vello_cpu::kurbo::{Affine, BezPath, Point, Rect};
use vello_cpu::peniko::{Fill, Mix};

use super::surface::Surface;

fn pixmap_of(surface: &mut Surface) -> Option<PixmapMut<'_>> {
    let (width, height) = (surface.width() as u32, surface.height() as u32);
    PixmapMut::from_bytes(&mut surface.rgba, width, height)
}

/// `view` leads from the tree's space to the pixels.
pub(crate) fn draw_svg(tree: &Tree, view: Affine, area: Rect) -> Surface {
    let mut surface = Surface::clear(area);
    let view = view.then_translate(-area.origin().to_vec2());
    let [a, b, c, d, e, f] = view.as_coeffs().map(|it| it as f32);
    if let Some(mut pixmap) = pixmap_of(&mut surface) {
        resvg::render(tree, Transform::from_row(a, b, c, d, e, f), &mut pixmap);
    }
    surface
}

/// How much of each pixel of the area the polygons cover, row by row.
pub(crate) fn coverage(polygons: &[Vec<Point>], rule: Fill, area: Rect) -> Vec<u8> {
    let mut path = PathBuilder::new();
    for polygon in polygons {
        for (index, point) in polygon.iter().enumerate() {
            let (x, y) = ((point.x - area.x0) as f32, (point.y - area.y0) as f32);
            if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        path.close();
    }
    let rule = if rule == Fill::EvenOdd { FillRule::EvenOdd } else { FillRule::Winding };
    let Some(mut mask) = Mask::new(area.width() as u32, area.height() as u32) else {
        return Vec::new();
    };
    path.finish().iter().for_each(|path| mask.fill_path(path, rule, true, Transform::identity()));
    mask.take()
}

/// <https://drafts.fxtf.org/compositing/#blending>
pub(crate) fn blend(top: &Surface, mix: Mix, bottom: &mut Surface) -> Option<()> {
    let blend_mode = match mix {
        Mix::Normal => BlendMode::SourceOver,
        Mix::Multiply => BlendMode::Multiply,
        Mix::Screen => BlendMode::Screen,
        Mix::Overlay => BlendMode::Overlay,
        Mix::Darken => BlendMode::Darken,
        Mix::Lighten => BlendMode::Lighten,
        Mix::ColorDodge => BlendMode::ColorDodge,
        Mix::ColorBurn => BlendMode::ColorBurn,
        Mix::HardLight => BlendMode::HardLight,
        Mix::SoftLight => BlendMode::SoftLight,
        Mix::Difference => BlendMode::Difference,
        Mix::Exclusion => BlendMode::Exclusion,
        Mix::Hue => BlendMode::Hue,
        Mix::Saturation => BlendMode::Saturation,
        Mix::Color => BlendMode::Color,
        Mix::Luminosity => BlendMode::Luminosity,
    };
    let corner = top.area.origin() - bottom.area.origin();
    let top = PixmapRef::from_bytes(&top.rgba, top.width() as u32, top.height() as u32)?;
    let (x, y, paint) =
        (corner.x as i32, corner.y as i32, PixmapPaint { blend_mode, ..Default::default() });
    pixmap_of(bottom)?.draw_pixmap(x, y, top, &paint, Transform::identity(), None);
    Some(())
}

pub(crate) fn affine(matrix: Transform) -> Affine {
    Affine::new([matrix.sx, matrix.ky, matrix.kx, matrix.sy, matrix.tx, matrix.ty].map(Into::into))
}

pub(crate) fn rect(it: tiny_skia::Rect) -> Rect {
    Rect::new(it.left().into(), it.top().into(), it.right().into(), it.bottom().into())
}

pub(crate) fn path(data: &tiny_skia::Path) -> BezPath {
    let (mut path, point) = (BezPath::new(), |it: tiny_skia::Point| Point::from((it.x, it.y)));
    for segment in data.segments() {
        match segment {
            PathSegment::MoveTo(to) => path.move_to(point(to)),
            PathSegment::LineTo(to) => path.line_to(point(to)),
            PathSegment::QuadTo(by, to) => path.quad_to(point(by), point(to)),
            PathSegment::CubicTo(first, second, to) => {
                path.curve_to(point(first), point(second), point(to))
            }
            PathSegment::Close => path.close_path(),
        }
    }
    path
}
