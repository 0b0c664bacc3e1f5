//! The state of form controls, and what ties them to forms and labels.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html>

mod choices;
mod numbers;
mod selection;
mod validity;
mod values;

use html5ever::{LocalName, local_name};

pub use self::validity::Invalidity;
use crate::{Dom, NodeId};

const INPUT_TYPES: &str = "button checkbox color date datetime-local email file hidden image month number password \
    radio range reset search submit tel text time url week";
const LISTED: &str = "button fieldset input object output select textarea";

/// What a control holds besides its attributes. `None` means that the default still applies.
#[derive(Clone, Debug, Default)]
pub struct Control {
    pub(crate) value: Option<String>,
    /// For an option, whether it is selected.
    pub(crate) checked: Option<bool>,
    /// A select whose script chose no option shows none, not its first.
    pub(crate) allows_no_choice: bool,
    pub indeterminate: bool,
    /// A select's list is showing, or a `<details>` has been seen to open.
    pub is_open: bool,
    /// Whether the value is the user's, not script's.
    pub is_typed: bool,
    /// Where the selection began and where the caret is, in UTF-16 units.
    pub selection: (usize, usize),
    /// Script can give even an empty selection a direction.
    pub(crate) is_caret_backward: bool,
    pub custom_error: String,
    /// An output's text from before script gave it a value.
    pub(crate) default_text: Option<String>,
}

static UNTOUCHED: Control = Control {
    value: None,
    checked: None,
    allows_no_choice: false,
    indeterminate: false,
    is_open: false,
    is_typed: false,
    selection: (0, 0),
    is_caret_backward: false,
    custom_error: String::new(),
    default_text: None,
};

impl Dom {
    pub fn control(&self, node: NodeId) -> &Control {
        self.element(node).and_then(|it| it.control.as_deref()).unwrap_or(&UNTOUCHED)
    }

    pub fn update_control(&mut self, node: NodeId, update: impl FnOnce(&mut Control)) {
        let selection = self.control(node).selection;
        self.update_element(node, |element| update(element.control.get_or_insert_default()));
        if self.control(node).selection != selection {
            self.selection_moved(node);
        }
        self.touch_control(node);
    }

