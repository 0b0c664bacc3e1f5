//! From keys to events.
//!
//! <https://w3c.github.io/uievents/#events-keyboard-event-order>

use boa_engine::{JsString, JsValue};
use jsloop_dom::{Dom, NodeId};

use crate::dom::Flags;
use crate::host::Scope;
use crate::web::KEYBOARD_EVENT;
use crate::{Key, Modifiers};

impl Scope<'_> {
    pub(super) fn key_target(&self) -> NodeId {
        let dom = self.dom();
        dom.focused().or(dom.body(Dom::DOCUMENT)).unwrap_or(Dom::DOCUMENT)
    }

    /// `character` is for `keypress`.
    fn fire_key_event(
        &mut self,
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
        self.fire_with(
            self.key_target(),
            &KEYBOARD_EVENT,
            kind,
            Flags::USER_INPUT,
            fields.into_iter().chain(self.common_fields()),
        )
    }

    pub(super) fn key_down(&mut self, key: &Key) {
        self.input().mouse_was_last = false;
        let repeats = !self.input().keys_down.insert(key.code.clone());
        if !self.fire_key_event("keydown", key, repeats, None) || self.key_down_default(&key.key) {
            return;
        }
        let Modifiers { control, meta, alt, .. } = self.input().modifiers;
        let character = if key.key == "Enter" {
            Some('\r')
        } else {
            key.key.parse().ok().filter(|_| !(control || meta || alt))
        };
        if let Some(character) = character
            && self.fire_key_event("keypress", key, repeats, Some(character))
        {
            self.key_press_default(character);
        }
    }

    pub(super) fn key_up(&mut self, key: &Key) {
        self.input().keys_down.remove(&key.code);
        let armed = self.input().armed.take_if(|_| key.key == " ");
        if self.fire_key_event("keyup", key, false, None)
            && let Some(element) = armed.filter(|&it| it == self.key_target())
        {
            self.synthetic_click(element, true);
        }
    }
}
