//! A document's animations, their clock, and what they have to tell the page.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::rc::Rc;

use jsloop_dom::{Dom, NodeId};
use rustc_hash::FxHashSet;

use super::animation::{Animation, CompositeOrder, PlayState, ReplaceState, Timeline};
use super::css_events::{CssEvent, KINDS};
use crate::mirror::animated_styles::Target;

/// What script's object for an animation is to do.
#[derive(Clone, Copy, Debug)]
pub enum Notice {
    ReadyReplaced,
    ReadyResolved,
    /// A rejected promise is replaced too.
    ReadyRejected,
    FinishedReplaced,
    FinishedResolved,
    FinishedRejected,
    /// A microtask is to call [`Animation::notify_about_finishing`].
    FinishDue,
    /// A microtask is to call [`Animation::remove`].
    RemovalDue,
    Event {
        kind: &'static str,
        current_time: Option<f64>,
        timeline_time: Option<f64>,
    },
}

pub enum Signal {
    Css(CssEvent),
    Notice(Animation, Notice),
}

/// Which animations have something still to come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    pub finite: bool,
    pub endless: bool,
}

impl Outlook {
    pub fn or(self, other: Self) -> Self {
        Self { finite: self.finite || other.finite, endless: self.endless || other.endless }
    }
}

#[derive(Default)]
struct Registry {
    /// In milliseconds since the time origin.
    time: Cell<f64>,
    serial: Cell<u64>,
    /// Those that run, are relevant, or have changed since the last frame.
    listed: RefCell<Vec<Animation>>,
    /// In the order in which they began to wait for a frame.
    pending: RefCell<Vec<Animation>>,
    signals: RefCell<Vec<Signal>>,
    /// For each of [`KINDS`], whether the page has ever listened for it.
    heard: Cell<[bool; KINDS.len()]>,
    /// Since the last frame began.
    needs_update: Cell<bool>,
    /// Since the last frame was shown.
    needs_paint: Cell<bool>,
    /// Since values were last given to the cascade.
    needs_sampling: Cell<bool>,
}

/// A shared handle.
#[derive(Clone, Default)]
pub struct Animations(Rc<Registry>);

impl Animations {
    pub(super) fn next_serial(&self) -> u64 {
        self.0.serial.replace(self.0.serial.get() + 1)
    }

    pub(crate) fn time(&self) -> f64 {
        self.0.time.get()
    }

    pub fn time_of(&self, timeline: Timeline) -> Option<f64> {
        Some(self.0.time.get() - timeline.origin_time?)
    }

    /// The clock never goes back.
    pub fn advance_to(&self, time: f64) {
        if time > self.0.time.get() {
            self.0.time.set(time);
            self.0.needs_sampling.set(self.needs_sampling() || self.is_ticking());
        }
    }

    pub(super) fn note_change(&self, animation: &Animation) {
        if !animation.0.is_listed.replace(true) {
            self.0.listed.borrow_mut().push(animation.clone());
        }
        for need in [&self.0.needs_update, &self.0.needs_paint, &self.0.needs_sampling] {
            need.set(true);
        }
    }

    pub(super) fn add_pending(&self, animation: &Animation) {
        self.0.pending.borrow_mut().push(animation.clone());
    }

    pub(super) fn signal(&self, signal: Signal) {
        self.0.signals.borrow_mut().push(signal);
    }

    pub fn has_notices(&self) -> bool {
        self.0.signals.borrow().iter().any(|it| matches!(it, Signal::Notice(..)))
    }

    pub fn has_css_events(&self) -> bool {
        self.0.signals.borrow().iter().any(|it| matches!(it, Signal::Css(_)))
    }

    pub fn take_signals(&self) -> Vec<Signal> {
        self.0.signals.take()
    }

    /// As in Chromium, a kind of event is queued only once the page has listened for it somewhere.
    pub fn note_listener(&self, is_kind: impl Fn(&str) -> bool) {
        let Some(index) = KINDS.into_iter().position(is_kind) else { return };
        let mut heard = self.0.heard.get();
        heard[index] = true;
        self.0.heard.set(heard);
    }

    pub fn is_heard(&self, kind: &str) -> bool {
        KINDS.into_iter().zip(self.0.heard.get()).any(|it| it == (kind, true))
    }

    pub fn has_had_any(&self) -> bool {
        self.0.serial.get() > 0
    }

    pub fn is_ticking(&self) -> bool {
        self.0.listed.borrow().iter().any(Animation::is_ticking)
    }

    pub fn needs_frame(&self) -> bool {
        self.0.needs_update.get() || self.0.needs_paint.get() || self.is_ticking()
    }

    /// Returns whether any has changed since the last call.
    pub fn take_need_to_paint(&self) -> bool {
        self.0.needs_paint.take()
    }

