//! The host's functions for `worker_threads`. A worker and its owner talk by a port of their own.

pub(super) mod shared_memory;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use url::Url;

use super::ports::far::{Held, close_all, link_of_port};
use super::process::{Inheritance, Node, with_node};
use crate::agent::driver::Engine;
use crate::agent::{AgentSettings, Scope};
use crate::apis::workers::thread::{start_thread, terminate_worker};
use crate::outside::fetch::Access;
use crate::outside::links::Link;
use crate::outside::source::Error;
use crate::outside::watch::Lane;
use crate::realm::webidl::{Member, method};

/// That of a worker which has been ended from outside.
const TERMINATED: i32 = 1;

/// Opens a worker's realm in a new agent. Node's global puts this in its realm.
#[derive(Clone, Copy)]
pub(crate) struct StartThread(
    pub(crate) fn(AgentSettings, Node, Url, Arc<Access>) -> Result<Engine, Error>,
);

/// What a worker and its owner both know of it.
pub(super) struct Thread {
    /// The worker's end of the link to its owner.
    pub(super) control: Link,
    pub(super) held: Held,
    exit_code: AtomicI32,
}

#[derive(Default)]
struct Threads(BTreeMap<Lane, Arc<Thread>>);

/// The link to the owner closes last, since that is what tells of the end.
fn close_ports(scope: &Scope, thread: &Thread) {
    close_all(scope, &thread.held, &thread.control);
}

fn take_leave(scope: &Scope) {
    let node = Node::of(scope);
    if let Some(thread) =
        node.thread.as_ref().filter(|_| !scope.agent.session.cluster.is_terminated())
    {
        thread.exit_code.store(node.exit_code().unwrap_or(TERMINATED), Ordering::SeqCst);
        close_ports(scope, thread);
    }
}

pub(super) const HOST: &[Member] = &[
    method("threadId", 0, |c| Ok(c.agent.session.cluster.lane.into())),
    method("startThread", 2, |c| {
        with_node(c, |c, node| {
            let (port, name) = (c.arg(0), c.string(1)?);
            let control = link_of_port(c, &port)?;
            let thread =
                Arc::new(Thread { control, held: Held::default(), exit_code: TERMINATED.into() });
            let StartThread(open) =
                *c.realm.slots.find().ok_or_else(|| c.error("this global has no workers"))?;
            let (inheritance, url, access) = (
                Inheritance::of(node, thread.clone()),
                Url::clone(&c.realm.url()),
                c.realm.access(),
            );
            let open = move |settings| open(settings, inheritance.into_node(), url, access);
            let lane = start_thread(c, &name, open, take_leave)
                .map_err(|problem| c.exception("Error", &problem))?;
            c.state::<Threads>().0.insert(lane, thread);
            Ok(lane.into())
        })
    }),
    method("terminateThread", 1, |c| {
        let lane = c.unsigned_long(0)?;
        terminate_worker(&c.realm, lane);
        let thread = c.state::<Threads>().0.get(&lane).cloned();
        thread.inspect(|thread| close_ports(c, thread));
        c.ret(())
    }),
    method("takeExitCode", 1, |c| {
        let lane = c.unsigned_long(0)?;
        let thread = c.state::<Threads>().0.remove(&lane);
        Ok(thread.map_or(TERMINATED, |it| it.exit_code.load(Ordering::SeqCst)).into())
    }),
];
