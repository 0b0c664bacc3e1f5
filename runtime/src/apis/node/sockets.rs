//! The TCP sockets behind `net`.
//!
//! The poll phase asks each socket directly, in the order of their making, so what a script sends
//! to itself arrives in the same turn on every run. Tokio only wakes a loop that is waiting.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::net::ToSocketAddrs;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_event_loop::{Tag, TaskSource};
use tokio::io::Interest;
use tokio::net::TcpSocket;

use super::host_api::task_calling;
use super::outcomes::{answer, outcome};
use super::process::{Node, with_node};
use crate::agent::Scope;
use crate::agent::io::start_io;
use crate::agent::steering::permit_effect;
use crate::agent::trace::Name;
use crate::outside::files::errors::error;
use crate::outside::portable::Portable;
use crate::outside::remote::Remote;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method};

/// libuv's.
const READ_SIZE: usize = 1 << 16;

type Address = (Option<IpAddr>, u16);

enum Handle {
    Listener(TcpListener, tokio::net::TcpListener),
    Stream(TcpStream, tokio::net::TcpStream),
}

struct Socket {
    handle: Handle,
    local: SocketAddr,
    peer: Option<SocketAddr>,
    /// Gets the name of what has happened, and its outcome.
    callback: Option<(JsObject, Tag)>,
    is_reading: bool,
    is_referenced: bool,
    /// Whether this script is at the other end, or for a listener, has been.
    is_private: bool,
    unsent: VecDeque<u8>,
}

#[derive(Default)]
pub(crate) struct Sockets {
    all: BTreeMap<u32, Socket>,
    last_id: u32,
}

impl Sockets {
    pub(crate) fn keep_loop_alive(&self) -> bool {
        self.all.values().any(|it| (it.is_reading && it.is_referenced) || !it.unsent.is_empty())
    }

    pub(crate) fn are_open_to_others(&self) -> bool {
        self.all.values().any(|it| !it.is_private)
    }

    /// Returns the id, then the address and port of each end.
    fn add(&mut self, handle: Handle, local: SocketAddr, peer: Option<SocketAddr>) -> Portable {
        let same = |a: Option<SocketAddr>, b: SocketAddr| {
            a.is_some_and(|a| {
                (a.ip().to_canonical(), a.port()) == (b.ip().to_canonical(), b.port())
            })
        };
        let other = self.all.values_mut().find(|it| same(it.peer, local) && same(peer, it.local));
        let is_private = other.map(|it| it.is_private = true).is_some();
        for listener in self.all.values_mut().filter(|it| is_private && it.peer.is_none()) {
            listener.is_private |=
                [Some(local), peer].iter().flatten().any(|it| it.port() == listener.local.port());
        }
        self.last_id += 1;
        let socket = Socket {
            handle,
            local,
            peer,
            callback: None,
            is_reading: false,
            is_referenced: true,
            is_private,
            unsent: VecDeque::new(),
        };
        self.all.insert(self.last_id, socket);
        let ends = [Some(local), peer].into_iter().flatten().flat_map(|it| {
            [it.ip().to_string().as_str().into(), Portable::Number(it.port().into())]
        });
        Portable::List(std::iter::once(Portable::Number(self.last_id.into())).chain(ends).collect())
    }
}

struct WakeLoop(Remote);

impl Wake for WakeLoop {
    fn wake(self: Arc<Self>) {
        self.0.wake();
    }
}

enum Ready {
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

impl Socket {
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

    fn probe(&mut self, waker: &Waker) -> impl Iterator<Item = Ready> + use<> {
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

pub(crate) fn poll_sockets(scope: &mut Scope, node: &Node) {
    let waker = Waker::from(Arc::new(WakeLoop(scope.agent.session.remote.clone())));
    let mut events = Vec::new();
    for socket in node.sockets.borrow_mut().all.values_mut() {
        events.extend(socket.probe(&waker).filter_map(|it| Some((socket.callback.clone()?, it))));
    }
    for ((callback, tag), ready) in events {
        let (name, result) = match ready {
            Ready::Connection(stream) => {
                ("connection", stream.and_then(|it| add_stream(scope, node, it)))
            }
            Ready::Data(bytes) => ("data", bytes.map(Portable::Bytes)),
            Ready::Sent(result) => ("sent", result.map(|()| Portable::Undefined)),
        };
        let args = [name.to_js(scope), outcome(result, scope)].into_iter().flatten().collect();
        scope.events().tagged(tag).queue_task(
            scope.now(),
            TaskSource::Networking,
            task_calling(callback, args),
        );
    }
}

fn add_stream(scope: &Scope, node: &Node, stream: TcpStream) -> io::Result<Portable> {
    stream.set_nonblocking(true)?;
    // Small writes must not wait on real time.
    stream.set_nodelay(true)?;
    let (local, peer) = (stream.local_addr()?, stream.peer_addr()?);
    let tokio = scope.agent.io.borrow_mut().pool.handle()?;
    let _entered = tokio.enter();
    let watched = tokio::net::TcpStream::from_std(stream.try_clone()?)?;
    Ok(node.sockets.borrow_mut().add(Handle::Stream(stream, watched), local, Some(peer)))
}

fn listen(scope: &Scope, node: &Node, (ip, port): Address, backlog: u32) -> io::Result<Portable> {
    let anywhere: [IpAddr; 2] = match scope.agent.options.offline {
        true => [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
        false => [Ipv6Addr::UNSPECIFIED.into(), Ipv4Addr::UNSPECIFIED.into()],
    };
    let addresses = ip.map_or(anywhere, |it| [it; 2]).map(|it| SocketAddr::new(it, port));
    allow(scope, addresses[0].ip().is_loopback())?;
    let tokio = scope.agent.io.borrow_mut().pool.handle()?;
    let _entered = tokio.enter();
    let listener = bind(addresses[0], backlog).or_else(|cause| match cause.kind() {
        ErrorKind::AddrInUse => Err(cause),
        _ => bind(addresses[1], backlog),
    })?;
    let (local, watched) =
        (listener.local_addr()?, tokio::net::TcpListener::from_std(listener.try_clone()?)?);
    Ok(node.sockets.borrow_mut().add(Handle::Listener(listener, watched), local, None))
}

fn allow(scope: &Scope, is_loopback: bool) -> io::Result<()> {
    match scope.agent.options.offline && !is_loopback {
        true => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "--offline forbids using the network"))
        }
        false => Ok(()),
    }
}

fn bind(address: SocketAddr, backlog: u32) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let another process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(backlog)?.into_std()
}

