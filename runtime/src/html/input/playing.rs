//! Carries out the user's [`Actions`](crate::Actions), a step at a time.

use std::time::Duration;

use jsloop_dom::Selectors;
use jsloop_event_loop::{Kind, TaskSource, Wait};
use jsloop_render::canvas::Point;

use super::aiming::aim_at;
use super::deeds::do_deed;
use super::mouse::mouse;
use super::queue_input;
use crate::agent::Scope;
use crate::agent::steering::note_inert_task;
use crate::agent::trace::Name;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::tab::Tab;
use crate::outside::actions::{Deed, Step};
use crate::outside::output::Level;
use crate::outside::remote::Input;

/// Between the steps of one action, so that other tasks get their turns as they would for a person.
const STEP_TIME: Duration = Duration::from_millis(1);
/// The steps of a click take no longer than this.
const CLICK_TIME: Duration = Duration::from_millis(3);
/// How long an action waits for its element to appear, or to be uncovered.
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) fn start_actions(scope: &Scope) {
    if Navigable::of(scope).is_the_page() {
        queue_next_step(scope, Duration::ZERO, Duration::ZERO);
    }
}

fn queue_next_step(scope: &Scope, delay: Duration, waited: Duration) {
    let tab = Tab::of(scope);
    let actions = tab.actions.borrow();
    scope.agent.session.gauge.read().input_line = actions.next_line_that_acts();
    if let Some(name) = actions.next_name() {
        scope.queue_task_after(
            delay,
            Name::Action(name.into()),
            TaskSource::UserInteraction,
            move |scope| take_step(scope, waited),
        );
    }
}

fn take_step(scope: &mut Scope, waited: Duration) {
    let Some((line, step)) = Tab::of(scope).actions.borrow_mut().take_step() else {
        return;
    };
    if !matches!(step, Step::AtElement(..)) {
        note_inert_task(scope);
    }
    let frame = scope.events().refresh_interval();
    let delay = match step {
        Step::Wait(time) => time,
        Step::AwaitFrame => frame + wait_for_clear_run(scope),
        // Nobody types so fast that the tasks of one key are still waiting at the next.
        Step::Input(Input::KeyDown(_) | Input::Text(_))
            if scope.events().has_held_tasks(scope.now()) =>
        {
            Tab::of(scope).actions.borrow_mut().put_back(line, step);
            STEP_TIME + scope.events().until_opportunity(scope.now())
        }
        Step::Input(input) => {
            act(scope, input);
            STEP_TIME
        }
        Step::AtElement(ref selectors, ref text, ref deed) => {
            match reach(scope, selectors, deed.as_ref()) {
                Ok(()) => STEP_TIME,
                Err(_) if waited < PATIENCE => {
                    Tab::of(scope).actions.borrow_mut().put_back(line, step);
                    // A load that `explore` holds back may bring the element.
                    let is_held_up = scope.events().wait_patiently();
                    return queue_next_step(
                        scope,
                        frame,
                        if is_held_up { waited } else { waited + frame },
                    );
                }
                Err(problem) => {
                    let seconds = PATIENCE.as_secs();
                    return fail_input(
                        scope,
                        line,
                        &format!("after {seconds} s, '{text}' {problem}"),
                    );
                }
            }
        }
    };
    queue_next_step(scope, delay, Duration::ZERO);
}

fn reach(scope: &mut Scope, path: &[Selectors], deed: Option<&Deed>) -> Result<(), String> {
    if let Some(deed) = deed {
        return do_deed(scope, path, deed);
    }
    let Point { x, y } = aim_at(scope, path)?;
    // Two clicks are not a double click, however fast they come.
    scope.for_each_realm(|scope| mouse(scope).forget_last_press());
    act(scope, Input::MouseMoved { x, y });
    Ok(())
}

/// A browser's driver sends the steps of a click together, so a frame seldom falls among them.
fn wait_for_clear_run(scope: &Scope) -> Duration {
    match scope.events().until_opportunity(scope.now()) {
        time if time < CLICK_TIME => time + STEP_TIME,
        _ => Duration::ZERO,
    }
}

fn act(scope: &Scope, input: Input) {
    // Chromium delivers these as a frame begins, so no task comes between. A real mouse moves
    // too often for tasks to wait after each move.
    if matches!(input, Input::MouseMoved { .. } | Input::Wheel { .. }) {
        scope.events().put_frame_first_after_input();
    }
    queue_input(scope, input);
}

fn fail_input(scope: &Scope, line: usize, problem: &str) {
    Tab::of(scope).actions.take();
    scope.agent.session.gauge.read().input_line = Some(line);
    scope.print(Level::Uncaught, &format!("The input stopped at line {line}: {problem}"));
}

/// A run that has not done what it was asked to do has not passed.
pub(crate) fn report_actions_left(scope: &Scope) {
    let is_queued_input = |(activity, wait): (jsloop_event_loop::Activity, Wait)| {
        activity.kind == Kind::Task(TaskSource::UserInteraction) && wait == Wait::Turn
    };
    let has_queued_input = scope.events().pending().any(is_queued_input);
    let (undone, unasked) = {
        let tab = Tab::of(scope);
        let actions = tab.actions.borrow();
        let undelivered = actions.line_just_acted().filter(|_| has_queued_input);
        (undelivered.or(actions.next_line_that_acts()), actions.next_line_that_answers())
    };
    match (undone, unasked) {
        (Some(line), _) => fail_input(scope, line, "the run ended first"),
        (None, Some(line)) => {
            fail_input(scope, line, "no `confirm` or `prompt` came to take that answer")
        }
        (None, None) => {}
    }
}
