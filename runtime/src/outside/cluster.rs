//! The page and its workers, each on a thread, and how they wait for one another.
//!
//! On the real clock they run at once, and this only carries mail and notices when all are idle. On
//! the virtual clock one runs at a time: always the one whose clock is furthest behind.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::links::{Link, Notice};
use super::origin::StorageKey;
use super::output::Level;
use super::remote::Remote;
use super::watch::Lane;

/// Channels that have the same one hear each other.
pub(crate) type BroadcastName = (StorageKey, String);

pub(crate) const PAGE: Lane = 0;

/// Times here count from the start of the run.
struct Member {
    /// When it next has something to do.
    wake: Option<Duration>,
    /// Mail does not interrupt a task.
    is_in_task: bool,
    mail: Vec<Notice>,
    remote: Remote,
    is_terminated: Arc<AtomicBool>,
    /// What it was waiting for when it last rested.
    pending: Option<String>,
}

#[derive(Default)]
struct State {
    members: BTreeMap<Lane, Member>,
    last_lane: Lane,
    /// Whose turn it is, on the virtual clock.
    holder: Lane,
    /// The page gets its turn back at this time, even with nothing to do.
    page_limit: Option<Duration>,
    /// Only the page's thread can print.
    lines: Vec<(Level, String)>,
    panic: Option<String>,
}

#[derive(Default)]
pub(crate) struct Cluster {
    state: Mutex<State>,
    changed: Condvar,
    /// Each broadcast channel's name and link, oldest first.
    broadcasts: Mutex<Vec<(BroadcastName, Link)>>,
    /// Until there is a worker, nothing here needs the lock.
    has_workers: AtomicBool,
}

/// One agent's place among them.
#[derive(Clone)]
pub(crate) struct ClusterMember {
    all: Arc<Cluster>,
    pub(crate) lane: Lane,
    is_terminated: Arc<AtomicBool>,
}

/// How an agent waits on the virtual clock.
pub(crate) enum Rest {
    InTask(Duration),
    Until(Duration),
    /// For mail, or at most until this time.
    Idle(Option<Duration>),
}

impl State {
    fn pass_turn(&mut self) {
        let earliest = self.members.iter().filter_map(|(lane, it)| Some((it.wake?, *lane))).min();
        self.holder = match (earliest, self.page_limit) {
            (Some((time, _)), Some(limit)) if time > limit => {
                self.members.entry(PAGE).and_modify(|it| it.wake = Some(limit));
                PAGE
            }
            _ => earliest.map_or(PAGE, |it| it.1),
        };
    }

    fn wake_page(&self) {
        self.members.get(&PAGE).into_iter().for_each(|it| it.remote.wake());
    }
}

impl ClusterMember {
    pub(crate) fn for_page(remote: Remote) -> Self {
        Self::join(Arc::default(), PAGE, Duration::ZERO, remote)
    }

    fn join(all: Arc<Cluster>, lane: Lane, start: Duration, remote: Remote) -> Self {
        let agent = Self { all, lane, is_terminated: Arc::default() };
        let is_terminated = agent.is_terminated.clone();
        let member = Member {
            wake: Some(start),
            is_in_task: true,
            mail: Vec::new(),
            remote,
            is_terminated,
            pending: None,
        };
        agent.lock().members.insert(lane, member);
        agent
    }

    /// A worklet is no member, since it runs within the page's tasks. The views still need a lane for it.
    pub(crate) fn lane_for_worklet(&self) -> Lane {
        let mut state = self.lock();
        state.last_lane += 1;
        state.last_lane
    }

