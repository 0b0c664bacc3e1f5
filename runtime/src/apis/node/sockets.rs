//! The TCP sockets behind `net`.

use std::io;
use std::net::{IpAddr, TcpStream};

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_event_loop::{Tag, TaskSource};

use super::host_api::task_calling;
use super::outcomes::{answer, outcome};
use super::process::{Node, with_node};
use crate::agent::Scope;
use crate::agent::io::start_io;
use crate::agent::steering::permit_effect;
use crate::agent::trace::Name;
use crate::outside::portable::Portable;
use crate::outside::sockets::{self, Address, Network, Ready, Socket};
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method};

/// Gets the name of what has happened, and its outcome.
type Callback = (JsObject, Tag);

pub(super) type Sockets = sockets::Sockets<Callback>;

pub(crate) fn poll_sockets(scope: &mut Scope, node: &Node) {
    let events = node.sockets.borrow_mut().poll(&scope.agent.session.remote);
    for ((callback, tag), ready) in events {
        let (name, result) = match ready {
            Ready::Connection(stream) => ("connection", add_stream(scope, node, stream)),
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

fn add_stream(scope: &Scope, node: &Node, stream: io::Result<TcpStream>) -> io::Result<Portable> {
    node.sockets.borrow_mut().add_stream(stream?, &mut scope.agent.io.borrow_mut().pool)
}

fn listen(scope: &Scope, node: &Node, address: Address, backlog: u32) -> io::Result<Portable> {
    let pool = &mut scope.agent.io.borrow_mut().pool;
    let listener = Network::new(&scope.agent.options).listen(address, backlog, pool)?;
    node.sockets.borrow_mut().add_listener(listener, pool)
}

fn with_socket(
    c: &mut Call,
    steps: impl FnOnce(&mut Socket<Callback>) -> io::Result<bool>,
) -> Outcome {
    with_node(c, |c, node| {
        let id = c.unsigned_long(0)?;
        let result = node.sockets.borrow_mut().get(id).and_then(steps);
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
        let name = Name::Call(format!("lookup of {host}"));
        let network = Network::new(&c.agent.options);
        let look_up = move || Ok(network.look_up(&host, family)?.to_string().as_str().into());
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
        let network = Network::new(&c.agent.options);
        start_io(
            c,
            Name::Call("connection".into()),
            move || network.connect(ip, port),
            |scope, stream| {
                let node = &*Node::of(scope);
                answer(callback, add_stream(scope, node, stream), scope);
            },
        );
        c.ret(())
    }),
    method("watchSocket", 3, |c| {
        let callback = (c.function(2)?, c.string(1).map(|name| c.tag(Name::Call(name)))?);
        with_socket(c, |socket| Ok(socket.callback.replace(callback).is_some()))
    }),
    method("setReading", 2, |c| {
        let is_reading = c.boolean(1);
        with_socket(c, |socket| Ok(std::mem::replace(&mut socket.is_reading, is_reading)))
    }),
    method("referenceSocket", 2, |c| {
        let is_referenced = c.boolean(1);
        with_socket(c, |socket| Ok(std::mem::replace(&mut socket.is_referenced, is_referenced)))
    }),
    method("sendBytes", 2, |c| {
        let bytes = c.arg(1);
        let bytes = c.bytes_of(&bytes)?;
        with_socket(c, |socket| socket.write(bytes))
    }),
    method("shutDown", 1, |c| with_socket(c, |socket| Ok(socket.shut_down()))),
    method("closeSocket", 1, |c| {
        with_node(c, |c, node| {
            node.sockets.borrow_mut().close(c.unsigned_long(0)?);
            c.ret(())
        })
    }),
];
