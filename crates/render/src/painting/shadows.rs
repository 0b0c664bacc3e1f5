//! <https://drafts.csswg.org/css-backgrounds/#box-shadow>

use anyrender::PaintScene;
use style::properties::ComputedValues;
use style::values::computed::BoxShadow;
use vello_cpu::kurbo::Vec2;
use vello_cpu::peniko::{Color, Fill};

use super::BoxShape;
use super::pen::Pen;
use crate::css::colours::ink;
use crate::outlines::RoundedBox;
use crate::raster::filters::{BLUR_REACH, WIDEST_BLUR};

struct Shadow {
    shape: RoundedBox,
    deviation: f64,
    colour: Color,
}

/// From the back.
fn shadows(
    style: &ComputedValues,
    edge: RoundedBox,
    is_inset: bool,
) -> impl Iterator<Item = Shadow> {
    let shadow = move |it: &BoxShadow| {
        let spread = f64::from(it.spread.px()) * if is_inset { -1.0 } else { 1.0 };
        let mut shape = edge.inset((-spread).into());
        shape.rect =
            shape.rect + Vec2::new(it.base.horizontal.px().into(), it.base.vertical.px().into());
        let deviation = (f64::from(it.base.blur.0.px()) / 2.0).min(WIDEST_BLUR);
        Some(Shadow { shape, deviation, colour: ink(&it.base.color, style)? })
    };
    style
        .get_effects()
        .box_shadow
        .0
        .iter()
        .rev()
        .filter(move |it| it.inset == is_inset)
        .filter_map(shadow)
}

pub(super) fn paint_outer_shadows(pen: &mut Pen, style: &ComputedValues, shape: &BoxShape) {
    let edge = shape.border_edge;
    let all: Vec<_> = shadows(style, edge, false).filter(|it| it.shape.rect.area() > 0.0).collect();
    let reaches = all.iter().map(|it| it.shape.rect.inset(BLUR_REACH * it.deviation + 1.0));
    let Some(reach) = reaches.reduce(|all, it| all.union(it)) else { return };
    let outside = RoundedBox::from(reach.union(edge.rect)).ring(&edge);
    pen.clipped(&outside, Fill::EvenOdd, |pen| {
        for Shadow { shape, deviation, colour } in all {
            let radius = shape.radii[0].x;
            // Vello has a quick way for these, which is poor where the blur is wide for the shape.
            let is_regular = shape.radii.iter().all(|it| (*it - Vec2::splat(radius)).hypot() < 0.5);
            if deviation > 0.0 && is_regular && 2.0 * deviation < shape.rect.size().min_side() {
                pen.scene.draw_box_shadow(pen.transform, shape.rect, colour, radius, deviation);
            } else {
                pen.blurred(deviation, shape.rect, |pen| pen.fill(&shape.path(), colour));
            }
        }
    });
}

pub(super) fn paint_inner_shadows(pen: &mut Pen, style: &ComputedValues, shape: &BoxShape) {
    let edge = shape.padding_edge();
    for Shadow { shape, deviation, colour } in shadows(style, edge, true) {
        let around = edge.rect.union(shape.rect).inset(BLUR_REACH * deviation + 1.0);
        pen.clipped(&edge.path(), Fill::NonZero, |pen| {
            pen.blurred(deviation, around, |pen| pen.fill_ring(&around.into(), &shape, colour));
        });
    }
}
