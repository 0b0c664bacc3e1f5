//! Session history within one document, and navigation as far as it stays on the page.
//!
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-history-interface>

use std::time::Duration;

use boa_engine::{JsString, JsValue};
use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;
use jsloop_render::canvas::Vec2;
use url::{Position, Url};

use super::navigable::Navigable;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, fire_for_document, new_event};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::documents::document::Document;
use crate::html::hooks::Hooks;
use crate::html::rendering::scrolling::{scroll_into_view, scroll_to, viewport_scroll};
use crate::html::scripting::csp::{Inline, allows_inline};
use crate::outside::fetch::names::without_login;
use crate::outside::output::Level;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Interface, Outcome, attribute, getter, method};

/// A traversal goes by way of the browser's own process, so timers of no delay come before it.
const TRAVERSAL_TIME: Duration = Duration::from_millis(2);

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#session-history-entry>
#[derive(Default)]
struct Entry {
    state: Option<JsValue>,
    /// Where the viewport was when the entry was left.
    scroll_position: Vec2,
    scrolls_manually: bool,
}

/// The URL of the current entry is the document's.
#[derive(Default)]
pub(crate) struct History {
    back: Vec<(Url, Entry)>,
    current: Entry,
    /// Nearest last.
    forward: Vec<(Url, Entry)>,
}

