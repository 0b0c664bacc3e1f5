//! What the language leaves to its host.

use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use boa_engine::builtins::promise::OperationType;
use boa_engine::job::Job;
use boa_engine::{Context, JsObject, JsResult, JsValue, Module};

use crate::{CallSite, SourceText};

pub trait Host {
    fn enqueue_job(&self, job: Job, context: &mut Context);
    fn track_rejection(&self, promise: JsObject, operation: OperationType, context: &mut Context);
    fn monotonic_time(&self) -> Duration;
    /// Milliseconds since the Unix epoch.
    fn date_now(&self) -> i64;
    /// In `0.0..1.0`.
    fn random(&self) -> f64;

    /// Whether `eval` and the `Function` constructors may compile this text.
    fn ensure_can_compile_strings(&self, _text: &str, _: &mut Context) -> JsResult<()> {
        Ok(())
    }

    /// Whether the host wants to know where each promise callback came from.
    fn is_traced(&self) -> bool {
        false
    }
    fn reaction_added(&self, _: Role, _callback: &JsObject, _: &Context) -> Reaction {
        Reaction::default()
    }
    /// Gets one of the numbers that the host gave the callback.
    fn reaction_started(&self, _tag: u32) {}

    /// For `Enter` and `Resume` the site is the function's name, and for `Leave` the place of leaving.
    fn call_step(&self, _: CallStep, _: CallSite, _: &Context) {}
    /// The parts of a text that are not its author's, in order. Their calls are not followed.
    fn library_parts(&self, _: &SourceText) -> Vec<Range<usize>> {
        Vec::new()
    }

    fn instruments(&self) -> Instruments {
        Instruments::default()
    }
    /// Returns false if script is to stop.
    fn spin(&self) -> bool {
        true
    }

    /// What `import.meta` has beside `url` and `resolve`.
    fn import_meta(&self, _url: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// A module that has been compiled already, as [`evaluate_module`](crate::evaluate_module) requires.
    fn find_module(
        &self,
        referrer: &str,
        request: &ModuleRequest,
        context: &mut Context,
    ) -> JsResult<Module>;

    /// `import()`: returns a promise of the module's namespace.
    fn import(
        &self,
        referrer: Option<&str>,
        request: ModuleRequest,
        context: &mut Context,
    ) -> JsValue;

    /// `import.meta.resolve`.
    fn resolve_specifier(
        &self,
        referrer: &str,
        specifier: &str,
        context: &mut Context,
    ) -> JsResult<String>;
}

pub(crate) fn host(context: &Context) -> Rc<dyn Host> {
    context.get_data::<Rc<dyn Host>>().expect("the context came from `create_context`").clone()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleRequest {
    pub specifier: String,
    /// The `type` attribute.
    pub kind: Option<String>,
}

/// Who made a promise's callback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Script,
    /// The engine, as it does for `await`.
    Native,
    /// Nobody: `then` was given none for this outcome.
    StandIn,
}

/// What the host knows a callback by. Only its job will show which of the two it is.
#[derive(Clone, Copy, Default)]
pub struct Reaction {
    pub as_callback: u32,
    /// As the `then` of an object that a promise was resolved with.
    pub as_thenable: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallStep {
    Enter,
    /// The function goes on, perhaps after an `await`, a `yield` or an exception.
    Resume,
    /// It returns, awaits or yields.
    Leave,
}

/// The edits that a host asks for.
#[derive(Clone, Copy, Default)]
pub struct Instruments {
    /// Gives each `await` a place, for [`Reaction`]s.
    pub await_places: bool,
    /// Functions tell [`Host::call_step`] of their calls and returns.
    pub calls: bool,
    /// Awaiting a promise takes three ticks, as it did until 2019.
    pub slow_await: bool,
    /// `yield*` does as the standard says when `return` is given a rejected promise. Chromium does not.
    pub standard_delegation: bool,
    /// A loop with no condition calls [`Host::spin`] each time round.
    pub spins: bool,
}
