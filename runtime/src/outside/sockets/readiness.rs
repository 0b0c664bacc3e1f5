//! The order in which Linux's `epoll` tells of sockets: that in which they became ready.

use indexmap::IndexSet;

#[derive(Default)]
pub(super) struct Readiness {
    /// Those that may be ready. One that was ready at the last poll keeps its place.
    listed: IndexSet<u32>,
    /// Those that have begun to read. libuv hands them to the system only as it polls.
    joining: IndexSet<u32>,
}

impl Readiness {
    pub(super) fn join(&mut self, id: u32) {
        self.listed.shift_remove(&id);
        self.joining.insert(id);
    }

    /// Says that the script has done something which this socket will hear of.
    pub(super) fn stir(&mut self, id: u32) {
        if !self.joining.contains(&id) {
            self.listed.insert(id);
        }
    }

    /// Starts afresh. The caller stirs those that it finds ready.
    pub(super) fn take_order(&mut self, all: impl Iterator<Item = u32>) -> IndexSet<u32> {
        self.listed.drain(..).chain(self.joining.drain(..)).chain(all).collect()
    }
}
