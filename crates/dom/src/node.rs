//! The arena and what its nodes hold.

use std::num::NonZeroU64;
use std::ops::Index;

use html5ever::{LocalName, QualName, local_name, ns};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::boundaries::Boundaries;
use crate::changes::{Journal, attribute_effect};
use crate::forms::{Control, Forms};
use crate::observers::{Observers, Registration};
use crate::page::Pages;
use crate::slots::Slots;
use crate::{CustomState, ShadowRoot, is_valid_custom_element_name};

/// A place in the arena, and above that, how often the place has been reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(NonZeroU64);

impl NodeId {
    /// Unique within its [`Dom`].
    pub fn number(self) -> u64 {
        self.0.get()
    }

    pub(crate) fn place(self) -> usize {
        self.0.get() as u32 as usize - 1
    }

    /// The id of the next node to have this one's place.
    pub(crate) fn successor(self) -> Self {
        Self(self.0.saturating_add(1 << u32::BITS))
    }
}

#[derive(Debug)]
pub struct Node {
    pub(crate) id: NodeId,
    pub data: NodeData,
    pub parent: Option<NodeId>,
    pub first_child: Option<NodeId>,
    pub last_child: Option<NodeId>,
    pub previous_sibling: Option<NodeId>,
    pub next_sibling: Option<NodeId>,
    pub child_count: u32,
    pub child_element_count: u32,
    /// The count of all insertions and removals when its children last changed.
    pub children_version: u64,
    /// The node document; a document's is itself.
    pub document: NodeId,
    /// Whether the root is a document.
    pub connected: bool,
    /// Whether this text is a CDATA section.
    pub is_cdata: bool,
    pub(crate) registrations: Vec<Registration>,
}

impl Node {
    fn new(id: NodeId, document: NodeId, data: NodeData) -> Self {
        let connected = matches!(data, NodeData::Document { .. });
        Self {
            id,
            data,
            parent: None,
            first_child: None,
            last_child: None,
            previous_sibling: None,
            next_sibling: None,
            child_count: 0,
            child_element_count: 0,
            children_version: 0,
            document: if connected { id } else { document },
            connected,
            is_cdata: false,
            registrations: Vec::new(),
        }
    }

    pub(crate) fn blank(id: NodeId) -> Self {
        Self::new(id, id, NodeData::Comment(String::new()))
    }
}

#[derive(Clone, Debug)]
pub enum NodeData {
    Document {
        quirks: bool,
        /// Any but [`Dom::HTML`] makes it an XML document.
        content_type: &'static str,
    },
    Doctype {
        name: String,
        /// The public and the system identifier. Boxed, since every node is as large as the largest.
        ids: Box<[String; 2]>,
    },
    Fragment {
        host: Option<NodeId>,
    },
    Element(Box<Element>),
    /// While it has an owner, its value is the owner's attribute of that name.
    Attr {
        attribute: Box<Attribute>,
        owner: Option<NodeId>,
    },
    Text(String),
    Comment(String),
    ProcessingInstruction {
        target: LocalName,
        data: String,
    },
}

#[derive(Clone, Debug)]
pub struct Element {
    pub name: QualName,
    pub attributes: Vec<Attribute>,
    pub template_contents: Option<NodeId>,
    /// The line of the page's source on which its start tag ends.
    pub line: Option<u32>,
    pub script: ScriptState,
    pub shadow_root: Option<ShadowRoot>,
    pub custom_state: CustomState,
    /// The name of the customized built-in element that it was created as.
    pub is_value: Option<LocalName>,
    /// Whether it has had a CSS transition or animation, which its removal must cancel.
    pub is_animated: bool,
    pub(crate) control: Option<Box<Control>>,
    pub(crate) attr_nodes: Vec<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: QualName,
    pub value: String,
}

/// <https://html.spec.whatwg.org/multipage/scripting.html#script-processing-model>
#[derive(Clone, Copy, Debug, Default)]
pub struct ScriptState {
    pub already_started: bool,
    pub parser_inserted: bool,
    pub force_async: bool,
}

