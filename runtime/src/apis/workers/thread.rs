//! The thread of a worker, the web's or Node's, from its start to its end.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use jsloop_engine::NATIVE_STACK_SIZE;

use crate::agent::driver::{Engine, Pace, Progress};
use crate::agent::{AgentSettings, Driver, Realm, Scope};
use crate::outside::cluster::ClusterMember;
use crate::outside::options::Options;
use crate::outside::output::Level;
use crate::outside::remote::Remote;
use crate::outside::session::Session;
use crate::outside::source::Error;
use crate::outside::threads;
use crate::outside::watch::Lane;

/// Alive at once, nested ones included.
const MOST_WORKERS: usize = 64;

/// On the virtual clock. Chromium and Node take tens of milliseconds.
const START_UP_TIME: Duration = Duration::from_millis(20);

/// A realm's workers end with it.
#[derive(Default)]
struct Children(BTreeMap<Lane, ClusterMember>);

impl Drop for Children {
    fn drop(&mut self) {
        self.0.values().for_each(ClusterMember::terminate);
    }
}

/// The new thread calls `open`, turns that engine's loop to its end, and then calls `take_leave`.
pub(crate) fn start_thread(
    scope: &Scope,
    name: &str,
    open: impl FnOnce(AgentSettings) -> Result<Engine, Error> + Send + 'static,
    take_leave: fn(&Scope),
) -> Result<Lane, String> {
    let (clock, cluster) = (&scope.agent.clock, &scope.agent.session.cluster);
    let start = clock.now() + if clock.is_virtual() { START_UP_TIME } else { Duration::ZERO };
    // Node's threads count time from the start of the process.
    let origin = if scope.realm.access().is_node { Duration::ZERO } else { start };
    let (time_before, (remote, inbox)) = (clock.run_time(origin), Remote::with_inbox());
    let agent = (cluster.add_worker(clock.run_time(start), remote.clone(), MOST_WORKERS))
        .ok_or_else(|| format!("no more than {MOST_WORKERS} workers can run at once"))?;
    let options = Options {
        date: Some(clock.date_at(origin)),
        derived_seed: Some(scope.agent.random.borrow_mut().u64(..)),
        until: None,
        frames: None,
        stats: false,
        ..scope.agent.options.clone()
    };
    let (lane, is_virtual, own) = (agent.lane, clock.is_virtual(), agent.clone());
    let title = format!("worker {lane}: {name}");
    let run = move || {
        if is_virtual {
            own.await_turn(&|| ());
        }
        let printer = own.clone();
        let output = Box::new(move |level: Level, text: &str| printer.print(level, text));
        let session = Rc::new(Session::new(output, own, remote));
        let mut settings = AgentSettings::new(options, session, time_before);
        settings.title = Some(title);
        // Boa cannot be interrupted, yet `terminate()` must end a worker's endless loop.
        settings.instruments.spins = true;
        let mut driver = Driver::new(open(settings)?, inbox);
        driver.agent().clock.begin_at(start - origin);
        while !matches!(driver.advance(Pace::default()), Progress::Ended(_)) {}
        take_leave(&driver.scope());
        Ok(())
    };
    if let Err(error) = spawn(agent.clone(), run) {
        agent.terminate();
        return Err(format!("cannot start a thread: {error}"));
    }
    scope.state::<Children>().0.retain(|_, it| !it.is_terminated());
    scope.state::<Children>().0.insert(lane, agent);
    Ok(lane)
}

/// <https://html.spec.whatwg.org/multipage/workers.html#terminate-a-worker>
pub(crate) fn terminate_worker(owner: &Realm, lane: Lane) {
    owner.slots.get::<Children>().0.remove(&lane).iter().for_each(ClusterMember::terminate);
}

fn spawn(
    agent: ClusterMember,
    run: impl FnOnce() -> Result<(), Error> + Send + 'static,
) -> std::io::Result<()> {
    let body = move || {
        match catch_unwind(AssertUnwindSafe(run)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => agent.report_panic(error.to_string()),
            Err(panic) => agent.report_panic(jsloop_render::panic_message(&*panic).into()),
        }
        agent.terminate();
    };
    threads::start_for_worker(NATIVE_STACK_SIZE, body)
}
