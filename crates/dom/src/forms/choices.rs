//! Checkboxes, radio buttons and options.

use html5ever::local_name;

use crate::{Dom, NodeId};

impl Dom {
    pub fn is_checkable(&self, node: NodeId) -> bool {
        matches!(self.input_type(node), "checkbox" | "radio")
    }

    fn is_checked_in_itself(&self, node: NodeId) -> bool {
        let default = if self.is(node, &local_name!("option")) { "selected" } else { "checked" };
        self.control(node).checked.unwrap_or_else(|| self.has_attribute(node, default))
    }

    /// For an option, whether it is selected.
    pub fn is_checked(&self, node: NodeId) -> bool {
        match self.select_of(node) {
            Some(select) => self.selected_options(select).contains(&node),
            None => self.is_checked_in_itself(node),
        }
    }

    pub fn set_checked(&mut self, node: NodeId, checked: bool) {
        match self.select_of(node).filter(|&it| !self.has_attribute(it, "multiple")) {
            Some(select) if checked => return self.choose_option(select, Some(node)),
            Some(select) => self.update_control(select, |it| it.allows_no_choice = false),
            None if checked => self.uncheck_other_radios(node),
            None => {}
        }
        self.update_control(node, |control| control.checked = Some(checked));
    }

    pub(super) fn uncheck_other_radios(&mut self, radio: NodeId) {
        for other in self.radio_group(radio).into_iter().filter(|&it| it != radio) {
            self.update_control(other, |control| control.checked = Some(false));
        }
    }

    /// Empty for anything but a radio button.
    ///
    /// <https://html.spec.whatwg.org/multipage/input.html#radio-button-group>
    pub fn radio_group(&self, radio: NodeId) -> Vec<NodeId> {
        let key = |it| {
            (self.input_type(it) == "radio")
                .then(|| (self.attribute(it, "name").unwrap_or_default(), self.form_owner(it)))
        };
        match key(radio) {
            None => Vec::new(),
            Some(("", _)) => vec![radio],
            own => {
                self.inclusive_descendants(self.root(radio)).filter(|&it| key(it) == own).collect()
            }
        }
    }

    pub fn select_of(&self, option: NodeId) -> Option<NodeId> {
        let ancestors =
            self.is(option, &local_name!("option")).then(|| self.inclusive_ancestors(option));
        ancestors?.find(|&it| self.is(it, &local_name!("select")))
    }

    /// Empty for anything but a select.
    pub fn options(&self, select: NodeId) -> Vec<NodeId> {
        let descendants =
            self.is(select, &local_name!("select")).then(|| self.descendant_elements(select));
        descendants
            .into_iter()
            .flatten()
            .filter(|&it| self.is(it, &local_name!("option")))
            .collect()
    }

    /// Whether a select shows its options in a box, not in a list that drops down.
    pub fn is_list_box(&self, select: NodeId) -> bool {
        let size = self.attribute(select, "size").and_then(|it| it.trim().parse().ok());
        self.has_attribute(select, "multiple") || size > Some(1)
    }

    /// <https://html.spec.whatwg.org/multipage/form-elements.html#selectedness-setting-algorithm>
    pub fn selected_options(&self, select: NodeId) -> Vec<NodeId> {
        let options = self.options(select);
        let mut selected = options.iter().copied().filter(|&it| self.is_checked_in_itself(it));
        if self.has_attribute(select, "multiple") {
            return selected.collect();
        }
        let needs_one = !self.is_list_box(select) && !self.control(select).allows_no_choice;
        let first =
            || options.iter().copied().find(|&it| needs_one && !self.is_disabled_control(it));
        selected.next_back().or_else(first).into_iter().collect()
    }

    /// Selects this option and no other.
    pub fn choose_option(&mut self, select: NodeId, chosen: Option<NodeId>) {
        let options = self.options(select);
        self.update_control(select, |it| {
            it.allows_no_choice = chosen.is_none() && !options.is_empty()
        });
        for option in options {
            if self.is_checked_in_itself(option) != (chosen == Some(option)) {
                self.update_control(option, |it| it.checked = Some(chosen == Some(option)));
            }
        }
    }

    pub fn option_text(&self, option: NodeId) -> String {
        self.text_content(option)
            .unwrap_or_default()
            .split_ascii_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}
