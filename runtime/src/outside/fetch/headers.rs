//! Lists of headers. Names are in lower case, and each character of a value stands for one byte.
//!
//! <https://fetch.spec.whatwg.org/#terminology-headers>

use data_url::mime::Mime;

pub(super) type List = [(String, String)];

const JAVASCRIPT_TYPES: &str = "application/ecmascript application/javascript \
    application/x-ecmascript application/x-javascript text/ecmascript text/javascript \
    text/javascript1.0 text/javascript1.1 text/javascript1.2 text/javascript1.3 \
    text/javascript1.4 text/javascript1.5 text/jscript text/livescript text/x-ecmascript \
    text/x-javascript";

/// Deviation: Chromium does not let a page set `User-Agent` either.
const FORBIDDEN: &str = "accept-charset accept-encoding access-control-request-headers \
    access-control-request-method connection content-length cookie cookie2 date dnt expect host \
    keep-alive origin referer set-cookie te trailer transfer-encoding upgrade user-agent via";

const FORM_TYPES: [&str; 3] =
    ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"];

const LONGEST_SAFELISTED_VALUE: usize = 128;

pub(super) fn values<'a>(headers: &'a List, name: &'a str) -> impl Iterator<Item = &'a str> {
    headers.iter().filter(move |header| header.0 == name).map(|header| header.1.as_str())
}

/// <https://fetch.spec.whatwg.org/#concept-header-list-get>
pub(crate) fn get(headers: &List, name: &str) -> Option<String> {
    let values: Vec<_> = values(headers, name).collect();
    (!values.is_empty()).then(|| values.join(", "))
}

/// <https://fetch.spec.whatwg.org/#concept-header-list-get-decode-split>
pub(super) fn split(headers: &List, name: &str) -> Vec<String> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let ends_an_item = |character| {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = is_quoted,
            '"' => is_quoted = !is_quoted,
            _ => {}
        }
        character == ',' && !is_quoted
    };
    let Some(joined) = get(headers, name) else { return Vec::new() };
    joined.split(ends_an_item).map(|item| item.trim_matches([' ', '\t']).to_owned()).collect()
}

/// <https://fetch.spec.whatwg.org/#concept-header-extract-mime-type>
pub(super) fn mime_type(headers: &List) -> Option<Mime> {
    let types = split(headers, "content-type").into_iter().filter_map(|it| it.parse::<Mime>().ok());
    types.filter(|it| essence(it) != "*/*").reduce(|earlier, mut later| {
        if essence(&earlier) == essence(&later) && later.get_parameter("charset").is_none() {
            later.parameters.extend(earlier.parameters.into_iter().find(|it| it.0 == "charset"));
        }
        later
    })
}

/// In lower case, and without parameters.
pub(crate) fn essence(mime: &Mime) -> String {
    format!("{}/{}", mime.type_, mime.subtype)
}

/// <https://mimesniff.spec.whatwg.org/#javascript-mime-type>
pub(crate) fn is_javascript(essence: &str) -> bool {
    JAVASCRIPT_TYPES.split(' ').any(|it| it == essence)
}

/// <https://infra.spec.whatwg.org/#isomorphic-decode>
pub(super) fn from_bytes(bytes: &[u8]) -> String {
    encoding_rs::mem::decode_latin1(bytes).into_owned()
}

/// <https://infra.spec.whatwg.org/#isomorphic-encode>
pub(super) fn to_bytes(value: &str) -> Vec<u8> {
    value.chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect()
}

pub(super) fn is_token(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    !text.is_empty() && text.bytes().all(is_allowed)
}

/// <https://fetch.spec.whatwg.org/#forbidden-request-header>
pub(crate) fn is_forbidden(name: &str, value: &str) -> bool {
    let is_forbidden_method = |method: &str| {
        matches!(&*method.trim_ascii().to_ascii_uppercase(), "CONNECT" | "TRACE" | "TRACK")
    };
    match name {
        "x-http-method" | "x-http-method-override" | "x-method-override" => {
            value.split(',').any(is_forbidden_method)
        }
        _ if name.starts_with("proxy-") || name.starts_with("sec-") => true,
        _ => FORBIDDEN.split(' ').any(|it| it == name),
    }
}

/// <https://fetch.spec.whatwg.org/#cors-safelisted-request-header>
pub(crate) fn is_safelisted(name: &str, value: &str) -> bool {
    let is_unsafe =
        |it: char| (it.is_ascii_control() && it != '\t') || "\"():<>?@[\\]{}".contains(it);
    let is_of_a_language = |it: char| it.is_ascii_alphanumeric() || " *,-.;=".contains(it);
    let is_of_a_form = |mime: Mime| FORM_TYPES.contains(&essence(&mime).as_str());
    match name {
        _ if value.chars().count() > LONGEST_SAFELISTED_VALUE => false,
        "accept" => !value.contains(is_unsafe),
        "accept-language" | "content-language" => value.chars().all(is_of_a_language),
        "content-type" => !value.contains(is_unsafe) && value.parse().is_ok_and(is_of_a_form),
        "range" => is_simple_range(value),
        _ => false,
    }
}

fn is_simple_range(value: &str) -> bool {
    let number = |digits: &str| digits.parse::<u64>().ok().filter(|_| !digits.starts_with('+'));
    match value.strip_prefix("bytes=").and_then(|range| range.split_once('-')) {
        Some((start, "")) => number(start).is_some(),
        Some((start, end)) => number(start).zip(number(end)).is_some_and(|it| it.0 <= it.1),
        None => false,
    }
}
