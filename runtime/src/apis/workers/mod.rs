//! Dedicated workers: a thread, a context and a loop each.
//!
//! <https://html.spec.whatwg.org/multipage/workers.html#run-a-worker>

pub(crate) mod global_scope;
mod location;
mod worker;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::JsResult;
use jsloop_engine::NATIVE_STACK_SIZE;
use url::Url;

use self::global_scope::WorkerScope;
use self::worker::{WORKER, WorkerOptions};
use crate::agent::driver::{Engine, Pace, Progress};
use crate::agent::{AgentSettings, Driver, Realm};
use crate::html::scripting::csp::{check_script_request, policies};
use crate::html::scripting::script_fetching::ScriptOptions;
use crate::outside::cluster::ClusterMember;
use crate::outside::fetch::sites::is_http;
use crate::outside::fetch::{Access, Blobs, Destination, FetchOptions, Mode, Request, short_name};
use crate::outside::links::Link;
use crate::outside::options::Options;
use crate::outside::origin::Origin;
use crate::outside::output::Level;
use crate::outside::remote::Remote;
use crate::outside::session::Session;
use crate::outside::source::Error;
use crate::outside::threads;
use crate::outside::watch::Lane;
use crate::realm::api::Api;
use crate::realm::fetching::prepared;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::Call;

/// Alive at once, nested ones included.
const MOST_WORKERS: usize = 64;

/// On the virtual clock. Chromium takes tens of milliseconds.
const START_UP_TIME: Duration = Duration::from_millis(20);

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

/// A realm's workers end with it.
#[derive(Default)]
struct Children(BTreeMap<Lane, ClusterMember>);

impl Drop for Children {
    fn drop(&mut self) {
        self.0.values().for_each(ClusterMember::terminate);
    }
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
    let clock = c.agent.clock.clone();
    let start = clock.now() + if clock.is_virtual() { START_UP_TIME } else { Duration::ZERO };
    let (time_before, (remote, inbox)) = (clock.run_time(start), Remote::with_inbox());
    let Some(agent) = c.agent.session.cluster.add_worker(time_before, remote.clone(), MOST_WORKERS)
    else {
        return refusal(
            c,
            "QuotaExceededError",
            &format!("no more than {MOST_WORKERS} workers can run at once"),
        );
    };

    let options = Options {
        date: Some(clock.date_at(start)),
        derived_seed: Some(c.agent.random.borrow_mut().u64(..)),
        until: None,
        frames: None,
        stats: false,
        ..c.agent.options.clone()
    };
    let file_name = c.agent.tracer.names.borrow().files.file_name(url.as_str());
    let title =
        format!("worker {}: {}", agent.lane, if name.is_empty() { &file_name } else { &name });
    let ([ours, link], is_virtual, own) = (Link::pair(), clock.is_virtual(), agent.clone());
    let run = move || {
        if is_virtual {
            own.await_turn(&|| ());
        }
        let printer = own.clone();
        let output = Box::new(move |level: Level, text: &str| printer.print(level, text));
        let scope = WorkerScope {
            name,
            is_module,
            link,
            request: request.into(),
            at_hand: RefCell::new(at_hand.map(Box::new)),
            owners_policies: policies,
            is_closing: Cell::new(false),
        };
        let session = Rc::new(Session::new(output, own, remote));
        let mut settings = AgentSettings::new(options, session, time_before);
        settings.title = Some(title);
        // Boa cannot be interrupted, yet `terminate()` must end a worker's endless loop.
        settings.instruments.spins = true;
        let mut driver =
            Driver::new(open(settings, WorkerStart { url, access, blobs, scope })?, inbox);
        while !matches!(driver.advance(Pace::default()), Progress::Ended(_)) {}
        Ok(())
    };
    if let Err(error) = spawn(agent.clone(), run) {
        agent.terminate();
        return refusal(c, "QuotaExceededError", &format!("cannot start a thread: {error}"));
    }
    let lane = agent.lane;
    c.state::<Children>().0.retain(|_, it| !it.is_terminated());
    c.state::<Children>().0.insert(lane, agent);
    Ok((ours, lane))
}

/// <https://html.spec.whatwg.org/multipage/workers.html#terminate-a-worker>
fn terminate_worker(owner: &Realm, lane: Lane) {
    owner.slots.get::<Children>().0.remove(&lane).iter().for_each(ClusterMember::terminate);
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

fn spawn<T>(
    agent: ClusterMember,
    run: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> std::io::Result<()> {
    let body = move || {
        match catch_unwind(AssertUnwindSafe(run)) {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => agent.report_panic(error.to_string()),
            Err(panic) => agent.report_panic(jsloop_render::panic_message(&*panic).into()),
        }
        agent.terminate();
    };
    threads::start_for_worker(NATIVE_STACK_SIZE, body)
}
