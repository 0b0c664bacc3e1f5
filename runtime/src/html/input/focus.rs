//! Moving the focus. Where a listener moves it too, the steps are Chromium's: the standard leaves
//! that open.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#focus-processing-model>

use jsloop_dom::{Focus, NodeId, StartingPoint};

use super::InputState;
use super::composition::end_composition;
use super::editing::commit_edits;
use super::focus_fixup::cancel_focus_fixup;
use super::focusable::{focusable_area, is_focusable};
use super::mouse_defaults::close_list;
use super::routing::in_iframe;
use super::selection::{enter_field, select_by_script};
use super::tabbing::note_focused_radio;
use super::ui_events::FOCUS_EVENT;
use super::window_focus::{focus_this_document, has_system_focus};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with, may_be_heard};
use crate::html::editing::selecting::enter_editing_host;
use crate::html::navigation::tab::Tab;
use crate::html::rendering::animation_events::style_for_animations;
use crate::html::rendering::scrolling::scroll_into_view;
use crate::realm::webidl::{Call, ToJs};

pub(super) const FOCUS_EVENTS: [&str; 3] = ["focus", "focusin", "DOMFocusIn"];
pub(super) const BLUR_EVENTS: [&str; 3] = ["blur", "focusout", "DOMFocusOut"];

/// Its target, its type and its related target.
pub(super) type HeldEvent = (NodeId, &'static str, Option<NodeId>);

/// What happens to an element as it takes the focus, before its listeners are told.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    /// Whether the focus is drawn.
    pub(super) is_visible: bool,
    pub(super) scrolls: bool,
    pub(super) selects_all: bool,
}

/// `is_visible` is whether the focus is to be drawn, if script has said.
///
/// <https://html.spec.whatwg.org/multipage/interaction.html#focusing-steps>
pub(crate) fn focus_by_script(
    scope: &mut Scope,
    element: NodeId,
    prevents_scroll: bool,
    is_visible: Option<bool>,
) {
    let area = focusable_area(scope, element).or_else(|| {
        // Deviation: Chromium's labels pass the focus on.
        let label = Some(element).filter(|&it| scope.dom().is_one_of(it, "label"))?;
        let control = scope.dom().labeled_control(label)?;
        focusable_area(scope, control)
    });
    if area.is_some() {
        let is_visible = is_visible.unwrap_or(!scope.state::<InputState>().mouse_was_last);
        let arrival = Arrival { is_visible, scrolls: !prevents_scroll, selects_all: false };
        update_focus(scope, area, arrival);
    }
}

