//! Plays the animations of one picture forward in time, which is in seconds.
//!
//! <https://www.w3.org/TR/smil-animation/#Timing-EvaluationOfBeginEndTimeLists>

use std::collections::BTreeMap;

use jsloop_dom::NodeId;

use super::attributes::{Timing, Trigger};
use crate::animations::Outlook;

/// For one advance. Animations that set each other off at once would go on for ever.
const MOST_STEPS: usize = 100_000;
const TOLERANCE: f64 = 1e-6;

pub struct SmilEvent {
    pub target: NodeId,
    pub kind: &'static str,
}

/// Where an animation stands while it is active or frozen.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub(super) iteration: f64,
    pub(super) fraction: f64,
}

#[derive(Clone, Copy)]
struct Interval {
    begin: f64,
    end: f64,
    has_ended: bool,
    /// The last one that an event has told of.
    iteration: f64,
}

struct Player {
    timing: Timing,
    /// The instance times that are still to come.
    begins: Vec<f64>,
    ends: Vec<f64>,
    interval: Option<Interval>,
}

/// <https://svgwg.org/specs/animations/#TimeContainer>
#[derive(Default)]
pub(super) struct Container {
    time: f64,
    pub(super) is_paused: bool,
    /// Whether it has had a frame.
    has_begun: bool,
    needs_frame: bool,
    events_of_seeks: Vec<SmilEvent>,
    players: BTreeMap<NodeId, Player>,
}

impl Player {
    fn new(timing: Timing) -> Self {
        let mut player = Self { timing, begins: Vec::new(), ends: Vec::new(), interval: None };
        player.trigger(|it| *it == Trigger::Start, 0.0);
        player
    }

    fn active(&self) -> Option<Interval> {
        self.interval.filter(|it| !it.has_ended)
    }

    fn trigger(&mut self, applies: impl Fn(&Trigger) -> bool, time: f64) {
        let times = |list: &[(Trigger, f64)]| {
            list.iter().filter(|it| applies(&it.0)).map(|it| time + it.1).collect::<Vec<_>>()
        };
        self.begins.extend(times(&self.timing.begins));
        self.ends.extend(times(&self.timing.ends));
    }

    /// That of an interval that has begun, as far as it is known.
    fn end_of(&self, begin: f64) -> f64 {
        let given = self.ends.iter().copied().filter(|&it| it > begin);
        given.fold(begin + self.timing.active_duration, f64::min)
    }

    /// When it next begins or ends, and whether it begins.
    fn next_change(&self) -> Option<(f64, bool)> {
        let end = self.active().map(|it| (self.end_of(it.begin), false));
        let begin = self.begins.iter().copied().reduce(f64::min).map(|it| (it, true));
        let change = end
            .into_iter()
            .chain(begin)
            .reduce(|end, begin| if begin.0 + TOLERANCE < end.0 { begin } else { end });
        change.filter(|it| it.0.is_finite())
    }

    fn progress(&self, time: f64) -> Option<Progress> {
        let interval = self.interval.filter(|it| !it.has_ended || self.timing.freezes)?;
        let time = if interval.has_ended { interval.end } else { time };
        let iterations = (time - interval.begin).max(0.0) / self.timing.duration;
        let is_at_end = interval.has_ended
            && iterations > 0.5
            && (iterations - iterations.round()).abs() < TOLERANCE;
        let iteration = if is_at_end { iterations.round() - 1.0 } else { iterations.floor() };
        Some(Progress { iteration, fraction: (iterations - iteration).clamp(0.0, 1.0) })
    }
}

