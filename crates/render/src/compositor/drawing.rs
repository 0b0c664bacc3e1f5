//! Draws a frame's layers in their places, with their effects.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use vello_cpu::kurbo::{Affine, PathEl, Point, Rect, flatten};

use super::blit::{Source, Stencil, blit};
use super::depth::{Piece, from_the_back};
use super::picture::{ClipId, Content, Frame, Group, Item, Layer, Opacity, SpaceId};
use super::poses::{Moment, Pose, poses};
use super::textures::Textures;
use crate::failure::RenderError;
use crate::matrix::{Matrix, bounds_of, corners};
use crate::raster::filters::{self, Filter};
use crate::raster::skia;
use crate::raster::surface::{Surface, scaled};

/// In CSS pixels: how closely the curve of a clip is followed.
const FLATNESS: f64 = 0.05;
/// In device pixels: how far outside the frame a filter can still draw from.
const MARGIN: f64 = 1000.0;

pub(super) struct Drawing<'a> {
    frame: &'a Frame,
    elapsed: f64,
    pub(super) poses: Vec<Pose>,
    textures: &'a mut Textures,
    stencils: FxHashMap<ClipId, Stencil>,
    /// Why a canvas could not be drawn.
    pub(super) failure: Option<RenderError>,
}

fn is_upright_rectangle(polygon: &[Point]) -> bool {
    let Rect { x0, y0, x1, y1 } = bounds_of(polygon);
    let is_corner = |it: &Point| [x0, x1].contains(&it.x) && [y0, y1].contains(&it.y);
    let mut sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    polygon.len() == 4
        && polygon.iter().all(is_corner)
        && sides.all(|(from, to)| (from.x == to.x) != (from.y == to.y))
}

/// What both let through.
fn within(outer: &Stencil, inner: &Stencil) -> Stencil {
    let area = outer.area.intersect(inner.area);
    let coverage = match (&outer.coverage, &inner.coverage) {
        (Some(_), Some(_)) if !area.is_zero_area() => {
            let rows = (area.y0 as i64..area.y1 as i64).flat_map(|y| {
                let [first, second] = [outer, inner]
                    .map(|it| it.coverage_from(area.x0 as i64, y).unwrap_or_default());
                let pairs = first.iter().zip(second).take(area.width() as usize);
                pairs.map(|(&first, &second)| scaled([first; 4], second)[0])
            });
            Some(Rc::new((area, rows.collect())))
        }
        (first, second) => first.clone().or_else(|| second.clone()),
    };
    Stencil { area, coverage, sides: outer.sides.clone(), alpha: outer.alpha }
}

impl<'a> Drawing<'a> {
    pub(super) fn new(frame: &'a Frame, moment: &Moment, textures: &'a mut Textures) -> Self {
        let (poses, stencils) = (poses(frame, moment), FxHashMap::default());
        Self { frame, elapsed: moment.elapsed, poses, textures, stencils, failure: None }
    }

    pub(super) fn whole(&mut self) -> Surface {
        let mut surface = Surface::white(self.frame.viewport.device_area());
        let stencil = Stencil::open(surface.area);
        self.frame.items.iter().for_each(|item| self.item(item, &stencil, &mut surface));
        surface
    }

    fn clipped(&mut self, stencil: &Stencil, clip: Option<ClipId>) -> Stencil {
        let Some(id) = clip else { return stencil.clone() };
        if !self.stencils.contains_key(&id) {
            let own = self.stencil_of(id);
            let own = self.clipped(&own, self.frame.clips[id.0].parent);
            self.stencils.insert(id, own);
        }
        within(stencil, &self.stencils[&id])
    }

    fn stencil_of(&self, id: ClipId) -> Stencil {
        let clip = &self.frame.clips[id.0];
        let mut polygons = Vec::<Vec<Point>>::new();
        flatten(&clip.outline.0, FLATNESS, |element| match element {
            PathEl::MoveTo(point) => polygons.push(vec![point]),
            PathEl::LineTo(point) => polygons.last_mut().into_iter().for_each(|it| it.push(point)),
            _ => {}
        });
        polygons.iter_mut().for_each(|it| *it = self.poses[clip.space.0].to_device.outline(it));
        let reach = self.frame.viewport.device_area().inset(MARGIN);
        let bounds = bounds_of(&polygons.concat()).intersect(reach);
        if matches!(&polygons[..], [only] if is_upright_rectangle(only)) {
            return Stencil::open(bounds.round());
        }
        let area = bounds.expand();
        let coverage = skia::coverage(&polygons, clip.outline.1, area);
        Stencil { coverage: Some(Rc::new((area, coverage))), ..Stencil::open(area) }
    }

    fn item(&mut self, item: &Item, stencil: &Stencil, target: &mut Surface) {
        match item {
            Item::Layer(layer) => self.layer(layer, stencil, target),
            Item::Group(group) => self.group(group, stencil, target),
        }
    }

