//! <https://nodejs.org/docs/latest-v20.x/api/worker_threads.html#class-messageport>
//!
//! The messages and their events are the web's, and the ports are not. One is started by a listener
//! and then keeps the process alive, and closing one end closes the other.

pub(super) mod far;
pub(crate) mod waking;

use std::collections::VecDeque;
use std::mem::replace;

use boa_engine::property::Attribute;
use boa_engine::{JsData, JsError, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use jsloop_engine::Key;
use jsloop_event_loop::{ActivityId, Tag, TaskSource};

use self::waking::signal;
use super::event_target::EMITTER_METHODS;
use super::process::Node;
use super::waiting::NEVER;
use crate::agent::Scope;
use crate::apis::messaging::event::{MESSAGE_EVENT, fire_message};
use crate::apis::messaging::message::Message;
use crate::apis::messaging::transfer::{self, PortTransfer, TransferList};
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::EVENT;
use crate::dom::event_target::EVENT_TARGET;
use crate::html::hooks::Hooks;
use crate::html::scripting::event_handlers::handler;
use crate::outside::links::Link;
use crate::realm::api::Api;
use crate::realm::listeners::{Listener, ListenerCallback};
use crate::realm::portable::link_of;
use crate::realm::target_state::TargetWith;
use crate::realm::webidl::{Call, Interface, Outcome, define, method};
use crate::realm::wrappers::Target;

pub(crate) static API: Api = Api {
    interfaces: &[&MESSAGE_CHANNEL, &MESSAGE_EVENT, &MESSAGE_PORT],
    host: &[transfer::HOST, &[method("receiveMessageOnPort", 1, receive_message)]],
    install: |scope| {
        scope.realm.slots.insert(PORT_TRANSFER);
        scope.state::<Hooks>().listeners_changed = Some(follow_listeners);
    },
    ..Api::NONE
};

/// It has no end once it has been closed or transferred.
type Port = TargetWith<Option<End>>;

/// One end of a channel. It outlasts a transfer, which gives it another port.
#[derive(Clone, Default, Trace, Finalize, JsData)]
struct End(Gc<GcRefCell<EndState>>);

#[derive(Default, Trace, Finalize)]
struct EndState {
    other: Option<End>,
    /// In place of that, if it is in another thread.
    #[unsafe_ignore_trace]
    far: Option<Link>,
    port: Option<Port>,
    /// Ports are numbered as they are made.
    number: u64,
    inbox: VecDeque<Letter>,
    /// From `close` until the close phase.
    is_closing: bool,
    has_listeners: bool,
    is_started: bool,
    /// What keeps the process alive.
    #[unsafe_ignore_trace]
    hold: Option<ActivityId>,
}

#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Letter {
    /// `None` is the news that the other end has closed.
    message: Option<Message>,
    #[unsafe_ignore_trace]
    tag: Tag,
}

#[derive(Default)]
struct PortsMade(u64);

static MESSAGE_CHANNEL: Interface =
    Interface::new("MessageChannel", &[]).constructor(0, construct_channel).finish(remove_tag);

static MESSAGE_PORT: Interface = Interface::new(
    "MessagePort",
    &[
        EMITTER_METHODS,
        &[
            handler("onmessage"),
            handler("onmessageerror"),
            // Node has its own error for a missing argument.
            method("postMessage", 0, post_message),
            method("start", 0, |c| with_end(c, |scope, end| end.set_started(scope, true))),
            method("close", 0, close),
            method("ref", 0, |c| with_end(c, |scope, end| end.set_referenced(scope, true))),
            method("unref", 0, |c| with_end(c, |scope, end| end.set_referenced(scope, false))),
            method("hasRef", 0, |c| {
                let end = Port::this(c)?.state().clone();
                c.ret(end.is_some_and(|end| end.0.borrow().hold.is_some()))
            }),
        ],
    ],
)
.extends(&EVENT_TARGET)
.constructor(0, |c| Err(coded_error(c, "ERR_CONSTRUCT_CALL_INVALID", "Illegal constructor")))
.finish(remove_tag);

