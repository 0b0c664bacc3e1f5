//! The options of a select, and which of them are selected.
//!
//! <https://html.spec.whatwg.org/multipage/form-elements.html#the-select-element>

use html5ever::{local_name, ns};

use crate::{Dom, NodeId};

impl Dom {
    /// <https://html.spec.whatwg.org/multipage/form-elements.html#option-element-nearest-ancestor-select>
    pub fn select_of(&self, option: NodeId) -> Option<NodeId> {
        if !self.is(option, &local_name!("option")) {
            return None;
        }
        let ancestors = self.inclusive_ancestors(option).skip(1);
        let mut holders =
            ancestors.filter(|&it| self.is_one_of(it, "select optgroup datalist hr option"));
        let nearest = holders.next()?;
        let holder =
            if self.is(nearest, &local_name!("optgroup")) { holders.next()? } else { nearest };
        self.is(holder, &local_name!("select")).then_some(holder)
    }

    fn options_within(&self, root: NodeId, select: NodeId) -> impl Iterator<Item = NodeId> {
        self.inclusive_descendants(root).filter(move |&it| self.select_of(it) == Some(select))
    }

    /// Empty for anything but a select.
    ///
    /// <https://html.spec.whatwg.org/multipage/form-elements.html#concept-select-option-list>
    pub fn options(&self, select: NodeId) -> Vec<NodeId> {
        self.options_within(select, select).collect()
    }

    pub fn selected_options(&self, select: NodeId) -> Vec<NodeId> {
        self.options_within(select, select).filter(|&it| self.is_selected(it)).collect()
    }

    pub fn first_selected_option(&self, select: NodeId) -> Option<NodeId> {
        self.options_within(select, select).find(|&it| self.is_selected(it))
    }

    pub(super) fn is_selected(&self, option: NodeId) -> bool {
        self.control(option).selected.unwrap_or_else(|| self.has_attribute(option, "selected"))
    }

    /// Whether a select shows its options in a box, not in a list that drops down.
    pub fn is_list_box(&self, select: NodeId) -> bool {
        self.has_attribute(select, "multiple") || self.number_attribute(select, "size") >= Some(2.0)
    }

    /// Changes no other option, and leaves this one following its attribute.
    pub fn set_selectedness(&mut self, option: NodeId, is_selected: bool) {
        if self.is_selected(option) != is_selected {
            self.update_control(option, |it| it.selected = Some(is_selected));
        }
    }

    fn select_only(&mut self, select: NodeId, chosen: Option<NodeId>) {
        for option in self.options(select) {
            self.set_selectedness(option, chosen == Some(option));
        }
    }

    /// Selects this option and no other, as script or the user does.
    pub fn choose_option(&mut self, select: NodeId, chosen: Option<NodeId>) {
        self.select_only(select, chosen);
        if let Some(option) = chosen {
            self.update_control(option, |it| (it.selected, it.is_chosen) = (Some(true), true));
        }
    }

    /// <https://html.spec.whatwg.org/multipage/form-elements.html#dom-option-selected>
    pub(super) fn set_selected(&mut self, option: NodeId, is_selected: bool) {
        let was_selected = self.is_selected(option);
        self.update_control(option, |it| (it.selected, it.is_chosen) = (Some(is_selected), true));
        if was_selected != is_selected {
            self.selectedness_changed(option);
        }
    }

    pub(super) fn selected_attribute_changed(&mut self, option: NodeId) {
        if !self.control(option).is_chosen {
            self.update_control(option, |it| it.selected = None);
            self.selectedness_changed(option);
        }
    }

    fn selectedness_changed(&mut self, option: NodeId) {
        if let Some(select) = self.select_of(option) {
            self.settle_selection(select, Some(option).filter(|&it| self.is_selected(it)));
        }
    }

    /// Where only one option may be selected, the `newest` wins.
    ///
    /// <https://html.spec.whatwg.org/multipage/form-elements.html#selectedness-setting-algorithm>
    pub(super) fn settle_selection(&mut self, select: NodeId, newest: Option<NodeId>) {
        if newest.is_some() && !self.has_attribute(select, "multiple") {
            self.select_only(select, newest);
        } else if !self.is_list_box(select) && self.first_selected_option(select).is_none() {
            let first =
                self.options_within(select, select).find(|&it| !self.is_disabled_control(it));
            first.into_iter().for_each(|option| self.set_selectedness(option, true));
        }
    }

    /// Deviation: as in Chromium, the first selected option is kept, and not the last.
    pub(super) fn multiple_attribute_changed(&mut self, select: NodeId) {
        self.select_only(select, self.first_selected_option(select));
        self.settle_selection(select, None);
    }

    /// Takes children that `parent` has just gained or lost.
    pub(super) fn options_may_have_moved(&mut self, parent: NodeId, moved: &[NodeId]) {
        let is_option = |it: NodeId| self.is(it, &local_name!("option"));
        let is_group = |it: NodeId| self.is(it, &local_name!("optgroup"));
        let is_select = |it: NodeId| self.is(it, &local_name!("select"));
        let has_options = |&node: &NodeId| {
            let may_hold_options = is_select(parent) || is_group(parent) || is_group(node);
            is_option(node) || (may_hold_options && self.descendant_elements(node).any(is_option))
        };
        if !moved.iter().any(has_options) {
            return;
        }
        let Some(select) = self.inclusive_ancestors(parent).find(|&it| is_select(it)) else {
            return;
        };
        let added = moved.iter().flat_map(|&node| self.options_within(node, select));
        let newest = added.filter(|&it| self.is_selected(it)).last();
        self.settle_selection(select, newest);
    }

    pub(super) fn reset_select(&mut self, select: NodeId) {
        for option in self.options(select) {
            self.update_control(option, |it| (it.selected, it.is_chosen) = (None, false));
        }
        self.settle_selection(select, self.selected_options(select).pop());
    }

    /// <https://html.spec.whatwg.org/multipage/form-elements.html#placeholder-label-option>
    pub(super) fn is_placeholder_option(&self, option: NodeId, select: NodeId) -> bool {
        !self.is_list_box(select)
            && self[option].parent == Some(select)
            && self.options_within(select, select).next() == Some(option)
            && self.value(option).is_empty()
    }

    /// <https://html.spec.whatwg.org/multipage/form-elements.html#dom-option-text>
    pub fn option_text(&self, option: NodeId) -> String {
        let is_script = |node| {
            self.element(node).is_some_and(|element| {
                element.name.local == local_name!("script")
                    && matches!(element.name.ns, ns!(html) | ns!(svg))
            })
        };
        let is_shown = |&node: &NodeId| {
            self.is_text(node)
                && !self.inclusive_ancestors(node).take_while(|&it| it != option).any(is_script)
        };
        let texts = self.inclusive_descendants(option).filter(is_shown);
        let text: String = texts.filter_map(|node| self.data(node)).collect();
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }
}
