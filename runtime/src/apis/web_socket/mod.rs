//! <https://websockets.spec.whatwg.org/>

use std::io;
use std::time::Duration;

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use url::Url;

use crate::agent::Scope;
use crate::agent::shuffling::responses::Awaited;
use crate::agent::steering::{may_take_any_time, note_inert_task, permit_effect};
use crate::dom::event::{EVENT, event_interface, field, fields};
use crate::html::scripting::steps::run_steps;
use crate::outside::control::News;
use crate::outside::fetch::web_socket::{Frame, Heard, WebSocket};
use crate::outside::fetch::{
    Destination, FetchOptions, Fetched, Mode, Referrer, Request, Rest, short_name,
};
use crate::outside::output::Level;
use crate::realm::api::{Api, Script};
use crate::realm::fetching::{await_more, start_fetch};
use crate::realm::webidl::{Call, Interface, Member, Outcome, ToJs, method};

/// A steered run cannot go on while it waits, so it stops listening after this much silence.
const STEERED_PATIENCE: Duration = Duration::from_millis(200);

pub(crate) static API: Api = Api {
    interfaces: &[&CLOSE_EVENT],
    scripts: &[Script { text: include_str!("web_socket.js"), globals: "WebSocket", internal: "" }],
    host: &[HOST],
    ..Api::NONE
};

static CLOSE_EVENT: Interface = event_interface(
    "CloseEvent",
    &EVENT,
    &[&[
        field("code", |scope, given| Ok(given.unwrap_or_default().to_uint16(scope.js)?.into())),
        field("reason", fields::STRING),
        field("wasClean", fields::BOOLEAN),
    ]],
);

const HOST: &[Member] = &[
    method("openSocket", 3, open),
    method("awaitSocket", 2, await_news),
    method("sendOnSocket", 2, |c| {
        let (Connection { name, socket, .. }, data) = (connection(c)?, c.arg(1));
        permit_effect(c, &format!("sends a message to {name}"))?;
        let frame = match data.as_string() {
            Some(text) => Frame::Text(text.to_std_string_lossy()),
            None => Frame::Binary(c.bytes_of(&data)?),
        };
        c.tell_controller(|| News::SocketAsked);
        let fits = socket.send(frame);
        if !fits {
            report(c, &name, "the page sent far more than the server has read");
        }
        c.ret(fits)
    }),
    method("closeSocket", 3, |c| {
        let code = c.has(1).then(|| c.unsigned_long(1)).transpose()?;
        connection(c)?.socket.send(Frame::Close(code.map(|it| it as u16), c.string(2)?));
        c.ret(())
    }),
    method("unsentOnSocket", 1, |c| c.ret(connection(c)?.socket.unsent())),
];

#[derive(Clone, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Connection {
    name: String,
    #[unsafe_ignore_trace]
    socket: WebSocket,
    /// In page time.
    #[unsafe_ignore_trace]
    opened: Duration,
}

fn connection(c: &Call) -> JsResult<Connection> {
    let found = c.arg(0).as_object().and_then(|it| Some(it.downcast_ref::<Connection>()?.clone()));
    found.ok_or_else(|| c.wrong_argument(0, "Connection"))
}

fn report(scope: &Scope, name: &str, cause: &str) {
    scope.print(Level::Notice, &format!("the WebSocket to {name} failed: {cause}"));
}

fn open(c: &mut Call) -> Outcome {
    let (address, protocols, steps) = (c.string(0)?, c.string(1)?, c.function(2)?);
    let url = address.strip_prefix("ws").and_then(|rest| Url::parse(&format!("http{rest}")).ok());
    let url = url.ok_or_else(|| c.error("the URL is not valid"))?;
    let options = FetchOptions {
        referrer: Referrer::None,
        ..FetchOptions::new(Destination::WebSocket, Mode::Embed)
    };
    let offer = (!protocols.is_empty()).then(|| ("sec-websocket-protocol".into(), protocols));
    let request = Request { headers: Vec::from_iter(offer), ..Request::new(url, options) };
    c.tell_controller(|| News::SocketAsked);
    let id = start_fetch(c, Ok(request), move |scope, fetched| {
        scope.tell_controller(|| News::SocketAnswered);
        let opening = describe_opening(scope, short_name(&address), fetched);
        run_steps(scope, steps, vec![opening.unwrap_or_default()]);
    });
    c.ret(id.0 as f64)
}

fn describe_opening(scope: &mut Scope, name: String, fetched: Fetched) -> Outcome {
    let upgraded = fetched.and_then(|response| match &response.rest {
        Rest::Upgraded(socket) => Ok((socket.clone(), response.header("sec-websocket-protocol"))),
        _ => Err(io::Error::other(format!("the server answered {}, and not 101", response.status))),
    });
    match upgraded {
        Ok((socket, protocol)) => {
            let connection = JsObject::from_proto_and_data(
                None,
                Connection { name, socket, opened: scope.now() },
            );
            let protocol = protocol.unwrap_or_default().to_js(scope)?;
            Ok(scope.record([("connection", connection.into()), ("protocol", protocol)]))
        }
        Err(cause) => {
            report(scope, &name, &cause.to_string());
            Ok(JsValue::null())
        }
    }
}

fn await_news(c: &mut Call) -> Outcome {
    let (Connection { name, socket, opened }, steps) = (connection(c)?, c.function(1)?);
    let patience =
        if c.agent.options.schedule.is_some() { STEERED_PATIENCE } else { Duration::MAX };
    let since = (opened, socket.opened);
    let hearing = async move {
        socket
            .hear(patience)
            .await
            .map_or((None, Duration::ZERO), |(heard, delay)| (Some(heard), delay))
    };
    let id = await_more(c, "WebSocket message", since, hearing, move |scope, heard| {
        let heard = heard.unwrap_or_else(|cause| Some(Heard::Failure(cause.to_string())));
        scope.tell_controller(|| News::SocketAnswered);
        let news = describe_news(scope, &name, heard);
        run_steps(scope, steps, vec![news.unwrap_or_default()]);
    });
    c.ret(may_take_any_time(c, id, Awaited::Resource).0 as f64)
}

fn describe_news(scope: &mut Scope, name: &str, heard: Option<Heard>) -> Outcome {
    let members = match heard {
        Some(Heard::Frame(Frame::Text(text))) => vec![("data", text.to_js(scope)?)],
        Some(Heard::Frame(Frame::Binary(bytes))) => {
            vec![("data", scope.array_buffer(&bytes)?.into())]
        }
        Some(Heard::Frame(Frame::Close(code, reason))) => {
            vec![
                ("code", u32::from(code.unwrap_or_default()).into()),
                ("reason", reason.to_js(scope)?),
            ]
        }
        Some(Heard::HangUp) => Vec::new(),
        Some(Heard::Failure(cause)) => {
            report(scope, name, &cause);
            vec![("hasFailed", true.into())]
        }
        None => {
            note_inert_task(scope);
            let milliseconds = STEERED_PATIENCE.as_millis();
            scope.note_once(&format!(
                "{name} was silent for {milliseconds} ms, so this run hears no more from it until the page sends"
            ));
            return Ok(JsValue::null());
        }
    };
    let record = scope.record(members);
    record.as_object().into_iter().for_each(|it| _ = it.set_prototype(None));
    Ok(record)
}
