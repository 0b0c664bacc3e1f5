//! <https://html.spec.whatwg.org/multipage/workers.html#dedicatedworkerglobalscope>

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::JsError;
use boa_engine::property::Attribute;
use encoding_rs::UTF_8;
use jsloop_engine::{Exception, Key, SourceText, compile, guarded};
use jsloop_event_loop::TaskSource;

use super::location::{Location, WORKER_LOCATION};
use crate::agent::Scope;
use crate::agent::steering::note_missing_script;
use crate::apis::buckets::leave_bucket;
use crate::apis::messaging::links::{fire_plainly, listen, post_arguments, post_letter};
use crate::dom::event_target::EVENT_TARGET;
use crate::html::hooks::Hooks;
use crate::html::scripting::content_types::ScriptKind;
use crate::html::scripting::csp::{Policies, add_policies_from, set_policies};
use crate::html::scripting::error_reporting::{describe_uncaught, print_uncaught};
use crate::html::scripting::event_handlers::handler;
use crate::html::scripting::modules::{fetch_inline_graph, run_module_script};
use crate::html::scripting::script_fetching::{
    ScriptOptions, fetch_script_now, is_muted, script_of,
};
use crate::outside::fetch::sites::is_http;
use crate::outside::fetch::{Fetched, Request, short_name};
use crate::outside::links::{Content, Link, Uncaught};
use crate::outside::output::Level;
use crate::realm::api::Api;
use crate::realm::fetching::start_fetch;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Interface, Member, Outcome, define, getter, method};

pub(crate) struct WorkerScope {
    pub(crate) name: String,
    pub(crate) is_module: bool,
    pub(crate) link: Link,
    /// For its script, with the owner as the referrer.
    pub(crate) request: Box<Request>,
    /// The script if it is a blob's, whose URL the owner may revoke at once; or the owner's refusal.
    pub(crate) at_hand: RefCell<Option<Box<Fetched>>>,
    pub(crate) owners_policies: Policies,
    pub(crate) is_closing: Cell<bool>,
}

impl WorkerScope {
    pub(crate) fn of(scope: &Scope) -> Rc<Self> {
        scope.realm.slots.find::<Rc<Self>>().expect("only a worker exposes this API").clone()
    }
}

/// What a worker has of its own.
pub(crate) static WORKER_SCOPE: Api = Api {
    interfaces: &[&WORKER_GLOBAL_SCOPE, &DEDICATED_WORKER_GLOBAL_SCOPE, &WORKER_LOCATION],
    members: &[MEMBERS, crate::html::scripting::callbacks::ANIMATION_FRAMES],
    install: |scope| {
        scope.state::<Hooks>().unhandled_error = Some(|scope, error| post_error(scope, Some(error)))
    },
    ..Api::NONE
};

static WORKER_GLOBAL_SCOPE: Interface =
    Interface::new("WorkerGlobalScope", &[]).extends(&EVENT_TARGET);

pub(crate) static DEDICATED_WORKER_GLOBAL_SCOPE: Interface =
    Interface::new("DedicatedWorkerGlobalScope", &[]).extends(&WORKER_GLOBAL_SCOPE);

