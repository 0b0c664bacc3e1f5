//! Dedicated workers: a thread, a context and a loop each.
//!
//! <https://html.spec.whatwg.org/multipage/workers.html#run-a-worker>

pub(crate) mod global_scope;
mod location;
pub(crate) mod thread;
mod worker;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use boa_engine::JsResult;
use url::Url;

use self::global_scope::WorkerScope;
use self::thread::start_thread;
use self::worker::{WORKER, WorkerOptions};
use crate::agent::AgentSettings;
use crate::agent::driver::Engine;
use crate::html::scripting::csp::{check_script_request, policies};
use crate::html::scripting::script_fetching::ScriptOptions;
use crate::outside::fetch::sites::is_http;
use crate::outside::fetch::{Access, Blobs, Destination, FetchOptions, Mode, Request, short_name};
use crate::outside::links::Link;
use crate::outside::origin::Origin;
use crate::outside::source::Error;
use crate::outside::watch::Lane;
use crate::realm::api::Api;
use crate::realm::fetching::prepared;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::Call;

pub(crate) static API: Api = Api { interfaces: &[&WORKER], ..Api::NONE };

/// Opens a worker's realm in a new agent. Each global that exposes workers puts this in its realm.
#[derive(Clone, Copy)]
pub(crate) struct StartWorker(pub(crate) fn(AgentSettings, WorkerStart) -> Result<Engine, Error>);

pub(crate) struct WorkerStart {
    pub(crate) url: Url,
    pub(crate) access: Arc<Access>,
    pub(crate) blobs: Blobs,
    pub(crate) scope: WorkerScope,
}

/// Returns the owner's end of the link to it, and its lane.
fn start_worker(c: &mut Call, address: &str, options: WorkerOptions) -> JsResult<(Link, Lane)> {
    let WorkerOptions { is_module, name } = options;
    let refusal = |c: &mut Call, kind, problem: &str| Err(c.exception(kind, problem));
    let Ok(url) = resolve_url(c, address) else {
        return refusal(c, "SyntaxError", &format!("'{address}' is not a valid URL"));
    };
    let (access, blobs) = (c.realm.access(), c.realm.blobs.clone());
    let blob = blobs.read(&url);
    let StartWorker(open) =
        *c.realm.slots.find().ok_or_else(|| c.error("this global has no workers"))?;
    if !is_reachable(&url, &access) {
        return refusal(
            c,
            "SecurityError",
            &format!("'{}' is of another origin", short_name(url.as_str())),
        );
    }
    let refused = check_script_request(c, &url, &ScriptOptions::for_worker()).err();
    let (at_hand, policies) = (refused.map(Err).or(blob), policies(c));
    let options = FetchOptions::new(Destination::Worker, mode_for(&url));
    let request = prepared(c, Request::new(url.clone(), options));
    let [ours, link] = Link::pair();
    let file_name = c.agent.tracer.names.borrow().files.file_name(url.as_str());
    let title = if name.is_empty() { file_name } else { name.clone() };
    let open = move |settings| {
        let scope = WorkerScope {
            name,
            is_module,
            link,
            request: request.into(),
            at_hand: RefCell::new(at_hand.map(Box::new)),
            owners_policies: policies,
            is_closing: Cell::new(false),
        };
        open(settings, WorkerStart { url, access, blobs, scope })
    };
    let lane = start_thread(c, &title, open, |_| {});
    Ok((ours, lane.map_err(|problem| c.exception("QuotaExceededError", &problem))?))
}

/// No redirect may lead to another origin. A `data:` URL has none, and a local file may lie anywhere.
fn mode_for(url: &Url) -> Mode {
    if is_http(url) { Mode::SameOrigin } else { Mode::Module }
}

fn is_reachable(url: &Url, access: &Arc<Access>) -> bool {
    match url.scheme() {
        "blob" | "data" => true,
        _ => Origin::of(url) == access.origin,
    }
}
