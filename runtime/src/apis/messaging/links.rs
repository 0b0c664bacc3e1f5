//! Posting on a [`Link`], and the tasks that deliver what it carries.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_engine::Exception;
use jsloop_event_loop::TaskSource;

use super::event::fire_message;
use super::message::Message;
use super::transfer::{PortTransfer, TransferList};
use crate::agent::shuffling::arrival_of_message;
use crate::agent::trace::Name;
use crate::agent::{Realm, Scope};
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::EVENT;
use crate::html::scripting::error_reporting::{fire_error_event, report_uncaught};
use crate::outside::cluster::ClusterMember;
use crate::outside::links::{Content, Letter, Link, LinkKey, Notice};
use crate::realm::webidl::{Call, Outcome};

/// From one agent to another, on the virtual clock.
const LATENCY: Duration = Duration::from_micros(100);

/// What is done with a message that has come for a target.
pub(crate) type Receive = fn(&mut Scope, JsObject, Message);

#[derive(Clone)]
struct Reader {
    /// Keeps its key from being given to another.
    link: Link,
    target: JsObject,
    receive: Receive,
}

/// The links on which a realm listens.
#[derive(Default)]
struct Readers(BTreeMap<LinkKey, Reader>);

/// Letters for a closed window would pile up.
impl Drop for Readers {
    fn drop(&mut self) {
        self.0.values().for_each(|reader| close_end(&reader.link));
    }
}

pub(crate) fn fire_plainly(scope: &mut Scope, target: JsObject, message: Message) {
    fire_message(scope, target, message, []);
}

/// The `postMessage` of a worker, from either side.
pub(crate) fn post_arguments(c: &mut Call, link: &Link, task_name: &'static str) -> Outcome {
    let (value, transfer) = (c.arg(0), TransferList::from_second_argument(c)?);
    let message = Message::serialize(c, value, transfer)?;
    post_on_link(c, link, task_name, message)?;
    c.ret(())
}

/// The name is what `--explain` calls the task that delivers it.
pub(crate) fn post_on_link(
    scope: &mut Scope,
    link: &Link,
    task_name: &'static str,
    message: Message,
) -> JsResult<()> {
    let message = message.into_portable(scope)?;
    // So that a worker which posts without end lets others run, and can be stopped.
    scope.agent.clock.tick();
    if scope.agent.is_halted() {
        return Err(jsloop_engine::stop());
    }
    post_letter(scope, link, task_name.into(), Content::Message(message));
    Ok(())
}

/// Puts messages ahead of all that wait at this end. Nothing may be listening.
pub(crate) fn put_back(
    scope: &mut Scope,
    link: &Link,
    task_name: &'static str,
    messages: VecDeque<Message>,
) -> JsResult<()> {
    let tag = scope.tag(task_name);
    for message in messages.into_iter().rev() {
        let content = Content::Message(message.into_portable(scope)?);
        let label = scope.agent.tracer.names.borrow().label(tag);
        let id = scope.agent.tracer.send(label.clone());
        link.end().letters.push_front(Letter { content, id, label });
    }
    Ok(())
}

/// The current realm takes what comes by the link, and keeps the target alive for it.
pub(crate) fn listen(scope: &Scope, link: &Link, target: JsObject, receive: Receive) {
    let reader = Reader { link: link.clone(), target, receive };
    scope.state::<Readers>().0.insert(link.key(), reader);
    let mut end = link.end();
    end.reader = (Some(scope.agent.session.cluster.lane), end.reader.1 + 1);
    for letter in &end.letters {
        queue_delivery(scope, link.notice(&end, letter, Duration::ZERO));
    }
}

/// Letters wait for whoever listens next.
pub(crate) fn stop_listening(realm: &Realm, link: &Link) {
    realm.slots.get::<Readers>().0.remove(&link.key());
    link.end().reader.0 = None;
}

pub(crate) fn close_link(realm: &Realm, link: &Link) {
    stop_listening(realm, link);
    close_end(link);
}

fn close_end(link: &Link) {
    let mut end = link.end();
    end.is_closed = true;
    end.letters.clear();
}

pub(crate) fn post_letter(scope: &Scope, from: &Link, name: Name, content: Content) {
    post_letter_to(scope, &scope.agent.session.cluster, from, name, content);
}

