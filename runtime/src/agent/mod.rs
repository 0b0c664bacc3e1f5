//! An agent is one script engine with one event loop, and any number of realms. It knows of no API.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#integration-with-the-javascript-agent-formalism>

pub(crate) mod answers;
pub(crate) mod counter;
mod current_realm;
pub(crate) mod driver;
pub(crate) mod global;
pub(crate) mod host_hooks;
pub(crate) mod io;
pub(crate) mod realm;
pub(crate) mod region;
pub(crate) mod scope;
pub(crate) mod scripting;
pub(crate) mod shuffling;
pub(crate) mod slots;
pub(crate) mod slow_responses;
pub(crate) mod steering;
pub(crate) mod trace;
pub(crate) mod waiting;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use jsloop_dom::Dom;
use jsloop_engine::Instruments;
use jsloop_event_loop::{
    BROWSER_LEEWAY, Chromium, EventLoop, Payloads, Policy, Settings, TaskSource,
};
use url::Url;

pub(crate) use self::driver::Driver;
pub(crate) use self::global::{Global, ScriptHost, Turn, Wait};
use self::io::Io;
pub(crate) use self::realm::{Realm, RealmSettings};
use self::region::adopt_region;
pub(crate) use self::scope::Scope;
use self::scripting::ScriptStack;
pub(crate) use self::scripting::{Callback, Microtask, Queue};
use self::shuffling::Shuffled;
use self::slots::Slots;
use self::slow_responses::SlowResponses;
use self::steering::Steering;
use self::trace::{Names, Tracer};
use crate::outside::clock::PageClock;
use crate::outside::cluster::PAGE;
use crate::outside::options::{Clock, Options, Platform, refresh_interval};
use crate::outside::session::Session;
use crate::outside::watch::Lane;

pub(crate) struct Work;

pub(crate) type Task = Box<dyn FnOnce(&mut Scope)>;

impl Payloads for Work {
    type Task = Task;
    type Microtask = Microtask;
    type Callback = Rc<Callback>;
}

pub(crate) struct AgentSettings {
    pub(crate) options: Options,
    pub(crate) session: Rc<Session>,
    /// The page time of the run at which this agent's own time is zero.
    pub(crate) time_before: Duration,
    /// What the views call it, unless that is the name of its file.
    pub(crate) title: Option<String>,
    /// By which the views know it.
    pub(crate) lane: Lane,
    /// `await_places` is set for a run that is watched, whatever this says.
    pub(crate) instruments: Instruments,
    /// Whether operations that block run one after another, so that their effects repeat.
    pub(crate) has_sequential_io: bool,
    /// What the views call the queue of each task source.
    pub(crate) queue_name: fn(TaskSource) -> &'static str,
}

impl AgentSettings {
    pub(crate) fn new(options: Options, session: Rc<Session>, time_before: Duration) -> Self {
        Self {
            lane: session.cluster.lane,
            options,
            session,
            time_before,
            title: None,
            instruments: Instruments::default(),
            has_sequential_io: false,
            queue_name: TaskSource::name,
        }
    }
}

pub(crate) struct Agent {
    pub(crate) options: Options,
    pub(crate) session: Rc<Session>,
    pub(crate) clock: Rc<PageClock>,
    pub(crate) tracer: Rc<Tracer>,
    pub(crate) random: RefCell<fastrand::Rng>,
    pub(crate) events: RefCell<EventLoop<Work>>,
    pub(crate) policy: RefCell<Box<dyn Policy>>,
    pub(crate) io: RefCell<Io>,
    /// The nodes of all its documents, so that one can adopt another's. It is empty with no window.
    pub(crate) dom: Rc<RefCell<Dom>>,
    pub(crate) task_started: Cell<Duration>,
    pub(crate) is_halted: Cell<bool>,
    /// By a limit or an internal error, and for good.
    pub(crate) is_stopped: Cell<bool>,
    instruments: Instruments,
    script_stack: ScriptStack,
    slow_responses: RefCell<SlowResponses>,
    /// State that its realms share.
    pub(crate) slots: Slots,
    /// Those that are open, oldest first, but for the one that takes the loop's steps, which leads.
    realms: RefCell<Vec<Rc<Realm>>>,
    realms_opened: Cell<u32>,
    /// Closed realms whose functions the running task has called.
    closed_in_use: RefCell<Vec<Rc<Realm>>>,
}

