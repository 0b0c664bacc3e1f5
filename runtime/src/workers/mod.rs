//! Dedicated workers: a thread, a context and a loop each. `js/workers.js` has the interfaces.
//!
//! <https://html.spec.whatwg.org/multipage/workers.html#run-a-worker>

mod global_scope;
mod links;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use url::Url;

pub(crate) use self::global_scope::{DEDICATED_WORKER_GLOBAL_SCOPE, INTERFACES, WorkerScope};
pub(crate) use self::links::{Link, Notice, link_of};
use self::links::{Reader, post};
use crate::agents::Agent;
use crate::host::{Global, Inheritance, Session};
use crate::html::ScriptOptions;
use crate::loader::sites::is_http;
use crate::loader::{Access, Destination, FetchOptions, Mode, Request, short_name};
use crate::watch::Lane;
use crate::webidl::{Call, Member, Outcome, method};
use crate::{Actions, Level, Options, Page, Remote, STACK_SIZE, Source};

/// Alive at once, nested ones included.
const MOST_WORKERS: usize = 64;

/// On the virtual clock. Chromium takes tens of milliseconds.
const START_UP_TIME: Duration = Duration::from_millis(20);

/// What an agent has of others.
#[derive(Default)]
pub(crate) struct Workers {
    children: BTreeMap<Lane, Agent>,
    readers: BTreeMap<links::Key, Reader>,
}

impl Workers {
    pub(crate) fn terminate_all(&mut self) {
        std::mem::take(&mut self.children).values().for_each(Agent::terminate);
    }
}

pub(crate) const MEMBERS: &[Member] = &[
    method("createLinks", 0, |c| c.ret(Vec::from(Link::pair()))),
    method("post", 3, post),
    method("putBack", 2, links::put_back),
    method("listen", 3, links::listen),
    method("stopListening", 1, links::stop_listening),
    method("joinBroadcast", 1, links::join_broadcast),
    method("broadcastPeers", 2, links::broadcast_peers),
    method("startWorker", 3, start_worker),
    method("terminateWorker", 1, |c| {
        let lane = c.unsigned_long(0)?;
        c.host.workers.borrow_mut().children.remove(&lane).iter().for_each(Agent::terminate);
        c.ret(())
    }),
    method("linkToOwner", 0, |c| c.ret(c.host.worker().map(|it| it.link.clone()))),
];

/// Takes the URL, whether it is a module, and the name. Returns the link and the lane.
fn start_worker(c: &mut Call) -> Outcome {
    let (address, is_module, name) = (c.string(0)?, c.boolean(1), c.string(2)?);
    let refusal = |c: &mut Call, kind, problem: &str| {
        Err(c.dom_exception(kind, format!("Failed to construct 'Worker': {problem}.")))
    };
    let Ok(url) = c.resolve_url(&address) else {
        return refusal(c, "SyntaxError", &format!("'{address}' is not a valid URL"));
    };
    let (access, blobs, blob) = {
        let loader = c.host.loader.borrow();
        (loader.access.clone(), loader.blobs.clone(), loader.read_blob(&url))
    };
    if !is_reachable(&url, &access) {
        return refusal(
            c,
            "SecurityError",
            &format!("'{}' is of another origin", short_name(url.as_str())),
        );
    }
    let refused = c.check_script_request(&url, &ScriptOptions::for_worker()).err();
    let (at_hand, policies) = (refused.map(Err).or(blob), c.policies());
    let options = FetchOptions::new(Destination::Worker, mode_for(&url));
    let request = c.prepared(Request::new(url.clone(), options));
    let clock = c.host.clock.clone();
    let start = clock.now() + if clock.is_virtual() { START_UP_TIME } else { Duration::ZERO };
    let (time_before, (remote, inbox)) = (clock.run_time(start), Remote::with_inbox());
    let Some(agent) = c.host.session.agent.add_worker(time_before, remote.clone(), MOST_WORKERS)
    else {
        return refusal(
            c,
            "QuotaExceededError",
            &format!("no more than {MOST_WORKERS} workers can run at once"),
        );
    };

    let options = Options {
        date: Some(clock.date_at(start)),
        derived_seed: Some(c.host.random.borrow_mut().u64(..)),
        until: None,
        frames: None,
        stats: false,
        ..c.host.options.clone()
    };
    let file_name = c.host.tracer.names.borrow().file_name(url.as_str());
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
            title,
            is_module,
            link,
            request: request.into(),
            at_hand: RefCell::new(at_hand.map(Box::new)),
            owners_policies: policies,
            is_closing: Cell::new(false),
        };
        let session = Rc::new(Session::new(output, own, remote, Actions::default()));
        let inheritance =
            Inheritance { session, global: Global::Worker(scope), time_before, access, blobs };
        Page::inheriting(Source::for_worker(url), options, inheritance, inbox)
            .map(|mut page| page.run())
    };
    if let Err(error) = spawn(agent.clone(), run) {
        agent.terminate();
        return refusal(c, "QuotaExceededError", &format!("cannot start a thread: {error}"));
    }
    let lane = agent.lane;
    c.host.workers.borrow_mut().children.retain(|_, it| !it.is_terminated());
    c.host.workers.borrow_mut().children.insert(lane, agent);
    let link = c.ret(ours)?;
    Ok(c.record([("link", link), ("lane", lane.into())]))
}

/// No redirect may lead to another origin. A `data:` URL has none, and a local file may lie anywhere.
fn mode_for(url: &Url) -> Mode {
    if is_http(url) { Mode::SameOrigin } else { Mode::Module }
}

fn is_reachable(url: &Url, access: &Arc<Access>) -> bool {
    match url.scheme() {
        "blob" | "data" => true,
        "file" => access.page.scheme() == "file",
        _ => url.origin() == access.page.origin(),
    }
}

fn spawn<T>(
    agent: Agent,
    run: impl FnOnce() -> Result<T, crate::Error> + Send + 'static,
) -> std::io::Result<()> {
    let body = move || {
        match catch_unwind(AssertUnwindSafe(run)) {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => agent.report_panic(error.to_string()),
            Err(panic) => agent.report_panic(jsloop_render::panic_message(&*panic).into()),
        }
        agent.terminate();
    };
    thread::Builder::new().name("worker".into()).stack_size(STACK_SIZE).spawn(body).map(drop)
}
