//! Calling script, and the microtask checkpoint that follows it.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::builtins::function::{BoundFunction, OrdinaryFunction};
use boa_engine::job::PromiseJob;
use boa_engine::realm::Realm as EngineRealm;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use jsloop_engine::{
    Exception, Location, SourceText, compile, continuation_state, guarded,
    replace_continuation_state,
};
use jsloop_event_loop::{Owner, Tag};

use super::Task;
use super::realm::Realm;
use super::scope::Scope;
use super::trace::{Name, Origin, Span};
use crate::outside::watch::Kind;

/// A job that throws leaves slots on the engine's stack, which leaving the guard clears.
const MICROTASKS_PER_GUARD: usize = 256;

pub(crate) enum Microtask {
    Promise(PromiseJob),
    Callback(JsObject, Vec<JsValue>),
    /// Steps of the host's own.
    Steps(Task),
}

/// What a timer, a frame or an idle period is to call.
pub(crate) enum Callback {
    Function(JsObject, Vec<JsValue>),
    Code(SourceText),
}

#[derive(Clone, Copy)]
pub(crate) enum Queue {
    Microtasks,
    Ticks,
}

/// The calls from the host into script that are under way.
#[derive(Default)]
pub(crate) struct ScriptStack {
    depth: Cell<u32>,
    /// The realm in which the innermost began.
    entry: Cell<Owner>,
}

