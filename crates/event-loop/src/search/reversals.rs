//! Which longer delays would change the order of a run.
//!
//! A turn's time is that of its anchor and a fixed offset. So the least delay that puts it behind
//! a rival can be worked out. Any order that some delays give is reached by such steps: at the
//! first turn that comes too soon for it, take the step that puts this turn behind the right one.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::time::Duration;

use super::course::{Course, Taken};
use super::schedule::Hold;
use crate::policy::SHORTEST_IDLE_PERIOD;
use crate::{DelayKey, Rival, Turn};

const MOMENT: Duration = Duration::from_micros(1);
/// Only so many delays get guesses, so that those do not crowd out the search.
const MOST_DELAYS_GUESSED_AT: usize = 32;
/// The driver's number for the console.
pub const CONSOLE: u64 = 0;

/// For each hold, the anchor of the rival that it was made to follow.
pub(super) type Leaders = BTreeMap<DelayKey, Option<DelayKey>>;

pub(super) struct Reversal {
    pub(super) hold: Hold,
    pub(super) leader: Option<DelayKey>,
    /// Whether the order should change by the hold alone, and not by a departure that it allows.
    pub(super) passes_rival: bool,
    pub(super) concerns_blank_frame: bool,
}

/// What a turn's time is reckoned from, among those that share its anchor.
#[derive(Clone, Copy)]
enum Place {
    Landing {
        is_message: bool,
    },
    AfterLanding,
    /// With the time that it waited for.
    Timed(Duration),
    /// It follows at once on a turn that waited for this time.
    AfterTimed(Duration),
}

/// When a delay that `landed` would have to end for the rival to come before the turn, and whether
/// that is enough. If not, it brings them so near that a point of choice offers the rival.
fn ends_that_meet(
    turn: &Turn,
    place: Place,
    landed: Duration,
    rival: &Rival,
) -> impl Iterator<Item = (Duration, bool)> {
    let meeting = |time: Duration| (landed + rival.time).saturating_sub(time);
    // What could run now is on offer already, unless it is in the same line.
    let is_later = rival.time > turn.time;
    let end = match place {
        Place::Landing { .. } if is_later => Some((rival.time, true)),
        Place::Landing { is_message: true } if rival.is_in_line => Some((turn.time + MOMENT, true)),
        Place::Timed(due) if is_later || rival.is_in_line => {
            Some((meeting(due).max(landed) + MOMENT, true))
        }
        Place::AfterLanding if is_later && rival.is_in_line => Some((rival.time - MOMENT, false)),
        Place::AfterTimed(due) if is_later => Some((meeting(due).saturating_sub(MOMENT), false)),
        _ => None,
    };
    let for_last_period = meeting(turn.time).saturating_sub(SHORTEST_IDLE_PERIOD + MOMENT);
    let between_tied = turn.due.filter(|_| rival.is_tied && matches!(place, Place::Timed(_)));
    let between_tied = between_tied.map(|due| meeting(due).saturating_sub(MOMENT));
    let near = [turn.is_idle.then_some(for_last_period), between_tied];
    end.into_iter().chain(near.into_iter().flatten().map(|until| (until, false)))
}

pub(super) struct Analysis<'a> {
    course: &'a Course,
    leaders: &'a Leaders,
    /// The page time at which runs are cut off.
    horizon: Duration,
    /// For each delay, the time of the last turn that would be later if it were.
    ends: HashMap<DelayKey, Duration>,
    /// Whether some hold has been left out for the sake of that.
    pub(super) has_met_horizon: Cell<bool>,
}

impl<'a> Analysis<'a> {
    pub(super) fn new(course: &'a Course, leaders: &'a Leaders, horizon: Duration) -> Self {
        let mut analysis = Self {
            course,
            leaders,
            horizon,
            ends: HashMap::new(),
            has_met_horizon: Cell::new(false),
        };
        for taken in course.turns.iter().rev() {
            let is_new = |key: &DelayKey| !analysis.ends.contains_key(key);
            let chain: Vec<_> = analysis.chain(taken.turn.anchor).take_while(is_new).collect();
            analysis.ends.extend(chain.into_iter().map(|key| (key, taken.turn.time)));
        }
        analysis
    }

    /// The anchor, and each delay that it would follow if that were longer.
    fn chain(&self, anchor: Option<DelayKey>) -> impl Iterator<Item = DelayKey> {
        let leader = |key: &DelayKey| match self.course.schedule.end_of(*key) {
            Duration::ZERO => self.course.delays.get(key)?.beginning.anchor,
            _ => *self.leaders.get(key)?,
        };
        std::iter::successors(anchor, leader).take(self.course.delays.len())
    }

    fn moves_with(&self, anchor: Option<DelayKey>, key: DelayKey) -> bool {
        self.chain(anchor).any(|it| it == key)
    }

