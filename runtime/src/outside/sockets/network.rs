//! Which hosts a script's sockets may reach.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};

use tokio::net::TcpSocket;

use crate::outside::options::Options;
use crate::outside::pool::Pool;

/// With no IP address, it stands for all that may be listened on.
pub(crate) type Address = (Option<IpAddr>, u16);

#[derive(Clone, Copy)]
pub(crate) struct Network {
    /// Only this machine may be reached.
    is_offline: bool,
    is_sealed: bool,
}

impl Network {
    pub(crate) fn new(options: &Options) -> Self {
        Self { is_offline: options.offline, is_sealed: options.is_sealed }
    }

    fn allow(self, is_loopback: bool) -> io::Result<()> {
        if self.is_sealed {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "this run has no network"));
        }
        if self.is_offline && !is_loopback {
            let reason = "--offline forbids using the network";
            return Err(io::Error::new(ErrorKind::PermissionDenied, reason));
        }
        Ok(())
    }

    /// Blocks. The addresses are in the system's order.
    pub(crate) fn look_up(self, host: &str) -> io::Result<Vec<IpAddr>> {
        if self.is_sealed && host == "localhost" {
            return Ok(vec![Ipv4Addr::LOCALHOST.into()]);
        }
        self.allow(host == "localhost")?;
        Ok((host, 0).to_socket_addrs()?.map(|address| address.ip()).collect())
    }

    /// Blocks.
    pub(crate) fn connect(self, ip: IpAddr, port: u16) -> io::Result<TcpStream> {
        self.allow(ip.is_loopback() || ip.is_unspecified())?;
        TcpStream::connect((ip, port))
    }

    pub(crate) fn listen(
        self,
        (ip, port): Address,
        backlog: u32,
        pool: &mut Pool,
    ) -> io::Result<TcpListener> {
        let anywhere: [IpAddr; 2] = match self.is_offline {
            true => [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
            false => [Ipv6Addr::UNSPECIFIED.into(), Ipv4Addr::UNSPECIFIED.into()],
        };
        let [preferred, fallback] =
            ip.map_or(anywhere, |ip| [ip; 2]).map(|ip| SocketAddr::new(ip, port));
        self.allow(preferred.ip().is_loopback())?;
        let tokio = pool.handle()?;
        let _entered = tokio.enter();
        bind(preferred, backlog).or_else(|cause| match cause.kind() {
            ErrorKind::AddrInUse => Err(cause),
            _ => bind(fallback, backlog),
        })
    }
}

fn bind(address: SocketAddr, backlog: u32) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let another process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(backlog)?.into_std()
}
