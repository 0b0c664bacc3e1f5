//! What a form is in the middle of, and must not begin again when a listener asks.

use jsloop_dom::NodeId;

use crate::agent::Scope;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    FiringSubmissionEvents,
    /// From the end of those events until the navigation is planned.
    Sending,
    ConstructingEntryList,
    Resetting,
}

/// The innermost is last.
#[derive(Default)]
struct Phases(Vec<(NodeId, Phase)>);

pub(super) fn is_in_phase(scope: &Scope, form: NodeId, phase: Phase) -> bool {
    scope.shared::<Phases>().0.contains(&(form, phase))
}

/// `None` if the form is in that phase already.
pub(super) fn in_phase<T>(
    scope: &mut Scope,
    form: NodeId,
    phase: Phase,
    steps: impl FnOnce(&mut Scope) -> T,
) -> Option<T> {
    if is_in_phase(scope, form, phase) {
        return None;
    }
    scope.shared::<Phases>().0.push((form, phase));
    let result = steps(scope);
    scope.shared::<Phases>().0.pop();
    Some(result)
}
