//! Everything else that the rules would let a window's loop do next.
//!
//! A move is one thing that can run now, or after a stall. Stalls add up to no more than the slack
//! between one rest of the loop and the next, so nothing is ever later than that on their account.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use crate::alarms::Alarm;
use crate::delays::Delays;
use crate::policy::SHORTEST_IDLE_PERIOD;
use crate::task_queues::Queued;
use crate::{
    Activity, ActivityId, Contender, EventLoop, Freedom, IoId, Kind, Offer, Payloads, Policy, Step,
    TaskSource, Work, Worth,
};

/// What a frame with no callbacks could do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum FrameEffect {
    #[default]
    None,
    /// It could start or advance an animation, which script sees only if it listens or asks.
    Blank,
    Script,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Task(ActivityId),
    Io(IoId, ActivityId),
    Frame,
    IdlePeriod,
    NoIdlePeriod,
    Stall,
}

#[derive(Clone, Copy)]
struct Move {
    contender: Contender,
    way: Way,
    at: Duration,
}

impl Move {
    fn task(activity: Activity, at: Duration) -> Self {
        Self { contender: Contender::Task(activity.tag), way: Way::Task(activity.id), at }
    }

    fn offer(&self, now: Duration) -> Offer {
        let task = match self.way {
            Way::Task(id) | Way::Io(_, id) if self.at <= now => Some(id),
            _ => None,
        };
        Offer { task, ..Offer::of(self.contender) }
    }
}

#[derive(Default)]
pub(crate) struct Latitude {
    pub(crate) slack: Duration,
    pub(crate) stalled: Duration,
    pub(crate) is_narrow: bool,
    chosen: Option<Move>,
    /// A wait may be broken off and taken up again, and is still one point of choice.
    is_resting: bool,
    /// Queued tasks that are I/O's, and so might have come later or in another order.
    pub(crate) landed: BTreeSet<ActivityId>,
    pub(crate) delays: Delays,
    frame_effect: FrameEffect,
    /// The last frame that mattered, which fixes the display's beat for the next.
    pub(crate) last_frame: Option<Duration>,
    pub(crate) others_wake: Option<Duration>,
    history: DefaultHasher,
}

impl Latitude {
    pub(crate) fn new(slack: Duration) -> Self {
        Self { slack, ..Self::default() }
    }

    pub(crate) fn rest(&mut self) {
        (self.stalled, self.is_resting) = (Duration::ZERO, true);
    }

    pub(crate) fn remaining(&self) -> Duration {
        self.slack.saturating_sub(self.stalled)
    }
}

impl<P: Payloads> EventLoop<P> {
    /// Tells a loop that has slack what it cannot see for itself.
    pub fn set_surroundings(&mut self, frame_effect: FrameEffect, others_wake: Option<Duration>) {
        if let Some(latitude) = &mut self.latitude {
            (latitude.frame_effect, latitude.others_wake) = (frame_effect, others_wake);
        }
    }

    /// Offers only the choices by which the first replay tokens are numbered: no idle period is
    /// lost, and a frame follows within an interval of the first request for it.
    pub fn narrow_the_choices(&mut self) {
        self.latitude.iter_mut().for_each(|it| it.is_narrow = true);
    }

    /// Asks at a place where the parser could yield, and usually does not.
    pub fn parser_is_overtaken(&mut self, now: Duration, policy: &mut dyn Policy) -> bool {
        self.activities.stretch += 1;
        self.io.release_holds(now);
        let moves = self.moves(now, true);
        self.choose_move(now, Offer::of(Contender::Parser), &moves, |_| Worth::Full, policy)
    }

    pub(crate) fn frame_matters(&self) -> bool {
        self.latitude.as_ref().is_some_and(|it| it.frame_effect != FrameEffect::None)
            || !self.frames.callbacks.is_empty()
    }

    pub(crate) fn frame_is_blank(&self) -> bool {
        self.latitude.as_ref().is_some_and(|it| it.frame_effect == FrameEffect::Blank)
            && self.frames.callbacks.is_empty()
    }

