//! Whether the user has acted on a document.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#tracking-user-activation>

use std::time::Duration;

use super::close_requests::earn_close_watcher;
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::navigation::navigable::Navigable;

/// Chromium's.
const TRANSIENT_DURATION: Duration = Duration::from_secs(5);

/// <https://html.spec.whatwg.org/multipage/interaction.html#activation-notification>
pub(crate) fn note_user_activation(scope: &mut Scope) {
    earn_close_watcher(scope);
    let (own, origin) = (Navigable::of(scope), Some(scope.realm.access().origin.clone()));
    let within = own.inclusive_descendants().into_iter().filter(|it| it.origin() == origin);
    for navigable in own.inclusive_ancestors().skip(1).chain(within) {
        navigable.run(scope, |scope| Document::of(scope).last_activation = Some(scope.now()));
    }
}

pub(crate) fn has_sticky_activation(scope: &Scope) -> bool {
    Document::of(scope).last_activation.is_some()
}

pub(crate) fn has_transient_activation(scope: &Scope) -> bool {
    Document::of(scope).last_activation.is_some_and(|time| scope.now() < time + TRANSIENT_DURATION)
}
