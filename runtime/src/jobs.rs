//! What the engine asks of its host: somewhere to put jobs, a clock and randomness.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#javascript-specification-host-hooks>

use std::cell::RefCell;
use std::pin::pin;
use std::task::{Poll, Waker};
use std::time::Duration;

use boa_engine::builtins::promise::OperationType;
use boa_engine::job::{Job, NativeAsyncJob};
use boa_engine::{Context, JsObject, JsResult, JsValue, Module};
use jsloop_engine::{Instruments, ModuleRequest, Reaction};
use jsloop_event_loop::TaskSource;
use url::Url;

use crate::Platform;
use crate::clock::milliseconds;
use crate::host::{Host, Scope};
use crate::html::Microtask;

const WAIT_ASYNC: &str = "end of `Atomics.waitAsync`";

impl jsloop_engine::Host for Host {
    fn enqueue_job(&self, job: Job, context: &mut Context) {
        let source = TaskSource::DomManipulation;
        match job {
            Job::PromiseJob(job) => {
                let tag = self.tracer.tag_for_promise_job(context);
                self.events.borrow_mut().tagged(tag).queue_microtask(Microtask::Promise(job))
            }
            Job::GenericJob(job) => {
                self.queue_task(WAIT_ASYNC, source, |it| drop(it.run_script(|js| job.call(js))))
            }
            Job::AsyncJob(job) => self
                .queue_task(WAIT_ASYNC, source, |it| drop(it.run_script(|js| poll_once(job, js)))),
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
        self.track_promise_rejection(promise, operation, context);
    }

    fn ensure_can_compile_strings(&self, text: &str, context: &mut Context) -> JsResult<()> {
        Scope::new(context).ensure_can_compile_strings(text)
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
        Instruments {
            await_places: self.tracer.is_watched(),
            slow_await: self.options.platform == Platform::Node10,
            standard_delegation: self.node().is_some(),
            // Boa cannot be interrupted, yet `terminate()` must end a worker's endless loop.
            spins: self.worker().is_some(),
        }
    }

    fn spin(&self) -> bool {
        self.clock.tick();
        !self.is_halted()
    }

    fn import_meta(&self, url: &str) -> Vec<(&'static str, String)> {
        let path = self.node().and_then(|_| Url::parse(url).ok()?.to_file_path().ok());
        let paths =
            path.iter().flat_map(|it| [("dirname", it.parent()), ("filename", Some(&**it))]);
        paths.filter_map(|(name, path)| Some((name, path?.display().to_string()))).collect()
    }

    fn reaction_added(&self, reaction: &Reaction) {
        self.tracer.last_reaction.replace(Some(reaction.clone()));
    }

    fn reaction_started(&self, reaction: &Reaction, is_thenable_job: bool, context: &mut Context) {
        self.tracer.reaction_started(reaction, is_thenable_job, context);
    }

    fn find_module(
        &self,
        referrer: &str,
        request: &ModuleRequest,
        context: &mut Context,
    ) -> JsResult<Module> {
        match self.node() {
            Some(_) => Scope::new(context).find_node_module(referrer, request),
            None => Scope::new(context).find_module(referrer, request),
        }
    }

    fn import(
        &self,
        referrer: Option<&str>,
        request: ModuleRequest,
        context: &mut Context,
    ) -> JsValue {
        match self.node() {
            Some(_) => Scope::new(context).import_in_node(referrer, &request),
            None => Scope::new(context).import(referrer, &request),
        }
    }

    fn resolve_specifier(
        &self,
        referrer: &str,
        specifier: &str,
        context: &mut Context,
    ) -> JsResult<String> {
        match self.node() {
            Some(_) => Scope::new(context).resolve_in_node(referrer, specifier),
            None => {
                Scope::new(context).resolve_specifier(Some(referrer), specifier).map(Into::into)
            }
        }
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
