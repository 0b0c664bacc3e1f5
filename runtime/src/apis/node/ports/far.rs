//! Ports whose other end is in another thread. A [`Link`] then takes that end's place.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use boa_engine::{JsObject, JsResult, JsValue};

use super::End;
use crate::agent::Scope;
use crate::apis::messaging::event::fire_message;
use crate::apis::messaging::links::{
    close_link, listen, post_letter, post_on_link, put_back, stop_listening,
};
use crate::apis::messaging::message::Message;
use crate::apis::node::process::Node;
use crate::outside::links::{Content, Link, LinkKey};
use crate::outside::lock;
use crate::realm::webidl::{ToJs, type_error};

const TASK_NAME: &str = "message from another thread";

/// The links of a worker's ports. Whoever ends the worker closes them.
pub(crate) type Held = Arc<Mutex<BTreeMap<LinkKey, Link>>>;

fn post_close(scope: &Scope, link: &Link) {
    post_letter(scope, link, "close of a port in another thread".into(), Content::Closed);
}

pub(crate) fn close_all(scope: &Scope, held: &Held, last: &Link) {
    let mut links = std::mem::take(&mut *lock(held));
    links.remove(&last.key());
    links.values().chain([last]).for_each(|link| post_close(scope, link));
}

/// Detaches a port, so that another thread can make one of what this returns.
pub(crate) fn link_of_port(scope: &mut Scope, port: &JsValue) -> JsResult<Link> {
    let end = End::of(port).ok_or_else(|| type_error("That is not an open port."))?;
    end.detach(scope);
    end.into_link(scope)
}

pub(crate) fn port_of_link(scope: &mut Scope, link: Link) -> JsValue {
    let end = End::default();
    end.0.borrow_mut().far = Some(link);
    end.attach(scope)
}

/// The ends that a message carries cannot leave their thread as they are.
fn with_links(scope: &mut Scope, mut message: Message) -> JsResult<Message> {
    for shipped in &mut message.ports {
        if let Some(end) = shipped.as_object().and_then(|it| End::within(&it)) {
            *shipped = end.into_link(scope)?.to_js(scope)?;
        }
    }
    Ok(message)
}

pub(super) fn post(scope: &mut Scope, link: &Link, message: Message) -> JsResult<()> {
    let message = with_links(scope, message)?;
    post_on_link(scope, link, TASK_NAME, message)
}

fn receive(scope: &mut Scope, listener: JsObject, message: Message) {
    let Some(end) = End::within(&listener) else { return };
    let state = end.0.borrow();
    let port = state
        .port
        .clone()
        .filter(|_| state.is_started && !state.is_closing && state.inbox.is_empty());
    drop(state);
    match port {
        Some(port) => fire_message(scope, port.object(), message, []),
        None => end.take_in(scope, Some(message)),
    }
}

pub(super) fn note_close(scope: &mut Scope, listener: JsObject) {
    let Some(end) = End::within(&listener) else { return };
    let is_drained = end.0.borrow().inbox.is_empty();
    if is_drained { end.close(scope) } else { end.take_in(scope, None) }
}

impl End {
    pub(super) fn within(object: &JsObject) -> Option<Self> {
        object.downcast_ref::<Self>().map(|end| end.clone())
    }

    pub(super) fn link(&self) -> Option<Link> {
        self.0.borrow().far.clone()
    }

    pub(super) fn listen_afar(&self, scope: &Scope) {
        let Some(link) = self.link() else { return };
        listen(scope, &link, JsObject::from_proto_and_data(None, self.clone()), receive);
        Node::of(scope)
            .thread
            .iter()
            .for_each(|it| drop(lock(&it.held).insert(link.key(), link.clone())));
    }

    pub(super) fn stop_listening_afar(&self, scope: &Scope) {
        let Some(link) = self.link() else { return };
        stop_listening(&scope.realm, &link);
        Node::of(scope).thread.iter().for_each(|it| drop(lock(&it.held).remove(&link.key())));
    }

    pub(super) fn close_afar(&self, scope: &Scope) {
        self.stop_listening_afar(scope);
        if let Some(link) = self.0.borrow_mut().far.take() {
            post_close(scope, &link);
            close_link(&scope.realm, &link);
        }
    }

    /// Takes in a message that is on its way, ahead of its task.
    pub(super) fn fetch_from_afar(&self, scope: &mut Scope) -> JsResult<()> {
        let link = self.link().filter(|_| self.0.borrow().inbox.is_empty());
        let letter = link.and_then(|it| {
            it.end().letters.pop_front_if(|it| matches!(it.content, Content::Message(_)))
        });
        if let Some(Content::Message(portable)) = letter.map(|it| it.content) {
            let message = Message::from_portable(scope, portable)?;
            self.take_in(scope, Some(message));
        }
        Ok(())
    }

    /// It has been detached. What it had not delivered goes with it.
    fn into_link(self, scope: &mut Scope) -> JsResult<Link> {
        let mut state = self.0.borrow_mut();
        let (far, other, inbox) =
            (state.far.take(), state.other.take(), std::mem::take(&mut state.inbox));
        drop(state);
        let link = far.unwrap_or_else(|| Link::pair()[0].clone());
        let is_closed = inbox.iter().any(|letter| letter.message.is_none());
        let messages = inbox.into_iter().filter_map(|letter| letter.message);
        let messages =
            messages.map(|it| with_links(scope, it)).collect::<JsResult<VecDeque<_>>>()?;
        put_back(scope, &link, TASK_NAME, messages)?;
        if is_closed {
            post_close(scope, &link.far_end());
        }
        if let Some(other) = other {
            let mut state = other.0.borrow_mut();
            (state.other, state.far) = (None, Some(link.far_end()));
            let has_port = state.port.is_some();
            drop(state);
            if has_port {
                other.listen_afar(scope);
            }
        }
        Ok(link)
    }
}
