//! <https://html.spec.whatwg.org/multipage/interaction.html#focus-processing-model>

use boa_engine::JsString;
use jsloop_dom::{Focus, NodeId};

use super::InputState;
use super::aiming::for_input;
use super::editing::commit_edits;
use super::mouse_defaults::close_list;
use super::ui_events::FOCUS_EVENT;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::html::rendering::geometry::metrics;
use crate::html::rendering::scrolling::scroll_into_view;
use crate::realm::webidl::ToJs;

pub(crate) fn is_focusable(scope: &Scope, element: NodeId) -> bool {
    let may_be = scope.dom().tab_index(element).is_some() && !is_inert(scope, element);
    may_be && for_input(scope, || metrics(scope, element)).is_some_and(|it| it.is_visible)
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#inert>
fn is_inert(scope: &Scope, element: NodeId) -> bool {
    let dom = scope.dom();
    let modal = dom.modal_dialogs(scope.document()).last();
    let decides = |it: &NodeId| dom.has_attribute(*it, "inert") || Some(*it) == modal;
    let nearest = dom.composed_ancestors(element).find(decides);
    nearest.map_or(modal.is_some(), |it| dom.has_attribute(it, "inert"))
}

/// `is_visible` is whether the focus is to be drawn, if script has said.
pub(crate) fn focus_by_script(
    scope: &mut Scope,
    element: NodeId,
    prevents_scroll: bool,
    is_visible: Option<bool>,
) {
    if is_focusable(scope, element) {
        let is_visible = is_visible.unwrap_or(!scope.state::<InputState>().mouse_was_last);
        focus(scope, Some(element), is_visible);
        if !prevents_scroll {
            scroll_into_view(scope, element, ["center if needed"; 2]);
        }
    }
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#focus-update-steps>
pub(crate) fn focus(scope: &mut Scope, new: Option<NodeId>, is_visible: bool) {
    let old = scope.dom().focused(scope.document());
    if old == new {
        return;
    }
    if let Some(old) = old {
        scope.dom_mut().set_focus(scope.document(), None);
        commit_edits(scope, old);
        close_list(scope, old);
        fire_focus_events(scope, old, ["blur", "focusout"], new);
    }
    // A listener may have moved the focus itself.
    let Some(element) = new.filter(|&it| {
        scope.dom().focused(scope.document()).is_none() && scope.dom().is_in_page(it)
    }) else {
        return;
    };
    let is_visible = is_visible || scope.dom().is_text_field(element);
    scope.dom_mut().set_focus(scope.document(), Some(Focus { element, is_visible }));
    scope.state::<InputState>().value_before_edits = None;
    fire_focus_events(scope, element, ["focus", "focusin"], old);
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#focus-fixup-rule>
pub(crate) fn fix_up_focus(scope: &mut Scope) {
    let focused = scope.dom().focused(scope.document());
    if focused.is_some_and(|it| !is_focusable(scope, it)) {
        focus(scope, None, false);
    }
}

/// Takes the element that had the focus, and its ancestors until it was removed.
///
/// Deviation: the standard fires nothing. Chromium does, though just before the removal.
pub(crate) fn blur_removed(scope: &mut Scope, path: Vec<NodeId>) {
    let Some(&element) = path.first() else { return };
    if hears_of_removal(scope, &path) {
        scope.note_once("a focused element was removed: its listeners hear of the blur just after that, and in Chromium just before");
    }
    let outer = std::mem::replace(&mut scope.state::<InputState>().former_path, path);
    commit_edits(scope, element);
    fire_focus_events(scope, element, ["blur", "focusout"], None);
    scope.state::<InputState>().former_path = outer;
}

/// Whether the part of a path that has left the page listens for the loss of the focus.
fn hears_of_removal(scope: &mut Scope, path: &[NodeId]) -> bool {
    let is_edited = scope.state::<InputState>().value_before_edits.is_some();
    let is_fired = |kind: &JsString| {
        *kind == "blur" || *kind == "focusout" || (is_edited && *kind == "change")
    };
    let removed: Vec<_> = path.iter().copied().filter(|&it| !scope.dom()[it].connected).collect();
    removed.into_iter().any(|node| {
        let wrapper = scope.wrap(node);
        scope.target_of(wrapper).is_some_and(|target| {
            target.borrow().data().listeners.iter().any(|it| is_fired(&it.kind))
        })
    })
}

fn fire_focus_events(scope: &mut Scope, target: NodeId, kinds: [&str; 2], related: Option<NodeId>) {
    for (kind, bubbles) in kinds.into_iter().zip([false, true]) {
        let fields = [
            ("relatedTarget", related.to_js(scope).unwrap_or_default()),
            ("view", scope.window().into()),
        ];
        fire_with(scope, target, &FOCUS_EVENT, kind, Flags { bubbles, ..Flags::COMPOSED }, fields);
    }
}

/// Past either end the focus leaves the page's elements.
pub(crate) fn move_focus(scope: &mut Scope, is_backward: bool) {
    let (mut order, current) =
        (scope.dom().tab_order(scope.document()), scope.dom().focused(scope.document()));
    if is_backward {
        order.reverse();
    }
    let is_passed = |it: &NodeId| {
        current.is_some_and(|current| scope.dom().tree_order(*it, current).is_lt() != is_backward)
    };
    let start = order
        .iter()
        .position(|&it| Some(it) == current)
        .map_or_else(|| order.iter().take_while(|it| is_passed(it)).count(), |it| it + 1);
    let group = current.map(|it| scope.dom().radio_group(it)).unwrap_or_default();
    let next =
        order[start..].iter().copied().find(|&it| !group.contains(&it) && is_focusable(scope, it));
    if let Some(next) = next {
        if scope.dom().is_one_of(next, "input") {
            let length = scope.dom().raw_value(next).encode_utf16().count();
            scope.dom_mut().update_control(next, |it| it.selection = (0, length));
        }
        scroll_into_view(scope, next, ["center if needed"; 2]);
    }
    focus(scope, next, true);
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#flush-autofocus-candidates>
pub(crate) fn flush_autofocus_candidates(scope: &mut Scope) {
    let candidates = std::mem::take(&mut scope.state::<InputState>().autofocus_candidates);
    if let Some(first) = candidates
        .into_iter()
        .find(|&it| scope.dom().focused(scope.document()).is_none() && is_focusable(scope, it))
    {
        focus_by_script(scope, first, false, None);
    }
}
