//! A `Set-Cookie` header or an assignment to `document.cookie`, and the rules that refuse one.
//!
//! <https://httpwg.org/http-extensions/draft-ietf-httpbis-rfc6265bis.html#set-cookie>

use url::Host;

use super::dates::{Date, parse_date};
use super::{Cookie, Party, SameSite, domain_matches};
use crate::outside::fetch::sites::registrable_domain;

const LONGEST_PAIR: usize = 4096;
const LONGEST_ATTRIBUTE: usize = 1024;
/// In milliseconds: 400 days.
const LONGEST_LIFE: i64 = 400 * 86_400_000;

#[derive(Clone, Debug)]
pub(crate) struct SetCookie {
    pub(super) cookie: Cookie,
    /// In milliseconds. It outranks the cookie's own expiry.
    life: Option<i64>,
    party: Party,
}

fn name_and_value(text: &str) -> Option<(&str, &str)> {
    text.split_once('=').map(|(name, value)| (name.trim_ascii(), value.trim_ascii()))
}

struct Attributes<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Attributes<'a> {
    fn parse(text: &'a str) -> Self {
        let all = text.split(';').map(|it| name_and_value(it).unwrap_or((it.trim_ascii(), "")));
        Self(all.filter(|(_, value)| value.chars().count() <= LONGEST_ATTRIBUTE).collect())
    }

    /// The last of that name.
    fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().rfind(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1)
    }
}

/// In milliseconds.
fn parse_max_age(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    // A float has room for any number of digits, and the cast saturates.
    text.parse::<f64>().ok().filter(|_| is_number).map(|seconds| (seconds * 1000.0) as i64)
}

fn default_path(path: &str) -> &str {
    path.rsplit_once('/').map(|(folder, _)| folder).filter(|it| !it.is_empty()).unwrap_or("/")
}

/// The cookie's domain and whether it is for that host only, unless the host may not name it.
fn scope_of(domain: Option<&str>, host: &str) -> Option<(String, bool)> {
    let Some(domain) = domain else { return Some((host.into(), true)) };
    let domain = domain.strip_prefix('.').unwrap_or(domain).to_ascii_lowercase();
    // An address or a public suffix, such as co.uk, covers no other host.
    let parsed_host = Host::parse(host).ok()?;
    match registrable_domain(&parsed_host) {
        Some(site) if domain_matches(&domain, site) && domain_matches(host, &domain) => {
            Some((domain, false))
        }
        _ => (domain == host).then_some((domain, true)),
    }
}

/// Whether the cookie keeps what the beginning of its name promises.
fn suits_its_prefix(cookie: &Cookie, attributes: &Attributes) -> bool {
    let is_for_whole_host = cookie.is_host_only && attributes.get("path") == Some("/");
    let promises = [
        ("__secure-", true),
        ("__host-", is_for_whole_host),
        ("__http-", cookie.is_http_only),
        ("__host-http-", cookie.is_http_only),
    ];
    let pair = cookie.pair().to_ascii_lowercase();
    let mut made = promises.into_iter().filter(|(prefix, _)| pair.starts_with(prefix));
    made.all(|(_, is_kept)| is_kept && cookie.is_secure && !cookie.name.is_empty())
}

impl SetCookie {
    /// `None` if the cookie is refused. As in Chromium, `Expires` is measured from the server's own
    /// date if it gives one. That matters here, since a page's date is seldom the real one.
    pub(in crate::outside::fetch) fn parse(
        text: &str,
        party: Party,
        server_date: Option<Date>,
    ) -> Option<Self> {
        let (pair, rest) = text.split_once(';').unwrap_or((text, ""));
        let (name, value) = name_and_value(pair).unwrap_or(("", pair.trim_ascii()));
        let has_control = text.contains(|it: char| it.is_ascii_control() && it != '\t')
            || [name, value].iter().any(|part| part.contains('\t'));
        let would_read_as_named = name.is_empty() && value.contains('=');
        let length = name.chars().count() + value.chars().count();
        if has_control || would_read_as_named || !(1..=LONGEST_PAIR).contains(&length) {
            return None;
        }
        let attributes = Attributes::parse(rest);
        let domain = attributes.get("domain").filter(|domain| !domain.is_empty());
        let (domain, is_host_only) = scope_of(domain, &party.host)?;
        let path = attributes.get("path").filter(|path| path.starts_with('/'));
        let cookie = Cookie {
            name: name.into(),
            value: value.into(),
            domain,
            path: path.unwrap_or(default_path(&party.path)).into(),
            expiry: attributes.get("expires").and_then(parse_date),
            is_host_only,
            is_secure: attributes.get("secure").is_some(),
            is_http_only: attributes.get("httponly").is_some(),
            same_site: match attributes.get("samesite").map(str::to_ascii_lowercase).as_deref() {
                Some("strict") => SameSite::Strict,
                Some("lax") => SameSite::Lax,
                Some("none") => SameSite::None,
                _ => SameSite::Unsaid,
            },
            stored: 0,
        };
        let must_be_secure =
            cookie.same_site == SameSite::None || attributes.get("partitioned").is_some();
        let is_allowed = cookie.is_open_to(&party)
            && (cookie.is_secure || !must_be_secure)
            && suits_its_prefix(&cookie, &attributes);
        let by_the_server = cookie.expiry.zip(server_date).map(|(expiry, date)| expiry - date);
        let life = attributes.get("max-age").and_then(parse_max_age).or(by_the_server);
        is_allowed.then_some(Self { cookie, life, party })
    }

    /// The cookie as it is if it is stored at this date, and who sets it.
    pub(super) fn at(self, now: Date) -> (Cookie, Party) {
        let life = self.life.or(self.cookie.expiry.map(|expiry| expiry - now));
        let expiry = life.map(|life| now + life.clamp(0, LONGEST_LIFE));
        (Cookie { expiry, stored: now, ..self.cookie }, self.party)
    }
}