impl Element {
    pub fn is_html(&self) -> bool {
        self.name.ns == ns!(html)
    }

    /// Whether this is the HTML element of that name.
    pub fn is(&self, name: &LocalName) -> bool {
        self.name.local == *name && self.is_html()
    }

    /// The value of an attribute in no namespace.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found =
            self.attributes.iter().find(|it| it.name.ns == ns!() && &*it.name.local == name);
        found.map(|attribute| attribute.value.as_str())
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attribute(attribute).is_some()
    }

    /// Whether this is one of these HTML elements, whose names are separated by spaces.
    pub fn is_one_of(&self, names: &str) -> bool {
        let own = self.name.local.as_bytes();
        self.is_html() && names.as_bytes().split(|&byte| byte == b' ').any(|name| name == own)
    }

    /// A script's address, by the attribute that its namespace has for that.
    pub fn script_source(&self) -> Option<&str> {
        let linked =
            || self.attribute_by_namespace(&QualName::new(None, ns!(xlink), local_name!("href")));
        if self.is_html() {
            self.attribute("src")
        } else {
            self.attribute("href").or_else(|| Some(&linked()?.value))
        }
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        let is_class =
            |it: &&Attribute| it.name.local == local_name!("class") && it.name.ns == ns!();
        self.attributes.iter().find(is_class).map_or("", |it| &it.value).split_ascii_whitespace()
    }
}

/// Every node of an agent's documents, connected or not.
pub struct Dom {
    pub(crate) nodes: Vec<Node>,
    /// The ids that freed places have ready.
    pub(crate) vacant: Vec<NodeId>,
    /// What the id of a freed node leads to, so that one left behind does no harm.
    blank: Node,
    /// Connected elements by `id`, and by `name` where the window exposes that.
    pub(crate) named: FxHashMap<String, FxHashSet<NodeId>>,
    pub(crate) observers: Observers,
    pub(crate) journal: Journal,
    pub(crate) template_document: Option<NodeId>,
    pub(crate) pages: Pages,
    pub(crate) has_shadow_trees: bool,
    pub(crate) slots: Slots,
    pub(crate) boundaries: Boundaries,
    pub(crate) forms: Forms,
    /// What the host has yet to tell the user of.
    pub(crate) ignored: Vec<crate::Ignored>,
}

impl Default for Dom {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            vacant: Vec::new(),
            blank: Node::blank(NodeId(NonZeroU64::MIN)),
            named: FxHashMap::default(),
            observers: Observers::default(),
            journal: Journal::default(),
            template_document: None,
            pages: Pages::default(),
            has_shadow_trees: false,
            slots: Slots::default(),
            boundaries: Boundaries::default(),
            forms: Forms::default(),
            ignored: Vec::new(),
        }
    }
}

impl Index<NodeId> for Dom {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        Some(&self.nodes[id.place()]).filter(|it| it.id == id).unwrap_or(&self.blank)
    }
}

impl Dom {
    pub const HTML: &str = "text/html";
    pub const XHTML: &str = "application/xhtml+xml";
    pub const XML: &str = "application/xml";
    pub const SVG: &str = "image/svg+xml";

