//! `jsloop explore`: runs a page again and again, in every order that the rules allow.

mod findings;
mod motion;
mod printed_times;
mod runner;
mod searching;
mod supervising;

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use clap::Parser;
use jsloop::Clock;
use jsloop::explore::{Cache, Rules};

use self::findings::Shortfall;
use self::runner::{Runner, Setup};
use self::searching::{Exploration, show_progress};
use self::supervising::Supervisor;
use crate::arguments::{Subject, duration, explain};
use crate::limits::Limits;
use crate::status::Status;

const LARGEST_SLACK_MS: f64 = 60_000.0;

/// Lists every outcome that the event loop's rules allow, with a token to replay each.
#[derive(Debug, Parser)]
#[command(
    bin_name = "jsloop explore",
    // A task that hangs is not to outlast the whole search.
    mut_arg("script_timeout", |it| it.default_value("30s")),
    after_help = "Examples:\n  jsloop explore page.html\n  jsloop explore --slack 20 --json page.html\n\nExit status: 0 one outcome, 1 one that fails, 4 more than one, 5 one so far in an unfinished search."
)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,

    /// How late timers and frames may be, in milliseconds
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

    /// Let a page send POST and the like, and a Node script write files and open sockets on every run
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

pub fn run() -> Result<Status, String> {
    let arguments = Arguments::try_parse_from(std::env::args_os().skip(1)).map_err(explain)?;
    let (subject, start) = (&arguments.subject, Instant::now());
    subject.check(&[])?;
    let cores =
        arguments.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let rules = Rules {
        slack: arguments.slack,
        cache: Some(Cache::default()),
        allows_effects: arguments.allow_effects,
        has_narrow_choices: false,
        distortion: None,
    };
    let setup = Setup {
        source: subject.read_page()?,
        options: subject.options(Clock::Virtual),
        rules,
        eval: subject.eval.clone(),
        dumps_dom: subject.dump_dom,
        watches_from: None,
    };
    let mut exploration = Exploration::begin(Runner {
        setup,
        // Runs that change the world would get in one another's way.
        jobs: if arguments.allow_effects { 1 } else { cores },
        supervisor: Supervisor::new(Limits::new(&subject.setting)),
    })?;
    let time = arguments.time.min(Duration::from_secs(u32::MAX.into()));
    exploration.search_in_order(arguments.runs.get(), start + time.mul_f64(0.75))?;
    if let Some(Shortfall::Bound(_)) = exploration.findings.shortfall {
        exploration.search_at_random(arguments.random_runs, start + time)?;
    }
    show_progress("");

    let Exploration { runner, mut findings, .. } = exploration;
    let is_doubtful = runner.setup.rules.cache.as_ref().is_some_and(Cache::has_doubtful_answer);
    findings.shortfall = findings.shortfall.or(is_doubtful.then_some(Shortfall::ChangedServer));
    if arguments.json {
        findings.print_json(&runner.setup)
    } else {
        findings.print(&runner.setup)
    }
    Ok(findings.status())
}
