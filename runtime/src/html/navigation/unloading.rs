//! The end of a document, and of a navigable.
//!
//! <https://html.spec.whatwg.org/multipage/document-lifecycle.html#unloading-documents>

use std::rc::Rc;

use boa_engine::JsString;
use jsloop_event_loop::TaskSource;

use super::navigable::Navigable;
use super::sandbox::{Permission, Sandbox};
use super::tab::Tab;
use crate::agent::Scope;
use crate::agent::realm::close_realm;
use crate::dom::dispatch::{
    Flags, dispatch_for_document, fire, fire_for_document, may_be_heard, new_event,
};
use crate::dom::event::{EVENT, Event};
use crate::dom::freeing::{free_closed_windows_if_due, note_closed_window};
use crate::html::control::worlds::close_worlds;
use crate::html::documents::document::{Document, is_hidden};
use crate::html::documents::loading::{PAGE_TRANSITION_EVENT, drop_parser};
use crate::html::elements::iframe::stop_delaying_parent;
use crate::html::input::activation::has_sticky_activation;
use crate::html::window::dialogs::confirm_leaving;
use crate::html::window::proxies::forget_unused_proxies;
use crate::outside::control::News;
use crate::realm::webidl::{Interface, attribute};

pub(crate) static BEFORE_UNLOAD_EVENT: Interface = Interface::new(
    "BeforeUnloadEvent",
    &[&[attribute(
        "returnValue",
        |c| c.with(|event: &mut Event| return_value(event)),
        |c| {
            let text = c.arg(0).to_string(c.js)?;
            c.with(|event: &mut Event| event.set_field("returnValue", text.into()))
        },
    )]],
)
.extends(&EVENT);

fn return_value(event: &Event) -> JsString {
    event.field("returnValue").as_string().unwrap_or_default()
}

/// Fires `beforeunload` here and in all the iframes within. Returns whether the navigation goes on.
///
/// Deviation: as in Chromium, this is within the call that navigates.
///
/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#checking-if-unloading-is-canceled>
pub(crate) fn may_leave(scope: &mut Scope) -> bool {
    let mut is_asked_for = false;
    let was_leaving = std::mem::replace(&mut Document::of(scope).is_leaving, true);
    for navigable in Navigable::of(scope).inclusive_descendants() {
        is_asked_for |= navigable.run(scope, objects_to_leaving) == Some(true);
    }
    Document::of(scope).is_leaving = was_leaving;
    !scope.realm.is_closed() && (!is_asked_for || confirm_leaving(scope))
}

/// Deviation: Chromium tells no document that has yet to get a body.
fn objects_to_leaving(scope: &mut Scope) -> bool {
    if scope.dom().body(scope.document()).is_none() || !may_be_heard(scope, None, "beforeunload") {
        return false;
    }
    let event = new_event(scope, &BEFORE_UNLOAD_EVENT, "beforeunload", Flags::CANCELABLE, []);
    let was_leaving = std::mem::replace(&mut Document::of(scope).is_leaving, true);
    let is_canceled = !dispatch_for_document(scope, &event);
    Document::of(scope).is_leaving = was_leaving;
    let objects = is_canceled || !return_value(event.borrow().data()).is_empty();
    objects && has_sticky_activation(scope) && Sandbox::of(scope).allows(Permission::Modals)
}

/// Tells the document that it is going, and destroys its iframes.
///
/// Deviation: as in Chromium, a document hears before those within it, and is hidden after `pagehide`.
///
/// <https://html.spec.whatwg.org/multipage/document-lifecycle.html#unload-a-document>
pub(crate) fn unload_document(scope: &mut Scope, has_events: bool) {
    Document::of(scope).is_leaving = true;
    drop_parser(scope);
    if has_events && !std::mem::replace(&mut Document::of(scope).has_said_goodbye, true) {
        fire_for_document(scope, &PAGE_TRANSITION_EVENT, "pagehide", Flags::BUBBLES_AND_CANCELABLE);
        if !is_hidden(scope) {
            Document::of(scope).is_hidden_for_good = true;
            fire(scope, scope.document(), "visibilitychange", Flags::BUBBLES);
        }
        fire_for_document(scope, &EVENT, "unload", Flags::NONE);
    }
    // Another document may have begun meanwhile.
    if !scope.realm.is_closed() {
        for child in Navigable::of(scope).children() {
            destroy_navigable(scope, &child);
        }
    }
    close_worlds(scope);
}

/// Stops all that the current realm has pending. Script may still hold its window and its nodes.
///
/// <https://html.spec.whatwg.org/multipage/document-lifecycle.html#destroy-a-document>
pub(super) fn close_document(scope: &mut Scope) {
    let (document, global) = (scope.document(), scope.objects().global.clone());
    let wrapper = scope.wrap(document);
    global.borrow_mut().data_mut().keep("document", wrapper.into());
    scope.dom_mut().close_page(document);
    note_closed_window(&scope.agent, document);
    scope.agent.tracer.name_window(scope.realm.owner, None);
    close_realm(scope);
}

/// Its entries stay in the history, for when its parent comes back.
pub(crate) fn destroy_navigable(scope: &mut Scope, navigable: &Rc<Navigable>) {
    navigable.run(scope, |scope| {
        unload_document(scope, true);
        if !scope.realm.is_closed() {
            scope.tell_controller(|| News::Destroyed);
            close_document(scope);
        }
    });
    match navigable.parent() {
        Some(parent) => parent.remove_child(navigable),
        None => Tab::of(scope).windows.borrow_mut().retain(|other| !Rc::ptr_eq(other, navigable)),
    }
    forget_unused_proxies(scope);
}

/// For an iframe that has left its document.
///
/// <https://html.spec.whatwg.org/multipage/document-sequences.html#destroy-a-child-navigable>
pub(crate) fn destroy_child_navigable(scope: &mut Scope, navigable: &Rc<Navigable>) {
    destroy_navigable(scope, navigable);
    navigable.traversable.history.borrow_mut().forget(&navigable.position);
    stop_delaying_parent(scope, navigable);
    free_closed_windows_if_due(scope);
}

/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#dom-window-close>
pub(crate) fn close_window(scope: &mut Scope, window: Rc<Navigable>) {
    if window.is_the_page() {
        return scope.note_once(
            "did not close the page: as in a browser, script closes only windows that it opened",
        );
    }
    if window.container.is_some() || window.traversable.is_closing.get() {
        return;
    }
    window.clone().run(scope, |scope| {
        if Document::of(scope).is_leaving || may_leave(scope) {
            window.traversable.is_closing.set(true);
            scope.queue_task("closing of a window", TaskSource::DomManipulation, move |scope| {
                destroy_navigable(scope, &window)
            });
        }
    });
}
