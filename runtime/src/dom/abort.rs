//! <https://dom.spec.whatwg.org/#aborting-ongoing-activities>

use std::collections::BTreeMap;
use std::mem::take;
use std::time::Duration;

use boa_engine::{JsData, JsError, JsObject, JsResult, JsValue, NativeFunction};
use boa_gc::{Finalize, Trace};
use jsloop_event_loop::TaskSource;
use rustc_hash::FxHashSet;

use super::dispatch::{Flags, dispatch, new_event};
use super::event::EVENT;
use super::event_target::EVENT_TARGET;
use crate::agent::Scope;
use crate::html::hooks::Hooks;
use crate::html::scripting::event_handlers::handler;
use crate::html::scripting::steps::run_steps;
use crate::realm::target_state::{TargetWith, WeakTargetWith};
use crate::realm::webidl::{
    Call, Given, Interface, Member, Outcome, getter, method, static_method,
};

pub(crate) type Signal = TargetWith<SignalState>;

#[derive(Default, Trace, Finalize)]
pub(crate) struct SignalState {
    /// `None` until it is aborted.
    reason: Option<JsValue>,
    algorithms: BTreeMap<AlgorithmId, Box<dyn AbortAlgorithm>>,
    algorithms_added: u64,
    /// Only a dependent signal has these, and none of them is dependent.
    sources: Option<Vec<Signal>>,
    dependents: Vec<WeakTargetWith<SignalState>>,
    /// The dependents whose abort something would notice, and which must therefore stay alive.
    heeded_dependents: FxHashSet<JsObject>,
}

/// What is done when a signal is aborted, before its event is fired.
pub(crate) trait AbortAlgorithm: Trace {
    fn run(&self, scope: &mut Scope, reason: &JsValue);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Trace, Finalize)]
#[boa_gc(empty_trace)]
pub(crate) struct AlgorithmId(u64);

#[derive(Trace, Finalize, JsData)]
pub(crate) struct Controller(pub(crate) Signal);

pub(crate) static ABORT_CONTROLLER: Interface = Interface::new(
    "AbortController",
    &[&[
        getter("signal", |c| c.with(|controller: &mut Controller| controller.0.object())),
        method("abort", 0, |c| {
            let signal = c.this::<Controller>()?.borrow().data().0.clone();
            let reason = reason_argument(c, 0)?;
            signal.abort(c, &reason);
            c.ret(())
        }),
    ]],
)
.constructor(0, |c| {
    let signal = Signal::new(c, &ABORT_SIGNAL);
    c.construct(Controller(signal)).map(Into::into)
});

pub(crate) static ABORT_SIGNAL: Interface = Interface::new(
    "AbortSignal",
    &[&[
        getter("aborted", |c| Ok(Signal::this(c)?.reason().is_some().into())),
        getter("reason", |c| Ok(Signal::this(c)?.reason().unwrap_or_default())),
        handler("onabort"),
        method("throwIfAborted", 0, |c| match Signal::this(c)?.reason() {
            Some(reason) => Err(JsError::from_opaque(reason)),
            None => c.ret(()),
        }),
        static_method("abort", 0, |c| {
            let signal = Signal::new(c, &ABORT_SIGNAL);
            signal.state_mut().reason = Some(reason_argument(c, 0)?);
            Ok(signal.value())
        }),
        static_method("any", 1, |c| {
            let signals = signals_argument(c)?;
            Ok(Signal::dependent(c, &ABORT_SIGNAL, &signals).value())
        }),
        static_method("timeout", 1, timeout),
    ]],
)
.extends(&EVENT_TARGET);

pub(super) const HOST: &[Member] = &[
    method("whenAborted", 2, when_aborted),
    method("newSignal", 0, |c| {
        if !c.has(0) {
            return Ok(Signal::new(c, &ABORT_SIGNAL).value());
        }
        let source = Signal::convert(&c.given(0), c)?;
        Ok(Signal::dependent(c, &ABORT_SIGNAL, &[source]).value())
    }),
    method("abortReason", 1, |c| Ok(Signal::convert(&c.given(0), c)?.reason().unwrap_or_default())),
    method("signalAbort", 2, |c| {
        let (signal, reason) = (Signal::convert(&c.given(0), c)?, reason_argument(c, 1)?);
        signal.abort(c, &reason);
        c.ret(())
    }),
];

impl Signal {
    pub(crate) fn new(scope: &mut Scope, interface: &'static Interface) -> Self {
        Self::create(scope, interface, SignalState::default())
    }

    pub(crate) fn convert(given: &Given, c: &mut Call) -> JsResult<Self> {
        given.of_type(c, "AbortSignal", Self::of)
    }

    /// <https://dom.spec.whatwg.org/#create-a-dependent-abort-signal>
    pub(crate) fn dependent(
        scope: &mut Scope,
        interface: &'static Interface,
        signals: &[Self],
    ) -> Self {
        let dependent = Self::new(scope, interface);
        if let Some(reason) = signals.iter().find_map(Self::reason) {
            dependent.state_mut().reason = Some(reason);
            return dependent;
        }
        let sources_of =
            |signal: &Self| signal.state().sources.clone().unwrap_or_else(|| vec![signal.clone()]);
        let mut sources: Vec<_> = signals.iter().flat_map(sources_of).collect();
        let mut seen = FxHashSet::default();
        sources.retain(|source| seen.insert(source.object()));
        sources.iter().for_each(|source| source.add_dependent(&dependent));
        dependent.state_mut().sources = Some(sources);
        dependent
    }

