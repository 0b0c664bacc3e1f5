//! What one run came to: its points of choice, its delays and its turns.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU32;
use std::time::Duration;

use super::digests::lasting_digest;
use super::schedule::{Departure, Hold, Schedule};
use crate::{ActivityId, Beginning, DelayKey, Offer, Turn};

/// A search that needed more is not complete.
const MOST_TURNS_KEPT: usize = 200_000;

/// A point of choice that a run came to.
#[derive(Clone, Debug)]
pub struct Point {
    pub agent: u32,
    pub usual: Offer,
    pub others: Vec<Offer>,
    /// `None` if nothing can be said of what is equivalent to it.
    pub fingerprint: Option<u64>,
}

#[derive(Clone, Debug)]
pub(super) struct Delay {
    pub(super) beginning: Beginning,
    pub(super) points_before: usize,
    /// The index of its turn.
    pub(super) landing: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Taken {
    pub(super) turn: Turn,
    pub(super) agent: u32,
    pub(super) points_before: usize,
    /// The things that it changed, by the driver's numbers for them.
    pub(super) touched: Vec<u64>,
}

/// All the agents of a run share one.
#[derive(Clone, Debug, Default)]
pub struct Course {
    /// The choices that have taken effect.
    pub schedule: Schedule,
    pub points: Vec<Point>,
    /// Whether script has looked at anything that a blank frame changes.
    pub sees_blank_frames: bool,
    /// Whether script has read the clock since the first delay began.
    pub reads_clock: bool,
    pub(super) delays: BTreeMap<DelayKey, Delay>,
    /// From the first delay on.
    pub(super) turns: Vec<Taken>,
    pub(super) is_cut_short: bool,
    /// How many delays have begun, by their agent, their kind and their anchor.
    counts: HashMap<[u32; 3], u32>,
    /// The task that each agent began last.
    running: BTreeMap<u32, Option<ActivityId>>,
    inert: HashSet<(u32, ActivityId)>,
    /// Of every turn and every point.
    history: DefaultHasher,
    /// Of the turns that were not inert, and their points, but for the last.
    gist: DefaultHasher,
    /// Of the last turn and the points before it, with its agent and its task.
    last_turn: (u64, u32, Option<ActivityId>),
    /// Of the points since then.
    last_points: DefaultHasher,
}

impl Course {
    pub fn note_point(&mut self, point: Point, answer: usize) {
        if answer > 0 {
            self.schedule.departures.push(Departure { point: self.points.len(), answer });
        }
        for offer in &point.others {
            offer.worth.hash(&mut self.history);
            offer.worth.hash(&mut self.last_points);
        }
        self.points.push(point);
    }

    /// A key depends on the delays that led to it, and not on those that merely ended before it.
    /// Replay tokens hold keys, so this must not change.
    fn next_key(&mut self, agent: u32, beginning: Beginning) -> DelayKey {
        let anchor = beginning.anchor.filter(|_| !beginning.is_message);
        let family = [agent, beginning.is_message.into(), anchor.map_or(0, |it| it.0.get())];
        let count = self.counts.entry(family).or_default();
        loop {
            *count += 1;
            let bytes = family.into_iter().chain([*count]).flat_map(u32::to_le_bytes);
            let key = NonZeroU32::new(lasting_digest(bytes) >> 8).map(DelayKey);
            if let Some(key) = key.filter(|it| !self.delays.contains_key(it)) {
                return key;
            }
        }
    }

    /// Returns its key, and the time at which it is to end.
    pub fn note_delay(
        &mut self,
        agent: u32,
        beginning: Beginning,
        end_of: impl FnOnce(DelayKey) -> Duration,
    ) -> Option<(DelayKey, Duration)> {
        self.is_cut_short |= self.delays.len() == MOST_TURNS_KEPT;
        if self.delays.len() == MOST_TURNS_KEPT {
            return None;
        }
        let key = self.next_key(agent, beginning);
        let until = end_of(key).max(beginning.time);
        if until > beginning.time {
            self.schedule.set_hold(Hold { key, until });
        }
        self.delays
            .insert(key, Delay { beginning, points_before: self.points.len(), landing: None });
        Some((key, until))
    }

    pub fn note_turn(&mut self, agent: u32, turn: Turn) {
        (agent, turn.lineage).hash(&mut self.history);
        self.gist = self.whole_gist();
        let mut own = std::mem::take(&mut self.last_points);
        (agent, turn.lineage).hash(&mut own);
        self.last_turn = (own.finish(), agent, turn.id);
        self.running.insert(agent, turn.id);
        self.is_cut_short |= self.turns.len() == MOST_TURNS_KEPT;
        if self.delays.is_empty() || self.turns.len() == MOST_TURNS_KEPT {
            return;
        }
        if let Some(delay) = turn.anchor.and_then(|it| self.delays.get_mut(&it)) {
            delay.landing.get_or_insert(self.turns.len());
        }
        self.turns.push(Taken {
            turn,
            agent,
            points_before: self.points.len(),
            touched: Vec::new(),
        });
    }

    /// Says that the agent's turn does nothing but schedule another task. Whatever could come
    /// before it can then as well come between it and that task.
    pub fn note_inert_turn(&mut self, agent: u32) {
        self.inert.extend(self.running.get(&agent).copied().flatten().map(|task| (agent, task)));
    }

    pub fn is_turn_inert(&self, agent: u32) -> bool {
        self.is_inert(agent, self.running.get(&agent).copied().flatten())
    }

    pub(super) fn is_inert(&self, agent: u32, task: Option<ActivityId>) -> bool {
        task.is_some_and(|it| self.inert.contains(&(agent, it)))
    }

    /// Takes things that the last turn changed. They only decide what is tried first.
    pub fn note_touches(&mut self, things: impl IntoIterator<Item = u64>) {
        if let Some(taken) = self.turns.last_mut().filter(|_| !self.is_cut_short) {
            taken.touched.extend(things);
        }
    }

    pub fn count_of_delays(&self) -> usize {
        self.delays.len()
    }

    /// Each delay, with its time and the number of points before it.
    #[cfg(test)]
    pub(crate) fn beginnings(&self) -> impl Iterator<Item = (DelayKey, Duration, usize)> {
        self.delays.iter().map(|(key, it)| (*key, it.beginning.time, it.points_before))
    }

    /// The answer that runs an inert task, if there is one. No order is lost by giving only that.
    pub(super) fn inert_answer(&self, point: usize) -> Option<usize> {
        let Point { agent, usual, others, .. } = &self.points[point];
        [usual].into_iter().chain(others).position(|it| self.is_inert(*agent, it.task))
    }

    fn whole_gist(&self) -> DefaultHasher {
        let mut gist = self.gist.clone();
        if !self.is_inert(self.last_turn.1, self.last_turn.2) {
            self.last_turn.0.hash(&mut gist);
        }
        gist
    }

    /// As [`order`](Self::order), but wherever the inert turns fell.
    pub(super) fn gist(&self) -> u64 {
        self.whole_gist().finish()
    }

    /// Equal for two runs that took the same turns, and had the same choices.
    pub fn order(&self) -> u64 {
        self.history.finish()
    }
}