    /// A control's state shows in the select, fieldsets and form around it too.
    fn touch_control(&mut self, node: NodeId) {
        let shows = |it: &NodeId| *it == node || self.is_one_of(*it, "select fieldset form");
        self.inclusive_ancestors(node)
            .filter(shows)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|it| self.touch_state(it));
    }

    pub(crate) fn control_attribute_changed(&mut self, node: NodeId, name: &LocalName) {
        if matches!(*name, local_name!("style") | local_name!("class")) {
            return;
        }
        if self.is_one_of(node, "fieldset optgroup") {
            self.descendant_elements(node)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.touch_state(it));
        }
        if *name == local_name!("type") && !self.exposes_selection(node) {
            self.set_selection_range(node, (0, 0), false);
        }
        if *name == local_name!("checked")
            && self.control(node).checked.is_none()
            && self.is_checked(node)
        {
            self.uncheck_other_radios(node);
        }
        if self.is_one_of(
            node,
            "button details dialog fieldset input meter option progress select textarea",
        ) {
            self.touch_control(node);
        }
    }

    pub(crate) fn control_content_changed(&mut self, parent: NodeId) {
        if self.is_one_of(parent, "optgroup option select textarea") {
            self.keep_selection_within_default(parent);
            self.touch_control(parent);
        }
    }

    /// The `type` of an input or a button, and "" for any other node.
    pub fn input_type(&self, node: NodeId) -> &'static str {
        let (types, default) =
            match self.element(node).filter(|it| it.is_html()).map(|it| &it.name.local) {
                Some(&local_name!("input")) => (INPUT_TYPES, "text"),
                Some(&local_name!("button")) => ("button reset", "submit"),
                _ => return "",
            };
        let given = self.attribute(node, "type").unwrap_or_default();
        types.split_ascii_whitespace().find(|it| it.eq_ignore_ascii_case(given)).unwrap_or(default)
    }

    pub fn is_text_field(&self, node: NodeId) -> bool {
        let others = [
            "", "button", "checkbox", "color", "file", "hidden", "image", "radio", "range",
            "reset", "submit",
        ];
        self.is(node, &local_name!("textarea")) || !others.contains(&self.input_type(node))
    }

    pub fn is_editable(&self, node: NodeId) -> bool {
        self.is_text_field(node)
            && !self.has_attribute(node, "readonly")
            && !self.is_disabled_control(node)
    }

    pub fn is_submit_button(&self, node: NodeId) -> bool {
        matches!(self.input_type(node), "submit" | "image")
    }

    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#reset-the-form-owner>
    pub fn form_owner(&self, node: NodeId) -> Option<NodeId> {
        let is_form = |it: &NodeId| self.is(*it, &local_name!("form"));
        match self.attribute(node, "form").filter(|_| self[node].connected) {
            Some(id) => self.element_by_id(self.root(node), id).filter(is_form),
            None => self.inclusive_ancestors(node).skip(1).find(is_form),
        }
    }

    /// The controls of a form or a fieldset, in tree order.
    pub fn listed_elements(&self, owner: NodeId) -> Vec<NodeId> {
        let is_form = self.is(owner, &local_name!("form"));
        let candidates = self.descendant_elements(if is_form { self.root(owner) } else { owner });
        candidates
            .filter(|&it| {
                self.is_one_of(it, LISTED) && (!is_form || self.form_owner(it) == Some(owner))
            })
            .collect()
    }

    /// <https://html.spec.whatwg.org/multipage/forms.html#labeled-control>
    pub fn labeled_control(&self, label: NodeId) -> Option<NodeId> {
        let is_labelable = |it: &NodeId| {
            self.is_one_of(*it, "button input meter output progress select textarea")
                && self.input_type(*it) != "hidden"
        };
        match self.attribute(label, "for") {
            Some(id) => self.element_by_id(self.root(label), id).filter(is_labelable),
            None => self.descendant_elements(label).find(is_labelable),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#concept-form-reset>
    pub fn reset_controls(&mut self, form: NodeId) {
        for node in self
            .listed_elements(form)
            .into_iter()
            .flat_map(|it| [vec![it], self.options(it)].concat())
            .collect::<Vec<_>>()
        {
            if let Some(text) = self.control(node).default_text.clone() {
                self.set_text_content(node, text);
            }
            let before = self.raw_value(node);
            self.update_control(node, |it| {
                *it = Control {
                    selection: it.selection,
                    custom_error: std::mem::take(&mut it.custom_error),
                    ..Control::default()
                }
            });
            if self.is_text_field(node) && self.raw_value(node) != before {
                self.set_selection_range(node, (usize::MAX, usize::MAX), false);
            }
        }
    }

    /// The names and values that a form would send. Files are not supported.
    ///
    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set>
    pub fn form_entries(&self, form: NodeId, submitter: Option<NodeId>) -> Vec<(String, String)> {
        let mut entries = Vec::new();
        for field in
            self.listed_elements(form).into_iter().filter(|&it| !self.is_disabled_control(it))
        {
            let Some(name) = self.attribute(field, "name").filter(|it| !it.is_empty()) else {
                continue;
            };
            let holders = match self.input_type(field) {
                "checkbox" | "radio" if !self.is_checked(field) => Vec::new(),
                "button" | "file" | "image" | "reset" | "submit" if submitter != Some(field) => {
                    Vec::new()
                }
                "" if !self.is(field, &local_name!("textarea")) => self.selected_options(field),
                _ => vec![field],
            };
            entries.extend(holders.into_iter().map(|it| (name.to_owned(), self.value(it))));
        }
        entries
    }
}
