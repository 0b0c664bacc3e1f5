//! The `select` and `selectionchange` events of text fields, and the second of them for a document too.
//!
//! <https://w3c.github.io/selection-api/#selectionchange-event>

use std::time::Duration;

use boa_engine::JsString;
use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;

use super::InputState;
use super::aiming::for_input;
use super::focusable::is_shown;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::html::rendering::animation_events::fire_in_next_frame;
use crate::html::rendering::update::{Rendering, laid_out};

#[derive(Default)]
pub(crate) struct SelectionState {
    /// The field that the page's selection is in. It stays there when a button takes the focus.
    pub(crate) field: Option<NodeId>,
    /// Whether the page has a selection, which may be a mere caret. Nothing takes it away again.
    pub(crate) exists: bool,
    /// Whether the page's selection is a range, once script has set that of the field without moving it.
    is_range: Option<bool>,
    /// The targets that have a `selectionchange` event coming.
    scheduled: Vec<NodeId>,
    /// Until the page listens for the event no task is queued, so that it pays nothing.
    is_heard: bool,
    /// When the task began whose changes are waiting for a first listener.
    unheard_since: Duration,
}

impl SelectionState {
    pub(super) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        self.scheduled.iter().copied().chain(self.field)
    }

    pub(crate) fn schedule_change(&mut self, scope: &Scope, target: NodeId) {
        if !self.is_heard {
            self.forget_earlier_tasks(scope.agent.task_started.get());
        }
        if !self.scheduled.contains(&target) {
            self.scheduled.push(target);
            if self.is_heard {
                queue_selectionchange(scope, target);
            }
        }
    }

    fn forget_earlier_tasks(&mut self, task_started: Duration) {
        if std::mem::replace(&mut self.unheard_since, task_started) != task_started {
            self.scheduled.clear();
        }
    }
}

/// Called for each listener that is added to anything.
pub(crate) fn note_selection_listener(scope: &Scope, kind: &JsString) {
    if *kind != "selectionchange" {
        return;
    }
    let state = &mut scope.state::<InputState>().selection;
    if !std::mem::replace(&mut state.is_heard, true) {
        state.forget_earlier_tasks(scope.agent.task_started.get());
        state.scheduled.iter().for_each(|&target| queue_selectionchange(scope, target));
    }
}

/// <https://w3c.github.io/selection-api/#scheduling-selectionhange-event>
pub(crate) fn schedule_selectionchange(scope: &Scope, field: NodeId) {
    let dom = scope.dom();
    let target = if dom.is_in_shadow_tree(field) { dom[field].document } else { field };
    scope.state::<InputState>().selection.schedule_change(scope, target);
}

fn queue_selectionchange(scope: &Scope, target: NodeId) {
    scope.queue_task("`selectionchange` event", TaskSource::DomManipulation, move |scope| {
        scope.state::<InputState>().selection.scheduled.retain(|&it| it != target);
        let bubbles = scope.dom().is_element(target);
        fire(scope, target, "selectionchange", Flags { bubbles, ..Flags::NONE });
    });
}

/// Whether a press on the element puts the page's selection there.
pub(super) fn can_start_selection(scope: &Scope, element: NodeId) -> bool {
    let is_in_control = {
        let dom = scope.dom();
        let mut around = dom.composed_ancestors(element);
        around.any(|it| {
            dom.is_one_of(it, "button input select")
                || (dom.is_link(it) && !dom.is_editable_content(it))
        })
    };
    let user_select = || laid_out(scope).resolved_value(element, "", "user-select");
    !is_in_control && for_input(scope, user_select) != "none"
}

/// Called when the field takes the focus.
pub(super) fn enter_field(scope: &Scope, field: NodeId) {
    scope.state::<InputState>().selection.is_range = None;
    scope.state::<InputState>().selection.exists = true;
    let before = scope.state::<InputState>().selection.field.replace(field);
    if before != Some(field) {
        let old = scope.dom_mut().page_mut(scope.document()).selection.take();
        Rendering::of(scope).has_moved |= old.is_some();
        schedule_selectionchange(scope, field);
    }
}

/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#set-the-selection-range>
pub(crate) fn select_by_script(
    scope: &mut Scope,
    field: NodeId,
    range: (usize, usize),
    is_backward: bool,
) {
    if scope.dom().focused(scope.document()) != Some(field) {
        let state = &mut scope.state::<InputState>().selection;
        if state.field == Some(field) {
            state.is_range.get_or_insert(has_range(scope, field));
        }
    }
    if scope.mutate(|dom| dom.set_selection_range(field, range, is_backward)) {
        fire_in_next_frame(scope, field, "select", Flags::BUBBLES);
    }
}

/// Takes where the selection begins, and where the caret is.
pub(super) fn select_for_user(scope: &mut Scope, field: NodeId, (anchor, caret): (usize, usize)) {
    let range = (anchor.min(caret), anchor.max(caret));
    scope.mutate(|dom| dom.set_selection_range(field, range, caret < anchor));
}

/// Called when the user may have finished selecting.
pub(super) fn announce_selection(scope: &mut Scope) {
    let Some(field) = scope.state::<InputState>().selection.field else { return };
    let is_range = scope.state::<InputState>().selection.is_range;
    if is_range.unwrap_or(has_range(scope, field)) && is_shown(scope, field) {
        fire(scope, field, "select", Flags::BUBBLES);
    }
}

fn has_range(scope: &Scope, field: NodeId) -> bool {
    let (start, end) = scope.dom().selection_range(field);
    start != end
}
