//! An input method's draft, which is in the field's value while it is being made.
//!
//! <https://w3c.github.io/uievents/#events-compositionevents>

use boa_engine::{JsString, JsValue};
use jsloop_dom::NodeId;

use super::InputState;
use super::editing::{fire_text_input, insert_into, note_edit};
use super::key_defaults::is_editing_content;
use super::keyboard::key_target;
use super::ui_events::{COMPOSITION_EVENT, INPUT_EVENT};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::html::editing::commands::{Edit, edit_for_user};
use crate::html::rendering::update::Rendering;

#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub(super) field: NodeId,
    /// In UTF-16 units.
    range: (usize, usize),
}

fn fire_composition_event(scope: &mut Scope, field: NodeId, kind: &str, text: &str) {
    let fields = [("data", JsString::from(text).into()), ("view", scope.window().into())];
    fire_with(scope, field, &COMPOSITION_EVENT, kind, Flags::USER_INPUT, fields);
}

/// Neither can be canceled.
fn fire_input_event(scope: &mut Scope, field: NodeId, kind: &str, text: Option<&str>) {
    let fields = [
        ("inputType", JsString::from("insertCompositionText").into()),
        ("data", text.map_or(JsValue::null(), |it| JsString::from(it).into())),
        ("isComposing", true.into()),
    ];
    fire_with(scope, field, &INPUT_EVENT, kind, Flags::COMPOSED, fields);
}

fn keep(scope: &Scope, draft: Option<Draft>) {
    scope.state::<InputState>().draft = draft;
    let rendering = &mut *Rendering::of(scope);
    rendering.renderer.set_draft(draft.map(|it| (it.field, it.range)));
    rendering.has_moved = true;
}

/// Puts the text in the place of the draft.
fn update(scope: &mut Scope, Draft { field, range }: Draft, text: &str, is_last: bool) {
    fire_composition_event(scope, field, "compositionupdate", text);
    fire_input_event(scope, field, "beforeinput", Some(text));
    if is_last {
        fire_text_input(scope, field, text);
    }
    // A listener may have changed the value.
    let length = scope.dom().raw_value(field).encode_utf16().count();
    let (start, end) = (range.0.min(length), range.1.min(length));
    note_edit(scope, field, (start, end), text);
    keep(
        scope,
        (!is_last).then(|| Draft { field, range: (start, start + text.encode_utf16().count()) }),
    );
    fire_input_event(scope, field, "input", Some(text).filter(|it| !it.is_empty()));
    if is_last {
        fire_composition_event(scope, field, "compositionend", text);
    }
}

/// An empty one ends the composition.
pub(super) fn set_draft(scope: &mut Scope, text: &str) {
    let (field, draft) = (key_target(scope), scope.state::<InputState>().draft);
    match draft {
        Some(draft) => update(scope, draft, text, text.is_empty()),
        None if text.is_empty() || !scope.dom().is_editable(field) => {}
        None => {
            fire_composition_event(scope, field, "compositionstart", "");
            let range = scope.dom().selection_range(field);
            update(scope, Draft { field, range }, text, false);
        }
    }
}

pub(super) fn commit_text(scope: &mut Scope, text: &str) {
    let (target, draft) = (key_target(scope), scope.state::<InputState>().draft);
    match draft {
        Some(draft) => update(scope, draft, text, true),
        None if scope.dom().is_text_field(target) => insert_into(scope, target, text),
        None if is_editing_content(scope) => _ = edit_for_user(scope, &Edit::Type(text.into())),
        None => {}
    }
}

/// For a field that is losing the focus. The draft stays, as plain text.
pub(super) fn end_composition(scope: &mut Scope) {
    let Some(Draft { field, range }) = scope.state::<InputState>().draft else { return };
    keep(scope, None);
    let units: Vec<_> =
        scope.dom().raw_value(field).encode_utf16().take(range.1).skip(range.0).collect();
    fire_composition_event(scope, field, "compositionend", &String::from_utf16_lossy(&units));
}
