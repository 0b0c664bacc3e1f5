//! Custom elements that are form controls, and what `ElementInternals` gives any custom element.
//!
//! <https://html.spec.whatwg.org/multipage/custom-elements.html#form-associated-custom-element>

use html5ever::{LocalName, local_name};

use super::Flaw;
use crate::{Dom, NodeId, Reaction};

#[derive(Clone, Debug, Default)]
pub(crate) struct CustomControl {
    pub(super) flaws: Vec<Flaw>,
    /// As the element was last told.
    form: Option<NodeId>,
    is_disabled: bool,
}

impl Dom {
    pub fn is_custom_control(&self, node: NodeId) -> bool {
        self.control(node).custom.is_some()
    }

    /// Called before its constructor runs, and again if that fails.
    pub fn set_custom_control(&mut self, node: NodeId, is_control: bool) {
        self.forms.has_custom_controls = true;
        self.journal.role_version += 1;
        self.update_control(node, |it| it.custom = is_control.then(CustomControl::default));
    }

    /// <https://html.spec.whatwg.org/multipage/custom-elements.html#dom-elementinternals-setvalidity>
    pub fn set_custom_flaws(&mut self, node: NodeId, flaws: Vec<Flaw>, message: String) {
        self.update_control(node, |control| {
            control.custom_error = if flaws.is_empty() { String::new() } else { message };
            if let Some(custom) = &mut control.custom {
                custom.flaws = flaws;
            }
        });
    }

    /// Tells a custom control of any change to its form, or to whether it is disabled.
    pub fn refresh_custom_control(&mut self, node: NodeId) {
        let Some(told) = self.control(node).custom.clone() else { return };
        if self.has_attribute(node, "form") {
            self.forms.custom_controls_with_form_id.insert(node);
        }
        let (form, is_disabled) = (self.form_owner(node), self.is_disabled_control(node));
        if !self.element(node).is_some_and(|element| element.is_custom())
            || (form, is_disabled) == (told.form, told.is_disabled)
        {
            return;
        }
        if form != told.form {
            self.note_reaction(node, |_| Reaction::FormAssociated(form));
        }
        if is_disabled != told.is_disabled {
            self.note_reaction(node, |_| Reaction::FormDisabled(is_disabled));
        }
        self.update_control(node, |it| {
            it.custom = Some(CustomControl { form, is_disabled, ..told })
        });
    }

    fn refresh_custom_controls_within(&mut self, root: NodeId) {
        let within = self.shadow_including_descendants(root);
        let controls: Vec<_> = within.filter(|&it| self.is_custom_control(it)).collect();
        controls.into_iter().for_each(|control| self.refresh_custom_control(control));
    }

    /// Any element that gains or loses an id may be their form, or hide it.
    fn refresh_custom_controls_with_form_id(&mut self) {
        let controls = std::mem::take(&mut self.forms.custom_controls_with_form_id);
        controls.into_iter().for_each(|control| self.refresh_custom_control(control));
    }

    pub(super) fn custom_controls_may_have_moved(&mut self, parent: NodeId, moved: &[NodeId]) {
        let mut has_id = false;
        for &node in moved {
            // A fieldset spares what is in its first legend.
            let is_legend = self.is(node, &local_name!("legend"));
            self.refresh_custom_controls_within(node);
            if is_legend {
                self.refresh_custom_controls_within(parent);
            }
            has_id |= self.inclusive_descendants(node).any(|it| self.has_attribute(it, "id"));
        }
        if has_id {
            self.refresh_custom_controls_with_form_id();
        }
    }

    pub(super) fn attribute_may_affect_custom_controls(&mut self, node: NodeId, name: &LocalName) {
        match *name {
            local_name!("disabled") => self.refresh_custom_controls_within(node),
            local_name!("form") => self.refresh_custom_control(node),
            local_name!("id") => self.refresh_custom_controls_with_form_id(),
            _ => {}
        }
    }
}
