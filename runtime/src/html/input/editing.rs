//! Typing in a text field. Places in its value are counted in UTF-16 units.
//!
//! <https://w3c.github.io/input-events/#interface-InputEvent>

use boa_engine::{JsString, JsValue};
use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;

use super::InputState;
use super::Keyboard;
use super::focus::{fire_held_events, focus_for_typing};
use super::focusable::is_focusable;
use super::keyboard::key_target;
use super::selection::{announce_selection, select_for_user};
use super::ui_events::{INPUT_EVENT, TEXT_EVENT};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire, fire_with, may_be_heard};
use crate::html::editing::commands::Edit;
use crate::html::forms::activation::announce_change;
use crate::html::forms::submission::submit_implicitly;

const LINE_FEED: u16 = b'\n' as u16;

/// The place one character, or one word, away.
fn beside(text: &[u16], from: usize, is_forward: bool, by_word: bool) -> usize {
    let ahead: Vec<_> = if is_forward {
        text[from..].to_vec()
    } else {
        text[..from].iter().rev().copied().collect()
    };
    let is_in_word =
        |unit: &&u16| char::from_u32((**unit).into()).is_none_or(char::is_alphanumeric);
    let distance = if by_word {
        let gap = ahead.iter().take_while(|it| !is_in_word(it)).count();
        gap + ahead[gap..].iter().take_while(is_in_word).count()
    } else {
        let is_pair = ahead.first().is_some_and(|unit| (0xd800..0xe000).contains(unit));
        ahead.len().min(1 + usize::from(is_pair))
    };
    if is_forward { from + distance } else { from - distance }
}

fn line_around(text: &[u16], at: usize) -> (usize, usize) {
    let start = text[..at].iter().rposition(|&it| it == LINE_FEED).map_or(0, |it| it + 1);
    (start, text[at..].iter().position(|&it| it == LINE_FEED).map_or(text.len(), |it| at + it))
}

fn fire_input_event(
    scope: &mut Scope,
    field: NodeId,
    kind: &str,
    input_type: &str,
    data: Option<&str>,
) -> bool {
    let fields = [
        ("inputType", JsString::from(input_type).into()),
        ("data", data.map_or(JsValue::null(), |it| JsString::from(it).into())),
    ];
    fire_with(
        scope,
        field,
        &INPUT_EVENT,
        kind,
        if kind == "input" { Flags::COMPOSED } else { Flags::USER_INPUT },
        fields,
    )
}

/// Returns false if it was canceled.
///
/// <https://w3c.github.io/uievents/#legacy-textevent-events>
pub(crate) fn fire_text_input(scope: &mut Scope, field: NodeId, text: &str) -> bool {
    let fields = [("data", JsString::from(text).into()), ("view", scope.window().into())];
    !may_be_heard(scope, Some(field), "textInput")
        || fire_with(scope, field, &TEXT_EVENT, "textInput", Flags::USER_INPUT, fields)
}

/// `range` is asked for after `beforeinput`, whose listeners may change the field.
fn edit(
    scope: &mut Scope,
    field: NodeId,
    input_type: &str,
    text: &str,
    range: impl FnOnce(&[u16], (usize, usize)) -> (usize, usize),
) {
    let data = matches!(input_type, "insertText" | "insertFromPaste").then_some(text);
    // Characters are offered even to a field that is read-only.
    let is_offered = data.is_some() || scope.dom().is_editable(field);
    if !is_offered
        || !fire_input_event(scope, field, "beforeinput", input_type, data)
        || !scope.dom().is_in_page(field)
        || (!text.is_empty() && !fire_text_input(scope, field, text))
        || !scope.dom().is_editable(field)
    {
        return;
    }
    // A listener may have moved the focus, but the edit is still this field's. New text brings it back.
    let held = if text.is_empty() { Vec::new() } else { focus_for_typing(scope, field) };
    let has_selection = scope.state::<InputState>().selection.field == Some(field);
    if (key_target(scope) == field || (has_selection && is_focusable(scope, field)))
        && replace(scope, field, text, range)
    {
        fire_input_event(scope, field, "input", input_type, data);
    }
    fire_held_events(scope, held);
}

/// It has at most one point and one exponent, in that order.
fn may_become_number(text: &str) -> bool {
    let marks = text.to_ascii_lowercase().replace(|it| "0123456789+-".contains(it), "");
    matches!(&*marks, "" | "." | "e" | ".e")
}

