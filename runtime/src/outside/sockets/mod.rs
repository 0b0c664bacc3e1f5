//! A script's TCP sockets.
//!
//! A poll asks each socket directly, in the order of their making, so what a script sends to itself
//! arrives in the same turn on every run. Tokio only wakes a loop that is waiting.

mod network;
mod socket;

use std::collections::BTreeMap;
use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::task::{Wake, Waker};

pub(crate) use self::network::{Address, Network};
use self::socket::Handle;
pub(crate) use self::socket::{Ready, Socket};
use super::files::errors::error;
use super::pool::Pool;
use super::portable::Portable;
use super::remote::Remote;

pub(crate) struct Sockets<Callback> {
    all: BTreeMap<u32, Socket<Callback>>,
    last_id: u32,
}

impl<Callback> Default for Sockets<Callback> {
    fn default() -> Self {
        Self { all: BTreeMap::new(), last_id: 0 }
    }
}

impl<Callback: Clone> Sockets<Callback> {
    pub(crate) fn keep_loop_alive(&self) -> bool {
        self.all.values().any(Socket::keeps_loop_alive)
    }

    pub(crate) fn are_open_to_others(&self) -> bool {
        self.all.values().any(|socket| !socket.is_private)
    }

    pub(crate) fn get(&mut self, id: u32) -> io::Result<&mut Socket<Callback>> {
        self.all.get_mut(&id).ok_or_else(|| error("EBADF"))
    }

    pub(crate) fn close(&mut self, id: u32) {
        self.all.remove(&id);
    }

    /// What has happened since the last poll. `remote` is woken when more does.
    pub(crate) fn poll(&mut self, remote: &Remote) -> Vec<(Callback, Ready)> {
        let waker = Waker::from(Arc::new(WakeLoop(remote.clone())));
        let mut events = Vec::new();
        for socket in self.all.values_mut() {
            let happened = socket.probe(&waker);
            events.extend(happened.filter_map(|ready| Some((socket.callback.clone()?, ready))));
        }
        events
    }

    pub(crate) fn add_stream(
        &mut self,
        stream: TcpStream,
        pool: &mut Pool,
    ) -> io::Result<Portable> {
        stream.set_nonblocking(true)?;
        // Small writes must not wait on real time.
        stream.set_nodelay(true)?;
        let (local, peer) = (stream.local_addr()?, stream.peer_addr()?);
        let tokio = pool.handle()?;
        let _entered = tokio.enter();
        let watched = tokio::net::TcpStream::from_std(stream.try_clone()?)?;
        Ok(self.add(Handle::Stream(stream, watched), local, Some(peer)))
    }

    pub(crate) fn add_listener(
        &mut self,
        listener: TcpListener,
        pool: &mut Pool,
    ) -> io::Result<Portable> {
        let local = listener.local_addr()?;
        let tokio = pool.handle()?;
        let _entered = tokio.enter();
        let watched = tokio::net::TcpListener::from_std(listener.try_clone()?)?;
        Ok(self.add(Handle::Listener(listener, watched), local, None))
    }

    /// Returns the id, then the address and port of each end.
    fn add(&mut self, handle: Handle, local: SocketAddr, peer: Option<SocketAddr>) -> Portable {
        let is_private = peer.is_some_and(|peer| self.mark_other_end(local, peer));
        self.last_id += 1;
        self.all.insert(self.last_id, Socket::new(handle, local, peer, is_private));
        let mut description = vec![Portable::Number(self.last_id.into())];
        for end in std::iter::once(local).chain(peer) {
            description.push(end.ip().to_string().as_str().into());
            description.push(Portable::Number(end.port().into()));
        }
        Portable::List(description)
    }

    /// Returns whether a new stream's other end is the script's too. That and its listener are then private.
    fn mark_other_end(&mut self, local: SocketAddr, peer: SocketAddr) -> bool {
        let canonical = |end: SocketAddr| (end.ip().to_canonical(), end.port());
        let is_other_end = |socket: &&mut Socket<Callback>| {
            socket.peer.map(canonical) == Some(canonical(local))
                && canonical(socket.local) == canonical(peer)
        };
        let Some(other_end) = self.all.values_mut().find(is_other_end) else { return false };
        other_end.is_private = true;
        for listener in self.all.values_mut().filter(|socket| socket.peer.is_none()) {
            listener.is_private |= [local.port(), peer.port()].contains(&listener.local.port());
        }
        true
    }
}

struct WakeLoop(Remote);

impl Wake for WakeLoop {
    fn wake(self: Arc<Self>) {
        self.0.wake();
    }
}
