//! Turns an agent's loop, until the run ends or the caller wants control back.

use std::rc::Rc;
use std::time::{Duration, Instant};

use boa_engine::{Context, JsError, JsResult};
use jsloop_engine::{create_context, use_own_root};

use super::counter::Counter;
use super::global::{Ending, Turn};
use super::realm::{Realm, RealmSettings};
use super::scope::Scope;
use super::slow_responses::{attend_to_slow_responses, receive_io};
use super::trace::attend_to_watcher;
use super::{Agent, AgentSettings};
use crate::outside::cluster::PAGE;
use crate::outside::remote::{Inbox, Input, Message};
use crate::outside::source::Error;
use crate::outside::watch::Event;

/// What came of a [step](crate::Page::step).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// A task ran, with its microtasks.
    Ran,
    /// Nothing can run until real time passes, or a load or an input comes.
    Waiting,
    Ended(Ending),
}

/// How far the caller lets the loop go.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pace {
    /// Return, rather than wait in real time.
    pub(crate) never_blocks: bool,
    /// A page time, from the start of the run, that no wait may pass.
    pub(crate) pause_at: Option<Duration>,
}

/// An agent with its engine. Dropping it ends the agent's workers.
pub(crate) struct Engine {
    context: Context,
    agent: Rc<Agent>,
}

impl Engine {
    /// Makes an agent with its first realm, to which `install` gives its APIs and its first task.
    pub(crate) fn start(
        mut settings: AgentSettings,
        realm: RealmSettings,
        install: impl FnOnce(&mut Scope) -> JsResult<()>,
    ) -> Result<Self, Error> {
        let engine_error = |error: JsError| Error::Engine(error.to_string());
        let title = settings.title.take();
        let agent = Rc::new(Agent::new(settings, realm.access.page.clone()));
        let context = create_context(agent.clone()).map_err(engine_error)?;
        if agent.options.stats {
            let counter =
                Counter { gauge: agent.session.gauge.clone(), clock: agent.clock.clone() };
            agent.events.borrow_mut().add_observer(Box::new(counter));
        }
        let title = title
            .unwrap_or_else(|| agent.tracer.names.borrow().files.file_name(realm.url.as_str()));
        agent.tracer.tell(Event::Opened { name: &title });
        Realm::open(context.realm(), &agent, realm);
        let mut engine = Self { context, agent };
        install(&mut engine.scope()).map_err(engine_error)?;
        Ok(engine)
    }

    /// In the agent's first realm.
    pub(crate) fn scope(&mut self) -> Scope<'_> {
        Scope::new(&mut self.context)
    }

    /// The first realm closes if the page navigates while another window is open.
    pub(crate) fn follow_first_realm(&mut self) {
        if self.agent.has_several_realms()
            && let Some(first) =
                self.agent.find_realm(|_| true).and_then(|realm| realm.engine_realm())
            && self.context.enter_realm(first.clone()) != first
        {
            use_own_root(&mut self.context);
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let cluster = &self.agent.session.cluster;
        if cluster.lane == PAGE {
            cluster.terminate_all_workers();
        }
        self.agent.realms.take().iter().for_each(|realm| realm.destroy());
    }
}

/// What lasts for the whole run. A navigation gives it another engine.
pub(crate) struct Driver {
    pub(crate) engine: Engine,
    pub(super) inbox: Inbox,
    /// Whether the window has been.
    pub(super) is_closed: bool,
    /// A page time, and the moment at which a real wait for it is to end.
    pub(super) real_wait: Option<(Duration, Instant)>,
    frames: u64,
    /// The page time from which patience is counted.
    patient_since: Duration,
}

impl Driver {
    pub(crate) fn new(engine: Engine, inbox: Inbox) -> Self {
        Self {
            engine,
            inbox,
            is_closed: false,
            real_wait: None,
            frames: 0,
            patient_since: Duration::ZERO,
        }
    }

