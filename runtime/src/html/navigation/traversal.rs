//! Going back and forward.
//!
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#traverse-the-history-by-a-delta>

use std::rc::Rc;
use std::time::Duration;

use jsloop_event_loop::TaskSource;

use super::fetching::{Handling, cancel_fetch, fetch_document, is_fetching};
use super::fragments::{announce_entry, indicate_fragment};
use super::history::enter_entry;
use super::navigable::Navigable;
use super::sandbox::Sandbox;
use super::session_history::{Entry, Step};
use super::targets::may_navigate;
use super::unloading::may_leave;
use crate::agent::Scope;
use crate::html::documents::loading::finish_loading;
use crate::html::rendering::scrolling::{scroll_viewport_to, viewport_scroll};

/// A traversal goes by way of the browser's own process, which takes longer than a short timer.
const TRAVERSAL_TIME: Duration = Duration::from_millis(8);

/// In the realm of the top-level document.
#[derive(Default)]
struct QueuedTraversals(usize);

pub(crate) fn traverse_by(scope: &mut Scope, delta: i32) {
    let top = Navigable::of(scope).top();
    let picked = top.traversable.history.borrow_mut().pick(delta);
    let Some(serial) = picked else { return };
    if Sandbox::of(scope).is_on()
        && !changes(&top, serial).iter().all(|change| may_navigate(scope, &change.0))
    {
        top.traversable.history.borrow_mut().forget_destination();
        return scope
            .note_once("did not go back or forward: a sandboxed iframe may move only itself");
    }
    top.run(scope, |scope| {
        scope.state::<QueuedTraversals>().0 += 1;
        let source = TaskSource::NavigationAndTraversal;
        scope.queue_task_after(TRAVERSAL_TIME, "history traversal", source, move |scope| {
            traverse(scope, serial)
        });
    });
}

/// Each navigable that has another entry in that step, with the entry.
fn changes(top: &Rc<Navigable>, serial: u64) -> Vec<(Rc<Navigable>, Rc<Entry>)> {
    let Some(step) = top.traversable.history.borrow().other_step(serial) else { return Vec::new() };
    changes_within(top, &step)
}

fn changes_within(navigable: &Rc<Navigable>, step: &Step) -> Vec<(Rc<Navigable>, Rc<Entry>)> {
    let (old, Some(new)) = (navigable.entry(), step.entry_at(&navigable.position)) else {
        return Vec::new();
    };
    let staying = if new.has_document_of(&old) { navigable.children() } else { Vec::new() };
    let own = (!Rc::ptr_eq(&old, &new)).then(|| (navigable.clone(), new));
    own.into_iter().chain(staying.iter().flat_map(|child| changes_within(child, step))).collect()
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#apply-the-history-step>
fn traverse(scope: &mut Scope, serial: u64) {
    let top = Navigable::of(scope);
    let history = &top.traversable.history;
    scope.state::<QueuedTraversals>().0 -= 1;
    if scope.state::<QueuedTraversals>().0 == 0 {
        history.borrow_mut().forget_destination();
    }
    let Some(step) = history.borrow().other_step(serial) else { return };
    let changes = changes_within(&top, &step);
    let mut leaving =
        changes.iter().filter(|(navigable, entry)| !entry.has_document_of(&navigable.entry()));
    if leaving.any(|(navigable, _)| navigable.run(scope, may_leave) == Some(false)) {
        return;
    }
    history.borrow_mut().go_to(&step);
    for (navigable, entry) in changes {
        navigable.run(scope, |scope| match entry.has_document_of(&navigable.entry()) {
            true => traverse_within_document(scope, entry),
            false => {
                fetch_document(scope, entry.load.clone(), entry.url(), Handling::Traverse(entry))
            }
        });
    }
}

fn traverse_within_document(scope: &mut Scope, entry: Rc<Entry>) {
    if is_fetching(scope) {
        cancel_fetch(scope);
        finish_loading(scope);
    }
    let old = scope.realm.url();
    note_scroll_position(scope);
    enter_entry(scope, entry);
    indicate_fragment(scope);
    announce_entry(scope, old);
    restore_scroll_position(scope);
}

/// Called as the current entry is left.
pub(super) fn note_scroll_position(scope: &Scope) {
    Navigable::of(scope).entry().scroll_position.set(viewport_scroll(scope));
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#restore-scroll-position-data>
pub(crate) fn restore_scroll_position(scope: &Scope) {
    let entry = Navigable::of(scope).entry();
    if !entry.scrolls_manually.get() {
        scroll_viewport_to(scope, entry.scroll_position.get());
    }
}

pub(crate) fn restore_controls(scope: &mut Scope) {
    Navigable::of(scope).entry().controls.take().restore(scope);
}