    /// A signal that lasts may be given dependents without end, so a full list is weeded.
    fn add_dependent(&self, dependent: &Self) {
        let dependent = dependent.downgrade();
        let SignalState { dependents, heeded_dependents, .. } = &mut *self.state_mut();
        if dependents.len() == dependents.capacity() {
            dependents.retain(|weak| weak.upgrade().is_some_and(|other| other.reason().is_none()));
            dependents.reserve(dependents.len());
            let living = dependents.iter().filter_map(WeakTargetWith::upgrade);
            *heeded_dependents =
                living.filter(Self::is_heeded).map(|other| other.object()).collect();
        }
        dependents.push(dependent);
    }

    fn is_heeded(&self) -> bool {
        self.has_listeners() || !self.state().algorithms.is_empty()
    }

    /// <https://dom.spec.whatwg.org/#abort-signal-garbage-collection>
    fn keep_alive_with_sources(&self) {
        for source in self.state().sources.iter().flatten() {
            source.state_mut().heeded_dependents.insert(self.object());
        }
    }

    /// `None` unless it has been aborted.
    pub(crate) fn reason(&self) -> Option<JsValue> {
        self.state().reason.clone()
    }

    /// `None` if it is too late.
    ///
    /// <https://dom.spec.whatwg.org/#abortsignal-add>
    pub(crate) fn add(&self, algorithm: impl AbortAlgorithm + 'static) -> Option<AlgorithmId> {
        if self.reason().is_some() {
            return None;
        }
        self.keep_alive_with_sources();
        let mut state = self.state_mut();
        state.algorithms_added += 1;
        let id = AlgorithmId(state.algorithms_added);
        state.algorithms.insert(id, Box::new(algorithm));
        Some(id)
    }

    pub(crate) fn remove(&self, id: AlgorithmId) {
        self.state_mut().algorithms.remove(&id);
    }

    /// <https://dom.spec.whatwg.org/#abortsignal-signal-abort>
    fn abort(&self, scope: &mut Scope, reason: &JsValue) {
        if self.reason().is_some() {
            return;
        }
        let dependents = take(&mut self.state_mut().dependents);
        let mut aborted = vec![self.clone()];
        aborted.extend(dependents.iter().filter_map(WeakTargetWith::upgrade));
        aborted.retain(|signal| signal.reason().is_none());
        for signal in &aborted {
            let mut state = signal.state_mut();
            state.reason = Some(reason.clone());
            state.sources = None;
            state.heeded_dependents.clear();
        }
        for signal in aborted {
            signal.in_realm(scope, |scope| signal.run_abort_steps(scope, reason));
        }
    }

    /// <https://dom.spec.whatwg.org/#run-the-abort-steps>
    fn run_abort_steps(&self, scope: &mut Scope, reason: &JsValue) {
        let algorithms = take(&mut self.state_mut().algorithms);
        algorithms.values().for_each(|algorithm| algorithm.run(scope, reason));
        let event = new_event(scope, &EVENT, "abort", Flags::NONE, []);
        dispatch(scope, &event, self.object());
    }
}

/// Whatever adds a listener calls this, since the target may be a dependent signal.
pub(crate) fn note_listener_on(target: &JsObject) {
    Signal::of(&target.clone().into()).iter().for_each(Signal::keep_alive_with_sources);
}

/// The first argument of `any`.
pub(crate) fn signals_argument(c: &mut Call) -> JsResult<Vec<Signal>> {
    c.given(0).sequence(c)?.iter().map(|item| Signal::convert(item, c)).collect()
}

fn reason_argument(c: &mut Call, index: usize) -> Outcome {
    if c.has(index) {
        return Ok(c.arg(index));
    }
    let message = Hooks::of(c).abort_message.unwrap_or("signal is aborted without reason");
    c.dom_exception("AbortError", message).into_opaque(c.js)
}

/// <https://dom.spec.whatwg.org/#dom-abortsignal-timeout>
fn timeout(c: &mut Call) -> Outcome {
    let delay = Duration::from_millis(c.given(0).enforced_u64(c)?);
    let signal = Signal::new(c, &ABORT_SIGNAL);
    let result = signal.value();
    c.queue_task_after(delay, "`AbortSignal.timeout` task", TaskSource::Timer, move |scope| {
        let reason = scope.dom_exception("TimeoutError", "signal timed out").into_opaque(scope.js);
        signal.abort(scope, &reason.unwrap_or_default());
    });
    Ok(result)
}

#[derive(Trace, Finalize)]
struct ScriptedAlgorithm(JsObject);

impl AbortAlgorithm for ScriptedAlgorithm {
    fn run(&self, scope: &mut Scope, _: &JsValue) {
        let realm = scope.realm_of_callback(&self.0);
        scope.in_realm(realm, |scope| run_steps(scope, self.0.clone(), Vec::new()));
    }
}

/// Takes a signal and steps. Returns a function that takes them back, unless it is too late to add them.
fn when_aborted(c: &mut Call) -> Outcome {
    let signal = Signal::convert(&c.given(0), c)?;
    let Some(id) = signal.add(ScriptedAlgorithm(c.function(1)?)) else { return c.ret(()) };
    let take_back = NativeFunction::from_copy_closure_with_captures(
        move |_, _, signal: &Signal, _| {
            signal.remove(id);
            Ok(JsValue::undefined())
        },
        signal,
    );
    Ok(take_back.to_js_function(c.js.realm()).into())
}
