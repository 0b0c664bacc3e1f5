//! Tries schedules, first in order and then at random, and sorts the runs into outcomes.

use std::collections::{BTreeSet, HashMap};
use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use jsloop::Ending;
use jsloop::explore::{Course, Distortion, Plan, Schedule, Search};

use super::findings::{Findings, Shortfall};
use super::motion::Motion;
use super::printed_times::Shape;
use super::runner::{Printed, Run, Runner, Setup};
use crate::terminal::notice;

/// Runs are absorbed a batch at a time and in order, so the search is the same on any number of cores.
const BATCH: usize = 32;
/// A random schedule has about this many departures, at most.
const MOST_RANDOM_DEPARTURES: usize = 8;
const MOST_RANDOM_HOLDS: usize = 3;
/// A random hold may last this much longer than the usual run, for the time-outs that it never met.
const RANDOM_MARGIN: Duration = Duration::from_secs(10);

/// If the usual run ends by itself, the others may last this many times as long as a plain run may,
/// so that a load can lose to a long time-out.
const PATIENCE_FACTOR: u32 = 3;
/// A late start can grow by the slack, a frame and a timer's leeway.
const LATENESS_MARGIN: Duration = Duration::from_millis(30);

pub(super) struct Exploration {
    pub(super) runner: Runner,
    pub(super) findings: Findings,
    notices: Vec<String>,
    usual: Course,
    usual_length: Duration,
    /// The page time at which a run is cut off.
    horizon: Duration,
    motion: Motion,
    /// The index of the outcome that each result has been found to be.
    known: HashMap<Printed, usize>,
    /// For an outcome's index, those of its numbers that are times.
    times: HashMap<usize, BTreeSet<usize>>,
}

pub(super) fn show_progress(text: &str) {
    if stderr().is_terminal() {
        let _ = write!(stderr(), "\r{text:<60}\r");
    }
}

impl Exploration {
    /// Makes the usual run.
    pub(super) fn begin(mut runner: Runner) -> Result<Self, String> {
        let usual = runner.run(Plan::Follow(Schedule::default()))?.ok_or("the page did not run")?;
        let options = &mut runner.setup.options;
        options.patience *= if usual.is_cut_off() { 1 } else { PATIENCE_FACTOR };
        let horizon = if usual.is_cut_off() {
            usual.length
        } else {
            options.until.unwrap_or(options.patience)
        };
        let mut motion = Motion::default();
        if usual.is_cut_off()
            && usual.log.course.count_of_delays() > 0
            && usual.log.refusal.is_none()
        {
            // What never ends is held back for no more than half of the run.
            let setup = Setup { watches_from: Some(usual.length / 3), ..runner.setup.clone() };
            let watched = runner.run_with(setup, Plan::Follow(Schedule::default()))?;
            motion = watched.map(|it| it.motion).unwrap_or_default();
        }
        let mut exploration = Self {
            runner,
            findings: Findings::default(),
            notices: Vec::new(),
            usual: usual.log.course.clone(),
            usual_length: usual.length,
            horizon,
            motion,
            known: HashMap::new(),
            times: HashMap::new(),
        };
        exploration.absorb(usual)?;
        Ok(exploration)
    }

    fn absorb(&mut self, run: Run) -> Result<(), String> {
        if let Some(effect) = &run.log.refusal {
            return Err(format!(
                "the script {effect}, and would do so on every run; --allow-effects lets it"
            ));
        }
        for text in &run.notices {
            if !self.notices.contains(text) {
                notice(text);
                self.notices.push(text.clone());
            }
        }
        let index = self.outcome_of(&run)?;
        self.known.insert(run.printed.clone(), index);
        let patience = self.runner.setup.options.patience;
        let has_run_out = run.ending == Some(Ending::OutOfPatience);
        self.findings.cut_off_at = self.findings.cut_off_at.or(has_run_out.then_some(patience));
        self.findings.add(index, run);
        show_progress(&self.findings.tally());
        Ok(())
    }

    /// The index of the run's outcome, which is the next one if it is new.
    fn outcome_of(&mut self, run: &Run) -> Result<usize, String> {
        if let Some(&index) = self.known.get(&run.printed) {
            return Ok(index);
        }
        let (outcomes, schedule) = (&self.findings.outcomes, &run.log.course.schedule);
        let lateness = schedule.end_of_holds() + LATENESS_MARGIN;
        let is_late = run.is_cut_off() && !schedule.holds.is_empty();
        if is_late && self.motion.is_only_behind(&run.printed, &outcomes[0].printed, lateness) {
            return Ok(0);
        }
        let (shape, mut own_times) = (Shape::of(&run.printed), None);
        for (index, outcome) in outcomes.iter().enumerate() {
            let Some(mut differences) = outcome.shape.differences(&shape) else { continue };
            if !self.times.contains_key(&index) {
                self.times.insert(index, self.times_in(&outcome.shape, &outcome.schedule)?);
            }
            differences.retain(|it| !self.times[&index].contains(it));
            if !differences.is_empty() && own_times.is_none() {
                own_times = Some(self.times_in(&shape, schedule)?);
            }
            if differences.iter().all(|it| own_times.iter().any(|times| times.contains(it))) {
                return Ok(index);
            }
        }
        self.times.extend(own_times.map(|it| (outcomes.len(), it)));
        Ok(outcomes.len())
    }

