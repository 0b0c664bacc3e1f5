//! The state of form controls, and what ties them to forms and labels.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html>

mod choices;
mod colors;
mod custom;
mod dates;
mod messages;
mod numbers;
mod options;
mod owners;
mod selection;
mod validity;
mod values;

use html5ever::{LocalName, local_name};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use self::custom::CustomControl;
pub use self::numbers::{Scale, format_number};
pub use self::validity::Flaw;
use crate::{Dom, NodeId, Reaction};

const INPUT_TYPES: [&str; 22] = [
    "button",
    "checkbox",
    "color",
    "date",
    "datetime-local",
    "email",
    "file",
    "hidden",
    "image",
    "month",
    "number",
    "password",
    "radio",
    "range",
    "reset",
    "search",
    "submit",
    "tel",
    "text",
    "time",
    "url",
    "week",
];

/// What the tree keeps about forms, apart from the state of each control.
#[derive(Default)]
pub(crate) struct Forms {
    /// From a control to a form that is not its ancestor.
    parser_owners: FxHashMap<NodeId, NodeId>,
    has_custom_controls: bool,
    /// Those that have, or lately had, a `form` attribute.
    custom_controls_with_form_id: IndexSet<NodeId>,
}

/// What a control holds besides its attributes. `None` means that the default still applies.
#[derive(Clone, Debug, Default)]
pub struct Control {
    pub(crate) value: Option<String>,
    /// An earlier type of the input emptied its default value, which a later one does not bring back.
    pub(crate) is_default_refused: bool,
    pub(crate) checked: Option<bool>,
    pub(crate) selected: Option<bool>,
    /// Script or the user has selected or deselected this option, so its attribute no longer does.
    pub(crate) is_chosen: bool,
    pub(crate) custom: Option<CustomControl>,
    /// What `:state()` tests, for any custom element.
    pub custom_states: Vec<String>,
    pub indeterminate: bool,
    /// Of the files that a file input has.
    pub file_names: Vec<String>,
    /// A select's list is showing, or a `<details>` has been seen to open.
    pub is_open: bool,
    /// Whether the value is the user's, not script's.
    pub is_typed: bool,
    /// The user has changed it, or has tried to submit its form.
    ///
    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#user-validity>
    pub(crate) has_user_validity: bool,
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
    is_default_refused: false,
    checked: None,
    selected: None,
    is_chosen: false,
    custom: None,
    custom_states: Vec::new(),
    indeterminate: false,
    file_names: Vec::new(),
    is_open: false,
    is_typed: false,
    has_user_validity: false,
    selection: (0, 0),
    is_caret_backward: false,
    custom_error: String::new(),
    default_text: None,
};

impl Control {
    /// <https://html.spec.whatwg.org/multipage/input.html#the-input-element:concept-node-clone-ext>
    pub(crate) fn for_clone(self) -> Self {
        let Self { value, checked, indeterminate, is_typed, .. } = self;
        Self { value, checked, indeterminate, is_typed, ..Self::default() }
    }
}

/// <https://html.spec.whatwg.org/multipage/input.html#attr-input-type>
fn type_of_input(attribute: Option<&str>) -> &'static str {
    let known = |given| INPUT_TYPES.into_iter().find(|it| it.eq_ignore_ascii_case(given));
    attribute.and_then(known).unwrap_or("text")
}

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

    pub fn set_user_validity(&mut self, node: NodeId, is_on: bool) {
        if self.is_one_of(node, "input select textarea")
            && self.control(node).has_user_validity != is_on
        {
            self.update_control(node, |it| it.has_user_validity = is_on);
        }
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

    pub(crate) fn control_attribute_changed(
        &mut self,
        node: NodeId,
        name: &LocalName,
        old_value: Option<&str>,
    ) {
        if matches!(*name, local_name!("style") | local_name!("class")) {
            return;
        }
        if *name == local_name!("form") {
            self.forms.parser_owners.remove(&node);
        }
        if self.forms.has_custom_controls {
            self.attribute_may_affect_custom_controls(node, name);
        }
        let Some(element) = self.element(node).filter(|it| it.is_html()) else { return };
        let (tag, is_toggled) =
            (element.name.local.clone(), old_value.is_some() != element.has(name));
        match (&*tag, &**name) {
            ("fieldset" | "optgroup", _) => {
                let within: Vec<_> = self.descendant_elements(node).collect();
                within.into_iter().for_each(|it| self.touch_state(it));
            }
            ("input", "type") => {
                self.change_type(node, type_of_input(old_value));
                self.uncheck_other_radios(node);
            }
            ("input", "value") if self.control(node).is_default_refused => {
                self.update_control(node, |it| it.is_default_refused = false)
            }
            ("input", "checked" | "form" | "name") => self.uncheck_other_radios(node),
            ("input", "max" | "min" | "multiple" | "step") => self.sanitize_again(node),
            ("option", "selected") if is_toggled => self.selected_attribute_changed(node),
            ("select", "multiple") if is_toggled => self.multiple_attribute_changed(node),
            ("select", "size") => self.settle_selection(node, None),
            _ => {}
        }
        if self.is_custom_control(node)
            || self.is_one_of(
                node,
                "button details dialog fieldset input meter option progress select textarea",
            )
        {
            self.touch_control(node);
        }
    }

    /// Takes all the children that `parent` has gained or lost in one change.
    pub(crate) fn controls_may_have_moved(&mut self, parent: NodeId, moved: &[NodeId]) {
        if !self.forms.parser_owners.is_empty() && moved.iter().any(|&it| self[it].parent.is_none())
        {
            self.forget_parted_owners();
        }
        self.options_may_have_moved(parent, moved);
        if self.forms.has_custom_controls {
            self.custom_controls_may_have_moved(parent, moved);
        }
        if !self[parent].connected {
            for &node in moved {
                if self.is(node, &local_name!("input")) && self.form_owner(node).is_some() {
                    self.uncheck_other_radios(node);
                }
            }
        }
    }

    pub(crate) fn control_content_changed(&mut self, parent: NodeId) {
        // Every insertion and removal comes here, so the names are compared as atoms.
        let names = [
            local_name!("optgroup"),
            local_name!("option"),
            local_name!("select"),
            local_name!("textarea"),
        ];
        if self.element(parent).is_some_and(|it| it.is_html() && names.contains(&it.name.local)) {
            self.keep_selection_within_default(parent);
            self.touch_control(parent);
        }
    }

    /// The `type` of an input or a button, and "" for any other node.
    pub fn input_type(&self, node: NodeId) -> &'static str {
        let Some(element) = self.element(node).filter(|it| it.is_html()) else { return "" };
        match element.name.local {
            local_name!("input") => type_of_input(element.attribute("type")),
            local_name!("button") => match type_of_input(element.attribute("type")) {
                kind @ ("button" | "reset" | "submit") => kind,
                _ if element.has("command") || element.has("commandfor") => "button",
                _ => "submit",
            },
            _ => "",
        }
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

    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#concept-form-reset-control>
    pub fn reset_control(&mut self, node: NodeId) {
        self.set_user_validity(node, false);
        if self.is_one_of(node, "input textarea") {
            self.reset_value(node);
            self.update_control(node, |it| (it.checked, it.file_names) = (None, Vec::new()));
            self.uncheck_other_radios(node);
        } else if self.is(node, &local_name!("select")) {
            self.reset_select(node);
        } else if self.is_custom_control(node) {
            self.note_reaction(node, |_| Reaction::FormReset);
        } else if let Some(text) = self.control(node).default_text.clone() {
            self.update_control(node, |it| it.default_text = None);
            self.set_text_content(node, text);
        }
    }
}
