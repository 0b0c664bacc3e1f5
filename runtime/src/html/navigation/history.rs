//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-history-interface>

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{JsResult, JsValue};
use url::{Position, Url};

use super::fragments::same_but_for_fragment;
use super::navigable::Navigable;
use super::navigate::reload;
use super::session_history::Entry;
use super::traversal::{note_scroll_position, traverse_by};
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::hooks::Hooks;
use crate::outside::control::News;
use crate::outside::portable::Portable;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Interface, Outcome, attribute, getter, method};

pub(crate) static HISTORY: Interface = Interface::new(
    "History",
    &[&[
        getter("length", |c| Ok(navigable(c)?.traversable.history.borrow().len().into())),
        getter("state", |c| navigable(c).and_then(|_| current_state(c))),
        attribute(
            "scrollRestoration",
            |c| {
                let is_manual = navigable(c)?.entry().scrolls_manually.get();
                c.ret(if is_manual { "manual" } else { "auto" })
            },
            |c| {
                if let mode @ ("auto" | "manual") = c.string(0)?.as_str() {
                    navigable(c)?.entry().scrolls_manually.set(mode == "manual");
                }
                c.ret(())
            },
        ),
        method("pushState", 2, set_state),
        method("replaceState", 2, set_state),
        method("back", 0, |c| go(-1, c)),
        method("forward", 0, |c| go(1, c)),
        method("go", 0, |c| go(c.long(0)?, c)),
    ]],
);

fn navigable(c: &mut Call) -> JsResult<Rc<Navigable>> {
    match c.realm.is_closed() {
        true => Err(c.exception("SecurityError", "The document is no longer in its window")),
        false => Ok(Navigable::of(c)),
    }
}

pub(super) fn current_state(scope: &mut Scope) -> Outcome {
    if let Some(state) = Document::of(scope).history_state.clone() {
        return Ok(state);
    }
    let Some(kept) = Navigable::of(scope).entry().state.clone() else { return Ok(JsValue::null()) };
    let state = (Hooks::serialization(scope)?.deserialize)(scope, kept)?;
    Document::of(scope).history_state = Some(state.clone());
    Ok(state)
}

/// A local page may take any path, as it could if it were served.
///
/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#can-have-its-url-rewritten>
fn can_be_rewritten(scope: &Scope, new: &Url) -> bool {
    let old = scope.realm.url();
    match old.scheme() {
        "file" | "http" | "https" if scope.realm.access().origin.is_opaque() => {
            new[..Position::AfterPath] == old[..Position::AfterPath]
        }
        "file" | "http" | "https" => new[..Position::BeforePath] == old[..Position::BeforePath],
        _ => same_but_for_fragment(&old, new),
    }
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#shared-history-push/replace-state-steps>
fn set_state(c: &mut Call) -> Outcome {
    let (state, _title, address) = (c.arg(0), c.arg(1).to_string(c.js)?, c.nullable_string(2)?);
    let state = (Hooks::serialization(c)?.serialize)(c, state)?;
    navigable(c)?;
    let url = if address.is_empty() { Ok(c.realm.url()) } else { resolve_url(c, &address) };
    let Some(url) = url.ok().filter(|url| can_be_rewritten(c, url)) else {
        return Err(c.dom_exception(
            "SecurityError",
            format!("A history entry cannot have the URL '{address}'."),
        ));
    };
    let replaces = c.member == "replaceState" || Document::of(c).is_initial_blank;
    add_history_entry(c, url, Some(state), replaces);
    c.ret(())
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#delta-traverse>
fn go(delta: i32, c: &mut Call) -> Outcome {
    navigable(c)?;
    match delta {
        0 => reload(c),
        _ => traverse_by(c, delta),
    }
    c.ret(())
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#url-and-history-update-steps>
pub(crate) fn add_history_entry(scope: &Scope, url: Url, state: Option<Portable>, replaces: bool) {
    note_scroll_position(scope);
    let navigable = Navigable::of(scope);
    let (old, mut history) = (navigable.entry(), navigable.traversable.history.borrow_mut());
    let entry = Rc::new(Entry { url: RefCell::new(url), state, ..Entry::clone(&old) });
    match replaces {
        true => history.replace(&navigable.position, &old, entry.clone()),
        false => history.push(&navigable.position, entry.clone()),
    }
    enter_entry(scope, entry);
}

/// For one of the present document.
pub(super) fn enter_entry(scope: &Scope, entry: Rc<Entry>) {
    scope.realm.replace_url(entry.url());
    Document::of(scope).history_state = None;
    Navigable::of(scope).entry.replace(entry);
    scope.tell_controller(|| News::Moved { url: scope.realm.url().into() });
}