fn with_socket(c: &mut Call, steps: impl FnOnce(&mut Socket) -> io::Result<bool>) -> Outcome {
    with_node(c, |c, node| {
        let id = c.unsigned_long(0)?;
        let result = node.sockets.borrow_mut().all.get_mut(&id).map_or(Err(error("EBADF")), steps);
        outcome(result, c)
    })
}

fn address(c: &mut Call) -> JsResult<Address> {
    permit_effect(c, "opens a socket")?;
    Ok((c.string(0)?.parse().ok(), c.unsigned_long(1)? as u16))
}

pub(crate) const HOST: &[Member] = &[
    method("ipVersion", 1, |c| {
        Ok(JsValue::from(
            c.string(0)?.parse::<IpAddr>().map_or(0, |it| if it.is_ipv4() { 4 } else { 6 }),
        ))
    }),
    method("lookUp", 3, |c| {
        let (host, family, callback) = (c.string(0)?, c.long(1)?, c.function(2)?);
        let (name, allowed) =
            (Name::Call(format!("lookup of {host}")), allow(c, host == "localhost"));
        let look_up = move || {
            let found = allowed.and_then(|()| (host, 0).to_socket_addrs())?;
            let wanted = found.filter(|it| family == 0 || it.is_ipv6() == (family == 6));
            let first = wanted.min_by_key(SocketAddr::is_ipv6);
            Ok(first.ok_or(ErrorKind::NotFound)?.ip().to_string().as_str().into())
        };
        start_io(c, name, look_up, |scope, result| answer(callback, result, scope));
        c.ret(())
    }),
    method("listenOn", 3, |c| {
        with_node(c, |c, node| {
            let (address, backlog) = (address(c)?, c.unsigned_long(2)?);
            outcome(listen(c, node, address, backlog), c)
        })
    }),
    method("connectTo", 3, |c| {
        let ((ip, port), callback) = (address(c)?, c.function(2)?);
        let ip = ip.ok_or_else(|| c.wrong_argument(0, "IP address"))?;
        let allowed = allow(c, ip.is_loopback() || ip.is_unspecified());
        start_io(
            c,
            Name::Call("connection".into()),
            move || allowed.and_then(|()| TcpStream::connect((ip, port))),
            |scope, stream| {
                let node = &*Node::of(scope);
                answer(callback, stream.and_then(|it| add_stream(scope, node, it)), scope);
            },
        );
        c.ret(())
    }),
    method("watchSocket", 3, |c| {
        let callback = (c.function(2)?, c.string(1).map(|name| c.tag(Name::Call(name)))?);
        with_socket(c, |it| Ok(it.callback.replace(callback).is_some()))
    }),
    method("setReading", 2, |c| {
        let is_reading = c.boolean(1);
        with_socket(c, |it| Ok(std::mem::replace(&mut it.is_reading, is_reading)))
    }),
    method("referenceSocket", 2, |c| {
        let is_referenced = c.boolean(1);
        with_socket(c, |it| Ok(std::mem::replace(&mut it.is_referenced, is_referenced)))
    }),
    method("sendBytes", 2, |c| {
        let bytes = c.arg(1);
        let bytes = c.bytes_of(&bytes)?;
        with_socket(c, |it| {
            it.unsent.extend(bytes);
            it.send().transpose().map(|it| it.is_some())
        })
    }),
    method("shutDown", 1, |c| {
        with_socket(c, |it| {
            Ok(
                matches!(&it.handle, Handle::Stream(stream, _) if stream.shutdown(Shutdown::Write).is_ok()),
            )
        })
    }),
    method("closeSocket", 1, |c| {
        with_node(c, |c, node| {
            node.sockets.borrow_mut().all.remove(&c.unsigned_long(0)?);
            c.ret(())
        })
    }),
];