    pub(crate) fn take_turn(
        &mut self,
        now: Duration,
        work: Work<P>,
        policy: &mut dyn Policy,
    ) -> Step<P> {
        self.note_turn(now, policy);
        Step::Run(work)
    }

    pub(crate) fn note_turn(&mut self, now: Duration, policy: &mut dyn Policy) {
        let matters = self.frame_matters();
        let (Some(latitude), Some(activity)) = (&mut self.latitude, self.activities.current())
        else {
            return;
        };
        latitude.is_resting = false;
        latitude.landed.remove(&activity.id);
        match activity.kind {
            Kind::Task(TaskSource::Rendering) if !matters => return,
            Kind::Task(TaskSource::Rendering) => latitude.last_frame = Some(now),
            _ => {}
        }
        // A frame's id depends on how many that did not matter came before it.
        (activity.kind != Kind::Task(TaskSource::Rendering))
            .then_some(activity.id)
            .hash(&mut latitude.history);
        self.activities.stretch += 1;
        self.activities.stretch.hash(&mut latitude.history);
        self.tell_of_turn(now, activity, policy);
    }

    /// The same script has run in the same order, and the same things are waiting for the same times.
    pub(crate) fn fingerprint(&self, now: Duration, more: impl Hash) -> u64 {
        let Some(latitude) = &self.latitude else { return 0 };
        let mut hasher = latitude.history.clone();
        (now, more, latitude.stalled, self.activities.stretch, self.frame_window())
            .hash(&mut hasher);
        (self.idle.period_end(now), self.frames.due().filter(|_| self.frame_matters()))
            .hash(&mut hasher);
        (self.input_response.is_owed, self.hold_ends(now), self.idle.lost.map(|it| (it.0.0, it.1)))
            .hash(&mut hasher);
        latitude.last_frame.filter(|it| now < *it + self.frames.interval).hash(&mut hasher);
        self.pending().for_each(|(activity, wait)| (activity.id, wait).hash(&mut hasher));
        self.io.held().for_each(|(_, io, until)| (io.id, until).hash(&mut hasher));
        let tasks = self.queues.all().filter(|it| !matches!(it, Queued::UpdateTheRendering(_)));
        tasks.filter_map(|it| self.activity_of(it)).for_each(|it| it.id.hash(&mut hasher));
        hasher.finish()
    }

    /// `None` for what was cancelled while it was queued.
    pub(crate) fn activity_of(&self, task: &Queued<P::Task>) -> Option<Activity> {
        match task {
            Queued::Task(activity, _) | Queued::UpdateTheRendering(activity) => Some(*activity),
            Queued::Timer(id) => self.timers.active.get(id).map(|it| it.activity),
            Queued::IdleTimeout(handle) => self.idle.requests.get(handle).map(|it| it.activity),
        }
    }

    pub(crate) fn activity_of_alarm(&self, alarm: Alarm) -> Option<Activity> {
        match alarm {
            Alarm::Timer(id) => self.activity_of(&Queued::Timer(id)),
            Alarm::IdleTimeout(handle) => self.activity_of(&Queued::IdleTimeout(handle)),
            Alarm::Task(id) => self.queues.delayed_activity(id),
        }
    }

    /// When a frame that matters may fall with no stall. Unless one has just shown where the
    /// display's beat is, that is anywhere within an interval of its being asked for.
    fn frame_window(&self) -> Option<(Duration, Duration)> {
        let (due, asked) =
            self.frames.due().zip(self.frames.requested_at).filter(|_| self.frame_matters())?;
        let (latitude, interval) = (self.latitude.as_ref()?, self.frames.interval);
        if latitude.last_frame.is_some_and(|it| asked < it + interval) {
            return Some((due, due));
        }
        // A frame that nothing could see may have come just before the first callback was requested.
        let may_be_later = latitude.frame_effect != FrameEffect::Script && !latitude.is_narrow;
        let last_asked = Some(self.frames.first_callback_at)
            .filter(|_| may_be_later && !self.frames.callbacks.is_empty());
        Some((asked, last_asked.unwrap_or(asked).max(asked) + interval))
    }

    fn is_landed(&self, activity: &Activity) -> bool {
        self.latitude.as_ref().is_some_and(|it| it.landed.contains(&activity.id))
    }

