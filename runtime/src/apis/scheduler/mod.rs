//! <https://wicg.github.io/scheduling-apis/>

mod signals;
mod tasks;

use boa_engine::JsResult;
use jsloop_event_loop::TaskSource;

use self::signals::{TASK_CONTROLLER, TASK_PRIORITY_CHANGE_EVENT, TASK_SIGNAL};
use self::tasks::{SCHEDULER, Scheduler};
use crate::realm::api::Api;
use crate::realm::globals::replace;
use crate::realm::webidl::{Call, Given, attribute};

pub(crate) static API: Api = Api {
    interfaces: &[&SCHEDULER, &TASK_CONTROLLER, &TASK_PRIORITY_CHANGE_EVENT, &TASK_SIGNAL],
    members: &[&[attribute(
        "scheduler",
        |c| c.same_object(|c| Ok(c.create(&SCHEDULER, Scheduler).into())),
        replace,
    )]],
    ..Api::NONE
};

#[derive(Clone, Copy, Default, PartialEq)]
enum Priority {
    UserBlocking,
    #[default]
    UserVisible,
    Background,
}

/// What `postTask` queues, or what `yield` does.
#[derive(Clone, Copy)]
enum TaskKind {
    Posted,
    Continuation,
}

impl Priority {
    fn convert(given: &Given, c: &mut Call) -> JsResult<Self> {
        let all = [Self::UserBlocking, Self::UserVisible, Self::Background];
        given.enumeration(c, "TaskPriority", &all.map(|priority| (priority.name(), priority)))
    }

    fn name(self) -> &'static str {
        match self {
            Self::UserBlocking => "user-blocking",
            Self::UserVisible => "user-visible",
            Self::Background => "background",
        }
    }

    fn source(self, kind: TaskKind) -> TaskSource {
        match (self, kind) {
            (Self::UserBlocking, TaskKind::Continuation) => TaskSource::UserBlockingContinuation,
            (Self::UserBlocking, TaskKind::Posted) => TaskSource::UserBlocking,
            (Self::UserVisible, TaskKind::Continuation) => TaskSource::UserVisibleContinuation,
            (Self::UserVisible, TaskKind::Posted) => TaskSource::UserVisible,
            (Self::Background, TaskKind::Continuation) => TaskSource::BackgroundContinuation,
            (Self::Background, TaskKind::Posted) => TaskSource::Background,
        }
    }
}
