//! A value of the host's that follows script through promises. A callback runs with the value that
//! was current when it was handed to its promise, whoever settles that promise.
//!
//! <https://wicg.github.io/scheduling-apis/#sec-patches-html-hostmakejobcallback>

use std::cell::RefCell;

use boa_engine::job::JobCallback;
use boa_engine::{Context, JsData, JsObject};
use boa_gc::{Finalize, Trace};

use crate::state::slot;

#[derive(Default)]
pub(crate) struct Continuations {
    current: RefCell<Option<JsObject>>,
}

#[derive(Trace, Finalize, JsData)]
struct Continued {
    job: JobCallback,
    state: JsObject,
}

impl Continuations {
    pub(crate) fn capture(&self, job: JobCallback) -> JobCallback {
        match self.current.borrow().clone() {
            Some(state) => JobCallback::new(job.callback().clone(), Continued { job, state }),
            None => job,
        }
    }

    /// Gives `call` the job that was captured, while its state is current.
    pub(crate) fn resume<T>(&self, job: &JobCallback, call: impl FnOnce(&JobCallback) -> T) -> T {
        let (job, state) = match job.host_defined().downcast_ref() {
            Some(Continued { job, state }) => (job, Some(state.clone())),
            None => (job, None),
        };
        let outer = self.current.replace(state);
        let result = call(job);
        self.current.replace(outer);
        result
    }
}

pub fn continuation_state(context: &Context) -> Option<JsObject> {
    slot::<Continuations>(context).current.borrow().clone()
}

/// Returns the state that was current.
pub fn replace_continuation_state(context: &Context, state: Option<JsObject>) -> Option<JsObject> {
    slot::<Continuations>(context).current.replace(state)
}