/// `None` unless the loop is to offer its policy the other orders. It can only on the virtual clock.
fn slack_of(options: &Options) -> Option<Duration> {
    let is_shuffled = options.shuffle.is_some() && options.clock == Clock::Virtual;
    let of_schedule = options.schedule.as_ref().map(|schedule| schedule.rules.slack);
    of_schedule.or(is_shuffled.then_some(shuffling::SLACK))
}

impl Agent {
    /// Files are named by their paths from `page`.
    fn new(settings: AgentSettings, page: Url) -> Self {
        let AgentSettings { options, session, time_before, instruments, .. } = settings;
        let is_virtual = options.clock == Clock::Virtual;
        let seed = options.derived_seed.or(options.seed).or(is_virtual.then_some(0));
        let mut events = EventLoop::new(Settings {
            refresh_interval: refresh_interval(options.refresh_rate),
            repeatable_io: is_virtual,
            leeway: match options.platform {
                Platform::Browser => BROWSER_LEEWAY,
                _ => Duration::ZERO,
            },
            slack: slack_of(&options),
        });
        if options.schedule.as_ref().is_some_and(|it| it.rules.has_narrow_choices) {
            events.narrow_the_choices();
        }
        let clock = Rc::new(PageClock::new(&options, time_before, session.clone()));
        let tracer = Rc::new(Tracer::new(
            Names::new(page),
            options.watcher.clone(),
            (session.cluster.clone(), settings.lane),
            clock.clone(),
            settings.queue_name,
        ));
        let policy: Box<dyn Policy> = match options.schedule.clone() {
            Some(schedule) => {
                Box::new(Steering::new(schedule, tracer.clone(), session.cluster.clone()))
            }
            None => match options.shuffle {
                Some(seed) => Box::new(Shuffled::new(seed, settings.lane, &options)),
                None => Box::new(Chromium),
            },
        };
        options.persona().inspect(|persona| adopt_region(persona));
        options.watchdog.iter().for_each(|it| it.claim_thread());
        // A worker that runs in parallel holds nobody up.
        let is_guarded = is_virtual || session.cluster.lane == PAGE;
        options.watchdog.iter().filter(|_| is_guarded).for_each(|it| it.add(&clock.pulse));
        Self {
            instruments: Instruments {
                await_places: tracer.is_watched(),
                // So that a driver can end a page's endless loop.
                spins: instruments.spins || options.controller.is_some(),
                ..instruments
            },
            options,
            session,
            clock,
            tracer,
            random: RefCell::new(seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed)),
            events: RefCell::new(events),
            policy: RefCell::new(policy),
            io: RefCell::new(Io::new(settings.has_sequential_io)),
            dom: Rc::default(),
            task_started: Cell::default(),
            is_halted: Cell::new(false),
            is_stopped: Cell::new(false),
            script_stack: ScriptStack::default(),
            slow_responses: RefCell::default(),
            slots: Slots::default(),
            realms: RefCell::default(),
            realms_opened: Cell::new(0),
            closed_in_use: RefCell::default(),
        }
    }

    /// Whether script has been told to stop, so that nothing more of it is to be seen.
    pub(crate) fn is_halted(&self) -> bool {
        self.is_halted.get() || self.session.cluster.is_terminated()
    }

    /// Whether there has ever been more than one. Until then, nothing need ask which realm it is in.
    pub(crate) fn has_several_realms(&self) -> bool {
        self.realms_opened.get() > 1
    }

    /// The oldest open realm that passes the test.
    pub(crate) fn find_realm(&self, test: impl Fn(&Realm) -> bool) -> Option<Rc<Realm>> {
        self.realms.borrow().iter().find(|realm| test(realm)).cloned()
    }

    fn note_use_of_closed(&self, realm: &Rc<Realm>) {
        let mut in_use = self.closed_in_use.borrow_mut();
        if !in_use.iter().any(|known| Rc::ptr_eq(known, realm)) {
            in_use.push(realm.clone());
        }
    }
}
