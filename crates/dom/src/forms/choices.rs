//! Checkboxes and radio buttons.

use html5ever::local_name;

use crate::{Dom, NodeId};

impl Dom {
    pub fn is_checkable(&self, node: NodeId) -> bool {
        matches!(self.input_type(node), "checkbox" | "radio")
    }

    /// For an option, whether it is selected.
    pub fn is_checked(&self, node: NodeId) -> bool {
        if self.is(node, &local_name!("option")) {
            return self.is_selected(node);
        }
        self.control(node).checked.unwrap_or_else(|| self.has_attribute(node, "checked"))
    }

    pub fn set_checked(&mut self, node: NodeId, checked: bool) {
        if self.is(node, &local_name!("option")) {
            return self.set_selected(node, checked);
        }
        self.update_control(node, |control| control.checked = Some(checked));
        self.uncheck_other_radios(node);
    }

    /// Does nothing unless this is a checked radio button. While a subtree is being connected, those
    /// that are yet to be connected are spared, so the last one wins.
    pub(crate) fn uncheck_other_radios(&mut self, radio: NodeId) {
        if !self.is(radio, &local_name!("input")) || !self.is_checked(radio) {
            return;
        }
        for other in self.radio_group(radio) {
            let is_beside = other != radio && self[other].connected == self[radio].connected;
            if is_beside && self.is_checked(other) {
                self.update_control(other, |control| control.checked = Some(false));
            } else {
                // Whether it is valid depends on the group.
                self.touch_state(other);
            }
        }
    }

    /// Empty for anything but a radio button.
    ///
    /// <https://html.spec.whatwg.org/multipage/input.html#radio-button-group>
    pub fn radio_group(&self, radio: NodeId) -> Vec<NodeId> {
        if self.input_type(radio) != "radio" {
            return Vec::new();
        }
        let Some(name) = self.attribute(radio, "name").filter(|name| !name.is_empty()) else {
            return vec![radio];
        };
        let form = self.form_owner(radio);
        let is_member = |&it: &NodeId| {
            self.attribute(it, "name") == Some(name)
                && self.input_type(it) == "radio"
                && self.form_owner(it) == form
        };
        self.inclusive_descendants(self.root(radio)).filter(is_member).collect()
    }
}
