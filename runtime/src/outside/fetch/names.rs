//! How a URL is named to the user, which is never with its password.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use url::Url;

/// The user's name goes too, since a token is often given in its place.
pub(crate) fn without_login(url: &Url) -> Url {
    let mut url = url.clone();
    // These fail only for a URL that can have neither.
    let _ = (url.set_password(None), url.set_username(""));
    url
}

pub(super) fn has_login(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

/// Takes any text that was meant as a URL.
pub(crate) fn printable(address: &str) -> String {
    match Url::parse(address) {
        Ok(url) if has_login(&url) => without_login(&url).into(),
        Ok(_) => address.into(),
        // What made it invalid may well be a character of the password.
        Err(_) => {
            let parts = address
                .split_once("//")
                .and_then(|(scheme, rest)| Some(format!("{scheme}//{}", rest.rsplit_once('@')?.1)));
            parts.unwrap_or_else(|| address.into())
        }
    }
}

/// Takes a message, in which an error's own words may have quoted a URL.
pub(crate) fn without_logins(message: &str) -> Cow<'_, str> {
    if !message.contains('@') {
        return message.into();
    }
    let ends_a_host = |it: char| it.is_whitespace() || "/?#\"<>`".contains(it);
    let mut pieces = message.split_inclusive("://");
    let start = pieces.next().unwrap_or_default();
    let from_host_on = pieces.map(|rest| {
        let authority = rest.split(ends_a_host).next().unwrap_or_default();
        authority.rfind('@').map_or(rest, |at| &rest[at + 1..])
    });
    std::iter::once(start).chain(from_host_on).collect::<String>().into()
}

/// A URL as the user would name it: a local file by its path from the working directory.
pub(crate) fn short_name(url: &str) -> String {
    let path = Url::parse(url)
        .ok()
        .filter(|url| url.scheme() == "file")
        .and_then(|url| url.to_file_path().ok());
    let Some(path) = path else {
        let url = printable(url);
        return match url.char_indices().nth(80) {
            Some((end, _)) => format!("{}…", &url[..end]),
            None => url,
        };
    };
    let here = std::env::current_dir().unwrap_or_else(|_| PathBuf::new());
    let shown = Path::display(path.strip_prefix(here).unwrap_or(&path)).to_string();
    if shown.is_empty() { ".".into() } else { shown }
}
