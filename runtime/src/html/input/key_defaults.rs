//! What a key does unless a listener prevents it.

use jsloop_dom::{Dom, NodeId};
use jsloop_render::canvas::Vec2;

use super::InputState;
use super::Keyboard;
use super::clipboard::{copy, paste};
use super::close_requests::process_close_watchers;
use super::dragging::release_drag;
use super::editing::{break_line, clear_search, edit_by_key, step_number, type_into};
use super::focus::focus_by_script;
use super::focusable::is_focusable;
use super::keyboard::key_target;
use super::mouse::synthetic_click;
use super::mouse_defaults::{choose_for_user, close_list, toggle_list};
use super::tabbing::move_focus;
use super::type_ahead::{is_searching, type_ahead};
use crate::agent::Scope;
use crate::html::editing::commands::{Edit, edit_content_by_key, edit_for_user};
use crate::html::editing::selecting::{select_all, selected_host};
use crate::html::forms::activation::announce_change;
use crate::html::forms::submission::submit_implicitly;
use crate::html::navigation::navigate::reload;
use crate::html::navigation::tab::Tab;
use crate::html::navigation::traversal::traverse_by;
use crate::html::rendering::geometry::viewport_size;
use crate::html::rendering::scrolling::scroll_for_user;
use crate::outside::remote::Modifiers;

/// Chromium's steps.
const LINE: f64 = 40.0;
const PAGE: f64 = 0.875;

fn is_button(dom: &Dom, node: NodeId) -> bool {
    dom.is_one_of(node, "button summary")
        || matches!(dom.input_type(node), "button" | "image" | "reset" | "submit")
}

fn has_default_button(dom: &Dom, node: NodeId) -> bool {
    let form = dom.is_one_of(node, "input").then(|| dom.form_owner(node)).flatten();
    form.is_some_and(|form| dom.listed_elements(form).iter().any(|&it| dom.is_submit_button(it)))
}

/// Whether keys go to an editing host.
pub(super) fn is_editing_content(scope: &Scope) -> bool {
    let (dom, target) = (scope.dom(), key_target(scope));
    !dom.is_one_of(target, "button input select textarea")
        && selected_host(scope).is_some_and(|it| dom.takes_typing(it))
}

/// Forward or back along a list.
fn direction(key: &str) -> Option<isize> {
    match key {
        "ArrowDown" | "ArrowRight" => Some(1),
        "ArrowUp" | "ArrowLeft" => Some(-1),
        _ => None,
    }
}

/// Returns whether the key is used up, so that no `keypress` follows.
pub(crate) fn key_down_default(scope: &mut Scope, key: &str) -> bool {
    let target = key_target(scope);
    let (kind, is_select, is_field) = (
        scope.dom().input_type(target),
        scope.dom().is_one_of(target, "select"),
        scope.dom().is_text_field(target),
    );
    if take_shortcut(scope, key, is_field) {
        return true;
    }
    match (key, direction(key)) {
        ("Tab", _) => {
            let is_backward = scope.shared::<Keyboard>().modifiers.shift;
            move_focus(scope, is_backward);
        }
        ("Escape", _) => dismiss(scope, target),
        ("Enter", _) if scope.dom().is_link(target) => synthetic_click(scope, target, true),
        (" ", _) if is_button(&scope.dom(), target) || scope.dom().is_checkable(target) => {
            scope.state::<InputState>().armed = Some(target);
            return false;
        }
        ("ArrowUp" | "ArrowDown", Some(step)) if kind == "number" => {
            step_number(scope, target, -step as f64)
        }
        ("ArrowUp" | "ArrowDown", Some(step)) if kind == "range" => {
            step_for_user(scope, target, -step as f64)
        }
        (_, Some(step)) if kind == "range" => step_for_user(scope, target, step as f64),
        ("PageUp" | "PageDown", _) if kind == "range" => leap(scope, target, key == "PageUp"),
        ("Home", _) if kind == "range" => step_for_user(scope, target, -1e12),
        ("End", _) if kind == "range" => step_for_user(scope, target, 1e12),
        (_, Some(step)) if kind == "radio" => next_radio(scope, target, step),
        (_, Some(step)) if is_select => next_option(scope, target, step),
        _ if is_editing_content(scope) => {
            let modifiers = scope.shared::<Keyboard>().modifiers;
            return edit_content_by_key(scope, key, modifiers);
        }
        _ if is_field => return edit_by_key(scope, target, key),
        _ => return scroll_by_key(scope, target, key),
    }
    true
}

