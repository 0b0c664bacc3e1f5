//! Goes on from a page's last picture while the page is busy: it plays the animations of transform and
//! opacity, and scrolls by the turns of the wheel that the page has yet to hear of.

use std::collections::VecDeque;
use std::time::Instant;

use vello_cpu::kurbo::{Point, Vec2};

use super::picture::{Frame, Handover, Movement, Picture, SpaceId};
use super::poses::{Moment, poses, scroller_at};
use super::{Bitmap, Rasterizer, scroll_bars};
use crate::failure::RenderError;
use crate::layout::scrolling::nearest_in;

/// In CSS pixels.
struct Turn {
    /// The first is 1.
    number: u64,
    pointer: Point,
    by: Vec2,
}

/// Makes a window's bitmaps.
#[derive(Default)]
pub struct Compositor {
    rasterizer: Rasterizer,
    picture: Option<Picture>,
    turns: VecDeque<Turn>,
    turn_count: u64,
    /// What the last bitmap shows, unless there is a newer picture.
    drawn: Option<Moment>,
}

impl Compositor {
    pub fn show(&mut self, picture: Picture) {
        let handled = picture.handover.map_or(u64::MAX, |it| it.turns_handled);
        self.turns.retain(|turn| turn.number > handled);
        (self.picture, self.drawn) = (Some(picture), None);
    }

    /// The page is to be sent the same turn. Both pairs are in CSS pixels.
    pub fn turn_wheel(&mut self, pointer: (f64, f64), by: (f64, f64)) {
        self.turn_count += 1;
        let (number, pointer, by) = (self.turn_count, pointer.into(), by.into());
        self.turns.push_back(Turn { number, pointer, by });
    }

    /// Whether a later bitmap would differ from the last, with no new picture or turn.
    pub fn is_moving(&self) -> bool {
        let shown =
            self.picture.as_ref().filter(|it| it.handover.is_some()).zip(self.drawn.as_ref());
        shown.is_some_and(|(picture, moment)| moment.elapsed < picture.frame.moving_time)
    }

    /// `None` if nothing has changed since the last. With no time, the picture is shown as it is.
    pub fn draw(&mut self, time: Option<Instant>) -> Option<Result<Bitmap, RenderError>> {
        let (picture, mut moment) = (self.picture.as_ref()?, Moment::default());
        if let Some((handover, time)) = picture.handover.zip(time) {
            let elapsed = time.saturating_duration_since(handover.time).as_secs_f64() * 1000.0;
            moment.elapsed = elapsed.min(picture.frame.moving_time);
            for turn in self.turns.iter().filter(|_| !handover.blocks_wheel) {
                let scrolled = scroll(&picture.frame, &moment, turn);
                moment.scrolled.extend(scrolled);
            }
        }
        if self.drawn.replace(moment.clone()).as_ref() == Some(&moment) {
            return None;
        }
        let mut drawn = self.rasterizer.draw(picture, &moment);
        drawn.iter_mut().for_each(|bitmap| scroll_bars::draw(&picture.frame, &moment, bitmap));
        Some(drawn)
    }

    /// That of the picture that it goes on from.
    pub fn handover(&self) -> Option<Handover> {
        self.picture.as_ref()?.handover
    }

    /// As [`Rasterizer::layers_rasterized`].
    pub fn layers_rasterized(&self) -> u64 {
        self.rasterizer.layers_rasterized()
    }

    /// As [`Rasterizer::take_notice`].
    pub fn take_notice(&mut self) -> Option<String> {
        self.rasterizer.take_notice()
    }
}

/// The nearest scroller under the pointer that can go that way, with its new position.
fn scroll(frame: &Frame, moment: &Moment, turn: &Turn) -> Option<(SpaceId, Vec2)> {
    let pointer = (turn.pointer.to_vec2() * frame.viewport.scale).to_point();
    let mut next = scroller_at(frame, &poses(frame, moment), pointer);
    while let Some(id) = next {
        let Movement::Scroll(scroller) = &frame.spaces[id.0].movement else { break };
        let (before, [across, down]) = (moment.position(frame, id), scroller.axes.map(f64::from));
        let after =
            nearest_in(scroller.range, before + Vec2::new(turn.by.x * across, turn.by.y * down));
        if after != before {
            return Some((id, after));
        }
        next = scroller.outer;
    }
    None
}
