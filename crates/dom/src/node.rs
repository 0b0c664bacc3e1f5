//! The arena and what its nodes hold.

use std::num::NonZeroUsize;
use std::ops::Index;

use html5ever::{LocalName, QualName, local_name, ns};
use rustc_hash::FxHashMap;

use crate::Effect;
use crate::changes::{Journal, attribute_effect};
use crate::forms::Control;
use crate::observers::{Observers, Registration};
use crate::shadow::{ShadowRoot, Slots};
use crate::states::Focus;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(NonZeroUsize);

impl NodeId {
    /// Unique within its [`Dom`].
    pub fn number(self) -> usize {
        self.0.get()
    }
}

#[derive(Debug)]
pub struct Node {
    pub data: NodeData,
    pub parent: Option<NodeId>,
    pub first_child: Option<NodeId>,
    pub last_child: Option<NodeId>,
    pub previous_sibling: Option<NodeId>,
    pub next_sibling: Option<NodeId>,
    /// The node document; a document's is itself.
    pub document: NodeId,
    /// Whether the root is a document.
    pub connected: bool,
    pub(crate) registrations: Vec<Registration>,
}

#[derive(Clone, Debug)]
pub enum NodeData {
    Document {
        quirks: bool,
        is_xml: bool,
    },
    Doctype {
        name: String,
        public_id: String,
        system_id: String,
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
        target: String,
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
    /// Whether a custom element's definition has been applied.
    pub is_custom: bool,
    /// Declarations from `element.animate`, which override the `style` attribute's.
    pub animated_style: Option<Box<str>>,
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
        self.is_html() && names.split(' ').any(|name| name == &*self.name.local)
    }

    pub fn may_be_custom(&self) -> bool {
        self.is_html() && (self.name.local.contains('-') || self.has("is"))
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_ascii_whitespace()
    }
}

/// Every node of a page, connected or not.
pub struct Dom {
    nodes: Vec<Node>,
    /// Connected elements by `id`, and by `name` where the window exposes that.
    pub(crate) named: FxHashMap<String, Vec<NodeId>>,
    pub(crate) observers: Observers,
    pub(crate) journal: Journal,
    template_document: Option<NodeId>,
    /// The element under the pointer, for `:hover`.
    pub hovered: Option<NodeId>,
    /// The element on which the main button went down, for `:active`.
    pub active: Option<NodeId>,
    pub(crate) focus: Option<Focus>,
    /// The element that the URL's fragment names.
    pub(crate) target: Option<NodeId>,
    pub(crate) slots: Slots,
}

impl Default for Dom {
    fn default() -> Self {
        let mut dom = Self {
            nodes: Vec::new(),
            named: FxHashMap::default(),
            observers: Observers::default(),
            journal: Journal::default(),
            template_document: None,
            hovered: None,
            active: None,
            focus: None,
            target: None,
            slots: Slots::default(),
        };
        dom.create_document();
        dom
    }
}

impl Index<NodeId> for Dom {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0.get() - 1]
    }
}

impl Dom {
    /// The window's document. Others are inert: they load nothing and are never shown.
    pub const DOCUMENT: NodeId = NodeId(NonZeroUsize::MIN);

    pub(crate) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0.get() - 1]
    }

    fn next_id(&self) -> NodeId {
        NodeId(NonZeroUsize::MIN.saturating_add(self.nodes.len()))
    }

    /// Creates a node that is not an element.
    pub fn create(&mut self, document: NodeId, data: NodeData) -> NodeId {
        let id = self.next_id();
        let connected = matches!(data, NodeData::Document { .. });
        self.nodes.push(Node {
            data,
            parent: None,
            first_child: None,
            last_child: None,
            previous_sibling: None,
            next_sibling: None,
            document: if connected { id } else { document },
            connected,
            registrations: Vec::new(),
        });
        id
    }

    pub fn create_document(&mut self) -> NodeId {
        self.create(Self::DOCUMENT, NodeData::Document { quirks: false, is_xml: false })
    }

    pub fn create_xml_document(&mut self) -> NodeId {
        self.create(Self::DOCUMENT, NodeData::Document { quirks: false, is_xml: true })
    }

    pub fn create_fragment(&mut self, document: NodeId) -> NodeId {
        self.create(document, NodeData::Fragment { host: None })
    }

    /// <https://dom.spec.whatwg.org/#concept-create-element>
    pub fn create_element(
        &mut self,
        document: NodeId,
        name: QualName,
        attributes: Vec<Attribute>,
    ) -> NodeId {
        let element = Element {
            name,
            attributes,
            template_contents: None,
            line: None,
            script: ScriptState { force_async: true, ..ScriptState::default() },
            shadow_root: None,
            is_custom: false,
            animated_style: None,
            control: None,
            attr_nodes: Vec::new(),
        };
        let is_template = element.is(&local_name!("template"));
        let id = self.next_id();
        let names = element.attributes.iter().map(|attribute| &attribute.name);
        self.journal.effects.extend(names.filter_map(|name| attribute_effect(id, &element, name)));
        self.note_style(element.attribute("style"));
        if element.may_be_custom() {
            self.journal.effects.push(Effect::Created(id));
        }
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

    pub fn mark_custom(&mut self, id: NodeId) {
        self.update_element(id, |element| element.is_custom = true);
        self.touch_state(id);
    }

    pub fn set_animated_style(&mut self, id: NodeId, declarations: &str) {
        self.update_element(id, |it| {
            it.animated_style = (!declarations.is_empty()).then(|| declarations.into())
        });
        self.touch(id, |changes| {
            changes.attributes.insert((id, QualName::new(None, ns!(), local_name!("style"))))
        });
    }

    /// Whether the node is connected to the window's document.
    pub fn is_in_page(&self, id: NodeId) -> bool {
        self[id].connected && self[id].document == Self::DOCUMENT
    }

    /// The value of an element's attribute in no namespace.
    pub fn attribute(&self, id: NodeId, name: &str) -> Option<&str> {
        self.element(id)?.attribute(name)
    }
}
