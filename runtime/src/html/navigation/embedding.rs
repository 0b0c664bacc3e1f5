//! Whether a document may be in an iframe. Both it and the document around it have a say.

use std::io;
use std::rc::Rc;

use url::Url;

use super::navigable::Navigable;
use crate::agent::Scope;
use crate::html::scripting::csp::source_list::SourceList;
use crate::html::scripting::csp::{enforced_policies, permit_iframe};
use crate::outside::fetch::Response;
use crate::outside::origin::Origin;

/// The current realm is that of the document that is to be left.
pub(super) fn check_parent_s_policy(
    scope: &mut Scope,
    first: &Url,
    redirect: Option<&Url>,
) -> io::Result<()> {
    let parent = Navigable::of(scope).parent();
    parent
        .and_then(|parent| parent.run(scope, |scope| permit_iframe(scope, first, redirect)))
        .unwrap_or(Ok(()))
}

/// A policy's `frame-ancestors` takes the place of `X-Frame-Options`.
///
/// <https://html.spec.whatwg.org/multipage/speculative-loading.html#the-x-frame-options-header>
pub(super) fn check_consent(navigable: &Rc<Navigable>, response: &Response) -> io::Result<()> {
    let policies = enforced_policies(&response.headers, &response.url);
    let lists: Vec<_> = policies.iter().filter_map(|it| it.value_of("frame-ancestors")).collect();
    let header = response.header("x-frame-options").unwrap_or_default().to_ascii_lowercase();
    let says = |word| header.split(',').any(|value| value.trim() == word);
    let allows = |origin: Origin| match lists.is_empty() {
        true => !says("deny") && (!says("sameorigin") || origin == Origin::of(&response.url)),
        false => Url::parse(&origin.to_string()).is_ok_and(|url| {
            lists.iter().all(|list| SourceList(list).has_url(&url, &response.url, false))
        }),
    };
    let cause = if lists.is_empty() { "X-Frame-Options header" } else { "Content Security Policy" };
    match navigable.inclusive_ancestors().skip(1).filter_map(|it| it.origin()).all(allows) {
        true => Ok(()),
        false => Err(io::Error::other(format!("its {cause} forbids showing it in this iframe"))),
    }
}
