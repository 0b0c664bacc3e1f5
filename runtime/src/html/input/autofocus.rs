//! <https://html.spec.whatwg.org/multipage/interaction.html#the-autofocus-attribute>

use jsloop_dom::NodeId;

use super::InputState;
use super::focus::focus_by_script;
use super::focusable::focusable_area;
use crate::agent::Scope;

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

/// <https://html.spec.whatwg.org/multipage/interaction.html#flush-autofocus-candidates>
pub(crate) fn flush_autofocus_candidates(scope: &mut Scope) {
    let candidates = std::mem::take(&mut scope.state::<InputState>().autofocus_candidates);
    if candidates.is_empty() {
        return;
    }
    let document = scope.document();
    if scope.dom().focused(document).or(scope.dom().target(document)).is_some() {
        return end_autofocus(scope);
    }
    if let Some(area) = candidates.into_iter().find_map(|it| focusable_area(scope, it)) {
        end_autofocus(scope);
        focus_by_script(scope, area, false, None);
    }
}
