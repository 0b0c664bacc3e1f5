//! What ties controls to forms and to labels.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#association-of-controls-and-forms>

use html5ever::local_name;

use crate::{Dom, NodeId};

impl Dom {
    /// <https://html.spec.whatwg.org/multipage/forms.html#category-listed>
    pub fn is_listed(&self, node: NodeId) -> bool {
        self.is_one_of(node, "button fieldset input object output select textarea")
            || self.is_custom_control(node)
    }

    /// <https://html.spec.whatwg.org/multipage/forms.html#category-label>
    pub fn is_labelable(&self, node: NodeId) -> bool {
        let is_built_in =
            self.is_one_of(node, "button input meter output progress select textarea");
        (is_built_in && self.input_type(node) != "hidden") || self.is_custom_control(node)
    }

    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#reset-the-form-owner>
    pub fn form_owner(&self, node: NodeId) -> Option<NodeId> {
        let is_form = |it: &NodeId| self.is(*it, &local_name!("form"));
        let id =
            self.attribute(node, "form").filter(|_| self[node].connected && self.is_listed(node));
        if let Some(id) = id {
            return self.element_by_id(self.root(node), id).filter(is_form);
        }
        let from_parser = self.forms.parser_owners.get(&node).copied();
        from_parser.or_else(|| self.inclusive_ancestors(node).skip(1).find(is_form))
    }

    /// The parser gives a control to the form whose start tag it last saw, which in a table need not
    /// be an ancestor.
    pub(crate) fn associate_by_parser(&mut self, control: NodeId, form: NodeId, parent: NodeId) {
        if !self.contains(form, parent) && self.root(form) == self.root(parent) {
            self.forms.parser_owners.insert(control, form);
        }
    }

    /// The parser's choice lasts until the control and the form are parted.
    pub(super) fn forget_parted_owners(&mut self) {
        let mut owners = std::mem::take(&mut self.forms.parser_owners);
        owners.retain(|&control, &mut form| self.root(control) == self.root(form));
        self.forms.parser_owners = owners;
    }

    /// The controls of a form or a fieldset, in tree order.
    pub fn listed_elements(&self, owner: NodeId) -> Vec<NodeId> {
        let is_form = self.is(owner, &local_name!("form"));
        let candidates = self.descendant_elements(if is_form { self.root(owner) } else { owner });
        candidates
            .filter(|&it| self.is_listed(it) && (!is_form || self.form_owner(it) == Some(owner)))
            .collect()
    }

    /// <https://html.spec.whatwg.org/multipage/forms.html#labeled-control>
    pub fn labeled_control(&self, label: NodeId) -> Option<NodeId> {
        let is_labelable = |it: &NodeId| self.is_labelable(*it);
        match self.attribute(label, "for") {
            Some(id) => self.element_by_id(self.root(label), id).filter(is_labelable),
            None => self.descendant_elements(label).find(is_labelable),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/forms.html#dom-lfe-labels>
    pub fn labels(&self, control: NodeId) -> Vec<NodeId> {
        let nodes = self.inclusive_descendants(self.root(control));
        let labels = nodes.filter(|&it| self.is(it, &local_name!("label")));
        labels.filter(|&label| self.labeled_control(label) == Some(control)).collect()
    }
}
