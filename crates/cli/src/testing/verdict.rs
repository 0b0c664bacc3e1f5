//! Judges a run against its `.out` file.
//!
//! That file holds what the page prints on standard output. After that comes a line for each uncaught
//! error that it is meant to have, such as `! Uncaught Error: boom`. The message may be left out.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use super::case::{MOST_OUTPUT, Run};
use crate::output_file::OutputFile;
use crate::terminal::as_plain_text;

const MOST_LINES_SHOWN: usize = 200;
const ERROR_MARK: &str = "! ";

/// What of a run may be saved as the new expectation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Updating {
    Nothing,
    Output,
    OutputAndErrors,
}

pub(super) enum Verdict {
    Passed,
    Updated,
    Failed { reason: String, details: String },
}

impl Verdict {
    pub(super) fn word(&self) -> &'static str {
        match self {
            Self::Passed => "ok",
            Self::Updated => "updated",
            Self::Failed { .. } => "FAIL",
        }
    }
}

/// What an editor or a checkout may have changed does not count.
fn lines(text: &str) -> String {
    as_plain_text(text).lines().flat_map(|line| [line, "\n"]).collect()
}

/// What fails a run whatever is expected of it.
fn fault_of(run: &Run) -> Option<String> {
    let Some(status) = run.status else {
        return Some("it was still running when the time ran out (--timeout raises that)".into());
    };
    if run.stdout.len().max(run.stderr.len()) as u64 >= MOST_OUTPUT {
        return Some(format!("it printed more than {} MiB", MOST_OUTPUT >> 20));
    }
    // An uncaught error accounts for a status of 1, and is judged with the output.
    let is_accounted_for =
        status.success() || (status.code() == Some(1) && !run.uncaught.is_empty());
    run.failure.clone().or_else(|| (!is_accounted_for).then(|| format!("it ended with {status}")))
}

fn has_failed_to_load(run: &Run) -> bool {
    let mut notices = run.stderr.lines().filter_map(|line| line.strip_prefix("jsloop: "));
    notices.any(|notice| notice.starts_with("cannot load ") || notice.starts_with("did not run "))
}

/// A line for each, as short as the line that is expected in its place.
fn error_lines(uncaught: &[String], expected: &str) -> String {
    let mut wanted: Vec<_> =
        expected.lines().rev().take_while(|it| it.starts_with(ERROR_MARK)).collect();
    // Any more than these are lines that the page prints.
    wanted.truncate(uncaught.len());
    let line_for = |error: &String| {
        let whole = as_plain_text(&format!("{ERROR_MARK}{error}"));
        let kind = whole.split_once(':').map(|(kind, _)| kind);
        wanted.pop().filter(|line| Some(*line) == kind).unwrap_or(&whole).to_owned() + "\n"
    };
    uncaught.iter().map(line_for).collect()
}

pub(super) fn judge(run: &Run, expectation: &Path, updating: Updating) -> Verdict {
    let saved = expectation.exists().then(|| std::fs::read(expectation)).transpose();
    let expected = saved
        .as_ref()
        .ok()
        .and_then(Option::as_ref)
        .map(|it| lines(&encoding_rs::UTF_8.decode(it).0));
    let errors = error_lines(&run.uncaught, expected.as_deref().unwrap_or_default());
    let actual = lines(&run.stdout) + &errors;
    let errors_are_expected = expected.as_deref().unwrap_or_default().ends_with(&errors);
    let reason = match (saved, fault_of(run)) {
        (Err(error), _) => format!("cannot read {}: {error}", expectation.display()),
        (_, Some(fault)) => fault,
        _ if expected.as_ref() == Some(&actual) => return Verdict::Passed,
        _ if !errors_are_expected && updating != Updating::OutputAndErrors => {
            "an error went uncaught (if it is meant to, --update --expect-errors saves it)".into()
        }
        _ if updating == Updating::Nothing => "the output differs".into(),
        // Each of these would pass from then on, with part of the page never run.
        _ if updating == Updating::Output && has_failed_to_load(run) => {
            "something did not load (if that is meant, --update --expect-errors saves the output)"
                .into()
        }
        _ if actual.is_empty() => "it printed nothing, so there is nothing to save".into(),
        _ => match OutputFile::new(expectation).and_then(|file| file.write(actual.as_bytes())) {
            Ok(()) => return Verdict::Updated,
            Err(problem) => problem,
        },
    };
    Verdict::Failed {
        reason,
        details: details(&expected.unwrap_or_default(), &actual, &run.stderr),
    }
}

fn details(expected: &str, actual: &str, stderr: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(expected, actual);
    let mut details = beginning(&diff.unified_diff().header("expected", "printed").to_string());
    if !stderr.is_empty() {
        details += &format!("standard error:\n{}", beginning(stderr));
    }
    details
}

fn beginning(text: &str) -> String {
    let shown: String = text.split_inclusive('\n').take(MOST_LINES_SHOWN).collect();
    match text.lines().count().saturating_sub(MOST_LINES_SHOWN) {
        0 => shown,
        more => format!("{shown}… and {more} more lines\n"),
    }
}