/// If it cannot take the focus, nothing has that, and Tab goes on from it.
pub(crate) fn focus_or_start_from(scope: &mut Scope, element: NodeId) {
    if is_focusable(scope, element) {
        return focus_by_script(scope, element, true, None);
    }
    focus(scope, None, false);
    let start = scope.dom().is_in_page(element).then_some(StartingPoint::At(element));
    scope.dom_mut().page_mut(scope.document()).input_targets.starting_point = start;
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#unfocusing-steps>
pub(crate) fn blur_by_script(scope: &mut Scope, element: NodeId) {
    let focused = scope.dom().focused(scope.document());
    if focused.is_some_and(|it| scope.dom().retarget(it, Some(element)) == element) {
        clear_focus(scope);
    }
}

pub(crate) fn clear_focus(scope: &mut Scope) {
    update_focus(scope, None, Arrival::default());
}

/// Does not scroll. The focus stays where it is if the new element cannot take it.
pub(crate) fn focus(scope: &mut Scope, new: Option<NodeId>, is_visible: bool) {
    let old = scope.dom().focused(scope.document());
    if old != new && new.is_none_or(|it| is_focusable(scope, it)) {
        update_focus(scope, new, Arrival { is_visible, ..Arrival::default() });
    }
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#focus-update-steps>
pub(super) fn update_focus(scope: &mut Scope, mut new: Option<NodeId>, arrival: Arrival) {
    if let Some(iframe) = new.filter(|&it| has_content(scope, it)) {
        return focus_iframe(scope, iframe);
    }
    let is_within_iframe =
        scope.dom().focused(scope.document()).is_some_and(|it| has_content(scope, it));
    if new.is_some() || is_within_iframe {
        focus_this_document(scope);
    }
    let old = scope.dom().focused(scope.document());
    if old == new {
        return;
    }
    cancel_focus_fixup(scope);
    if let Some(old) = old {
        new = leave(scope, old, new);
    }
    if let Some(new) = new.filter(|&it| is_in_this_document(scope, it) && is_focusable(scope, it)) {
        arrive(scope, new, old, arrival);
    }
    style_for_animations(scope);
}

fn has_content(scope: &Scope, element: NodeId) -> bool {
    scope.agent.has_several_realms()
        && scope.dom().is_one_of(element, "iframe")
        && Tab::of(scope).content_of(element).is_some()
}

fn focus_iframe(scope: &mut Scope, iframe: NodeId) {
    if scope.dom().focused(scope.document()) != Some(iframe) {
        in_iframe(scope, iframe, focus_this_document);
        FOCUS_EVENTS.into_iter().for_each(|kind| tell_of_move(scope, iframe, kind, None));
    }
}

fn is_in_this_document(scope: &Scope, element: NodeId) -> bool {
    scope.dom()[element].document == scope.document()
}

/// Returns what is to have the focus next, unless a listener has chosen for itself.
fn leave(scope: &mut Scope, old: NodeId, new: Option<NodeId>) -> Option<NodeId> {
    let document = scope.document();
    scope.dom_mut().set_focus(document, None);
    scope.dom_mut().page_mut(document).input_targets.starting_point = Some(StartingPoint::At(old));
    scope.state::<InputState>().armed = None;
    close_list(scope, old);
    end_composition(scope);
    commit_edits(scope, old);

    let unless_taken = |scope: &Scope, new: Option<NodeId>| {
        new.filter(|_| scope.dom().focused(document).is_none())
    };
    let [blur, bubbling @ ..] = BLUR_EVENTS;
    tell_of_move(scope, old, blur, new);
    let new = unless_taken(scope, new);
    for kind in bubbling {
        tell_of_move(scope, old, kind, new);
    }
    unless_taken(scope, new)
}

fn arrive(scope: &mut Scope, element: NodeId, old: Option<NodeId>, arrival: Arrival) {
    let (document, is_field) = (scope.document(), scope.dom().is_text_field(element));
    let is_host = scope.dom().is_editing_host(element);
    let is_visible = arrival.is_visible || is_field || is_host;
    scope.dom_mut().set_focus(document, Some(Focus { element, is_visible }));
    scope.dom_mut().page_mut(document).input_targets.starting_point = None;
    scope.state::<InputState>().value_before_edits = None;
    note_focused_radio(scope, element);
    if is_field {
        if arrival.selects_all && scope.dom().is_one_of(element, "input") {
            select_by_script(scope, element, (0, usize::MAX), false);
        }
        enter_field(scope, element);
    } else if is_host && !scope.state::<InputState>().is_pressing {
        enter_editing_host(scope, element);
    }
    if arrival.scrolls {
        scroll_into_view(scope, element, ["center if hidden", "center if hidden, or nearest"]);
    }
    for kind in FOCUS_EVENTS {
        if scope.dom().focused(document) != Some(element) {
            return;
        }
        tell_of_move(scope, element, kind, old);
    }
}

/// Deviation: during a few changes to the tree, Chromium holds back the focus events that bubble.
/// They then miss the former ancestors of an element that has been removed.
pub(crate) fn holding_focus_events<T>(c: &mut Call, change: impl FnOnce(&mut Call) -> T) -> T {
    if c.state::<InputState>().held_focus_events.is_some() {
        return change(c);
    }
    c.state::<InputState>().held_focus_events = Some(Vec::new());
    let result = change(c);
    let held = c.state::<InputState>().held_focus_events.take();
    fire_held_events(c, held.unwrap_or_default());
    result
}

/// Gives the focus back to a field that is being typed in. Returns the events that are to follow `input`.
pub(super) fn focus_for_typing(scope: &mut Scope, field: NodeId) -> Vec<HeldEvent> {
    scope.state::<InputState>().held_focus_events = Some(Vec::new());
    focus(scope, Some(field), true);
    scope.state::<InputState>().held_focus_events.take().unwrap_or_default()
}

pub(super) fn fire_held_events(scope: &mut Scope, held: Vec<HeldEvent>) {
    for (target, kind, related) in held {
        fire_focus_event(scope, target, kind, related);
    }
}

fn bubbles(kind: &str) -> bool {
    !matches!(kind, "focus" | "blur")
}

fn tell_of_move(scope: &mut Scope, target: NodeId, kind: &'static str, related: Option<NodeId>) {
    if !has_system_focus(scope) {
        return;
    }
    if let Some(held) = &mut scope.state::<InputState>().held_focus_events
        && bubbles(kind)
    {
        return held.push((target, kind, related));
    }
    fire_focus_event(scope, target, kind, related);
}

pub(super) fn fire_focus_event(
    scope: &mut Scope,
    target: NodeId,
    kind: &str,
    related: Option<NodeId>,
) {
    if !may_be_heard(scope, Some(target), kind) {
        return;
    }
    let fields = [
        ("relatedTarget", related.to_js(scope).unwrap_or_default()),
        ("view", scope.window().into()),
    ];
    let flags = Flags { bubbles: bubbles(kind), ..Flags::COMPOSED };
    fire_with(scope, target, &FOCUS_EVENT, kind, flags, fields);
}
