//! What `jsloop explore` and `--replay` need of a run. It is no part of the stable API.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use jsloop_event_loop::Beginning;
pub use jsloop_event_loop::{
    Course, DelayKey, Departure, Hold, Schedule, Search, Trial, lasting_digest,
};

use super::actions::Actions;
pub use super::fetch::Cache;
use super::lock;
use super::source::Source;

/// The topic of the [remarks](super::watch::Event::Remark) that tell of a run's unusual choices.
pub const CHOICES: &str = "choices";

#[derive(Clone, Debug)]
pub struct Rules {
    pub slack: Duration,
    pub cache: Option<Cache>,
    /// Whether a script may write files, open sockets and change servers.
    pub allows_effects: bool,
    /// Tokens before version 3 are numbered by fewer choices.
    pub has_narrow_choices: bool,
    pub distortion: Option<Distortion>,
}

/// A change to the times that script is told, and to nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distortion {
    /// The date is an hour, a minute and a second later, and the clock gains a little in each task that reads it.
    Nudged,
    /// The clock runs a hundred times as fast.
    Stretched,
}

/// The schedule of one run, its workers included: the plan that steers it, and a log of what it did.
#[derive(Debug)]
pub struct RunSchedule {
    pub(crate) rules: Rules,
    plan: Mutex<Plan>,
    log: Mutex<Log>,
}

#[derive(Debug)]
pub enum Plan {
    Follow(Schedule),
    Wander {
        seed: u64,
        chance_of_departure: f64,
        chance_of_hold: f64,
        /// No hold lasts beyond this page time.
        latest: Duration,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Log {
    pub course: Course,
    /// Each choice in words.
    pub reasons: Vec<String>,
    /// What the script was stopped from doing.
    pub refusal: Option<String>,
    pub lacks_script: bool,
}

fn next_random(seed: &mut u64) -> fastrand::Rng {
    let mut random = fastrand::Rng::with_seed(*seed);
    *seed = random.u64(..);
    random
}

impl RunSchedule {
    pub fn new(plan: Plan, mut rules: Rules) -> Arc<Self> {
        rules.cache = rules.cache.map(|it| it.for_another_run());
        Arc::new(Self { rules, plan: Mutex::new(plan), log: Mutex::default() })
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        lock(&self.log)
    }

    /// Whether each choice that was planned has been made.
    pub fn was_followed(&self) -> bool {
        matches!(&*lock(&self.plan), Plan::Follow(planned) if *planned == self.log().course.schedule)
    }

    pub(crate) fn answer(&self, point: usize, options: usize) -> usize {
        match &mut *lock(&self.plan) {
            Plan::Follow(schedule) => {
                Some(schedule.answer_at(point)).filter(|it| *it < options).unwrap_or(0)
            }
            Plan::Wander { seed, chance_of_departure, .. } => {
                let mut random = next_random(seed);
                if random.f64() < *chance_of_departure { random.usize(1..options) } else { 0 }
            }
        }
    }

    /// Returns its key, and the time at which it is to end.
    pub(crate) fn begin_delay(
        &self,
        agent: u32,
        beginning: Beginning,
    ) -> Option<(DelayKey, Duration)> {
        let mut plan = lock(&self.plan);
        self.log().course.note_delay(agent, beginning, |key| match &mut *plan {
            Plan::Follow(schedule) => schedule.end_of(key),
            Plan::Wander { seed, chance_of_hold, latest, .. } => {
                let mut random = next_random(seed);
                // Ten milliseconds are as likely as ten seconds.
                let longest = latest.saturating_sub(beginning.time).as_millis() as f64;
                let length = Duration::from_millis(longest.powf(random.f64()) as u64);
                beginning.time + length * u32::from(random.f64() < *chance_of_hold)
            }
        })
    }
}

/// What tells one page from another, and is the same wherever the page is kept.
pub fn identity_of_page(source: &Source) -> String {
    source.url[url::Position::AfterPath..].to_owned() + &source.text.replace("\r\n", "\n")
}

pub fn identity_of_actions(actions: &Actions) -> &str {
    &actions.text
}
