//! <https://html.spec.whatwg.org/multipage/web-messaging.html#crossDocumentMessages>

use std::rc::Rc;

use boa_engine::{JsResult, JsString};
use jsloop_event_loop::TaskSource;
use url::Url;

use super::event::fire_message;
use super::message::Message;
use super::transfer::TransferList;
use crate::agent::shuffling::arrival_of_message;
use crate::agent::{Scope, Task};
use crate::html::navigation::navigable::Navigable;
use crate::html::scripting::steps::own_script;
use crate::html::window::cross_origin::foreign_navigable;
use crate::html::window::proxies::window_proxy;
use crate::outside::origin::Origin;
use crate::outside::portable::Portable;
use crate::realm::webidl::{Call, Outcome};

/// The target origin that stands for the sender's.
const OWN_ORIGIN: &str = "/";

const TASK_NAME: &str = "window message";

enum Content {
    Near(Message),
    /// For another origin, which must get no object of the sender's.
    Far(Portable),
}

struct Envelope {
    content: Content,
    source: Rc<Navigable>,
    origin: Origin,
    /// `None` for any.
    target_origin: Option<Origin>,
}

/// <https://html.spec.whatwg.org/multipage/web-messaging.html#window-post-message-steps>
pub(super) fn post_message(c: &mut Call) -> Outcome {
    let target =
        foreign_navigable(c.this).map_or_else(|| c.target().map(|_| Navigable::of(c)), Ok)?;
    let (target_origin, transfer) = options_of(c)?;
    let (sender, origin) = (c.incumbent_realm(), c.realm.access().origin.clone());
    let source = c.in_realm(sender, |scope| Navigable::of(scope));
    let target_origin = match target_origin.as_str() {
        "*" => None,
        OWN_ORIGIN => Some(origin.clone()),
        address => Some(parse_origin(c, address)?),
    };
    let value = c.arg(0);
    let message = Message::serialize(c, value, transfer)?;
    let is_far = target.origin().as_ref() != Some(&origin);
    let content =
        if is_far { Content::Far(message.into_portable(c)?) } else { Content::Near(message) };
    let channel = (Rc::as_ptr(&source).addr(), Rc::as_ptr(&target).addr());
    let envelope = Envelope { content, source, origin, target_origin };
    target.run(c, |scope| {
        let (tag, now) = (scope.tag(TASK_NAME), scope.now());
        let task: Task = Box::new(|scope| envelope.deliver(scope));
        let arrival = if is_far { arrival_of_message(scope, channel, now) } else { now };
        let (mut events, mut policy) = (scope.events(), scope.agent.policy.borrow_mut());
        match is_far {
            // A browser may keep the two in different processes, so `explore` may hold it back.
            true => events.tagged(tag).queue_message((now, arrival), channel, task, &mut **policy),
            false => _ = events.tagged(tag).queue_task(now, TaskSource::PostedMessage, task),
        }
    });
    c.ret(())
}

impl Envelope {
    fn deliver(self, scope: &mut Scope) {
        let Self { content, source, origin, target_origin } = self;
        if target_origin.is_some_and(|wanted| wanted != scope.realm.access().origin) {
            return;
        }
        let opened = own_script(scope, move |js| {
            let scope = &mut Scope::new(js);
            let message = match content {
                Content::Near(message) => message,
                Content::Far(portable) => Message::from_portable(scope, portable)?,
            };
            Ok((message, window_proxy(scope, Some(source))?))
        });
        if let Some((message, source)) = opened {
            let fields =
                [("origin", JsString::from(origin.to_string()).into()), ("source", source)];
            fire_message(scope, scope.window(), message, fields);
        }
    }
}

/// The target origin and the transfer list, which are two arguments or the members of one.
fn options_of(c: &mut Call) -> JsResult<(String, TransferList)> {
    let second = c.given(1);
    if c.args.len() < 3 && (second.value.is_object() || second.value.is_null_or_undefined()) {
        let options = second.dictionary(c, "WindowPostMessageOptions")?;
        let transfer = TransferList::from_options(&options, c)?;
        let target_origin =
            options.read(c, "targetOrigin", |given, c| c.string_of(&given.value))?;
        return Ok((target_origin.unwrap_or_else(|| OWN_ORIGIN.into()), transfer));
    }
    let target_origin = c.string(1)?;
    let transfer = c.has(2).then(|| TransferList::convert(&c.given(2), c)).transpose()?;
    Ok((target_origin, transfer.unwrap_or_default()))
}

fn parse_origin(c: &mut Call, address: &str) -> JsResult<Origin> {
    Url::parse(address).map(|url| Origin::of(&url)).map_err(|_| {
        let problem = format!("Invalid target origin '{address}' in a call to 'postMessage'");
        c.exception("SyntaxError", &problem)
    })
}
