//! What a request tells of the page that makes it.
//!
//! <https://w3c.github.io/webappsec-referrer-policy/>

use std::hash::Hash;

use url::Url;

use super::headers;
use super::names::without_login;
use super::sites::is_http;

const LONGEST_REFERRER: usize = 4096;

/// <https://fetch.spec.whatwg.org/#concept-request-referrer>
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Referrer {
    None,
    /// The document's URL, or the worker's.
    Client,
    Url(Url),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum ReferrerPolicy {
    NoReferrer,
    NoReferrerWhenDowngrade,
    SameOrigin,
    Origin,
    StrictOrigin,
    OriginWhenCrossOrigin,
    #[default]
    StrictOriginWhenCrossOrigin,
    UnsafeUrl,
}

impl ReferrerPolicy {
    /// Takes a value of the `referrerpolicy` attribute.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "no-referrer" => Self::NoReferrer,
            "no-referrer-when-downgrade" => Self::NoReferrerWhenDowngrade,
            "same-origin" => Self::SameOrigin,
            "origin" => Self::Origin,
            "strict-origin" => Self::StrictOrigin,
            "origin-when-cross-origin" => Self::OriginWhenCrossOrigin,
            "strict-origin-when-cross-origin" => Self::StrictOriginWhenCrossOrigin,
            "unsafe-url" => Self::UnsafeUrl,
            _ => return None,
        })
    }

    pub(crate) fn named_in_meta(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "never" => Some(Self::NoReferrer),
            "default" => Some(Self::default()),
            "always" => Some(Self::UnsafeUrl),
            "origin-when-crossorigin" => Some(Self::OriginWhenCrossOrigin),
            name => Self::named(name),
        }
    }

    pub(crate) fn from_headers(headers: &headers::List) -> Option<Self> {
        headers::split(headers, "referrer-policy").iter().rev().find_map(|name| Self::named(name))
    }

    /// `document.referrer`. Local pages are told of each other, as they would be if they were served.
    pub(crate) fn for_document(self, source: &Url, target: &Url) -> Option<Url> {
        let are_local = source.scheme() == "file" && target.scheme() == "file";
        let mut whole = source.clone();
        whole.set_fragment(None);
        match self {
            Self::NoReferrer => None,
            Self::Origin | Self::StrictOrigin if are_local => whole.join("/").ok(),
            _ if are_local => Some(whole),
            _ => self.apply(source, target),
        }
    }

    /// A local page has no referrer: its path is none of a server's business.
    ///
    /// <https://w3c.github.io/webappsec-referrer-policy/#determine-requests-referrer>
    pub(super) fn apply(self, source: &Url, target: &Url) -> Option<Url> {
        let mut whole = without_login(Some(source).filter(|source| is_http(source))?);
        whole.set_fragment(None);
        let origin = whole.join("/").ok()?;
        let whole = if whole.as_str().len() > LONGEST_REFERRER { origin.clone() } else { whole };
        let is_same_origin = source.origin() == target.origin();
        // Deviation: as in Chromium, only the schemes count.
        let is_downgrade = source.scheme() == "https" && target.scheme() != "https";
        match self {
            Self::NoReferrer => None,
            Self::NoReferrerWhenDowngrade => (!is_downgrade).then_some(whole),
            Self::SameOrigin => is_same_origin.then_some(whole),
            Self::Origin => Some(origin),
            Self::OriginWhenCrossOrigin => Some(if is_same_origin { whole } else { origin }),
            Self::StrictOriginWhenCrossOrigin if is_same_origin => Some(whole),
            Self::StrictOrigin | Self::StrictOriginWhenCrossOrigin => {
                (!is_downgrade).then_some(origin)
            }
            Self::UnsafeUrl => Some(whole),
        }
    }
}
