//! One socket, which never blocks.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::io::Interest;

use super::memory::MemoryStream;
use super::pipe::Pipe;
use crate::outside::files::errors::error;

/// libuv's.
pub(super) const READ_SIZE: usize = 1 << 16;

pub(super) enum Handle {
    Listener(TcpListener, tokio::net::TcpListener),
    Stream(TcpStream, tokio::net::TcpStream),
    /// Only the script itself can connect to it.
    MemoryListener,
    Memory(MemoryStream),
    Pipe(Pipe),
}

/// One end of a connection that has just been made.
pub(crate) enum Connection {
    Tcp(TcpStream),
    /// With its own address, and its peer's.
    Memory(MemoryStream, [SocketAddr; 2]),
}

pub(crate) struct Socket<Callback> {
    pub(super) handle: Handle,
    /// A pipe has neither.
    pub(super) local: Option<SocketAddr>,
    pub(super) peer: Option<SocketAddr>,
    /// Whoever is to hear of what happens.
    pub(crate) callback: Option<Callback>,
    pub(super) is_reading: bool,
    pub(crate) is_referenced: bool,
    /// Whether this script is at the other end, or for a listener, has been.
    pub(super) is_private: bool,
    /// The id of that other end.
    pub(super) other_end: Option<u32>,
    /// The script's own connections that a listener has yet to accept.
    pub(super) knocking: VecDeque<Connection>,
    unsent: VecDeque<u8>,
}

pub(crate) enum Ready {
    Connection(io::Result<Connection>),
    /// Empty at the end of the stream.
    Data(io::Result<Vec<u8>>),
    Sent(io::Result<()>),
    /// A child process has ended, with a code or by the signal of this number.
    Exit(Option<i32>, Option<i32>),
}

impl Ready {
    /// Whether nothing more can be received after it.
    fn is_last(&self) -> bool {
        match self {
            Self::Data(read) => !read.as_ref().is_ok_and(|bytes| !bytes.is_empty()),
            other => matches!(other, Self::Exit(..)),
        }
    }
}

fn unless_blocked<T>(result: io::Result<T>) -> Option<io::Result<T>> {
    Some(result).filter(|it| !it.as_ref().is_err_and(|it| it.kind() == ErrorKind::WouldBlock))
}

/// Makes tokio forget what it knew, and wake the loop at the next change.
fn watch(stream: &tokio::net::TcpStream, interest: Interest, waker: &Waker) {
    let _ = stream.try_io(interest, || Err::<(), _>(ErrorKind::WouldBlock.into()));
    let context = &mut Context::from_waker(waker);
    let ready = if interest.is_readable() {
        stream.poll_read_ready(context)
    } else {
        stream.poll_write_ready(context)
    };
    if ready.is_ready() {
        waker.wake_by_ref();
    }
}

fn read(stream: &mut impl Read) -> Option<Ready> {
    let mut bytes = [0; READ_SIZE];
    unless_blocked(stream.read(&mut bytes).map(|count| bytes[..count].to_vec())).map(Ready::Data)
}

/// `None` while some is left.
fn write(stream: &mut impl Write, unsent: &mut VecDeque<u8>) -> Option<io::Result<()>> {
    while !unsent.is_empty() {
        match unless_blocked(stream.write(unsent.as_slices().0))? {
            Ok(count) => drop(unsent.drain(..count)),
            Err(error) => return Some(Err(error)),
        }
    }
    Some(Ok(()))
}

impl<Callback> Socket<Callback> {
    pub(super) fn new(handle: Handle, local: Option<SocketAddr>, peer: Option<SocketAddr>) -> Self {
        Self {
            is_private: matches!(handle, Handle::MemoryListener | Handle::Memory(_)),
            handle,
            local,
            peer,
            callback: None,
            is_reading: false,
            is_referenced: true,
            other_end: None,
            knocking: VecDeque::new(),
            unsent: VecDeque::new(),
        }
    }

    pub(super) fn keeps_loop_alive(&self) -> bool {
        (self.is_reading && self.is_referenced) || !self.unsent.is_empty()
    }

    pub(super) fn listens_on(&self, port: u16) -> bool {
        self.peer.is_none() && self.local.is_some_and(|local| local.port() == port)
    }

