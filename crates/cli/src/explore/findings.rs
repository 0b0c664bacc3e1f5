//! The outcomes that a search has found, in words and as JSON.

use std::time::Duration;

use jsloop::Options;
use jsloop::explore::{Log, Schedule};
use serde_json::json;
use similar::TextDiff;

use super::printed_times::Shape;
use super::runner::{Printed, Run, Setup};
use crate::console::{print, print_parts};
use crate::status::Status;
use crate::terminal::{Colour, as_plain_text};
use crate::token::Token;

const MOST_OUTCOMES_SHOWN: usize = 20;
const MOST_LINES_SHOWN: usize = 30;
/// In characters, for a line of the DOM.
const LONGEST_LINE_SHOWN: usize = 160;

pub(super) struct Outcome {
    pub(super) printed: Printed,
    pub(super) shape: Shape,
    pub(super) schedule: Schedule,
    /// In page time.
    length: Duration,
    reasons: Vec<String>,
    runs: usize,
}

/// Why a search is not complete.
#[derive(Clone, Copy)]
pub(super) enum Shortfall {
    /// With the flag that raises it.
    Bound(&'static str),
    EndlessRun,
    ChangedServer,
}

#[derive(Default)]
pub(super) struct Findings {
    /// The usual one first.
    pub(super) outcomes: Vec<Outcome>,
    runs: usize,
    pub(super) random_runs: usize,
    pub(super) shortfall: Option<Shortfall>,
    /// The page time at which some run was cut off, or would have been.
    pub(super) cut_off_at: Option<Duration>,
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Outcome {
    fn new(run: Run) -> Self {
        let (shape, schedule) = (Shape::of(&run.printed), Schedule::default());
        let mut outcome = Self {
            printed: run.printed,
            shape,
            schedule,
            length: run.length,
            reasons: Vec::new(),
            runs: 1,
        };
        outcome.take_choices(run.log);
        outcome
    }

    pub(super) fn take_choices(&mut self, log: Log) {
        let mut counts = Vec::<(&str, usize)>::new();
        for reason in &log.reasons {
            match counts.iter_mut().find(|it| it.0 == reason) {
                Some(known) => known.1 += 1,
                None => counts.push((reason, 1)),
            }
        }
        let in_words = |(reason, count): (&str, usize)| match count {
            1 => as_plain_text(reason).to_string(),
            _ => format!("{} ({count} times)", as_plain_text(reason)),
        };
        (self.reasons, self.schedule) =
            (counts.into_iter().map(in_words).collect(), log.course.schedule);
    }

    fn token(&self, setup: &Setup) -> String {
        let mut token =
            Token::new(&setup.source, &setup.options, setup.rules.slack, self.schedule.clone());
        let usual = Options::default().patience;
        // A run that was given up has no length.
        let is_long = self.length.max(self.schedule.end_of_holds()) >= usual;
        token.patience = Some(setup.options.patience).filter(|it| *it > usual && is_long);
        token.to_string()
    }
}

/// Of two schedules with one outcome, the simpler is shown.
fn complexity(schedule: &Schedule) -> (usize, Duration) {
    (schedule.choices(), schedule.end_of_holds())
}

/// Each line begins with its mark.
fn diff(old: &str, new: &str, context: usize) -> Vec<String> {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let mut lines = Vec::new();
    for hunk in diff.unified_diff().context_radius(context).iter_hunks() {
        lines.extend((!lines.is_empty()).then(|| "  …".into()));
        lines.extend(
            hunk.iter_changes()
                .map(|it| format!("{} {}", it.tag(), it.value().trim_end_matches('\n'))),
        );
    }
    lines
}

/// Two long lines are cut to the same stretch, around their first difference.
fn diff_of_doms(old: &Printed, new: &Printed) -> Vec<String> {
    // A run that was given up has left no DOM.
    let lines = if old.dom.is_empty() || new.dom.is_empty() {
        Vec::new()
    } else {
        diff(&old.dom, &new.dom, 1)
    };
    let shorten = |(index, line): (usize, &String)| {
        let is_counterpart =
            |other: &&String| matches!((&line[..1], &other[..1]), ("-", "+") | ("+", "-"));
        let other = lines[index.saturating_sub(1)..].iter().take(3).find(is_counterpart);
        let shared = other.map_or(0, |other| {
            line.chars().zip(other.chars()).skip(1).take_while(|it| it.0 == it.1).count()
        });
        let skipped =
            if shared > LONGEST_LINE_SHOWN / 2 { shared - LONGEST_LINE_SHOWN / 4 } else { 0 };
        let mut rest = line[2..].chars().skip(skipped);
        let shown: String = rest.by_ref().take(LONGEST_LINE_SHOWN).collect();
        let [start, end] =
            [skipped > 0, rest.next().is_some()].map(|is_cut| if is_cut { "…" } else { "" });
        as_plain_text(&format!("{}{start}{shown}{end}", &line[..2])).to_string()
    };
    lines.iter().enumerate().map(shorten).collect()
}

fn print_lines(lines: &[String]) {
    for line in lines.iter().take(MOST_LINES_SHOWN) {
        let colour = match line.chars().next() {
            Some('-') => Colour::Red,
            Some('+') => Colour::Green,
            _ => Colour::Plain,
        };
        print_parts(&[(Colour::Dim, "  │"), (colour, line)]);
    }
    if lines.len() > MOST_LINES_SHOWN {
        print(&format!("  … and {}", counted(lines.len() - MOST_LINES_SHOWN, "more line")));
    }
}

impl Findings {
    /// Takes the index of the run's outcome.
    pub(super) fn add(&mut self, index: usize, run: Run) {
        self.runs += 1;
        match self.outcomes.get_mut(index) {
            Some(known) if complexity(&run.log.course.schedule) < complexity(&known.schedule) => {
                *known = Outcome { runs: known.runs + 1, ..Outcome::new(run) }
            }
            Some(known) => known.runs += 1,
            None => self.outcomes.push(Outcome::new(run)),
        }
    }

