//! `document.cookie`. A local page has cookies as if a server of its own served its root.

use url::Url;

use super::set_cookie::SetCookie;
use super::{Party, Relation};
use crate::outside::fetch::access::Access;
use crate::outside::fetch::headers;
use crate::outside::fetch::wallet::Gain;
use crate::outside::lock;

impl Access {
    /// The beginning of a local page's path that leads to the root, which may be by a link.
    fn way_to_root(&self) -> Option<String> {
        let (root, page) = (self.profile.root.as_ref()?, self.page.to_file_path().ok()?);
        let way = page.ancestors().find(|it| it.canonicalize().is_ok_and(|real| real == *root))?;
        Some(Url::from_directory_path(way).ok()?.path().trim_end_matches('/').into())
    }

    /// Takes the path of a URL.
    fn served_path(&self, path: &str) -> String {
        let way = self.way_to_root();
        match way.and_then(|way| path.strip_prefix(&way)) {
            Some("") => "/".into(),
            Some(rest) if rest.starts_with('/') => rest.into(),
            _ => path.into(),
        }
    }

    /// As in Chromium, it goes by the URL at which the page was loaded, whatever `pushState` does.
    fn script(&self) -> Party {
        let path = self.served_path(self.page.path());
        let relation =
            if self.partition.is_some() { Relation::CrossSite } else { Relation::SameSite };
        Party { path, is_script: true, ..Party::server(&self.page, relation) }
    }

    pub(crate) fn cookies_for_script(&self) -> String {
        let wallet = lock(&self.profile.wallet);
        let bytes = headers::to_bytes(&wallet.jar.retrieve(&self.script(), wallet.now));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub(crate) fn set_cookie_from_script(&self, text: &str) {
        let text = headers::from_bytes(text.as_bytes());
        let Some(mut given) = SetCookie::parse(&text, self.script(), None) else { return };
        // A path that script makes from `location` is the file's.
        given.cookie.path = self.served_path(&given.cookie.path);
        lock(&self.profile.wallet).add(Gain::Cookie(given));
    }
}
