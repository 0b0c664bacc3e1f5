//! What `jsloop explore` and `--replay` need of a run. It is no part of the stable API.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub use jsloop_event_loop::{Departure, Point, Schedule, Search};

use super::actions::Actions;
pub use super::fetch::Cache;
use super::lock;
use super::source::Source;

/// The schedule of one run, its workers included: the plan that steers it, and a log of what it did.
#[derive(Debug)]
pub struct RunSchedule {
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

impl RunSchedule {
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
        matches!(&*lock(&self.plan), Plan::Follow(planned) if *planned == self.log().schedule)
    }

    pub(crate) fn answer(&self, point: usize, options: usize) -> usize {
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

/// What tells one page from another, and is the same wherever the page is kept.
pub fn identity_of_page(source: &Source) -> String {
    source.url[url::Position::AfterPath..].to_owned() + &source.text.replace("\r\n", "\n")
}

pub fn identity_of_actions(actions: &Actions) -> &str {
    &actions.text
}