/// Returns whether the field took the change.
fn replace(
    scope: &mut Scope,
    field: NodeId,
    text: &str,
    range: impl FnOnce(&[u16], (usize, usize)) -> (usize, usize),
) -> bool {
    let units: Vec<_> = scope.dom().raw_value(field).encode_utf16().collect();
    let (start, end) = range(&units, scope.dom().selection_range(field));
    let length = units.len() - (end - start) + text.encode_utf16().count();
    let is_too_long = scope
        .dom()
        .number_attribute(field, "maxlength")
        .is_some_and(|most| most >= 0.0 && length as f64 > most);
    let is_no_number = scope.dom().input_type(field) == "number" && {
        let [before, after] = [&units[..start], &units[end..]].map(String::from_utf16_lossy);
        !may_become_number(&format!("{before}{text}{after}"))
    };
    if if text.is_empty() { start == end } else { is_too_long || is_no_number } {
        return false;
    }
    note_edit(scope, field, (start, end), text);
    true
}

pub(super) fn note_edit(scope: &mut Scope, field: NodeId, range: (usize, usize), text: &str) {
    let before = scope.dom().raw_value(field);
    scope.state::<InputState>().value_before_edits.get_or_insert(before);
    scope.mutate(|dom| dom.replace_range(field, range, text));
    scope.dom_mut().update_control(field, |it| it.is_typed = true);
    let after = scope.dom().raw_value(field);
    scope.state::<InputState>().value_before_edits.take_if(|before| *before == after);
}

/// For `execCommand`, which fires only `input`.
pub(crate) fn edit_field_by_script(scope: &mut Scope, field: NodeId, edit: &Edit) {
    let range = |text: &[u16], (start, end): (usize, usize)| match edit {
        Edit::Delete(way) if start == end => {
            let other = beside(text, start, way.is_forward, false);
            (start.min(other), start.max(other))
        }
        _ => (start, end),
    };
    if replace(scope, field, edit.text().unwrap_or_default(), range) {
        let data = edit.text().filter(|_| matches!(edit, Edit::Type(_)));
        fire_input_event(scope, field, "input", &edit.input_type(false), data);
    }
}

pub(super) fn delete_for_cut(scope: &mut Scope, field: NodeId) {
    edit(scope, field, "deleteByCut", "", |_, selection| selection);
}

/// A field of one line gets spaces for line breaks. What would make a field too long is left out.
fn fitted_to(scope: &Scope, field: NodeId, text: &str) -> String {
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    let dom = scope.dom();
    if !dom.is_one_of(field, "textarea") {
        text = text.trim_end_matches('\n').replace('\n', " ");
    }
    if let Some(most) = dom.number_attribute(field, "maxlength").filter(|it| *it >= 0.0) {
        let (start, end) = dom.selection_range(field);
        let mut length = dom.raw_value(field).encode_utf16().count() - (end - start);
        text.retain(|it| {
            length += it.len_utf16();
            length as f64 <= most
        });
    }
    text
}

pub(super) fn paste_into(scope: &mut Scope, field: NodeId, text: &str) {
    edit(scope, field, "insertFromPaste", &fitted_to(scope, field, text), |_, selection| selection);
}

/// For text that comes all at once, as from an input method.
pub(super) fn insert_into(scope: &mut Scope, field: NodeId, text: &str) {
    type_into(scope, field, &fitted_to(scope, field, text));
}

pub(super) fn type_into(scope: &mut Scope, field: NodeId, text: &str) {
    let has_parts = matches!(
        scope.dom().input_type(field),
        "date" | "datetime-local" | "month" | "time" | "week"
    );
    if has_parts && scope.is_controlled() {
        scope.note_once("a test typed a date or a time, which jsloop takes as the text of its value and Chromium part by part: use `fill`");
    }
    edit(scope, field, "insertText", text, |_, selection| selection);
}

pub(crate) fn break_line(scope: &mut Scope, field: NodeId) {
    if scope.dom().is_one_of(field, "textarea") {
        return edit(scope, field, "insertLineBreak", "\n", |_, selection| selection);
    }
    let focused = key_target(scope);
    if scope.dom().is_editable(focused)
        && !fire_input_event(scope, focused, "beforeinput", "insertLineBreak", None)
    {
        return;
    }
    if scope.dom().input_type(field) == "search" {
        queue_search_event(scope, field);
    }
    if key_target(scope) == field {
        commit_edits(scope, field);
    }
    submit_implicitly(scope, field);
}

/// Deviation: this event is Chromium's own.
fn queue_search_event(scope: &mut Scope, field: NodeId) {
    if may_be_heard(scope, Some(field), "search") {
        // The wrapper keeps the field from being freed meanwhile.
        let wrapper = scope.wrap(field);
        scope.queue_task("`search` event", TaskSource::UserInteraction, move |scope| {
            fire(scope, field, "search", Flags::BUBBLES);
            drop(wrapper);
        });
    }
}