    /// `None` if there are `most` workers already.
    pub(crate) fn add_worker(&self, start: Duration, remote: Remote, most: usize) -> Option<Self> {
        let mut state = Some(self.lock()).filter(|it| it.members.len() <= most)?;
        state.last_lane += 1;
        let lane = state.last_lane;
        drop(state);
        self.all.has_workers.store(true, Ordering::Relaxed);
        Some(Self::join(self.all.clone(), lane, start, remote))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.all.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn with_broadcasts<T>(
        &self,
        steps: impl FnOnce(&mut Vec<(BroadcastName, Link)>) -> T,
    ) -> T {
        steps(&mut self.all.broadcasts.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn is_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.all, &other.all)
    }

    pub(crate) fn has_company(&self) -> bool {
        self.all.has_workers.load(Ordering::Relaxed)
    }

    pub(crate) fn is_terminated(&self) -> bool {
        self.is_terminated.load(Ordering::Relaxed)
    }

    /// From now on nothing that this agent does is seen.
    pub(crate) fn terminate(&self) {
        let mut state = self.lock();
        self.is_terminated.store(true, Ordering::Relaxed);
        state.members.remove(&self.lane).into_iter().for_each(|it| it.remote.wake());
        if state.holder == self.lane {
            state.pass_turn();
        }
        state.wake_page();
        self.all.changed.notify_all();
    }

    pub(crate) fn terminate_all_workers(&self) {
        for worker in self.lock().members.split_off(&(PAGE + 1)).values() {
            worker.is_terminated.store(true, Ordering::Relaxed);
            worker.remote.wake();
        }
        self.all.changed.notify_all();
    }

    pub(crate) fn send(&self, to: Lane, notice: Notice) {
        if let Some(member) = self.lock().members.get_mut(&to) {
            if !member.is_in_task {
                member.wake = Some(member.wake.map_or(notice.arrival, |it| it.min(notice.arrival)));
            }
            member.mail.push(notice);
            member.remote.wake();
        }
    }

    pub(crate) fn take_mail(&self) -> Vec<Notice> {
        self.lock()
            .members
            .get_mut(&self.lane)
            .map(|it| std::mem::take(&mut it.mail))
            .unwrap_or_default()
    }

    pub(crate) fn print(&self, level: Level, text: &str) {
        let mut state = self.lock();
        state.lines.push((level, text.into()));
        state.wake_page();
        self.all.changed.notify_all();
    }

    pub(crate) fn report_panic(&self, message: String) {
        self.lock().panic = Some(message);
    }

    /// # Panics
    ///
    /// If a worker has, so that the run ends as it would for the page's own.
    pub(crate) fn take_lines(&self) -> Vec<(Level, String)> {
        let mut state = self.lock();
        if let Some(message) = state.panic.clone().filter(|_| state.lines.is_empty()) {
            drop(state);
            panic!("{message}");
        }
        std::mem::take(&mut state.lines)
    }

    pub(crate) fn note_pending(&self, pending: Option<String>) {
        self.lock().members.entry(self.lane).and_modify(|it| it.pending = pending);
    }

    pub(crate) fn pending_in_workers(&self) -> Vec<String> {
        let state = self.lock();
        let busy = state.members.range(PAGE + 1..).map(|it| it.1).filter(|it| it.wake.is_some());
        busy.map(|it| {
            it.pending.as_ref().map_or("a busy worker".into(), |it| format!("{it} in a worker"))
        })
        .collect()
    }

    /// When another agent next has something to do.
    pub(crate) fn others_wake(&self) -> Option<Duration> {
        let state = self.has_company().then(|| self.lock())?;
        state.members.iter().filter(|it| *it.0 != self.lane).filter_map(|it| it.1.wake).min()
    }

    /// For the real clock. Returns whether every agent is idle.
    pub(crate) fn go_idle(&self) -> bool {
        let mut state = self.lock();
        if let Some(member) = state.members.get_mut(&self.lane).filter(|it| it.mail.is_empty()) {
            (member.wake, member.is_in_task) = (None, false);
        }
        let are_all_idle = state.members.values().all(|it| it.wake.is_none());
        if are_all_idle && self.lane != PAGE {
            state.wake_page();
        }
        are_all_idle
    }

    /// For the virtual clock: lets the others catch up. Returns the time at which this agent is to
    /// go on, or `None` if all are idle. The page prints its workers' lines meanwhile.
    pub(crate) fn rest(&self, rest: Rest, print_lines: &dyn Fn()) -> Option<Duration> {
        let mut state = self.lock();
        let member = state.members.get_mut(&self.lane)?;
        let mail = member.mail.iter().map(|it| it.arrival).min();
        let limit;
        (member.wake, member.is_in_task, limit) = match rest {
            Rest::InTask(time) => (Some(time), true, None),
            Rest::Until(time) => (Some(mail.map_or(time, |it| it.min(time))), false, None),
            Rest::Idle(limit) => (mail, false, limit),
        };
        if self.lane == PAGE {
            state.page_limit = limit;
        }
        state.pass_turn();
        if state.holder != self.lane {
            self.all.changed.notify_all();
        }
        drop(state);
        self.await_turn(print_lines)
    }

    pub(crate) fn await_turn(&self, print_lines: &dyn Fn()) -> Option<Duration> {
        loop {
            let has_lines = |state: &State| self.lane == PAGE && !state.lines.is_empty();
            let waits =
                |it: &mut State| it.holder != self.lane && !self.is_terminated() && !has_lines(it);
            let state = self
                .all
                .changed
                .wait_while(self.lock(), waits)
                .unwrap_or_else(PoisonError::into_inner);
            if !has_lines(&state) {
                return state.members.get(&self.lane)?.wake;
            }
            drop(state);
            print_lines();
        }
    }
}