/// <https://tc39.es/ecma262/#sec-getfunctionrealm>
fn function_realm(function: &JsObject) -> Option<EngineRealm> {
    let target =
        |it: &JsObject| Some(it.downcast_ref::<BoundFunction>()?.target_function().clone());
    let unbound = std::iter::successors(Some(function.clone()), target).last()?;
    Some(unbound.downcast_ref::<OrdinaryFunction>()?.realm().clone())
}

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
        self.agent.script_stack.depth.update(|depth| depth + 1);
        // Deviation: as in Chromium, a callback's exception is reported before its microtasks run.
        let outer = self.agent.script_stack.entry.replace(self.realm.owner);
        let result = guarded(self.js, steps).map_err(|error| self.report_error(error));
        self.agent.script_stack.entry.set(outer);
        self.agent.script_stack.depth.update(|depth| depth - 1);
        self.agent.tracer.close(span);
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
        if !self.may_call_back(function) {
            self.agent.tracer.close(span);
            return None;
        }
        let (realm, function) = (self.realm_of_callback(function), function.clone());
        self.in_realm(realm, |scope| {
            scope.run_script_in(span, move |js| function.call(&this, &args, js))
        })
    }

    /// <https://html.spec.whatwg.org/multipage/webappapis.html#run-a-classic-script>
    pub(crate) fn run_classic_script(&mut self, source: SourceText) -> Option<JsValue> {
        let start = Some(source.start.clone());
        self.as_script("script", start, |scope, span| match compile(scope.js, source) {
            Ok(script) => scope.run_script_in(span, move |js| script.evaluate(js)),
            Err(exception) => {
                scope.report_exception(exception);
                scope.agent.tracer.close(span);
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
            let mut names = self.agent.tracer.names.borrow_mut();
            let tag = names.tag(name.clone(), origin.clone(), self.js);
            names.label(tag)
        };
        let span = self.open_span(Kind::Script, || (name, origin));
        if self.events().current().is_none() {
            return run(self, span);
        }
        let task = self.agent.clock.pulse.rename_task(Some(label));
        let result = run(self, span);
        self.agent.clock.pulse.rename_task(task);
        result
    }

    pub(crate) fn report_exception(&mut self, exception: Exception) {
        if !self.agent.is_halted() {
            self.realm.global.script_host().report_exception(self, exception);
        }
    }

    /// The realm that a callback's exception is reported to, if that is another.
    pub(crate) fn realm_of_callback(&self, callback: &JsObject) -> Option<Rc<Realm>> {
        let own = self.agent.has_several_realms().then(|| function_realm(callback))??;
        self.other_realm(|realm| realm.is(&own))
    }

    /// The realm in which the running script began, if that is another. URLs are relative to it.
    ///
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#entry-settings-object>
    pub(crate) fn entry_realm(&self) -> Option<Rc<Realm>> {
        self.other_realm(|realm| realm.owner == self.agent.script_stack.entry.get())
    }

    /// A function of a window that has gone can still be called by script, but not by the host.
    ///
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#check-if-we-can-run-script>
    pub(crate) fn may_call_back(&self, callback: &JsObject) -> bool {
        function_realm(callback)
            .is_none_or(|own| self.realm.is(&own) || self.other_realm(|it| it.is(&own)).is_some())
    }

    fn report_error(&mut self, error: boa_engine::JsError) {
        let exception = Exception::new(self.js, error);
        self.report_exception(exception);
    }

    /// How many calls from the host into script are under way.
    pub(crate) fn script_depth(&self) -> u32 {
        self.agent.script_stack.depth.get()
    }

    /// Runs `steps` as if within script, so that no checkpoint comes before they end.
    pub(crate) fn without_checkpoints<T>(&mut self, steps: impl FnOnce(&mut Self) -> T) -> T {
        self.agent.script_stack.depth.update(|depth| depth + 1);
        let result = steps(self);
        self.agent.script_stack.depth.update(|depth| depth - 1);
        result
    }

    /// Does nothing while script is running, or within another checkpoint.
    ///
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#perform-a-microtask-checkpoint>
    pub(crate) fn perform_a_microtask_checkpoint(&mut self) {
        if self.agent.script_stack.depth.get() > 0 || !self.events().begin_checkpoint() {
            return;
        }
        self.realm.global.script_host().run_checkpoint(self);
        self.js.clear_kept_objects();
        self.events().end_checkpoint();
    }

    pub(crate) fn queue_microtask(
        &self,
        name: &'static str,
        steps: impl FnOnce(&mut Scope) + 'static,
    ) {
        let tag = self.microtask_tag(name.into());
        self.queue_tagged_microtask(tag, Microtask::Steps(Box::new(steps)));
    }

    pub(crate) fn queue_tagged_microtask(&self, tag: Tag, microtask: Microtask) {
        let microtask = self.in_continuation_state(microtask);
        self.events().tagged(tag).queue_microtask(microtask);
    }

    /// Has the microtask inherit the current one.
    pub(crate) fn in_continuation_state(&self, microtask: Microtask) -> Microtask {
        match continuation_state(self.js) {
            None => microtask,
            state => Microtask::Steps(Box::new(move |scope| {
                scope.with_continuation_state(state, |scope| scope.run_microtask(microtask))
            })),
        }
    }

    /// The state passes to the microtasks and promise callbacks that `steps` set up. Others must
    /// not have it, so no checkpoint comes before the steps end.
    ///
    /// <https://wicg.github.io/scheduling-apis/#continuation-state>
    pub(crate) fn with_continuation_state<T>(
        &mut self,
        state: Option<JsObject>,
        steps: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = replace_continuation_state(self.js, state);
        let result = self.without_checkpoints(steps);
        replace_continuation_state(self.js, outer);
        result
    }

    fn has_more(&self, queue: Queue) -> bool {
        let has_more = match queue {
            Queue::Microtasks => self.events().has_microtasks(),
            Queue::Ticks => self.events().has_ticks(),
        };
        has_more && !self.agent.is_halted()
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
            self.agent.tracer.hold();
            let next = match queue {
                Queue::Microtasks => self.events().next_microtask(),
                Queue::Ticks => self.events().next_tick(),
            };
            let Some(microtask) = next else { return };
            self.run_microtask(microtask);
            self.events().finish();
        }
    }

    #[inline]
    fn run_microtask(&mut self, microtask: Microtask) {
        match microtask {
            // It enters its own realm.
            Microtask::Promise(job) => {
                let own = job.realm().filter(|_| self.agent.has_several_realms());
                let other = own.and_then(|own| self.other_realm(|realm| realm.is(own)));
                self.agent.script_stack.entry.set(other.map_or(self.realm.owner, |it| it.owner));
                let outcome = job.call(self.js);
                outcome.err().into_iter().for_each(|error| self.report_error(error));
            }
            Microtask::Callback(callback, args) => {
                self.in_realm(self.realm_of_callback(&callback), |scope| {
                    scope.agent.script_stack.entry.set(scope.realm.owner);
                    let outcome = callback.call(&JsValue::undefined(), &args, scope.js);
                    outcome.err().into_iter().for_each(|error| scope.report_error(error));
                    // A Node script can enter a state for the rest of its callback.
                    replace_continuation_state(scope.js, None);
                })
            }
            Microtask::Steps(steps) => {
                self.in_realm(self.realm_of_activity(), |scope| steps(scope))
            }
        }
    }
}
