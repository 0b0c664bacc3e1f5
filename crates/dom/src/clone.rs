//! Copying and comparing subtrees.

use crate::{Dom, Element, NodeData, NodeId};

/// What is left to do of a clone, with the copy that is to take the result.
enum Unfinished {
    /// This node and the siblings that follow it.
    Children {
        next: NodeId,
        parent_copy: NodeId,
    },
    ShadowRoot {
        host: NodeId,
        host_copy: NodeId,
    },
}

impl Dom {
    /// Nodes are copied in tree order, which is then the order in which custom elements upgrade.
    ///
    /// <https://dom.spec.whatwg.org/#concept-node-clone>
    pub fn clone_node(&mut self, node: NodeId, document: NodeId, deep: bool) -> NodeId {
        let (copy, mut stack) = (self.clone_single_node(node, document), Vec::new());
        self.plan_contents(node, copy, deep, &mut stack);
        while let Some(unfinished) = stack.pop() {
            match unfinished {
                Unfinished::Children { next: child, parent_copy } => {
                    let siblings = self[child].next_sibling;
                    stack.extend(siblings.map(|next| Unfinished::Children { next, parent_copy }));
                    let child_copy = self.clone_single_node(child, self[parent_copy].document);
                    self.insert(child_copy, parent_copy, None);
                    self.plan_contents(child, child_copy, true, &mut stack);
                }
                Unfinished::ShadowRoot { host, host_copy } => {
                    let shadow = self.element(host).and_then(|element| element.shadow_root);
                    if let Some(shadow) = shadow.filter(|shadow| shadow.init.is_clonable)
                        && let Ok(root_copy) = self.attach_shadow(host_copy, shadow.init)
                    {
                        self.plan_contents(shadow.root, root_copy, true, &mut stack);
                    }
                }
            }
        }
        copy
    }

    fn plan_contents(&self, node: NodeId, copy: NodeId, deep: bool, stack: &mut Vec<Unfinished>) {
        if self.shadow_root(node).is_some() {
            stack.push(Unfinished::ShadowRoot { host: node, host_copy: copy });
        }
        let contents = |node| self.element(node).and_then(|element| element.template_contents);
        let parents = std::iter::once((node, copy)).chain(contents(node).zip(contents(copy)));
        for (parent, parent_copy) in parents.filter(|_| deep) {
            let first = self[parent].first_child;
            stack.extend(first.map(|next| Unfinished::Children { next, parent_copy }));
        }
    }

    fn clone_single_node(&mut self, node: NodeId, document: NodeId) -> NodeId {
        match self[node].data.clone() {
            NodeData::Element(element) => {
                let Element { name, attributes, script, control, is_value, .. } = *element;
                let copy = self.create_element(document, name, attributes);
                self.update_script(copy, |it| it.already_started = script.already_started);
                self.update_element(copy, |it| {
                    it.control = control.map(|it| Box::new(it.for_clone()))
                });
                if let Some(is_value) = is_value {
                    self.set_is_value(copy, is_value);
                }
                self.try_to_upgrade(copy);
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
