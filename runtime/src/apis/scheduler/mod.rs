//! <https://wicg.github.io/scheduling-apis/>

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use jsloop_event_loop::{ActivityId, Kind, TaskSource};

use crate::dom::event::{EVENT, event_interface, field, fields};
use crate::html::scripting::steps::task_source_argument;
use crate::realm::api::{Api, Script};
use crate::realm::webidl::{Interface, method};

pub(crate) static API: Api = Api {
    interfaces: &[&TASK_PRIORITY_CHANGE_EVENT],
    scripts: &[Script {
        text: include_str!("scheduler.js"),
        globals: "scheduler TaskController TaskSignal",
        internal: "",
    }],
    host: &[&[
        method("moveTask", 2, |c| {
            let (id, source) = (ActivityId(c.double(0)? as u64), task_source_argument(c, 1)?);
            c.events().move_task(id, source);
            c.ret(())
        }),
        method("isInIdleCallback", 0, |c| {
            let kind = c.events().current().map(|it| it.kind);
            c.ret(kind == Some(Kind::Task(TaskSource::Idle)))
        }),
        method("isPendingPromise", 1, |c| {
            let promise = c.arg(0).as_object().and_then(|it| JsPromise::from_object(it).ok());
            c.ret(promise.is_some_and(|it| it.state() == PromiseState::Pending))
        }),
    ]],
    ..Api::NONE
};

static TASK_PRIORITY_CHANGE_EVENT: Interface = event_interface(
    "TaskPriorityChangeEvent",
    &EVENT,
    &[&[field("previousPriority", fields::STRING)]],
);