const MEMBERS: &[Member] = &[
    getter("location", |c| c.same_object(|c| Ok(c.create(&WORKER_LOCATION, Location).into()))),
    method("postMessage", 1, |c| {
        let worker = WorkerScope::of(c);
        post_arguments(c, &worker.link, "message from a worker")
    }),
    method("close", 0, |c| {
        WorkerScope::of(c).is_closing.set(true);
        leave_bucket(c);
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
    if WorkerScope::of(c).is_module {
        return Err(c.error("a module has no importScripts; use import"));
    }
    let mut urls = Vec::new();
    for index in 0..c.args.len() {
        let address = c.string(index)?;
        let url = resolve_url(c, &address);
        urls.push(url.map_err(|_| {
            c.dom_exception("SyntaxError", format!("'{address}' is not a valid URL."))
        })?);
    }
    // One script may revoke the next one's URL.
    let blobs: Vec<_> = urls.iter().map(|it| c.realm.blobs.read(it)).collect();
    for (url, blob) in urls.into_iter().zip(blobs) {
        let (name, options) = (short_name(url.as_str()), ScriptOptions::default());
        let source = fetch_script_now(c, (url, blob), (ScriptKind::Imported, &options), UTF_8);
        let outcome = match source {
            Ok(source) if is_muted(c, &source.start.url) => run_muted(c, source),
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
    let error = describe_uncaught(c, "importScripts failed:", &exception);
    c.print(Level::Notice, &format!("{}{}", error.message, error.details));
    Err(String::new())
}

/// Gives the global object its name and its prototype, and begins to load its script.
pub(crate) fn become_a_worker(scope: &mut Scope, worker: WorkerScope) {
    let (global, worker) = (scope.window(), Rc::new(worker));
    scope.realm.slots.insert(worker.clone());
    let name = worker.name.as_str();
    define(&global, Key("name"), boa_engine::JsString::from(name), Attribute::all());
    define(&global, Key("self"), global.clone(), Attribute::ENUMERABLE | Attribute::CONFIGURABLE);
    global.set_prototype(Some(scope.prototype(&DEDICATED_WORKER_GLOBAL_SCOPE)));
    load_worker(scope, &worker);
}

fn load_worker(scope: &mut Scope, worker: &WorkerScope) {
    match worker.at_hand.take() {
        Some(fetched) => scope.queue_task("start of the worker", TaskSource::Networking, |it| {
            run_worker(it, *fetched)
        }),
        None => {
            _ = start_fetch(scope, Ok(Request::clone(&worker.request)), |scope, it| {
                run_worker(scope, it)
            })
        }
    }
}

fn run_worker(scope: &mut Scope, fetched: Fetched) {
    let worker = WorkerScope::of(scope);
    if let Some(response) = fetched.as_ref().ok().filter(|response| is_http(&response.url)) {
        scope.realm.referrer_policy.set(response.referrer_policy().unwrap_or_default());
    }
    // Until it has all of its script, it answers to its owner's policies.
    set_policies(scope, worker.owners_policies.clone());
    let headers = fetched.as_ref().map(|response| response.headers.clone()).unwrap_or_default();
    let kind = if worker.is_module { ScriptKind::Module } else { ScriptKind::Classic };
    match script_of(scope, fetched, kind, &ScriptOptions::for_worker(), UTF_8) {
        Ok(source) if worker.is_module => {
            fetch_inline_graph(scope, source, move |scope, graph| match graph {
                Some(graph @ Ok(_)) => {
                    begin_worker(scope, &headers, |it| run_module_script(it, &graph))
                }
                Some(Err((value, frames))) => refuse_syntax(scope, &Exception { value, frames }),
                None => fail_worker(scope),
            })
        }
        Ok(source) => begin_worker(scope, &headers, |it| drop(it.run_classic_script(source))),
        Err(cause) => {
            let name = short_name(scope.realm.url().as_str());
            note_missing_script(scope);
            scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
            fail_worker(scope);
        }
    }
}

/// Messages have waited for the script, and go ahead of nothing that it queues.
fn begin_worker(scope: &mut Scope, headers: &[(String, String)], run: impl FnOnce(&mut Scope)) {
    // https://html.spec.whatwg.org/multipage/browsers.html#initialize-worker-policy-container
    let url = scope.realm.url();
    if !matches!(url.scheme(), "blob" | "data") {
        set_policies(scope, Policies::default());
        add_policies_from(scope, headers, &url);
    }
    run(scope);
    listen(scope, &WorkerScope::of(scope).link, scope.window(), fire_plainly);
}

fn refuse_syntax(scope: &mut Scope, exception: &Exception) {
    let uncaught = describe_uncaught(scope, "Uncaught", exception);
    print_uncaught(scope, &uncaught);
    fail_worker(scope);
}

fn fail_worker(scope: &Scope) {
    post_error(scope, None);
    WorkerScope::of(scope).is_closing.set(true);
}

fn post_error(scope: &Scope, error: Option<Uncaught>) {
    let link = &WorkerScope::of(scope).link;
    post_letter(scope, link, "error from a worker".into(), Content::Error(error));
}
