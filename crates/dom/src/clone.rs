//! Copying and comparing subtrees.

use crate::{Dom, NodeData, NodeId};

impl Dom {
    /// <https://dom.spec.whatwg.org/#concept-node-clone>
    pub fn clone_node(&mut self, node: NodeId, document: NodeId, deep: bool) -> NodeId {
        let copy = self.clone_single_node(node, document);
        let mut unfilled = if deep { vec![(node, copy)] } else { Vec::new() };
        while let Some((original, copy)) = unfilled.pop() {
            let contents = |node| self.element(node).and_then(|it| it.template_contents);
            unfilled.extend(contents(original).zip(contents(copy)));
            for child in self.children(original).collect::<Vec<_>>() {
                let child_copy = self.clone_single_node(child, self[copy].document);
                self.insert(child_copy, copy, None);
                unfilled.push((child, child_copy));
            }
        }
        copy
    }

    fn clone_single_node(&mut self, node: NodeId, document: NodeId) -> NodeId {
        match self[node].data.clone() {
            NodeData::Element(element) => {
                let copy =
                    self.create_element(document, element.name.clone(), element.attributes.clone());
                self.update_script(copy, |it| it.already_started = element.script.already_started);
                self.update_element(copy, |it| it.control = element.control.clone());
                copy
            }
            NodeData::Attr { attribute, .. } => {
                let attribute = self.attr(node).cloned().map_or(attribute, Box::new);
                self.create(document, NodeData::Attr { attribute, owner: None })
            }
            NodeData::Fragment { .. } => self.create_fragment(document),
            NodeData::Text(data) if self[node].is_cdata => self.create_cdata(document, data),
            data => self.create(document, data),
        }
    }

    /// <https://dom.spec.whatwg.org/#concept-node-equals>
    pub fn is_equal(&self, a: NodeId, b: NodeId) -> bool {
        let mut pairs = self.inclusive_descendants(a).zip(self.inclusive_descendants(b));
        pairs.all(|(a, b)| {
            self.is_single_node_equal(a, b) && self.children(a).count() == self.children(b).count()
        })
    }

    fn is_single_node_equal(&self, a: NodeId, b: NodeId) -> bool {
        use NodeData::{Attr, Doctype, Element, ProcessingInstruction};
        match (&self[a].data, &self[b].data) {
            (Element(a), Element(b)) => {
                let in_b = |it: &crate::Attribute| {
                    b.attribute_by_namespace(&it.name).is_some_and(|other| other.value == it.value)
                };
                a.name == b.name
                    && a.attributes.len() == b.attributes.len()
                    && a.attributes.iter().all(in_b)
            }
            (Attr { .. }, Attr { .. }) => {
                let parts = |node| self.attr(node).map(|it| (it.name.expanded(), &it.value));
                parts(a) == parts(b)
            }
            (Doctype { name, ids }, Doctype { name: other, ids: other_ids }) => {
                (name, ids) == (other, other_ids)
            }
            (ProcessingInstruction { target, .. }, ProcessingInstruction { target: other, .. })
                if target != other =>
            {
                false
            }
            (left, right) => {
                std::mem::discriminant(left) == std::mem::discriminant(right)
                    && self[a].is_cdata == self[b].is_cdata
                    && self.data(a) == self.data(b)
            }
        }
    }
}
