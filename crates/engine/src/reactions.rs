//! Tells a host that traces where each promise callback came from. A promise job itself is opaque.

use boa_engine::job::JobCallback;
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::{Context, JsData, JsValue};
use boa_gc::{Finalize, Trace};

use crate::{CallSite, Host, Reaction};

#[derive(Trace, Finalize, JsData)]
struct Tagged(JobCallback, #[unsafe_ignore_trace] Reaction);

pub(crate) fn tag(job: JobCallback, host: &dyn Host, context: &Context) -> JobCallback {
    let reaction = Reaction {
        site: CallSite::here(context),
        is_native: job.callback().is::<NativeFunctionObject>(),
    };
    host.reaction_added(&reaction);
    JobCallback::new(job.callback().clone(), Tagged(job, reaction))
}

pub(crate) fn untag<'a>(
    job: &'a JobCallback,
    args: &[JsValue],
    host: &dyn Host,
    context: &mut Context,
) -> &'a JobCallback {
    let Some(Tagged(inner, reaction)) = job.host_defined().downcast_ref() else { return job };
    // A thenable's `then` gets two functions, and a reaction one value.
    host.reaction_started(reaction, args.len() == 2, context);
    inner
}
