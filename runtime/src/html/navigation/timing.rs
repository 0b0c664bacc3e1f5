//! When a document reached each stage of its loading.
//!
//! <https://html.spec.whatwg.org/multipage/dom.html#document-load-timing-info>

use std::time::Duration;

use crate::agent::Scope;

#[derive(Clone, Copy)]
pub(crate) enum Milestone {
    DomInteractive,
    DomContentLoadedEventStart,
    DomContentLoadedEventEnd,
    DomComplete,
    LoadEventStart,
    LoadEventEnd,
}

#[derive(Default)]
struct LoadTiming([Option<Duration>; Milestone::LoadEventEnd as usize + 1]);

/// Only the first time counts, though `document.open` may bring another.
pub(crate) fn reach(scope: &Scope, milestone: Milestone) {
    scope.state::<LoadTiming>().0[milestone as usize].get_or_insert(scope.own_time(scope.now()));
}

pub(crate) fn time_of(scope: &Scope, milestone: Milestone) -> Option<Duration> {
    scope.state::<LoadTiming>().0[milestone as usize]
}

/// For a window that gets another document.
pub(super) fn forget_milestones(scope: &Scope) {
    *scope.state() = LoadTiming::default();
}
