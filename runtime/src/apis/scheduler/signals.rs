//! <https://wicg.github.io/scheduling-apis/#sec-controlling-tasks>

use std::collections::BTreeMap;

use boa_engine::{JsResult, JsString};
use boa_gc::{Finalize, Trace};
use jsloop_event_loop::ActivityId;

use super::{Priority, TaskKind};
use crate::dom::abort::{ABORT_CONTROLLER, ABORT_SIGNAL, Controller, Signal, signals_argument};
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::{EVENT, event_interface, field, fields};
use crate::html::scripting::event_handlers::handler;
use crate::realm::target_state::TargetWith;
use crate::realm::webidl::{Call, Given, Interface, Outcome, getter, method, static_method};

pub(super) type TaskSignal = TargetWith<PriorityState>;

#[derive(Trace, Finalize)]
pub(super) struct PriorityState {
    #[unsafe_ignore_trace]
    pub(super) priority: Priority,
    /// The pending tasks that take their priority from it.
    #[unsafe_ignore_trace]
    pub(super) tasks: BTreeMap<ActivityId, TaskKind>,
    is_changing: bool,
    set_by: SetBy,
    dependents: Vec<TaskSignal>,
}

/// What changes a signal's priority.
#[derive(Clone, Trace, Finalize)]
enum SetBy {
    Controller,
    /// A signal that has a controller.
    Source(TaskSignal),
    Nothing,
}

pub(super) static TASK_CONTROLLER: Interface =
    Interface::new("TaskController", &[&[method("setPriority", 1, set_priority)]])
        .extends(&ABORT_CONTROLLER)
        .constructor(0, |c| {
            let init = c.given(0).dictionary(c, "TaskControllerInit")?;
            let priority = init.read(c, "priority", Priority::convert)?.unwrap_or_default();
            let signal = Signal::new(c, &TASK_SIGNAL);
            give_priority(&signal, priority, SetBy::Controller);
            c.construct(Controller(signal)).map(Into::into)
        });

pub(super) static TASK_SIGNAL: Interface = Interface::new(
    "TaskSignal",
    &[&[
        getter("priority", |c| {
            let priority = TaskSignal::this(c)?.state().priority;
            c.ret(priority.name())
        }),
        handler("onprioritychange"),
        static_method("any", 1, any),
    ]],
)
.extends(&ABORT_SIGNAL);

pub(super) static TASK_PRIORITY_CHANGE_EVENT: Interface = event_interface(
    "TaskPriorityChangeEvent",
    &EVENT,
    &[&[field("previousPriority", fields::STRING)]],
);

fn give_priority(signal: &Signal, priority: Priority, set_by: SetBy) {
    let signal = signal.extend(PriorityState {
        priority,
        tasks: BTreeMap::new(),
        is_changing: false,
        set_by: set_by.clone(),
        dependents: Vec::new(),
    });
    if let SetBy::Source(source) = &set_by {
        source.state_mut().dependents.push(signal);
    }
}

/// <https://wicg.github.io/scheduling-apis/#create-a-dependent-task-signal>
fn any(c: &mut Call) -> Outcome {
    let signals = signals_argument(c)?;
    let init = c.given(1).dictionary(c, "TaskSignalAnyInit")?;
    let given = init.read(c, "priority", priority_or_signal)?;
    let (priority, set_by) = given.unwrap_or((Priority::default(), SetBy::Nothing));
    let dependent = Signal::dependent(c, &TASK_SIGNAL, &signals);
    give_priority(&dependent, priority, set_by);
    Ok(dependent.value())
}

fn priority_or_signal(given: &Given, c: &mut Call) -> JsResult<(Priority, SetBy)> {
    let Some(signal) = TaskSignal::of(&given.value) else {
        return Ok((Priority::convert(given, c)?, SetBy::Nothing));
    };
    let state = signal.state();
    let set_by = match &state.set_by {
        SetBy::Controller => SetBy::Source(signal.clone()),
        other => other.clone(),
    };
    Ok((state.priority, set_by))
}

fn set_priority(c: &mut Call) -> Outcome {
    let signal = c.this::<Controller>()?.borrow().data().0.value();
    let signal = TaskSignal::of(&signal).ok_or_else(|| c.wrong_this())?;
    let priority = Priority::convert(&c.given(0), c)?;
    if signal.state().is_changing {
        let problem = "Cannot change priority when a prioritychange event is in progress";
        return Err(c.exception("NotAllowedError", problem));
    }
    change_priority(c, &signal, priority);
    c.ret(())
}

/// <https://wicg.github.io/scheduling-apis/#tasksignal-signal-priority-change>
fn change_priority(c: &mut Call, signal: &TaskSignal, priority: Priority) {
    let previous = std::mem::replace(&mut signal.state_mut().priority, priority);
    if previous == priority {
        return;
    }
    signal.state_mut().is_changing = true;
    for (&task, &kind) in &signal.state().tasks {
        c.events().move_task(task, priority.source(kind));
    }
    signal.in_realm(c, |scope| {
        let fields = [("previousPriority", JsString::from(previous.name()).into())];
        let event =
            new_event(scope, &TASK_PRIORITY_CHANGE_EVENT, "prioritychange", Flags::NONE, fields);
        dispatch(scope, &event, signal.object());
    });
    let dependents = signal.state().dependents.clone();
    dependents.iter().for_each(|dependent| change_priority(c, dependent, priority));
    signal.state_mut().is_changing = false;
}