impl Container {
    pub(super) fn time(&self) -> f64 {
        self.time
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = NodeId> {
        self.players.keys().copied()
    }

    pub(super) fn add(&mut self, animation: NodeId, timing: Timing) {
        self.players.insert(animation, Player::new(timing));
        self.needs_frame = true;
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(NodeId) -> bool) {
        self.players.retain(|&animation, _| keeps(animation));
    }

    pub(super) fn add_instance(&mut self, animation: NodeId, begins: bool, offset: f64) {
        if let Some(player) = self.players.get_mut(&animation) {
            (if begins { &mut player.begins } else { &mut player.ends }).push(self.time + offset);
            self.needs_frame = true;
        }
    }

    pub(super) fn note_event(&mut self, kind: &str, path: &[NodeId]) {
        let applies = |it: &Trigger| matches!(it, Trigger::Event(base, name) if name == kind && path.contains(base));
        self.players.values_mut().for_each(|player| player.trigger(applies, self.time));
    }

    pub(super) fn start_time(&self, animation: NodeId) -> Option<f64> {
        let player = self.players.get(&animation)?;
        player.active().map(|it| it.begin).or(player.next_change().map(|it| it.0))
    }

    /// Only what it has begun or ended gets an event.
    pub(super) fn seek(&mut self, time: f64) {
        let were_active: Vec<_> = self.players.values().map(|it| it.active().is_some()).collect();
        if time < self.time {
            self.players.values_mut().for_each(|it| *it = Player::new(it.timing.clone()));
        }
        (self.time, self.needs_frame) = (time.max(0.0), true);
        self.catch_up(&mut Vec::new());
        for ((&target, player), was_active) in self.players.iter().zip(were_active) {
            let kind = if was_active { "endEvent" } else { "beginEvent" };
            self.events_of_seeks.extend(
                (player.active().is_some() != was_active).then_some(SmilEvent { target, kind }),
            );
        }
    }

    /// Returns whether the picture may have changed.
    pub(super) fn advance_by(&mut self, elapsed: f64, events: &mut Vec<SmilEvent>) -> bool {
        let outlook = self.outlook();
        if std::mem::replace(&mut self.has_begun, true) && !self.is_paused {
            self.time += elapsed;
        }
        events.append(&mut self.events_of_seeks);
        self.catch_up(events);
        self.needs_frame = false;
        outlook.finite || outlook.endless
    }

    fn catch_up(&mut self, events: &mut Vec<SmilEvent>) {
        for _ in 0..MOST_STEPS {
            let changes = self.players.iter().filter_map(|(&id, it)| Some((it.next_change()?, id)));
            let next = changes.min_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.0.1.cmp(&b.0.1)));
            let Some(((time, begins), target)) = next.filter(|it| it.0.0 <= self.time + TOLERANCE)
            else {
                break;
            };
            if begins {
                self.begin(target, time, events)
            } else {
                self.end(target, time, events)
            };
        }
        for (&target, player) in &mut self.players {
            let iteration = player.progress(self.time).map_or(0.0, |it| it.iteration);
            let interval = player.interval.as_mut().filter(|it| !it.has_ended);
            if interval
                .is_some_and(|it| std::mem::replace(&mut it.iteration, iteration) < iteration)
            {
                events.push(SmilEvent { target, kind: "repeatEvent" });
            }
        }
    }

    fn begin(&mut self, target: NodeId, begin: f64, events: &mut Vec<SmilEvent>) -> Option<()> {
        let player = self.players.get_mut(&target)?;
        player.begins.retain(|&it| it > begin + TOLERANCE);
        let may_begin = match player.interval {
            Some(old) if begin <= old.begin + TOLERANCE => false,
            Some(old) if old.has_ended => player.timing.restarts,
            Some(_) => player.timing.restarts_while_active,
            None => true,
        };
        may_begin.then_some(())?;
        events.extend(player.active().map(|_| SmilEvent { target, kind: "endEvent" }));
        events.push(SmilEvent { target, kind: "beginEvent" });
        player.ends.retain(|&it| it > begin);
        let end = player.end_of(begin);
        player.interval = Some(Interval { begin, end, has_ended: false, iteration: 0.0 });
        // Another may begin some time before this one ends.
        for other in self.players.values_mut() {
            other.trigger(|it| *it == Trigger::BeginOf(target), begin);
            other.trigger(|it| end.is_finite() && *it == Trigger::EndOf(target), end);
        }
        Some(())
    }

    fn end(&mut self, target: NodeId, time: f64, events: &mut Vec<SmilEvent>) -> Option<()> {
        let interval = self.players.get_mut(&target)?.interval.as_mut()?;
        let foreseen = std::mem::replace(&mut interval.end, time);
        interval.has_ended = true;
        events.push(SmilEvent { target, kind: "endEvent" });
        for other in self.players.values_mut().filter(|_| foreseen != time) {
            let stale: Vec<_> = other
                .timing
                .begins
                .iter()
                .filter(|it| it.0 == Trigger::EndOf(target))
                .map(|it| foreseen + it.1)
                .collect();
            other.begins.retain(|it| !stale.contains(it));
            other.trigger(|it| *it == Trigger::EndOf(target), time);
        }
        Some(())
    }

    pub(super) fn outlook(&self) -> Outlook {
        let mut outlook = Outlook { finite: self.needs_frame, endless: false };
        for player in self.players.values().filter(|_| !self.is_paused) {
            // Those that set each other off may well do so for ever.
            let is_chained = player
                .timing
                .begins
                .iter()
                .any(|it| matches!(it.0, Trigger::BeginOf(_) | Trigger::EndOf(_)));
            let loops = is_chained && player.timing.begins.len() > 1;
            match player.next_change() {
                Some(_) if !loops => outlook.finite = true,
                Some(_) => outlook.endless = true,
                None => {
                    outlook.endless |=
                        player.active().is_some() && player.timing.duration.is_finite()
                }
            }
        }
        outlook
    }

    /// The one that began later comes later.
    ///
    /// <https://www.w3.org/TR/smil-animation/#AnimationSandwichModel>
    pub(super) fn in_effect(&self) -> Vec<(NodeId, Progress)> {
        let all = self
            .players
            .iter()
            .filter_map(|(&id, it)| Some((it.interval?.begin, id, it.progress(self.time)?)));
        let mut all: Vec<_> = all.collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.into_iter().map(|(_, id, progress)| (id, progress)).collect()
    }
}
