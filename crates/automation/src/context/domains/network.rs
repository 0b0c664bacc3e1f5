//! Following requests, and intercepting them.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::StatusCode;
use jsloop::control::Head;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::Handler::AtOnce;
use super::{Call, Methods};
use crate::context::requests::{Changes, Interception, Pattern};
use crate::context::target::Topic;
use crate::protocol::{Failure, Outcome, done};

pub(super) const METHODS: Methods = &[
    ("Fetch.continueRequest", AtOnce(resume)),
    ("Fetch.continueWithAuth", AtOnce(give_login)),
    (
        "Fetch.disable",
        AtOnce(|call| {
            call.change_session(|session| session.interception = None)?;
            call.state().release_requests();
            done()
        }),
    ),
    ("Fetch.enable", AtOnce(intercept)),
    ("Fetch.failRequest", AtOnce(refuse)),
    ("Fetch.fulfillRequest", AtOnce(fulfill)),
    ("Network.disable", AtOnce(|call| call.switch(Topic::Network, false))),
    ("Network.enable", AtOnce(|call| call.switch(Topic::Network, true))),
    ("Network.getRequestPostData", AtOnce(request_body)),
    ("Network.getResponseBody", AtOnce(response_body)),
    (
        "Network.setExtraHTTPHeaders",
        AtOnce(|call| {
            let headers = call.get::<BTreeMap<String, String>>("headers")?.into_iter();
            let headers = headers.map(|(name, value)| Header { name, value }.pair()).collect();
            call.change_session(|session| session.extra_headers = headers)
        }),
    ),
];

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

impl Header {
    fn pair(self) -> (String, String) {
        (self.name.to_ascii_lowercase(), self.value)
    }
}

fn headers_in(call: &Call, name: &str) -> Result<Option<Vec<(String, String)>>, Failure> {
    Ok(call
        .optional::<Vec<Header>>(name)?
        .map(|headers| headers.into_iter().map(Header::pair).collect()))
}

fn bytes_in(call: &Call, name: &str) -> Result<Option<Vec<u8>>, Failure> {
    let bytes = call.optional::<String>(name)?.map(|text| BASE64_STANDARD.decode(text)).transpose();
    bytes.map_err(|problem| Failure::invalid_parameter(name, problem))
}

fn request_id(call: &Call) -> Result<String, Failure> {
    call.get("requestId")
}

fn intercept(call: &mut Call) -> Outcome {
    let patterns = call.optional("patterns")?.unwrap_or(vec![Pattern::default()]);
    if patterns.iter().any(|pattern| pattern.request_stage.as_deref() == Some("Response")) {
        return Err(Failure::lack("interception of responses"));
    }
    let interception = Interception { patterns, gives_logins: call.flag("handleAuthRequests")? };
    call.change_session(|session| session.interception = Some(interception))
}

fn resume(call: &mut Call) -> Outcome {
    let url = call.text("url")?.map(|url| Url::parse(&url)).transpose();
    let changes = Changes {
        url: url.map_err(|problem| Failure::invalid_parameter("url", problem))?,
        method: call.text("method")?,
        headers: headers_in(call, "headers")?,
        body: bytes_in(call, "postData")?,
    };
    call.state().requests.resume(&request_id(call)?, changes).and(done())
}

fn fulfill(call: &mut Call) -> Outcome {
    let status = StatusCode::from_u16(call.get("responseCode")?)
        .map_err(|_| "Invalid http status code or phrase")?;
    let head = Head {
        status: status.as_u16(),
        status_text: call
            .text("responsePhrase")?
            .unwrap_or(status.canonical_reason().unwrap_or_default().into()),
        headers: headers_in(call, "responseHeaders")?.unwrap_or_default(),
    };
    let body = bytes_in(call, "body")?.unwrap_or_default();
    call.state().requests.fulfill(&request_id(call)?, head, body).and(done())
}

/// From such a reason as `ConnectionRefused` to `net::ERR_CONNECTION_REFUSED`.
fn refuse(call: &mut Call) -> Outcome {
    let mut error = String::from("net::ERR");
    for letter in call.get::<String>("errorReason")?.chars() {
        error.extend(
            letter
                .is_ascii_uppercase()
                .then_some('_')
                .into_iter()
                .chain([letter.to_ascii_uppercase()]),
        );
    }
    call.state().requests.refuse(&request_id(call)?, error).and(done())
}

fn give_login(call: &mut Call) -> Outcome {
    #[derive(Deserialize)]
    struct Response {
        response: String,
        #[serde(default)]
        username: String,
        #[serde(default)]
        password: String,
    }
    let Response { response, username, password } = call.get("authChallengeResponse")?;
    let login = (response == "ProvideCredentials").then_some([username, password]);
    call.state().requests.give_login(&request_id(call)?, login).and(done())
}

fn response_body(call: &mut Call) -> Outcome {
    let (id, state) = (request_id(call)?, call.state());
    let body = state.requests.body_of(&id).ok_or("No resource with given identifier found")?;
    Ok(match str::from_utf8(body) {
        Ok(text) => json!({ "body": text, "base64Encoded": false }),
        Err(_) => json!({ "body": BASE64_STANDARD.encode(body), "base64Encoded": true }),
    })
}

fn request_body(call: &mut Call) -> Outcome {
    let (id, state) = (request_id(call)?, call.state());
    let body = state.requests.body_sent_by(&id).ok_or("No post data available for the request")?;
    Ok(json!({ "postData": String::from_utf8_lossy(body) }))
}