/// For Escape. Returns whether the element is a search field that had something to clear.
pub(super) fn clear_search(scope: &mut Scope, field: NodeId) -> bool {
    let before = scope.dom().raw_value(field);
    let is_search = scope.dom().input_type(field) == "search" && scope.dom().is_editable(field);
    if !is_search || before.is_empty() {
        return false;
    }
    scope.state::<InputState>().value_before_edits.get_or_insert(before);
    scope.mutate(|dom| dom.set_value(field, ""));
    fire(scope, field, "input", Flags::COMPOSED);
    fire(scope, field, "search", Flags::BUBBLES);
    true
}

/// For the arrow keys, whose change is committed at once.
pub(super) fn step_number(scope: &mut Scope, field: NodeId, steps: f64) {
    if !scope.dom().is_editable(field)
        || !fire_input_event(scope, field, "beforeinput", "insertText", None)
    {
        return;
    }
    let before = scope.dom().value(field);
    scope.mutate(|dom| dom.step_value(field, steps));
    if scope.dom().value(field) != before {
        scope.state::<InputState>().value_before_edits = None;
        announce_change(scope, field);
    }
}

/// Fires `change` if the user has edited the field, and its value is no longer what it was before.
pub(crate) fn commit_edits(scope: &mut Scope, field: NodeId) {
    let before = scope.state::<InputState>().value_before_edits.take();
    if before.is_some_and(|it| it != scope.dom().raw_value(field)) {
        scope.dom_mut().set_user_validity(field, true);
        fire(scope, field, "change", Flags::BUBBLES);
    }
}

/// Returns whether the key is one that deletes or moves the caret.
pub(crate) fn edit_by_key(scope: &mut Scope, field: NodeId, key: &str) -> bool {
    let modifiers = scope.shared::<Keyboard>().modifiers;
    let (by_word, is_forward) =
        (modifiers.control || modifiers.alt, matches!(key, "Delete" | "ArrowRight"));
    if matches!(key, "Backspace" | "Delete") {
        let input_type = format!(
            "delete{}{}",
            if by_word { "Word" } else { "Content" },
            if is_forward { "Forward" } else { "Backward" }
        );
        edit(scope, field, &input_type, "", |text, (start, end)| {
            let other = if start == end { beside(text, start, is_forward, by_word) } else { end };
            (start.min(other), start.max(other))
        });
        return true;
    }

    let text: Vec<_> = scope.dom().raw_value(field).encode_utf16().collect();
    let ([anchor, caret], (start, end)) = (
        <[usize; 2]>::from(scope.dom().control(field).selection).map(|it| it.min(text.len())),
        scope.dom().selection_range(field),
    );
    let (line_start, line_end) = line_around(&text, caret);
    let in_line = |at: Option<usize>, otherwise| {
        at.map(|at| line_around(&text, at))
            .map_or(otherwise, |line| line.1.min(line.0 + caret - line_start))
    };
    let new = match key {
        "a" if modifiers.control || modifiers.meta => text.len(),
        "ArrowLeft" | "ArrowRight" if start == end || modifiers.shift => {
            beside(&text, caret, is_forward, by_word)
        }
        "ArrowLeft" => start,
        "ArrowRight" => end,
        "ArrowUp" => in_line(line_start.checked_sub(1), 0),
        "ArrowDown" => in_line((line_end < text.len()).then_some(line_end + 1), text.len()),
        "Home" => {
            if modifiers.control {
                0
            } else {
                line_start
            }
        }
        "End" => {
            if modifiers.control {
                text.len()
            } else {
                line_end
            }
        }
        _ => return false,
    };
    let anchor = if key == "a" {
        0
    } else if modifiers.shift {
        anchor
    } else {
        new
    };
    select_for_user(scope, field, (anchor, new));
    announce_selection(scope);
    true
}

/// For a double click.
pub(crate) fn select_word(scope: &mut Scope, field: NodeId, at: usize) {
    let text: Vec<_> = scope.dom().raw_value(field).encode_utf16().collect();
    let start = beside(&text, (at + 1).min(text.len()), false, true);
    select_for_user(scope, field, (start, beside(&text, start, true, true)));
}

/// For a triple click. It takes in the line break at its end.
pub(crate) fn select_paragraph(scope: &mut Scope, field: NodeId, at: usize) {
    let text: Vec<_> = scope.dom().raw_value(field).encode_utf16().collect();
    let (before, after) = text.split_at(at.min(text.len()));
    let is_break = |unit: &u16| *unit == u16::from(b'\n');
    let start = before.iter().rposition(is_break).map_or(0, |it| it + 1);
    let end = after.iter().position(is_break).map_or(text.len(), |it| before.len() + it + 1);
    select_for_user(scope, field, (start, end));
}
