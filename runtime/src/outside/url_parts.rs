//! The parts of a URL, by the names that `URL`, `Location` and links give them.

use url::{Url, quirks};

/// Any other name gives the whole URL.
pub(crate) fn url_part(url: &Url, name: &str) -> String {
    let part = match name {
        "origin" if url.scheme() == "file" => return "file://".into(),
        "origin" => return quirks::origin(url),
        "protocol" => quirks::protocol,
        "username" => quirks::username,
        "password" => quirks::password,
        "host" => quirks::host,
        "hostname" => quirks::hostname,
        "port" => quirks::port,
        "pathname" => quirks::pathname,
        "search" => quirks::search,
        "hash" => quirks::hash,
        _ => quirks::href,
    };
    part(url).to_owned()
}

/// A value that does not fit is ignored.
pub(crate) fn set_url_part(url: &mut Url, name: &str, value: &str) {
    match name {
        "protocol" => _ = quirks::set_protocol(url, value),
        "username" => _ = quirks::set_username(url, value),
        "password" => _ = quirks::set_password(url, value),
        "host" => _ = quirks::set_host(url, value),
        "hostname" => _ = quirks::set_hostname(url, value),
        "port" => _ = quirks::set_port(url, value),
        "pathname" => quirks::set_pathname(url, value),
        "search" => quirks::set_search(url, value),
        _ => quirks::set_hash(url, value),
    }
}
