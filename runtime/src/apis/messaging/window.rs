//! <https://html.spec.whatwg.org/multipage/web-messaging.html#crossDocumentMessages>

use std::rc::Rc;

use boa_engine::vm::ActiveRunnable;
use boa_engine::{JsResult, JsString};
use jsloop_event_loop::TaskSource;
use url::Url;

use super::event::fire_message;
use super::message::Message;
use super::transfer::TransferList;
use crate::agent::{Realm, Scope};
use crate::outside::url_parts::url_part;
use crate::realm::webidl::{Call, Outcome};

/// The target origin that stands for the sender's.
const OWN_ORIGIN: &str = "/";

/// <https://html.spec.whatwg.org/multipage/web-messaging.html#window-post-message-steps>
pub(super) fn post_message(c: &mut Call) -> Outcome {
    c.target()?;
    let (window, value) = (c.this_object(), c.arg(0));
    let (target_origin, transfer) = options_of(c)?;
    let sender = incumbent_realm(c);
    let (source, origin) = c.in_realm(sender, |scope| (scope.window(), origin_of(scope)));
    let wanted = match target_origin.as_str() {
        "*" => None,
        OWN_ORIGIN if source == window => None,
        OWN_ORIGIN => Some(origin.clone()),
        address => Some(parse_origin(c, address)?),
    };
    let message = Message::serialize(c, value, transfer)?;

    let mut deliver = Some(move |scope: &mut Scope| {
        // An opaque origin is the same as no other, though all are written alike.
        if wanted.is_none_or(|wanted| wanted == origin_of(scope) && wanted != "null") {
            let fields = [("origin", JsString::from(origin).into()), ("source", source.into())];
            fire_message(scope, scope.window(), message, fields);
        }
    });
    c.for_each_realm(|scope| {
        if let Some(deliver) = deliver.take_if(|_| scope.window() == window) {
            scope.queue_task("window message", TaskSource::PostedMessage, deliver);
        }
    });
    c.ret(())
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

fn parse_origin(c: &mut Call, address: &str) -> JsResult<String> {
    Url::parse(address).map(|url| url_part(&url, "origin")).map_err(|_| {
        let problem = format!("Invalid target origin '{address}' in a call to 'postMessage'");
        c.exception("SyntaxError", &problem)
    })
}

fn origin_of(scope: &Scope) -> String {
    url_part(&scope.realm.url(), "origin")
}

/// The realm of the script that is calling, if that is another.
///
/// <https://html.spec.whatwg.org/multipage/webappapis.html#incumbent-settings-object>
fn incumbent_realm(scope: &Scope) -> Option<Rc<Realm>> {
    let caller = match &scope.js.get_active_script_or_module()? {
        ActiveRunnable::Script(script) => script.realm().clone(),
        ActiveRunnable::Module(module) => module.realm().clone(),
    };
    scope.other_realm(|realm| realm.is(&caller))
}
