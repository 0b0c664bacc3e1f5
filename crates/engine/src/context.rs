//! Creates a context whose clock, jobs and randomness belong to the host.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::context::intrinsics::Intrinsics;
use boa_engine::context::time::JsInstant;
use boa_engine::context::{Clock, HostHooks};
use boa_engine::job::{Job, JobCallback, JobExecutor};
use boa_engine::object::builtins::JsFunction;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, Source, js_string};

use crate::calling::root_shapes::{create_bare_realm, in_realm, with_own_root};
use crate::calling::stand_ins::retarget;
use crate::continuations::Continuations;
use crate::cures::hurry::Hurry;
use crate::cures::local_time::Zone;
use crate::errors::error_words;
use crate::errors::overflow::{RECURSION_LIMIT, catchable};
use crate::host::host;
use crate::rewrite::cures::lost_recursion::AsyncCalls;
use crate::state::slot;
use crate::syntax::SCRATCH;
use crate::{Host, cures, modules, native_function, reactions, units};

/// The stack that a thread needs if script is to reach `RECURSION_LIMIT` through native calls.
pub const NATIVE_STACK_SIZE: usize = 512 << 20;

/// Far more than the deepest recursion needs, since `catch` leaks slots until its function returns.
const VALUE_STACK_LIMIT: usize = 64 << 20;

/// Holds it while Boa makes the realm that is to have it.
#[derive(Default)]
struct NextGlobalThis(Cell<Option<JsObject>>);

struct Hooks {
    global_this: Rc<NextGlobalThis>,
    host: Rc<dyn Host>,
    hurry: Rc<Hurry>,
    calls: Rc<AsyncCalls>,
    zone: Rc<Zone>,
    continuations: Rc<Continuations>,
}

impl Hooks {
    fn call_reaction(
        &self,
        job: &JobCallback,
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let job = reactions::untag(job, args, &*self.host);
        if let [reason] = args {
            error_words::reword(reason, context);
        }
        let call = |context: &mut Context| self.calls.call_job_callback(job, this, args, context);
        let result = with_own_root(context, |context| {
            self.hurry.after(context, call).map_err(|error| catchable(error, context))
        });
        self.calls.forget_returned(context);
        result
    }
}

impl HostHooks for Hooks {
    fn create_global_this(&self, _: &Intrinsics) -> Option<JsObject> {
        self.global_this.0.take()
    }

    fn make_job_callback(&self, callback: JsFunction, context: &mut Context) -> JobCallback {
        let job = self.calls.make_job_callback(callback, context);
        let job =
            if self.host.is_traced() { reactions::tag(job, &*self.host, context) } else { job };
        self.continuations.capture(job)
    }

    fn call_job_callback(
        &self,
        job: &JobCallback,
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        self.continuations.resume(job, |job| self.call_reaction(job, this, args, context))
    }

    fn local_timezone_offset_seconds(&self, unix_time_seconds: i64) -> i32 {
        self.zone.offset(unix_time_seconds)
    }

    fn promise_rejection_tracker(
        &self,
        promise: &JsObject<Promise>,
        operation: OperationType,
        context: &mut Context,
    ) {
        self.host.track_rejection(promise.clone().upcast(), operation, context);
    }
}

impl JobExecutor for Hooks {
    fn enqueue_job(self: Rc<Self>, job: Job, context: &mut Context) {
        self.calls.note_job(context);
        let job = self.hurry.take_job(job).and_then(|job| modules::keep_loading_job(job, context));
        if let Some(job) = job {
            self.host.enqueue_job(job, context);
        }
    }

    /// The host's loop runs the jobs, and Boa itself never calls this.
    fn run_jobs(self: Rc<Self>, _: &mut Context) -> JsResult<()> {
        Ok(())
    }
}

impl Clock for Hooks {
    fn now(&self) -> JsInstant {
        let time = self.host.monotonic_time();
        JsInstant::new(time.as_secs(), time.subsec_nanos())
    }

    fn system_time_millis(&self) -> i64 {
        self.host.date_now()
    }
}

pub fn create_context(host: Rc<dyn Host>) -> JsResult<Context> {
    let hooks = Rc::new(Hooks {
        host,
        global_this: Rc::default(),
        hurry: Rc::default(),
        calls: Rc::default(),
        zone: Rc::default(),
        continuations: Rc::default(),
    });
    let mut context = Context::builder()
        .host_hooks(hooks.clone())
        .job_executor(hooks.clone())
        .clock(hooks.clone())
        // The default loader would read files under the working directory.
        .module_loader(Rc::new(modules::Loader))
        .build()?;
    context.runtime_limits_mut().set_recursion_limit(RECURSION_LIMIT);
    context.runtime_limits_mut().set_stack_size_limit(VALUE_STACK_LIMIT);
    context.insert_data(hooks.global_this.clone());
    context.insert_data(hooks.hurry.clone());
    context.insert_data(hooks.calls.clone());
    context.insert_data(hooks.zone.clone());
    context.insert_data(hooks.continuations.clone());
    context.insert_data(hooks.host.clone());
    cures::install_in_context(&mut context)?;
    set_up_realm(&mut context)?;
    Ok(context)
}

/// A further realm, with every cure in force. The current realm stays as it is; work in the new one
/// by way of [`in_realm`]. It is freed once nothing refers to it or to any of its objects.
pub fn create_realm(context: &mut Context) -> JsResult<Realm> {
    let realm = create_bare_realm(context)?;
    in_realm(context, &realm, set_up_realm)?;
    Ok(realm)
}

/// As [`create_realm`]. The [stand-in](crate::create_stand_in) is its `globalThis`, and from now on
/// stands for its global object.
pub fn create_realm_behind(context: &mut Context, stand_in: &JsObject) -> JsResult<Realm> {
    slot::<NextGlobalThis>(context).0.set(Some(stand_in.clone()));
    let realm = create_bare_realm(context)?;
    in_realm(context, &realm, |context| {
        retarget(context, stand_in, context.global_object(), None)?;
        set_up_realm(context)
    })?;
    Ok(realm)
}

/// The cures keep the last value and the last async call that they dealt with. This lets the
/// collector have those of the current realm. No script may be running.
pub fn forget_temporaries(context: &mut Context) {
    slot::<AsyncCalls>(context).forget_returned(context);
    // The variable is our own, so nothing can refuse the assignment.
    let _ = context.eval(Source::from_bytes(&format!("{SCRATCH} = void 0")));
}

fn set_up_realm(context: &mut Context) -> JsResult<()> {
    units::install(context);
    cures::install_in_realm(context)?;
    reactions::install(context, &*host(context))?;
    let random = native_function(context, "random", 0, NativeFunction::from_fn_ptr(random));
    context.intrinsics().objects().math().set(js_string!("random"), random, true, context)?;
    crate::intrinsics::save(context);
    Ok(())
}

fn random(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(host(context).random().into())
}
