//! How a socket comes to be one of the script's. Each way gives its id, and then the address and
//! port of each end.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use super::memory::MemoryStream;
use super::pipe::Pipe;
use super::socket::Handle;
use super::{Address, Connection, Socket, Sockets};
use crate::outside::files::errors::error;
use crate::outside::pool::Pool;
use crate::outside::portable::Portable;

/// Where the ports that Linux gives out begin.
const FIRST_FREE_PORT: u16 = 32768;

impl<Callback> Sockets<Callback> {
    pub(crate) fn add_connection(
        &mut self,
        connection: Connection,
        pool: &mut Pool,
    ) -> io::Result<Portable> {
        let (handle, [local, peer]) = match connection {
            Connection::Memory(stream, ends) => (Handle::Memory(stream), ends),
            Connection::Tcp(stream) => {
                stream.set_nonblocking(true)?;
                // Small writes must not wait on real time.
                stream.set_nodelay(true)?;
                let ends = [stream.local_addr()?, stream.peer_addr()?];
                let tokio = pool.handle()?;
                let _entered = tokio.enter();
                let watched = tokio::net::TcpStream::from_std(stream.try_clone()?)?;
                (Handle::Stream(stream, watched), ends)
            }
        };
        let description = self.add(Socket::new(handle, Some(local), Some(peer)));
        self.pair_up(self.last_id, local, peer);
        Ok(description)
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
        Ok(self.add(Socket::new(Handle::Listener(listener, watched), Some(local), None)))
    }

    pub(crate) fn add_pipe(&mut self, pipe: Pipe) -> Portable {
        self.add(Socket::new(Handle::Pipe(pipe), None, None))
    }

    /// Only this script can connect to it.
    pub(crate) fn listen_in_memory(&mut self, (ip, port): Address) -> io::Result<Portable> {
        let port = if port == 0 { self.make_up_port() } else { port };
        if self.listener_on(port).is_some() {
            return Err(error("EADDRINUSE"));
        }
        self.memory_ports.insert(port);
        let local = SocketAddr::new(ip.unwrap_or(Ipv6Addr::UNSPECIFIED.into()), port);
        Ok(self.add(Socket::new(Handle::MemoryListener, Some(local), None)))
    }

    /// `None` unless the connection stays within the script.
    pub(crate) fn connect_in_memory(
        &mut self,
        ip: IpAddr,
        port: u16,
    ) -> Option<io::Result<Connection>> {
        let ip = match ip {
            IpAddr::V4(ip) if ip.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
            _ => Some(ip).filter(IpAddr::is_loopback)?,
        };
        let hears = |bound: IpAddr| {
            bound == ip || (bound.is_unspecified() && (bound.is_ipv6() || ip.is_ipv4()))
        };
        let own_port = self.make_up_port();
        let mut listeners = self.all.iter_mut().filter(|(_, socket)| socket.listens_on(port));
        let Some((&id, listener)) =
            listeners.find(|it| it.1.local.is_some_and(|bound| hears(bound.ip())))
        else {
            return self.memory_ports.contains(&port).then(|| Err(error("ECONNREFUSED")));
        };
        let seen = match ip {
            IpAddr::V4(ip) if listener.local.is_some_and(|bound| bound.is_ipv6()) => {
                ip.to_ipv6_mapped().into()
            }
            _ => ip,
        };
        let [ours, theirs] = MemoryStream::pair();
        listener
            .knocking
            .push_back(Connection::Memory(theirs, [(seen, port).into(), (seen, own_port).into()]));
        listener.is_private = true;
        self.readiness.stir(id);
        Some(Ok(Connection::Memory(ours, [(ip, own_port).into(), (ip, port).into()])))
    }

    fn listener_on(&self, port: u16) -> Option<u32> {
        self.all.iter().find(|(_, socket)| socket.listens_on(port)).map(|(id, _)| *id)
    }

    /// Whether a connection to this port of this machine stays within the script.
    pub(crate) fn is_own_port(&self, port: u16) -> bool {
        self.listener_on(port).is_some() || self.memory_ports.contains(&port)
    }

    fn make_up_port(&mut self) -> u16 {
        self.ports_made = self.ports_made.wrapping_add(1);
        FIRST_FREE_PORT | self.ports_made
    }

    fn add(&mut self, socket: Socket<Callback>) -> Portable {
        self.last_id += 1;
        let mut description = vec![Portable::Number(self.last_id.into())];
        for end in socket.local.into_iter().chain(socket.peer) {
            description.push(end.ip().to_string().as_str().into());
            description.push(Portable::Number(end.port().into()));
        }
        self.all.insert(self.last_id, socket);
        Portable::List(description)
    }

    /// If a new stream's other end is the script's too, the two and their listener are private.
    fn pair_up(&mut self, id: u32, local: SocketAddr, peer: SocketAddr) {
        let canonical = |end: SocketAddr| (end.ip().to_canonical(), end.port());
        let is_other_end = |socket: &Socket<Callback>| {
            socket.peer.map(canonical) == Some(canonical(local))
                && socket.local.map(canonical) == Some(canonical(peer))
        };
        let Some((&other, _)) = self.all.iter().find(|(_, socket)| is_other_end(socket)) else {
            return;
        };
        for (&each, socket) in &mut self.all {
            if each == id || each == other {
                (socket.is_private, socket.other_end) =
                    (true, Some(if each == id { other } else { id }));
            }
            socket.is_private |= socket.listens_on(local.port()) || socket.listens_on(peer.port());
        }
    }
}
