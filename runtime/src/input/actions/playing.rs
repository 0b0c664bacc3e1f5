//! Carries out the user's [`Actions`](super::Actions), a step at a time.

use std::time::Duration;

use jsloop_event_loop::{Kind, TaskSource, Wait};
use jsloop_render::canvas::Point;

use super::Step;
use crate::host::Scope;
use crate::{Input, Level};

/// Between the steps of one action, so that other tasks get their turns as they would for a person.
const STEP_TIME: Duration = Duration::from_millis(1);
/// How long an action waits for its element to appear, or to be uncovered.
const PATIENCE: Duration = Duration::from_secs(5);

impl Scope<'_> {
    pub(crate) fn start_actions(&self) {
        self.queue_next_step(Duration::ZERO, Duration::ZERO);
    }

    fn queue_next_step(&self, delay: Duration, waited: Duration) {
        let actions = self.host.session.actions.borrow();
        self.host.session.gauge.read().input_line = actions.next_line_that_acts();
        if actions.has_steps() {
            self.queue_task_after(
                delay,
                "`--input` step",
                TaskSource::UserInteraction,
                move |scope| scope.take_step(waited),
            );
        }
    }

    fn take_step(&mut self, waited: Duration) {
        let Some((line, step)) = self.host.session.actions.borrow_mut().take_step() else {
            return;
        };
        let frame = self.events().refresh_interval();
        let delay = match step {
            Step::Wait(time) => time,
            Step::AwaitFrame => frame,
            Step::Input(input) => {
                self.queue_input(input);
                STEP_TIME
            }
            Step::PointAt(ref selectors, ref text) => match self.aim_at(selectors) {
                Ok(Point { x, y }) => {
                    self.queue_input(Input::MouseMoved { x, y });
                    STEP_TIME
                }
                Err(_) if waited < PATIENCE => {
                    self.host.session.actions.borrow_mut().put_back(line, step);
                    return self.queue_next_step(frame, waited + frame);
                }
                Err(problem) => {
                    let seconds = PATIENCE.as_secs();
                    return self
                        .fail_input(line, &format!("after {seconds} s, '{text}' {problem}"));
                }
            },
        };
        self.queue_next_step(delay, Duration::ZERO);
    }

    fn fail_input(&self, line: usize, problem: &str) {
        let session = &self.host.session;
        session.actions.take();
        session.gauge.read().input_line = Some(line);
        self.print(Level::Uncaught, &format!("The input stopped at line {line}: {problem}"));
    }

    /// A run that has not done what it was asked to do has not passed.
    pub(crate) fn report_actions_left(&self) {
        let is_queued_input = |(activity, wait): (jsloop_event_loop::Activity, Wait)| {
            activity.kind == Kind::Task(TaskSource::UserInteraction) && wait == Wait::Turn
        };
        let has_queued_input = self.events().pending().any(is_queued_input);
        let (undone, unasked) = {
            let actions = self.host.session.actions.borrow();
            let undelivered = actions.line_just_acted().filter(|_| has_queued_input);
            (undelivered.or(actions.next_line_that_acts()), actions.next_line_that_answers())
        };
        match (undone, unasked) {
            (Some(line), _) => self.fail_input(line, "the run ended first"),
            (None, Some(line)) => {
                self.fail_input(line, "no `confirm` or `prompt` came to take that answer")
            }
            (None, None) => {}
        }
    }
}
