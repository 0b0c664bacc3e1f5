//! Session history within one document.
//!
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-history-interface>

use std::time::Duration;

use boa_engine::{JsString, JsValue};
use jsloop_event_loop::TaskSource;
use jsloop_render::canvas::Vec2;
use url::{Position, Url};

use super::navigate::{indicate_fragment, reload};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::documents::document::Document;
use crate::html::hooks::Hooks;
use crate::html::rendering::scrolling::{scroll_to, viewport_scroll};
use crate::html::scripting::steps::own_script;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Interface, Outcome, attribute, getter, method};

/// A traversal goes by way of the browser's own process, which takes longer than a short timer.
const TRAVERSAL_TIME: Duration = Duration::from_millis(8);

/// Chromium forgets the oldest beyond so many.
const MOST_ENTRIES: usize = 50;

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#session-history-entry>
#[derive(Default)]
struct Entry {
    /// How many entries were added before it.
    serial: u64,
    /// As it was when the entry was left. The current entry's is the document's.
    url: Option<Url>,
    /// A copy that the page never sees.
    state: Option<JsValue>,
    /// Where the viewport was when the entry was left.
    scroll_position: Vec2,
    scrolls_manually: bool,
}

pub(crate) struct History {
    entries: Vec<Entry>,
    index: usize,
    added: u64,
    /// The page's copy of the current entry's state, once it has asked.
    state: Option<JsValue>,
    queued_traversals: usize,
    /// The index at which the queued traversals end, and from which one more would count.
    destination: Option<usize>,
}

impl Default for History {
    fn default() -> Self {
        Self {
            entries: vec![Entry::default()],
            index: 0,
            added: 0,
            state: None,
            queued_traversals: 0,
            destination: None,
        }
    }
}

impl History {
    fn current(&mut self) -> &mut Entry {
        &mut self.entries[self.index]
    }

    fn push(&mut self) {
        self.added += 1;
        let entry = Entry { serial: self.added, url: None, state: None, ..*self.current() };
        self.entries.truncate(self.index + 1);
        self.entries.push(entry);
        if self.entries.len() > MOST_ENTRIES {
            self.entries.remove(0);
        }
        self.index = self.entries.len() - 1;
    }

    /// The serial of the entry that a traversal leads to, if it leads anywhere.
    ///
    /// Deviation: Chromium picks the entry at once, and not when the traversal's turn comes. It drops
    /// a traversal that would be out of range from the current entry, or that ends there.
    fn pick(&mut self, steps: i32) -> Option<u64> {
        let from = |index: usize| {
            index.checked_add_signed(steps as isize).filter(|&it| it < self.entries.len())
        };
        let picked = from(self.index).and(from(self.destination.unwrap_or(self.index)))?;
        self.destination = Some(picked);
        (picked != self.index).then(|| self.entries[picked].serial)
    }
}

