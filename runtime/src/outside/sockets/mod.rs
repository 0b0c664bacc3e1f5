//! A script's TCP sockets and pipes.
//!
//! A poll asks each directly, and a script's connections to itself are in memory. So what it sends
//! to itself arrives in the same turn on every run. Tokio and the pipes' threads only wake a loop
//! that is waiting.

mod memory;
mod network;
mod opening;
pub(crate) mod pipe;
mod readiness;
mod socket;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};

pub(crate) use self::network::{Address, Network};
use self::readiness::Readiness;
use self::socket::Handle;
pub(crate) use self::socket::{Connection, Ready, Socket};
use super::files::errors::error;
use super::remote::Remote;

pub(crate) struct Sockets<Callback> {
    all: BTreeMap<u32, Socket<Callback>>,
    last_id: u32,
    readiness: Readiness,
    /// Those that have ever been listened on in memory.
    memory_ports: BTreeSet<u16>,
    /// How many ports have been made up.
    ports_made: u16,
    /// How many things that children have done are being held back by a schedule.
    pub(crate) news_on_its_way: usize,
}

impl<Callback> Default for Sockets<Callback> {
    fn default() -> Self {
        Self {
            all: BTreeMap::new(),
            last_id: 0,
            readiness: Readiness::default(),
            memory_ports: BTreeSet::new(),
            ports_made: 0,
            news_on_its_way: 0,
        }
    }
}

impl<Callback: Clone> Sockets<Callback> {
    pub(crate) fn keep_loop_alive(&self) -> bool {
        self.news_on_its_way > 0 || self.all.values().any(Socket::keeps_loop_alive)
    }

    /// Whether something may come at any moment, other than from a child whose time is followed.
    pub(crate) fn are_open_to_others(&self) -> bool {
        self.all.values().any(|socket| match &socket.handle {
            Handle::Pipe(pipe) => socket.is_reading && pipe.start.is_none(),
            _ => !socket.is_private,
        })
    }

    /// Whether another program is at the other end of one.
    pub(crate) fn are_engaged(&self) -> bool {
        self.all.values().any(|socket| match &socket.handle {
            Handle::Pipe(_) => socket.keeps_loop_alive(),
            _ => socket.peer.is_some() && !socket.is_private && socket.is_referenced,
        })
    }

    /// Whether there are some, and nothing from outside can ever reach them.
    pub(crate) fn are_all_in_memory(&self) -> bool {
        let is_in_memory =
            |it: &Socket<_>| matches!(it.handle, Handle::Memory(_) | Handle::MemoryListener);
        !self.all.is_empty() && self.all.values().all(is_in_memory)
    }

    /// The page time up to which all the children have really got.
    pub(crate) fn progress_of_children(&mut self) -> Option<Duration> {
        let starts = self.all.values_mut().filter_map(|it| it.awaited_pipe()?.start);
        starts.map(|start| start.page_time(Instant::now())).min()
    }

    /// The page time of the first thing that has happened on a pipe, and has not been told.
    pub(crate) fn next_due(&mut self) -> Option<Duration> {
        self.all.values_mut().filter_map(|it| it.awaited_pipe()?.due()).min()
    }

    pub(crate) fn get(&mut self, id: u32) -> io::Result<&mut Socket<Callback>> {
        self.all.get_mut(&id).ok_or_else(|| error("EBADF"))
    }

    /// For something that the other end will hear of.
    fn get_and_stir(&mut self, id: u32) -> io::Result<&mut Socket<Callback>> {
        self.get(id)?.other_end.into_iter().for_each(|other| self.readiness.stir(other));
        self.get(id)
    }

    pub(crate) fn set_reading(&mut self, id: u32, is_reading: bool) -> io::Result<()> {
        if !std::mem::replace(&mut self.get(id)?.is_reading, is_reading) {
            self.readiness.join(id);
        }
        Ok(())
    }

    /// Returns whether all has gone. If not, the rest goes in later polls.
    pub(crate) fn write(&mut self, id: u32, bytes: Vec<u8>) -> io::Result<bool> {
        self.get_and_stir(id)?.write(bytes)
    }

    pub(crate) fn shut_down(&mut self, id: u32) -> io::Result<()> {
        self.get_and_stir(id).map(Socket::shut_down)
    }

    pub(crate) fn close(&mut self, id: u32) {
        if self.get_and_stir(id).is_ok() {
            self.all.remove(&id);
        }
    }

    /// What has happened since the last poll. `remote` is woken when more does.
    pub(crate) fn poll(&mut self, remote: &Remote, now: Duration) -> Vec<(Callback, Ready)> {
        let (waker, mut events, mut exits) = (waker_of(remote), Vec::new(), Vec::new());
        for id in self.readiness.take_order(self.all.keys().copied()) {
            let pipe = self.all.get_mut(&id).and_then(Socket::awaited_pipe);
            match pipe.map(|it| (it.child, it.peek())) {
                Some((child, Some(&(end, Ready::Exit(..))))) => exits.push((id, child, end)),
                _ => events.extend(self.probe(id, &waker, now)),
            }
        }
        // libuv hears of a child's end last, and what the child wrote before is there by then.
        exits.sort();
        for (id, child, end) in exits {
            let pipes = self.all.values_mut().filter_map(Socket::awaited_pipe);
            let mut pipes = pipes.filter(|it| it.child == child);
            if !pipes.any(|it| it.peek().is_some_and(|(moment, _)| *moment < end)) {
                events.extend(self.probe(id, &waker, now));
            }
        }
        events
    }

    fn probe(&mut self, id: u32, waker: &Waker, now: Duration) -> Vec<(Callback, Ready)> {
        let Some(socket) = self.all.get_mut(&id) else { return Vec::new() };
        let happened = socket.probe(waker, now);
        if !happened.is_empty() {
            self.readiness.stir(id);
        }
        happened.into_iter().filter_map(|ready| Some((socket.callback.clone()?, ready))).collect()
    }

    /// What has happened on one socket, whatever the page time is.
    pub(crate) fn poll_one(&mut self, id: u32, remote: &Remote) -> Vec<(Callback, Ready)> {
        self.probe(id, &waker_of(remote), Duration::MAX)
    }
}

fn waker_of(remote: &Remote) -> Waker {
    Waker::from(Arc::new(WakeLoop(remote.clone())))
}

struct WakeLoop(Remote);

impl Wake for WakeLoop {
    fn wake(self: Arc<Self>) {
        self.0.wake();
    }
}
