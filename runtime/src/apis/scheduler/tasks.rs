//! <https://wicg.github.io/scheduling-apis/#sec-scheduling-tasks>

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use boa_engine::builtins::promise::{PromiseState, ResolvingFunctions};
use boa_engine::object::builtins::{JsFunction, JsPromise};
use boa_engine::{Context, JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::Exception;
use jsloop_event_loop::{ActivityId, Kind, TaskSource};

use super::signals::TaskSignal;
use super::{Priority, TaskKind};
use crate::agent::Scope;
use crate::dom::abort::{AbortAlgorithm, AlgorithmId, Signal};
use crate::realm::webidl::{Call, Interface, Outcome, promise_method, type_error};

#[derive(Trace, Finalize, JsData)]
pub(super) struct Scheduler;

pub(super) static SCHEDULER: Interface = Interface::new(
    "Scheduler",
    &[&[promise_method("postTask", 1, post_task), promise_method("yield", 0, yield_to_others)]],
);

/// <https://wicg.github.io/scheduling-apis/#scheduling-state>
#[derive(Clone, Default)]
struct SchedulingState {
    signal: Option<Signal>,
    /// It overrides the signal's.
    priority: Option<Priority>,
}

impl SchedulingState {
    fn followed_signal(&self) -> Option<TaskSignal> {
        TaskSignal::of(&self.signal.as_ref().filter(|_| self.priority.is_none())?.value())
    }

    fn is_default(&self) -> bool {
        self.signal.is_none() && self.priority.unwrap_or_default() == Priority::default()
    }
}

/// What `yield` goes by.
#[derive(Default)]
struct Inheritance {
    /// That of the running task, through its microtasks.
    running: Option<SchedulingState>,
    /// What callbacks with a priority or a signal have returned. Each may be waiting to go on.
    unfinished: Vec<JsPromise>,
}

struct ScheduledTask {
    state: SchedulingState,
    /// A continuation has none.
    callback: Option<JsObject>,
    settle: ResolvingFunctions,
    abort_algorithm: Cell<Option<AlgorithmId>>,
}

#[derive(Trace, Finalize)]
struct CancelTask {
    #[unsafe_ignore_trace]
    id: ActivityId,
    followed: Option<TaskSignal>,
    reject: JsFunction,
}

impl AbortAlgorithm for CancelTask {
    fn run(&self, scope: &mut Scope, reason: &JsValue) {
        scope.events().cancel_task(self.id);
        if let Some(signal) = &self.followed {
            signal.state_mut().tasks.remove(&self.id);
        }
        let (reject, reason) = (self.reject.clone(), reason.clone());
        scope.without_checkpoints(|scope| {
            scope.run_script(move |js| reject.call(&JsValue::undefined(), &[reason], js))
        });
    }
}

fn check_this(c: &Call) -> JsResult<()> {
    let refusal = |_| type_error(format!("{}Illegal invocation", c.preamble()));
    c.this::<Scheduler>().map(drop).map_err(refusal)
}

/// <https://wicg.github.io/scheduling-apis/#schedule-a-posttask-task>
fn post_task(c: &mut Call) -> Outcome {
    check_this(c)?;
    let callback = c.function(0)?;
    let options = c.given(1).dictionary(c, "SchedulerPostTaskOptions")?;
    let delay = options.read(c, "delay", |delay, c| delay.enforced_u64(c))?.unwrap_or(0);
    let priority = options.read(c, "priority", Priority::convert)?;
    let signal = options.read(c, "signal", Signal::convert)?;
    let state = SchedulingState { signal, priority };
    Ok(schedule(c, state, Duration::from_millis(delay), Some(callback)).into())
}

/// <https://wicg.github.io/scheduling-apis/#schedule-a-yield-continuation>
fn yield_to_others(c: &mut Call) -> Outcome {
    check_this(c)?;
    let running = c.state::<Inheritance>().running.clone();
    let state = running.unwrap_or_else(|| state_outside_own_tasks(c));
    Ok(schedule(c, state, Duration::ZERO, None).into())
}

fn state_outside_own_tasks(scope: &Scope) -> SchedulingState {
    // Nothing tells us which callback an `await` in a later task belongs to.
    if scope.state::<Inheritance>().unfinished.iter().any(is_pending) {
        scope.note_lack(
            "scheduler.yield to inherit a task's priority or signal across another task",
        );
    }
    let kind = scope.events().current().map(|activity| activity.kind);
    let is_idle = kind == Some(Kind::Task(TaskSource::Idle));
    SchedulingState { signal: None, priority: is_idle.then_some(Priority::Background) }
}

fn is_pending(promise: &JsPromise) -> bool {
    promise.state() == PromiseState::Pending
}

fn schedule(
    scope: &mut Scope,
    state: SchedulingState,
    delay: Duration,
    callback: Option<JsObject>,
) -> JsPromise {
    let (kind, name) = match callback {
        Some(_) => (TaskKind::Posted, "`scheduler.postTask` task"),
        None => (TaskKind::Continuation, "`scheduler.yield` continuation"),
    };
    let followed = state.followed_signal();
    let priority = followed.as_ref().map(|signal| signal.state().priority).or(state.priority);
    let source = priority.unwrap_or_default().source(kind);
    let (promise, settle) = JsPromise::new_pending(scope.js);
    let task = Rc::new(ScheduledTask { state, callback, settle, abort_algorithm: Cell::new(None) });
    let queued = task.clone();
    let id = scope.queue_task_after(delay, name, source, move |scope| run(scope, &queued));
    if let Some(signal) = &followed {
        signal.state_mut().tasks.insert(id, kind);
    }
    if let Some(signal) = &task.state.signal {
        let cancel = CancelTask { id, followed, reject: task.settle.reject.clone() };
        match signal.reason() {
            Some(reason) => cancel.run(scope, &reason),
            None => task.abort_algorithm.set(signal.add(cancel)),
        }
    }
    promise
}

fn run(scope: &mut Scope, task: &Rc<ScheduledTask>) {
    if let Some((signal, activity)) = task.state.followed_signal().zip(scope.events().current()) {
        signal.state_mut().tasks.remove(&activity.id);
    }
    scope.state::<Inheritance>().running = Some(task.state.clone());
    let running = task.clone();
    scope.run_script(move |js| call_and_settle(js, &running));
    scope.state::<Inheritance>().running = None;
    if let Some((signal, id)) = task.state.signal.as_ref().zip(task.abort_algorithm.get()) {
        signal.remove(id);
    }
}

/// The promise is settled before the callback's microtasks run.
fn call_and_settle(js: &mut Context, task: &ScheduledTask) -> Outcome {
    let this = JsValue::undefined();
    let outcome = match &task.callback {
        Some(callback) => callback.call(&this, &[], js),
        None => Ok(JsValue::undefined()),
    };
    match outcome {
        Ok(result) => {
            if !task.state.is_default() {
                note_unfinished(&Scope::new(js), &result);
            }
            task.settle.resolve.call(&this, &[result], js)
        }
        Err(error) => {
            let reason = Exception::new(js, error).value;
            task.settle.reject.call(&this, &[reason], js)
        }
    }
}

fn note_unfinished(scope: &Scope, result: &JsValue) {
    let unfinished = &mut scope.state::<Inheritance>().unfinished;
    unfinished.extend(result.as_object().and_then(|object| JsPromise::from_object(object).ok()));
    unfinished.retain(is_pending);
}