    pub(crate) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        Some(&mut self.nodes[id.place()]).filter(|it| it.id == id).unwrap_or(&mut self.blank)
    }

    fn next_id(&self) -> NodeId {
        let at_end = NodeId(NonZeroU64::MIN.saturating_add(self.nodes.len() as u64));
        self.vacant.last().copied().unwrap_or(at_end)
    }

    /// Creates a node that is not an element.
    pub fn create(&mut self, document: NodeId, data: NodeData) -> NodeId {
        let id = self.next_id();
        // Nodes are large, and room that is not used costs nothing, so they are seldom moved.
        if self.nodes.len() == self.nodes.capacity() {
            self.nodes.reserve(3 * self.nodes.len());
        }
        match self.vacant.pop() {
            Some(_) => self.nodes[id.place()] = Node::new(id, document, data),
            None => self.nodes.push(Node::new(id, document, data)),
        }
        id
    }

    pub fn create_document(&mut self) -> NodeId {
        self.create(self.next_id(), NodeData::Document { quirks: false, content_type: Self::HTML })
    }

    pub fn create_xml_document(&mut self, content_type: &'static str) -> NodeId {
        self.create(self.next_id(), NodeData::Document { quirks: false, content_type })
    }

    pub fn create_cdata(&mut self, document: NodeId, data: String) -> NodeId {
        let node = self.create(document, NodeData::Text(data));
        self.node_mut(node).is_cdata = true;
        node
    }

    pub fn create_fragment(&mut self, document: NodeId) -> NodeId {
        self.create(document, NodeData::Fragment { host: None })
    }

    /// One with a custom element's name is left undefined.
    ///
    /// <https://dom.spec.whatwg.org/#concept-create-element>
    pub fn create_element(
        &mut self,
        document: NodeId,
        name: QualName,
        attributes: Vec<Attribute>,
    ) -> NodeId {
        let custom_state = match name.ns == ns!(html) && is_valid_custom_element_name(&name.local) {
            true => CustomState::Undefined,
            false => CustomState::Uncustomized,
        };
        let element = Element {
            name,
            attributes,
            template_contents: None,
            line: None,
            script: ScriptState { force_async: true, ..ScriptState::default() },
            shadow_root: None,
            custom_state,
            is_value: None,
            is_animated: false,
            control: None,
            attr_nodes: Vec::new(),
        };
        let is_template = element.is(&local_name!("template"));
        let id = self.next_id();
        let names = element.attributes.iter().map(|attribute| &attribute.name);
        self.journal.effects.extend(names.filter_map(|name| attribute_effect(id, &element, name)));
        self.note_style(element.attribute("style"));
        self.create(document, NodeData::Element(Box::new(element)));
        if is_template {
            let owner = self.template_document.unwrap_or_else(|| self.create_document());
            self.template_document = Some(owner);
            let contents = self.create(owner, NodeData::Fragment { host: Some(id) });
            self.update_element(id, |element| element.template_contents = Some(contents));
        }
        id
    }

    pub fn create_html_element(&mut self, document: NodeId, name: LocalName) -> NodeId {
        self.create_element(document, QualName::new(None, ns!(html), name), Vec::new())
    }

    pub fn element(&self, id: NodeId) -> Option<&Element> {
        match &self[id].data {
            NodeData::Element(element) => Some(element),
            _ => None,
        }
    }

    pub(crate) fn update_element(&mut self, id: NodeId, update: impl FnOnce(&mut Element)) {
        if let NodeData::Element(element) = &mut self.node_mut(id).data {
            update(element);
        }
    }

    pub fn update_script(&mut self, id: NodeId, update: impl FnOnce(&mut ScriptState)) {
        self.update_element(id, |element| update(&mut element.script));
    }

    pub fn is_element(&self, id: NodeId) -> bool {
        self.element(id).is_some()
    }

    pub fn is_text(&self, id: NodeId) -> bool {
        matches!(self[id].data, NodeData::Text(_))
    }

    /// Whether this is the HTML element of that name.
    pub fn is(&self, id: NodeId, name: &LocalName) -> bool {
        self.element(id).is_some_and(|element| element.is(name))
    }

    pub fn is_one_of(&self, id: NodeId, names: &str) -> bool {
        self.element(id).is_some_and(|element| element.is_one_of(names))
    }

    pub fn has_attribute(&self, id: NodeId, name: &str) -> bool {
        self.attribute(id, name).is_some()
    }

    pub fn mark_animated(&mut self, id: NodeId) {
        self.update_element(id, |element| element.is_animated = true);
    }

    /// The value of an element's attribute in no namespace.
    pub fn attribute(&self, id: NodeId, name: &str) -> Option<&str> {
        self.element(id)?.attribute(name)
    }
}
