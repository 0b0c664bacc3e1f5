//! Tries schedules, first in order and then at random, and sorts the runs into outcomes.

use std::collections::HashMap;
use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use jsloop::Ending;
use jsloop::explore::{Course, Plan, Schedule, Search};

use super::findings::{Findings, Shortfall};
use super::likeness::{Motion, shape_of};
use super::runner::{Printed, Run, Runner};
use crate::terminal::notice;

/// Runs are absorbed a batch at a time and in order, so the search is the same on any number of cores.
const BATCH: usize = 32;
/// A random schedule has about this many departures, at most.
const MOST_RANDOM_DEPARTURES: usize = 8;
const MOST_RANDOM_HOLDS: usize = 3;
/// A random hold may last this much longer than the usual run, for the time-outs that it never met.
const RANDOM_MARGIN: Duration = Duration::from_secs(10);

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
    /// For an outcome's index, what it prints by a clock that does not show how late things are.
    timeless: HashMap<usize, Option<Printed>>,
}

pub(super) fn show_progress(text: &str) {
    if stderr().is_terminal() {
        let _ = write!(stderr(), "\r{text:<60}\r");
    }
}

impl Exploration {
    /// Makes the usual run.
    pub(super) fn begin(runner: Runner) -> Result<Self, String> {
        let usual = runner.run(Plan::Follow(Schedule::default()))?.ok_or("the page did not run")?;
        let options = &runner.setup.options;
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
            let mut shorter = runner.setup.clone();
            shorter.options.until = Some(usual.length / 4 * 3);
            let earlier = runner.run_with(shorter, Plan::Follow(Schedule::default()))?;
            motion =
                earlier.map(|it| Motion::between(&it.printed, &usual.printed)).unwrap_or_default();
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
            timeless: HashMap::new(),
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
        let outcomes = &self.findings.outcomes;
        let is_late = run.is_cut_off() && !run.log.course.schedule.holds.is_empty();
        if is_late
            && let Some(index) =
                outcomes.iter().position(|it| self.motion.is_only_behind(&run.printed, &it.printed))
        {
            return Ok(index);
        }
        let (shape, mut own) = (shape_of(&run.printed), None);
        for (index, outcome) in outcomes.iter().enumerate().filter(|it| it.1.shape == shape) {
            if !self.timeless.contains_key(&index) {
                self.timeless.insert(index, self.without_times(&outcome.schedule, outcome.order)?);
            }
            let Some(theirs) = &self.timeless[&index] else { continue };
            if own.is_none() {
                own = Some(self.without_times(&run.log.course.schedule, run.log.course.order())?);
            }
            if own.as_ref().is_some_and(|it| it.as_ref() == Some(theirs)) {
                return Ok(index);
            }
        }
        self.timeless.extend(own.map(|it| (outcomes.len(), it)));
        Ok(outcomes.len())
    }

    /// Numbers that come from the clock are the same in each such run. `None` if the page then
    /// takes other turns, and so has more use for the time than to print it.
    fn without_times(&self, schedule: &Schedule, order: u64) -> Result<Option<Printed>, String> {
        let mut setup = self.runner.setup.clone();
        setup.rules.restarts_clock = true;
        let run = self.runner.run_with(setup, Plan::Follow(schedule.clone()))?;
        Ok(run.filter(|it| it.log.course.order() == order).map(|it| it.printed))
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
