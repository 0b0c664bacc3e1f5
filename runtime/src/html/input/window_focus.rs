//! Which document has the focus, and whether jsloop's own window has. The focused element stays the
//! same while that has not.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#system-focus>

use std::rc::Rc;

use jsloop_dom::{Focus, NodeId};

use super::editing::commit_edits;
use super::focus::{BLUR_EVENTS, FOCUS_EVENTS, clear_focus, fire_focus_event};
use super::routing::in_focused_document;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::EVENT;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::tab::Tab;
use crate::html::window::family::this_navigable;
use crate::realm::webidl::{Member, method};

/// Browsers let a page neither take the focus from another window nor give it away. It may move it
/// among its iframes.
///
/// <https://html.spec.whatwg.org/multipage/interaction.html#dom-window-focus>
pub(crate) const WINDOW_FOCUS: &[Member] = &[
    method("focus", 0, |c| {
        this_navigable(c).and_then(|navigable| navigable.run(c, focus_this_document));
        c.ret(())
    }),
    method("blur", 0, |c| c.ret(())),
];

pub(crate) fn has_system_focus(scope: &Scope) -> bool {
    Tab::of(scope).has_focus.get()
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#has-focus-steps>
pub(crate) fn has_focus(scope: &Scope) -> bool {
    let navigable = Navigable::of(scope);
    has_system_focus(scope) && navigable.focused().is_within(&navigable)
}

/// Takes the focus from another document of the same window. Each document around the one that has it
/// has its iframe for its focused element.
pub(super) fn focus_this_document(scope: &mut Scope) {
    let new = Navigable::of(scope);
    let old = new.focused();
    if Rc::ptr_eq(&old, &new) || scope.realm.is_closed() {
        return;
    }
    old.run(scope, clear_focus);
    set_focus_around(scope, &new.focused(), |_| None);
    new.traversable.focused.replace(Rc::downgrade(&new));
    set_focus_around(scope, &new, |element| Some(Focus { element, is_visible: false }));
    if has_system_focus(scope) {
        old.run(scope, |scope| tell_window(scope, "blur"));
        tell_window(scope, "focus");
    }
}

fn set_focus_around(scope: &Scope, navigable: &Rc<Navigable>, focus: fn(NodeId) -> Option<Focus>) {
    let mut dom = scope.dom_mut();
    for iframe in navigable.inclusive_ancestors().filter_map(|it| it.container) {
        let document = dom[iframe].document;
        dom.set_focus(document, focus(iframe));
    }
}

pub(crate) fn set_system_focus(scope: &mut Scope, has_focus: bool) {
    if Tab::of(scope).has_focus.replace(has_focus) != has_focus {
        in_focused_document(scope, |scope| tell_of_system_focus(scope, has_focus));
    }
}

/// The window loses the focus after its element does, and gains it before.
fn tell_of_system_focus(scope: &mut Scope, has_focus: bool) {
    if has_focus {
        tell_window(scope, "focus");
        tell_focused_element(scope, FOCUS_EVENTS);
    } else {
        let focused = scope.dom().focused(scope.document());
        focused.into_iter().for_each(|it| commit_edits(scope, it));
        tell_focused_element(scope, BLUR_EVENTS);
        tell_window(scope, "blur");
    }
}

fn tell_window(scope: &mut Scope, kind: &str) {
    let event = new_event(scope, &EVENT, kind, Flags::NONE, []);
    dispatch(scope, &event, scope.window());
}

fn tell_focused_element(scope: &mut Scope, kinds: [&str; 3]) {
    let Some(element) = scope.dom().focused(scope.document()) else { return };
    for kind in kinds {
        if scope.dom().focused(scope.document()) == Some(element) {
            fire_focus_event(scope, element, kind, None);
        }
    }
}
