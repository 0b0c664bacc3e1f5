//! <https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts>

use std::collections::VecDeque;

use boa_engine::{JsObject, JsString};
use boa_gc::{Finalize, Trace};
use jsloop_engine::to_string;

use super::messaging::event::fire_message;
use super::messaging::links::{close_link, listen, post_on_link};
use super::messaging::message::Message;
use super::messaging::transfer::TransferList;
use crate::agent::Scope;
use crate::agent::io::after_round_trip;
use crate::apis::messaging::links::post_letter;
use crate::dom::event_target::EVENT_TARGET;
use crate::html::scripting::event_handlers::handler;
use crate::html::scripting::origin_of;
use crate::outside::cluster::BroadcastName;
use crate::outside::links::Content;
use crate::outside::links::Link;
use crate::outside::neighbours::Word;
use crate::outside::portable::Portable;
use crate::realm::api::Api;
use crate::realm::target_state::TargetWith;
use crate::realm::webidl::{Call, Interface, Outcome, getter, method};

/// What `--explain` calls the tasks that deliver a message.
const TASK_NAME: &str = "broadcast message";

pub(crate) static API: Api = Api { interfaces: &[&BROADCAST_CHANNEL], ..Api::NONE };

type Channel = TargetWith<ChannelState>;

#[derive(Trace, Finalize)]
struct ChannelState {
    name: JsString,
    /// The end at which its messages come. Those who post use the far end.
    #[unsafe_ignore_trace]
    link: Link,
}

/// In Chromium a message goes by way of another process. These are on their way, oldest first.
#[derive(Default)]
struct UnderWay(VecDeque<(Channel, Message)>);

static BROADCAST_CHANNEL: Interface = Interface::new(
    "BroadcastChannel",
    &[&[
        getter("name", |c| Ok(Channel::this(c)?.state().name.clone().into())),
        handler("onmessage"),
        handler("onmessageerror"),
        method("close", 0, |c| {
            let channel = Channel::this(c)?;
            close_link(channel.realm(), &channel.state().link);
            c.ret(())
        }),
        method("postMessage", 1, post_message),
    ]],
)
.extends(&EVENT_TARGET)
.constructor(1, construct);

fn construct(c: &mut Call) -> Outcome {
    let name = c.arg(0).to_string(c.js)?;
    let prototype = c.prototype_for_new_target()?;
    let [link, _] = Link::pair();
    let full_name = (c.realm.access().storage_key(), to_string(&name));
    c.agent.session.cluster.with_broadcasts(|all| {
        all.retain(|(_, link)| !link.end().is_closed);
        all.push((full_name, link.clone()))
    });
    let state = ChannelState { name, link: link.clone() };
    let channel = Channel::with_prototype(c, &BROADCAST_CHANNEL, prototype, state);
    listen(c, &link, channel.object(), receive);
    Ok(channel.value())
}

/// <https://html.spec.whatwg.org/multipage/web-messaging.html#dom-broadcastchannel-postmessage>
fn post_message(c: &mut Call) -> Outcome {
    let (channel, value) = (Channel::this(c)?, c.arg(0));
    if is_closed(&channel) {
        let message = format!("{}Channel is closed", c.preamble());
        return Err(c.dom_exception("InvalidStateError", message));
    }
    let message = Message::serialize(c, value, TransferList::default())?;
    for peer in peers_of(c, &channel) {
        post_on_link(c, &peer, TASK_NAME, message.clone())?;
    }
    let access = channel.realm().access();
    if access.profile.neighbours.are_several() {
        let name = (access.storage_key(), to_string(&channel.state().name));
        let word = Word::Broadcast(name, message.into_portable(c)?);
        access.profile.neighbours.tell(&c.agent.session.cluster, &word);
    }
    c.ret(())
}

/// For what another page has posted.
pub(crate) fn post_from_afar(scope: &Scope, name: &BroadcastName, message: &Portable) {
    for link in links_named(scope, name) {
        post_letter(scope, &link.far_end(), TASK_NAME.into(), Content::Message(message.clone()));
    }
}

/// In every agent of this page.
fn links_named(scope: &Scope, name: &BroadcastName) -> Vec<Link> {
    scope.agent.session.cluster.with_broadcasts(|all| {
        all.iter().filter(|it| it.0 == *name).map(|it| it.1.clone()).collect()
    })
}

fn is_closed(channel: &Channel) -> bool {
    channel.state().link.end().is_closed
}

/// The links on which to post to the other channels of that name and origin, in every agent.
fn peers_of(scope: &Scope, channel: &Channel) -> Vec<Link> {
    let own_name = (channel.realm().access().storage_key(), to_string(&channel.state().name));
    let own_key = channel.state().link.key();
    let links = links_named(scope, &own_name);
    links.iter().filter(|link| link.key() != own_key).map(Link::far_end).collect()
}

fn receive(scope: &mut Scope, target: JsObject, message: Message) {
    let Some(channel) = Channel::of(&target.into()) else { return };
    scope.state::<UnderWay>().0.push_back((channel, message));
    after_round_trip(scope, TASK_NAME.into(), deliver_oldest);
}

/// Round trips may end in any order, and messages must not.
fn deliver_oldest(scope: &mut Scope) {
    let oldest = scope.state::<UnderWay>().0.pop_front();
    if let Some((channel, message)) = oldest.filter(|(channel, _)| !is_closed(channel)) {
        let origin = JsString::from(origin_of(scope));
        fire_message(scope, channel.object(), message, [("origin", origin.into())]);
    }
}
