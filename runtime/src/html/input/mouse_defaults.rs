//! What pressing and dragging do unless a listener prevents it.

use jsloop_dom::{NodeId, StartingPoint};
use jsloop_render::canvas::Point;

use super::InputState;
use super::Keyboard;
use super::aiming::for_input;
use super::editing::{select_paragraph, select_word};
use super::focus::focus;
use super::focusable::{focusable_area, is_click_focusable};
use super::mouse::input_targets;
use super::selection::{can_start_selection, select_for_user};
use super::window_focus::focus_this_document;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::html::forms::activation::announce_change;
use crate::html::rendering::geometry::metrics;
use crate::html::rendering::update::laid_out;
use crate::outside::remote::Button;

/// The radius of a range's thumb, whose centre stays this far from either end.
const THUMB: f64 = 8.0;

/// A control that follows the pointer until the button comes up, with its value at the start.
pub(crate) struct Drag(NodeId, String);

impl Drag {
    pub(super) fn control(&self) -> NodeId {
        self.0
    }
}

/// What a press on the target gives the focus to.
fn clicked_area(scope: &Scope, target: NodeId) -> Option<NodeId> {
    let focused =
        scope.dom().focused(scope.document()).filter(|&it| !scope.dom().is_disabled_control(it));
    let ancestors: Vec<_> = scope.dom().composed_ancestors(target).collect();
    ancestors.into_iter().find_map(|it| {
        if scope.dom().delegates_focus(it) {
            return focusable_area(scope, it);
        }
        (Some(it) == focused || is_click_focusable(scope, it)).then_some(it)
    })
}

pub(crate) fn press_default(
    scope: &mut Scope,
    button: Button,
    point: Point,
    count: u32,
) -> Option<Drag> {
    let target = input_targets(scope).under_mouse.element?;
    let area = clicked_area(scope, target);
    let is_pressed = |&it: &NodeId| button == Button::Main && scope.dom().contains(it, target);
    let control = area.filter(is_pressed);
    let drag = control.map(|it| Drag(it, scope.dom().value(it)));
    // A range moves before it takes the focus, and a caret is placed after.
    let is_range = control.is_some_and(|it| scope.dom().input_type(it) == "range");
    drag.iter().filter(|_| is_range).for_each(|drag| drag_to(scope, drag, point, true));
    focus_this_document(scope);
    scope.state::<InputState>().is_pressing = true;
    focus(scope, area, false);
    scope.state::<InputState>().is_pressing = false;
    if area.is_none() && scope.dom().focused(scope.document()).is_none() {
        let start = scope.dom().is_in_page(target).then_some(StartingPoint::At(target));
        input_targets(scope).starting_point = start;
    }
    let is_in_field =
        scope.dom().focused(scope.document()).is_some_and(|it| scope.dom().is_text_field(it));
    if !is_in_field && scope.dom().is_in_page(target) && can_start_selection(scope, target) {
        let selection = &mut scope.state::<InputState>().selection;
        (selection.exists, selection.field) = (true, None);
    }
    let control = control.filter(|&it| scope.dom().focused(scope.document()) == Some(it))?;
    drag.iter().filter(|_| !is_range).for_each(|drag| drag_to(scope, drag, point, true));
    if scope.dom().is_one_of(control, "select") {
        press_select(scope, control, target);
    }
    if count > 1 && scope.dom().is_text_field(control) {
        let (_, caret) = scope.dom().control(control).selection;
        let select = if count == 2 { select_word } else { select_paragraph };
        select(scope, control, caret);
        return None;
    }
    drag
}

pub(crate) fn drag_to(scope: &mut Scope, Drag(control, _): &Drag, point: Point, is_start: bool) {
    let Some(metrics) = for_input(scope, || metrics(scope, *control)) else { return };
    let Some(point) = metrics.transform.point_seen_at(point) else { return };
    let within = point - metrics.content_box.origin().to_vec2();
    if scope.dom().is_text_field(*control) {
        let length = scope.dom().raw_value(*control).encode_utf16().count();
        let caret = laid_out(scope).caret_at(*control, within).unwrap_or(length).min(length);
        let keeps_anchor = !is_start || scope.shared::<Keyboard>().modifiers.shift;
        let anchor = if keeps_anchor { scope.dom().control(*control).selection.0 } else { caret };
        select_for_user(scope, *control, (anchor, caret));
    } else if scope.dom().input_type(*control) == "range" {
        let (before, (least, most)) = (scope.dom().value(*control), scope.dom().bounds(*control));
        let share = (within.x - THUMB) / (metrics.content_box.width() - 2.0 * THUMB).max(1.0);
        scope.dom_mut().set_value(*control, &(least + share * (most - least)).to_string());
        if scope.dom().value(*control) != before {
            fire(scope, *control, "input", Flags::COMPOSED);
        }
    }
}

pub(crate) fn end_drag(scope: &mut Scope, Drag(control, before): Drag) {
    if scope.dom().input_type(control) == "range" && scope.dom().value(control) != before {
        fire(scope, control, "change", Flags::BUBBLES);
    }
}

fn press_select(scope: &mut Scope, select: NodeId, target: NodeId) {
    toggle_list(scope, select);
    if scope.dom().select_of(target) != Some(select) || scope.dom().is_disabled_control(target) {
        return;
    }
    let modifiers = scope.shared::<Keyboard>().modifiers;
    if scope.dom().has_attribute(select, "multiple") && (modifiers.control || modifiers.meta) {
        scope.mutate(|dom| dom.set_checked(target, !dom.is_checked(target)));
        return announce_change(scope, select);
    }
    choose_for_user(scope, select, target);
}

pub(crate) fn choose_for_user(scope: &mut Scope, select: NodeId, option: NodeId) {
    if scope.dom().selected_options(select) != [option] {
        scope.dom_mut().choose_option(select, Some(option));
        announce_change(scope, select);
    }
}

/// Chromium's list is a window of its own, which a driver neither sees nor hits. Ours would be in the way.
pub(crate) fn toggle_list(scope: &Scope, select: NodeId) {
    if !scope.dom().is_list_box(select) && !scope.is_controlled() {
        scope.dom_mut().update_control(select, |it| it.is_open = !it.is_open);
    }
}

pub(crate) fn close_list(scope: &Scope, element: NodeId) {
    if scope.dom().is_one_of(element, "select") && scope.dom().control(element).is_open {
        toggle_list(scope, element);
    }
}
