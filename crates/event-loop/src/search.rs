//! The search through schedules: those with the fewest departures from the usual order first.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

/// At the run's point of choice with this index, an answer other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Departure {
    pub point: usize,
    pub answer: usize,
}

/// Departures, in order. Everywhere else a run goes as usual.
pub type Schedule = Vec<Departure>;

/// A point of choice that a run came to.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub options: usize,
    /// `None` if nothing can be said of what is equivalent to it.
    pub fingerprint: Option<u64>,
}

/// Gives schedules to run, and grows as it is told what each came to.
pub struct Search {
    /// Each is a schedule that has been run, with one more departure.
    frontier: VecDeque<(Arc<[Departure]>, Departure)>,
    seen: HashSet<u64>,
    /// How many more schedules can ever be run, and so are worth keeping.
    room: usize,
    has_overflowed: bool,
}

impl Search {
    /// The usual schedule, which is empty, is to be run and absorbed first.
    pub fn new(most_runs: usize) -> Self {
        Self {
            frontier: VecDeque::new(),
            seen: HashSet::new(),
            room: most_runs.saturating_sub(1),
            has_overflowed: false,
        }
    }

    pub fn absorb(&mut self, schedule: &[Departure], points: &[Point]) {
        let (first, schedule) =
            (schedule.last().map_or(0, |it| it.point + 1), Arc::<[_]>::from(schedule));
        for (point, Point { options, fingerprint }) in points.iter().enumerate().skip(first) {
            // Another run has been here, and all that follows is its to find.
            if fingerprint.is_some_and(|it| !self.seen.insert(it)) {
                return;
            }
            for answer in 1..*options {
                let Some(room) = self.room.checked_sub(1) else {
                    return self.has_overflowed = true;
                };
                self.room = room;
                self.frontier.push_back((schedule.clone(), Departure { point, answer }));
            }
        }
    }

    /// Whether every schedule has been given, provided that each has been absorbed.
    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty() && !self.has_overflowed
    }
}

impl Iterator for Search {
    type Item = Schedule;

    fn next(&mut self) -> Option<Schedule> {
        let (before, last) = self.frontier.pop_front()?;
        Some(before.iter().copied().chain([last]).collect())
    }
}
