//! What `jsloop explore` and `--replay` need of a run. It is no part of the stable API.

use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jsloop_event_loop::{Chromium, Contender, Freedom, Policy};
pub use jsloop_event_loop::{Departure, Point, Schedule, Search};

use crate::agents::Agent;
use crate::host::Scope;
pub use crate::loader::Cache;
use crate::trace::Tracer;
use crate::{Actions, Source};

/// Steers one run, its workers included, and keeps a log of it.
#[derive(Debug)]
pub struct Course {
    pub(crate) slack: Duration,
    pub(crate) cache: Option<Cache>,
    /// Whether a Node script may write files and open sockets.
    pub(crate) allows_effects: bool,
    plan: Mutex<Plan>,
    log: Mutex<Log>,
}

#[derive(Debug)]
pub enum Plan {
    Follow(Schedule),
    /// Departs at each point with this chance.
    Wander {
        seed: u64,
        chance: f64,
    },
}

#[derive(Debug, Default)]
pub struct Log {
    pub points: Vec<Point>,
    pub schedule: Schedule,
    /// Each departure in words.
    pub reasons: Vec<String>,
    /// What the script was stopped from doing.
    pub refusal: Option<String>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Course {
    pub fn new(
        plan: Plan,
        slack: Duration,
        cache: Option<Cache>,
        allows_effects: bool,
    ) -> Arc<Self> {
        Arc::new(Self {
            slack,
            cache,
            allows_effects,
            plan: Mutex::new(plan),
            log: Mutex::default(),
        })
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        lock(&self.log)
    }

    /// Whether each departure that was planned has been made.
    pub fn was_followed(&self) -> bool {
        matches!(&*lock(&self.plan), Plan::Follow(schedule) if *schedule == self.log().schedule)
    }

    fn answer(&self, point: usize, options: usize) -> usize {
        match &mut *lock(&self.plan) {
            Plan::Follow(schedule) => schedule
                .iter()
                .find(|it| it.point == point && it.answer < options)
                .map_or(0, |it| it.answer),
            Plan::Wander { seed, chance } => {
                let mut random = fastrand::Rng::with_seed(*seed);
                *seed = random.u64(..);
                if random.f64() < *chance { random.usize(1..options) } else { 0 }
            }
        }
    }
}

/// One agent's policy.
pub(crate) struct Steering {
    pub(crate) course: Arc<Course>,
    pub(crate) tracer: Rc<Tracer>,
    pub(crate) agent: Agent,
}

impl Steering {
    fn in_words(&self, chosen: Contender, usual: Contender) -> String {
        let name = |contender| match contender {
            Contender::Task(tag) => self.tracer.names.borrow().label(tag).to_string(),
            Contender::Frame => "the frame".into(),
            Contender::Parser => "the parser could go on".into(),
            Contender::OtherAgents => "another thread's work".into(),
            Contender::NextPhase => "the timers phase had ended".into(),
        };
        match (chosen, usual) {
            (Contender::Frame, Contender::Frame) => "the frame came sooner than usual".into(),
            _ => format!("{} came before {}", name(chosen), name(usual)),
        }
    }
}

impl Policy for Steering {
    fn choose(&mut self, freedom: &Freedom<'_>) -> usize {
        let &Freedom::Order { usual, others, fingerprint } = freedom else {
            return Chromium.choose(freedom);
        };
        let (point, options) = (self.course.log().points.len(), freedom.options());
        let answer = self.course.answer(point, options);
        let mut log = self.course.log();
        // One loop's fingerprint says nothing of the others.
        log.points.push(Point {
            options,
            fingerprint: (!self.agent.has_company()).then_some(fingerprint),
        });
        if answer > 0 {
            log.schedule.push(Departure { point, answer });
            log.reasons.push(self.in_words(others[answer - 1], usual));
        }
        answer
    }
}

impl Scope<'_> {
    /// Called before each question to a loop that is being steered.
    pub(crate) fn describe_surroundings(&self) {
        if self.host.options.course.is_some() {
            let others_wake = self.host.session.agent.others_wake();
            let others_wake = others_wake.map(|it| it.saturating_sub(self.host.clock.time_before));
            let frames_matter = self.frames_matter_to_script();
            self.events().set_surroundings(frames_matter, others_wake);
        }
    }

    /// Ends a Node script that is about to change the world, if it is to be run many times.
    pub(crate) fn permit_effect(&self, effect: &str) -> boa_engine::JsResult<()> {
        let Some(course) = self.host.options.course.as_ref().filter(|it| !it.allows_effects) else {
            return Ok(());
        };
        let label = self.tag(crate::trace::Name::Plain("script"));
        let place = self.host.tracer.names.borrow().label(label).place.clone();
        course.log().refusal =
            Some(place.map_or(effect.into(), |place| format!("{effect} at {place}")));
        self.host.is_halted.set(true);
        Err(jsloop_engine::stop())
    }
}

/// What tells one page from another, and is the same wherever the page is kept.
pub fn identity_of_page(source: &Source) -> String {
    source.url[url::Position::AfterPath..].to_owned() + &source.text.replace("\r\n", "\n")
}

pub fn identity_of_actions(actions: &Actions) -> &str {
    &actions.text
}
