//! <https://wicg.github.io/scheduling-apis/#sec-scheduling-tasks>

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::{JsFunction, JsPromise};
use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::{Exception, continuation_state};
use jsloop_event_loop::ActivityId;

use super::signals::TaskSignal;
use super::{Priority, TaskKind};
use crate::agent::Scope;
use crate::dom::abort::{AbortAlgorithm, AlgorithmId, Signal};
use crate::html::scripting::callbacks::BegunWhenIdle;
use crate::realm::webidl::{Call, Interface, Outcome, promise_method, type_error};

#[derive(Trace, Finalize, JsData)]
pub(super) struct Scheduler;

pub(super) static SCHEDULER: Interface = Interface::new(
    "Scheduler",
    &[&[promise_method("postTask", 1, post_task), promise_method("yield", 0, yield_to_others)]],
);

/// <https://wicg.github.io/scheduling-apis/#scheduling-state>
#[derive(Clone, Default, Trace, Finalize, JsData)]
struct SchedulingState {
    signal: Option<Signal>,
    /// It overrides the signal's.
    #[unsafe_ignore_trace]
    priority: Option<Priority>,
}

impl SchedulingState {
    fn followed_signal(&self) -> Option<TaskSignal> {
        TaskSignal::of(&self.signal.as_ref().filter(|_| self.priority.is_none())?.value())
    }

    /// That of the `postTask` or idle callback from which the running script goes on.
    fn inherited(scope: &Scope) -> Self {
        match continuation_state(scope.js) {
            Some(state) if state.is::<BegunWhenIdle>() => {
                Self { signal: None, priority: Some(Priority::Background) }
            }
            Some(state) => state.downcast_ref::<Self>().as_deref().cloned().unwrap_or_default(),
            None => Self::default(),
        }
    }

    /// The default state is as good as none, which costs promises nothing.
    fn to_inherit(&self) -> Option<JsObject> {
        let matters =
            self.signal.is_some() || self.priority.unwrap_or_default() != Priority::default();
        matters.then(|| JsObject::from_proto_and_data(None, self.clone()))
    }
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
    let state = SchedulingState::inherited(c);
    Ok(schedule(c, state, Duration::ZERO, None).into())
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

fn run(scope: &mut Scope, task: &ScheduledTask) {
    if let Some((signal, activity)) = task.state.followed_signal().zip(scope.events().current()) {
        signal.state_mut().tasks.remove(&activity.id);
    }
    let state = task.callback.as_ref().and_then(|_| task.state.to_inherit());
    let outcome = match task.callback.clone() {
        Some(callback) => {
            scope.with_continuation_state(state.clone(), |scope| call(scope, callback))
        }
        None => Ok(JsValue::undefined()),
    };
    // As in Chromium, the callback's microtasks run before its promise is settled.
    scope.perform_a_microtask_checkpoint();
    if let Some((signal, id)) = task.state.signal.as_ref().zip(task.abort_algorithm.get()) {
        signal.remove(id);
    }
    let (settle, value) = match outcome {
        Ok(result) => (task.settle.resolve.clone(), result),
        Err(reason) => (task.settle.reject.clone(), reason),
    };
    scope.with_continuation_state(state, |scope| {
        scope.run_script(move |js| settle.call(&JsValue::undefined(), &[value], js))
    });
}

/// Returns what the callback throws, and does not report it.
fn call(scope: &mut Scope, callback: JsObject) -> Result<JsValue, JsValue> {
    let outcome = scope.run_script(move |js| {
        let outcome = callback.call(&JsValue::undefined(), &[], js);
        Ok(outcome.map_err(|error| Exception::new(js, error).value))
    });
    outcome.unwrap_or(Ok(JsValue::undefined()))
}
