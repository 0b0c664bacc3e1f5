//! What follows from a URL's host and scheme alone.

use url::{Host, Origin, Url};

pub(crate) fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

pub(super) fn is_localhost(name: &str) -> bool {
    name.strip_suffix('.').unwrap_or(name).rsplit('.').next() == Some("localhost")
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => is_localhost(name),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// <https://w3c.github.io/webappsec-secure-contexts/#is-origin-trustworthy>
pub(super) fn is_trustworthy(url: &Url) -> bool {
    matches!(url.scheme(), "https" | "file") || is_loopback(url)
}

/// <https://url.spec.whatwg.org/#host-registrable-domain>
pub(super) fn registrable_domain(host: &Host) -> Option<&str> {
    if let Host::Domain(name) = host { psl::domain_str(name) } else { None }
}

/// <https://html.spec.whatwg.org/multipage/browsers.html#concept-site-same-site>
pub(super) fn is_same_site(one: &Origin, other: &Origin) -> bool {
    let (Origin::Tuple(scheme, host, _), Origin::Tuple(other_scheme, other_host, _)) = (one, other)
    else {
        return false;
    };
    scheme == other_scheme && (host == other_host || share_a_domain(host, other_host))
}

pub(super) fn share_a_domain(one: &Host, other: &Host) -> bool {
    registrable_domain(one).is_some_and(|domain| registrable_domain(other) == Some(domain))
}