    /// The time up to which something could come first with no stall: now, unless all that is
    /// waiting is a frame which might not have fallen yet.
    fn free_until(&self, now: Duration) -> Duration {
        let is_alone = self.io.len() == self.io.held().count()
            && self.queues.all().all(|it| matches!(it, Queued::UpdateTheRendering(_)));
        let is_due = self.frames.due().is_some_and(|due| due <= now);
        self.frame_window().filter(|_| is_alone && is_due).map_or(now, |it| it.1.max(now))
    }

    fn moves(&mut self, now: Duration, is_parsing: bool) -> Vec<Move> {
        let Some(remaining) = self.latitude.as_ref().map(Latitude::remaining) else {
            return Vec::new();
        };
        let (heads, limit) = (self.runnable(), self.free_until(now) + remaining);
        let mut sources: Vec<_> = heads.iter().map(|it| it.source).collect();
        let mut moves = self.timer_moves(now, limit);
        moves.extend(self.network_moves(now));

        let is_plain = |source: &TaskSource| {
            !matches!(source, TaskSource::Timer | TaskSource::Networking | TaskSource::Rendering)
        };
        let first_of = |source: &TaskSource| self.activity_of(self.queues.of(*source).next()?);
        moves.extend(
            sources
                .iter()
                .filter(|it| is_plain(it))
                .filter_map(first_of)
                .map(|it| Move::task(it, now)),
        );
        for (due, activity) in
            self.alarms.up_to(limit).filter_map(|it| Some((it.0, self.activity_of_alarm(it.1)?)))
        {
            let Kind::Task(source) = activity.kind else { continue };
            let is_rival = |other: &TaskSource| {
                *other == source
                    || (other.is_scheduler_s() && source.is_scheduler_s() && *other < source)
            };
            if is_plain(&source) && !sources.iter().any(is_rival) {
                moves.push(Move::task(activity, due.max(now)));
            }
            sources.push(source);
        }

        let frame = self.frame_window().map(|it| it.0.max(now)).filter(|at| *at <= limit);
        moves.extend(frame.map(|at| Move { contender: Contender::Frame, way: Way::Frame, at }));
        moves.extend(self.idle_move(now).filter(|_| !is_parsing));
        let others_are_near = self
            .latitude
            .as_ref()
            .and_then(|it| it.others_wake)
            .is_some_and(|it| it < now + remaining);
        if others_are_near && !remaining.is_zero() && !is_parsing {
            moves.push(Move {
                contender: Contender::OtherAgents,
                way: Way::Stall,
                at: now + remaining,
            });
        }
        moves
    }

    /// The first timer, and each that was set before all those ahead of it: had they been set a
    /// little later, it would be first. Timers of one stretch of script keep their order.
    fn timer_moves(&self, now: Duration, limit: Duration) -> Vec<Move> {
        let queued = self.queues.of(TaskSource::Timer).filter_map(|task| match task {
            Queued::Timer(id) => self.timers.active.get(id).map(|it| (it.deadline(), it.activity)),
            task => Some((now, self.activity_of(task)?)),
        });
        let ringing =
            self.alarms.up_to(limit).filter_map(|it| Some((it.0, self.activity_of_alarm(it.1)?)));
        let mut all = queued
            .chain(ringing.filter(|it| it.1.kind == Kind::Task(TaskSource::Timer)))
            .peekable();
        let slack = self.latitude.as_ref().map_or(Duration::ZERO, |it| it.slack);
        let (latest, mut stretch) = (all.peek().map(|it| it.0 + slack), u64::MAX);
        let is_free = |(due, timer): &(Duration, Activity)| {
            let was_set_first = timer.stretch < stretch;
            stretch = stretch.min(timer.stretch);
            was_set_first && Some(*due) <= latest
        };
        all.filter(is_free).map(|(due, timer)| Move::task(timer, due.max(now))).collect()
    }

