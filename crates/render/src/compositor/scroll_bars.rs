//! A window's scroll bars. They lie over the content and take no room, so that a page is laid out
//! alike with a window and without.

use vello_cpu::kurbo::{Rect, Vec2};

use super::Bitmap;
use super::blit::{Source, Stencil, blit};
use super::picture::{Frame, Movement, SpaceId};
use super::poses::{Moment, poses, scroller_at};
use crate::raster::surface::Surface;

/// These are in CSS pixels.
const THICKNESS: f64 = 10.0;
const RIM: f64 = 2.0;
const SHORTEST_THUMB: f64 = 24.0;
const GREY: [u8; 4] = [80, 80, 80, 160];

/// One of a scroller's two, in the space of its port.
#[derive(Clone, Copy, Debug)]
pub struct ScrollBar {
    pub(crate) thumb: Rect,
    /// How far the content scrolls for each pixel that the thumb is moved across and down.
    pub gearing: Vec2,
}

impl ScrollBar {
    /// `axes` says which ways the user can scroll.
    pub(crate) fn all(port: Rect, range: Rect, position: Vec2, axes: [bool; 2]) -> Vec<Self> {
        let swapped = |it: Rect| Rect::new(it.y0, it.x0, it.y1, it.x1);
        let across = Self::upright(swapped(port), swapped(range), position.x)
            .map(|it| Self { thumb: swapped(it.thumb), gearing: Vec2::new(it.gearing.y, 0.0) });
        let bars = [across, Self::upright(port, range, position.y)].into_iter().zip(axes);
        bars.filter_map(|(bar, scrolls)| bar.filter(|_| scrolls)).collect()
    }

    fn upright(port: Rect, range: Rect, position: f64) -> Option<Self> {
        let track = Rect { x0: port.x1 - THICKNESS, ..port };
        let length = (port.height().powi(2) / (port.height() + range.height())).max(SHORTEST_THUMB);
        let gearing = range.height() / (port.height() - length);
        let top = port.y0 + (position - range.y0) / gearing;
        let thumb = Rect { y0: top, y1: top + length, ..track };
        (range.height() > 0.0 && length < port.height())
            .then_some(Self { thumb, gearing: Vec2::new(0.0, gearing) })
    }
}

pub(super) fn draw(frame: &Frame, moment: &Moment, bitmap: &mut Bitmap) {
    let (poses, area) = (poses(frame, moment), frame.viewport.device_area());
    let mut surface = Surface { area, rgba: std::mem::take(&mut bitmap.rgba) };
    for (index, space) in frame.spaces.iter().enumerate() {
        let Movement::Scroll(it) = &space.movement else { continue };
        let to_device = poses[space.parent.0].to_device * space.to_parent;
        let position = moment.position(frame, SpaceId(index));
        for bar in ScrollBar::all(it.port, it.range, position, it.axes) {
            let thumb =
                to_device.transform_rect_bbox(bar.thumb.inset(-RIM)).round().intersect(area);
            let is_viewport = it.port == frame.viewport.css_area();
            if is_viewport || scroller_at(frame, &poses, thumb.center()) == Some(SpaceId(index)) {
                let pixels = vec![GREY; thumb.area() as usize];
                let source = Source { pixels: &pixels, area: thumb, is_smooth: false };
                blit(source, &Default::default(), &Stencil::open(area), &mut surface);
            }
        }
    }
    bitmap.rgba = surface.rgba;
}
