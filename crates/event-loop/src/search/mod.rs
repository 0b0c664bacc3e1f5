//! The search through schedules. After a few guesses, those nearest to the usual one come first.

mod course;
mod digests;
mod reversals;
mod schedule;

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::RangeInclusive;
use std::time::Duration;

pub use self::course::{Course, Point};
pub use self::digests::{digest, lasting_digest};
pub use self::reversals::CONSOLE;
use self::reversals::{Analysis, Leaders};
pub use self::schedule::{Departure, Hold, Schedule};
use crate::{BROWSER_LEEWAY, DelayKey, Worth};

/// What is added to a hold, in turn, while it fails to change the order. Node's timers count whole
/// milliseconds, and a long timer gives way to a short one.
const NUDGES: [Duration; 2] = [Duration::from_millis(1), BROWSER_LEEWAY];

/// How a schedule came from one that has been run.
#[derive(Clone, Copy, Debug)]
enum Step {
    Start,
    /// Nothing is made of it in turn, since the search comes to its order by smaller steps.
    Guess,
    /// `old` is the order and the gist that it is meant to change, if any.
    Departure {
        point: usize,
        old: Option<(u64, u64)>,
    },
    /// `old` is the order and the gist that the hold is meant to change, if any.
    Hold {
        key: DelayKey,
        old: Option<(u64, u64)>,
        nudges: usize,
    },
}

/// A schedule to run. Give it back to [`Search::absorb`].
#[derive(Clone, Debug)]
pub struct Trial {
    pub schedule: Schedule,
    leaders: Leaders,
    step: Step,
}

impl Trial {
    fn with_departure(&self, point: usize, answer: usize, old: Option<(u64, u64)>) -> Self {
        let mut next = Self { step: Step::Departure { point, old }, ..self.clone() };
        next.schedule.departures.push(Departure { point, answer });
        next
    }
}

/// Gives schedules to run, and grows as it is told what each came to.
pub struct Search {
    frontier: VecDeque<Trial>,
    /// Those that differ only in a blank frame wait here, until some run shows that script can tell.
    set_aside: Option<Vec<Trial>>,
    has_dropped_set_aside: bool,
    planned: HashSet<u64>,
    seen_points: HashSet<u64>,
    /// The schedules that have given each order.
    seen_orders: HashMap<u64, Vec<Schedule>>,
    horizon: Duration,
    /// Whether some hold has been left out, since the run would have been cut off.
    pub has_met_horizon: bool,
    /// How many more schedules can ever be run, and so are worth keeping.
    room: usize,
    has_overflowed: bool,
}

impl Search {
    /// Takes what the usual schedule came to, and the page time at which a run is cut off.
    pub fn new(usual: &Course, horizon: Duration, most_runs: usize) -> Self {
        let mut search = Self {
            frontier: VecDeque::new(),
            set_aside: Some(Vec::new()),
            has_dropped_set_aside: false,
            planned: HashSet::new(),
            seen_points: HashSet::new(),
            seen_orders: HashMap::new(),
            horizon,
            has_met_horizon: false,
            room: most_runs.saturating_sub(1),
            has_overflowed: false,
        };
        let start =
            Trial { schedule: Schedule::default(), leaders: Leaders::new(), step: Step::Start };
        for hold in Analysis::new(usual, &start.leaders, horizon).guesses() {
            let schedule = Schedule { holds: vec![hold], departures: Vec::new() };
            search.add(Trial { schedule, step: Step::Guess, ..start.clone() });
        }
        search.absorb(&start, usual);
        search
    }

    pub fn absorb(&mut self, trial: &Trial, course: &Course) {
        self.has_overflowed |= course.is_cut_short;
        if let Some(set_aside) = self.set_aside.take_if(|_| course.sees_blank_frames) {
            self.has_overflowed |= self.has_dropped_set_aside;
            set_aside.into_iter().for_each(|it| self.add(it));
        }
        // What comes before this point was the same in the run that the trial was made from.
        let first = match trial.step {
            Step::Guess => return,
            Step::Start => 0,
            // It has moved only an inert turn.
            Step::Departure { old: Some((order, gist)), .. }
                if order != course.order() && gist == course.gist() =>
            {
                return;
            }
            Step::Departure { point, .. } => point + 1,
            Step::Hold { key, old: Some((order, _)), nudges } if order == course.order() => {
                return self.nudge(trial, key, nudges);
            }
            // It has passed only inert turns, so all that is new is how much further it can go.
            Step::Hold { key, old: Some((_, gist)), .. } if gist == course.gist() => {
                return self.add_holds(trial, course, 0..=course.points.len(), Some(key));
            }
            Step::Hold { key, .. } => course.delays.get(&key).map_or(0, |it| it.points_before),
        };
        if self.only_delays_a_known_run(course) {
            return;
        }
        // Where another run has been, all that follows is its to find.
        let is_known = |seen: &mut HashSet<u64>, point: usize| {
            let is_to_come = |hold: &&Hold| {
                course.delays.get(&hold.key).is_none_or(|it| it.points_before > point)
            };
            let holds: Vec<_> = trial.schedule.holds.iter().filter(is_to_come).collect();
            course.points[point].fingerprint.is_some_and(|it| !seen.insert(digest((holds, it))))
        };
        let mut end = first;
        while end < course.points.len() && !is_known(&mut self.seen_points, end) {
            match course.inert_answer(end) {
                None => self.add_departures(trial, course, end),
                Some(0) => {}
                Some(answer) => {
                    self.add(trial.with_departure(end, answer, None));
                    break;
                }
            }
            end += 1;
        }
        self.add_holds(trial, course, first..=end, None);
    }