    /// I/O may end in any order, though not before a task that was queued before it began.
    fn network_moves(&self, now: Duration) -> Vec<Move> {
        let queued =
            || self.queues.of(TaskSource::Networking).filter_map(|it| self.activity_of(it));
        let first_task = queued().find(|it| !self.is_landed(it));
        let is_free = |io: &Activity| first_task.is_none_or(|task| io.id < task.id);
        let landed = queued()
            .filter(|it| self.is_landed(it) && is_free(it))
            .chain(first_task)
            .map(|it| Move::task(it, now));
        // One that is held may still end before a frame that falls later than usual.
        let free_until = self.free_until(now);
        let held = self.io.held().filter(|it| it.2 <= free_until);
        let in_flight = self.repeatable_io().chain(held).filter(|it| is_free(&it.1));
        landed
            .chain(in_flight.map(|(id, io, time)| Move {
                way: Way::Io(id, io.id),
                ..Move::task(io, time.max(now))
            }))
            .collect()
    }

    /// Only if nothing is queued that could not have come later.
    fn idle_move(&self, now: Duration) -> Option<Move> {
        let could_be_later = |task: &Queued<P::Task>| match task {
            Queued::UpdateTheRendering(_) => !self.frame_matters(),
            task => self.activity_of(task).is_none_or(|it| self.is_landed(&it)),
        };
        let can_start = |(_, freedom)| matches!(freedom, Freedom::IdlePeriodStarts { length, awaits_end_of_period: false, .. } if length >= SHORTEST_IDLE_PERIOD);
        let tag = self.idle.requests.values().next()?.activity.tag;
        (self.idle_offer(now)?.is_none_or(can_start) && self.queues.all().all(could_be_later))
            .then_some(Move { contender: Contender::Task(tag), way: Way::IdlePeriod, at: now })
    }

    /// Whether the user's next step is within the slack. A task that waits for a frame is on offer then too.
    fn user_acts_soon(&self, now: Duration) -> bool {
        let limit = now + self.latitude.as_ref().map_or(Duration::ZERO, Latitude::remaining);
        let next = self.alarms.up_to(limit.min(self.frames.due().unwrap_or(limit))).next();
        let next = next.and_then(|it| self.activity_of_alarm(it.1));
        next.is_some_and(|it| it.kind == Kind::Task(TaskSource::UserInteraction))
    }

    /// A browser need not give each frame an idle period. A callback misses at most one.
    fn lost_idle_period(&self, now: Duration) -> Option<Move> {
        let oldest = *self.idle.requests.first_key_value()?.0;
        let is_new = self.idle.lost.is_none_or(|it| it.0 != oldest);
        let lost = Move { contender: Contender::NextFrame, way: Way::NoIdlePeriod, at: now };
        (is_new && self.frame_window().is_some() && !self.latitude.as_ref()?.is_narrow)
            .then_some(lost)
    }

    /// What the usual answers lead to, and whether the loop rests first. `None` if that is nothing,
    /// or a frame that does not matter and holds nothing back.
    fn usual(&mut self, now: Duration, policy: &mut dyn Policy) -> Option<(Move, bool)> {
        let frame = Move { contender: Contender::Frame, way: Way::Frame, at: now };
        match self.choose_source(now, policy) {
            Some(TaskSource::Rendering) => return self.frame_window().map(|_| (frame, false)),
            Some(source) => {
                return Some((
                    Move::task(self.activity_of(self.queues.of(source).next()?)?, now),
                    false,
                ));
            }
            None => {}
        }
        if self.has_held_tasks(now) {
            return Some((Move { at: self.frames.due()?, ..frame }, true));
        }
        if self.goes_idle(now, policy) {
            let contender = Contender::Task(self.idle.requests.values().next()?.activity.tag);
            return Some((Move { contender, way: Way::IdlePeriod, at: now }, false));
        }
        let frame_time = self.frames.due().filter(|_| self.frame_matters());
        let alarm = self.alarms.up_to(frame_time.unwrap_or(Duration::MAX)).next();
        let task =
            alarm.and_then(|(due, alarm)| Some(Move::task(self.activity_of_alarm(alarm)?, due)));
        Some((task.or(frame_time.map(|at| Move { at, ..frame }))?, true))
    }

