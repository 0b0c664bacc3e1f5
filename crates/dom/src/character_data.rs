//! Text: reading it, and replacing it by UTF-16 offsets.

use crate::{Dom, DomError, Effect, Mutation, NodeData, NodeId};

impl Dom {
    /// The data of a text, comment or processing instruction.
    pub fn data(&self, node: NodeId) -> Option<&str> {
        match &self[node].data {
            NodeData::Text(data)
            | NodeData::Comment(data)
            | NodeData::ProcessingInstruction { data, .. } => Some(data),
            _ => None,
        }
    }

    /// Changes data without a mutation record.
    pub(crate) fn edit_data(&mut self, node: NodeId, edit: impl FnOnce(&mut String)) {
        if let NodeData::Text(data)
        | NodeData::Comment(data)
        | NodeData::ProcessingInstruction { data, .. } = &mut self.node_mut(node).data
        {
            edit(data);
        }
        self.touch(node, |changes| changes.data.insert(node));
        if let Some(parent) = self[node].parent {
            self.note_effect(parent, Effect::ChildrenChanged);
            self.control_content_changed(parent);
        }
    }

    pub fn set_data(&mut self, node: NodeId, data: String) {
        self.move_boundaries_in_data(node, 0, u32::MAX, "");
        self.store_data(node, data);
    }

    pub fn append_data(&mut self, node: NodeId, more: &str) {
        self.store_data(node, self.data(node).unwrap_or_default().to_owned() + more);
    }

    fn store_data(&mut self, node: NodeId, mut data: String) {
        self.edit_data(node, |old| std::mem::swap(old, &mut data));
        self.record(node, || Mutation::CharacterData { old_value: Some(data) });
    }

    /// The data before, within and after a range.
    fn split_data(&self, node: NodeId, offset: u32, count: u32) -> Result<[String; 3], DomError> {
        let units: Vec<u16> = self.data(node).unwrap_or_default().encode_utf16().collect();
        let (before, rest) = units.split_at_checked(offset as usize).ok_or_else(|| {
            let message = format!("The offset {offset} is past the length, {}.", units.len());
            DomError::new("IndexSizeError", message)
        })?;
        let (within, after) = rest.split_at(rest.len().min(count as usize));
        Ok([before, within, after].map(String::from_utf16_lossy))
    }

    /// <https://dom.spec.whatwg.org/#concept-cd-substring>
    pub fn substring_data(
        &self,
        node: NodeId,
        offset: u32,
        count: u32,
    ) -> Result<String, DomError> {
        self.split_data(node, offset, count).map(|[_, within, _]| within)
    }

    /// <https://dom.spec.whatwg.org/#concept-cd-replace>
    pub fn replace_data(
        &mut self,
        node: NodeId,
        offset: u32,
        count: u32,
        data: &str,
    ) -> Result<(), DomError> {
        let [before, _, after] = self.split_data(node, offset, count)?;
        self.move_boundaries_in_data(node, offset, count, data);
        self.store_data(node, before + data + &after);
        Ok(())
    }

    /// <https://dom.spec.whatwg.org/#concept-text-split>
    pub fn split_text(&mut self, node: NodeId, offset: u32) -> Result<NodeId, DomError> {
        let [before, _, after] = self.split_data(node, offset, 0)?;
        let new = self.create(self[node].document, NodeData::Text(after));
        // Deviation: Chromium shortens the old node before it inserts the new one.
        self.store_data(node, before);
        match self[node].parent {
            Some(parent) => {
                self.insert(new, parent, self[node].next_sibling);
                self.move_boundaries_after_split(node, offset, new);
            }
            None => self.move_boundaries_in_data(node, offset, u32::MAX, ""),
        }
        Ok(new)
    }

    /// Joins the text nodes among `nodes`.
    pub fn text_of(&self, nodes: impl Iterator<Item = NodeId>) -> String {
        nodes.filter(|&node| self.is_text(node)).filter_map(|node| self.data(node)).collect()
    }

    /// <https://dom.spec.whatwg.org/#concept-child-text-content>
    pub fn child_text(&self, parent: NodeId) -> String {
        self.text_of(self.children(parent))
    }

    /// <https://dom.spec.whatwg.org/#get-text-content>
    pub fn text_content(&self, node: NodeId) -> Option<String> {
        match self[node].data {
            NodeData::Element(_) | NodeData::Fragment { .. } => {
                Some(self.text_of(self.inclusive_descendants(node)))
            }
            NodeData::Attr { .. } => self.attr(node).map(|attribute| attribute.value.clone()),
            _ => self.data(node).map(str::to_owned),
        }
    }

    /// <https://dom.spec.whatwg.org/#set-text-content>
    pub fn set_text_content(&mut self, node: NodeId, text: String) {
        match self[node].data {
            NodeData::Element(_) | NodeData::Fragment { .. } => {
                let document = self[node].document;
                let child = (!text.is_empty()).then(|| self.create(document, NodeData::Text(text)));
                self.replace_all(child, node);
            }
            NodeData::Attr { .. } => self.set_attr_value(node, text),
            NodeData::Document { .. } | NodeData::Doctype { .. } => {}
            _ => self.set_data(node, text),
        }
    }

    /// <https://dom.spec.whatwg.org/#dom-node-normalize>
    pub fn normalize(&mut self, root: NodeId) {
        let descendants = self.inclusive_descendants(root).skip(1);
        let is_plain = |dom: &Self, node| dom.is_text(node) && !dom[node].is_cdata;
        let texts: Vec<_> = descendants.filter(|&node| is_plain(self, node)).collect();
        for node in texts {
            let data = self.data(node).unwrap_or_default().to_owned();
            let previous = self[node].previous_sibling.filter(|&it| is_plain(self, it));
            if let Some(previous) = previous.filter(|_| !data.is_empty()) {
                self.move_boundaries_before_merge(node, previous);
                self.append_data(previous, &data);
            }
            if previous.is_some() || data.is_empty() {
                self.remove(node);
            }
        }
    }
}
