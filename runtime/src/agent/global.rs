//! What an agent asks of each kind of global object.

use std::time::Duration;

use boa_engine::builtins::promise::OperationType;
use boa_engine::{JsObject, JsResult, JsValue, Module};
use jsloop_engine::{Exception, ModuleRequest};

use super::realm::Realm;
use super::scope::Scope;
use crate::outside::neighbours::Word;
use crate::outside::remote::Input;

/// Why [`Page::run`](crate::Page::run) returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    NothingPending,
    /// [`Options::until`](crate::Options::until) or [`Options::frames`](crate::Options::frames)
    /// was reached.
    Bound,
    /// [`Options::patience`](crate::Options::patience) ran out;
    /// [`Page::pending`](crate::Page::pending) says what on.
    OutOfPatience,
    /// [`Input::Close`] came.
    Closed,
    /// A Node script's process ended, with this code.
    Exited(i32),
    /// A limit or an internal error stopped the page, and a [notice](crate::Level::Notice) has said which.
    Stopped,
}

/// What came of asking the loop for its next step.
pub(crate) enum Turn {
    Task,
    /// With its timestamp.
    Frame(Duration),
    /// Nothing ran, and the loop is to be asked again.
    Again,
    Wait(Wait),
}

/// A message ends any of these early.
#[derive(Clone, Copy)]
pub(crate) enum Wait {
    /// A page time, to which the virtual clock jumps.
    Time(Duration),
    /// A page time that even the virtual clock must really wait for, since a socket may be used meanwhile.
    RealTime(Duration),
    /// This much real time, in which the virtual clock stands still for another program to catch up.
    Outside(Duration),
    Io,
    /// Nothing is pending, but the run goes on.
    Input,
    /// Nothing is pending, and the run ends unless another agent is still busy.
    OtherAgents,
}

/// A window, a worker, a worklet or Node's process. Its state is in its realm's slots.
pub(crate) trait Global: Sync {
    fn script_host(&self) -> &'static dyn ScriptHost;

    /// Runs the loop's next task with its microtasks, or says what to wait for.
    fn take_step(&self, scope: &mut Scope) -> Turn;

    /// When the next step is due, if no load, message or input comes sooner.
    fn next_due(&self, scope: &Scope) -> Option<Duration> {
        scope.events().next_due(scope.now())
    }

    /// Takes what the user did. `None` says that another thread has something to show.
    fn receive(&self, _: &mut Scope, _: Option<Input>) {}

    /// Takes what another page has to say.
    fn hear(&self, _: &mut Scope, _: Word) {}

    /// Whether script has ended the run.
    fn ending(&self, _: &Scope) -> Option<Ending> {
        None
    }

    /// Describes what keeps the run going, where the loop does not know of it.
    fn pending(&self, _: &Scope) -> Option<&'static str> {
        None
    }

    /// Whether it is at work with another program, which is no reason to lose patience with it.
    fn is_engaged(&self, _: &Scope) -> bool {
        false
    }

    /// Lets go of a closed realm's state. Its functions can still be called.
    fn release(&self, realm: &Realm) {
        realm.slots.clear();
    }
}

/// What the language leaves to its host, where browsers and Node differ.
pub(crate) trait ScriptHost {
    /// The steps of a microtask checkpoint.
    fn run_checkpoint(&self, scope: &mut Scope);

    fn report_exception(&self, scope: &mut Scope, exception: Exception);

    fn track_rejection(&self, scope: &Scope, promise: JsObject, operation: OperationType);

    fn ensure_can_compile_strings(&self, _: &mut Scope, _text: &str) -> JsResult<()> {
        Ok(())
    }

    /// A module that has been compiled already.
    fn find_module(
        &self,
        scope: &mut Scope,
        referrer: &str,
        request: &ModuleRequest,
    ) -> JsResult<Module>;

    /// `import()`: returns a promise of the module's namespace.
    fn import(&self, scope: &mut Scope, referrer: Option<&str>, request: &ModuleRequest)
    -> JsValue;

    /// `import.meta.resolve`.
    fn resolve_specifier(
        &self,
        scope: &mut Scope,
        referrer: &str,
        specifier: &str,
    ) -> JsResult<String>;

    /// What `import.meta` has beside `url` and `resolve`.
    fn import_meta(&self, _url: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}
