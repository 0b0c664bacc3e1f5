//! The cookie jar. As in a header, each character of a name or a value stands for one byte.
//!
//! <https://httpwg.org/http-extensions/draft-ietf-httpbis-rfc6265bis.html#storage-model>

mod dates;
mod document;
mod records;
mod set_cookie;

use std::cmp::Reverse;

use url::Url;

pub(super) use self::dates::{Date, parse_date};
pub use self::records::CookieRecord;
pub(crate) use self::set_cookie::SetCookie;
use super::sites::is_trustworthy;

/// Chromium's. The oldest give way.
const MOST_FOR_A_DOMAIN: usize = 180;

/// In milliseconds. Chromium still sends so young a cookie with no `SameSite` to a form's target.
const YOUTH: i64 = 120_000;

/// How the page that asks stands to the cookie's site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    SameSite,
    /// It is of another site, and is taking its window there.
    Visit,
    /// The same, by posting a form.
    Post,
    CrossSite,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum SameSite {
    Strict,
    Lax,
    #[default]
    Unsaid,
    None,
}

/// Who reads or sets a cookie.
#[derive(Clone, Debug)]
pub(super) struct Party {
    /// Empty for a local page.
    host: String,
    path: String,
    is_secure: bool,
    is_script: bool,
    relation: Relation,
}

impl Party {
    pub(super) fn server(url: &Url, relation: Relation) -> Self {
        Self {
            host: url.host_str().unwrap_or_default().into(),
            path: url.path().into(),
            is_secure: is_trustworthy(url),
            is_script: false,
            relation,
        }
    }
}

#[derive(Clone, Debug, Default)]
struct Cookie {
    name: String,
    value: String,
    domain: String,
    path: String,
    expiry: Option<Date>,
    is_host_only: bool,
    is_secure: bool,
    is_http_only: bool,
    same_site: SameSite,
    stored: Date,
}

fn domain_matches(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn path_matches(path: &str, scope: &str) -> bool {
    let rest = path.strip_prefix(scope);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || scope.ends_with('/'))
}

impl Cookie {
    fn is_alive(&self, now: Date) -> bool {
        self.expiry.is_none_or(|expiry| expiry > now)
    }

    /// Leaves the domain and the path aside.
    fn is_open_to(&self, party: &Party) -> bool {
        (party.is_secure || !self.is_secure)
            && !(party.is_script && self.is_http_only)
            && (self.same_site == SameSite::None || party.relation != Relation::CrossSite)
    }

    /// Another site's navigation may set any cookie, but does not carry them all.
    fn goes_along(&self, party: &Party, now: Date) -> bool {
        match (party.relation, self.same_site) {
            (Relation::Visit | Relation::Post, SameSite::Strict) => false,
            (Relation::Post, SameSite::Lax) => false,
            (Relation::Post, SameSite::Unsaid) => now - self.stored < YOUTH,
            _ => true,
        }
    }

    fn is_for(&self, party: &Party) -> bool {
        let is_for_host = match self.is_host_only {
            true => party.host == self.domain,
            false => domain_matches(&party.host, &self.domain),
        };
        is_for_host && path_matches(&party.path, &self.path) && self.is_open_to(party)
    }

    fn replaces(&self, old: &Self) -> bool {
        (&self.name, &self.domain, self.is_host_only, &self.path)
            == (&old.name, &old.domain, old.is_host_only, &old.path)
    }

    fn shadows(&self, old: &Self) -> bool {
        self.name == old.name
            && (domain_matches(&self.domain, &old.domain)
                || domain_matches(&old.domain, &self.domain))
            && path_matches(&self.path, &old.path)
    }

    fn pair(&self) -> String {
        if self.name.is_empty() {
            self.value.clone()
        } else {
            format!("{}={}", self.name, self.value)
        }
    }
}

/// Oldest first.
#[derive(Clone, Default)]
pub(super) struct Jar(Vec<Cookie>);

impl Jar {
    pub(super) fn store(&mut self, given: SetCookie, now: Date) {
        self.0.retain(|old| old.is_alive(now));
        let (new, party) = given.at(now);
        let is_protected = |old: &Cookie| {
            (old.is_secure && !party.is_secure && new.shadows(old))
                || (old.is_http_only && party.is_script && new.replaces(old))
        };
        if self.0.iter().any(is_protected) {
            return;
        }
        match self.0.iter().position(|old| new.replaces(old)) {
            // Deviation: as in Chromium, a cookie keeps its age only while it keeps its value.
            Some(index) if self.0[index].value == new.value => return self.0[index] = new,
            Some(index) => drop(self.0.remove(index)),
            None => {}
        }
        if new.is_alive(now) {
            self.make_room(&new.domain);
            self.0.push(new);
        }
    }

    fn make_room(&mut self, domain: &str) {
        let newest_first = (0..self.0.len()).rev().filter(|&index| self.0[index].domain == domain);
        if let Some(index) = { newest_first }.nth(MOST_FOR_A_DOMAIN - 1) {
            self.0.remove(index);
        }
    }

    /// The value of the `Cookie` header.
    pub(super) fn retrieve(&self, party: &Party, now: Date) -> String {
        let own = self.0.iter().filter(|cookie| cookie.is_alive(now) && cookie.is_for(party));
        let mut cookies: Vec<_> = own.filter(|cookie| cookie.goes_along(party, now)).collect();
        cookies.sort_by_key(|cookie| Reverse(cookie.path.len()));
        cookies.into_iter().map(Cookie::pair).collect::<Vec<_>>().join("; ")
    }
}