pub(crate) static HASH_CHANGE_EVENT: Interface = Interface::new(
    "HashChangeEvent",
    &[&[field("newURL", fields::STRING), field("oldURL", fields::STRING)]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(crate) static POP_STATE_EVENT: Interface =
    Interface::new("PopStateEvent", &[&[field("state", fields::NULLABLE)]])
        .extends(&EVENT)
        .constructor(1, construct_event);

pub(crate) static HISTORY: Interface = Interface::new(
    "History",
    &[&[
        getter("length", |c| {
            let history = &Document::of(c).history;
            Ok((history.back.len() + 1 + history.forward.len()).into())
        }),
        getter("state", |c| {
            Ok(Document::of(c).history.current.state.clone().unwrap_or(JsValue::null()))
        }),
        attribute(
            "scrollRestoration",
            |c| {
                let is_manual = Document::of(c).history.current.scrolls_manually;
                c.ret(if is_manual { "manual" } else { "auto" })
            },
            |c| {
                if let mode @ ("auto" | "manual") = c.string(0)?.as_str() {
                    Document::of(c).history.current.scrolls_manually = mode == "manual";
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

fn set_state(c: &mut Call) -> Outcome {
    let state = c.arg(0);
    let state = Hooks::convert(c, |hooks| hooks.structured_clone, &[state])?;
    let (address, old) = (c.nullable_string(2)?, c.realm.url());
    let url = if address.is_empty() { Ok(old.clone()) } else { resolve_url(c, &address) };
    let Some(url) =
        url.ok().filter(|url| url[..Position::BeforePath] == old[..Position::BeforePath])
    else {
        return Err(c.dom_exception(
            "SecurityError",
            format!("A history entry cannot have the URL '{address}'."),
        ));
    };
    add_history_entry(c, url, Some(state), c.member == "replaceState");
    c.ret(())
}

fn go(steps: i32, c: &mut Call) -> Outcome {
    if steps == 0 {
        let url = c.realm.url();
        queue_reload(c, url);
    } else {
        c.queue_task_after(
            TRAVERSAL_TIME,
            "history traversal",
            TaskSource::DomManipulation,
            move |scope| traverse(scope, steps),
        );
    }
    c.ret(())
}

fn same_but_for_fragment(a: &Url, b: &Url) -> bool {
    a[..Position::AfterQuery] == b[..Position::AfterQuery]
}

fn add_history_entry(scope: &Scope, url: Url, state: Option<JsValue>, replaces: bool) {
    save_scroll_position(scope);
    let document = &mut *Document::of(scope);
    let entry = Entry { state, ..document.history.current };
    let old =
        (scope.realm.replace_url(url), std::mem::replace(&mut document.history.current, entry));
    if !replaces {
        document.history.back.push(old);
        document.history.forward.clear();
    }
}

fn save_scroll_position(scope: &Scope) {
    let position = viewport_scroll(scope);
    Document::of(scope).history.current.scroll_position = position;
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#restore-scroll-position-data>
fn restore_scroll_position(scope: &Scope) {
    let Entry { scroll_position, scrolls_manually, .. } = Document::of(scope).history.current;
    let root = scope.dom().document_element(scope.document());
    if let Some(root) =
        root.filter(|_| !scrolls_manually && scroll_position != viewport_scroll(scope))
    {
        scroll_to(scope, root, scroll_position);
    }
}

fn traverse(scope: &mut Scope, steps: i32) {
    save_scroll_position(scope);
    let old = scope.realm.url();
    {
        let document = &mut *Document::of(scope);
        let History { back, current, forward } = &mut document.history;
        let (from, to) = if steps < 0 { (back, forward) } else { (forward, back) };
        let Some(kept) = from.len().checked_sub(steps.unsigned_abs() as usize) else { return };
        for (url, entry) in from.drain(kept..).rev() {
            to.push((scope.realm.replace_url(url), std::mem::replace(current, entry)));
        }
    }
    indicate_fragment(scope);
    announce_entry(scope, old);
    restore_scroll_position(scope);
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#update-document-for-history-step-application>
fn announce_entry(scope: &mut Scope, old: Url) {
    let new = scope.realm.url();
    let state = Document::of(scope).history.current.state.clone().unwrap_or(JsValue::null());
    let event = new_event(scope, &POP_STATE_EVENT, "popstate", Flags::NONE, [("state", state)]);
    dispatch(scope, &event, scope.window());
    if new.fragment() != old.fragment() && same_but_for_fragment(&old, &new) {
        scope.queue_task("`hashchange` event", TaskSource::DomManipulation, move |scope| {
            let fields = [("oldURL", old), ("newURL", new)]
                .map(|(name, url)| (name, JsString::from(url.as_str()).into()));
            let event = new_event(scope, &HASH_CHANGE_EVENT, "hashchange", Flags::NONE, fields);
            dispatch(scope, &event, scope.window());
        });
    }
}

/// Makes the element that the fragment names the `:target`.
fn indicate_fragment(scope: &Scope) -> Option<NodeId> {
    let fragment = scope.realm.url().fragment()?.to_owned();
    let name = url::form_urlencoded::parse(fragment.replace('+', "%2B").as_bytes())
        .next()
        .map(|it| it.0.into_owned());
    let target = name.and_then(|name| scope.dom().element_by_id(scope.document(), &name));
    scope.dom_mut().set_target(scope.document(), target);
    target
}

pub(crate) fn scroll_to_fragment(scope: &mut Scope) {
    let target = indicate_fragment(scope);
    target.into_iter().for_each(|it| scroll_into_view(scope, it, ["nearest", "start"]));
}

pub(crate) fn queue_reload(scope: &Scope, url: Url) {
    scope.queue_task_after(TRAVERSAL_TIME, "reload", TaskSource::DomManipulation, move |scope| {
        for kind in ["beforeunload", "pagehide", "unload"] {
            fire_for_document(scope, &EVENT, kind, Flags::NONE);
        }
        Navigable::of(scope).reload_at.set(Some(url));
    });
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate>
pub(crate) fn navigate(scope: &mut Scope, url: Url, replaces: bool) {
    let old = scope.realm.url();
    let page = scope.realm.access.page.clone();
    if url.fragment().is_some() && same_but_for_fragment(&old, &url) {
        add_history_entry(scope, url.clone(), None, replaces || url == old);
        scroll_to_fragment(scope);
        announce_entry(scope, old);
    } else if url[..Position::AfterPath] == page[..Position::AfterPath] {
        queue_reload(scope, url);
    } else if url.scheme() != "javascript" {
        let name = without_login(&url);
        scope.print(Level::Notice, &format!("did not go to {name}: jsloop stays on one page"));
    } else if let Ok(Ok((code, _))) =
        data_url::DataUrl::process(&format!("data:,{}", &url[Position::BeforePath..]))
            .map(|it| it.decode_to_vec())
    {
        let source =
            jsloop_engine::SourceText::whole_file("<javascript:>", &String::from_utf8_lossy(&code));
        let whole = format!("javascript:{}", source.text);
        if !allows_inline(scope, Inline::Navigation, &whole, None, None) {
            return;
        }
        scope.queue_task("`javascript:` URL", TaskSource::DomManipulation, |scope| {
            drop(scope.run_classic_script(source))
        });
    }
}