/// Returns whether the key is one.
fn take_shortcut(scope: &mut Scope, key: &str, is_in_field: bool) -> bool {
    let Modifiers { control, meta, alt, .. } = scope.shared::<Keyboard>().modifiers;
    let has_screen = Tab::of(scope).has_screen();
    match (key.to_ascii_lowercase().as_str(), control || meta) {
        ("f5", _) | ("r", true) if has_screen => drop(Tab::of(scope).shown().run(scope, reload)),
        ("arrowleft" | "arrowright", false) if has_screen && alt && !is_in_field => {
            let delta = if key == "ArrowLeft" { -1 } else { 1 };
            Tab::of(scope).shown().run(scope, |scope| traverse_by(scope, delta));
        }
        ("a", true) if !is_in_field => select_all(scope),
        ("c", true) => copy(scope, false),
        ("x", true) => copy(scope, true),
        ("v", true) => paste(scope),
        ("y" | "z", true) if is_in_field => {
            scope.note_once("a key asked to undo or redo, which jsloop lacks")
        }
        _ => return false,
    }
    true
}

/// `target` is that of the `keypress` event, whose listeners may have moved the focus since.
pub(crate) fn key_press_default(scope: &mut Scope, target: NodeId, character: char) {
    let (is_field, is_select) =
        (scope.dom().is_text_field(target), scope.dom().is_one_of(target, "select"));
    let has_shift = scope.shared::<Keyboard>().modifiers.shift;
    match character {
        '\r' if is_editing_content(scope) => {
            _ = edit_for_user(scope, if has_shift { &Edit::LineBreak } else { &Edit::Paragraph })
        }
        _ if is_editing_content(scope) => _ = edit_for_user(scope, &Edit::Type(character.into())),
        '\r' if is_button(&scope.dom(), target) => synthetic_click(scope, target, true),
        '\r' if is_field => break_line(scope, target),
        '\r' if has_default_button(&scope.dom(), target) => submit_implicitly(scope, target),
        ' ' if is_select && is_searching(scope, target) => type_ahead(scope, target, ' '),
        '\r' | ' ' if is_select => toggle_list(scope, target),
        _ if is_field && !scope.dom().is_text_field(key_target(scope)) => {}
        _ if is_field => type_into(scope, target, &character.to_string()),
        _ if is_select => type_ahead(scope, target, character),
        ' ' if scope.state::<InputState>().armed.is_none() => {
            scroll_by_key(scope, target, if has_shift { "PageUp" } else { "PageDown" });
        }
        _ => {}
    }
}

fn scroll_by_key(scope: &mut Scope, target: NodeId, key: &str) -> bool {
    let page = viewport_size(scope).height * PAGE;
    let by = match key {
        "ArrowLeft" => (-LINE, 0.0),
        "ArrowRight" => (LINE, 0.0),
        "ArrowUp" => (0.0, -LINE),
        "ArrowDown" => (0.0, LINE),
        "PageUp" => (0.0, -page),
        "PageDown" => (0.0, page),
        "Home" => (0.0, -1e9),
        "End" => (0.0, 1e9),
        _ => return false,
    };
    scroll_for_user(scope, target, Vec2::from(by));
    true
}

fn dismiss(scope: &mut Scope, target: NodeId) {
    if scope.dom().is_one_of(target, "select") && scope.dom().control(target).is_open {
        return close_list(scope, target);
    }
    if !release_drag(scope, false) && !clear_search(scope, target) {
        process_close_watchers(scope);
    }
}

fn step_for_user(scope: &mut Scope, input: NodeId, steps: f64) {
    let before = scope.dom().value(input);
    scope.mutate(|dom| dom.step_value(input, steps));
    if scope.dom().value(input) != before {
        announce_change(scope, input);
    }
}

/// By a tenth of the range, and at least a step.
fn leap(scope: &mut Scope, range: NodeId, is_upward: bool) {
    let dom = scope.dom();
    let ((least, most), before) = (dom.bounds(range), dom.value(range));
    let length = ((most - least) / 10.0).max(dom.step(range).unwrap_or(0.0));
    let value =
        dom.value_as_number(range).unwrap_or(least) + if is_upward { length } else { -length };
    drop(dom);
    scope.mutate(|dom| dom.set_value(range, &value.to_string()));
    if scope.dom().value(range) != before {
        announce_change(scope, range);
    }
}

fn next_radio(scope: &mut Scope, radio: NodeId, step: isize) {
    let mut group = scope.dom().radio_group(radio);
    group.retain(|&it| is_focusable(scope, it));
    if let Some(index) = group.iter().position(|&it| it == radio) {
        let next = group[(index as isize + step).rem_euclid(group.len() as isize) as usize];
        if next != radio {
            focus_by_script(scope, next, false, Some(true));
            synthetic_click(scope, next, true);
        }
    }
}

fn next_option(scope: &mut Scope, select: NodeId, step: isize) {
    let (mut options, chosen) = (scope.dom().options(select), scope.dom().selected_options(select));
    options.retain(|&it| chosen.contains(&it) || !scope.dom().is_disabled_control(it));
    let index = options
        .iter()
        .position(|it| chosen.contains(it))
        .map_or(Some(0), |it| it.checked_add_signed(step));
    if let Some(&option) = index.and_then(|it| options.get(it)) {
        choose_for_user(scope, select, option);
    }
}