    fn times_in(&self, shape: &Shape, schedule: &Schedule) -> Result<BTreeSet<usize>, String> {
        let mut times = BTreeSet::new();
        for distortion in [Distortion::Nudged, Distortion::Stretched] {
            let mut setup = self.runner.setup.clone();
            setup.rules.distortion = Some(distortion);
            let run = self.runner.run_with(setup, Plan::Follow(schedule.clone()))?;
            times
                .extend(run.iter().flat_map(|it| shape.times(distortion, &Shape::of(&it.printed))));
        }
        Ok(times)
    }

    pub(super) fn search_in_order(
        &mut self,
        most_runs: usize,
        deadline: Instant,
    ) -> Result<(), String> {
        let mut search = Search::new(&self.usual, self.horizon, most_runs);
        while self.findings.shortfall.is_none() {
            let batch: Vec<_> = search.by_ref().take(BATCH).collect();
            let plan = |index: usize| Plan::Follow(batch[index].schedule.clone());
            for (trial, run) in
                batch.iter().zip(self.runner.run_all(batch.len(), plan, deadline)?)
            {
                let Some(run) = run else {
                    self.findings.shortfall = Some(Shortfall::Bound("--time"));
                    continue;
                };
                if run.log.course.schedule.departures != trial.schedule.departures
                    && !run.printed.is_stopped
                {
                    return Err(
                        "the page does not run the same way twice, so it cannot be explored".into(),
                    );
                }
                search.absorb(trial, &run.log.course);
                self.absorb(run)?;
            }
            let options = &self.runner.setup.options;
            if search.has_met_horizon && options.frames.is_none() {
                self.findings.cut_off_at = Some(options.patience);
            }
            if self.runner.supervisor.has_given_up() {
                self.findings.shortfall = Some(Shortfall::EndlessRun);
            } else if batch.is_empty() && search.is_complete() {
                break;
            } else if batch.is_empty() {
                self.findings.shortfall = Some(Shortfall::Bound("--runs"));
            }
        }
        Ok(())
    }

    pub(super) fn search_at_random(
        &mut self,
        count: usize,
        deadline: Instant,
    ) -> Result<(), String> {
        let seed = self.runner.setup.options.seed.unwrap_or_default();
        let (points, delays) = (self.usual.points.len(), self.usual.count_of_delays());
        let latest = (self.usual_length + RANDOM_MARGIN)
            .min(self.horizon.saturating_sub(self.usual_length).max(self.horizon / 2));
        let known = self.findings.outcomes.len();
        for first in (0..count).step_by(BATCH).take_while(|_| Instant::now() < deadline) {
            let plan = |offset: usize| {
                let number = first + offset;
                let chance =
                    |wanted: usize, among: usize| (wanted as f64 / among.max(1) as f64).min(0.5);
                Plan::Wander {
                    seed: seed.rotate_left(32) ^ number as u64,
                    chance_of_departure: chance(2 + number % (MOST_RANDOM_DEPARTURES - 1), points),
                    chance_of_hold: chance(1 + number % MOST_RANDOM_HOLDS, delays),
                    latest,
                }
            };
            for run in
                self.runner.run_all(BATCH.min(count - first), plan, deadline)?.into_iter().flatten()
            {
                self.findings.random_runs += 1;
                self.absorb(run)?;
            }
        }
        (known..self.findings.outcomes.len()).try_for_each(|index| self.shorten(index, deadline))
    }

    /// Drops each choice that an outcome can do without.
    fn shorten(&mut self, index: usize, deadline: Instant) -> Result<(), String> {
        let outcome = &mut self.findings.outcomes[index];
        let choices = if outcome.printed.is_stopped { 0 } else { outcome.schedule.choices() };
        for left_out in (0..choices).rev().take_while(|_| Instant::now() < deadline) {
            if left_out >= outcome.schedule.choices() {
                continue;
            }
            let run = self.runner.run(Plan::Follow(outcome.schedule.without_choice(left_out)))?;
            if let Some(run) = run.filter(|it| it.printed == outcome.printed) {
                outcome.take_choices(run.log);
            }
        }
        Ok(())
    }
}
