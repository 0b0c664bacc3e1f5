//! One turn of the loop of a window, a worker or a worklet.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model>

use std::time::Duration;

use jsloop_event_loop::{FrameEffect, Step, Work};

use super::callbacks::{invoke_idle_callback, run_frame_callback, run_timer};
use crate::agent::steering::describe_surroundings;
use crate::agent::{Scope, Turn, Wait};

/// What a kind of global adds to a turn.
pub(crate) struct TurnSteps {
    pub(crate) frame_effect: fn(&mut Scope) -> FrameEffect,
    pub(crate) render: fn(&mut Scope, Duration),
    /// Follows each task's microtasks.
    pub(crate) after_task: fn(&mut Scope),
    /// For when nothing is pending. It takes the time of the next repaint.
    pub(crate) when_done: fn(&mut Scope, Option<Duration>) -> Turn,
}

impl TurnSteps {
    pub(crate) const WITHOUT_A_DOCUMENT: Self = Self {
        frame_effect: |_| FrameEffect::None,
        render: |scope, time| while run_frame_callback(scope, time) {},
        after_task: |_| {},
        when_done: |_, _| Turn::Wait(Wait::OtherAgents),
    };
}

pub(crate) fn take_turn(scope: &mut Scope, steps: &TurnSteps) -> Turn {
    describe_surroundings(scope, steps.frame_effect);
    let step = scope.events().next(scope.now(), &mut **scope.agent.policy.borrow_mut());
    let work = match step {
        Step::Run(work) => work,
        Step::WaitUntil(time) => return Turn::Wait(Wait::Time(time)),
        Step::WaitForIo => return Turn::Wait(Wait::Io),
        Step::Done { repaint_at } => return (steps.when_done)(scope, repaint_at),
    };
    let turn = match work {
        Work::UpdateTheRendering { timestamp } if scope.realm.document().is_some() => {
            Turn::Frame(timestamp)
        }
        _ => Turn::Task,
    };
    scope.run_task(|scope| {
        match work {
            Work::Task(task) => task(scope),
            Work::Timer(callback) => run_timer(scope, &callback),
            Work::IdleCallback { callback, deadline, did_timeout } => {
                invoke_idle_callback(scope, &callback, deadline, did_timeout);
            }
            Work::UpdateTheRendering { timestamp } => (steps.render)(scope, timestamp),
        }
        scope.perform_a_microtask_checkpoint();
        (steps.after_task)(scope);
    });
    turn
}
