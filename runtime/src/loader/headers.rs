//! Lists of headers. Names are in lower case, and each character of a value stands for one byte.
//!
//! <https://fetch.spec.whatwg.org/#terminology-headers>

use data_url::mime::Mime;

type List = [(String, String)];

const JAVASCRIPT_TYPES: &str = "application/ecmascript application/javascript \
    application/x-ecmascript application/x-javascript text/ecmascript text/javascript \
    text/javascript1.0 text/javascript1.1 text/javascript1.2 text/javascript1.3 \
    text/javascript1.4 text/javascript1.5 text/jscript text/livescript text/x-ecmascript \
    text/x-javascript";

pub(super) fn values<'a>(headers: &'a List, name: &'a str) -> impl Iterator<Item = &'a str> {
    headers.iter().filter(move |header| header.0 == name).map(|header| header.1.as_str())
}

/// <https://fetch.spec.whatwg.org/#concept-header-list-get>
pub(super) fn get(headers: &List, name: &str) -> Option<String> {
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
