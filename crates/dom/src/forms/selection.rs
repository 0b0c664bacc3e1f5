//! The selection in a text field. Places in its value are counted in UTF-16 units.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#textFieldSelection>

use crate::{Dom, Effect, NodeId};

impl Dom {
    /// Whether script may read and set the selection.
    pub fn exposes_selection(&self, field: NodeId) -> bool {
        matches!(self.input_type(field), "" | "password" | "search" | "tel" | "text" | "url")
    }

    pub fn is_selection_backward(&self, field: NodeId) -> bool {
        let control = self.control(field);
        control.selection.1 < control.selection.0 || control.is_caret_backward
    }

    /// Returns whether anything changed.
    ///
    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#set-the-selection-range>
    pub fn set_selection_range(
        &mut self,
        field: NodeId,
        (start, end): (usize, usize),
        is_backward: bool,
    ) -> bool {
        let end = end.min(self.raw_value(field).encode_utf16().count());
        let start = start.min(end);
        let selection = if is_backward { (end, start) } else { (start, end) };
        let is_new = self.control(field).selection != selection
            || self.is_selection_backward(field) != is_backward;
        if is_new {
            self.update_element(field, |element| {
                let control = element.control.get_or_insert_default();
                control.selection = selection;
                control.is_caret_backward = is_backward && start == end;
            });
            self.touch_state(field);
            self.journal.effects.push(Effect::SelectionChanged(field));
        }
        is_new
    }

    /// The selection may be left beyond the value's end, for the caller to set.
    pub fn set_value_keeping_selection(&mut self, field: NodeId, value: &str) {
        let (control, effects) = (self.control(field), self.journal.effects.len());
        let kept = (control.selection, control.is_caret_backward);
        self.set_value(field, value);
        self.journal.effects.truncate(effects);
        self.update_element(field, |element| {
            let control = element.control.get_or_insert_default();
            (control.selection, control.is_caret_backward) = kept;
        });
    }

    /// Called when an update of the control has moved its selection.
    pub(super) fn selection_moved(&mut self, field: NodeId) {
        self.update_element(field, |element| {
            element.control.get_or_insert_default().is_caret_backward = false
        });
        if self.is_text_field(field) {
            self.journal.effects.push(Effect::SelectionChanged(field));
        }
    }

    /// Called when a textarea's children change, which are its value until that is set.
    pub(super) fn keep_selection_within_default(&mut self, textarea: NodeId) {
        let control = self.control(textarea);
        if control.value.is_none() && control.selection != (0, 0) {
            self.set_selection_range(textarea, self.selection_range(textarea), false);
        }
    }
}
