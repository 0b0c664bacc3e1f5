//! `jsloop explore`: runs a page again and again, in every order that the rules allow.

mod findings;
mod runner;

use std::io::{IsTerminal, Write, stderr};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use clap::Parser;
use jsloop::Clock;
use jsloop::explore::{Cache, Plan, Search};

use self::findings::Findings;
use self::runner::{Run, Runner};
use crate::arguments::{Subject, duration, explain};
use crate::limits;
use crate::status::Status;
use crate::terminal::notice;

/// Runs are absorbed a batch at a time and in order, so the search is the same on any number of cores.
const BATCH: usize = 32;
/// A random schedule has about this many departures, at most.
const MOST_RANDOM_DEPARTURES: usize = 8;
const LARGEST_SLACK_MS: f64 = 60_000.0;

/// Lists every output that the event loop's rules allow, with a token to replay each.
#[derive(Debug, Parser)]
#[command(
    bin_name = "jsloop explore",
    after_help = "Examples:\n  jsloop explore page.html\n  jsloop explore --slack 20 --json page.html\n\nExit status: 0 one outcome, 1 one outcome with an uncaught error, 4 more than one."
)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,

    /// How late anything may be, in milliseconds
    #[arg(long, value_name = "MS", default_value = "4", value_parser = slack)]
    slack: Duration,

    /// The most schedules to try in order
    #[arg(long, value_name = "N", default_value = "2000")]
    runs: NonZeroUsize,

    /// How many to try at random, if those were not all
    #[arg(long, value_name = "N", default_value = "500")]
    random_runs: usize,

    /// The real time that the search may take
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    time: Duration,

    /// Runs at once [default: one a core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Let a page send POST and the like, and a Node script write files and open sockets, on every run
    #[arg(long)]
    allow_effects: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    /// Exploring never opens a window
    #[arg(long, hide = true)]
    headless: bool,
}

fn slack(text: &str) -> Result<Duration, String> {
    let slack =
        text.trim_end_matches("ms").parse().ok().filter(|it| (0.0..=LARGEST_SLACK_MS).contains(it));
    slack
        .map(|it: f64| Duration::from_micros((it * 1000.0) as u64))
        .ok_or_else(|| format!("give milliseconds, from 0 to {LARGEST_SLACK_MS}"))
}

struct Exploration {
    runner: Runner,
    findings: Findings,
    notices: Vec<String>,
}

pub fn run() -> Result<Status, String> {
    let arguments = Arguments::try_parse_from(std::env::args_os().skip(1)).map_err(explain)?;
    let (subject, start) = (&arguments.subject, Instant::now());
    subject.check(&[])?;
    let cores =
        arguments.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let mut runner = Runner {
        source: subject.read_page()?,
        options: subject.options(Clock::Virtual),
        slack: arguments.slack,
        allows_effects: arguments.allow_effects,
        eval: subject.eval.clone(),
        dumps_dom: subject.dump_dom,
        // Runs that change the world would get in one another's way.
        jobs: if arguments.allow_effects { 1 } else { cores },
        cache: Cache::default(),
    };
    limits::enforce(&subject.setting, &mut runner.options, None);
    let mut exploration =
        Exploration { runner, findings: Findings::default(), notices: Vec::new() };
    let time = arguments.time.min(Duration::from_secs(u32::MAX.into()));
    let points = exploration.search_in_order(arguments.runs.get(), start + time.mul_f64(0.75))?;
    if exploration.findings.bound.is_some() {
        exploration.search_at_random(arguments.random_runs, points, start + time)?;
    }
    show_progress("");

    let Exploration { runner, findings, .. } = exploration;
    if arguments.json {
        findings.print_json(&runner)
    } else {
        findings.print(&runner)
    }
    Ok(match &findings.outcomes[..] {
        [only] if only.printed.has_failed => Status::Failed,
        [_] => Status::Ended,
        _ => Status::Raced,
    })
}

fn show_progress(text: &str) {
    if stderr().is_terminal() {
        let _ = write!(stderr(), "\r{text:<60}\r");
    }
}

impl Exploration {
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
        self.findings.add(run, &self.runner);
        show_progress(&self.findings.tally());
        Ok(())
    }

    /// Returns how many points of choice the usual run has.
    fn search_in_order(&mut self, most_runs: usize, deadline: Instant) -> Result<usize, String> {
        let (mut search, usual) =
            (Search::new(most_runs), self.runner.run(Plan::Follow(Vec::new()))?);
        let points = usual.log.points.len();
        search.absorb(&[], &usual.log.points);
        self.absorb(usual)?;
        loop {
            let batch: Vec<_> = search.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                self.findings.bound = (!search.is_complete()).then_some("--runs");
                return Ok(points);
            }
            let mut runs = self
                .runner
                .run_all(batch.len(), |it| Plan::Follow(batch[it].clone()), deadline)?
                .into_iter();
            for schedule in &batch {
                self.findings.depth = schedule.len();
                let Some(run) = runs.next() else {
                    self.findings.bound = Some("--time");
                    return Ok(points);
                };
                if run.log.schedule != *schedule {
                    return Err(
                        "the page does not run the same way twice, so it cannot be explored".into(),
                    );
                }
                search.absorb(schedule, &run.log.points);
                self.absorb(run)?;
            }
        }
    }

    fn search_at_random(
        &mut self,
        count: usize,
        points: usize,
        deadline: Instant,
    ) -> Result<(), String> {
        let (seed, known) =
            (self.runner.options.seed.unwrap_or_default(), self.findings.outcomes.len());
        for first in (0..count).step_by(BATCH).take_while(|_| Instant::now() < deadline) {
            let plan = |offset: usize| {
                let departures = 2 + (first + offset) % (MOST_RANDOM_DEPARTURES - 1);
                Plan::Wander {
                    seed: seed.rotate_left(32) ^ (first + offset) as u64,
                    chance: (departures as f64 / points as f64).min(0.5),
                }
            };
            for run in self.runner.run_all(BATCH.min(count - first), plan, deadline)? {
                self.findings.random_runs += 1;
                self.absorb(run)?;
            }
        }
        (known..self.findings.outcomes.len()).try_for_each(|index| self.shorten(index, deadline))
    }

    /// Drops each departure that an outcome can do without.
    fn shorten(&mut self, index: usize, deadline: Instant) -> Result<(), String> {
        let outcome = &mut self.findings.outcomes[index];
        for left_out in (0..outcome.schedule.len()).rev().take_while(|_| Instant::now() < deadline)
        {
            let rest =
                outcome.schedule.iter().enumerate().filter(|it| it.0 != left_out).map(|it| *it.1);
            let run = self.runner.run(Plan::Follow(rest.collect()))?;
            if run.printed == outcome.printed {
                (outcome.schedule, outcome.reasons) = (run.log.schedule, run.log.reasons);
            }
        }
        Ok(())
    }
}
