//! The procedures that play, pause, seek and end an animation.

use std::rc::{Rc, Weak};

use super::animation::{Animation, PendingTask, PlayState, ReplaceState, Timeline};
use super::effect::Effect;
use super::registry::Notice;

/// Why a procedure throws an `InvalidStateError`.
#[derive(Clone, Copy, Debug)]
pub struct InvalidState(pub &'static str);

impl Animation {
    /// <https://drafts.csswg.org/web-animations-1/#setting-the-timeline>
    pub fn set_timeline(&self, timeline: Option<Timeline>) {
        self.0.timeline.set(timeline);
        if self.start_time().is_some() {
            self.0.hold_time.set(None);
        }
        self.update_finished_state(false);
    }

    /// <https://drafts.csswg.org/web-animations-1/#setting-the-associated-effect>
    pub fn set_effect(&self, effect: Option<Effect>) {
        if effect == self.effect() {
            return;
        }
        if let Some(effect) = &effect {
            effect.animation().into_iter().for_each(|previous| previous.set_effect(None));
            effect.0.animation.replace(Rc::downgrade(&self.0));
        }
        if let Some(old) = self.0.effect.replace(effect) {
            old.0.animation.replace(Weak::new());
        }
        self.update_finished_state(false);
    }

    pub(super) fn effect_changed(&self) {
        self.update_finished_state(false);
    }

    fn apply_pending_playback_rate(&self) {
        self.0.pending_playback_rate.take().into_iter().for_each(|it| self.0.playback_rate.set(it));
    }

    /// The start time at which it would show `time` when its timeline shows `now`.
    fn start_time_for(&self, time: f64, now: f64) -> f64 {
        if self.playback_rate() == 0.0 { now } else { now - time / self.playback_rate() }
    }

    fn schedule(&self, task: PendingTask) {
        if self.0.pending_task.replace(Some(task)).is_none() {
            self.tell(Notice::ReadyReplaced);
            self.0.registry.add_pending(self);
        }
    }

    fn end_pending_task(&self) {
        if self.0.pending_task.take().is_some() {
            self.tell(Notice::ReadyResolved);
        }
    }

    /// <https://drafts.csswg.org/web-animations-1/#silently-set-the-current-time>
    fn silently_set_current_time(&self, time: f64) {
        let follows_timeline = self.0.hold_time.get().is_none()
            && self.start_time().is_some()
            && self.playback_rate() != 0.0;
        match self.timeline_time() {
            Some(now) if follows_timeline => {
                self.0.start_time.set(Some(self.start_time_for(time, now)))
            }
            Some(_) => self.0.hold_time.set(Some(time)),
            None => {
                self.0.hold_time.set(Some(time));
                self.0.start_time.set(None);
            }
        }
        self.0.previous_current_time.set(None);
    }

    /// <https://drafts.csswg.org/web-animations-1/#setting-the-current-time-of-an-animation>
    pub fn set_current_time(&self, time: f64) {
        self.silently_set_current_time(time);
        if self.0.pending_task.get() == Some(PendingTask::Pause) {
            self.0.hold_time.set(Some(time));
            self.apply_pending_playback_rate();
            self.0.start_time.set(None);
            self.end_pending_task();
        }
        self.update_finished_state(true);
    }

    /// <https://drafts.csswg.org/web-animations-1/#setting-the-start-time-of-an-animation>
    pub fn set_start_time(&self, time: Option<f64>) {
        if self.timeline_time().is_none() && time.is_some() {
            self.0.hold_time.set(None);
        }
        let previous = self.current_time();
        self.apply_pending_playback_rate();
        self.0.start_time.set(time);
        let moves = time.is_some() && self.playback_rate() != 0.0;
        self.0.hold_time.set(previous.filter(|_| !moves));
        self.end_pending_task();
        self.update_finished_state(true);
    }

    pub fn play(&self) -> Result<(), InvalidState> {
        let (rate, end) = (self.effective_playback_rate(), self.effect_end());
        let is_within = self.current_time().is_some_and(|time| match rate {
            0.0 => true,
            _ => (0.0..=end).contains(&time) && !self.is_at_limit(time, rate),
        });
        if !is_within && rate < 0.0 && end.is_infinite() {
            return Err(InvalidState(
                "Cannot play reversed Animation with infinite target effect end",
            ));
        }
        if !is_within {
            self.0.hold_time.set(Some(if rate < 0.0 { end } else { 0.0 }));
        }
        self.play_without_rewinding();
        Ok(())
    }

    /// <https://drafts.csswg.org/web-animations-1/#playing-an-animation-section>
    pub(super) fn play_without_rewinding(&self) {
        if self.current_time().is_none() && self.start_time().is_none() {
            self.0.hold_time.set(Some(0.0));
        }
        if self.0.hold_time.get().is_some() {
            self.0.start_time.set(None);
        } else if self.0.pending_task.get() != Some(PendingTask::Pause)
            && self.0.pending_playback_rate.get().is_none()
        {
            return;
        }
        self.0.has_told_of_finish.set(false);
        self.schedule(PendingTask::Play);
        self.update_finished_state(false);
    }

    /// <https://drafts.csswg.org/web-animations-1/#pausing-an-animation-section>
    pub fn pause(&self) -> Result<(), InvalidState> {
        if self.play_state() == PlayState::Paused {
            return Ok(());
        }
        if self.current_time().is_none() {
            let time = if self.playback_rate() < 0.0 { self.effect_end() } else { 0.0 };
            if time.is_infinite() {
                return Err(InvalidState(
                    "Cannot play reversed Animation with infinite target effect end",
                ));
            }
            self.0.hold_time.set(Some(time));
        }
        self.schedule(PendingTask::Pause);
        self.update_finished_state(false);
        Ok(())
    }

    /// Runs the pending play task or pause task, if the timeline is active.
    pub(super) fn run_pending_task(&self) {
        let Some((task, now)) = self.0.pending_task.get().zip(self.timeline_time()) else { return };
        let time = self.current_time();
        let changes_rate = self.0.pending_playback_rate.get().is_some();
        self.apply_pending_playback_rate();
        match (task, time) {
            (PendingTask::Pause, _) => {
                self.0.hold_time.set(time);
                self.0.start_time.set(None);
            }
            (PendingTask::Play, Some(time)) if changes_rate || self.0.hold_time.get().is_some() => {
                self.0.start_time.set(Some(self.start_time_for(time, now)));
                self.0.hold_time.set(Some(time).filter(|_| self.playback_rate() == 0.0));
            }
            (PendingTask::Play, _) => {}
        }
        self.end_pending_task();
        self.update_finished_state(false);
    }

    /// <https://drafts.csswg.org/web-animations-1/#finishing-an-animation-section>
    pub fn finish(&self) -> Result<(), InvalidState> {
        let rate = self.effective_playback_rate();
        if rate == 0.0 {
            return Err(InvalidState("Cannot finish Animation with a playbackRate of 0"));
        }
        let limit = if rate > 0.0 { self.effect_end() } else { 0.0 };
        if limit.is_infinite() {
            return Err(InvalidState("Cannot finish Animation with an infinite target effect end"));
        }
        self.apply_pending_playback_rate();
        self.silently_set_current_time(limit);
        if self.start_time().is_none() {
            self.0.start_time.set(self.timeline_time().map(|now| self.start_time_for(limit, now)));
        }
        if self.start_time().is_some() {
            self.0.hold_time.set(Some(limit));
            self.end_pending_task();
        }
        self.hold_at_limit(true);
        self.0.is_finish_notification_queued.set(!self.0.has_told_of_finish.get());
        self.notify_about_finishing();
        self.update_finished_state(true);
        Ok(())
    }

    /// <https://drafts.csswg.org/web-animations-1/#canceling-an-animation-section>
    pub fn cancel(&self) {
        let time = self.current_time();
        if self.play_state() != PlayState::Idle {
            if self.0.pending_task.take().is_some() {
                self.apply_pending_playback_rate();
                self.tell(Notice::ReadyRejected);
            }
            self.0.is_finish_notification_queued.set(false);
            self.0.has_resolved_finished.set(false);
            self.0.has_told_of_finish.set(false);
            self.tell(Notice::FinishedRejected);
            self.tell_event("cancel", None);
        }
        self.0.hold_time.set(None);
        self.0.start_time.set(None);
        self.0.registry.note_change(self);
        self.queue_css_events(time);
    }

    /// <https://drafts.csswg.org/web-animations-1/#setting-the-playback-rate-of-an-animation>
    pub fn set_playback_rate(&self, rate: f64) {
        self.0.pending_playback_rate.set(None);
        let time = self.current_time();
        self.0.playback_rate.set(rate);
        time.into_iter().for_each(|time| self.set_current_time(time));
    }

    /// <https://drafts.csswg.org/web-animations-1/#seamlessly-updating-the-playback-rate-of-an-animation>
    pub fn update_playback_rate(&self, rate: f64) {
        let previous_state = self.play_state();
        self.0.pending_playback_rate.set(Some(rate));
        match previous_state {
            _ if self.is_pending() => self.0.registry.note_change(self),
            PlayState::Running if self.current_time().is_some() => self.play_without_rewinding(),
            PlayState::Finished => {
                let times = self.unheld_time().zip(self.timeline_time());
                self.apply_pending_playback_rate();
                self.0.start_time.set(times.map(|(time, now)| self.start_time_for(time, now)));
                self.update_finished_state(false);
            }
            _ => {
                self.apply_pending_playback_rate();
                self.0.registry.note_change(self);
            }
        }
    }

    /// <https://drafts.csswg.org/web-animations-1/#reversing-an-animation-section>
    pub fn reverse(&self) -> Result<(), InvalidState> {
        if self.timeline_time().is_none() {
            return Err(InvalidState("Cannot reverse an animation with no active timeline"));
        }
        let reversed = 0.0 - self.effective_playback_rate();
        let original = self.0.pending_playback_rate.replace(Some(reversed));
        self.play().inspect_err(|_| self.0.pending_playback_rate.set(original))
    }

    pub fn persist(&self) {
        self.0.replace_state.set(ReplaceState::Persisted);
        self.0.registry.note_change(self);
    }

    /// The answer to [`Notice::RemovalDue`].
    pub fn remove(&self) {
        if self.replace_state() == ReplaceState::Active {
            self.0.replace_state.set(ReplaceState::Removed);
            self.0.registry.note_change(self);
            self.tell_event("remove", self.current_time());
        }
    }

    fn tell_event(&self, kind: &'static str, current_time: Option<f64>) {
        self.tell(Notice::Event { kind, current_time, timeline_time: self.timeline_time() });
    }

    /// Stops the current time at the end that it has reached, or lets it go on from there.
    fn hold_at_limit(&self, did_seek: bool) {
        let time = if did_seek { self.current_time() } else { self.unheld_time() };
        let (rate, hold_time) = (self.playback_rate(), &self.0.hold_time);
        let previous = self.0.previous_current_time.get();
        match time.filter(|_| self.start_time().is_some() && !self.is_pending()) {
            Some(time) if self.is_at_limit(time, rate) => hold_time.set(Some(match rate {
                _ if did_seek => time,
                0.0.. => previous.unwrap_or(0.0).max(self.effect_end()),
                _ => previous.unwrap_or(0.0).min(0.0),
            })),
            Some(_) if rate != 0.0 => {
                let Some(now) = self.timeline_time() else { return };
                if let Some(held) = hold_time.take().filter(|_| did_seek) {
                    self.0.start_time.set(Some(self.start_time_for(held, now)));
                }
            }
            _ => {}
        }
    }

    /// <https://drafts.csswg.org/web-animations-1/#updating-the-finished-state>
    pub(super) fn update_finished_state(&self, did_seek: bool) {
        self.hold_at_limit(did_seek);
        self.0.previous_current_time.set(self.current_time());
        self.0.registry.note_change(self);
        if self.play_state() != PlayState::Finished {
            self.0.is_finish_notification_queued.set(false);
            self.0.has_told_of_finish.set(false);
            if self.0.has_resolved_finished.take() {
                self.tell(Notice::FinishedReplaced);
            }
        } else if !self.0.has_told_of_finish.get()
            && !self.0.is_finish_notification_queued.replace(true)
        {
            match self.0.is_exposed.get() {
                true => self.tell(Notice::FinishDue),
                false => self.notify_about_finishing(),
            }
        }
    }

    /// The answer to [`Notice::FinishDue`].
    ///
    /// <https://drafts.csswg.org/web-animations-1/#finish-notification-steps>
    pub fn notify_about_finishing(&self) {
        if !self.0.is_finish_notification_queued.take() || self.play_state() != PlayState::Finished
        {
            return;
        }
        self.0.has_resolved_finished.set(true);
        self.0.has_told_of_finish.set(true);
        // Deviation: as in Chromium, one that finishes before its first frame is ready at once.
        self.run_pending_task();
        self.tell(Notice::FinishedResolved);
        self.tell_event("finish", self.current_time());
    }
}
