//! What a click does.
//!
//! <https://dom.spec.whatwg.org/#eventtarget-activation-behavior>

use boa_engine::JsObject;
use jsloop_dom::{Dom, NodeId, local_name};

use super::entry_list::SelectedCoordinate;
use super::submission::{reset_form, submit_form};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::dom::event::Event;
use crate::html::control::ask_for_files;
use crate::html::elements::invokers::{activate_invoker, invoked_element};
use crate::html::input::focus::focus;
use crate::html::input::focusable::is_focusable;
use crate::html::input::mouse::synthetic_click;
use crate::html::input::ui_events::MOUSE_EVENT;
use crate::html::navigation::navigate::{HistoryBehavior, Navigation};
use crate::html::navigation::targets::navigate_target;
use crate::html::rendering::geometry::metrics;
use crate::realm::urls::resolve_url;

/// A checkbox's or a radio button's state from before the click.
pub(crate) struct Undo {
    was_checked: bool,
    was_indeterminate: bool,
    checked_in_group: Option<NodeId>,
}

/// <https://html.spec.whatwg.org/multipage/dom.html#interactive-content>
fn is_interactive(dom: &Dom, node: NodeId) -> bool {
    dom.is_one_of(node, "button details embed iframe label select textarea")
        || (dom.is_one_of(node, "input") && dom.input_type(node) != "hidden")
        || (dom.is_one_of(node, "a") && dom.has_attribute(node, "href"))
        || (dom.is_one_of(node, "audio video") && dom.has_attribute(node, "controls"))
        || (dom.is_one_of(node, "img") && dom.has_attribute(node, "usemap"))
}

/// `below` is the way that the click has come. Deviation: as in Chromium, a control that has nothing
/// to do leaves the click to a link or a button around it.
fn is_activatable(scope: &Scope, node: NodeId, below: &[NodeId]) -> bool {
    let dom = &*scope.dom();
    let is_claimed = || below.iter().any(|&it| is_interactive(dom, it));
    match dom.input_type(node) {
        "checkbox" | "radio" => true,
        "file" => scope.is_controlled(),
        "image" | "reset" | "submit" if dom.form_owner(node).is_some() => true,
        "button" | "image" | "reset" | "submit" => invoked_element(scope, node).is_some(),
        _ if dom.is(node, &local_name!("label")) => {
            !is_claimed() && dom.labeled_control(node).is_some_and(|it| !below.contains(&it))
        }
        _ if dom.is(node, &local_name!("summary")) => !is_claimed(),
        _ => {
            dom.has_attribute(node, "href")
                && dom.is_one_of(node, "a area")
                && !dom.is_editable_content(node)
        }
    }
}

/// With Control or Shift, or with the middle button.
fn asks_for_new_window(event: &Event) -> bool {
    let has_modifier =
        || event.field("ctrlKey").to_boolean() || event.field("shiftKey").to_boolean();
    event.state.trusted
        && match event.field("button").as_i32() {
            Some(0) => has_modifier(),
            button => button == Some(1),
        }
}

pub(crate) fn activation_target(
    scope: &Scope,
    event: &JsObject<Event>,
    path: &[NodeId],
) -> Option<NodeId> {
    let event = event.borrow();
    let is_click = event.data().kind == "click" && event.data().interface.inherits(&MOUSE_EVENT);
    if event.data().kind == "auxclick" && asks_for_new_window(event.data()) {
        return path.iter().copied().find(|&it| scope.dom().is_link(it));
    }
    let reach = if event.data().state.flags.bubbles { path.len() } else { 1 };
    let mut places = (0..reach.min(path.len())).take_while(|_| is_click);
    places.find(|&at| is_activatable(scope, path[at], &path[..at])).map(|at| path[at])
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
    undo: Option<Undo>,
    event: &JsObject<Event>,
) {
    let state = event.borrow().data().state;
    let (kind, form) = (scope.dom().input_type(element), scope.dom().form_owner(element));
    match (kind, form) {
        ("checkbox" | "radio", _) => {
            undo.into_iter().for_each(|undo| settle_check(scope, element, undo, state.canceled))
        }
        _ if state.canceled || scope.dom().is_disabled_control(element) => {}
        ("submit", Some(form)) => submit_form(scope, form, Some(element)),
        ("image", Some(form)) => {
            let coordinate = clicked_point(scope, element, event);
            scope.state::<SelectedCoordinate>().0 = coordinate.map(|point| (element, point));
            submit_form(scope, form, Some(element));
        }
        ("reset", Some(form)) => reset_form(scope, form),
        ("file", _) => ask_for_files(scope, element),
        ("", _) => activate_other(scope, element, target, event),
        _ => activate_invoker(scope, element, target),
    }
}

fn settle_check(scope: &mut Scope, element: NodeId, undo: Undo, is_canceled: bool) {
    if is_canceled {
        return scope.mutate(|dom| {
            dom.set_checked(element, undo.was_checked);
            let earlier = undo.checked_in_group.filter(|it| dom.radio_group(element).contains(it));
            earlier.into_iter().for_each(|radio| dom.set_checked(radio, true));
            dom.update_control(element, |it| it.indeterminate = undo.was_indeterminate);
        });
    }
    let has_changed = scope.dom().input_type(element) == "checkbox"
        || scope.dom().is_checked(element) != undo.was_checked;
    if has_changed && scope.dom()[element].connected {
        announce_change(scope, element);
    }
}

/// From the element's corner. `None` if no pointer made the click.
fn clicked_point(scope: &Scope, element: NodeId, event: &JsObject<Event>) -> Option<[i32; 2]> {
    let number = |name| event.borrow().data().field(name).as_number();
    number("detail").filter(|count| *count > 0.0)?;
    let bounds = metrics(scope, element)?.bounds();
    Some([
        (number("clientX")? - bounds.x0).round() as i32,
        (number("clientY")? - bounds.y0).round() as i32,
    ])
}

fn activate_other(scope: &mut Scope, element: NodeId, target: NodeId, event: &JsObject<Event>) {
    let is_trusted = event.borrow().data().state.trusted;
    let parent = scope.dom()[element].parent;
    if scope.dom().is_one_of(element, "label") {
        let control =
            scope.dom().labeled_control(element).filter(|&it| !scope.dom().contains(it, target));
        let Some(control) = control else { return };
        if is_focusable(scope, control) {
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
        let forced = asks_for_new_window(event.borrow().data()).then_some("_blank");
        let target = forced.or(scope.dom().attribute(element, "target")).map(Into::into);
        if scope.dom()[element].document == scope.document() {
            navigate_target(scope, element, target, Navigation::to(url, HistoryBehavior::Push));
        }
    }
}

pub(crate) fn hyperlink_of(scope: &Scope, element: NodeId) -> Option<url::Url> {
    resolve_url(scope, scope.dom().attribute(element, "href")?).ok()
}

/// For a change that the user made in one go.
pub(crate) fn announce_change(scope: &mut Scope, control: NodeId) {
    fire(scope, control, "input", Flags::COMPOSED);
    scope.dom_mut().set_user_validity(control, true);
    fire(scope, control, "change", Flags::BUBBLES);
}