    /// Returns whether the policy departs from the usual.
    fn choose_move(
        &mut self,
        now: Duration,
        usual: Offer,
        moves: &[Move],
        worth: impl Fn(&Move) -> Worth,
        policy: &mut dyn Policy,
    ) -> bool {
        let worth = |it: &Move| match it.way {
            Way::Frame | Way::NoIdlePeriod if self.frame_is_blank() => Worth::IfBlankFramesAreSeen,
            _ => worth(it),
        };
        let others: Vec<_> =
            moves.iter().map(|it| Offer { worth: worth(it), ..it.offer(now) }).collect();
        let answer = match others[..] {
            [] => 0,
            _ => policy.choose(&Freedom::Order {
                usual,
                others: &others,
                fingerprint: self.fingerprint(now, usual.contender == Contender::Parser),
            }),
        };
        let (chosen, free_until) =
            (answer.checked_sub(1).and_then(|it| moves.get(it)), self.free_until(now));
        let Some((latitude, &chosen)) = self.latitude.as_mut().zip(chosen) else { return false };
        latitude.stalled += chosen.at.saturating_sub(free_until);
        latitude.chosen = Some(chosen);
        true
    }

    /// `None` if the loop is to go on as usual.
    pub(crate) fn depart_from_usual(
        &mut self,
        now: Duration,
        policy: &mut dyn Policy,
    ) -> Option<Step<P>> {
        if self.latitude.as_ref()?.chosen.is_none() {
            let (usual, rests) = self.usual(now, policy)?;
            if rests && self.latitude.as_ref()?.is_resting {
                return None;
            }
            let (mut moves, has_held_tasks) = (self.moves(now, false), self.has_held_tasks(now));
            // Before a rest the question is only what could come sooner than it usually does.
            moves.retain(|it| match (rests, it.way) {
                (true, Way::Task(_)) => it.at == now && has_held_tasks,
                (true, way) => it.at == now && matches!(way, Way::Frame | Way::IdlePeriod),
                (false, way) => way != usual.way,
            });
            if usual.way == Way::IdlePeriod && moves.iter().all(|it| it.way != Way::Frame) {
                moves.extend(self.lost_idle_period(now));
            }
            let holdable = &self.latitude.as_ref()?.delays.holdable;
            let offer = usual.offer(now);
            let can_be_held = offer.task.is_some_and(|it| holdable.contains(&it));
            let is_blank = usual.way == Way::Frame && !rests && self.frame_is_blank();
            let is_offered_again = rests && self.user_acts_soon(now);
            let worth = |it: &Move| match it.way {
                Way::Task(_) if is_offered_again => Worth::None,
                _ if is_blank => Worth::IfBlankFramesAreSeen,
                Way::Task(_) if can_be_held && it.at > now => Worth::None,
                _ => Worth::Full,
            };
            self.choose_move(now, offer, &moves, worth, policy).then_some(())?;
        }
        let chosen = self.latitude.as_ref()?.chosen?;
        match chosen.way {
            _ if chosen.at > now => return Some(Step::WaitUntil(chosen.at)),
            Way::Io(id, _) if !self.land(now, id) => return Some(Step::WaitForIo),
            _ => self.latitude.as_mut()?.chosen = None,
        }
        let work = match chosen.way {
            Way::Task(id) | Way::Io(_, id) => self.start_by_id(now, id),
            Way::Frame => {
                if self.frames.due().is_some_and(|due| due > now) {
                    self.frames.bring_forward(now);
                    self.queue_due_frame(now);
                }
                self.queues.pop(TaskSource::Rendering).and_then(|frame| self.start(now, frame))
            }
            Way::IdlePeriod => self.next_idle_callback(now),
            Way::NoIdlePeriod => {
                self.idle.lost = self.idle.requests.first_key_value().map(|it| (*it.0, true));
                None
            }
            Way::Stall => return self.depart_from_usual(now, policy),
        };
        work.map(|work| self.take_turn(now, work, policy))
    }

    fn start_by_id(&mut self, now: Duration, id: ActivityId) -> Option<Work<P>> {
        let address = std::ptr::from_ref(
            self.queues.all().find(|it| self.activity_of(it).is_some_and(|it| it.id == id))?,
        );
        let (_, task) = self.queues.take_where(|it| std::ptr::eq(it, address))?;
        self.start(now, task)
    }
}