    fn nudge(&mut self, trial: &Trial, key: DelayKey, nudges: usize) {
        let (Some(&nudge), Step::Hold { old, .. }) = (NUDGES.get(nudges), trial.step) else {
            return;
        };
        let mut next = Trial { step: Step::Hold { key, old, nudges: nudges + 1 }, ..trial.clone() };
        next.schedule.set_hold(Hold { key, until: trial.schedule.end_of(key) + nudge });
        self.add(next);
    }

    /// Whatever could be reached from such a run can be reached from the one with shorter holds.
    fn only_delays_a_known_run(&mut self, course: &Course) -> bool {
        let (own, known) = (&course.schedule, self.seen_orders.entry(course.gist()).or_default());
        if known.iter().any(|it| it.holds != own.holds && it.holds_no_longer_than(own)) {
            return true;
        }
        known.push(Schedule { holds: own.holds.clone(), departures: Vec::new() });
        false
    }

    fn add_holds(
        &mut self,
        trial: &Trial,
        course: &Course,
        points: RangeInclusive<usize>,
        only: Option<DelayKey>,
    ) {
        let analysis = Analysis::new(course, &trial.leaders, self.horizon);
        let reversals = analysis.reversals(points);
        self.has_met_horizon |= analysis.has_met_horizon.get();
        for reversal in reversals.into_iter().filter(|it| only.is_none_or(|key| key == it.hold.key))
        {
            let key = reversal.hold.key;
            let old = reversal.passes_rival.then(|| (course.order(), course.gist()));
            let step = Step::Hold { key, old, nudges: 0 };
            let mut next =
                Trial { schedule: course.schedule.clone(), leaders: trial.leaders.clone(), step };
            // The points of choice are others from the beginning of the delay on.
            next.schedule.departures.retain(|it| it.point < course.delays[&key].points_before);
            next.schedule.set_hold(reversal.hold);
            next.leaders.insert(key, reversal.leader);
            self.add_or_set_aside(next, reversal.concerns_blank_frame);
        }
    }

    fn add_departures(&mut self, trial: &Trial, course: &Course, point: usize) {
        for (answer, offer) in
            (1..).zip(&course.points[point].others).filter(|it| it.1.worth != Worth::None)
        {
            let concerns_blank_frame = offer.worth == Worth::IfBlankFramesAreSeen;
            self.add_or_set_aside(
                trial.with_departure(point, answer, Some((course.order(), course.gist()))),
                concerns_blank_frame,
            );
        }
    }

    fn add_or_set_aside(&mut self, trial: Trial, concerns_blank_frame: bool) {
        match self.set_aside.as_mut().filter(|_| concerns_blank_frame) {
            Some(set_aside) if set_aside.len() < self.room => set_aside.push(trial),
            Some(_) => self.has_dropped_set_aside = true,
            None => self.add(trial),
        }
    }

    fn add(&mut self, trial: Trial) {
        let name = digest((&trial.schedule, matches!(trial.step, Step::Guess)));
        if self.planned.contains(&name) {
            return;
        }
        let Some(room) = self.room.checked_sub(1) else { return self.has_overflowed = true };
        self.room = room;
        self.planned.insert(name);
        self.frontier.push_back(trial);
    }

    /// Whether every schedule has been given, provided that each has been absorbed.
    pub fn is_complete(&self) -> bool {
        self.frontier.is_empty() && !self.has_overflowed
    }
}

impl Iterator for Search {
    type Item = Trial;

    fn next(&mut self) -> Option<Trial> {
        self.frontier.pop_front()
    }
}
