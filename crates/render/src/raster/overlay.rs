//! A canvas that nothing covers, shown pixel for pixel, is blended straight into the frame. As an
//! image paint it would be copied, scanned and sampled on every frame, at several times the cost.

use std::sync::Arc;

use anyrender::Paint;
use anyrender::recording::{FillCommand, RenderCommand};
use vello_cpu::kurbo::{Affine, BezPath, Point, Rect, Shape};
use vello_cpu::peniko::{BlendMode, ImageData};

use super::picture::Drawings;
use super::scene::ink;
use crate::canvas::{Drawing, with_closed_subpaths};

pub(crate) struct Overlay {
    pub(crate) drawing: Arc<Drawing>,
    origin: Point,
    /// In whole pixels, and within both the frame and the canvas.
    shown: Rect,
}

/// The rectangle that the path is, if it is one and lies on whole pixels.
fn whole_pixels(path: &BezPath, transform: Affine) -> Option<Rect> {
    let path = with_closed_subpaths(&(transform * path));
    let bounds = path.control_box();
    (bounds == bounds.round() && (path.area().abs() - bounds.area()).abs() < 1e-3).then_some(bounds)
}

/// `None` if it is not known.
fn reach(command: &RenderCommand) -> Option<Rect> {
    match command {
        RenderCommand::PushLayer(_) => None,
        _ => Some(ink(command).unwrap_or(Rect::ZERO)),
    }
}

/// What the layers that these commands leave open let through, if all that they do is to crop.
fn cropped(frame: Rect, commands: &[RenderCommand]) -> Option<Rect> {
    let mut open = Vec::new();
    for command in commands {
        match command {
            RenderCommand::PushLayer(it) => {
                let is_plain =
                    it.alpha == 1.0 && it.blend == BlendMode::default() && it.filter.is_none();
                open.push(is_plain.then_some((&it.clip, it.transform)));
            }
            RenderCommand::PushClipLayer(it) => open.push(Some((&it.clip, it.transform))),
            RenderCommand::PopLayer => drop(open.pop()),
            _ => {}
        }
    }
    open.into_iter()
        .try_fold(frame, |shown, layer| Some(shown.intersect(whole_pixels(layer?.0, layer?.1)?)))
}

pub(super) fn drawing_of<'a>(
    fill: &FillCommand,
    drawings: &'a Drawings,
) -> Option<&'a Arc<Drawing>> {
    let Paint::Image(brush) = &fill.brush else { return None };
    drawings.get(&brush.image.data.id())
}

impl Overlay {
    /// Takes the topmost canvas out of the commands, if it can be shown this way.
    pub(crate) fn take(
        commands: &mut Vec<RenderCommand>,
        drawings: &Drawings,
        frame: Rect,
    ) -> Option<Self> {
        let (index, fill, drawing) =
            commands.iter().enumerate().rev().find_map(|(index, it)| match it {
                RenderCommand::Fill(fill) => {
                    Some((index, fill, drawing_of(fill, drawings)?.clone()))
                }
                _ => None,
            })?;
        let (origin, place) =
            (fill.transform.translation().to_point(), whole_pixels(&fill.shape, fill.transform)?);
        let is_as_drawn = fill.transform == Affine::translate(origin.to_vec2())
            && fill.brush_transform.is_none()
            && place == Rect::from_origin_size(origin, drawing.size());
        let shown = cropped(frame, &commands[..index])?.intersect(place);
        let is_clear = |it| reach(it).is_some_and(|it| it.intersect(shown).is_zero_area());
        if !is_as_drawn || shown.is_zero_area() || !commands[index + 1..].iter().all(is_clear) {
            return None;
        }
        let has_own_clip = matches!(
            commands.get(index.saturating_sub(1)..index + 2),
            Some([RenderCommand::PushClipLayer(_), _, RenderCommand::PopLayer])
        );
        commands.drain(if has_own_clip { index - 1..index + 2 } else { index..index + 1 });
        Some(Self { drawing, origin, shown })
    }

    /// `image` is the drawing's.
    pub(crate) fn blend(&self, image: &ImageData, frame: &mut [u8], frame_width: u32) {
        let (from, to) = (self.shown.origin() - self.origin, self.shown.origin());
        let from_rows = image.data.data().as_chunks().0.chunks_exact(image.width as usize);
        let to_rows = frame.as_chunks_mut().0.chunks_exact_mut(frame_width as usize);
        let rows = from_rows.skip(from.y as usize).zip(to_rows.skip(to.y as usize));
        for (from_row, to_row) in rows.take(self.shown.height() as usize) {
            let to_row = &mut to_row[to.x as usize..][..self.shown.width() as usize];
            for (top, bottom) in from_row[from.x as usize..].iter().zip(to_row) {
                *bottom = over(u32::from_le_bytes(*top), u32::from_le_bytes(*bottom)).to_le_bytes();
            }
        }
    }
}

/// Premultiplied source-over, two channels at a time, rounded as Vello rounds.
fn over(top: u32, bottom: u32) -> u32 {
    const PAIR: u32 = 0x00ff_00ff;
    let dimmed = |pair: u32| (((pair & PAIR) * (255 - (top >> 24)) + PAIR) >> 8) & PAIR;
    top.wrapping_add(dimmed(bottom) | (dimmed(bottom >> 8) << 8))
}
