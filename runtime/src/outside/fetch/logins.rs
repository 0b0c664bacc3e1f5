//! HTTP's Basic authentication, with the user and password that a URL gives.
//!
//! <https://httpwg.org/specs/rfc7617.html>

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use url::{Origin, Url};

use super::headers;
use super::names::has_login;
use super::response::Response;

/// A value for the `Authorization` header.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Authorization(pub(super) String);

impl fmt::Debug for Authorization {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Authorization")
    }
}

impl Authorization {
    pub(super) fn given_by(url: &Url) -> Option<Self> {
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let bytes: Vec<u8> = percent_decode_str(&pair).collect();
        has_login(url).then(|| Self::basic(&bytes))
    }

    /// Takes the user and the password, with a colon between them.
    pub(super) fn basic(pair: &[u8]) -> Self {
        Self(format!("Basic {}", BASE64_STANDARD.encode(pair)))
    }
}

/// One that a server has accepted.
#[derive(Clone, Debug)]
pub(crate) struct Login {
    origin: Origin,
    realm: String,
    /// Within it, the login is sent with no new challenge.
    folder: String,
    authorization: Authorization,
}

impl Login {
    pub(super) fn new(url: &Url, realm: String, authorization: Authorization) -> Self {
        let folder = url.path().rsplit_once('/').map_or("", |(folder, _)| folder);
        Self { origin: url.origin(), realm, folder: format!("{folder}/"), authorization }
    }
}

#[derive(Clone, Default)]
pub(super) struct Logins(Vec<Login>);

impl Logins {
    pub(super) fn store(&mut self, login: Login) {
        self.0.retain(|old| old.origin != login.origin || old.folder != login.folder);
        self.0.push(login);
    }

    fn at(&self, url: &Url) -> impl Iterator<Item = &Login> {
        let origin = url.origin();
        self.0.iter().filter(move |login| login.origin == origin)
    }

    pub(super) fn for_folder(&self, url: &Url) -> Option<Authorization> {
        let around = self.at(url).filter(|login| url.path().starts_with(&login.folder));
        around.max_by_key(|login| login.folder.len()).map(|login| login.authorization.clone())
    }

    pub(super) fn for_realm(&self, url: &Url, realm: &str) -> Option<Authorization> {
        let latest = self.at(url).filter(|login| login.realm == realm).last();
        latest.map(|login| login.authorization.clone())
    }
}

/// The realm for which the response asks for a Basic login, if it does.
pub(super) fn challenge(response: &Response) -> Option<String> {
    let items = headers::split(&response.headers, "www-authenticate");
    let is_basic = |item: &&String| {
        item.split_ascii_whitespace().next().is_some_and(|it| it.eq_ignore_ascii_case("basic"))
    };
    let mut parameters = items.iter().skip_while(|item| !is_basic(item)).peekable();
    parameters.peek().filter(|_| response.status == 401)?;
    let realm = parameters.find_map(|parameter| {
        let (name, value) = parameter.split_once('=')?;
        name.trim_end().to_ascii_lowercase().ends_with("realm").then_some(value)
    });
    Some(realm.unwrap_or_default().trim().trim_matches('"').into())
}
