//! The TCP sockets behind `net`, and what pipes have in common with them.

use std::io;
use std::net::IpAddr;
use std::time::Duration;

use boa_engine::{JsResult, JsValue};
use jsloop_event_loop::{IoId, NodeVersion, Tag, TaskSource};
use url::{Host, Url};

use super::callbacks::Callback;
use super::outcomes::{answer, outcome};
use super::process::{Node, with_node};
use super::thread_pool::start_work;
use crate::agent::io::{await_io, complete_io, start_io};
use crate::agent::steering::{forbids_effects, permit_effect};
use crate::agent::trace::Name;
use crate::agent::{Scope, Task};
use crate::outside::portable::Portable;
use crate::outside::sockets::{self, Address, Connection, Network, Ready};
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method};

/// Each callback gets the name of what has happened, and its outcome. It is kept with its socket's id.
pub(super) type Sockets = sockets::Sockets<(Callback, Tag, u32)>;

pub(crate) fn poll_sockets(scope: &mut Scope, node: &Node) {
    let events = node.sockets.borrow_mut().poll(&scope.agent.session.remote, scope.now());
    for ((callback, tag, id), ready) in events {
        let (task, now) = (callback.task(describe(scope, node, ready)), scope.now());
        let child = node.sockets.borrow_mut().get(id).ok().and_then(|it| it.awaited_child());
        match child.filter(|_| scope.agent.options.schedule.is_some()) {
            Some(child) => queue_news_of_child(scope, node, (child, tag), task),
            None => _ = scope.events().tagged(tag).queue_task(now, TaskSource::Networking, task),
        }
    }
    land_connections(scope);
}

/// Like a worker, a child may take any time over each thing that it does.
fn queue_news_of_child(scope: &Scope, node: &Node, (child, tag): (u32, Tag), task: Task) {
    node.sockets.borrow_mut().news_on_its_way += 1;
    let task: Task = Box::new(|scope| {
        Node::of(scope).sockets.borrow_mut().news_on_its_way -= 1;
        task(scope);
    });
    let (now, policy) = (scope.now(), &mut **scope.agent.policy.borrow_mut());
    scope.events().tagged(tag).queue_message(
        (now, now),
        (usize::MAX, child as usize),
        task,
        policy,
    );
}

/// Those that have been made in memory. The client hears of one after the server has, and on the
/// virtual clock the loop sees to that.
#[derive(Default)]
struct Connected(Vec<(IoId, io::Result<Connection>)>);

fn land_connections(scope: &Scope) {
    let connected = std::mem::take(&mut scope.state::<Connected>().0);
    for (id, connection) in connected {
        complete_io(scope, id, Duration::ZERO, connection.map(|it| Box::new(it) as _));
    }
}

fn describe(scope: &mut Scope, node: &Node, ready: Ready) -> Vec<JsValue> {
    let number = |it: Option<i32>| it.map_or(Portable::Null, |it| Portable::Number(it.into()));
    let (name, result) = match ready {
        Ready::Connection(connection) => ("connection", add_connection(scope, node, connection)),
        Ready::Data(bytes) => ("data", bytes.map(Portable::Bytes)),
        Ready::Sent(result) => ("sent", result.map(|()| Portable::Undefined)),
        Ready::Exit(code, signal) => {
            ("exit", Ok(Portable::List(vec![number(code), number(signal)])))
        }
    };
    [name.to_js(scope), outcome(result, scope)].into_iter().flatten().collect()
}

fn add_connection(
    scope: &Scope,
    node: &Node,
    connection: io::Result<Connection>,
) -> io::Result<Portable> {
    node.sockets.borrow_mut().add_connection(connection?, &mut scope.agent.io.borrow_mut().pool)
}

/// A run that must leave the world alone can still talk to itself.
fn listen(scope: &Scope, node: &Node, address: Address, backlog: u32) -> io::Result<Portable> {
    if scope.agent.options.is_sealed || forbids_effects(scope) {
        return node.sockets.borrow_mut().listen_in_memory(address);
    }
    let pool = &mut scope.agent.io.borrow_mut().pool;
    let listener = Network::new(&scope.agent.options).listen(address, backlog, pool)?;
    node.sockets.borrow_mut().add_listener(listener, pool)
}

fn with_socket<T: ToJs>(
    c: &mut Call,
    steps: impl FnOnce(&mut Sockets, u32) -> io::Result<T>,
) -> Outcome {
    with_node(c, |c, node| {
        let id = c.unsigned_long(0)?;
        let result = steps(&mut node.sockets.borrow_mut(), id);
        outcome(result, c)
    })
}

