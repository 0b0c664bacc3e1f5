//! <https://html.spec.whatwg.org/multipage/interaction.html#the-autofocus-attribute>

use jsloop_dom::NodeId;

use super::InputState;
use super::focus::focus_by_script;
use super::focusable::focusable_area;
use crate::agent::Scope;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::sandbox::{Permission, Sandbox};

pub(crate) fn add_autofocus_candidate(scope: &Scope, element: NodeId) {
    let mut state = scope.state::<InputState>();
    if !state.is_autofocus_processed && scope.dom().is_in_page(element) {
        state.autofocus_candidates.retain(|&it| it != element);
        state.autofocus_candidates.push(element);
    }
}

/// A document has the focus placed for it only once.
pub(crate) fn end_autofocus(scope: &Scope) {
    let mut state = scope.state::<InputState>();
    state.autofocus_candidates.clear();
    state.is_autofocus_processed = true;
}

/// An iframe may only if it is of the page's origin, and nothing else has the focus.
fn may_take_focus(scope: &Scope) -> bool {
    let top = Navigable::of(scope).top().realm();
    Sandbox::of(scope).allows(Permission::Scripts)
        && top.is_some_and(|top| {
            let is_taken =
                top.document().and_then(|document| scope.dom().focused(document)).is_some();
            top.access().origin == scope.realm.access().origin && !is_taken
        })
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#flush-autofocus-candidates>
pub(crate) fn flush_autofocus_candidates(scope: &mut Scope) {
    let candidates = std::mem::take(&mut scope.state::<InputState>().autofocus_candidates);
    if candidates.is_empty() {
        return;
    }
    let document = scope.document();
    if scope.dom().focused(document).or(scope.dom().target(document)).is_some()
        || !may_take_focus(scope)
    {
        return end_autofocus(scope);
    }
    if let Some(area) = candidates.into_iter().find_map(|it| focusable_area(scope, it)) {
        end_autofocus(scope);
        focus_by_script(scope, area, false, None);
    }
}
