//! How a window or a worker answers the engine.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#javascript-specification-host-hooks>

use boa_engine::builtins::promise::OperationType;
use boa_engine::{JsObject, JsResult, JsValue, Module};
use jsloop_engine::{Exception, ModuleRequest};

use super::csp::ensure_can_compile_strings;
use super::error_reporting::{describe_uncaught, report_uncaught};
use super::import_maps::resolve_specifier;
use super::modules::{find_module, import};
use super::rejections::{notify_about_rejected_promises, queue_rejection_handled, track_rejection};
use super::steps::end_checkpoint;
use crate::agent::{Queue, Scope, ScriptHost};

pub(crate) struct WebHost;

impl ScriptHost for WebHost {
    fn run_checkpoint(&self, scope: &mut Scope) {
        scope.drain(Queue::Microtasks);
        scope.for_each_realm(|scope| notify_about_rejected_promises(scope));
        end_checkpoint(scope);
    }

    fn report_exception(&self, scope: &mut Scope, exception: Exception) {
        let uncaught = describe_uncaught(scope, "Uncaught", &exception);
        report_uncaught(scope, uncaught, exception.value);
    }

    fn track_rejection(&self, scope: &Scope, promise: JsObject, operation: OperationType) {
        if let Some(handled_late) = track_rejection(scope, promise, operation) {
            queue_rejection_handled(scope, handled_late);
        }
    }

    fn ensure_can_compile_strings(&self, scope: &mut Scope, text: &str) -> JsResult<()> {
        ensure_can_compile_strings(scope, text)
    }

    fn find_module(
        &self,
        scope: &mut Scope,
        referrer: &str,
        request: &ModuleRequest,
    ) -> JsResult<Module> {
        find_module(scope, referrer, request)
    }

    fn import(
        &self,
        scope: &mut Scope,
        referrer: Option<&str>,
        request: &ModuleRequest,
    ) -> JsValue {
        import(scope, referrer, request)
    }

    fn resolve_specifier(
        &self,
        scope: &mut Scope,
        referrer: &str,
        specifier: &str,
    ) -> JsResult<String> {
        resolve_specifier(scope, Some(referrer), specifier).map(Into::into)
    }
}
