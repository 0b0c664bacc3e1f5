//! The one way into script, and the microtask checkpoint that follows it.

use std::cell::Cell;

use boa_engine::job::PromiseJob;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use jsloop_engine::{Exception, Location, SourceText, compile, guarded};

use crate::host::{Scope, Task};
use crate::trace::{Name, Origin, Span};
use crate::watch::Kind;

/// A job that throws leaves slots on the engine's stack, which leaving the guard clears.
const MICROTASKS_PER_GUARD: usize = 256;

pub(crate) enum Microtask {
    Promise(PromiseJob),
    Callback(JsObject, Vec<JsValue>),
    /// Steps of the host's own.
    Steps(Task),
}

#[derive(Clone, Copy)]
pub(crate) enum Queue {
    Microtasks,
    Ticks,
}

/// How many calls from the host into script are under way.
#[derive(Default)]
pub(crate) struct ScriptStack(Cell<u32>);

impl Scope<'_> {
    /// Runs `steps`, reports what they throw, and performs a microtask checkpoint if that leaves
    /// no script running. Returns `None` if they threw.
    ///
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#clean-up-after-running-script>
    pub(crate) fn run_script_in<T: 'static>(
        &mut self,
        span: Span,
        steps: impl FnOnce(&mut Context) -> JsResult<T> + 'static,
    ) -> Option<T> {
        self.host.script_stack.0.update(|depth| depth + 1);
        // Deviation: as in Chromium, a callback's exception is reported before its microtasks run.
        let result = guarded(self.js, steps).map_err(|error| self.report_error(error));
        self.host.script_stack.0.update(|depth| depth - 1);
        self.host.tracer.close(span);
        self.perform_a_microtask_checkpoint();
        result.ok()
    }

    /// For script that is known by the name of the task or microtask which runs it.
    pub(crate) fn run_script<T: 'static>(
        &mut self,
        steps: impl FnOnce(&mut Context) -> JsResult<T> + 'static,
    ) -> Option<T> {
        self.run_script_in(Span::NONE, steps)
    }

    pub(crate) fn call_function(
        &mut self,
        span: Span,
        function: &JsObject,
        this: JsValue,
        args: Vec<JsValue>,
    ) -> Option<JsValue> {
        let function = function.clone();
        self.run_script_in(span, move |js| function.call(&this, &args, js))
    }

    /// <https://html.spec.whatwg.org/multipage/webappapis.html#run-a-classic-script>
    pub(crate) fn run_classic_script(&mut self, source: SourceText) -> Option<JsValue> {
        let start = Some(source.start.clone());
        self.as_script("script", start, |scope, span| match compile(scope.js, source) {
            Ok(script) => scope.run_script_in(span, move |js| script.evaluate(js)),
            Err(exception) => {
                scope.report_exception(exception);
                scope.host.tracer.close(span);
                None
            }
        })
    }

    /// Names a script to the tracer, whose span `run` must close, and to the watchdog. One task,
    /// such as the parser's, may run many scripts.
    pub(crate) fn as_script<T>(
        &mut self,
        kind: &'static str,
        start: Option<Location>,
        run: impl FnOnce(&mut Self, Span) -> T,
    ) -> T {
        let (name, origin) = (Name::Plain(kind), start.map(Origin::Text));
        let label = {
            let mut names = self.host.tracer.names.borrow_mut();
            let tag = names.tag(name.clone(), origin.clone(), self.js);
            names.label(tag)
        };
        let span = self.open_span(Kind::Script, || (name, origin));
        if self.events().current().is_none() {
            return run(self, span);
        }
        let task = self.host.clock.pulse.rename_task(Some(label));
        let result = run(self, span);
        self.host.clock.pulse.rename_task(task);
        result
    }

    fn report_error(&mut self, error: boa_engine::JsError) {
        let exception = Exception::new(self.js, error);
        self.report_exception(exception);
    }

    /// Runs `steps` as if within script, so that no checkpoint comes before they end.
    pub(crate) fn without_checkpoints<T>(&mut self, steps: impl FnOnce(&mut Self) -> T) -> T {
        self.host.script_stack.0.update(|depth| depth + 1);
        let result = steps(self);
        self.host.script_stack.0.update(|depth| depth - 1);
        result
    }

    /// Does nothing while script is running, or within another checkpoint.
    ///
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#perform-a-microtask-checkpoint>
    pub(crate) fn perform_a_microtask_checkpoint(&mut self) {
        if self.host.script_stack.0.get() > 0 || !self.events().begin_checkpoint() {
            return;
        }
        if self.host.node().is_some() {
            self.process_ticks_and_rejections();
        } else {
            self.drain(Queue::Microtasks);
            self.notify_about_rejected_promises();
        }
        self.js.clear_kept_objects();
        self.events().end_checkpoint();
    }

    pub(crate) fn queue_microtask(
        &self,
        name: &'static str,
        steps: impl FnOnce(&mut Scope) + 'static,
    ) {
        let tag = self.microtask_tag(name.into());
        self.events().tagged(tag).queue_microtask(Microtask::Steps(Box::new(steps)));
    }

    fn has_more(&self, queue: Queue) -> bool {
        let has_more = match queue {
            Queue::Microtasks => self.events().has_microtasks(),
            Queue::Ticks => self.events().has_ticks(),
        };
        has_more && !self.host.is_halted()
    }

    pub(crate) fn drain(&mut self, queue: Queue) {
        while self.has_more(queue) {
            guarded(self.js, move |js| Scope::new(js).run_some(queue));
        }
    }

    fn run_some(&mut self, queue: Queue) {
        for _ in 0..MICROTASKS_PER_GUARD {
            if !self.has_more(queue) {
                return;
            }
            self.host.tracer.hold();
            let next = match queue {
                Queue::Microtasks => self.events().next_microtask(),
                Queue::Ticks => self.events().next_tick(),
            };
            let outcome = match next {
                Some(Microtask::Promise(job)) => job.call(self.js).map(drop),
                Some(Microtask::Callback(callback, args)) => {
                    callback.call(&JsValue::undefined(), &args, self.js).map(drop)
                }
                Some(Microtask::Steps(steps)) => {
                    steps(self);
                    Ok(())
                }
                None => return,
            };
            if let Err(error) = outcome {
                self.report_error(error);
            }
            self.events().finish();
        }
    }
}
