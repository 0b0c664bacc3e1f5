//! How one run differs from the usual one.

use std::time::Duration;

use crate::DelayKey;

/// At the run's point of choice with this index, an answer other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Departure {
    pub point: usize,
    pub answer: usize,
}

/// Something that may take any time does not end before this time of its own agent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hold {
    pub key: DelayKey,
    pub until: Duration,
}

/// Everywhere else a run goes as usual.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Schedule {
    /// In the order of their keys.
    pub holds: Vec<Hold>,
    /// In order.
    pub departures: Vec<Departure>,
}

impl Schedule {
    pub fn choices(&self) -> usize {
        self.holds.len() + self.departures.len()
    }

    pub fn end_of_holds(&self) -> Duration {
        self.holds.iter().map(|it| it.until).max().unwrap_or_default()
    }

    /// Holds count first, and then departures.
    pub fn without_choice(&self, index: usize) -> Self {
        let mut rest = self.clone();
        match index.checked_sub(self.holds.len()) {
            Some(index) => _ = rest.departures.remove(index),
            None => _ = rest.holds.remove(index),
        }
        rest
    }

    pub fn answer_at(&self, point: usize) -> usize {
        self.departures.iter().find(|it| it.point == point).map_or(0, |it| it.answer)
    }

    /// Zero if it is not held.
    pub fn end_of(&self, key: DelayKey) -> Duration {
        self.holds.iter().find(|it| it.key == key).map_or(Duration::ZERO, |it| it.until)
    }

    pub fn set_hold(&mut self, hold: Hold) {
        match self.holds.binary_search_by_key(&hold.key, |it| it.key) {
            Ok(index) => self.holds[index] = hold,
            Err(index) => self.holds.insert(index, hold),
        }
    }

    pub(super) fn holds_no_longer_than(&self, other: &Self) -> bool {
        self.holds.iter().all(|it| it.until <= other.end_of(it.key))
    }
}
