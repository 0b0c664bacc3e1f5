//! Finds what held up a timer or a frame, and words what tends to surprise.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crate::outside::watch::{Item, Kind, Label};

/// Less than this is the ordinary cost of taking turns.
const NOTABLY_LATE: Duration = Duration::from_millis(4);
const NOTABLY_LONG: Duration = Duration::from_millis(1);
const LONG_TASKS_KEPT: usize = 64;

pub(super) const CLAMPED: &str =
    "timers nested more than five deep wait at least 4 ms, so that is the delay of";
pub(super) const IDLE_TIMEOUT: &str =
    "no idle period came in time, so its timeout ran it as an ordinary task";

struct LongTask {
    start: Duration,
    end: Duration,
    /// The task, or the part that took most of its time.
    culprit: Arc<Label>,
    /// How many ran, if it was they that took most of the time.
    microtasks: u64,
}

#[derive(Default)]
pub(super) struct History {
    long_tasks: VecDeque<LongTask>,
    last_end: Duration,
    longest_part: Option<(Duration, Arc<Label>)>,
    microtasks: (u64, Duration),
}

fn in_ms(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1000.0)
}

impl History {
    pub(super) fn note(&mut self, item: &Item, start: Duration, end: Duration) {
        let took = end.saturating_sub(start);
        if item.kind == Kind::Phase {
            return;
        } else if item.kind.is_microtask_or_tick() {
            self.microtasks = (self.microtasks.0 + 1, self.microtasks.1 + took);
        }
        if !item.kind.is_task() {
            if took >= NOTABLY_LONG && self.longest_part.as_ref().is_none_or(|it| took > it.0) {
                self.longest_part = Some((took, item.label.clone()));
            }
            return;
        }
        let part = self.longest_part.take().filter(|it| it.0 > took / 2);
        let (count, time) = std::mem::take(&mut self.microtasks);
        self.last_end = end;
        if took >= NOTABLY_LONG {
            let microtasks = if time > took / 2 && count > 1 { count } else { 0 };
            let culprit = part.map_or_else(|| item.label.clone(), |it| it.1);
            self.long_tasks.push_front(LongTask { start, end, culprit, microtasks });
            self.long_tasks.truncate(LONG_TASKS_KEPT);
        }
    }

    /// What filled the time from `due` to `now`, as the end of a sentence.
    fn blame(&self, due: Duration, now: Duration) -> String {
        let overlap = |task: &&LongTask| task.end.saturating_sub(task.start.max(due));
        let worst = self.long_tasks.iter().max_by_key(overlap);
        match worst.filter(|it| overlap(it) * 3 >= now.saturating_sub(due)) {
            Some(LongTask { start, end, culprit, microtasks }) => {
                let took = in_ms(*end - *start);
                match microtasks {
                    0 => format!(", held up by {culprit}, which ran for {took}"),
                    count => {
                        format!(", held up by {culprit} with {count} microtasks, {took} in all")
                    }
                }
            }
            None if self.last_end > due => ", held up by a run of shorter tasks".into(),
            None => ", since the machine was busy elsewhere".into(),
        }
    }

    pub(super) fn lateness(&self, due: Duration, now: Duration, hidden: bool) -> Option<String> {
        let late = now.checked_sub(due).filter(|it| *it >= NOTABLY_LATE)?;
        let reason = match hidden {
            true => ", since a hidden page's timers are throttled to whole seconds".into(),
            false => self.blame(due, now),
        };
        Some(format!("the timer is {} late{reason}", in_ms(late)))
    }

    pub(super) fn dropped_frames(&self, count: u32, due: Duration, now: Duration) -> String {
        let plural = if count == 1 { "" } else { "s" };
        format!("{count} frame{plural} dropped{}", self.blame(due, now))
    }
}
