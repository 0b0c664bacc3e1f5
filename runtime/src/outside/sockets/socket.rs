//! One socket, which never blocks.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::task::{Context, Poll, Waker};

use tokio::io::Interest;

use crate::outside::files::errors::error;

/// libuv's.
const READ_SIZE: usize = 1 << 16;

pub(super) enum Handle {
    Listener(TcpListener, tokio::net::TcpListener),
    Stream(TcpStream, tokio::net::TcpStream),
}

pub(crate) struct Socket<Callback> {
    handle: Handle,
    pub(super) local: SocketAddr,
    pub(super) peer: Option<SocketAddr>,
    /// Whoever is to hear of what happens.
    pub(crate) callback: Option<Callback>,
    pub(crate) is_reading: bool,
    pub(crate) is_referenced: bool,
    /// Whether this script is at the other end, or for a listener, has been.
    pub(super) is_private: bool,
    unsent: VecDeque<u8>,
}

pub(crate) enum Ready {
    Connection(io::Result<TcpStream>),
    /// Empty at the end of the stream.
    Data(io::Result<Vec<u8>>),
    Sent(io::Result<()>),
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

impl<Callback> Socket<Callback> {
    pub(super) fn new(
        handle: Handle,
        local: SocketAddr,
        peer: Option<SocketAddr>,
        is_private: bool,
    ) -> Self {
        Self {
            handle,
            local,
            peer,
            callback: None,
            is_reading: false,
            is_referenced: true,
            is_private,
            unsent: VecDeque::new(),
        }
    }

    pub(super) fn keeps_loop_alive(&self) -> bool {
        (self.is_reading && self.is_referenced) || !self.unsent.is_empty()
    }

    /// Returns whether all has gone. If not, the rest goes in later polls.
    pub(crate) fn write(&mut self, bytes: Vec<u8>) -> io::Result<bool> {
        self.unsent.extend(bytes);
        self.send().transpose().map(|sent| sent.is_some())
    }

    /// Ends this side of a stream. Returns whether it could.
    pub(crate) fn shut_down(&self) -> bool {
        matches!(&self.handle, Handle::Stream(stream, _) if stream.shutdown(Shutdown::Write).is_ok())
    }

    /// `None` while some is left.
    fn send(&mut self) -> Option<io::Result<()>> {
        let Handle::Stream(stream, _) = &mut self.handle else {
            return Some(Err(error("EBADF")));
        };
        while !self.unsent.is_empty() {
            match unless_blocked(stream.write(self.unsent.as_slices().0))? {
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(error) => {
                    self.unsent.clear();
                    return Some(Err(error));
                }
            }
        }
        Some(Ok(()))
    }

    pub(super) fn probe(&mut self, waker: &Waker) -> impl Iterator<Item = Ready> + use<Callback> {
        let received = match &mut self.handle {
            _ if !self.is_reading => None,
            Handle::Listener(listener, watched) => unless_blocked(listener.accept().map(|it| it.0))
                .or_else(|| match watched.poll_accept(&mut Context::from_waker(waker)) {
                    Poll::Ready(accepted) => Some(accepted.and_then(|it| it.0.into_std())),
                    Poll::Pending => None,
                })
                .map(Ready::Connection),
            Handle::Stream(stream, watched) => {
                watch(watched, Interest::READABLE, waker);
                let mut bytes = [0; READ_SIZE];
                let read =
                    unless_blocked(stream.read(&mut bytes).map(|count| bytes[..count].to_vec()));
                self.is_reading =
                    read.as_ref().is_none_or(|it| it.as_ref().is_ok_and(|it| !it.is_empty()));
                read.map(Ready::Data)
            }
        };
        let sent = match &self.handle {
            Handle::Stream(_, watched) if !self.unsent.is_empty() => {
                watch(watched, Interest::WRITABLE, waker);
                self.send().map(Ready::Sent)
            }
            _ => None,
        };
        received.into_iter().chain(sent)
    }
}