    fn landing_time(&self, key: DelayKey) -> Option<Duration> {
        Some(self.course.turns[self.course.delays.get(&key)?.landing?].turn.time)
    }

    /// `None` if what follows from the delay would be cut off. What never ends keeps half of the run.
    fn hold(&self, key: DelayKey, until: Duration) -> Option<Hold> {
        let tail = self.ends.get(&key)?.saturating_sub(self.landing_time(key)?);
        let fits = until.saturating_add(tail.min(self.horizon / 2)) < self.horizon;
        self.has_met_horizon.update(|it| it || !fits);
        (fits && until > self.course.schedule.end_of(key)).then_some(Hold { key, until })
    }

    /// For each turn that has this many points of choice before it.
    pub(super) fn reversals(&self, points: RangeInclusive<usize>) -> Vec<Reversal> {
        let (mut reversals, mut last_dues) = (Vec::new(), HashMap::new());
        for (index, Taken { turn, points_before, agent, .. }) in
            self.course.turns.iter().enumerate()
        {
            let Some(key) = turn.anchor else { continue };
            let (Some(landed), Some(delay)) =
                (self.landing_time(key), self.course.delays.get(&key))
            else {
                continue;
            };
            let place = match (turn.due, last_dues.get(&key)) {
                _ if delay.landing == Some(index) => {
                    Place::Landing { is_message: delay.beginning.is_message }
                }
                (Some(due), last) if last != Some(&due) => Place::Timed(due),
                (_, Some(&due)) => Place::AfterTimed(due),
                (_, None) => Place::AfterLanding,
            };
            if let Place::Timed(due) = place {
                last_dues.insert(key, due);
            }
            // It is enough to hold the delay that an inert landing begins.
            let is_inert = self.course.is_inert(*agent, turn.id);
            let is_passed_over = is_inert && matches!(place, Place::Landing { .. });
            let rivals =
                turn.rivals.iter().filter(|_| points.contains(points_before) && !is_passed_over);
            for rival in rivals.filter(|it| !self.moves_with(it.anchor, key)) {
                let ends = ends_that_meet(turn, place, landed, rival).filter(|it| it.0 > landed);
                reversals.extend(ends.filter_map(|(until, passes_rival)| {
                    Some(Reversal {
                        hold: self.hold(key, until)?,
                        leader: rival.anchor,
                        passes_rival,
                        concerns_blank_frame: turn.is_blank_frame || rival.is_blank_frame,
                    })
                }));
            }
        }
        reversals
    }

    /// Holds that go straight to where a race is likely, the likeliest first. They put a delay
    /// behind a later turn that changes the same node, or also prints, or else behind everything.
    pub(super) fn guesses(&self) -> Vec<Hold> {
        let mut landings: Vec<_> =
            self.course.delays.iter().filter_map(|(key, it)| Some((it.landing?, *key))).collect();
        landings.retain(|&(index, _)| {
            let Taken { turn, agent, .. } = &self.course.turns[index];
            !self.course.is_inert(*agent, turn.id)
        });
        landings.sort_unstable();
        // A page's own scripts and sheets come first, and have less to race with.
        let landings = landings.iter().rev().take(MOST_DELAYS_GUESSED_AT).rev();
        let mut guesses = Vec::new();
        for &(landing, key) in landings {
            let (turns, mut touched) = (&self.course.turns[landing..], Vec::<u64>::new());
            let [mut same_node, mut printing, mut any] = [const { Vec::new() }; 3];
            for taken in turns.iter().filter(|it| it.agent == turns[0].agent) {
                if self.moves_with(taken.turn.anchor, key) {
                    touched.extend(&taken.touched);
                    touched.sort_unstable();
                    touched.dedup();
                    continue;
                }
                let shared = taken.touched.iter().filter(|it| touched.binary_search(it).is_ok());
                let kind = match shared.max() {
                    Some(&CONSOLE) => &mut printing,
                    Some(_) => &mut same_node,
                    None => &mut any,
                };
                kind.extend(
                    self.hold(key, taken.turn.time + MOMENT).filter(|_| !taken.turn.is_blank_frame),
                );
            }
            let chosen = [
                same_node.last(),
                same_node.first(),
                printing.first(),
                printing.last(),
                any.last(),
            ];
            guesses
                .extend(chosen.into_iter().enumerate().filter_map(|(rank, it)| Some((rank, *it?))));
            // Script may compare the clock with a deadline of its own, which no turn shows.
            let very_late = self.hold(key, turns[0].turn.time + self.horizon / 3);
            guesses
                .extend(very_late.filter(|_| self.course.reads_clock).map(|it| (chosen.len(), it)));
        }
        guesses.sort_by_key(|it| it.0);
        guesses.into_iter().map(|it| it.1).collect()
    }
}
