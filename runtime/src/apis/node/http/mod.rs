//! The host's functions for the head of an HTTP/1 message.

use boa_engine::JsValue;
use httparse::{EMPTY_HEADER, Error, Header, Request, Response, Status};

use super::host_api::latin1;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method};

/// The code and the reason that Node's parser gives.
fn fault(error: Error) -> Vec<&'static str> {
    match error {
        Error::HeaderName => vec!["INVALID_HEADER_TOKEN", "Invalid header token"],
        Error::HeaderValue => vec!["INVALID_HEADER_TOKEN", "Invalid header value char"],
        Error::NewLine => vec!["CR_EXPECTED", "Missing expected CR"],
        Error::Status => vec!["INVALID_STATUS", "Invalid status code"],
        Error::Token => vec!["INVALID_METHOD", "Invalid method encountered"],
        Error::TooManyHeaders => vec!["HEADER_OVERFLOW", "Header overflow"],
        Error::Version => vec!["INVALID_CONSTANT", "Expected HTTP/"],
    }
}

fn describe(
    c: &mut Call,
    status: httparse::Result<usize>,
    line: [JsValue; 3],
    headers: &[Header],
) -> Outcome {
    let length = match status {
        Ok(Status::Complete(length)) => length as f64,
        Ok(Status::Partial) => return Ok(JsValue::null()),
        Err(error) => {
            let fault = fault(error).to_js(c)?;
            return Ok(c.record([("fault", fault)]));
        }
    };
    let headers = Vec::from_iter(
        headers.iter().flat_map(|it| [latin1(it.name.as_bytes()), latin1(it.value)]),
    );
    let members = [
        ("length", length.into()),
        ("line", Vec::from(line).to_js(c)?),
        ("headers", headers.to_js(c)?),
    ];
    Ok(c.record(members))
}

pub(super) const HOST: &[Member] =
    &[method("httpDate", 0, date), method("parseHttpHead", 2, parse_head)];

/// <https://httpwg.org/specs/rfc9110.html#http.date>
fn date(c: &mut Call) -> Outcome {
    let date = jiff::Timestamp::try_from(c.agent.clock.date_at(c.now())).unwrap_or_default();
    c.ret(date.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string())
}

fn parse_head(c: &mut Call) -> Outcome {
    let bytes = c.bytes(0)?;
    let mut headers = vec![EMPTY_HEADER; bytes.iter().filter(|&&byte| byte == b'\n').count()];
    let text = |part: Option<&str>| latin1(part.unwrap_or_default().as_bytes());
    if c.boolean(1) {
        let mut head = Request::new(&mut headers);
        let status = head.parse(&bytes);
        describe(
            c,
            status,
            [head.version.unwrap_or(1).into(), text(head.method), text(head.path)],
            head.headers,
        )
    } else {
        let mut head = Response::new(&mut headers);
        let status = head.parse(&bytes);
        let line =
            [head.version.unwrap_or(1).into(), head.code.unwrap_or(0).into(), text(head.reason)];
        describe(c, status, line, head.headers)
    }
}