    pub(crate) fn needs_sampling(&self) -> bool {
        self.0.needs_sampling.get()
    }

    pub(super) fn note_sampled(&self) {
        self.0.needs_sampling.set(false);
    }

    pub fn outlook(&self) -> Outlook {
        let mut outlook = Outlook { finite: self.0.needs_update.get(), endless: false };
        for animation in self.0.listed.borrow().iter().filter(|it| it.is_ticking()) {
            let has_no_end =
                animation.effect_end().is_infinite() && animation.playback_rate() > 0.0;
            let has_begun =
                animation.effect().is_some_and(|it| it.local_time() >= Some(it.timing().delay));
            match has_no_end && has_begun && !animation.is_pending() {
                true => outlook.endless = true,
                false => outlook.finite = true,
            }
        }
        outlook
    }

    pub fn targets(&self) -> Vec<NodeId> {
        self.0.listed.borrow().iter().filter_map(|it| Some(it.target()?.element)).collect()
    }

    /// Elements are compared by age and not by place, which is cheaper, and is what Chromium does.
    pub(super) fn in_composite_order(&self) -> Vec<Animation> {
        let mut all = self.0.listed.borrow().clone();
        all.sort_by_cached_key(Animation::composite_order);
        all
    }

    /// In composite order.
    ///
    /// <https://drafts.csswg.org/web-animations-1/#relevant-animations-section>
    pub fn relevant(&self, dom: &Dom, is_wanted: impl Fn(Target) -> bool) -> Vec<Animation> {
        use CompositeOrder::{CssAnimation, Transition};
        let mut found = self.0.listed.borrow().clone();
        found.retain(|it| it.target().is_some_and(&is_wanted) && it.is_relevant());
        found.sort_by(|first, second| {
            let (first, second) = (first.composite_order(), second.composite_order());
            let by_place = match (first, second) {
                (Transition(a, _), Transition(b, _)) | (CssAnimation(a, _), CssAnimation(b, _)) => {
                    dom.tree_order(a.element, b.element)
                }
                _ => Ordering::Equal,
            };
            by_place.then(first.cmp(&second))
        });
        found
    }

    /// The first steps of a frame. As in Chromium, events are queued one animation after another,
    /// and are not sorted by their times.
    ///
    /// <https://drafts.csswg.org/web-animations-1/#update-animations-and-send-events>
    pub fn update(&self) {
        if !self.0.needs_update.get() && !self.is_ticking() {
            return;
        }
        let all = self.in_composite_order();
        for animation in &all {
            if animation.is_ticking() {
                animation.update_finished_state(false);
            }
            animation.queue_css_events_for_frame();
        }
        remove_replaced(&all);
        self.0.listed.borrow_mut().retain(|animation| {
            let stays = animation.is_ticking() || animation.is_relevant();
            animation.0.is_listed.set(stays);
            stays
        });
        self.0.needs_update.set(false);
    }

    /// The last step of a frame: those that waited for one start or pause at its time.
    pub fn run_pending_tasks(&self) {
        let mut pending = self.0.pending.take();
        pending.iter().for_each(Animation::run_pending_task);
        pending.retain(Animation::is_pending);
        self.0.pending.borrow_mut().extend(pending);
    }

    /// Each animation holds the registry, so this must let go of them.
    pub(super) fn clear(&self) {
        drop((self.0.listed.take(), self.0.pending.take(), self.0.signals.take()));
    }
}

/// <https://drafts.csswg.org/web-animations-1/#replaceable-animation>
fn is_replaceable(animation: &Animation) -> bool {
    animation.owner().is_none()
        && animation.play_state() == PlayState::Finished
        && animation.replace_state() != ReplaceState::Removed
        && animation.timeline_time().is_some()
        && animation.effect().is_some_and(|it| it.progress().is_some())
}

/// Takes animations in composite order.
///
/// <https://drafts.csswg.org/web-animations-1/#removing-replaced-animations>
fn remove_replaced(animations: &[Animation]) {
    let (mut covered, mut replaced) = (FxHashSet::default(), Vec::new());
    for animation in animations.iter().rev().filter(|it| is_replaceable(it)) {
        let Some((effect, target)) = animation.effect().zip(animation.target()) else { continue };
        let style = effect.0.computed.borrow().as_ref().map(|it| it.base.clone());
        let known = covered.len();
        covered.extend(effect.properties(style.as_ref()).into_iter().map(|it| (target, it)));
        if covered.len() == known && animation.replace_state() == ReplaceState::Active {
            replaced.push(animation);
        }
    }
    replaced.into_iter().rev().for_each(|it| it.tell(Notice::RemovalDue));
}
