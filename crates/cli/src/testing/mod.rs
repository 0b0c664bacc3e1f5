//! `jsloop test`: runs pages against their expected output, each in a process of its own.

mod case;
mod junit;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, CommandFactory, FromArgMatches, Parser};
use walkdir::WalkDir;

use self::case::{Outcome, Verdict, expectation_of};
use crate::arguments::{Setting, duration, explain, output_path};
use crate::run::Status;
use crate::terminal::print;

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
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration)]
    timeout: Duration,

    #[command(flatten, next_help_heading = "For every page")]
    _setting: Setting,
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
    let pages: Vec<_> = find_pages(&arguments)?.into_iter().skip(part - 1).step_by(count).collect();
    let outcomes = run_all(&pages, &arguments, &flags_for_pages(&matches));

    let tally = |word| outcomes.iter().filter(|it| it.verdict.word() == word).count();
    let updated =
        if arguments.update { format!(", {} updated", tally("updated")) } else { String::new() };
    for outcome in &outcomes {
        if let Verdict::Failed { reason, details } = &outcome.verdict {
            print(format!("\n{}: {reason}\n{details}", outcome.page.display()).trim_end());
        }
    }
    print(&format!("\n{} passed, {} failed{updated}", tally("ok"), tally("FAIL")));
    if let Some(path) = &arguments.junit {
        junit::write(path, &outcomes)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(if tally("FAIL") == 0 { Status::Ended } else { Status::Failed })
}

/// In an order that is the same everywhere, so that shards do not overlap.
fn find_pages(arguments: &Arguments) -> Result<Vec<PathBuf>, String> {
    let mut pages = Vec::new();
    for path in &arguments.paths {
        let (name, count_before) = (path.display(), pages.len());
        let is_ours = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
        };
        for entry in WalkDir::new(path).into_iter().filter_entry(is_ours) {
            let entry = entry
                .map_err(|error| format!("cannot read {name}: {}", std::io::Error::from(error)))?;
            let is_new = arguments.update && entry.depth() == 0;
            if case::is_page(entry.path()) && (is_new || expectation_of(entry.path()).exists()) {
                pages.push(entry.into_path());
            }
        }
        if pages.len() == count_before {
            return Err(format!(
                "{name}: there is no page with a .out beside it (`jsloop test --update PAGE` makes one)"
            ));
        }
    }
    pages.sort();
    pages.dedup();
    // A script beside a page of the same name is that page's, as is the .out.
    pages.dedup_by(|later, earlier| expectation_of(later) == expectation_of(earlier));
    Ok(pages)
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

fn run_all(pages: &[PathBuf], arguments: &Arguments, flags: &[OsString]) -> Vec<Outcome> {
    let jobs = arguments.jobs.or(thread::available_parallelism().ok()).map_or(1, Into::into);
    let (waiting, (sender, receiver)) = (Mutex::new(pages.iter()), mpsc::channel());
    let next = || waiting.lock().ok()?.next();
    let mut outcomes = Vec::new();
    thread::scope(|threads| {
        for sender in vec![sender; jobs.min(pages.len())] {
            threads.spawn(move || {
                std::iter::from_fn(next).try_for_each(|page| {
                    sender.send(case::run(page, flags, arguments.timeout, arguments.update)).ok()
                })
            });
        }
        for (done, outcome) in (1..).zip(receiver) {
            print(&format!(
                "[{done}/{}] {} {}",
                pages.len(),
                outcome.verdict.word(),
                outcome.page.display()
            ));
            outcomes.push(outcome);
        }
    });
    outcomes.sort_by(|a, b| a.page.cmp(&b.page));
    outcomes
}
