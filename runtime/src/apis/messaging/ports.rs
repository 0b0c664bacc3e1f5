//! <https://html.spec.whatwg.org/multipage/web-messaging.html#channel-messaging>

use std::collections::VecDeque;
use std::mem::take;

use boa_engine::{JsData, JsError, JsResult};
use boa_gc::{Finalize, Trace};
use jsloop_event_loop::TaskSource;

use super::event::fire_message;
use super::links::{close_link, fire_plainly, listen, post_on_link, put_back, stop_listening};
use super::message::Message;
use super::transfer::{PortTransfer, TransferList};
use crate::agent::Scope;
use crate::dom::event_target::EVENT_TARGET;
use crate::html::scripting::event_handlers::{get_event_handler, set_event_handler};
use crate::outside::links::Link;
use crate::realm::portable::link_of;
use crate::realm::target_state::TargetWith;
use crate::realm::webidl::{
    Call, Interface, Member, Outcome, ToJs, attribute, getter, method, type_error,
};

/// What `--explain` calls the task that delivers a message.
const TASK_NAME: &str = "port message";

type Port = TargetWith<PortState>;

#[derive(Default, Trace, Finalize)]
struct PortState {
    entanglement: Entanglement,
    /// The messages that came from a port at hand, and have yet to be delivered.
    inbox: VecDeque<Message>,
    queued_deliveries: usize,
    is_started: bool,
    /// Whether it has been closed or transferred. Chromium lets a closed port be transferred.
    is_detached: bool,
}

#[derive(Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
enum Entanglement {
    #[default]
    None,
    /// Two ports that were made together hold each other, and are freed together.
    AtHand(Port),
    /// Once either has been transferred, it may be on another thread.
    Linked(#[unsafe_ignore_trace] Link),
}

#[derive(Trace, Finalize, JsData)]
struct Channel([Port; 2]);

pub(super) static MESSAGE_CHANNEL: Interface = Interface::new(
    "MessageChannel",
    &[&[
        getter("port1", |c| c.with(|channel: &mut Channel| channel.0[0].object())),
        getter("port2", |c| c.with(|channel: &mut Channel| channel.0[1].object())),
    ]],
)
.constructor(0, |c| {
    let ports = entangled_ports(c);
    c.construct(Channel(ports)).map(Into::into)
});

pub(super) static MESSAGE_PORT: Interface = Interface::new(
    "MessagePort",
    &[&[
        handler_that_starts("onmessage"),
        // Deviation: as in Chromium, this one starts the port too.
        handler_that_starts("onmessageerror"),
        method("close", 0, close),
        method("postMessage", 1, post_message),
        method("start", 0, start),
    ]],
)
.extends(&EVENT_TARGET);

/// For streams that are transferred, which must not use what the page may have replaced.
pub(super) const HOST: &[Member] = &[
    method("entangledPorts", 0, |c| {
        Vec::from(entangled_ports(c).map(|port| port.value())).to_js(c)
    }),
    method("postOnPort", 1, post_message),
    method("startPort", 0, start),
    method("closePort", 0, close),
];

pub(super) const PORT_TRANSFER: PortTransfer = PortTransfer {
    is_port: |value| Port::of(value).is_some(),
    can_ship: |value| Port::of(value).is_some_and(|port| !port.state().is_detached),
    ship: |scope, value| Port::of(value).ok_or_else(not_a_port)?.ship(scope)?.to_js(scope),
    receive: |scope, shipped| {
        let link = link_of(shipped).ok_or_else(not_a_port)?;
        Ok(Port::new(scope, Entanglement::Linked(link)).value())
    },
    note_close: |_, _| {},
};

fn entangled_ports(scope: &mut Scope) -> [Port; 2] {
    let first = Port::new(scope, Entanglement::None);
    let second = Port::new(scope, Entanglement::AtHand(first.clone()));
    first.state_mut().entanglement = Entanglement::AtHand(second.clone());
    [first, second]
}

fn close(c: &mut Call) -> Outcome {
    Port::this(c)?.close();
    c.ret(())
}

fn not_a_port() -> JsError {
    type_error("The value is not a port.")
}

const fn handler_that_starts(name: &'static str) -> Member {
    attribute(name, get_event_handler, |c| {
        set_event_handler(c)?;
        start(c)
    })
}

/// <https://html.spec.whatwg.org/multipage/web-messaging.html#dom-messageport-start>
fn start(c: &mut Call) -> Outcome {
    let port = Port::this(c)?;
    let was_started = std::mem::replace(&mut port.state_mut().is_started, true);
    match port.entanglement() {
        Entanglement::Linked(_) if was_started => {}
        Entanglement::Linked(link) => port.listen_on(c, &link)?,
        _ => port.queue_deliveries(c, 1),
    }
    c.ret(())
}

/// <https://html.spec.whatwg.org/multipage/web-messaging.html#message-port-post-message-steps>
fn post_message(c: &mut Call) -> Outcome {
    let (port, value) = (Port::this(c)?, c.arg(0));
    let transfer = TransferList::from_second_argument(c)?;
    if let Some(index) = transfer.0.iter().filter_map(Port::of).position(|other| other == port) {
        let problem = format!("Port at index {index} contains the source port");
        return Err(c.exception("DataCloneError", &problem));
    }
    let message = Message::serialize(c, value, transfer)?;
    match port.entanglement() {
        Entanglement::None => {}
        Entanglement::AtHand(other) => {
            other.state_mut().inbox.push_back(message);
            other.queue_deliveries(c, 1);
        }
        Entanglement::Linked(link) if carries_its_target(&message, &link) => {}
        Entanglement::Linked(link) => post_on_link(c, &link, TASK_NAME, message)?,
    }
    c.ret(())
}

/// Nothing could receive such a message, and it would hold its own link for good.
fn carries_its_target(message: &Message, link: &Link) -> bool {
    message.ports.iter().filter_map(link_of).any(|carried| carried.far_end().key() == link.key())
}

impl Port {
    fn new(scope: &mut Scope, entanglement: Entanglement) -> Self {
        let port = Self::create(scope, &MESSAGE_PORT, PortState::default());
        port.state_mut().entanglement = entanglement;
        port
    }

