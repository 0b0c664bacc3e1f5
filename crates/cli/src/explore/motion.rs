//! An endless page is cut off, and a run of it that started late has not got as far. That is no race.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::runner::Printed;

/// A line of the DOM, with the number of equal lines above it.
type Line = (String, usize);

fn lines_of(dom: &str) -> impl Iterator<Item = Line> {
    let mut counts = HashMap::new();
    dom.lines()
        .map(move |line| (line.into(), *counts.entry(line).and_modify(|it| *it += 1).or_default()))
}

/// When each part of a run's result last changed.
#[derive(Default)]
pub(super) struct Motion {
    /// When each line last came or went, and whether it is there.
    lines: HashMap<Line, (Duration, bool)>,
    dom: Option<String>,
    /// The length of the console after each task that printed, with the time of that.
    console: Vec<(usize, Duration)>,
    end: Duration,
}

impl Motion {
    pub(super) fn note(&mut self, time: Duration, console_length: usize, dom: String) {
        self.end = time;
        if self.console.last().is_none_or(|it| it.0 != console_length) {
            self.console
                .push((console_length, if self.dom.is_some() { time } else { Duration::ZERO }));
        }
        if self.dom.as_ref() == Some(&dom) {
            return;
        }
        let present: HashSet<_> = lines_of(&dom).collect();
        for line in self.dom.iter().flat_map(|it| lines_of(it)).filter(|it| !present.contains(it)) {
            self.lines.insert(line, (time, false));
        }
        let time = if self.dom.is_some() { time } else { Duration::ZERO };
        for line in present {
            let state = self.lines.entry(line).or_insert((time, true));
            *state = (if state.1 { state.0 } else { time }, true);
        }
        self.dom = Some(dom);
    }

    /// Whether the two differ only in what this run, the usual one, changed in its last `lateness`.
    pub(super) fn is_only_behind(
        &self,
        late: &Printed,
        usual: &Printed,
        lateness: Duration,
    ) -> bool {
        let since = self.end.saturating_sub(lateness);
        let is_settled =
            |line: &Line| self.lines.get(line).is_none_or(|it| it.0 < since || it.0.is_zero());
        let printed_by_then = self.console.iter().take_while(|it| it.1 <= since).last();
        self.dom.is_some()
            && late.has_failed == usual.has_failed
            && usual.console.starts_with(&late.console)
            && printed_by_then.is_some_and(|it| late.console.len() >= it.0)
            && lines_of(&late.dom).filter(is_settled).eq(lines_of(&usual.dom).filter(is_settled))
    }
}
