//! The ranking of the longest tasks, with which `--explain` ends.

use std::collections::BTreeMap;
use std::time::Duration;

use jsloop::watch::LongTask;

use super::explain::PrintLine;
use super::in_ms;
use crate::terminal::Colour;

const MOST_SHOWN: usize = 5;

const HIDDEN: &str = "* This is the processor's time, in an interpreter that is far slower than a browser's. The virtual \
    clock hid it, since computing takes no time there; --clock real shows what it holds up.";

/// By the words for each handler: its longest task, and how many were long.
#[derive(Default)]
pub(super) struct LongTasks(BTreeMap<String, (LongTask, u64)>);

fn time_column(time: Duration) -> String {
    format!("{:>11}", format!("{:.1} ms", in_ms(time)))
}

impl LongTasks {
    pub(super) fn add(&mut self, lane: &str, task: &LongTask) {
        let handler = format!("{lane}{}{}", task.window, task.handler);
        let (longest, count) = self.0.entry(handler).or_insert_with(|| (task.clone(), 0));
        *count += 1;
        if task.took > longest.took {
            *longest = task.clone();
        }
    }

    pub(super) fn print(&self, print_line: PrintLine) {
        let mut ranked: Vec<_> = self.0.iter().collect();
        ranked.sort_by_key(|(_, (task, _))| (std::cmp::Reverse(task.took), task.start));
        let shorter = ranked.split_off(ranked.len().min(MOST_SHOWN));
        if !ranked.is_empty() {
            print_line(&[]);
            print_line(&[(Colour::Bold, "The longest tasks:")]);
        }
        for (handler, (task, count)) in &ranked {
            let times =
                if *count > 1 { format!(", the longest of {count}") } else { String::new() };
            print_line(&[
                (Colour::Red, &(time_column(task.took) + if task.is_hidden { "* " } else { "  " })),
                (Colour::Plain, handler),
                (Colour::Dim, &format!(", from {:.2} ms{times}", in_ms(task.start))),
            ]);
            for (time, spender) in &task.shares {
                print_line(&[
                    (Colour::Dim, &format!("{:13}{:.1} ms in ", "", in_ms(*time))),
                    (Colour::Plain, spender),
                ]);
            }
        }
        if let count @ 1.. = shorter.iter().map(|(_, (_, count))| count).sum::<u64>() {
            print_line(&[(Colour::Dim, &format!("{:13}and {count} shorter", ""))]);
        }
        if ranked.iter().any(|(_, (task, _))| task.is_hidden) {
            print_line(&[(Colour::Dim, HIDDEN)]);
        }
    }
}