pub(crate) static HASH_CHANGE_EVENT: Interface = Interface::new(
    "HashChangeEvent",
    &[&[field("newURL", fields::STRING), field("oldURL", fields::STRING)]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(crate) static POP_STATE_EVENT: Interface = Interface::new(
    "PopStateEvent",
    &[&[field("state", fields::NULLABLE), field("hasUAVisualTransition", fields::BOOLEAN)]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(crate) static HISTORY: Interface = Interface::new(
    "History",
    &[&[
        getter("length", |c| Ok(Document::of(c).history.entries.len().into())),
        getter("state", |c| current_state(c)),
        attribute(
            "scrollRestoration",
            |c| {
                let is_manual = Document::of(c).history.current().scrolls_manually;
                c.ret(if is_manual { "manual" } else { "auto" })
            },
            |c| {
                if let mode @ ("auto" | "manual") = c.string(0)?.as_str() {
                    Document::of(c).history.current().scrolls_manually = mode == "manual";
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

fn current_state(scope: &mut Scope) -> Outcome {
    if let Some(state) = Document::of(scope).history.state.clone() {
        return Ok(state);
    }
    let Some(kept) = Document::of(scope).history.current().state.clone() else {
        return Ok(JsValue::null());
    };
    let state = Hooks::convert(scope, |hooks| hooks.structured_clone, &[kept])?;
    Document::of(scope).history.state = Some(state.clone());
    Ok(state)
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#shared-history-push/replace-state-steps>
fn set_state(c: &mut Call) -> Outcome {
    let (state, _title, address) = (c.arg(0), c.arg(1).to_string(c.js)?, c.nullable_string(2)?);
    let state = Hooks::convert(c, |hooks| hooks.structured_clone, &[state])?;
    let old = c.realm.url();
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

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#delta-traverse>
fn go(steps: i32, c: &mut Call) -> Outcome {
    if steps == 0 {
        reload(c);
        return c.ret(());
    }
    let picked = Document::of(c).history.pick(steps);
    if let Some(serial) = picked {
        Document::of(c).history.queued_traversals += 1;
        let source = TaskSource::NavigationAndTraversal;
        c.queue_task_after(TRAVERSAL_TIME, "history traversal", source, move |scope| {
            traverse(scope, serial)
        });
    }
    c.ret(())
}

pub(super) fn same_but_for_fragment(a: &Url, b: &Url) -> bool {
    a[..Position::AfterQuery] == b[..Position::AfterQuery]
}

/// Notes in the current entry what a return to it needs, and gives the document its next URL.
fn leave_entry(scope: &Scope, next: Url) {
    let position = viewport_scroll(scope);
    let history = &mut Document::of(scope).history;
    history.current().scroll_position = position;
    history.current().url = Some(scope.realm.replace_url(next));
    history.state = None;
}

pub(super) fn add_history_entry(scope: &Scope, url: Url, state: Option<JsValue>, replaces: bool) {
    leave_entry(scope, url);
    let history = &mut Document::of(scope).history;
    if !replaces {
        history.push();
    }
    history.current().state = state;
    history.destination = None;
}

pub(super) fn scroll_viewport_to(scope: &Scope, position: Vec2) {
    let root = scope.dom().document_element(scope.document());
    if let Some(root) = root.filter(|_| position != viewport_scroll(scope)) {
        scroll_to(scope, root, position);
    }
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#restore-scroll-position-data>
fn restore_scroll_position(scope: &Scope) {
    let Entry { scroll_position, scrolls_manually, .. } = *Document::of(scope).history.current();
    if !scrolls_manually {
        scroll_viewport_to(scope, scroll_position);
    }
}

/// Ends a queued traversal. `None` if its entry has been dropped since, or is the current one.
fn take_traversal(history: &mut History, serial: u64) -> Option<(usize, Url)> {
    history.queued_traversals -= 1;
    if history.queued_traversals == 0 {
        history.destination = None;
    }
    let index = history.entries.iter().position(|entry| entry.serial == serial)?;
    Some(index).filter(|&index| index != history.index).zip(history.entries[index].url.clone())
}

fn traverse(scope: &mut Scope, serial: u64) {
    let Some((index, url)) = take_traversal(&mut Document::of(scope).history, serial) else {
        return;
    };
    let old = scope.realm.url();
    leave_entry(scope, url);
    Document::of(scope).history.index = index;
    indicate_fragment(scope);
    announce_entry(scope, old);
    restore_scroll_position(scope);
}

/// Deviation: as in Chromium, `hashchange` is queued first, ahead of what `popstate`'s listeners queue.
///
/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#update-document-for-history-step-application>
pub(super) fn announce_entry(scope: &mut Scope, old: Url) {
    let new = scope.realm.url();
    if new.fragment() != old.fragment() && same_but_for_fragment(&old, &new) {
        scope.queue_task("`hashchange` event", TaskSource::DomManipulation, move |scope| {
            let fields = [("oldURL", old), ("newURL", new)]
                .map(|(name, url)| (name, JsString::from(url.as_str()).into()));
            let event = new_event(scope, &HASH_CHANGE_EVENT, "hashchange", Flags::NONE, fields);
            dispatch(scope, &event, scope.window());
        });
    }
    let state = own_script(scope, |js| current_state(&mut Scope::new(js)));
    let fields = [("state", state.unwrap_or(JsValue::null()))];
    let event = new_event(scope, &POP_STATE_EVENT, "popstate", Flags::NONE, fields);
    dispatch(scope, &event, scope.window());
}
