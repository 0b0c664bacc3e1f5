//! `<meta http-equiv=refresh>`, and the `Refresh` header.
//!
//! <https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps>

use std::time::Duration;

use jsloop_dom::NodeId;
use jsloop_event_loop::{ActivityId, TaskSource};
use url::Url;

use super::navigable::Navigable;
use super::navigate::{HistoryBehavior, Navigation, navigate, reload};
use super::sandbox::{Permission, is_permitted};
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::realm::urls::resolve_url;

/// In Chromium, one that waits longer adds a step to the history.
const LONGEST_REDIRECT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Refresh {
    wanted: Option<(Duration, Url)>,
    task: Option<ActivityId>,
}

/// Returns the seconds, and the address, which may be empty.
fn parse(content: &str) -> Option<(u32, &str)> {
    let content = content.trim_ascii_start();
    let rest = content.trim_start_matches(|it: char| it.is_ascii_digit());
    let seconds = match &content[..content.len() - rest.len()] {
        "" if rest.starts_with('.') => 0,
        digits => digits.parse().ok()?,
    };
    let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    if rest.starts_with(|it: char| !matches!(it, ';' | ',') && !it.is_ascii_whitespace()) {
        return None;
    }
    let rest = rest.trim_ascii_start();
    let rest = rest.strip_prefix([';', ',']).unwrap_or(rest).trim_ascii_start();
    let named =
        rest.split_once('=').filter(|(name, _)| name.trim_ascii_end().eq_ignore_ascii_case("url"));
    let address = named.map_or(rest, |(_, address)| address.trim_ascii_start());
    let unquoted = |quote| address.strip_prefix(quote)?.split(quote).next();
    Some((seconds, unquoted('\'').or(unquoted('"')).unwrap_or(address)))
}

/// Called when a `<meta>` is inserted or changed.
pub(crate) fn take_refresh_from(scope: &Scope, meta: NodeId) {
    let dom = scope.dom();
    let is_refresh =
        dom.attribute(meta, "http-equiv").is_some_and(|it| it.eq_ignore_ascii_case("refresh"));
    if let Some(content) =
        dom.attribute(meta, "content").filter(|_| is_refresh && dom.is_in_page(meta))
    {
        add_refresh(scope, content);
    }
}

/// Deviation: as in Chromium, a later one counts unless it would wait longer.
pub(crate) fn add_refresh(scope: &Scope, content: &str) {
    let Some((seconds, address)) = parse(content) else { return };
    let url = if address.is_empty() { Ok(scope.realm.url()) } else { resolve_url(scope, address) };
    let Some(url) = url.ok().filter(|url| url.scheme() != "javascript") else { return };
    let delay = Duration::from_secs(seconds.into());
    let is_sooner =
        Document::of(scope).refresh.wanted.as_ref().is_none_or(|earlier| delay <= earlier.0);
    if is_sooner && is_permitted(scope, Permission::Scripts, "follow a refresh") {
        Document::of(scope).refresh.wanted = Some((delay, url));
        if Document::of(scope).loading.has_finished() {
            start_refresh(scope);
        }
    }
}

/// Called when the document has loaded.
pub(crate) fn start_refresh(scope: &Scope) {
    let Some((delay, url)) = Document::of(scope).refresh.wanted.clone() else { return };
    let task = scope.queue_task_after(
        delay,
        "refresh",
        TaskSource::NavigationAndTraversal,
        move |scope| {
            Document::of(scope).refresh = Refresh::default();
            let history = if delay > LONGEST_REDIRECT {
                HistoryBehavior::Push
            } else {
                HistoryBehavior::Replace
            };
            match url == scope.realm.url() && url.fragment().is_none() {
                true => reload(scope),
                false => navigate(scope, &Navigable::of(scope), Navigation::to(url, history)),
            }
        },
    );
    let earlier = Document::of(scope).refresh.task.replace(task);
    earlier.into_iter().for_each(|task| scope.events().cancel_task(task));
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn the_content_is_a_time_and_perhaps_an_address() {
        assert_eq!(parse("5"), Some((5, "")));
        assert_eq!(parse(" 0.9 ; URL = 'a b'c"), Some((0, "a b")));
        assert_eq!(parse("1,next.html?url=2"), Some((1, "next.html?url=2")));
        assert_eq!([parse("soon"), parse("1x"), parse("-1"), parse("")], [None; 4]);
    }
}