const PORT_TRANSFER: PortTransfer = PortTransfer {
    is_port: |value| Port::of(value).is_some(),
    can_ship: |value| End::of(value).is_some(),
    ship: |scope, value| {
        // A getter in the message may have closed it since it was checked.
        let end = End::of(value).unwrap_or_default();
        end.detach(scope);
        Ok(JsObject::from_proto_and_data(None, end).into())
    },
    receive: |scope, shipped| {
        if let Some(link) = link_of(shipped) {
            return Ok(far::port_of_link(scope, link));
        }
        Ok(End::within(&shipped.to_object(scope.js)?)
            .map(|end| end.attach(scope))
            .unwrap_or_default())
    },
    note_close: far::note_close,
};

/// Node's two classes do not come from Web IDL, and have no `Symbol.toStringTag` of their own.
fn remove_tag(scope: &mut Scope, prototype: &JsObject) -> JsResult<()> {
    prototype.delete_property_or_throw(JsSymbol::to_string_tag(), scope.js).map(drop)
}

fn construct_channel(c: &mut Call) -> Outcome {
    let channel = JsObject::with_null_proto();
    channel.set_prototype(Some(c.prototype_for_new_target()?));
    let (first, second) = (End::default(), End::default());
    for (name, end, other) in [("port1", &first, &second), ("port2", &second, &first)] {
        end.0.borrow_mut().other = Some(other.clone());
        define(&channel, Key(name), end.attach(c), Attribute::all());
    }
    Ok(channel.into())
}

fn coded_error(scope: &mut Scope, code: &str, message: &'static str) -> JsError {
    let error = JsNativeError::typ().with_message(message).into_opaque(scope.js);
    define(&error, Key("code"), JsString::from(code), Attribute::all());
    JsError::from_opaque(error.into())
}

fn with_end(c: &mut Call, steps: fn(&mut Scope, &End)) -> Outcome {
    let end = Port::this(c)?.state().clone();
    end.iter().for_each(|end| steps(c, end));
    c.ret(())
}

fn post_message(c: &mut Call) -> Outcome {
    let (port, value) = (Port::this(c)?, c.arg(0));
    if c.args.is_empty() {
        return Err(coded_error(c, "ERR_MISSING_ARGS", "The message is missing"));
    }
    let transfer = TransferList::from_second_argument(c)?;
    if transfer.0.contains(c.this) {
        return Err(c.dom_exception("DataCloneError", "Transfer list contains source port"));
    }
    let message = Message::serialize(c, value, transfer)?;
    let Some(end) = port.state().clone() else { return c.ret(()) };
    let other = end.0.borrow().other.clone();
    if let Some(other) = other {
        other.take_in(c, Some(message));
    } else if let Some(link) = end.link() {
        far::post(c, &link, message)?;
    }
    c.ret(())
}

fn close(c: &mut Call) -> Outcome {
    let target = c.target()?;
    if let Some(callback) = c.arg(0).as_callable() {
        let callback = ListenerCallback::Object(callback);
        let mut listener = Listener::new("close".into(), callback, c.origin_if_watched());
        listener.once = true;
        if target.borrow().data().listeners.same_as(&listener).is_none() {
            let listener = Gc::new(listener);
            target.borrow_mut().data_mut().listeners.add(listener);
        }
    }
    with_end(c, |scope, end| end.close(scope))
}

/// <https://nodejs.org/docs/latest-v20.x/api/worker_threads.html#workerreceivemessageonportport>
fn receive_message(c: &mut Call) -> Outcome {
    let Some(port) = Port::of(&c.arg(0)) else {
        let message = "The \"port\" argument must be a MessagePort instance";
        return Err(coded_error(c, "ERR_INVALID_ARG_TYPE", message));
    };
    let end = port.state().clone();
    end.iter().try_for_each(|end| end.fetch_from_afar(c))?;
    let message = end.and_then(|end| end.take_oldest(c));
    let Some((data, _)) = message.and_then(|it| it.deserialize(c)) else { return c.ret(()) };
    Ok(c.record([("message", data)]))
}

/// The first listener for messages starts a port and references it, and the last undoes both.
fn follow_listeners(scope: &mut Scope, target: &JsObject<Target>) {
    let Some(port) = Port::of(&target.clone().upcast().into()) else { return };
    let Some(end) = port.state().clone() else { return };
    let has_listeners = port.has_listeners_for("message");
    if replace(&mut end.0.borrow_mut().has_listeners, has_listeners) != has_listeners {
        end.set_referenced(scope, has_listeners);
        end.set_started(scope, has_listeners);
    }
}

