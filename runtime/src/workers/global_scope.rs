//! <https://html.spec.whatwg.org/multipage/workers.html#dedicatedworkerglobalscope>

use std::cell::{Cell, RefCell};

use boa_engine::property::Attribute;
use boa_engine::{JsError, JsResult, JsValue};
use encoding_rs::UTF_8;
use jsloop_engine::{Exception, Key, SourceText, compile, guarded};
use jsloop_event_loop::TaskSource;

use super::Link;
use crate::Level;
use crate::dom::EVENT_TARGET;
use crate::host::Scope;
use crate::html::{Policies, ScriptKind, ScriptOptions, handler};
use crate::loader::{Fetched, Request, short_name};
use crate::webidl::{Call, Interface, Member, Outcome, define, getter, method};

pub(crate) struct WorkerScope {
    pub(super) name: String,
    /// For the views.
    pub(crate) title: String,
    pub(super) is_module: bool,
    pub(super) link: Link,
    /// For its script, with the owner as the referrer.
    pub(super) request: Box<Request>,
    /// The script if it is a blob's, whose URL the owner may revoke at once; or the owner's refusal.
    pub(super) at_hand: RefCell<Option<Box<Fetched>>>,
    pub(super) owners_policies: Policies,
    pub(crate) is_closing: Cell<bool>,
}

static WORKER_GLOBAL_SCOPE: Interface =
    Interface::new("WorkerGlobalScope", &[]).extends(&EVENT_TARGET);

pub(crate) static DEDICATED_WORKER_GLOBAL_SCOPE: Interface =
    Interface::new("DedicatedWorkerGlobalScope", &[]).extends(&WORKER_GLOBAL_SCOPE);

pub(crate) static INTERFACES: [&Interface; 2] =
    [&WORKER_GLOBAL_SCOPE, &DEDICATED_WORKER_GLOBAL_SCOPE];

const GLOBALS: &str = "atob btoa clearInterval clearTimeout crossOriginIsolated crypto fetch isSecureContext navigator origin performance \
    queueMicrotask reportError scheduler setInterval setTimeout structuredClone \
    AbortController AbortSignal Blob BroadcastChannel CustomEvent DedicatedWorkerGlobalScope DOMException DOMMatrix DOMMatrixReadOnly \
    DOMPoint DOMPointReadOnly DOMRect DOMRectReadOnly ErrorEvent Event EventTarget File FileReader FormData Headers \
    ImageData MessageChannel MessageEvent MessagePort Performance PerformanceEntry PerformanceMark PerformanceMeasure \
    PerformanceObserver ProgressEvent PromiseRejectionEvent ReadableStream Request Response SecurityPolicyViolationEvent \
    TaskController TaskSignal \
    TextDecoder TextEncoder URL URLSearchParams Worker WorkerGlobalScope WorkerLocation WorkerNavigator XMLHttpRequest XMLHttpRequestUpload";

const MEMBERS: &[Member] = &[
    getter("location", |c| c.export("workerLocation")),
    method("postMessage", 1, |c| {
        let args = c.args;
        c.call_export("postToOwner", args)
    }),
    method("close", 0, |c| {
        c.host.worker().into_iter().for_each(|it| it.is_closing.set(true));
        c.ret(())
    }),
    method("importScripts", 0, import_scripts),
    handler("onerror"),
    handler("onmessage"),
    handler("onmessageerror"),
    handler("onoffline"),
    handler("ononline"),
    handler("onrejectionhandled"),
    handler("onunhandledrejection"),
];

/// <https://html.spec.whatwg.org/multipage/workers.html#import-scripts-into-worker-global-scope>
fn import_scripts(c: &mut Call) -> Outcome {
    if c.host.worker().is_some_and(|it| it.is_module) {
        return Err(c.error("a module has no importScripts; use import"));
    }
    let mut urls = Vec::new();
    for index in 0..c.args.len() {
        let address = c.string(index)?;
        let url = c.resolve_url(&address);
        urls.push(url.map_err(|_| {
            c.dom_exception("SyntaxError", format!("'{address}' is not a valid URL."))
        })?);
    }
    // One script may revoke the next one's URL.
    let blobs: Vec<_> = urls.iter().map(|it| c.host.loader.borrow().read_blob(it)).collect();
    for (url, blob) in urls.into_iter().zip(blobs) {
        let (name, options) = (short_name(url.as_str()), ScriptOptions::default());
        let source = c.fetch_script_now((url, blob), (ScriptKind::Imported, &options), UTF_8);
        let outcome = match source {
            Ok(source) if c.is_muted(&source.start.url) => run_muted(c, source),
            Ok(source) => {
                compile(c.js, source)
                    .map_err(|it| JsError::from_opaque(it.value))?
                    .evaluate(c.js)?;
                Ok(())
            }
            Err(cause) => Err(format!(": {cause}")),
        };
        if let Err(cause) = outcome {
            let message = format!("The script at '{name}' failed to load{cause}.");
            return Err(c.dom_exception("NetworkError", message));
        }
    }
    c.ret(())
}

