//! Tells a host that traces where each promise callback came from. A promise job itself is opaque.

use boa_engine::job::JobCallback;
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::{Context, JsArgs, JsData, JsError, JsObject, JsResult, JsValue, NativeFunction};
use boa_gc::{Finalize, Trace};

use crate::patching::patch_methods;
use crate::state::{keep_in_realm, realm_slot};
use crate::{Host, Reaction, Role};

#[derive(Trace, Finalize, JsData)]
struct Tagged(JobCallback, #[unsafe_ignore_trace] Reaction);

/// What `then` does for an outcome that it has no callback for: one for a value, and one for an error.
#[derive(Trace, Finalize)]
struct StandIns(Vec<JsObject>);

/// A job with no callback still takes its tick, but no hook hears of it. So `then` always gets two.
pub(crate) fn install(context: &mut Context, host: &dyn Host) -> JsResult<()> {
    if !host.instruments().calls {
        keep_in_realm(context, StandIns(Vec::new()));
        return Ok(());
    }
    let bodies = [
        NativeFunction::from_fn_ptr(|_, args, _| Ok(args.get_or_undefined(0).clone())),
        NativeFunction::from_fn_ptr(|_, args, _| {
            Err(JsError::from_opaque(args.get_or_undefined(0).clone()))
        }),
    ];
    let stand_ins = bodies.map(|body| body.to_js_function(context.realm()).into());
    keep_in_realm(context, StandIns(stand_ins.into()));
    let prototype = context.intrinsics().constructors().promise().prototype();
    patch_methods(context, &prototype, &["then"], |this, args, original, context| {
        let stand_ins = realm_slot::<StandIns>(context);
        let callbacks = [0, 1].map(|index| {
            let given = args.get_or_undefined(index).as_callable();
            JsValue::from(given.unwrap_or_else(|| stand_ins.0[index].clone()))
        });
        original.call(this, &callbacks, context)
    })
}

pub(crate) fn tag(job: JobCallback, host: &dyn Host, context: &Context) -> JobCallback {
    let callback = job.callback();
    let role = match callback.is::<NativeFunctionObject>() {
        true if realm_slot::<StandIns>(context).0.contains(callback) => Role::StandIn,
        true => Role::Native,
        false => Role::Script,
    };
    let reaction = host.reaction_added(role, callback, context);
    JobCallback::new(callback.clone(), Tagged(job, reaction))
}

pub(crate) fn untag<'a>(
    job: &'a JobCallback,
    args: &[JsValue],
    host: &dyn Host,
) -> &'a JobCallback {
    let Some(Tagged(inner, reaction)) = job.host_defined().downcast_ref() else { return job };
    // A thenable's `then` gets two functions, and a reaction one value.
    host.reaction_started(if args.len() == 2 {
        reaction.as_thenable
    } else {
        reaction.as_callback
    });
    inner
}
