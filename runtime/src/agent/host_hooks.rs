//! What the engine asks of its host: somewhere to put jobs, a clock and randomness.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#javascript-specification-host-hooks>

use std::cell::RefCell;
use std::ops::Range;
use std::pin::pin;
use std::task::{Poll, Waker};
use std::time::Duration;

use boa_engine::builtins::promise::OperationType;
use boa_engine::job::{Job, NativeAsyncJob};
use boa_engine::{Context, JsObject, JsResult, JsValue, Module};
use jsloop_engine::{CallSite, CallStep, Instruments, ModuleRequest, Reaction, Role, SourceText};
use jsloop_event_loop::{Tag, TaskSource};

use super::Agent;
use super::global::ScriptHost;
use super::realm::Realm;
use super::scope::Scope;
use super::scripting::Microtask;
use crate::outside::clock::milliseconds;

const WAIT_ASYNC: &str = "end of `Atomics.waitAsync`";

fn with_host<T>(context: &mut Context, steps: impl FnOnce(&dyn ScriptHost, &mut Scope) -> T) -> T {
    let mut scope = Scope::new(context);
    // An isolated world has none of the objects that the host keeps in a realm.
    let own = scope.realm.has_isolated(scope.js.realm()).then(|| scope.realm.clone());
    scope.in_realm(own, |scope| steps(scope.realm.global.script_host(), scope))
}

impl jsloop_engine::Host for Agent {
    fn enqueue_job(&self, job: Job, context: &mut Context) {
        let source = TaskSource::DomManipulation;
        match job {
            Job::PromiseJob(job) => {
                let tag = self.tracer.tag_for_promise_job(context);
                let mut events = self.events.borrow_mut();
                if self.tracer.is_on() {
                    // Only the views ask whose it is.
                    let own = job.realm().and_then(|own| self.find_realm(|realm| realm.is(own)));
                    own.into_iter().for_each(|realm| events.owned_by(realm.owner));
                }
                events.tagged(tag).queue_microtask(Microtask::Promise(job))
            }
            Job::GenericJob(job) => {
                Scope::new(context).queue_placeless_task(WAIT_ASYNC, source, |it| {
                    drop(it.run_script(|js| job.call(js)))
                })
            }
            Job::AsyncJob(job) => {
                Scope::new(context).queue_placeless_task(WAIT_ASYNC, source, |it| {
                    drop(it.run_script(|js| poll_once(job, js)))
                })
            }
            Job::TimeoutJob(job) => {
                let timeout = Duration::from_millis(job.timeout().as_millis());
                let task = |it: &mut Scope| {
                    _ = (!job.cancelled()).then(|| it.run_script(|js| job.call(js)))
                };
                Scope::new(context).queue_task_after(timeout, WAIT_ASYNC, TaskSource::Timer, task);
            }
            // A `FinalizationRegistry` need never call back, and a run is repeatable only if it
            // does not.
            _ => {}
        }
    }

    fn track_rejection(&self, promise: JsObject, operation: OperationType, context: &mut Context) {
        with_host(context, |host, scope| host.track_rejection(scope, promise, operation));
    }

    fn ensure_can_compile_strings(&self, text: &str, context: &mut Context) -> JsResult<()> {
        if Realm::current(context).1.has_isolated(context.realm()) {
            return Ok(());
        }
        with_host(context, |host, scope| host.ensure_can_compile_strings(scope, text))
    }

    fn monotonic_time(&self) -> Duration {
        self.clock.now()
    }

    fn date_now(&self) -> i64 {
        (self.clock.time_origin + milliseconds(self.clock.read())).floor() as i64
    }

    fn random(&self) -> f64 {
        self.random.borrow_mut().f64()
    }

    fn is_traced(&self) -> bool {
        self.tracer.is_on()
    }

    fn instruments(&self) -> Instruments {
        Instruments { calls: self.tracer.is_awake(), ..self.instruments }
    }

    fn spin(&self) -> bool {
        self.clock.tick();
        !self.is_halted()
    }

    fn import_meta(&self, url: &str) -> Vec<(&'static str, String)> {
        self.realms.borrow()[0].global.script_host().import_meta(url)
    }

    fn reaction_added(&self, role: Role, callback: &JsObject, context: &Context) -> Reaction {
        self.tracer.reaction_added(role, callback, context)
    }

    fn reaction_started(&self, tag: u32) {
        self.tracer.reaction_started(Tag(tag));
    }

    fn call_step(&self, step: CallStep, site: CallSite, context: &Context) {
        self.tracer.call_step(step, site, context);
    }

    fn library_parts(&self, source: &SourceText) -> Vec<Range<usize>> {
        self.tracer.names.borrow_mut().files.library_parts(source)
    }

    fn find_module(
        &self,
        referrer: &str,
        request: &ModuleRequest,
        context: &mut Context,
    ) -> JsResult<Module> {
        with_host(context, |host, scope| host.find_module(scope, referrer, request))
    }

    fn import(
        &self,
        referrer: Option<&str>,
        request: ModuleRequest,
        context: &mut Context,
    ) -> JsValue {
        with_host(context, |host, scope| host.import(scope, referrer, &request))
    }

    fn resolve_specifier(
        &self,
        referrer: &str,
        specifier: &str,
        context: &mut Context,
    ) -> JsResult<String> {
        with_host(context, |host, scope| host.resolve_specifier(scope, referrer, specifier))
    }
}

/// Only `Atomics.waitAsync` makes such a job, and its timeout is a job of another kind.
fn poll_once(job: NativeAsyncJob, context: &mut Context) -> JsResult<JsValue> {
    let context = RefCell::new(context);
    match pin!(job.call(&context)).poll(&mut std::task::Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => Ok(JsValue::undefined()),
    }
}
