//! Boa has an `await` too many in places. It cannot be taken out, but its job can be run as a part
//! of the job that queued it, where it costs no tick.

use std::cell::{Cell, RefCell};

use boa_engine::job::{Job, PromiseJob};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use crate::patching::add_method;
use crate::state::slot;

#[derive(Default)]
pub(crate) struct Hurry {
    is_in_job: Cell<bool>,
    is_wanted: Cell<bool>,
    taken: RefCell<Option<PromiseJob>>,
}

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    add_method(context, helper, "hurry", 1, |_, args, context| {
        let hurry = slot::<Hurry>(context);
        hurry.is_wanted.set(hurry.is_in_job.get() && hurry.taken.borrow().is_none());
        Ok(args.get_or_undefined(0).clone())
    });
}

impl Hurry {
    /// Gives back any job that is the host's to run.
    pub(crate) fn take_job(&self, job: Job) -> Option<Job> {
        match job {
            Job::PromiseJob(job) if self.is_wanted.take() => {
                self.taken.replace(Some(job));
                None
            }
            job => Some(job),
        }
    }

    /// Runs a job's callback, and then any job that it hurried.
    pub(crate) fn after(
        &self,
        context: &mut Context,
        callback: impl FnOnce(&mut Context) -> JsResult<JsValue>,
    ) -> JsResult<JsValue> {
        let was_in_job = self.is_in_job.replace(true);
        let result = callback(context);
        self.is_in_job.set(was_in_job);
        self.is_wanted.set(false);
        if let Some(job) = self.taken.take() {
            job.call(context)?;
        }
        result
    }
}