    fn entanglement(&self) -> Entanglement {
        self.state().entanglement.clone()
    }

    /// Deviation: as in Chromium, a port is woken by one task, and queues tasks for any further
    /// messages only when that has run. So other tasks come between its first message and its second.
    fn queue_deliveries(&self, scope: &mut Scope, most: usize) {
        if self.realm().is_closed() {
            return self.state_mut().inbox.clear();
        }
        let wanted = if self.state().is_started { most.min(self.state().inbox.len()) } else { 0 };
        while self.state().queued_deliveries < wanted {
            self.state_mut().queued_deliveries += 1;
            let port = self.clone();
            let task = move |scope: &mut Scope| port.deliver(scope);
            self.in_realm(scope, |scope| {
                scope.queue_task(TASK_NAME, TaskSource::PostedMessage, task)
            });
        }
    }

    fn deliver(&self, scope: &mut Scope) {
        let oldest = self.state_mut().inbox.pop_front();
        if let Some(message) = oldest {
            fire_message(scope, self.object(), message, []);
        }
        self.state_mut().queued_deliveries -= 1;
        self.queue_deliveries(scope, usize::MAX);
    }

    fn listen_on(&self, scope: &mut Scope, link: &Link) -> JsResult<()> {
        self.move_inbox_to(scope, link)?;
        if !self.realm().is_closed() {
            self.in_realm(scope, |scope| listen(scope, link, self.object(), fire_plainly));
        }
        Ok(())
    }

    /// Messages that came before the port had a link stay ahead of those that come by it.
    fn move_inbox_to(&self, scope: &mut Scope, link: &Link) -> JsResult<()> {
        let inbox = take(&mut self.state_mut().inbox);
        put_back(scope, link, TASK_NAME, inbox)
    }

    /// <https://html.spec.whatwg.org/multipage/web-messaging.html#dom-messageport-close>
    fn close(&self) {
        self.state_mut().is_detached = true;
        self.state_mut().inbox.clear();
        let entanglement = take(&mut self.state_mut().entanglement);
        match entanglement {
            Entanglement::None => {}
            Entanglement::AtHand(other) => other.state_mut().entanglement = Entanglement::None,
            Entanglement::Linked(link) => close_link(self.realm(), &link),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/web-messaging.html#message-ports:transfer-steps>
    fn ship(&self, scope: &mut Scope) -> JsResult<Link> {
        self.state_mut().is_detached = true;
        let entanglement = take(&mut self.state_mut().entanglement);
        let link = match entanglement {
            Entanglement::None => new_link(),
            Entanglement::AtHand(other) => other.take_a_link(scope)?.far_end(),
            Entanglement::Linked(link) => link,
        };
        stop_listening(self.realm(), &link);
        self.move_inbox_to(scope, &link)?;
        Ok(link)
    }

    /// For when the other port is leaving.
    fn take_a_link(&self, scope: &mut Scope) -> JsResult<Link> {
        let link = new_link();
        self.state_mut().entanglement = Entanglement::Linked(link.clone());
        if self.state().is_started {
            self.listen_on(scope, &link)?;
        }
        Ok(link)
    }
}

fn new_link() -> Link {
    let [link, _] = Link::pair();
    link
}
