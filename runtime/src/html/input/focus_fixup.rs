//! Taking the focus from an element that is about to be removed, or can no longer have it.
//!
//! Deviation: the standard fires no events for either. Chromium does, at the times given here.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#focus-fixup-rule>

use std::time::Duration;

use boa_engine::JsResult;
use jsloop_dom::NodeId;
use jsloop_event_loop::{ActivityId, TaskSource};

use super::InputState;
use super::focus::clear_focus;
use super::focusable::is_focusable;
use crate::agent::Scope;
use crate::realm::webidl::Call;

#[derive(Clone, Copy, Default)]
pub(super) enum Fixup {
    #[default]
    Idle,
    /// The question forces a layout, which would ask it again.
    Checking,
    Queued(ActivityId),
}

fn is_focus_misplaced(scope: &Scope) -> bool {
    scope.state::<InputState>().focus_fixup = Fixup::Checking;
    let focused = scope.dom().focused(scope.document());
    let is_misplaced = focused.is_some_and(|it| !is_focusable(scope, it));
    scope.state::<InputState>().focus_fixup = Fixup::Idle;
    is_misplaced
}

/// Called when style has been worked out, for a frame or for script.
pub(crate) fn queue_focus_fixup(scope: &Scope) {
    if !matches!(scope.state::<InputState>().focus_fixup, Fixup::Idle) {
        return;
    }
    let fixup = match is_focus_misplaced(scope) {
        true => {
            let source = TaskSource::DomManipulation;
            Fixup::Queued(scope.queue_task_after(
                Duration::ZERO,
                "focus fixup",
                source,
                fix_up_focus,
            ))
        }
        false => Fixup::Idle,
    };
    scope.state::<InputState>().focus_fixup = fixup;
}

fn fix_up_focus(scope: &mut Scope) {
    if is_focus_misplaced(scope) {
        clear_focus(scope);
    }
}

/// Called when the focus moves.
pub(super) fn cancel_focus_fixup(scope: &Scope) {
    let fixup = std::mem::take(&mut scope.state::<InputState>().focus_fixup);
    if let Fixup::Queued(task) = fixup {
        scope.events().cancel_task(task);
    }
}

/// Called when `hidden`, `tabindex`, `contenteditable` or a link's `href` changes. These do not wait
/// for style.
pub(crate) fn focus_attribute_changed(scope: &mut Scope, element: NodeId, name: &str) {
    if scope.dom().focused(scope.document()) != Some(element) {
        return;
    }
    let loses_focus = match name {
        "hidden" => scope.dom().has_attribute(element, name),
        "href" => return queue_focus_fixup(scope),
        _ => !scope.dom().supports_focus(element),
    };
    if loses_focus {
        clear_focus(scope);
    }
}

/// For a member that is about to remove the node. It throws if a listener has moved the node.
pub(crate) fn blur_before_removal(c: &mut Call, node: NodeId) -> JsResult<()> {
    let parent = c.dom()[node].parent;
    if parent.is_none() || !c.dom().has_focus_within(node) {
        return Ok(());
    }
    c.in_realm_of(node, clear_focus);
    if c.dom()[node].parent == parent {
        return Ok(());
    }
    let problem = "The node to be removed is no longer a child of this node. \
        Perhaps it was moved in a 'blur' event handler?";
    let message = format!("{}{problem}", c.preamble());
    Err(c.dom_exception("NotFoundError", message))
}

/// For a member that is about to move the node, unless it is going to refuse.
pub(crate) fn blur_before_insertion(
    c: &mut Call,
    node: NodeId,
    parent: NodeId,
    child: Option<NodeId>,
) -> JsResult<()> {
    let moves_focus = c.dom().has_focus_within(node) && c.dom().may_insert(node, parent, child);
    if moves_focus { blur_before_removal(c, node) } else { Ok(()) }
}

/// For a member that is about to replace all of the node's children.
pub(crate) fn blur_before_emptying(scope: &mut Scope, parent: NodeId) {
    let is_within_child = {
        let dom = scope.dom();
        let focused = dom.focused(dom[parent].document);
        let mut around = focused.into_iter().flat_map(|it| dom.shadow_including_ancestors(it));
        around.any(|it| dom[it].parent == Some(parent))
    };
    if is_within_child {
        scope.in_realm_of(parent, clear_focus);
    }
}
