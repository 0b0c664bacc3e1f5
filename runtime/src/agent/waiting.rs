//! How the driver waits. One function chooses the way, and one takes it.

use std::time::{Duration, Instant};

use super::Agent;
use super::driver::{Driver, Pace, Progress};
use super::global::{Ending, Wait};
use super::slow_responses::grace_left;
use crate::outside::cluster::{PAGE, Rest};

/// While only its workers are busy on the virtual clock, a page on a screen looks for input this often.
const INPUT_INTERVAL: Duration = Duration::from_millis(16);
/// While the virtual clock follows real time, other agents get their turns this often.
const STRIDE: Duration = Duration::from_millis(10);

enum Way {
    /// Give the caller control back.
    Return(Progress),
    /// Block until a message comes, or for this much real time.
    Listen(Option<Duration>),
    /// Move the virtual clock to this time.
    Jump(Duration),
    /// The same, after as much real time. A message makes the loop look round, and then the wait goes on.
    Sleep(Duration),
    /// The same, where the loop must not be asked again, since each question is part of a schedule.
    SleepThrough(Duration),
    /// On the virtual clock, let other agents run until they send something, or until this time.
    Yield(Option<Duration>),
}

fn earliest<const N: usize>(times: [Option<Duration>; N]) -> Option<Duration> {
    times.into_iter().flatten().min()
}

impl Driver {
    /// Returns `None` if the loop is to take another turn.
    pub(super) fn wait(&mut self, wait: Wait, pace: Pace) -> Option<Progress> {
        self.tell_cluster_what_is_pending();
        let mut way = self.choose_way(wait, pace);
        if let Way::Yield(limit) = way {
            let clock = &self.agent().clock;
            if clock.rest(Rest::Idle(limit.map(|time| clock.run_time(time)))) {
                return None;
            }
            // Every agent is idle.
            way = match wait {
                Wait::Input => self.way_to(None, pace),
                _ => Way::Return(Progress::Ended(Ending::NothingPending)),
            };
        }
        match way {
            Way::Return(progress) => return Some(progress),
            Way::Listen(timeout) if !pace.never_blocks => _ = self.listen(timeout),
            Way::Listen(_) => return Some(Progress::Waiting),
            Way::Jump(time) => self.agent().clock.jump_to(time),
            Way::Sleep(time) | Way::SleepThrough(time) if pace.never_blocks => {
                self.agent().clock.jump_to(time);
                return Some(Progress::Waiting);
            }
            Way::Sleep(time) => _ = self.sleep_until(time),
            Way::SleepThrough(time) => while !self.sleep_until(time) && !self.is_closed {},
            Way::Yield(_) => {}
        }
        None
    }

    fn choose_way(&mut self, wait: Wait, pace: Pace) -> Way {
        let agent = self.agent().clone();
        let (clock, session) = (&agent.clock, &agent.session);
        let has_slow_responses = !agent.slow_responses.borrow().is_empty();
        let io_holds_the_clock = || {
            agent.events.borrow().awaits_repeatable_io()
                || (clock.is_virtual() && !has_slow_responses)
        };
        let others_may_send = || {
            let cluster = &session.cluster;
            cluster.has_company() && (!cluster.go_idle() || cluster.lane != PAGE)
        };
        match wait {
            Wait::Io if io_holds_the_clock() => Way::Listen(grace_left(&self.scope())),
            Wait::OtherAgents if !clock.is_shared() && !others_may_send() => {
                Way::Return(Progress::Ended(Ending::NothingPending))
            }
            _ if self.pause_time(pace).is_some_and(|time| clock.now() >= time) => {
                Way::Return(Progress::Waiting)
            }
            Wait::OtherAgents if clock.is_shared() => self.way_to_yield(pace),
            Wait::Input if clock.is_shared() && session.has_screen => self.way_to_yield(pace),
            Wait::RealTime(time) if clock.is_virtual() && !has_slow_responses => {
                Way::Sleep(self.bound(pace).map_or(time, |bound| bound.min(time)))
            }
            Wait::Outside(real_time) => Way::Listen(Some(real_time)),
            Wait::Time(time) | Wait::RealTime(time) => self.way_to(Some(time), pace),
            Wait::Io | Wait::Input | Wait::OtherAgents => self.way_to(None, pace),
        }
    }

    fn way_to_yield(&self, pace: Pace) -> Way {
        let Agent { clock, session, .. } = &**self.agent();
        let look_round = session.has_screen.then(|| clock.now() + INPUT_INTERVAL);
        Way::Yield(earliest([look_round, self.bound(pace)]))
    }

    /// For a wait until this page time, or with none, until a message comes.
    fn way_to(&self, time: Option<Duration>, pace: Pace) -> Way {
        let Agent { clock, session, options, tracer, slow_responses, .. } = &**self.agent();
        let (now, slow_responses) = (clock.now(), slow_responses.borrow());
        let next_hold =
            tracer.longest_wait().filter(|_| !clock.is_virtual()).map(|wait| now + wait);
        match earliest([time, self.bound(pace), next_hold, slow_responses.next_landing()]) {
            // A replay is there to be watched.
            Some(time) if session.has_screen && options.schedule.is_some() => {
                Way::SleepThrough(time)
            }
            // The virtual clock goes no faster than a slow response lets it.
            time if !slow_responses.is_empty() => {
                let time = time.map_or(now + STRIDE, |time| time.min(now + STRIDE));
                match slow_responses.real_time_until(time) {
                    Duration::ZERO => Way::Jump(time),
                    real_time => Way::Listen(Some(real_time)),
                }
            }
            Some(time) if clock.is_virtual() => Way::Jump(time),
            time => Way::Listen(time.map(|time| time.saturating_sub(now))),
        }
    }

    fn pause_time(&self, pace: Pace) -> Option<Duration> {
        pace.pause_at.map(|time| time.saturating_sub(self.agent().clock.time_before))
    }

    /// No wait goes past this.
    fn bound(&self, pace: Pace) -> Option<Duration> {
        let past_deadline =
            self.deadline().map(|time| time.saturating_add(Duration::from_nanos(1)));
        earliest([past_deadline, self.pause_time(pace)])
    }

    /// So that a page which is cut off can say what its workers were waiting for.
    fn tell_cluster_what_is_pending(&self) {
        let Agent { session, events, tracer, .. } = &**self.agent();
        if session.cluster.lane != PAGE {
            let next = events.borrow().pending().next();
            session.cluster.note_pending(next.map(|it| tracer.names.borrow().as_written(it.0.tag)));
        }
    }

    /// Returns whether a message came.
    pub(crate) fn listen(&mut self, timeout: Option<Duration>) -> bool {
        let message = self.inbox.messages.recv_timeout(timeout.unwrap_or(Duration::MAX));
        message.map(|message| self.receive(message)).is_ok()
    }

    /// If a message comes, the next call goes on from there, and page time shows nothing of it.
    /// Returns whether the wait is over.
    fn sleep_until(&mut self, time: Duration) -> bool {
        let end = match self.real_wait {
            Some((wanted, end)) if wanted == time => end,
            _ => Instant::now() + time.saturating_sub(self.agent().clock.now()),
        };
        let is_over = !self.listen(Some(end.saturating_duration_since(Instant::now())));
        self.real_wait = (!is_over).then_some((time, end));
        if is_over {
            self.agent().clock.jump_to(time);
        }
        is_over
    }
}
