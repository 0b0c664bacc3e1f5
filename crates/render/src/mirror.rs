//! A Blitz document that follows the page's elements and text.

use blitz_dom::node::SpecialElementData;
use blitz_dom::{Attribute, BaseDocument, NodeId as BlitzId, QualName, RestyleHint, local_name};
use jsloop_dom::{Changes, Dom, Element, NodeData, NodeId};
use rustc_hash::FxHashMap;
use style::selector_parser::RestyleDamage;

use crate::Image;

/// Blitz recurses over the tree, so deeper nodes are left out.
const DEEPEST_LEVEL: usize = 512;

pub(crate) type Images = FxHashMap<NodeId, Image>;

pub(crate) struct Mirror {
    pub(crate) blitz: BaseDocument,
    to_blitz: FxHashMap<NodeId, BlitzId>,
    from_blitz: FxHashMap<BlitzId, NodeId>,
}

/// Our loop loads resources. Blitz would load these itself, and panics on a URL that it cannot parse.
fn is_withheld(element: &Element, attribute: &QualName) -> bool {
    matches!(attribute.local, local_name!("src") | local_name!("srcdoc"))
        || (element.name.local == local_name!("link") && attribute.local == local_name!("href"))
}

impl Mirror {
    pub(crate) fn new(blitz: BaseDocument, dom: &Dom, images: &Images) -> Self {
        let root = blitz.root_node().id;
        let mut mirror = Self {
            blitz,
            to_blitz: [(Dom::DOCUMENT, root)].into_iter().collect(),
            from_blitz: FxHashMap::default(),
        };
        mirror.add_missing_children(dom, images, Dom::DOCUMENT);
        mirror
    }

    pub(crate) fn counterpart(&self, node: NodeId) -> Option<BlitzId> {
        self.to_blitz.get(&node).copied()
    }

    /// The page's node for a Blitz node, or for the nearest ancestor that Blitz did not make up.
    pub(crate) fn original(&self, node: BlitzId) -> Option<NodeId> {
        std::iter::successors(Some(node), |&node| self.blitz.get_node(node)?.parent)
            .find_map(|node| self.from_blitz.get(&node).copied())
    }

    /// A node that moved is built afresh, which restarts its animations as a browser does.
    pub(crate) fn sync(&mut self, dom: &Dom, images: &Images, mut changes: Changes) {
        // Blitz reads a form control's attributes only as it creates the control.
        for &(node, _) in &changes.attributes {
            if dom.is(node, &local_name!("input")) {
                changes.removed.insert(node);
                changes.children.extend(dom[node].parent);
            }
        }
        for &node in &changes.removed {
            self.drop_subtree(node);
        }
        for (node, name) in changes.attributes {
            self.copy_attribute(dom, node, name);
        }
        for node in changes.data {
            if let Some((id, text)) = self.counterpart(node).zip(dom.data(node)) {
                self.blitz.mutate().set_node_text(id, text);
            }
        }
        for parent in changes.children {
            self.add_missing_children(dom, images, parent);
        }
    }

    pub(crate) fn show_image(&mut self, node: NodeId, image: Option<&Image>) {
        let Some(node) = self.counterpart(node).and_then(|id| self.blitz.get_node_mut(id)) else {
            return;
        };
        let Some(element) = node.element_data_mut() else { return };
        let old_size = element.raster_image_data().map(|image| (image.width, image.height));
        element.special_data = match image {
            Some(image) => SpecialElementData::Image(Box::new(image.0.clone())),
            None => SpecialElementData::None,
        };
        if old_size.is_none() || old_size != image.map(Image::size) {
            node.clear_layout_cache();
            node.insert_damage(RestyleDamage::from_bits_retain(!0));
        }
    }

    fn drop_subtree(&mut self, node: NodeId) {
        let Some(id) = self.counterpart(node) else { return };
        self.blitz.mutate().remove_and_drop_node_with(id, &mut |dropped| {
            if let Some(node) = self.from_blitz.remove(&dropped) {
                self.to_blitz.remove(&node);
            }
        });
    }

    fn copy_attribute(&mut self, dom: &Dom, node: NodeId, name: QualName) {
        let Some((id, element)) = self.counterpart(node).zip(dom.element(node)) else { return };
        match element.attribute_by_namespace(&name) {
            _ if is_withheld(element, &name) => {}
            None => self.blitz.mutate().clear_attribute(id, name),
            Some(style) if name.local == local_name!("style") && element.is_html() => {
                self.set_style(id, name, &style.value);
            }
            Some(attribute) => self.blitz.mutate().set_attribute(id, name, &attribute.value),
        }
    }

    /// Blitz's `set_attribute` would restyle all the element's siblings too.
    fn set_style(&mut self, id: BlitzId, name: QualName, value: &str) {
        let base = self.blitz.base_url().clone().into();
        let Some(node) = self.blitz.get_node_mut(id) else { return };
        if let Some(element) = node.element_data_mut() {
            element.attrs.set(name, value);
        }
        node.flush_style_attribute(&base);
        node.set_restyle_hint(RestyleHint::RESTYLE_STYLE_ATTRIBUTE);
    }

    fn add_missing_children(&mut self, dom: &Dom, images: &Images, parent: NodeId) {
        if self.counterpart(parent).is_some() {
            self.fill(dom, images, parent, dom.inclusive_ancestors(parent).count());
        }
    }

    fn fill(&mut self, dom: &Dom, images: &Images, parent: NodeId, depth: usize) {
        let is_sheet = dom.element(parent).is_some_and(|it| it.is(&local_name!("style")));
        if depth > DEEPEST_LEVEL || is_sheet {
            return;
        }
        let mut new = Vec::new();
        for child in dom.children(parent) {
            match self.counterpart(child) {
                Some(_) if new.is_empty() => {}
                Some(next) => {
                    self.blitz.mutate().insert_nodes_before(next, &std::mem::take(&mut new))
                }
                None => new.extend(self.build(dom, images, child, depth + 1)),
            }
        }
        if !new.is_empty() {
            self.blitz.mutate().append_children(self.to_blitz[&parent], &new);
        }
    }

    fn build(&mut self, dom: &Dom, images: &Images, node: NodeId, depth: usize) -> Option<BlitzId> {
        let id = match &dom[node].data {
            NodeData::Text(text) => self.blitz.create_text_node(text),
            NodeData::Element(element) => {
                let attributes = (element.attributes.iter())
                    .filter(|it| !is_withheld(element, &it.name))
                    .map(|it| Attribute { name: it.name.clone(), value: it.value.clone() });
                self.blitz.mutate().create_element(element.name.clone(), attributes.collect())
            }
            _ => return None,
        };
        self.to_blitz.insert(node, id);
        self.from_blitz.insert(id, node);
        if let Some(image) = images.get(&node) {
            self.show_image(node, Some(image));
        }
        self.fill(dom, images, node, depth);
        Some(id)
    }
}
