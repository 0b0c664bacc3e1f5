//! The jar as a page's driver reads and fills it.

use std::sync::Arc;
use std::time::SystemTime;

use url::Url;

use super::{Cookie, Party, Relation, SameSite, SetCookie};
use crate::outside::fetch::headers::{from_bytes, to_bytes};
use crate::outside::fetch::wallet::{Wallet, date_of};

#[derive(Clone, Debug)]
pub struct CookieRecord {
    pub name: String,
    pub value: String,
    /// It begins with a dot, unless the cookie is for that host only.
    pub domain: String,
    pub path: String,
    /// In seconds from the Unix epoch.
    pub expiry: Option<f64>,
    pub is_secure: bool,
    pub is_http_only: bool,
    /// `Strict`, `Lax` or `None`.
    pub same_site: Option<String>,
}

fn record_of(cookie: &Cookie) -> CookieRecord {
    let text = |bytes: &str| String::from_utf8_lossy(&to_bytes(bytes)).into_owned();
    let dot = if cookie.is_host_only { "" } else { "." };
    CookieRecord {
        name: text(&cookie.name),
        value: text(&cookie.value),
        domain: format!("{dot}{}", cookie.domain),
        path: cookie.path.clone(),
        expiry: cookie.expiry.map(|date| date as f64 / 1000.0),
        is_secure: cookie.is_secure,
        is_http_only: cookie.is_http_only,
        same_site: (cookie.same_site != SameSite::Unsaid)
            .then(|| format!("{:?}", cookie.same_site)),
    }
}

/// It is held to the rules for a header from a secure server of its own domain.
fn as_set_by_its_server(record: &CookieRecord) -> Option<SetCookie> {
    let CookieRecord { name, value, domain, path, .. } = record;
    if name.contains('=') || [name, value, domain, path].iter().any(|part| part.contains(';')) {
        return None;
    }
    let attributes = [
        Some(format!("{name}={value}")),
        Some(format!("Path={path}")),
        domain.starts_with('.').then(|| format!("Domain={domain}")),
        record.is_secure.then(|| "Secure".into()),
        record.is_http_only.then(|| "HttpOnly".into()),
        record.same_site.as_ref().map(|policy| format!("SameSite={policy}")),
    ];
    let header = attributes.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let server = Url::parse(&format!("https://{}/", domain.trim_start_matches('.'))).ok()?;
    let party = Party::server(&server, Relation::SameSite);
    let mut given = SetCookie::parse(&from_bytes(header.as_bytes()), party, None)?;
    given.cookie.expiry = record.expiry.map(|seconds| (seconds * 1000.0) as i64);
    Some(given)
}

impl Wallet {
    /// A page's clock may have jumped ahead.
    fn catch_up(&mut self) {
        self.now = self.now.max(date_of(SystemTime::now()));
    }

    /// With URLs, only those that would be sent to one of them.
    pub(crate) fn cookies(&mut self, urls: Option<&[Url]>) -> Vec<CookieRecord> {
        self.catch_up();
        let is_sent = |cookie: &Cookie, url| cookie.is_for(&Party::server(url, Relation::SameSite));
        let is_wanted =
            |cookie: &&Cookie| urls.is_none_or(|urls| urls.iter().any(|url| is_sent(cookie, url)));
        let alive = self.jar.0.iter().filter(|cookie| cookie.is_alive(self.now));
        alive.filter(is_wanted).map(record_of).collect()
    }

    /// Sets all or none. An error is the name of one that is unfit.
    pub(crate) fn set_cookies(&mut self, records: &[CookieRecord]) -> Result<(), String> {
        self.catch_up();
        let given =
            records.iter().map(|it| as_set_by_its_server(it).ok_or_else(|| it.name.clone()));
        for cookie in given.collect::<Result<Vec<_>, _>>()? {
            Arc::make_mut(&mut self.jar).store(cookie, self.now);
        }
        Ok(())
    }

    pub(crate) fn delete_cookies(&mut self, is_meant: &dyn Fn(&CookieRecord) -> bool) {
        Arc::make_mut(&mut self.jar).0.retain(|cookie| !is_meant(&record_of(cookie)));
    }
}