    pub(crate) fn agent(&self) -> &Rc<Agent> {
        &self.engine.agent
    }

    /// The agent's first.
    pub(crate) fn realm(&self) -> Rc<Realm> {
        Realm::current(&self.engine.context).1
    }

    pub(crate) fn scope(&mut self) -> Scope<'_> {
        self.engine.scope()
    }

    /// Turns the loop until a task has run, the run has ended, or `pace` forbids a wait.
    pub(crate) fn advance(&mut self, pace: Pace) -> Progress {
        loop {
            if let Some(progress) = self.turn(pace) {
                return progress;
            }
        }
    }

    fn turn(&mut self, pace: Pace) -> Option<Progress> {
        if self.agent().is_stopped.get() {
            return Some(Progress::Ended(Ending::Stopped));
        }
        self.look_round();
        if self.realm().global.is_engaged(&self.scope()) {
            let clock = &self.agent().clock;
            self.patient_since = clock.run_time(clock.now());
        }
        if let Some(ending) = self.ending() {
            return Some(Progress::Ended(ending));
        }
        let turn = self.realm().global.take_step(&mut self.scope());
        self.engine.follow_first_realm();
        match turn {
            Turn::Task => Some(Progress::Ran),
            Turn::Frame(timestamp) => {
                self.count_frame(timestamp);
                Some(Progress::Ran)
            }
            Turn::Again => None,
            Turn::Wait(wait) => self.wait(wait, pace),
        }
    }

    /// Takes in what has happened outside since the last turn.
    fn look_round(&mut self) {
        attend_to_watcher(&self.scope());
        let clock = &self.agent().clock;
        if clock.is_shared() {
            clock.jump_to(clock.now());
        }
        while let Ok(message) = self.inbox.messages.try_recv() {
            self.receive(message);
        }
        attend_to_slow_responses(&self.scope());
    }

    pub(super) fn receive(&mut self, message: Message) {
        if let Message::Input(Input::Close) = message {
            return self.is_closed = true;
        }
        let mut scope = self.scope();
        match message {
            Message::IoEnded { requester, id, took, result } => {
                if requester == scope.agent.io.borrow().requester {
                    receive_io(&scope, id, took, result);
                }
            }
            Message::Wake => {
                scope.agent.session.print_workers_lines();
                scope.realm.global.receive(&mut scope, None);
            }
            Message::Word(word) => scope.realm.global.hear(&mut scope, *word),
            // It would make this another run.
            Message::Input(_) if scope.agent.options.schedule.is_some() => {}
            Message::Input(input) => scope.realm.global.receive(&mut scope, Some(input)),
        }
    }

    fn count_frame(&mut self, timestamp: Duration) {
        self.frames += 1;
        if self.agent().options.frames.is_some() {
            self.patient_since = self.agent().clock.run_time(timestamp);
        }
    }

    /// The page time at which the run ends, if nothing ends it sooner.
    pub(super) fn deadline(&self) -> Option<Duration> {
        let Agent { options, session, clock, .. } = &**self.agent();
        let patience = self.patient_since.saturating_add(options.patience);
        let is_bounded = !session.has_screen && session.cluster.lane == PAGE;
        let deadline = options.until.or(is_bounded.then_some(patience));
        deadline.map(|time| time.saturating_sub(clock.time_before))
    }

    fn ending(&mut self) -> Option<Ending> {
        let by_script = self.realm().global.ending(&self.scope());
        let agent = self.agent();
        if by_script.is_some() {
            by_script
        } else if self.is_closed || agent.is_halted() {
            Some(Ending::Closed)
        } else if agent.options.frames.is_some_and(|bound| self.frames >= bound) {
            Some(Ending::Bound)
        } else if self.deadline().is_some_and(|deadline| agent.clock.now() > deadline) {
            Some(if agent.options.until.is_some() { Ending::Bound } else { Ending::OutOfPatience })
        } else {
            None
        }
    }
}
