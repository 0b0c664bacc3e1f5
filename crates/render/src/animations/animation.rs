//! An animation's state, and what can be read from it. `playback.rs` has the ways to change it.
//!
//! <https://drafts.csswg.org/web-animations-1/#animations>

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::css_events::CssOrigin;
use super::effect::Effect;
use super::registry::{Animations, Notice, Signal};
use super::timing::TOLERANCE;
use crate::mirror::animated_styles::Target;

/// <https://drafts.csswg.org/web-animations-1/#document-timelines>
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timeline {
    /// `None` if it is inactive, as is that of a document with no window.
    pub origin_time: Option<f64>,
}

impl Timeline {
    pub const DEFAULT: Self = Self { origin_time: Some(0.0) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayState {
    Idle,
    Running,
    Paused,
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplaceState {
    Active,
    Removed,
    Persisted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PendingTask {
    Play,
    Pause,
}

/// <https://drafts.csswg.org/web-animations-1/#animation-composite-order>
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CompositeOrder {
    /// With the serial number, which goes by the change of style and then by the property's name.
    Transition(Target, u64),
    /// With the place in `animation-name`.
    CssAnimation(Target, usize),
    Script(u64),
}

pub(super) struct State {
    pub(super) registry: Animations,
    pub(super) serial: u64,
    pub(super) timeline: Cell<Option<Timeline>>,
    pub(super) effect: RefCell<Option<Effect>>,
    pub(super) start_time: Cell<Option<f64>>,
    pub(super) hold_time: Cell<Option<f64>>,
    pub(super) previous_current_time: Cell<Option<f64>>,
    pub(super) playback_rate: Cell<f64>,
    pub(super) pending_playback_rate: Cell<Option<f64>>,
    pub(super) pending_task: Cell<Option<PendingTask>>,
    pub(super) is_finish_notification_queued: Cell<bool>,
    pub(super) has_resolved_finished: Cell<bool>,
    /// Deviation: in Chromium, playing one that has no length makes it finish again.
    pub(super) has_told_of_finish: Cell<bool>,
    pub(super) replace_state: Cell<ReplaceState>,
    /// Whether the registry lists it.
    pub(super) is_listed: Cell<bool>,
    /// Whether script has an object for it.
    pub(super) is_exposed: Cell<bool>,
    pub(super) css: Option<CssOrigin>,
}

/// A shared handle. Times are in milliseconds, and `None` is an unresolved one.
#[derive(Clone)]
pub struct Animation(pub(super) Rc<State>);

impl Animation {
    pub fn new(registry: &Animations, timeline: Option<Timeline>) -> Self {
        Self::with_origin(registry, timeline, None)
    }

    pub(super) fn with_origin(
        registry: &Animations,
        timeline: Option<Timeline>,
        css: Option<CssOrigin>,
    ) -> Self {
        Self(Rc::new(State {
            registry: registry.clone(),
            serial: registry.next_serial(),
            timeline: Cell::new(timeline),
            effect: RefCell::default(),
            start_time: Cell::default(),
            hold_time: Cell::default(),
            previous_current_time: Cell::default(),
            playback_rate: Cell::new(1.0),
            pending_playback_rate: Cell::default(),
            pending_task: Cell::default(),
            is_finish_notification_queued: Cell::default(),
            has_resolved_finished: Cell::default(),
            has_told_of_finish: Cell::default(),
            replace_state: Cell::new(ReplaceState::Active),
            is_listed: Cell::default(),
            is_exposed: Cell::default(),
            css,
        }))
    }

    /// No other animation of its document has the same.
    pub fn serial(&self) -> u64 {
        self.0.serial
    }

    /// From now on, it gives [`Notice`]s.
    pub fn expose(&self) {
        self.0.is_exposed.set(true);
    }

    pub(super) fn tell(&self, notice: Notice) {
        if self.0.is_exposed.get() {
            self.0.registry.signal(Signal::Notice(self.clone(), notice));
        }
    }

    /// Whether time or style may yet change it, or `getAnimations` find it.
    pub fn is_reachable(&self) -> bool {
        self.0.is_listed.get() || self.owner().is_some()
    }

    /// `None` if script made it.
    pub fn css_origin(&self) -> Option<&CssOrigin> {
        self.0.css.as_ref()
    }

    /// <https://drafts.csswg.org/css-animations-2/#owning-element-section>
    pub fn owner(&self) -> Option<Target> {
        self.css_origin()?.owner.get()
    }

    pub fn effect(&self) -> Option<Effect> {
        self.0.effect.borrow().clone()
    }

    pub(super) fn target(&self) -> Option<Target> {
        self.0.effect.borrow().as_ref()?.target()
    }

    pub(super) fn timeline_time(&self) -> Option<f64> {
        self.0.registry.time_of(self.0.timeline.get()?)
    }

    pub fn start_time(&self) -> Option<f64> {
        self.0.start_time.get()
    }

    /// <https://drafts.csswg.org/web-animations-1/#the-current-time-of-an-animation>
    pub fn current_time(&self) -> Option<f64> {
        self.0.hold_time.get().or_else(|| self.unheld_time())
    }

    pub(super) fn unheld_time(&self) -> Option<f64> {
        // Adding zero turns a negative zero into a positive one.
        Some((self.timeline_time()? - self.start_time()?) * self.playback_rate() + 0.0)
    }

    pub fn playback_rate(&self) -> f64 {
        self.0.playback_rate.get()
    }

    pub(super) fn effective_playback_rate(&self) -> f64 {
        self.0.pending_playback_rate.get().unwrap_or(self.playback_rate())
    }

    pub(super) fn effect_end(&self) -> f64 {
        self.0.effect.borrow().as_ref().map_or(0.0, |it| it.timing().end_time())
    }

    pub fn is_pending(&self) -> bool {
        self.0.pending_task.get().is_some()
    }

    pub fn has_resolved_finished(&self) -> bool {
        self.0.has_resolved_finished.get()
    }

    pub fn replace_state(&self) -> ReplaceState {
        self.0.replace_state.get()
    }

    /// Whether a time is at or past the end towards which the rate leads.
    pub(super) fn is_at_limit(&self, time: f64, rate: f64) -> bool {
        (rate > 0.0 && time + TOLERANCE >= self.effect_end()) || (rate < 0.0 && time <= TOLERANCE)
    }

    /// <https://drafts.csswg.org/web-animations-1/#play-states>
    pub fn play_state(&self) -> PlayState {
        match (self.current_time(), self.start_time(), self.0.pending_task.get()) {
            (None, None, None) => PlayState::Idle,
            (_, _, Some(PendingTask::Pause)) | (_, None, None) => PlayState::Paused,
            (Some(time), ..) if self.is_at_limit(time, self.effective_playback_rate()) => {
                PlayState::Finished
            }
            _ => PlayState::Running,
        }
    }

    /// Whether the passing of time changes it.
    pub(super) fn is_ticking(&self) -> bool {
        let follows_timeline = self.0.hold_time.get().is_none() && self.start_time().is_some();
        (follows_timeline || self.is_pending()) && self.timeline_time().is_some()
    }

    /// <https://drafts.csswg.org/web-animations-1/#relevant-animations-section>
    pub(super) fn is_relevant(&self) -> bool {
        self.replace_state() != ReplaceState::Removed
            && self.0.effect.borrow().as_ref().is_some_and(Effect::is_relevant)
    }

    pub(super) fn composite_order(&self) -> CompositeOrder {
        match self.css_origin().zip(self.owner()) {
            Some((css, owner)) if css.is_transition => {
                CompositeOrder::Transition(owner, self.serial())
            }
            Some((css, owner)) => CompositeOrder::CssAnimation(owner, css.position.get()),
            None => CompositeOrder::Script(self.serial()),
        }
    }
}