    /// The process at its other end, if the loop is to wait for that.
    pub(crate) fn awaited_child(&self) -> Option<u32> {
        match &self.handle {
            Handle::Pipe(pipe) if self.is_referenced => pipe.child,
            _ => None,
        }
    }

    /// Its pipe, if it is one and something is expected of it.
    pub(super) fn awaited_pipe(&mut self) -> Option<&mut Pipe> {
        match &mut self.handle {
            Handle::Pipe(pipe) if self.is_reading => Some(pipe),
            _ => None,
        }
    }

    /// Returns whether all has gone. If not, the rest goes in later polls.
    pub(super) fn write(&mut self, bytes: Vec<u8>) -> io::Result<bool> {
        self.unsent.extend(bytes);
        self.send().transpose().map(|sent| sent.is_some())
    }

    /// Has the system probe the peer after this long a silence. Zero leaves that time as it is.
    pub(crate) fn keep_alive(&self, is_on: bool, seconds: u32) -> io::Result<()> {
        let Handle::Stream(stream, _) = &self.handle else { return Ok(()) };
        if is_on && seconds > 0 {
            let probing = TcpKeepalive::new().with_time(Duration::from_secs(seconds.into()));
            return SockRef::from(stream).set_tcp_keepalive(&probing);
        }
        SockRef::from(stream).set_keepalive(is_on)
    }

    /// Ends this side of a stream.
    pub(super) fn shut_down(&mut self) {
        match &mut self.handle {
            Handle::Stream(stream, _) => drop(stream.shutdown(Shutdown::Write)),
            Handle::Memory(stream) => stream.shut_down(),
            Handle::Pipe(pipe) => pipe.shut_down(),
            Handle::Listener(..) | Handle::MemoryListener => {}
        }
    }

    /// `None` while some is left.
    fn send(&mut self) -> Option<io::Result<()>> {
        let outcome = match &mut self.handle {
            _ if self.unsent.is_empty() => Ok(()),
            Handle::Stream(stream, _) => write(stream, &mut self.unsent)?,
            Handle::Memory(stream) => write(stream, &mut self.unsent)?,
            Handle::Pipe(pipe) => pipe.send(self.unsent.make_contiguous())?,
            Handle::Listener(..) | Handle::MemoryListener => Err(error("EBADF")),
        };
        self.unsent.clear();
        Some(outcome)
    }

    fn receive(&mut self, waker: &Waker, now: Duration) -> Option<Ready> {
        if let Some(connection) = self.knocking.pop_front() {
            return Some(Ready::Connection(Ok(connection)));
        }
        match &mut self.handle {
            Handle::Listener(listener, watched) => unless_blocked(listener.accept().map(|it| it.0))
                .or_else(|| match watched.poll_accept(&mut Context::from_waker(waker)) {
                    Poll::Ready(accepted) => Some(accepted.and_then(|it| it.0.into_std())),
                    Poll::Pending => None,
                })
                .map(|accepted| Ready::Connection(accepted.map(Connection::Tcp))),
            Handle::Stream(stream, watched) => {
                watch(watched, Interest::READABLE, waker);
                read(stream)
            }
            Handle::MemoryListener => None,
            Handle::Memory(stream) => read(stream),
            Handle::Pipe(pipe) => pipe.receive(now),
        }
    }

    pub(super) fn probe(&mut self, waker: &Waker, now: Duration) -> Vec<Ready> {
        let mut events =
            Vec::from_iter(self.is_reading.then(|| self.receive(waker, now)).flatten());
        // libuv tells of a pipe's end in the same turn as of its last bytes.
        if let Some(pipe) =
            self.awaited_pipe().filter(|_| events.first().is_some_and(|it| !it.is_last()))
            && pipe.peek().is_some_and(|(_, next)| next.is_last())
        {
            events.extend(pipe.receive(now));
        }
        self.is_reading &= !events.iter().any(Ready::is_last);
        if !self.unsent.is_empty() {
            if let Handle::Stream(_, watched) = &self.handle {
                watch(watched, Interest::WRITABLE, waker);
            }
            events.extend(self.send().map(Ready::Sent));
        }
        events
    }
}
