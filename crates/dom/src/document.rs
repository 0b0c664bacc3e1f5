//! Finding a document's well-known elements, and elements by name.

use html5ever::{LocalName, local_name, ns};

use crate::{Dom, Element, NodeData, NodeId};

/// The names under which the window exposes an element.
///
/// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#named-access-on-the-window-object>
fn exposed_names(element: &Element) -> impl Iterator<Item = &str> {
    let exposes_name = matches!(
        element.name.local,
        local_name!("embed") | local_name!("form") | local_name!("img") | local_name!("object")
    );
    let id = element.attribute("id");
    let name = element.attribute("name").filter(|name| exposes_name && Some(*name) != id);
    id.into_iter().chain(name).filter(|name| !name.is_empty())
}

impl Dom {
    pub fn is_in_quirks_mode(&self, node: NodeId) -> bool {
        matches!(self[self[node].document].data, NodeData::Document { quirks: true, .. })
    }

    /// Of the node's document.
    pub fn content_type(&self, node: NodeId) -> &'static str {
        match self[self[node].document].data {
            NodeData::Document { content_type, .. } => content_type,
            _ => Self::HTML,
        }
    }

    pub fn is_in_xml_document(&self, node: NodeId) -> bool {
        self.content_type(node) != Self::HTML
    }

    pub fn document_element(&self, document: NodeId) -> Option<NodeId> {
        self.child_elements(document).next()
    }

    /// Each prefix that is declared around a node, with its namespace, nearest first.
    ///
    /// <https://dom.spec.whatwg.org/#locate-a-namespace>
    pub fn namespaces_at(&self, node: NodeId) -> Vec<(String, String)> {
        let start =
            self.document_element(node).filter(|_| self[node].document == node).unwrap_or(node);
        let mut found = Vec::new();
        for element in self.inclusive_ancestors(start).filter_map(|it| self.element(it)) {
            if element.name.ns != ns!() {
                found.push((
                    element.name.prefix.as_deref().unwrap_or_default().into(),
                    element.name.ns.to_string(),
                ));
            }
            let declarations = element.attributes.iter().filter(|it| it.name.ns == ns!(xmlns));
            found.extend(declarations.map(|it| {
                (it.name.prefix.as_ref().map_or("", |_| &it.name.local).into(), it.value.clone())
            }));
        }
        found
    }

    fn child_of_html(&self, document: NodeId, names: &[LocalName]) -> Option<NodeId> {
        let html =
            self.document_element(document).filter(|&it| self.is(it, &local_name!("html")))?;
        self.children(html).find(|&child| names.iter().any(|name| self.is(child, name)))
    }

    pub fn head(&self, document: NodeId) -> Option<NodeId> {
        self.child_of_html(document, &[local_name!("head")])
    }

    pub fn body(&self, document: NodeId) -> Option<NodeId> {
        self.child_of_html(document, &[local_name!("body"), local_name!("frameset")])
    }

    pub fn title_element(&self, document: NodeId) -> Option<NodeId> {
        self.descendant_elements(document).find(|&it| self.is(it, &local_name!("title")))
    }

    /// <https://html.spec.whatwg.org/multipage/dom.html#document.title>
    pub fn title(&self, document: NodeId) -> String {
        let text = self.title_element(document).map(|it| self.child_text(it)).unwrap_or_default();
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The elements of a document that go by this name, in no particular order.
    pub fn named_elements(&self, document: NodeId, name: &str) -> impl Iterator<Item = NodeId> {
        let all = self.named.get(name).into_iter().flatten().copied();
        all.filter(move |&node| self[node].document == document && !self.is_in_shadow_tree(node))
    }

    pub fn element_by_id(&self, root: NodeId, id: &str) -> Option<NodeId> {
        let has_id = |node: &NodeId| !id.is_empty() && self.attribute(*node, "id") == Some(id);
        if self[root].document == root {
            let mut candidates = self.named_elements(root, id).filter(has_id);
            if let (only, None) = (candidates.next(), candidates.next()) {
                return only;
            }
        }
        self.descendant_elements(root).find(has_id)
    }

    fn names_in_index(&self, node: NodeId) -> Vec<String> {
        let element = self.element(node).filter(|_| self[node].connected);
        element.into_iter().flat_map(exposed_names).map(str::to_owned).collect()
    }

    pub(crate) fn index_names(&mut self, node: NodeId) {
        for name in self.names_in_index(node) {
            self.named.entry(name).or_default().insert(node);
        }
    }

    pub(crate) fn unindex_names(&mut self, node: NodeId) {
        for name in self.names_in_index(node) {
            let Some(nodes) = self.named.get_mut(&name) else { continue };
            nodes.remove(&node);
            if nodes.is_empty() {
                self.named.remove(&name);
            }
        }
    }
}
