//! Navigation as far as it stays on the page: to a fragment, by a reload, or to a `javascript:` URL.
//!
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigation-and-session-history>

use std::time::Duration;

use jsloop_dom::NodeId;
use jsloop_event_loop::{ActivityId, TaskSource};
use jsloop_render::canvas::Vec2;
use url::{Position, Url};

use super::history::{
    add_history_entry, announce_entry, same_but_for_fragment, scroll_viewport_to,
};
use super::navigable::Navigable;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_for_document};
use crate::dom::event::EVENT;
use crate::html::rendering::scrolling::scroll_into_view;
use crate::html::scripting::csp::{Inline, allows_inline};
use crate::outside::fetch::names::without_login;
use crate::outside::output::Level;

/// A load goes by way of the browser's own process, so timers of no delay come before it.
const RELOAD_TIME: Duration = Duration::from_millis(2);

/// The task that is to load the page again. A later load takes its place.
#[derive(Default)]
struct OngoingNavigation(Option<ActivityId>);

/// For a link or a form, which may name another window.
///
/// <https://html.spec.whatwg.org/multipage/document-sequences.html#the-rules-for-choosing-a-navigable>
pub(crate) fn navigate_target(scope: &mut Scope, url: Url, target: Option<String>) {
    let target = target.or_else(|| base_target(scope)).unwrap_or_default();
    let is_this_window =
        ["", "_self", "_parent", "_top"].iter().any(|it| it.eq_ignore_ascii_case(&target));
    if is_this_window { navigate(scope, url, false) } else { refuse(scope, &url) }
}

fn base_target(scope: &Scope) -> Option<String> {
    let dom = scope.dom();
    let mut bases =
        dom.children(dom.head(scope.document())?).filter(|&it| dom.is_one_of(it, "base"));
    bases.find_map(|base| dom.attribute(base, "target")).map(Into::into)
}

fn refuse(scope: &Scope, url: &Url) {
    let name = without_login(url);
    scope.print(Level::Notice, &format!("did not go to {name}: jsloop stays on one page"));
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate>
pub(crate) fn navigate(scope: &mut Scope, url: Url, replaces: bool) {
    let page = scope.realm.access.page.clone();
    if url.fragment().is_some() && same_but_for_fragment(&scope.realm.url(), &url) {
        navigate_to_fragment(scope, url, replaces);
    } else if url[..Position::AfterPath] == page[..Position::AfterPath] {
        queue_load(scope, url, false);
    } else if url.scheme() == "javascript" {
        navigate_to_script(scope, &url);
    } else {
        refuse(scope, &url);
    }
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate-fragid>
fn navigate_to_fragment(scope: &mut Scope, url: Url, replaces: bool) {
    let old = scope.realm.url();
    let is_top = url.fragment().is_some_and(|it| it.is_empty() || it.eq_ignore_ascii_case("top"));
    // Deviation: as in Chromium, the entry keeps its state if the URL is the same.
    if url != old {
        add_history_entry(scope, url, None, replaces);
    }
    match indicate_fragment(scope) {
        Some(target) => scroll_into_view(scope, target, ["nearest", "start"]),
        None if is_top => scroll_viewport_to(scope, Vec2::ZERO),
        None => {}
    }
    announce_entry(scope, old);
}

/// Makes the element that the fragment names the `:target`.
///
/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#the-indicated-part-of-the-document>
pub(super) fn indicate_fragment(scope: &Scope) -> Option<NodeId> {
    let (url, document) = (scope.realm.url(), scope.document());
    let find = |name: &str| {
        let dom = scope.dom();
        let is_anchor =
            |&it: &NodeId| dom.is_one_of(it, "a") && dom.attribute(it, "name") == Some(name);
        dom.element_by_id(document, name)
            .or_else(|| dom.descendant_elements(document).find(is_anchor))
    };
    let fragment = url.fragment().filter(|fragment| !fragment.is_empty());
    let target = fragment.and_then(|it| find(it).or_else(|| find(&percent_decode(it)?)));
    scope.dom_mut().set_target(document, target);
    target
}

fn percent_decode(text: &str) -> Option<String> {
    let address = format!("data:,{}", text.replace('#', "%23"));
    let (bytes, _) = data_url::DataUrl::process(&address).ok()?.decode_to_vec().ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}

pub(crate) fn scroll_to_fragment(scope: &mut Scope) {
    if scope.realm.url().fragment().is_some() {
        let target = indicate_fragment(scope);
        target.into_iter().for_each(|it| scroll_into_view(scope, it, ["nearest", "start"]));
    }
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#reload>
pub(crate) fn reload(scope: &Scope) {
    queue_load(scope, scope.realm.url(), true);
}

fn queue_load(scope: &Scope, url: Url, is_reload: bool) {
    let source = TaskSource::NavigationAndTraversal;
    let task = scope.queue_task_after(RELOAD_TIME, "reload", source, move |scope| {
        scope.state::<OngoingNavigation>().0 = None;
        for kind in ["beforeunload", "pagehide", "unload"] {
            fire_for_document(scope, &EVENT, kind, Flags::NONE);
        }
        let navigable = Navigable::of(scope);
        navigable.reload_at.set(Some(url));
        navigable.was_reloaded.set(is_reload);
    });
    let earlier = scope.state::<OngoingNavigation>().0.replace(task);
    earlier.into_iter().for_each(|task| scope.events().cancel_task(task));
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate-to-a-javascript:-url>
fn navigate_to_script(scope: &mut Scope, url: &Url) {
    let Some(code) = percent_decode(&url[Position::BeforePath..]) else { return };
    let source = jsloop_engine::SourceText::whole_file("<javascript:>", &code);
    let whole = format!("javascript:{}", source.text);
    if allows_inline(scope, Inline::Navigation, &whole, None, None) {
        scope.queue_task("`javascript:` URL", TaskSource::DomManipulation, |scope| {
            drop(scope.run_classic_script(source))
        });
    }
}
