//! Addresses that are relative to a realm.

use jsloop_dom::{Dom, NodeId, local_name};
use url::Url;

use crate::agent::Scope;

/// <https://html.spec.whatwg.org/multipage/urls-and-fetching.html#document-base-url>
pub(crate) fn base_url(scope: &Scope) -> Url {
    let own = scope.realm.url();
    let url =
        scope.realm.access().about_base.clone().filter(|_| own.scheme() == "about").unwrap_or(own);
    base_of(&scope.dom(), scope.realm.document(), url)
}

/// `url` stands unless the document has a `<base>`.
pub(crate) fn base_of(dom: &Dom, document: Option<NodeId>, url: Url) -> Url {
    // `<base>` belongs in the head, and the head is short.
    let head = document.and_then(|document| dom.head(document));
    let in_head = head.into_iter().flat_map(|head| dom.children(head));
    let mut bases = in_head.filter(|&it| dom.is(it, &local_name!("base")));
    let base =
        bases.find_map(|base| dom.attribute(base, "href")).and_then(|href| url.join(href).ok());
    base.filter(|base| !base.cannot_be_a_base()).unwrap_or(url)
}

pub(crate) fn resolve_url(scope: &Scope, address: &str) -> Result<Url, url::ParseError> {
    resolve_against(scope, &base_url(scope), address)
}

/// Against a local file, `/x` starts from the root, as it would on a server.
pub(crate) fn resolve_against(
    scope: &Scope,
    base: &Url,
    address: &str,
) -> Result<Url, url::ParseError> {
    let path = address
        .trim_ascii()
        .strip_prefix('/')
        .filter(|path| base.scheme() == "file" && !path.starts_with('/'));
    let root = path
        .and_then(|_| Url::from_directory_path(scope.realm.access().profile.root.as_ref()?).ok());
    root.zip(path)
        .map_or_else(|| base.join(address), |(root, path)| root.join(&format!("./{path}")))
}
