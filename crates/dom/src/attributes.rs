//! Changing attributes, and the `Attr` nodes that stand for them.

use html5ever::{LocalName, QualName, local_name, ns};

use crate::changes::attribute_effect;
use crate::{
    Attribute, Dom, DomError, Element, Mutation, NodeData, NodeId, Reaction, qualified_name,
};

fn same_name(a: &QualName, b: &QualName) -> bool {
    a.local == b.local && a.ns == b.ns
}

impl Element {
    /// <https://dom.spec.whatwg.org/#concept-element-attributes-get-by-name>
    pub fn attribute_by_name(&self, name: &str) -> Option<&Attribute> {
        let name = self.fold_case(name);
        self.attributes.iter().find(|attribute| qualified_name(&attribute.name) == name)
    }

    /// Looks up by namespace and local name.
    pub fn attribute_by_namespace(&self, name: &QualName) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| same_name(&attribute.name, name))
    }

    /// HTML elements take attribute names in any case.
    pub fn fold_case<'a>(&self, name: &'a str) -> std::borrow::Cow<'a, str> {
        if self.is_html() && name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            name.to_ascii_lowercase().into()
        } else {
            name.into()
        }
    }
}

impl Dom {
    /// Sets or, with `None`, removes an attribute in no namespace.
    pub fn set_attribute(&mut self, id: NodeId, name: &str, value: Option<String>) {
        self.change_attribute(id, QualName::new(None, ns!(), LocalName::from(name)), value);
    }

    /// Sets or, with `None`, removes the attribute with that namespace and local name.
    ///
    /// <https://dom.spec.whatwg.org/#handle-attribute-changes>
    pub fn change_attribute(&mut self, id: NodeId, name: QualName, value: Option<String>) {
        let Some(element) = self.element(id) else { return };
        let index = element.attributes.iter().position(|it| same_name(&it.name, &name));
        if index.is_none() && value.is_none() {
            return;
        }
        if value.is_none() {
            self.release_attr_node(id, &name);
        }
        let renames = matches!(name.local, local_name!("id") | local_name!("name"));
        if renames {
            self.unindex_names(id);
        }
        if name.local == local_name!("style") {
            self.note_style(value.as_deref());
        }
        self.journal.class_version += u64::from(name.local == local_name!("class"));
        let renames_slot = self.renames_slot(id, &name, value.as_deref());
        if renames_slot {
            self.signal_slots_named_by(id, &name);
        }
        let mut old_value = None;
        self.update_element(id, |Element { attributes, .. }| match (index, value) {
            (Some(index), Some(value)) => {
                old_value = Some(std::mem::replace(&mut attributes[index].value, value));
            }
            (Some(index), None) => old_value = Some(attributes.remove(index).value),
            (None, value) => {
                // Many elements get just one, for which a `Vec` would make room for four.
                attributes.reserve_exact(usize::from(attributes.is_empty()));
                attributes.extend(value.map(|value| Attribute { name: name.clone(), value }));
            }
        });
        if renames {
            self.index_names(id);
        }
        self.touch(id, |changes| changes.attributes.insert((id, name.clone())));
        let effect = self.element(id).and_then(|element| attribute_effect(id, element, &name));
        self.journal.effects.extend(effect);
        if !matches!(name.local, local_name!("class") | local_name!("style")) {
            self.journal.role_version += 1;
        }
        self.note_reaction(id, |dom| {
            let attribute = dom.element(id).and_then(|it| it.attribute_by_namespace(&name));
            let new_value = attribute.map(|attribute| attribute.value.clone());
            Reaction::AttributeChanged {
                name: name.clone(),
                old_value: old_value.clone(),
                new_value,
            }
        });
        if renames_slot {
            self.signal_slots_named_by(id, &name);
        }
        self.control_attribute_changed(id, &name.local, old_value.as_deref());
        self.record(id, || Mutation::Attributes { name, old_value });
    }

    fn existing_attr_node(&self, id: NodeId, name: &QualName) -> Option<NodeId> {
        let mut nodes = self.element(id)?.attr_nodes.iter().copied();
        nodes.find(|&node| self.attr(node).is_some_and(|it| same_name(&it.name, name)))
    }

    /// The node for one of an element's attributes, made when first asked for.
    pub fn attr_node(&mut self, id: NodeId, name: &QualName) -> Option<NodeId> {
        if let Some(node) = self.existing_attr_node(id, name) {
            return Some(node);
        }
        let attribute = Box::new(self.element(id)?.attribute_by_namespace(name)?.clone());
        let node = self.create(self[id].document, NodeData::Attr { attribute, owner: Some(id) });
        self.update_element(id, |element| element.attr_nodes.push(node));
        Some(node)
    }

    /// An `Attr` node's name and present value.
    pub fn attr(&self, node: NodeId) -> Option<&Attribute> {
        match &self[node].data {
            NodeData::Attr { attribute, owner: Some(owner) } => {
                self.element(*owner)?.attribute_by_namespace(&attribute.name)
            }
            NodeData::Attr { attribute, owner: None } => Some(attribute),
            _ => None,
        }
    }

    pub fn attr_owner(&self, node: NodeId) -> Option<NodeId> {
        match self[node].data {
            NodeData::Attr { owner, .. } => owner,
            _ => None,
        }
    }

    /// <https://dom.spec.whatwg.org/#set-an-existing-attribute-value>
    pub fn set_attr_value(&mut self, node: NodeId, value: String) {
        match &mut self.node_mut(node).data {
            NodeData::Attr { attribute, owner: None } => attribute.value = value,
            NodeData::Attr { attribute, owner: Some(owner) } => {
                let (owner, name) = (*owner, attribute.name.clone());
                self.change_attribute(owner, name, Some(value));
            }
            _ => {}
        }
    }

    /// Returns the node that it replaces.
    ///
    /// <https://dom.spec.whatwg.org/#concept-element-attributes-set>
    pub fn set_attr_node(&mut self, id: NodeId, node: NodeId) -> Result<Option<NodeId>, DomError> {
        let Some(attribute) = self.attr(node).cloned() else { return Ok(None) };
        match self.attr_owner(node) {
            Some(owner) if owner == id => return Ok(Some(node)),
            Some(_) => {
                let message = "The attribute belongs to another element.";
                return Err(DomError::new("InUseAttributeError", message));
            }
            None => {}
        }
        let old = self.attr_node(id, &attribute.name);
        self.release_attr_node(id, &attribute.name);
        self.change_attribute(id, attribute.name.clone(), Some(attribute.value.clone()));
        self.node_mut(node).data =
            NodeData::Attr { attribute: Box::new(attribute), owner: Some(id) };
        self.node_mut(node).document = self[id].document;
        self.update_element(id, |element| element.attr_nodes.push(node));
        Ok(old)
    }

    /// The node, if there is one, goes its own way with the value it last had.
    fn release_attr_node(&mut self, id: NodeId, name: &QualName) {
        let Some(node) = self.existing_attr_node(id, name) else { return };
        if let Some(attribute) = self.attr(node).cloned().map(Box::new) {
            self.node_mut(node).data = NodeData::Attr { attribute, owner: None };
        }
        self.update_element(id, |element| element.attr_nodes.retain(|&it| it != node));
    }
}
