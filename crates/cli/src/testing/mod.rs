//! `jsloop test`: runs pages against their expected output, each in a process of its own.

mod case;
mod finding;
mod junit;
mod verdict;

use jsloop_automation::Seed;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, CommandFactory, FromArgMatches, Parser};

use self::case::{Outcome, Settings};
use self::finding::{Case, find_cases};
use self::verdict::{Updating, Verdict};
use crate::arguments::{Setting, duration, explain, output_path};
use crate::console::print;
use crate::output_file::{OutputFile, refuse_inputs};
use crate::shuffling::{self, Shuffling};
use crate::status::Status;

/// Runs each page that has a .out file beside it, with its .input file if it has one, and compares
/// what it prints.
#[derive(Debug, Parser)]
#[command(
    bin_name = "jsloop test",
    after_help = "Examples:\n  jsloop test --update page.html\n  jsloop test tests/"
)]
pub struct Arguments {
    /// Pages, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Save what each page prints as its .out; a page that is named needs none yet
    #[arg(long)]
    update: bool,

    /// With --update, take uncaught errors and failed loads for what the page is meant to do
    #[arg(long, requires = "update")]
    expect_errors: bool,

    /// Save the results for a CI service
    #[arg(long, value_name = "F.xml", value_parser = output_path)]
    junit: Option<PathBuf>,

    /// Run only part I of N, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),

    /// Pages to run at once [default: one a core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// The real time that one page may take
    #[arg(long, value_name = "TIME", default_value = "3m", value_parser = duration)]
    timeout: Duration,

    #[command(flatten)]
    shuffling: Shuffling,

    #[command(flatten, next_help_heading = "For every page")]
    setting: Setting,
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let numbers =
        text.split_once('/').and_then(|(part, count)| part.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|&(part, count)| (1..=count).contains(&part))
        .ok_or_else(|| "give a part and a count, from 1/3 to 3/3 for instance".into())
}

pub fn run() -> Result<Status, String> {
    let matches =
        Arguments::command().try_get_matches_from(std::env::args_os().skip(1)).map_err(explain)?;
    let arguments = Arguments::from_arg_matches(&matches).map_err(explain)?;
    let (part, count) = arguments.shard;
    let seed = arguments.shuffling.seed()?.map(Seed::draw);
    if seed.is_some() && arguments.update {
        return Err(format!(
            "--update saves the usual order, so it cannot go with --shuffle or {}",
            shuffling::VARIABLE
        ));
    }
    let cases = find_cases(&arguments.paths, arguments.update)?;
    let junit = arguments.junit.as_deref().map(OutputFile::new).transpose()?;
    if let Some(junit) = &junit {
        refuse_inputs("--junit", junit, &Vec::from_iter(cases.iter().flat_map(Case::files)))?;
    }
    let cases: Vec<_> = cases.into_iter().skip(part - 1).step_by(count).collect();
    let mut flags = flags_for_pages(&matches);
    // Even `crypto` must repeat.
    flags.extend(arguments.setting.seed.is_none().then(|| "--seed=0".into()));
    flags.extend(seed.map(|seed| format!("--shuffle={seed}").into()));
    let updating = match (arguments.update, arguments.expect_errors) {
        (false, _) => Updating::Nothing,
        (true, false) => Updating::Output,
        (true, true) => Updating::OutputAndErrors,
    };
    let settings = Settings { flags, timeout: arguments.timeout, updating, junit };
    let outcomes = run_all(&cases, &settings, arguments.jobs);

    let tally = |word| outcomes.iter().filter(|it| it.verdict.word() == word).count();
    let updated =
        if arguments.update { format!(", {} updated", tally("updated")) } else { String::new() };
    for outcome in &outcomes {
        if let Verdict::Failed { reason, details } = &outcome.verdict {
            print(format!("\n{}: {reason}\n{details}", outcome.page.display()).trim_end());
        }
    }
    let shuffled = seed.map(|seed| format!(", shuffled by --shuffle {seed}")).unwrap_or_default();
    print(&format!("\n{} passed, {} failed{updated}{shuffled}", tally("ok"), tally("FAIL")));
    if let Some(file) = &settings.junit {
        file.write(&junit::as_xml(&outcomes).map_err(|error| file.failure(&error))?)?;
    }
    Ok(if tally("FAIL") == 0 { Status::Ended } else { Status::Failed })
}

/// The flags of [`Setting`], as they were given.
fn flags_for_pages(matches: &ArgMatches) -> Vec<OsString> {
    let mut flags = Vec::new();
    for flag in Setting::augment_args(Command::new("")).get_arguments() {
        let id = flag.get_id().as_str();
        if matches.value_source(id) == Some(ValueSource::CommandLine) {
            let mut text = OsString::from(format!("--{}", flag.get_long().unwrap_or(id)));
            let value = matches.get_raw(id).filter(|_| flag.get_action().takes_values());
            value.into_iter().flatten().for_each(|value| text.extend(["=".as_ref(), value]));
            flags.push(text);
        }
    }
    flags
}

fn run_all(cases: &[Case], settings: &Settings, jobs: Option<NonZeroUsize>) -> Vec<Outcome> {
    let jobs = jobs.or(thread::available_parallelism().ok()).map_or(1, Into::into);
    let (waiting, (sender, receiver)) = (Mutex::new(cases.iter()), mpsc::channel());
    let next = || waiting.lock().ok()?.next();
    let mut outcomes = Vec::new();
    thread::scope(|threads| {
        for sender in vec![sender; jobs.min(cases.len())] {
            threads.spawn(move || {
                std::iter::from_fn(next)
                    .try_for_each(|case| sender.send(case::run(case, settings)).ok())
            });
        }
        for (done, outcome) in (1..).zip(receiver) {
            print(&format!(
                "[{done}/{}] {} {}",
                cases.len(),
                outcome.verdict.word(),
                outcome.page.display()
            ));
            outcomes.push(outcome);
        }
    });
    outcomes.sort_by(|a, b| a.page.cmp(&b.page));
    outcomes
}