    pub(super) fn tally(&self) -> String {
        format!("{} in {}", counted(self.outcomes.len(), "outcome"), counted(self.runs, "run"))
    }

    pub(super) fn status(&self) -> Status {
        match &self.outcomes[..] {
            [only] if only.printed.is_stopped => Status::Stopped,
            [only] if only.printed.has_failed => Status::Failed,
            [_] if self.shortfall.is_some() => Status::Unfinished,
            [_] => Status::Ended,
            _ => Status::Raced,
        }
    }

    fn verdict(&self, setup: &Setup) -> String {
        let options = &setup.options;
        let bounds = [
            Some(format!("a slack of {} ms", setup.rules.slack.as_secs_f64() * 1000.0)),
            options
                .until
                .or(self.cut_off_at)
                .map(|it| format!("{} of page time", humantime::format_duration(it))),
            options.frames.map(|it| counted(it as usize, "frame")),
        ];
        let bounds = bounds.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        match self.shortfall {
            None => format!("The search is complete, within {bounds}."),
            Some(Shortfall::EndlessRun) => {
                "The search is not complete, since it cannot go on after a run that does not end."
                    .into()
            }
            Some(Shortfall::ChangedServer) => "The search is not complete, since some runs were answered by a server that others had changed.".into(),
            Some(Shortfall::Bound(flag)) => format!(
                "The search is not complete ({flag} raises its bound). Within {bounds}, it tried {} in order and then {} at random.",
                counted(self.runs - self.random_runs, "schedule"),
                self.random_runs,
            ),
        }
    }

    pub(super) fn print_json(&self, setup: &Setup) {
        let describe = |it: &Outcome| {
            let Printed { stdout, stderr, has_failed, is_stopped, .. } = &it.printed;
            json!({
                "stdout": stdout,
                "stderr": stderr,
                "dom_diff": diff_of_doms(&self.outcomes[0].printed, &it.printed),
                "failed": has_failed,
                "stopped": is_stopped,
                "choices": it.reasons,
                "runs": it.runs,
                "replay": it.token(setup),
            })
        };
        let json = json!({
            "complete": self.shortfall.is_none(),
            "runs": self.runs,
            "random_runs": self.random_runs,
            "slack_ms": setup.rules.slack.as_secs_f64() * 1000.0,
            "verdict": self.verdict(setup),
            "outcomes": self.outcomes.iter().map(describe).collect::<Vec<_>>(),
        });
        print(&format!("{json:#}"));
    }

    pub(super) fn print(&self, setup: &Setup) {
        for (number, outcome) in (1..).zip(&self.outcomes).take(MOST_OUTCOMES_SHOWN) {
            let title =
                format!("Outcome {number}{}", if number == 1 { ", the usual one" } else { "" });
            print_parts(&[
                (Colour::Bold, &title),
                (Colour::Dim, &format!("  --replay {}", outcome.token(setup))),
            ]);
            for (index, reason) in outcome.reasons.iter().enumerate() {
                print(&format!("  {} {reason}", if index == 0 { "when" } else { " and" }));
            }
            let (usual, own) = (&self.outcomes[0].printed, &outcome.printed);
            print_lines(&match number {
                1 => own.console.lines().map(|it| format!("  {it}")).collect(),
                _ => diff(&usual.console, &own.console, 2),
            });
            let in_dom = diff_of_doms(usual, own);
            if !in_dom.is_empty() {
                print("  in the final DOM");
                print_lines(&in_dom);
            }
            print("");
        }
        if self.outcomes.len() > MOST_OUTCOMES_SHOWN {
            print(&format!("The first {MOST_OUTCOMES_SHOWN} are shown; --json lists them all."));
        }
        print(&format!("{}. {}", self.tally(), self.verdict(setup)));
    }
}
