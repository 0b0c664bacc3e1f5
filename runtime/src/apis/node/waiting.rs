//! How Node's loop waits, when other programs and other threads keep their own time.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::process::{Node, with_node};
use crate::agent::{Scope, Wait};
use crate::outside::clock::milliseconds;
use crate::outside::cluster::PAGE;
use crate::realm::webidl::{Call, Member, Outcome, method};

/// A century. What waits this long is named as pending when a run is cut off.
pub(super) const NEVER: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// While the virtual clock follows real time, the other threads get their turns this often.
const STRIDE: Duration = Duration::from_millis(1);
/// The same when there are none, so that no one step uses up the run's patience.
const LONG_STRIDE: Duration = Duration::from_secs(1);

/// What `eventLoopUtilization` is worked out from.
#[derive(Default)]
pub(crate) struct Idleness {
    loop_started: Cell<Option<Duration>>,
    waiting_since: Cell<Option<Duration>>,
    total: Cell<Duration>,
}

impl Idleness {
    /// Called before each step of the loop.
    pub(crate) fn wake(&self, now: Duration) {
        self.loop_started.update(|it| it.or(Some(now)));
        let waited = self.waiting_since.take().map(|since| now.saturating_sub(since));
        self.total.update(|total| total + waited.unwrap_or_default());
    }
}

/// For a loop that has nothing to do until this time, or at any time.
pub(crate) fn wait_until(scope: &Scope, node: &Node, time: Option<Duration>) -> Wait {
    let (clock, cluster, now) = (&scope.agent.clock, &scope.agent.session.cluster, scope.now());
    node.idleness.waiting_since.set(Some(now));
    if !clock.is_virtual() {
        return time.map_or(Wait::Io, Wait::Time);
    }
    let mut sockets = node.sockets.borrow_mut();
    let target = time.into_iter().chain(sockets.next_due()).min();
    let end = target.unwrap_or(NEVER);
    // The virtual clock goes no further than a child has really got.
    if let Some(progress) = sockets.progress_of_children() {
        let stride = if clock.is_shared() { STRIDE } else { LONG_STRIDE };
        return match end.saturating_sub(progress) {
            Duration::ZERO => Wait::Time(end),
            _ if progress >= now + STRIDE => Wait::Time(progress),
            rest => Wait::Outside(rest.min(stride)),
        };
    }
    let is_far = |time: Duration| time > NEVER / 2;
    let are_others_busy =
        cluster.lane != PAGE || cluster.others_wake().is_some_and(|it| !is_far(it));
    match target {
        _ if sockets.are_open_to_others() && are_others_busy => {
            Wait::RealTime(end.min(now + STRIDE))
        }
        Some(time) if !sockets.are_open_to_others() => Wait::Time(time),
        Some(time) if !is_far(time) => Wait::RealTime(time),
        None if sockets.are_all_in_memory() || are_others_busy => Wait::Time(NEVER),
        _ => Wait::Io,
    }
}

/// Holds the thread for up to this many milliseconds, or until another thread may have done something.
fn block(c: &mut Call, is_real: bool) -> Outcome {
    let most = Duration::try_from_secs_f64(c.double(0)? / 1000.0).unwrap_or(NEVER).min(NEVER);
    let (clock, cluster, now) = (&c.agent.clock, &c.agent.session.cluster, c.now());
    if is_real || !clock.is_virtual() {
        let start = Instant::now();
        clock.pulse.excuse(|| std::thread::sleep(most.min(STRIDE)));
        clock.spend_until(now + start.elapsed());
        return c.ret(());
    }
    let others = cluster.others_wake().map(|it| it.saturating_sub(clock.time_before).max(now));
    let end = others.map_or(now + most, |it| it.min(now + most));
    if end > NEVER / 2 && cluster.lane == PAGE {
        c.stop("`Atomics.wait` would never end, since no other thread has anything left to do");
        return Err(jsloop_engine::stop());
    }
    clock.spend_until(end + Duration::from_micros(1));
    c.ret(())
}

pub(super) const HOST: &[Member] = &[
    method("waitForChild", 1, |c| with_node(c, |c, _| block(c, true))),
    method("waitForThreads", 1, |c| with_node(c, |c, _| block(c, false))),
    method("timesOfLoop", 0, |c| {
        with_node(c, |c, node| {
            let Idleness { loop_started, total, .. } = &node.idleness;
            c.ret(
                loop_started
                    .get()
                    .map(|start| vec![milliseconds(start), milliseconds(total.get())]),
            )
        })
    }),
];
