//! From an effect's local time to its progress. This is plain data, and times are in milliseconds.
//!
//! <https://drafts.csswg.org/web-animations-1/#core-animation-effect-model>

use super::easing::Easing;

/// Times that are nearer than this differ only by rounding.
pub(super) const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Auto,
    None,
    Forwards,
    Backwards,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Normal,
    Reverse,
    Alternate,
    AlternateReverse,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    pub delay: f64,
    pub end_delay: f64,
    pub fill: Fill,
    pub iteration_start: f64,
    pub iterations: f64,
    /// `None` is `auto`.
    pub duration: Option<f64>,
    pub direction: Direction,
    pub easing: Easing,
}

/// The parts of a [`Timing`] that script has given.
#[derive(Clone, Debug, Default)]
pub struct OptionalTiming {
    pub delay: Option<f64>,
    pub end_delay: Option<f64>,
    pub fill: Option<Fill>,
    pub iteration_start: Option<f64>,
    pub iterations: Option<f64>,
    pub duration: Option<Option<f64>>,
    pub direction: Option<Direction>,
    pub easing: Option<Easing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Idle,
    Before,
    Active,
    After,
}

/// Where an effect stands while it is in effect.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub iteration: f64,
    /// After the direction and the easing.
    pub fraction: f64,
    pub(super) is_before: bool,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            delay: 0.0,
            end_delay: 0.0,
            fill: Fill::Auto,
            iteration_start: 0.0,
            iterations: 1.0,
            duration: None,
            direction: Direction::Normal,
            easing: Easing::default(),
        }
    }
}

impl OptionalTiming {
    /// Its parts, and for those that it lacks, the parts of `older`.
    pub(super) fn or(self, older: Self) -> Self {
        Self {
            delay: self.delay.or(older.delay),
            end_delay: self.end_delay.or(older.end_delay),
            fill: self.fill.or(older.fill),
            iteration_start: self.iteration_start.or(older.iteration_start),
            iterations: self.iterations.or(older.iterations),
            duration: self.duration.or(older.duration),
            direction: self.direction.or(older.direction),
            easing: self.easing.or(older.easing),
        }
    }

    pub(super) fn over(&self, timing: Timing) -> Timing {
        Timing {
            delay: self.delay.unwrap_or(timing.delay),
            end_delay: self.end_delay.unwrap_or(timing.end_delay),
            fill: self.fill.unwrap_or(timing.fill),
            iteration_start: self.iteration_start.unwrap_or(timing.iteration_start),
            iterations: self.iterations.unwrap_or(timing.iterations),
            duration: self.duration.unwrap_or(timing.duration),
            direction: self.direction.unwrap_or(timing.direction),
            easing: self.easing.clone().unwrap_or(timing.easing),
        }
    }
}

impl Timing {
    pub fn iteration_duration(&self) -> f64 {
        self.duration.unwrap_or(0.0)
    }

    pub fn active_duration(&self) -> f64 {
        let duration = self.iteration_duration();
        // Zero times infinity is to be zero.
        if duration == 0.0 || self.iterations == 0.0 { 0.0 } else { duration * self.iterations }
    }

    pub fn end_time(&self) -> f64 {
        (self.delay + self.active_duration() + self.end_delay).max(0.0)
    }

    /// <https://drafts.csswg.org/web-animations-1/#animation-effect-phases-and-states>
    pub(super) fn phase(&self, local_time: Option<f64>, playback_rate: f64) -> Phase {
        let Some(time) = local_time else { return Phase::Idle };
        let boundary = |time: f64| time.min(self.end_time()).max(0.0);
        let (start, end) = (boundary(self.delay), boundary(self.delay + self.active_duration()));
        // A time that is on a boundary belongs to the side towards which it moves.
        let leaning = if playback_rate < 0.0 { -TOLERANCE } else { TOLERANCE };
        match time + leaning {
            time if time < start => Phase::Before,
            time if time >= end => Phase::After,
            _ => Phase::Active,
        }
    }

    /// The active time as it would be with a fill both ways.
    ///
    /// <https://drafts.csswg.org/web-animations-1/#calculating-the-active-time>
    pub(super) fn filled_active_time(&self, local_time: f64) -> f64 {
        (local_time - self.delay).min(self.active_duration()).max(0.0)
    }

    /// `None` unless the effect is in effect.
    ///
    /// <https://drafts.csswg.org/web-animations-1/#calculating-the-overall-progress>
    pub fn progress(&self, local_time: Option<f64>, playback_rate: f64) -> Option<Progress> {
        let phase = self.phase(local_time, playback_rate);
        let is_in_effect = match phase {
            Phase::Idle => false,
            Phase::Before => matches!(self.fill, Fill::Backwards | Fill::Both),
            Phase::Active => true,
            Phase::After => matches!(self.fill, Fill::Forwards | Fill::Both),
        };
        let active_time = self.filled_active_time(local_time.filter(|_| is_in_effect)?);
        let is_at_end = phase != Phase::Before && active_time + TOLERANCE >= self.active_duration();
        let iterations_done = match self.iteration_duration() {
            _ if is_at_end => self.iterations,
            0.0 => 0.0,
            duration => active_time / duration,
        };
        let overall = self.iteration_start + iterations_done;
        let mut simple = if overall.is_finite() { overall } else { self.iteration_start } % 1.0;
        let mut iteration = overall.floor();
        if simple == 0.0 && is_at_end && self.iterations != 0.0 {
            (simple, iteration) = (1.0, iteration - 1.0);
        }
        let is_forwards = self.runs_forwards_in(iteration);
        let is_before = phase == if is_forwards { Phase::Before } else { Phase::After };
        let directed = if is_forwards { simple } else { 1.0 - simple };
        Some(Progress { iteration, fraction: self.easing.output(directed, is_before), is_before })
    }

    /// <https://drafts.csswg.org/web-animations-1/#calculating-the-directed-progress>
    fn runs_forwards_in(&self, iteration: f64) -> bool {
        match self.direction {
            Direction::Normal => true,
            Direction::Reverse => false,
            _ if iteration.is_infinite() => true,
            Direction::Alternate => iteration % 2.0 == 0.0,
            Direction::AlternateReverse => iteration % 2.0 != 0.0,
        }
    }
}