/// The reader is an agent of the same page as `fellow`, which may be another page than this.
pub(crate) fn post_letter_to(
    scope: &Scope,
    fellow: &ClusterMember,
    from: &Link,
    name: Name,
    content: Content,
) {
    let (to, tag) = (from.far_end(), scope.tag(name));
    let (clock, agent, mut end) = (&scope.agent.clock, &scope.agent.session.cluster, to.end());
    if end.is_closed {
        return;
    }
    let label = scope.agent.tracer.names.borrow().label(tag);
    let letter = Letter { content, id: scope.agent.tracer.send(label.clone()), label };
    let arrival =
        if clock.is_virtual() { clock.run_time(clock.now()) + LATENCY } else { Duration::ZERO };
    match end.reader.0 {
        // The other page's views know nothing of this one's.
        Some(lane) if !fellow.is_with(agent) => {
            fellow.send(lane, Notice { id: None, ..to.notice(&end, &letter, arrival) })
        }
        Some(lane) if lane == agent.lane => {
            queue_delivery(scope, to.notice(&end, &letter, Duration::ZERO))
        }
        // Under Node a thread's output and its news go by one port, and must not fall behind another.
        Some(lane) if scope.realm.access().is_node => {
            let channel = (0, agent.lane as usize);
            agent.send(lane, Notice { channel, ..to.notice(&end, &letter, arrival) });
        }
        Some(lane) => agent.send(lane, to.notice(&end, &letter, arrival)),
        None => {}
    }
    end.letters.push_back(letter);
}

pub(crate) fn take_mail(scope: &Scope) {
    if !scope.agent.session.cluster.has_company() && !scope.is_controlled() {
        return;
    }
    let before = scope.agent.clock.time_before;
    for mut notice in scope.agent.session.cluster.take_mail() {
        if scope.agent.options.shuffle.is_some() {
            let usual = notice.arrival.saturating_sub(before);
            notice.arrival = before + arrival_of_message(scope, notice.channel, usual);
        }
        queue_delivery(scope, notice);
    }
}

fn queue_delivery(scope: &Scope, Notice { arrival, link, channel, reader, label, id }: Notice) {
    let listens = |realm: &Realm| realm.slots.get::<Readers>().0.contains_key(&link.key());
    let listener = scope.agent.find_realm(listens);
    let deliver = Box::new(move |scope: &mut Scope| {
        let letter = Some(link.end())
            .filter(|it| it.reader == reader)
            .and_then(|mut it| it.letters.pop_front());
        letter.into_iter().for_each(|letter| deliver(scope, &link, letter.content));
    });
    let tag = scope.agent.tracer.names.borrow_mut().import(&label);
    let is_from_afar = !arrival.is_zero();
    let (now, arrival) = (scope.now(), arrival.saturating_sub(scope.agent.clock.time_before));
    scope.agent.tracer.expect(id);
    let mut events = scope.events();
    events.owned_by(listener.map_or(scope.realm.owner, |realm| realm.owner));
    if is_from_afar {
        let policy = &mut **scope.agent.policy.borrow_mut();
        events.tagged(tag).queue_message((now, arrival), channel, deliver, policy);
    } else {
        events.tagged(tag).queue_task(now, TaskSource::PostedMessage, deliver);
    }
}

fn deliver(scope: &mut Scope, link: &Link, content: Content) {
    let reader = scope.state::<Readers>().0.get(&link.key()).cloned();
    let Some(Reader { target, receive, .. }) = reader else { return };
    match content {
        Content::Message(portable) => match Message::from_portable(scope, portable) {
            Ok(message) => receive(scope, target, message),
            Err(error) => {
                let exception = Exception::new(scope.js, error);
                scope.report_exception(exception);
            }
        },
        Content::Closed => (PortTransfer::of(scope).note_close)(scope, target),
        Content::Error(Some(uncaught)) => {
            if fire_error_event(scope, target, &uncaught, JsValue::null()) {
                report_uncaught(scope, uncaught, JsValue::null());
            }
        }
        Content::Error(None) => {
            let event = new_event(scope, &EVENT, "error", Flags::CANCELABLE, []);
            dispatch(scope, &event, target);
        }
    }
}
