//! <https://html.spec.whatwg.org/multipage/browsers.html#concept-origin>

use std::fmt;

use url::Url;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// That of all files under the root, as if a server of their own served them.
    Local,
    Web(url::Origin),
}

impl Origin {
    pub(crate) fn of(url: &Url) -> Self {
        if url.scheme() == "file" { Self::Local } else { Self::Web(url.origin()) }
    }

    /// It is the same as no other.
    pub(crate) fn opaque() -> Self {
        Self::Web(url::Origin::new_opaque())
    }

    pub(crate) fn is_opaque(&self) -> bool {
        matches!(self, Self::Web(origin) if !origin.is_tuple())
    }

    /// A server is told nothing of a local page.
    pub(crate) fn for_servers(&self) -> url::Origin {
        match self {
            Self::Local => url::Origin::new_opaque(),
            Self::Web(origin) => origin.clone(),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Local => formatter.write_str("file://"),
            Self::Web(origin) => formatter.write_str(&origin.ascii_serialization()),
        }
    }
}

/// Documents that have the same one share their storage and their broadcasts.
///
/// <https://storage.spec.whatwg.org/#storage-key>
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StorageKey {
    pub(crate) origin: Origin,
    /// For an iframe within a page of another site, that page's origin.
    pub(crate) partition: Option<Origin>,
}
