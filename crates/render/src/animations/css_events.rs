//! The events that a CSS transition or animation sends to its element as its phase changes.

use std::cell::Cell;

use super::animation::{Animation, PlayState};
use super::registry::Signal;
use super::timing::Phase::{self, Active, After, Before, Idle};
use super::timing::{Fill, Timing};
use crate::mirror::animated_styles::Target;

/// What an animation has if a style made it.
pub struct CssOrigin {
    pub is_transition: bool,
    /// The property, or the name of the keyframes.
    pub name: String,
    /// `None` once the style has let go of it.
    pub(super) owner: Cell<Option<Target>>,
    /// In `animation-name`.
    pub(super) position: Cell<usize>,
    /// Whether script has played or paused it, after which `animation-play-state` does not.
    pub(super) ignores_play_state: Cell<bool>,
    /// The phase and the iteration that its events have told of.
    reported: Cell<(Phase, f64)>,
}

#[derive(Clone, Debug)]
pub struct CssEvent {
    pub kind: &'static str,
    pub target: Target,
    /// The property, or the name of the keyframes.
    pub name: String,
    /// In seconds.
    pub elapsed_time: f64,
}

pub(super) const KINDS: [&str; 8] = [
    "animationcancel",
    "animationend",
    "animationiteration",
    "animationstart",
    "transitioncancel",
    "transitionend",
    "transitionrun",
    "transitionstart",
];

/// The time that an event reports.
#[derive(Clone, Copy)]
enum At {
    Start,
    End,
    Cancellation,
    Iteration,
}

type Events = &'static [(&'static str, At)];

/// <https://drafts.csswg.org/css-animations-2/#event-dispatch>
fn animation_events(previous: Phase, current: Phase, is_new_iteration: bool) -> Events {
    match (previous, current) {
        (Idle | Before, Active) => &[("animationstart", At::Start)],
        (Idle | Before, After) => &[("animationstart", At::Start), ("animationend", At::End)],
        (Active, Before) => &[("animationend", At::Start)],
        (Active, Active) if is_new_iteration => &[("animationiteration", At::Iteration)],
        (Active, After) => &[("animationend", At::End)],
        (After, Active) => &[("animationstart", At::End)],
        (After, Before) => &[("animationstart", At::End), ("animationend", At::Start)],
        (Before | Active, Idle) => &[("animationcancel", At::Cancellation)],
        _ => &[],
    }
}

/// <https://drafts.csswg.org/css-transitions-2/#event-dispatch>
fn transition_events(previous: Phase, current: Phase) -> Events {
    const RUN: (&str, At) = ("transitionrun", At::Start);
    const START: (&str, At) = ("transitionstart", At::Start);
    const END: (&str, At) = ("transitionend", At::End);
    match (previous, current) {
        (Idle, Before) => &[RUN],
        (Idle, Active) => &[RUN, START],
        (Idle, After) => &[RUN, START, END],
        (Before, Active) => &[START],
        (Before, After) => &[START, END],
        (Active, After) => &[END],
        (Active, Before) => &[("transitionend", At::Start)],
        (After, Active) => &[("transitionstart", At::End)],
        (After, Before) => &[("transitionstart", At::End), ("transitionend", At::Start)],
        (Before | Active, Idle) => &[("transitioncancel", At::Cancellation)],
        _ => &[],
    }
}

impl CssOrigin {
    pub(super) fn new(is_transition: bool, name: String, owner: Target) -> Self {
        Self {
            is_transition,
            name,
            owner: Cell::new(Some(owner)),
            position: Cell::default(),
            ignores_play_state: Cell::default(),
            reported: Cell::new((Idle, 0.0)),
        }
    }
}

impl Animation {
    /// From now on, `animation-play-state` neither plays nor pauses it.
    pub fn ignore_css_play_state(&self) {
        self.css_origin().into_iter().for_each(|css| css.ignores_play_state.set(true));
    }

    /// As in Chromium, a frame tells nothing of one that waits for its start time.
    pub(super) fn queue_css_events_for_frame(&self) {
        if self.start_time().is_some() || self.play_state() != PlayState::Running {
            self.queue_css_events(self.current_time());
        }
    }

    /// `last_time` is the current time, or what it was before it was canceled.
    pub(super) fn queue_css_events(&self, last_time: Option<f64>) {
        let Some((css, target)) = self.css_origin().zip(self.owner()) else { return };
        let timing = self.effect().map(|it| it.timing().clone()).unwrap_or_default();
        let timing = Timing { fill: Fill::Both, ..timing };
        let (time, rate) = (self.current_time(), self.playback_rate());
        let phase = timing.phase(time, rate);
        let iteration = timing.progress(time, rate).map_or(0.0, |it| it.iteration);
        let (previous_phase, previous_iteration) = css.reported.replace((phase, iteration));
        let events = match css.is_transition {
            true => transition_events(previous_phase, phase),
            false => animation_events(previous_phase, phase, iteration != previous_iteration),
        };
        for &(kind, at) in events.iter().filter(|(kind, _)| self.0.registry.is_heard(kind)) {
            let elapsed = match at {
                At::Start => timing.filled_active_time(0.0),
                At::End => timing.filled_active_time(timing.end_time()),
                At::Cancellation => timing.filled_active_time(last_time.unwrap_or(0.0)),
                At::Iteration => {
                    let boundary = iteration + f64::from(previous_iteration > iteration);
                    (boundary - timing.iteration_start) * timing.iteration_duration()
                }
            };
            let name = css.name.clone();
            let event = CssEvent { kind, target, name, elapsed_time: elapsed / 1000.0 };
            self.0.registry.signal(Signal::Css(event));
        }
    }

    /// Cancels it on behalf of the style that made it, which then lets go of it.
    pub(super) fn cancel_from_style(&self) {
        self.cancel();
        self.disown();
    }

    pub(super) fn disown(&self) {
        self.css_origin().into_iter().for_each(|css| css.owner.set(None));
    }
}