fn port_on_this_machine(url: &Url) -> Option<u16> {
    let is_here = match url.host()? {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(ip) => ip.is_loopback() || ip.is_unspecified(),
        Host::Ipv6(ip) => ip.is_loopback() || ip.is_unspecified(),
    };
    url.port_or_known_default().filter(|_| is_here && url.scheme() == "http")
}

fn address(c: &mut Call) -> JsResult<Address> {
    Ok((c.string(0)?.parse().ok(), c.unsigned_long(1)? as u16))
}

pub(crate) const HOST: &[Member] = &[
    method("ipVersion", 1, |c| {
        Ok(JsValue::from(
            c.string(0)?.parse::<IpAddr>().map_or(0, |it| if it.is_ipv4() { 4 } else { 6 }),
        ))
    }),
    method("lookUp", 2, |c| {
        let (host, callback) = (c.string(0)?, Callback::from_argument(c, 1)?);
        let (name, network) =
            (Name::Call(format!("lookup of {host}")), Network::new(&c.agent.options));
        let text = |ip: IpAddr| ip.to_string().as_str().into();
        let look_up =
            move || Ok(Portable::List(network.look_up(&host)?.into_iter().map(text).collect()));
        start_work(c, name, Duration::ZERO, look_up, callback);
        c.ret(())
    }),
    method("listenOn", 3, |c| {
        with_node(c, |c, node| {
            let (address, backlog) = (address(c)?, c.unsigned_long(2)?);
            outcome(listen(c, node, address, backlog), c)
        })
    }),
    method("isOwnServer", 1, |c| {
        with_node(c, |c, node| {
            let port = Url::parse(&c.string(0)?).ok().and_then(|url| port_on_this_machine(&url));
            let is_own = port.is_some_and(|port| node.sockets.borrow().is_own_port(port));
            c.ret(is_own && node.version() != NodeVersion::Ten)
        })
    }),
    method("connectTo", 3, |c| {
        let ((ip, port), callback) = (address(c)?, Callback::from_argument(c, 2)?);
        let ip = ip.ok_or_else(|| c.wrong_argument(0, "IP address"))?;
        let name = Name::Call("connection".into());
        let connected = |scope: &mut Scope, connection| {
            let node = &*Node::of(scope);
            answer(callback, add_connection(scope, node, connection), scope);
        };
        let in_memory = Node::of(c).sockets.borrow_mut().connect_in_memory(ip, port);
        if let Some(connection) = in_memory {
            let id = await_io(c, name, connected);
            c.state::<Connected>().0.push((id, connection));
            if c.agent.clock.is_virtual() {
                land_connections(c);
            }
        } else {
            permit_effect(c, "opens a socket")?;
            let network = Network::new(&c.agent.options);
            start_io(c, name, move || network.connect(ip, port).map(Connection::Tcp), connected);
        }
        c.ret(())
    }),
    method("watchSocket", 3, |c| {
        let callback = Callback::from_argument(c, 2)?;
        let tag = c.string(1).map(|name| c.tag(Name::Call(name)))?;
        with_socket(c, |sockets, id| {
            sockets.get(id).map(|it| it.callback = Some((callback, tag, id)))
        })
    }),
    method("pollSocketNow", 1, |c| {
        with_node(c, |c, node| {
            let events =
                node.sockets.borrow_mut().poll_one(c.unsigned_long(0)?, &c.agent.session.remote);
            let events =
                Vec::from_iter(events.into_iter().map(|(_, ready)| describe(c, node, ready)));
            c.ret(events)
        })
    }),
    method("setReading", 2, |c| {
        let is_reading = c.boolean(1);
        with_socket(c, |sockets, id| sockets.set_reading(id, is_reading))
    }),
    method("referenceSocket", 2, |c| {
        let is_referenced = c.boolean(1);
        with_socket(c, |sockets, id| sockets.get(id).map(|it| it.is_referenced = is_referenced))
    }),
    method("keepSocketAlive", 3, |c| {
        let (is_on, seconds) = (c.boolean(1), c.unsigned_long(2)?);
        with_socket(c, |sockets, id| sockets.get(id)?.keep_alive(is_on, seconds))
    }),
    method("sendBytes", 2, |c| {
        let bytes = c.bytes(1)?;
        with_socket(c, |sockets, id| sockets.write(id, bytes))
    }),
    method("shutDown", 1, |c| with_socket(c, Sockets::shut_down)),
    method("closeSocket", 1, |c| {
        with_node(c, |c, node| {
            node.sockets.borrow_mut().close(c.unsigned_long(0)?);
            c.ret(())
        })
    }),
];
