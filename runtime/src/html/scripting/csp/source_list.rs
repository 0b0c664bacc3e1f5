//! What one directive allows.
//!
//! <https://w3c.github.io/webappsec-csp/#framework-directive-source-list>

use percent_encoding::percent_decode_str;
use url::Url;

use crate::outside::fetch::integrity::{Hash, SIZES, digest, plain_base64};
use crate::outside::fetch::sites::is_http;

#[derive(Clone, Copy)]
pub(crate) struct SourceList<'a>(pub(crate) &'a str);

/// Unlike an `integrity` attribute, a policy may name the algorithm in any case, but not as `sha-256`.
fn parse_hash(text: &str) -> Option<Hash> {
    let (algorithm, digest) = text.split_once('-')?;
    let is_named = |bits: &u16| algorithm.eq_ignore_ascii_case(&format!("sha{bits}"));
    Some((SIZES.into_iter().find(is_named)?, plain_base64(digest)))
}

impl<'a> SourceList<'a> {
    /// The expressions that stand in quotes, without them.
    fn quoted(self) -> impl Iterator<Item = &'a str> {
        let expressions = self.0.split_ascii_whitespace();
        expressions.filter_map(|expression| expression.strip_prefix('\'')?.strip_suffix('\''))
    }

    pub(crate) fn has(self, keyword: &str) -> bool {
        self.quoted().any(|word| word.eq_ignore_ascii_case(keyword))
    }

    fn nonces(self) -> impl Iterator<Item = &'a str> {
        let parts = self.quoted().filter_map(|word| word.split_once('-'));
        let nonces = parts.filter(|(kind, _)| kind.eq_ignore_ascii_case("nonce"));
        nonces.map(|(_, nonce)| nonce).filter(|nonce| !nonce.is_empty())
    }

    fn hashes(self) -> impl Iterator<Item = Hash> {
        self.quoted().filter_map(parse_hash)
    }

    pub(crate) fn has_nonce(self, nonce: &str) -> bool {
        self.nonces().any(|allowed| allowed == nonce)
    }

    pub(super) fn has_hash_of(self, text: &str) -> bool {
        self.hashes().any(|(bits, allowed)| plain_base64(&digest(bits, text.as_bytes())) == allowed)
    }

    /// <https://w3c.github.io/webappsec-csp/#match-integrity-metadata-to-source-list>
    pub(crate) fn has_integrity(self, integrity: &str) -> bool {
        let items = integrity.split_ascii_whitespace();
        let mut wanted = items.filter_map(|item| parse_hash(item.split('?').next()?)).peekable();
        wanted.peek().is_some() && wanted.all(|hash| self.hashes().any(|allowed| allowed == hash))
    }

    /// <https://w3c.github.io/webappsec-csp/#allow-all-inline>
    pub(crate) fn allows_all_inline(self) -> bool {
        let is_strict = self.nonces().next().is_some()
            || self.hashes().next().is_some()
            || self.has("strict-dynamic");
        self.has("unsafe-inline") && !is_strict
    }

    /// `own` is the URL of whatever the policy came with.
    ///
    /// <https://w3c.github.io/webappsec-csp/#match-url-to-source-list>
    pub(crate) fn has_url(self, url: &Url, own: &Url, is_redirected: bool) -> bool {
        self.0.split_ascii_whitespace().any(|expression| match expression.strip_suffix(':') {
            _ if expression == "*" => is_http(url) || url.scheme() == own.scheme(),
            _ if expression.eq_ignore_ascii_case("'self'") => is_self(url, own),
            Some(scheme) => scheme_matches(scheme, url),
            None => host_source_matches(expression, url, own, is_redirected),
        })
    }
}

fn is_self(url: &Url, own: &Url) -> bool {
    let has_same_place = url.host() == own.host() && url.port() == own.port();
    has_same_place && scheme_matches(own.scheme(), url)
}

/// <https://w3c.github.io/webappsec-csp/#match-schemes>
fn scheme_matches(scheme: &str, url: &Url) -> bool {
    scheme.eq_ignore_ascii_case(url.scheme())
        || (scheme.eq_ignore_ascii_case("http") && url.scheme() == "https")
}

fn host_source_matches(expression: &str, url: &Url, own: &Url, is_redirected: bool) -> bool {
    // A local page stands for one on a plain server.
    let own_scheme = if own.scheme() == "file" { "http" } else { own.scheme() };
    let (scheme, rest) = expression.split_once("://").unwrap_or((own_scheme, expression));
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (host, port) = authority.split_once(':').map_or((authority, None), |it| (it.0, Some(it.1)));
    scheme_matches(scheme, url)
        && url.host_str().is_some_and(|actual| host_matches(&host.to_ascii_lowercase(), actual))
        && port_matches(port, url)
        // Or a page could learn where it had been redirected to.
        && (is_redirected || path_matches(path, url.path()))
}

/// <https://w3c.github.io/webappsec-csp/#match-hosts>
fn host_matches(pattern: &str, host: &str) -> bool {
    match pattern.strip_prefix('*') {
        Some(suffix) => suffix.is_empty() || (suffix.starts_with('.') && host.ends_with(suffix)),
        None => pattern == host,
    }
}

/// <https://w3c.github.io/webappsec-csp/#match-ports>
fn port_matches(port: Option<&str>, url: &Url) -> bool {
    let actual = url.port_or_known_default();
    match port {
        None => url.port().is_none(),
        Some("*") => true,
        Some("80") if url.scheme() == "https" && actual == Some(443) => true,
        Some(port) => port.parse().ok() == actual,
    }
}

/// <https://w3c.github.io/webappsec-csp/#match-paths>
fn path_matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.split(['?', '#']).next().unwrap_or_default();
    let segments = |path: &str| -> Vec<Vec<u8>> {
        path.split('/').map(|segment| percent_decode_str(segment).collect()).collect()
    };
    let actual = segments(path);
    match pattern.strip_suffix('/').map(segments) {
        Some(folder) => actual.len() > folder.len() && actual.starts_with(&folder),
        None => pattern.is_empty() || segments(pattern) == actual,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_matched_by_scheme_host_port_and_path() {
        let own = Url::parse("http://site.test/page").unwrap();
        for (list, allowed, refused) in [
            ("'SELF'", "https://site.test/a", "http://site.test:81/a"),
            ("*", "https://a.test:8/", "data:,1"),
            ("http:", "https://a.test/", "blob:http://site.test/1"),
            ("*.A.test", "https://x.y.a.test/", "https://a.test/"),
            ("*.a.test", "http://x.a.test/", "http://xa.test/"),
            ("https://a.test", "https://a.test:443/", "http://a.test/"),
            ("a.test:80", "https://a.test/", "http://a.test:8080/"),
            ("a.test:*", "http://a.test:8080/", "http://a.test.evil.test/"),
            ("a.test/js/", "http://a.test/js/x/y.js", "http://a.test/js"),
            ("a.test/js/", "http://a.test/%6As/y.js", "http://a.test/json/y.js"),
            ("a.test/x.js", "http://a.test/x.js?1", "http://a.test/x.js/y"),
        ] {
            let has = |url: &str| SourceList(list).has_url(&url.parse().unwrap(), &own, false);
            assert!(has(allowed) && !has(refused), "{list}");
        }
    }
}
