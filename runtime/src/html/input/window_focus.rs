//! Whether the window itself has the focus. Its focused element stays the same while it has not.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#system-focus>

use super::editing::commit_edits;
use super::focus::{BLUR_EVENTS, FOCUS_EVENTS, fire_focus_event};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::EVENT;
use crate::html::navigation::navigable::Navigable;
use crate::realm::webidl::{Member, method};

/// Browsers let a page neither take the focus from another window nor give it away.
///
/// <https://html.spec.whatwg.org/multipage/interaction.html#dom-window-focus>
pub(crate) const WINDOW_FOCUS: &[Member] =
    &[method("focus", 0, |c| c.ret(())), method("blur", 0, |c| c.ret(()))];

pub(crate) fn has_system_focus(scope: &Scope) -> bool {
    Navigable::of(scope).has_focus.get()
}

/// The window loses the focus after its element does, and gains it before.
pub(crate) fn set_system_focus(scope: &mut Scope, has_focus: bool) {
    if Navigable::of(scope).has_focus.replace(has_focus) == has_focus {
        return;
    }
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
