//! Finds the numbers in a run's result that are readings of the clock, by running it again with
//! other clocks. Those keep the order of all readings, so a number that only compares two stays as it is.

use std::collections::BTreeSet;

use jsloop::explore::Distortion;

use super::runner::Printed;

/// Under a clock that is a hundred times as fast, a duration grows at least this much. A count
/// that depends on some time-out does not.
const LEAST_GROWTH: f64 = 20.0;

/// A result with its numbers taken out.
#[derive(Default)]
pub(super) struct Shape {
    words: String,
    numbers: Vec<String>,
}

impl Shape {
    pub(super) fn of(printed: &Printed) -> Self {
        let mut shape = Self { words: printed.has_failed.to_string(), numbers: Vec::new() };
        for mut rest in [&printed.console[..], &printed.dom[..]] {
            while let Some(start) = rest.find(|it: char| it.is_ascii_digit()) {
                let after =
                    rest[start..].trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
                shape.words.extend([&rest[..start], "#"]);
                shape.numbers.push(rest[start..rest.len() - after.len()].into());
                rest = after;
            }
            shape.words += rest;
        }
        shape
    }

    /// The indices of the numbers that differ. `None` if anything else does.
    pub(super) fn differences(&self, other: &Self) -> Option<BTreeSet<usize>> {
        let is_alike = self.words == other.words && self.numbers.len() == other.numbers.len();
        is_alike.then(|| {
            (0..self.numbers.len()).filter(|&it| self.numbers[it] != other.numbers[it]).collect()
        })
    }

    /// The indices of its times, given what the same schedule printed by a distorted clock.
    pub(super) fn times(&self, distortion: Distortion, distorted: &Self) -> BTreeSet<usize> {
        let value = |shape: &Self, index: usize| {
            shape.numbers[index].trim_end_matches('.').parse().unwrap_or(0.0)
        };
        let has_grown = |&it: &usize| {
            value(self, it) > 0.0 && value(distorted, it) >= LEAST_GROWTH * value(self, it)
        };
        let changed = self.differences(distorted).into_iter().flatten();
        changed.filter(|it| distortion == Distortion::Nudged || has_grown(it)).collect()
    }
}
