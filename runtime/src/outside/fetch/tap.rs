//! How a page's [driver](crate::outside::control::Controller) follows a request, and changes it.

use std::sync::Arc;

use super::Fetched;
use super::access::Access;
use super::request::{Destination, Request};
use super::response::{Response, Rest};

/// Names of headers are in lower case.
#[derive(Clone, Debug)]
pub struct Outgoing {
    pub method: String,
    pub url: url::Url,
    pub headers: Vec<(String, String)>,
    pub body: Option<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub struct Head {
    pub status: u16,
    pub status_text: String,
    pub headers: Vec<(String, String)>,
}

pub enum Verdict {
    Send(Outgoing),
    Answer(Head, Vec<u8>),
    /// With the reason.
    Fail(String),
}

/// One request with its redirects. To be dropped before it has ended is to be canceled.
pub trait Tap: Send + Sync {
    /// Called for each exchange, which waits for the verdict.
    fn will_send(&self, request: Outgoing, decide: Box<dyn FnOnce(Verdict) + Send>);

    /// Called for each exchange.
    fn has_head(&self, head: Head);

    /// The server wants a user and a password for this realm.
    fn is_challenged(&self, realm: &str, answer: Box<dyn FnOnce(Option<[String; 2]>) + Send>);

    fn has_bytes(&self, bytes: &[u8]);

    fn has_ended(&self, failure: Option<String>);

    /// The page has the last head, or the failure. The body may have ended before, or be still to come.
    fn is_delivered(&self);
}

impl Head {
    pub(super) fn of(response: &Response) -> Self {
        let Response { status, status_text, headers, .. } = response;
        Self { status: *status, status_text: status_text.clone(), headers: headers.clone() }
    }
}

/// As the DevTools protocol names it. A WebSocket's handshake is no request there.
fn kind_of(request: &Request) -> Option<&'static str> {
    Some(match (request.options.destination, request.initiator) {
        (Destination::WebSocket, _) => return None,
        (Destination::Document | Destination::Iframe, _) => "Document",
        (Destination::Font, _) => "Font",
        (Destination::Image, _) => "Image",
        (Destination::Json | Destination::Script | Destination::Worker, _) => "Script",
        (Destination::Style, _) => "Stylesheet",
        (Destination::None, "beacon") => "Ping",
        (Destination::None, "fetch") => "Fetch",
        (Destination::None, "xmlhttprequest") => "XHR",
        _ if request.headers.iter().any(|it| it.1 == "text/event-stream") => "EventSource",
        _ => "Other",
    })
}

impl Access {
    /// `None` unless the page has a driver.
    pub(crate) fn tap(&self, request: &Request) -> Option<Arc<dyn Tap>> {
        let controller = self.controller.as_ref()?;
        let Request { method, url, headers, body, .. } = request.clone();
        Some(controller.tap(
            request.seat,
            kind_of(request)?,
            Outgoing { method, url, headers, body },
        ))
    }
}

/// Tells the tap of the body, now or as it comes.
pub(super) fn follow_body(tap: &Arc<dyn Tap>, fetched: &mut Fetched) {
    let response = match fetched {
        Ok(response) => response,
        Err(cause) => return tap.has_ended(Some(cause.to_string())),
    };
    tap.has_bytes(&response.body);
    match &mut response.rest {
        Rest::OnItsWay(incoming) => *incoming = incoming.clone().shown_to(tap.clone()),
        Rest::Lost(reason) => tap.has_ended(Some(reason.clone())),
        Rest::None | Rest::Upgraded(_) => tap.has_ended(None),
    }
}

/// For what has been read from a file, and has now reached the page.
pub(crate) fn tell_of_whole(tap: &Arc<dyn Tap>, fetched: &mut Fetched) {
    fetched.iter().for_each(|response| tap.has_head(Head::of(response)));
    follow_body(tap, fetched);
    tap.is_delivered();
}