    fn layer(&mut self, layer: &Layer, stencil: &Stencil, target: &mut Surface) {
        // It is asked for even so, to be kept while it is out of sight.
        let (bounds, pose) = (self.textures.bounds(layer), self.poses[layer.space.0]);
        let stencil = self.clipped(stencil, layer.clip);
        let area = stencil.area.intersect(target.area);
        let inverse = pose.to_device.plane_inverse();
        let Some(inverse) = inverse.filter(|_| !pose.is_hidden && !area.is_zero_area()) else {
            return;
        };
        let needed = inverse.transform_rect_bbox(area).intersect(bounds);
        if needed.is_zero_area() || !needed.is_finite() || pose.sharpness <= 0.0 {
            return;
        }
        if let Content::Canvas { drawing, to_space, is_smooth } = &layer.content {
            let pixmap = drawing.pixels();
            self.failure = drawing.take_failure().or(self.failure.take());
            let pixels = pixmap.data_as_u8_slice().as_chunks().0;
            let area = Rect::from_origin_size((0.0, 0.0), drawing.size());
            let source = Source { pixels, area, is_smooth: *is_smooth };
            return blit(source, &(pose.to_device * Matrix::from(*to_space)), &stencil, target);
        }
        let texture = self.textures.get(layer, pose, needed, self.frame.viewport.scale);
        let to_device = pose.to_device * Matrix::from(Affine::scale(1.0 / texture.scale));
        blit((&texture.surface).into(), &to_device, &stencil, target);
    }

    /// Where in the frame the item may draw.
    fn reach(&mut self, item: &Item) -> Rect {
        match item {
            Item::Layer(layer) => {
                self.poses[layer.space.0].to_device.transform_rect_bbox(self.textures.bounds(layer))
            }
            Item::Group(group) => self.reach_of_group(group),
        }
    }

    fn reach_of_group(&mut self, group: &Group) -> Rect {
        let backdrop = group.effects.backdrop.as_ref().map(|it| self.stencil_of(it.1).area);
        let areas = group.items.iter().map(|item| self.reach(item)).chain(backdrop);
        let whole = areas.filter(|it| it.area() > 0.0).reduce(|all, it| all.union(it));
        let spread = filters::spread(&self.on_device(&group.effects.filters, group.space));
        whole.map_or(Rect::ZERO, |it| it.inset(spread))
    }

    fn on_device(&self, filters: &[Filter], space: SpaceId) -> Vec<Filter> {
        filters.iter().map(|it| it.transformed(self.poses[space.0].to_device.affine())).collect()
    }

    fn items(&mut self, group: &Group, stencil: &Stencil, target: &mut Surface) {
        if !group.effects.sorts_by_depth {
            return group.items.iter().for_each(|item| self.item(item, stencil, target));
        }
        let piece = |(index, item): (usize, &Item)| {
            let to_device = self.poses[item.space().0].to_device;
            let polygon = match item {
                Item::Layer(layer) => to_device.outline(&corners(self.textures.bounds(layer))),
                Item::Group(inner) => {
                    corners(self.reach_of_group(inner).intersect(target.area)).into()
                }
            };
            Some(Piece { index, polygon, nearness: to_device.nearness()?, sides: Vec::new() })
        };
        let pieces = group.items.iter().enumerate().filter_map(piece).collect();
        for Piece { index, sides, .. } in from_the_back(pieces) {
            let stencil =
                Stencil { sides: [sides, stencil.sides.clone()].concat(), ..stencil.clone() };
            self.item(&group.items[index], &stencil, target);
        }
    }

    fn group(&mut self, group: &Group, stencil: &Stencil, target: &mut Surface) {
        let effects = &group.effects;
        let opacity = match &effects.opacity {
            None => 1.0,
            Some(Opacity::Still(opacity)) => *opacity,
            Some(Opacity::Animated(motion)) => motion.opacity_after(self.elapsed),
        };
        let mut stencil = self.clipped(stencil, effects.clip);
        stencil.alpha = scaled([stencil.alpha; 4], (opacity * 255.0).round() as u8)[0];
        let is_plain = !effects.is_isolated
            && effects.backdrop.is_none()
            && effects.filters.is_empty()
            && effects.mask.is_none()
            && effects.blend.is_none();
        let has_overlaps = !matches!(group.items[..], [Item::Layer(_)]);
        if is_plain && (stencil.alpha == u8::MAX || !has_overlaps) {
            return self.items(group, &stencil, target);
        }
        let filters = self.on_device(&effects.filters, group.space);
        let seen = stencil.area.intersect(target.area).inset(filters::spread(&filters).min(MARGIN));
        let area = self.reach_of_group(group).intersect(seen).expand();
        if area.is_zero_area() || !area.is_finite() || stencil.alpha == 0 {
            return;
        }
        let (mut surface, open) = (Surface::clear(area), Stencil::open(area));
        if let Some((filters, outline)) = &effects.backdrop
            && !self.poses[group.space.0].is_hidden
        {
            // As in Chromium, it draws on nothing outside its own box.
            let outline = self.clipped(&open, Some(*outline));
            let mut behind = target.copy_of(outline.area.intersect(target.area));
            filters::apply(&self.on_device(filters, group.space), &mut behind);
            blit((&behind).into(), &Matrix::default(), &outline, &mut surface);
        }
        self.items(group, &open, &mut surface);
        filters::apply(&filters, &mut surface);
        if let Some(layer) = &effects.mask {
            let mut mask = Surface::clear(area);
            self.layer(layer, &open, &mut mask);
            let pairs = surface.pixels_mut().iter_mut().zip(mask.pixels());
            pairs.for_each(|(pixel, mask)| *pixel = scaled(*pixel, mask[3]));
        }
        let Some(mix) = effects.blend else {
            return blit((&surface).into(), &Matrix::default(), &stencil, target);
        };
        let mut top = Surface::clear(area);
        blit((&surface).into(), &Matrix::default(), &stencil, &mut top);
        skia::blend(&top, mix, target);
    }
}
