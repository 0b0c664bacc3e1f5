//! Scrolls that take several frames. Their length and their curve are Chromium's.
//!
//! <https://drafts.csswg.org/cssom-view/#concept-smooth-scroll>

use std::time::Duration;

use jsloop_dom::NodeId;
use jsloop_render::animations::Easing;
use jsloop_render::canvas::Vec2;

use super::next_frame::request_frame;
use super::scrolling::{move_to, scroll_position};
use super::update::{Rendering, laid_out};
use crate::agent::Scope;

const CURVE: [f32; 4] = [0.4, 0.0, 0.0, 1.0];
const MOST_SECONDS: f64 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct SmoothScroll {
    pub(super) element: NodeId,
    from: Vec2,
    to: Vec2,
    /// That of its first frame.
    start: Option<Duration>,
}

impl SmoothScroll {
    /// It takes a sixtieth of a second for each pixel of the root of its length.
    fn progress(&self, time: Duration) -> f64 {
        let way = self.to - self.from;
        let seconds = (way.x.abs().max(way.y.abs()).sqrt() / 60.0).min(MOST_SECONDS);
        (time.saturating_sub(self.start.unwrap_or(time)).as_secs_f64() / seconds).min(1.0)
    }
}

pub(super) fn is_scrolling_smoothly(scope: &Scope, element: NodeId) -> bool {
    Rendering::of(scope).smooth_scrolls.iter().any(|it| it.element == element)
}

/// One that has moved gets its `scrollend` all the same.
pub(super) fn abort_smooth_scroll(scope: &Scope, element: NodeId) {
    let rendering = &mut *Rendering::of(scope);
    let old = rendering.smooth_scrolls.extract_if(.., |it| it.element == element).next();
    if old.is_some_and(|it| it.start.is_some()) && !rendering.scrolled.contains(&element) {
        rendering.scrolled.push(element);
    }
}

/// Returns how far it will go.
pub(super) fn start_smooth_scroll(scope: &Scope, element: NodeId, wanted: Vec2) -> Vec2 {
    let from = scroll_position(scope, element);
    let to = laid_out(scope).nearest_scroll_position(element, wanted).unwrap_or(from);
    // A page may ask for the same again in every frame.
    if !Rendering::of(scope).smooth_scrolls.iter().any(|it| (it.element, it.to) == (element, to)) {
        abort_smooth_scroll(scope, element);
        if to != from {
            Rendering::of(scope).smooth_scrolls.push(SmoothScroll {
                element,
                from,
                to,
                start: None,
            });
            request_frame(scope);
        }
    }
    to - from
}

/// The first step of a frame.
pub(super) fn advance_smooth_scrolls(scope: &Scope, time: Duration) {
    let scrolls = std::mem::take(&mut Rendering::of(scope).smooth_scrolls);
    for mut scroll in scrolls.into_iter().filter(|it| scope.dom().is_in_page(it.element)) {
        scroll.start.get_or_insert(time);
        let share = Easing::along_curve(CURVE, scroll.progress(time));
        move_to(scope, scroll.element, scroll.from.lerp(scroll.to, share));
        // Its last frame is the one in which it arrives, so that `scrollend` follows a `scroll`.
        if share < 1.0 && scroll_position(scope, scroll.element) != scroll.to {
            Rendering::of(scope).smooth_scrolls.push(scroll);
            request_frame(scope);
        } else {
            Rendering::of(scope).has_arrived = true;
        }
    }
    let rendering = &mut *Rendering::of(scope);
    rendering.runs_callbacks |= !rendering.scrolled.is_empty();
}
