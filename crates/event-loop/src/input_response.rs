//! After a click or a key, the frame that shows its result comes first.
//!
//! This is Chromium's choice, and no rule of the standard. So a loop that has slack still offers
//! the tasks that are held back.

use std::time::Duration;

use crate::{Candidate, EventLoop, Payloads, TaskSource};

/// Tasks wait no longer than this for the frame.
const LONGEST_HOLD: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(crate) struct InputResponse {
    is_input_queued: bool,
    /// Whether there has been no frame since the last input.
    pub(crate) is_owed: bool,
    /// Set only if a frame was wanted by the end of the input's task.
    hold_ends: Option<Duration>,
}

impl InputResponse {
    pub(crate) fn frame_started(&mut self) {
        (self.is_owed, self.hold_ends) = (false, None);
    }
}

impl<P: Payloads> EventLoop<P> {
    /// Says that the user interaction task which was just queued is to be answered by a frame. If
    /// one is wanted once that task has run, all tasks but further input wait for it.
    pub fn put_frame_first_after_input(&mut self) {
        self.input_response.is_input_queued = true;
    }

    /// Whether some task could run, were it not for a frame that has yet to answer an input.
    pub fn has_held_tasks(&mut self, now: Duration) -> bool {
        self.hold_ends(now).is_some() && self.runnable().iter().any(can_be_held)
    }

    pub(crate) fn note_handled_input(&mut self, now: Duration) {
        let response = &mut self.input_response;
        if response.is_input_queued && self.queues.of(TaskSource::UserInteraction).next().is_none()
        {
            (response.is_input_queued, response.is_owed) = (false, true);
            response.hold_ends = self.frames.due().map(|_| now + LONGEST_HOLD);
        }
    }

    /// `None` unless tasks are being held back.
    pub(crate) fn hold_ends(&self, now: Duration) -> Option<Duration> {
        self.input_response.hold_ends.filter(|end| now < *end && self.frames.due().is_some())
    }

    /// The oldest task of each source that is not held back.
    pub(crate) fn eligible(&mut self, now: Duration) -> Vec<Candidate> {
        let mut candidates = self.runnable();
        if self.hold_ends(now).is_some() {
            candidates.retain(|task| !can_be_held(task));
        }
        candidates
    }
}

fn can_be_held(task: &Candidate) -> bool {
    !matches!(task.source, TaskSource::UserInteraction | TaskSource::Rendering)
}
