//! Typing in a text field. Places in its value are counted in UTF-16 units.
//!
//! <https://w3c.github.io/input-events/#interface-InputEvent>

use boa_engine::{JsString, JsValue};
use jsloop_dom::NodeId;

use crate::dom::Flags;
use crate::host::Scope;
use crate::web::INPUT_EVENT;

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

impl Scope<'_> {
    fn fire_input_event(
        &mut self,
        field: NodeId,
        kind: &str,
        input_type: &str,
        data: Option<&str>,
    ) -> bool {
        let fields = [
            ("inputType", JsString::from(input_type).into()),
            ("data", data.map_or(JsValue::null(), |it| JsString::from(it).into())),
        ];
        self.fire_with(
            field,
            &INPUT_EVENT,
            kind,
            if kind == "input" { Flags::COMPOSED } else { Flags::USER_INPUT },
            fields,
        )
    }

    /// `range` is asked for after `beforeinput`, whose listeners may change the field.
    fn edit(
        &mut self,
        field: NodeId,
        input_type: &str,
        text: &str,
        range: impl FnOnce(&[u16], (usize, usize)) -> (usize, usize),
    ) {
        let data = (input_type == "insertText").then_some(text);
        if !self.dom().is_editable(field)
            || !self.fire_input_event(field, "beforeinput", input_type, data)
        {
            return;
        }
        let before = self.dom().raw_value(field);
        let units: Vec<_> = before.encode_utf16().collect();
        let (start, end) = range(&units, self.dom().selection_range(field));
        let length = units.len() - (end - start) + text.encode_utf16().count();
        let is_too_long = self
            .dom()
            .number_attribute(field, "maxlength")
            .is_some_and(|most| most >= 0.0 && length as f64 > most);
        let is_no_number = self.dom().input_type(field) == "number"
            && !text.chars().all(|it| "0123456789+-.eE".contains(it));
        if if text.is_empty() { start == end } else { is_too_long || is_no_number } {
            return;
        }
        self.input().value_before_edits.get_or_insert(before);
        self.dom_mut().replace_range(field, (start, end), text);
        self.dom_mut().update_control(field, |it| it.is_typed = true);
        self.fire_input_event(field, "input", input_type, data);
    }

    pub(super) fn insert_text(&mut self, text: &str) {
        self.edit(self.key_target(), "insertText", text, |_, selection| selection);
    }

    pub(super) fn break_line(&mut self, field: NodeId) {
        if self.dom().is_one_of(field, "textarea") {
            return self.edit(field, "insertLineBreak", "\n", |_, selection| selection);
        }
        self.fire_input_event(field, "beforeinput", "insertLineBreak", None);
        self.commit_edits(field);
        self.submit_implicitly(field);
    }

    /// Fires `change` if the user's edits have left the value different.
    pub(super) fn commit_edits(&mut self, field: NodeId) {
        let before = self.input().value_before_edits.take();
        if before.is_some_and(|it| it != self.dom().raw_value(field))
            && self.dom().control(field).is_typed
        {
            self.fire(field, "change", Flags::BUBBLES);
        }
    }

    /// Returns whether the key is one that deletes or moves the caret.
    pub(super) fn edit_by_key(&mut self, field: NodeId, key: &str) -> bool {
        let modifiers = self.input().modifiers;
        let (by_word, is_forward) =
            (modifiers.control || modifiers.alt, matches!(key, "Delete" | "ArrowRight"));
        if matches!(key, "Backspace" | "Delete") {
            let input_type = format!(
                "delete{}{}",
                if by_word { "Word" } else { "Content" },
                if is_forward { "Forward" } else { "Backward" }
            );
            self.edit(field, &input_type, "", |text, (start, end)| {
                let other =
                    if start == end { beside(text, start, is_forward, by_word) } else { end };
                (start.min(other), start.max(other))
            });
            return true;
        }

        let text: Vec<_> = self.dom().raw_value(field).encode_utf16().collect();
        let ([anchor, caret], (start, end)) = (
            <[usize; 2]>::from(self.dom().control(field).selection).map(|it| it.min(text.len())),
            self.dom().selection_range(field),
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
        self.dom_mut().update_control(field, |it| it.selection = (anchor, new));
        true
    }

    /// For a double click.
    pub(super) fn select_word(&self, field: NodeId, at: usize) {
        let text: Vec<_> = self.dom().raw_value(field).encode_utf16().collect();
        let start = beside(&text, (at + 1).min(text.len()), false, true);
        self.dom_mut()
            .update_control(field, |it| it.selection = (start, beside(&text, start, true, true)));
    }
}
