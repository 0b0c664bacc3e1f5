//! The beginning of a navigation, up to the point at which its document is asked for.
//!
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#beginning-navigation>

use std::rc::Rc;

use jsloop_engine::{SourceText, to_string};
use jsloop_event_loop::TaskSource;
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::fetching::{Handling, cancel_fetch, fetch_document, is_fetching};
use super::fragments::{navigate_to_fragment, same_but_for_fragment};
use super::load::{Load, Resource};
use super::navigable::Navigable;
use super::sandbox::{Permission, is_permitted};
use super::unloading::may_leave;
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::documents::loading::{abort_loading, finish_loading};
use crate::html::elements::iframe::{delay_parent, fire_iframe_load_event};
use crate::html::input::activation::has_transient_activation;
use crate::html::scripting::csp::{Inline, allows_inline};
use crate::outside::fetch::sites::is_http;
use crate::outside::fetch::{ReferrerPolicy, short_name};
use crate::outside::output::Level;

/// Whether the history is to get a further step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HistoryBehavior {
    /// Only once the document has loaded, or if the user has just acted.
    Auto,
    /// A link's, which does not wait for that.
    Push,
    Replace,
}

pub(crate) struct Navigation {
    pub(crate) url: Url,
    pub(crate) resource: Resource,
    pub(crate) history: HistoryBehavior,
    /// `None` for that of the document that asks.
    pub(crate) referrer_policy: Option<ReferrerPolicy>,
}

impl Navigation {
    pub(crate) fn to(url: Url, history: HistoryBehavior) -> Self {
        Self { url, resource: Resource::AtUrl, history, referrer_policy: None }
    }
}

/// The current realm's document is the one that asks, and must be allowed to.
///
/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate>
pub(crate) fn navigate(scope: &mut Scope, target: &Navigable, navigation: Navigation) {
    let Navigation { url, resource, history, referrer_policy } = navigation;
    let load = Load::asked_for(scope, url, resource, referrer_policy);
    target.run(scope, |scope| begin(scope, load, history));
}

/// As when the user types an address. Returns whether that leads within the present document.
pub(crate) fn navigate_for_user(scope: &mut Scope, url: Url, referrer: Option<Url>) -> bool {
    let load = Load::typed(scope, url, referrer);
    let stays = leads_within_document(scope, &load);
    begin(scope, load, HistoryBehavior::Push);
    stays
}

fn leads_within_document(scope: &Scope, load: &Load) -> bool {
    load.is_at_url()
        && load.url.fragment().is_some()
        && same_but_for_fragment(&scope.realm.url(), &load.url)
}

/// The current realm is that of the document that is to be left.
fn begin(scope: &mut Scope, load: Rc<Load>, history: HistoryBehavior) {
    if Document::of(scope).is_leaving {
        return;
    }
    let (url, replaces) = (load.url.clone(), replaces_entry(scope, &load, history));
    if leads_within_document(scope, &load) {
        navigate_to_fragment(scope, url, replaces);
    } else if let Some(reason) = refusal(scope, &load) {
        scope
            .print(Level::Notice, &format!("did not go to {}: {reason}", short_name(url.as_str())));
    } else if url.scheme() == "javascript" {
        navigate_to_script(scope, &url);
    } else if may_leave(scope) {
        fetch_document(scope, load, url, if replaces { Handling::Replace } else { Handling::Push });
        abort_loading(scope);
    }
}

/// Whether the document is still loading, and the user has not just acted in it.
pub(crate) fn is_early(scope: &Scope) -> bool {
    !Document::of(scope).loading.has_finished() && !has_transient_activation(scope)
}

/// Deviation: these are Chromium's rules.
fn replaces_entry(scope: &Scope, load: &Load, history: HistoryBehavior) -> bool {
    let is_same_place = load.is_at_url()
        && load.url == scope.realm.url()
        && load.initiator.origin == scope.realm.access().origin;
    history == HistoryBehavior::Replace
        || Document::of(scope).is_initial_blank
        || is_same_place
        || (history == HistoryBehavior::Auto && is_early(scope))
}

/// Why the document stays as it is, if it does.
fn refusal(scope: &Scope, load: &Load) -> Option<&'static str> {
    match load.url.scheme() {
        "javascript" if load.initiator.origin != scope.realm.access().origin => {
            Some("the window is of another origin")
        }
        "file" if load.initiator.page.scheme() != "file" => {
            Some("a remote page may not read local files")
        }
        "data" if Navigable::of(scope).container.is_none() && !load.is_from_user => {
            Some("as in a browser, only an iframe can be sent to a data: URL")
        }
        "about" | "blob" | "data" | "file" | "javascript" => None,
        _ if is_http(&load.url) => None,
        _ => Some("a browser would hand it to another program"),
    }
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#reload>
pub(crate) fn reload(scope: &mut Scope) {
    if !scope.realm.is_closed() && !Document::of(scope).is_leaving && may_leave(scope) {
        let entry = Navigable::of(scope).entry();
        fetch_document(scope, entry.load.clone(), entry.url(), Handling::Reload);
        abort_loading(scope);
    }
}

/// <https://html.spec.whatwg.org/multipage/document-lifecycle.html#nav-stop>
pub(crate) fn stop_loading(scope: &mut Scope) {
    if !scope.realm.is_closed() && !Document::of(scope).is_leaving {
        for navigable in Navigable::of(scope).inclusive_descendants() {
            navigable.run(scope, |scope| {
                cancel_fetch(scope);
                abort_loading(scope);
                finish_loading(scope);
            });
        }
    }
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate-to-a-javascript:-url>
fn navigate_to_script(scope: &mut Scope, url: &Url) {
    let code = percent_decode_str(&url[Position::BeforePath..]).decode_utf8_lossy();
    let (source, whole) =
        (SourceText::whole_file("<javascript:>", &code), format!("javascript:{code}"));
    if !is_permitted(scope, Permission::Scripts, "run a script")
        || !allows_inline(scope, Inline::Navigation, &whole, None, None)
    {
        return;
    }
    // An iframe whose first `src` is such a URL has yet to fire `load`.
    let owes_load_event = !Document::of(scope).loading.has_told_container && !is_fetching(scope);
    let owes_load_event = owes_load_event && Document::of(scope).is_initial_blank;
    if owes_load_event {
        delay_parent(scope);
    }
    scope.queue_task("`javascript:` URL", TaskSource::DomManipulation, move |scope| {
        let result = scope.run_classic_script(source).and_then(|result| result.as_string());
        match result {
            _ if scope.realm.is_closed() || is_fetching(scope) => {}
            Some(markup) => {
                let (url, markup) = (scope.realm.url(), Resource::Markup(to_string(&markup)));
                fetch_document(
                    scope,
                    Load::asked_for(scope, url.clone(), markup, None),
                    url,
                    Handling::Script,
                );
            }
            None if owes_load_event => {
                fire_iframe_load_event(scope);
                finish_loading(scope);
            }
            None => {}
        }
    });
}
