//! Posting on a [`Link`], and the tasks that deliver what it carries.

use std::collections::BTreeMap;
use std::time::Duration;

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_event_loop::TaskSource;

use crate::agent::trace::Name;
use crate::agent::{Realm, Scope};
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::EVENT;
use crate::html::scripting::error_reporting::{fire_error_event, report_uncaught};
use crate::html::scripting::steps::run_steps;
use crate::outside::links::{Content, Letter, Link, LinkKey, Notice};
use crate::realm::portable::{link_of, portable_of};
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method};

/// From one agent to another, on the virtual clock.
const LATENCY: Duration = Duration::from_micros(100);

pub(crate) struct Reader {
    /// Keeps its key from being given to another.
    _link: Link,
    target: JsObject,
    /// Gets each message, and fires its event.
    steps: JsObject,
}

/// The links on which a realm listens.
#[derive(Default)]
struct Readers(BTreeMap<LinkKey, Reader>);

fn link_argument(c: &Call) -> JsResult<Link> {
    link_of(&c.arg(0)).ok_or_else(|| c.wrong_argument(0, "Link"))
}

/// Takes the link, a name for the task, and the serialized message.
fn post(c: &mut Call) -> Outcome {
    let (link, name, message) = (link_argument(c)?, c.string(1)?, c.arg(2));
    let message = portable_of(&message, c)?;
    // So that a worker which posts without end lets others run, and can be stopped.
    c.agent.clock.tick();
    if c.agent.is_halted() {
        return Err(jsloop_engine::stop());
    }
    post_letter(c, &link, Name::Task(name.into()), Content::Message(message));
    c.ret(())
}

/// Takes the link, and a list of serialized messages.
fn put_back(c: &mut Call) -> Outcome {
    let (link, messages, tag) = (link_argument(c)?, c.arg(1), c.tag("port message"));
    for message in c.sequence_of(&messages)?.iter().rev() {
        let (content, label) =
            (Content::Message(portable_of(message, c)?), c.agent.tracer.names.borrow().label(tag));
        link.end().letters.push_front(Letter {
            content,
            id: c.agent.tracer.send(label.clone()),
            label,
        });
    }
    c.ret(())
}

/// Takes the link, the target of its events, and the steps for a message.
fn listen(c: &mut Call) -> Outcome {
    let (link, target, steps) = (link_argument(c)?, c.arg(1).to_object(c.js)?, c.function(2)?);
    let mut end = link.end();
    end.reader = (Some(c.agent.session.cluster.lane), end.reader.1 + 1);
    end.letters.iter().for_each(|it| queue_delivery(c, link.notice(&end, it, Duration::ZERO)));
    drop(end);
    c.state::<Readers>().0.insert(link.key(), Reader { _link: link, target, steps });
    c.ret(())
}

/// Takes the link, and whether it is closed for good.
fn stop_listening(c: &mut Call) -> Outcome {
    let link = link_argument(c)?;
    c.state::<Readers>().0.remove(&link.key());
    let mut end = link.end();
    (end.reader.0, end.is_closed) = (None, c.boolean(1));
    if end.is_closed {
        end.letters.clear();
    }
    c.ret(())
}

/// Takes the channel's name.
fn join_broadcast(c: &mut Call) -> Outcome {
    let (name, [link, _]) = (c.string(0)?, Link::pair());
    c.agent.session.cluster.with_broadcasts(|all| all.push((name, link.clone())));
    c.ret(link)
}

/// Takes the channel's name and its own link.
fn broadcast_peers(c: &mut Call) -> Outcome {
    let (name, own) = (c.string(0)?, link_of(&c.arg(1)).map(|it| it.key()));
    let peers = c.agent.session.cluster.with_broadcasts(|all| {
        all.retain(|it| !it.1.end().is_closed);
        all.iter()
            .filter(|it| it.0 == name && Some(it.1.key()) != own)
            .map(|it| it.1.far_end())
            .collect::<Vec<_>>()
    });
    c.ret(peers)
}

pub(crate) fn post_letter(scope: &Scope, from: &Link, name: Name, content: Content) {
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
        Some(lane) if lane == agent.lane => {
            queue_delivery(scope, to.notice(&end, &letter, Duration::ZERO))
        }
        Some(lane) => agent.send(lane, to.notice(&end, &letter, arrival)),
        None => {}
    }
    end.letters.push_back(letter);
}

pub(crate) fn take_mail(scope: &Scope) {
    if !scope.agent.session.cluster.has_company() {
        return;
    }
    for notice in scope.agent.session.cluster.take_mail() {
        queue_delivery(scope, notice);
    }
}

fn queue_delivery(scope: &Scope, Notice { arrival, link, reader, label, id }: Notice) {
    let listens = |realm: &Realm| realm.slots.get::<Readers>().0.contains_key(&link.key());
    let listener = scope.agent.find_realm(listens);
    let deliver = Box::new(move |scope: &mut Scope| {
        let letter = Some(link.end())
            .filter(|it| it.reader == reader)
            .and_then(|mut it| it.letters.pop_front());
        letter.into_iter().for_each(|letter| deliver(scope, &link, letter.content));
    });
    let tag = scope.agent.tracer.names.borrow_mut().import(&label);
    let (now, arrival) = (scope.now(), arrival.saturating_sub(scope.agent.clock.time_before));
    scope.agent.tracer.expect(id);
    let mut events = scope.events();
    events.owned_by(listener.map_or(scope.realm.owner, |realm| realm.owner));
    match arrival > now {
        true => events.tagged(tag).queue_task_at(arrival, TaskSource::PostedMessage, deliver),
        false => events.tagged(tag).queue_task(now, TaskSource::PostedMessage, deliver),
    };
}

fn deliver(scope: &mut Scope, link: &Link, content: Content) {
    let reader =
        scope.state::<Readers>().0.get(&link.key()).map(|it| (it.target.clone(), it.steps.clone()));
    let Some((target, steps)) = reader else { return };
    match content {
        Content::Message(message) => {
            let message = message.to_js(scope).unwrap_or_default();
            run_steps(scope, steps, vec![message]);
        }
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

pub(super) const HOST: &[Member] = &[
    method("createLinks", 0, |c| c.ret(Vec::from(Link::pair()))),
    method("post", 3, post),
    method("putBack", 2, put_back),
    method("listen", 3, listen),
    method("stopListening", 1, stop_listening),
    method("joinBroadcast", 1, join_broadcast),
    method("broadcastPeers", 2, broadcast_peers),
];