/// What it throws is shown to the user alone.
fn run_muted(c: &mut Call, source: SourceText) -> Result<(), String> {
    let outcome = compile(c.js, source).and_then(|script| {
        guarded(c.js, move |js| script.evaluate(js)).map_err(|error| Exception::new(c.js, error))
    });
    let Err(exception) = outcome else { return Ok(()) };
    let error = c.describe_uncaught("importScripts failed:", &exception);
    c.print(Level::Notice, &format!("{}{}", error.message, error.details));
    Err(String::new())
}

impl Scope<'_> {
    pub(crate) fn install_worker_global(&mut self) -> JsResult<()> {
        let global = self.window();
        self.define_globals_named(GLOBALS);
        MEMBERS
            .iter()
            .for_each(|it| self.define_member(&global, &DEDICATED_WORKER_GLOBAL_SCOPE, *it, true));
        let name = self.host.worker().map(|it| it.name.as_str()).unwrap_or_default();
        define(&global, Key("name"), boa_engine::JsString::from(name), Attribute::all());
        define(
            &global,
            Key("self"),
            global.clone(),
            Attribute::ENUMERABLE | Attribute::CONFIGURABLE,
        );
        global.set_prototype(Some(self.prototype(&DEDICATED_WORKER_GLOBAL_SCOPE)));
        Ok(())
    }

    pub(crate) fn load_worker(&mut self, worker: &WorkerScope) {
        match worker.at_hand.take() {
            Some(fetched) => self.queue_task("start of the worker", TaskSource::Networking, |it| {
                it.run_worker(*fetched)
            }),
            None => {
                _ = self.start_fetch(Ok(Request::clone(&worker.request)), |scope, it| {
                    scope.run_worker(it)
                })
            }
        }
    }

    fn run_worker(&mut self, fetched: Fetched) {
        let host = self.host.clone();
        let Some(worker) = host.worker() else { return };
        // Until it has all of its script, it answers to its owner's policies.
        self.set_policies(worker.owners_policies.clone());
        let headers = fetched.as_ref().map(|response| response.headers.clone()).unwrap_or_default();
        let kind = if worker.is_module { ScriptKind::Module } else { ScriptKind::Classic };
        match self.script_of(fetched, kind, &ScriptOptions::for_worker(), UTF_8) {
            Ok(source) if worker.is_module => {
                self.fetch_inline_graph(source, move |scope, graph| match graph {
                    Some(graph @ Ok(_)) => {
                        scope.begin_worker(&headers, |it| it.run_module_script(&graph))
                    }
                    Some(Err((value, frames))) => scope.refuse_syntax(&Exception { value, frames }),
                    None => scope.fail_worker(),
                })
            }
            Ok(source) => self.begin_worker(&headers, |it| drop(it.run_classic_script(source))),
            Err(cause) => {
                let name = short_name(self.document().url.as_str());
                self.print(Level::Notice, &format!("cannot load {name}: {cause}"));
                self.fail_worker();
            }
        }
    }

    /// Messages have waited for the script, and go ahead of nothing that it queues.
    fn begin_worker(&mut self, headers: &[(String, String)], run: impl FnOnce(&mut Self)) {
        // https://html.spec.whatwg.org/multipage/browsers.html#initialize-worker-policy-container
        let url = self.document().url.clone();
        if !matches!(url.scheme(), "blob" | "data") {
            self.set_policies(Policies::default());
            self.add_policies_from(headers, &url);
        }
        run(self);
        if let Some(listen) =
            self.export("listenToOwner").ok().as_ref().and_then(JsValue::as_object)
        {
            self.run_steps(listen, Vec::new());
        }
    }

    fn refuse_syntax(&mut self, exception: &Exception) {
        let uncaught = self.describe_uncaught("Uncaught", exception);
        self.print_uncaught(&uncaught);
        self.fail_worker();
    }

    fn fail_worker(&self) {
        if let Some(worker) = self.host.worker() {
            self.post_error(worker, None);
            worker.is_closing.set(true);
        }
    }
}
