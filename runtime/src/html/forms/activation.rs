//! What a click does.
//!
//! <https://dom.spec.whatwg.org/#eventtarget-activation-behavior>

use boa_engine::JsObject;
use jsloop_dom::{Dom, NodeId};

use super::submission::{reset_form, submit_form};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::dom::event::Event;
use crate::html::input::focus::focus;
use crate::html::input::mouse::synthetic_click;
use crate::html::input::ui_events::MOUSE_EVENT;
use crate::html::navigation::history::navigate;
use crate::realm::urls::resolve_url;

/// A checkbox's or a radio button's state from before the click.
pub(crate) struct Undo {
    was_checked: bool,
    was_indeterminate: bool,
    checked_in_group: Option<NodeId>,
}

fn is_activatable(dom: &Dom, node: NodeId) -> bool {
    dom.is_one_of(node, "button input label select summary textarea")
        || (dom.is_one_of(node, "a area") && dom.has_attribute(node, "href"))
}

pub(crate) fn activation_target(
    scope: &Scope,
    event: &JsObject<Event>,
    path: &[NodeId],
) -> Option<NodeId> {
    let event = event.borrow();
    let is_click = event.data().kind == "click" && event.data().interface.inherits(&MOUSE_EVENT);
    let reach = if event.data().state.flags.bubbles { path.len() } else { 1 };
    path.iter()
        .copied()
        .take(reach)
        .take_while(|_| is_click)
        .find(|&it| is_activatable(&scope.dom(), it))
}

/// Listeners see the new state already.
pub(crate) fn before_activation(scope: &mut Scope, element: NodeId) -> Undo {
    let mut dom = scope.dom_mut();
    let checked_in_group = dom.radio_group(element).into_iter().find(|&it| dom.is_checked(it));
    let undo = Undo {
        was_checked: dom.is_checked(element),
        was_indeterminate: dom.control(element).indeterminate,
        checked_in_group,
    };
    if dom.is_checkable(element) {
        let checked = dom.input_type(element) == "radio" || !undo.was_checked;
        dom.set_checked(element, checked);
        dom.update_control(element, |it| it.indeterminate = false);
    }
    undo
}

pub(crate) fn after_activation(
    scope: &mut Scope,
    element: NodeId,
    target: NodeId,
    undo: Undo,
    event: &JsObject<Event>,
) {
    let state = event.borrow().data().state;
    let (kind, form) = (scope.dom().input_type(element), scope.dom().form_owner(element));
    let has_changed =
        scope.dom()[element].connected && scope.dom().is_checked(element) != undo.was_checked;
    match (kind, form) {
        ("checkbox" | "radio", _) if state.canceled => scope.mutate(|dom| {
            dom.set_checked(element, undo.was_checked);
            undo.checked_in_group.into_iter().for_each(|it| dom.set_checked(it, true));
            dom.update_control(element, |it| it.indeterminate = undo.was_indeterminate);
        }),
        ("checkbox" | "radio", _) if has_changed => announce_change(scope, element),
        _ if state.canceled || scope.dom().is_disabled_control(element) => {}
        ("submit" | "image", Some(form)) => submit_form(scope, form, Some(element)),
        ("reset", Some(form)) => reset_form(scope, form),
        ("", _) => activate_other(scope, element, target, state.trusted),
        _ => {}
    }
}

fn activate_other(scope: &mut Scope, element: NodeId, target: NodeId, is_trusted: bool) {
    let parent = scope.dom()[element].parent;
    if scope.dom().is_one_of(element, "label") {
        let control =
            scope.dom().labeled_control(element).filter(|&it| !scope.dom().contains(it, target));
        let Some(control) = control else { return };
        if is_trusted {
            focus(scope, Some(control), false);
        }
        synthetic_click(scope, control, is_trusted);
    } else if let Some(details) = parent.filter(|&it| {
        scope.dom().is_one_of(element, "summary") && scope.dom().is_one_of(it, "details")
    }) {
        scope.mutate(|dom| {
            dom.set_attribute(
                details,
                "open",
                (!dom.has_attribute(details, "open")).then(String::new),
            )
        });
    } else if let Some(url) = hyperlink_of(scope, element) {
        if scope.dom().has_attribute(element, "download") {
            return scope.note_once("did not download a link: jsloop writes no files for a page");
        }
        navigate(scope, url, false);
    }
}

pub(crate) fn hyperlink_of(scope: &Scope, element: NodeId) -> Option<url::Url> {
    resolve_url(scope, scope.dom().attribute(element, "href")?).ok()
}

/// For a change that the user made in one go.
pub(crate) fn announce_change(scope: &mut Scope, control: NodeId) {
    fire(scope, control, "input", Flags::COMPOSED);
    fire(scope, control, "change", Flags::BUBBLES);
}
