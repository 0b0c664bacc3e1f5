//! A server that answers as each request's query tells it to, so that a case holds both sides of its
//! conversation. `scripts/record-http.mjs` has the same server, for Chromium and Node.
//!
//! | Request | Answer |
//! |---|---|
//! | `/pages/NAME` | That file of `tests/http/pages` |
//! | `/seen?id=ID` | The requests so far whose query had that `id` |
//! | `?answer=TEXT` | The text: a status, header lines, an empty line and a body |
//! | `&preflight=TEXT`, `&authorized=TEXT` | That instead, to `OPTIONS` or to `Authorization` |

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::wire::{Request, listen, text_of};
use crate::support::repository;

type Seen = Mutex<HashMap<String, Vec<String>>>;

fn decode(text: &str) -> String {
    let text = text.replace('+', " ");
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap());
    for (digits, rest) in pieces.map(|piece| piece.split_at(2)) {
        bytes.push(u8::from_str_radix(digits, 16).unwrap());
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).unwrap()
}

fn answer(request: &Request, seen: &Seen) -> String {
    let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
    let given = |name: &str| {
        query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).map(decode)
    };
    let ok = |kind: &str, body: &str| format!("200 OK\nContent-Type: {kind}\n\n{body}");
    let mut seen = seen.lock().unwrap();
    let earlier = seen.entry(given("id").unwrap_or_default()).or_default();
    if path == "/seen" {
        return ok("text/plain; charset=latin1", &earlier.join("\0"));
    }
    let Request { method, headers, body, .. } = request;
    earlier.push(format!("{method} {path}\n{}\n\n{body}", headers.join("\n")));
    if let Some(name) = path.strip_prefix("/pages/") {
        let kind = if name.ends_with(".html") { "text/html" } else { "text/javascript" };
        let bytes = std::fs::read(repository().join("tests/http/pages").join(name)).unwrap();
        return ok(&format!("{kind}; charset=utf-8"), &text_of(&bytes));
    }
    let preflight = given("preflight").filter(|_| method == "OPTIONS");
    let authorized = request.header("authorization").and(given("authorized"));
    preflight.or(authorized).or(given("answer")).unwrap_or("404 Not Found\n\n".into())
}

/// Two origins, which share what they have seen.
pub fn origins() -> [String; 2] {
    let seen = Arc::new(Seen::default());
    [seen.clone(), seen].map(|seen| {
        listen(move |mut connection| {
            let Some(request) = connection.request() else { return };
            let text = answer(&request, &seen);
            let (head, body) = text.split_once("\n\n").unwrap();
            let head = format!("HTTP/1.1 {head}\nConnection: close\nCache-Control: no-store\n\n");
            connection.send(&(head.replace('\n', "\r\n") + body));
        })
    })
}
