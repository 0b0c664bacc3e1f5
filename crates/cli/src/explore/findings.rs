//! The outcomes that a search has found, in words and as JSON.

use std::time::Duration;

use jsloop::explore::Schedule;
use serde_json::json;
use similar::TextDiff;

use super::runner::{Printed, Run, Runner};
use crate::console::{print, print_parts};
use crate::terminal::Colour;
use crate::token::Token;

const MOST_OUTCOMES_SHOWN: usize = 20;
const MOST_LINES_SHOWN: usize = 30;

pub(super) struct Outcome {
    pub(super) printed: Printed,
    pub(super) schedule: Schedule,
    pub(super) reasons: Vec<String>,
    runs: usize,
}

#[derive(Default)]
pub(super) struct Findings {
    /// The usual one first.
    pub(super) outcomes: Vec<Outcome>,
    pub(super) runs: usize,
    pub(super) random_runs: usize,
    /// The flag whose bound ended the orderly search.
    pub(super) bound: Option<&'static str>,
    /// No schedule with fewer departures than this was left out.
    pub(super) depth: usize,
    /// The page time at which some run was cut off.
    cut_off_at: Option<Duration>,
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Findings {
    pub(super) fn add(&mut self, run: Run, runner: &Runner) {
        self.runs += 1;
        self.cut_off_at =
            self.cut_off_at.or(run.ran_out_of_patience.then_some(runner.options.patience));
        let (schedule, reasons) = (run.log.schedule, run.log.reasons);
        match self.outcomes.iter_mut().find(|it| it.printed == run.printed) {
            Some(known) if schedule.len() < known.schedule.len() => {
                *known = Outcome { printed: run.printed, schedule, reasons, runs: known.runs + 1 }
            }
            Some(known) => known.runs += 1,
            None => {
                self.outcomes.push(Outcome { printed: run.printed, schedule, reasons, runs: 1 })
            }
        }
    }

    pub(super) fn tally(&self) -> String {
        format!("{} in {}", counted(self.outcomes.len(), "outcome"), counted(self.runs, "run"))
    }

    fn verdict(&self, runner: &Runner) -> String {
        let options = &runner.options;
        let bounds = [
            Some(format!("a slack of {} ms", runner.slack.as_secs_f64() * 1000.0)),
            options
                .until
                .or(self.cut_off_at)
                .map(|it| format!("{} of page time", humantime::format_duration(it))),
            options.frames.map(|it| counted(it as usize, "frame")),
        ];
        let bounds = bounds.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        match self.bound {
            None => format!("The search is complete, within {bounds}."),
            Some(flag) => format!(
                "The search is not complete ({flag} raises its bound). Within {bounds}, it tried every schedule of up to {} and then {} at random.",
                counted(self.depth.saturating_sub(1), "choice"),
                self.random_runs,
            ),
        }
    }

    fn token(outcome: &Outcome, runner: &Runner) -> String {
        Token::new(&runner.source, &runner.options, runner.slack, outcome.schedule.clone())
            .to_string()
    }

    pub(super) fn print_json(&self, runner: &Runner) {
        let describe = |it: &Outcome| {
            let Printed { stdout, stderr, has_failed, .. } = &it.printed;
            json!({ "stdout": stdout, "stderr": stderr, "failed": has_failed, "choices": it.reasons, "runs": it.runs, "replay": Self::token(it, runner) })
        };
        let json = json!({
            "complete": self.bound.is_none(),
            "runs": self.runs,
            "random_runs": self.random_runs,
            "slack_ms": runner.slack.as_secs_f64() * 1000.0,
            "verdict": self.verdict(runner),
            "outcomes": self.outcomes.iter().map(describe).collect::<Vec<_>>(),
        });
        print(&format!("{json:#}"));
    }

    pub(super) fn print(&self, runner: &Runner) {
        for (number, outcome) in (1..).zip(&self.outcomes).take(MOST_OUTCOMES_SHOWN) {
            let title =
                format!("Outcome {number}{}", if number == 1 { ", the usual one" } else { "" });
            print_parts(&[
                (Colour::Bold, &title),
                (Colour::Dim, &format!("  --replay {}", Self::token(outcome, runner))),
            ]);
            for (index, reason) in outcome.reasons.iter().enumerate() {
                print(&format!("  {} {reason}", if index == 0 { "when" } else { " and" }));
            }
            let (usual, own) = (&self.outcomes[0].printed.console, &outcome.printed.console);
            let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(usual, own);
            let lines: Vec<_> = match number {
                1 => own.lines().map(|it| format!("  {it}")).collect(),
                _ => diff
                    .unified_diff()
                    .context_radius(2)
                    .iter_hunks()
                    .flat_map(|hunk| {
                        let changes = hunk.iter_changes().map(|it| {
                            format!("{} {}", it.tag(), it.value().trim_end_matches('\n'))
                        });
                        changes.chain(["  …".into()]).collect::<Vec<_>>()
                    })
                    .collect(),
            };
            let lines = &lines[..lines.len() - usize::from(number > 1 && !lines.is_empty())];
            for line in lines.iter().take(MOST_LINES_SHOWN) {
                let colour = [('-', Colour::Red), ('+', Colour::Green)]
                    .iter()
                    .find(|it| line.starts_with(it.0))
                    .map_or(Colour::Plain, |it| it.1);
                print_parts(&[(Colour::Dim, "  │"), (colour, line)]);
            }
            if lines.len() > MOST_LINES_SHOWN {
                print(&format!("  … and {}", counted(lines.len() - MOST_LINES_SHOWN, "more line")));
            }
            print("");
        }
        if self.outcomes.len() > MOST_OUTCOMES_SHOWN {
            print(&format!("The first {MOST_OUTCOMES_SHOWN} are shown; --json lists them all."));
        }
        print(&format!("{}. {}", self.tally(), self.verdict(runner)));
    }
}
