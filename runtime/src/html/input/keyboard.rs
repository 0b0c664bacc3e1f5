//! From keys to events.
//!
//! <https://w3c.github.io/uievents/#events-keyboard-event-order>

use boa_engine::{JsString, JsValue};
use jsloop_dom::NodeId;

use super::Keyboard;
use super::activation::note_user_activation;
use super::key_defaults::{key_down_default, key_press_default};
use super::mouse::synthetic_click;
use super::ui_events::KEYBOARD_EVENT;
use super::{InputState, common_fields};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::outside::remote::{Key, Modifiers};

pub(crate) fn key_target(scope: &Scope) -> NodeId {
    let dom = scope.dom();
    dom.focused(scope.document()).or(dom.body(scope.document())).unwrap_or(scope.document())
}

/// `character` is for `keypress`.
fn fire_key_event(
    scope: &mut Scope,
    kind: &str,
    key: &Key,
    repeats: bool,
    character: Option<char>,
) -> bool {
    let fields: [(_, JsValue); 6] = [
        ("key", JsString::from(&*key.key).into()),
        ("code", JsString::from(&*key.code).into()),
        ("keyCode", character.map_or(key.key_code(), u32::from).into()),
        ("charCode", character.map_or(0, u32::from).into()),
        ("location", key.location().into()),
        ("repeat", repeats.into()),
    ];
    fire_with(
        scope,
        key_target(scope),
        &KEYBOARD_EVENT,
        kind,
        Flags::USER_INPUT,
        fields.into_iter().chain(common_fields(scope)),
    )
}

/// A control that a listener has just disabled still has the focus.
fn is_enabled(scope: &Scope, target: NodeId) -> bool {
    !scope.dom().is_disabled_control(target)
}

pub(crate) fn key_down(scope: &mut Scope, key: &Key) {
    let Modifiers { control, meta, alt, .. } = scope.shared::<Keyboard>().modifiers;
    let character = if key.key == "Enter" {
        Some('\r')
    } else {
        key.key.parse().ok().filter(|_| !(control || meta || alt))
    };
    press_key(scope, key, character);
}

/// `character` is what it types.
pub(super) fn press_key(scope: &mut Scope, key: &Key, character: Option<char>) {
    scope.state::<InputState>().mouse_was_last = false;
    if key.key != "Escape" {
        note_user_activation(scope);
    }
    let repeats = !scope.shared::<Keyboard>().keys_down.insert(key.code.clone());
    let first_target = key_target(scope);
    if !fire_key_event(scope, "keydown", key, repeats, None) {
        return;
    }
    // Deviation: in Chromium, a text field that a listener disables keeps the key, wherever the focus goes.
    let is_kept = scope.dom().is_text_field(first_target) && !is_enabled(scope, first_target);
    if !is_kept && is_enabled(scope, key_target(scope)) && key_down_default(scope, &key.key) {
        return;
    }
    let target = key_target(scope);
    if let Some(character) = character
        && fire_key_event(scope, "keypress", key, repeats, Some(character))
        && is_enabled(scope, target)
    {
        key_press_default(scope, target, character);
    }
}

pub(crate) fn key_up(scope: &mut Scope, key: &Key) {
    scope.shared::<Keyboard>().keys_down.remove(&key.code);
    let armed = scope.state::<InputState>().armed.take_if(|_| key.key == " ");
    if fire_key_event(scope, "keyup", key, false, None)
        && let Some(element) = armed.filter(|&it| it == key_target(scope))
        && !(scope.dom().input_type(element) == "radio" && scope.dom().is_checked(element))
    {
        synthetic_click(scope, element, true);
    }
}