impl End {
    fn of(port: &JsValue) -> Option<Self> {
        Port::of(port)?.state().clone()
    }

    /// Gives it a new port, and returns that.
    fn attach(&self, scope: &mut Scope) -> JsValue {
        let port = Port::create(scope, &MESSAGE_PORT, Some(self.clone()));
        self.0.borrow_mut().port = Some(port.clone());
        scope.state::<PortsMade>().0 += 1;
        self.0.borrow_mut().number = scope.state::<PortsMade>().0;
        self.0.borrow_mut().has_listeners = false;
        self.set_started(scope, false);
        self.listen_afar(scope);
        port.value()
    }

    /// Its port has been transferred.
    fn detach(&self, scope: &Scope) {
        self.stop_listening_afar(scope);
        let port = self.0.borrow_mut().port.take();
        port.into_iter().for_each(|port| self.retire(scope, port, |_| {}));
    }

    /// The other end hears of it only in the close phase. If the port is taking messages, it goes on.
    fn close(&self, scope: &Scope) {
        let port = self.0.borrow().port.clone();
        let Some(port) = port.filter(|_| !replace(&mut self.0.borrow_mut().is_closing, true))
        else {
            return;
        };
        let end = self.clone();
        self.retire(scope, port, move |scope| {
            end.0.borrow_mut().port = None;
            end.close_afar(scope);
            let Some(other) = end.0.borrow_mut().other.take() else { return };
            other.0.borrow_mut().other = None;
            other.take_in(scope, None);
        });
    }

    fn retire(&self, scope: &Scope, port: Port, before_event: impl FnOnce(&Scope) + 'static) {
        *port.state_mut() = None;
        self.set_referenced(scope, false);
        let fire_close = move |scope: &mut Scope| {
            before_event(scope);
            // Node makes it as a script would, with the constructor, which reads the clock.
            scope.agent.clock.read();
            let event = new_event(scope, &EVENT, "close", Flags::NONE, []);
            event.borrow_mut().data_mut().state.trusted = false;
            dispatch(scope, &event, port.object());
        };
        scope.queue_task("port's `close` event", TaskSource::Close, fire_close);
    }

    fn number(&self) -> u64 {
        self.0.borrow().number
    }

    fn set_started(&self, scope: &Scope, is_started: bool) {
        self.0.borrow_mut().is_started = is_started;
        signal(scope, self);
    }

    fn set_referenced(&self, scope: &Scope, is_referenced: bool) {
        let (node, hold) = (Node::of(scope), self.0.borrow().hold);
        match hold {
            None if is_referenced => {
                let name = "wait of an open `MessagePort` or of a `Worker`";
                let id = scope.queue_task_after(NEVER, name, TaskSource::Timer, |_| {});
                node.machine.borrow_mut().set_referenced(id, true);
                self.0.borrow_mut().hold = Some(id);
            }
            Some(id) if !is_referenced => {
                node.machine.borrow_mut().cancel(&mut scope.events(), id);
                self.0.borrow_mut().hold = None;
            }
            _ => {}
        }
    }

    fn take_in(&self, scope: &Scope, message: Option<Message>) {
        let tag = scope.tag("port message");
        self.0.borrow_mut().inbox.push_back(Letter { message, tag });
        signal(scope, self);
    }

    /// That of the next letter, if it can be delivered. The news of a close waits for no start.
    fn next_tag(&self) -> Option<Tag> {
        let state = self.0.borrow();
        let letter = state.inbox.front().filter(|_| state.port.is_some())?;
        (state.is_started || letter.message.is_none()).then_some(letter.tag)
    }

    fn take_oldest(&self, scope: &Scope) -> Option<Message> {
        let Letter { message, .. } = self.0.borrow_mut().inbox.pop_front()?;
        match message {
            Some(_) => signal(scope, self),
            None => self.close(scope),
        }
        message
    }

    fn deliver(&self, scope: &mut Scope) {
        let port = self.0.borrow().port.clone();
        if let Some((port, message)) = port.zip(self.take_oldest(scope)) {
            fire_message(scope, port.object(), message, []);
        }
    }
}
