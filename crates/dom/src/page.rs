//! The documents that windows show, and what each keeps apart from its nodes. Any other document is
//! inert: it loads nothing and is never shown.

use html5ever::LocalName;
use rustc_hash::FxHashMap;

use crate::custom_elements::Defined;
use crate::states::Raised;
use crate::{Changes, Dom, Focus, InputTargets, NodeId, Selection};

#[derive(Default)]
pub struct Page {
    /// The element under the pointer, for `:hover`.
    pub hovered: Option<NodeId>,
    /// The element on which the main button went down, for `:active`.
    pub active: Option<NodeId>,
    pub input_targets: InputTargets,
    pub(crate) focus: Option<Focus>,
    pub selection: Option<Selection>,
    pub is_in_design_mode: bool,
    /// The latest last.
    pub(crate) top_layer: Vec<(NodeId, Raised)>,
    /// The element that the URL's fragment names.
    pub(crate) target: Option<NodeId>,
    /// Its custom elements, by name.
    pub(crate) definitions: FxHashMap<LocalName, Defined>,
    pub(crate) has_changed: bool,
    pub(crate) mutations: u64,
    /// Kept only once a renderer has asked.
    pub(crate) changes: Option<Changes>,
}

#[derive(Default)]
pub(crate) struct Pages {
    /// By document, oldest first.
    pub(crate) open: Vec<(NodeId, Page)>,
    /// What an inert document answers with. It stays as it is.
    inert: Page,
    /// Takes what is written for an inert document.
    discarded: Page,
}

impl Pages {
    pub(crate) fn find_mut(&mut self, document: NodeId) -> Option<&mut Page> {
        self.open.iter_mut().find(|open| open.0 == document).map(|open| &mut open.1)
    }
}

impl Dom {
    /// Creates an empty document for a window.
    pub fn open_page(&mut self) -> NodeId {
        let document = self.create_document();
        self.pages.open.push((document, Page::default()));
        document
    }

    /// Makes the document inert. It is then a detached tree like any other, and can be freed.
    pub fn close_page(&mut self, document: NodeId) {
        self.pages.open.retain(|open| open.0 != document);
    }

    pub fn is_page(&self, document: NodeId) -> bool {
        self.pages.open.iter().any(|open| open.0 == document)
    }

    /// Whether the node is connected to a window's document.
    pub fn is_in_page(&self, node: NodeId) -> bool {
        self[node].connected && self.is_page(self[node].document)
    }

    pub fn page(&self, document: NodeId) -> &Page {
        let found = self.pages.open.iter().find(|open| open.0 == document);
        found.map_or(&self.pages.inert, |open| &open.1)
    }

    pub fn page_mut(&mut self, document: NodeId) -> &mut Page {
        let Pages { open, discarded, .. } = &mut self.pages;
        open.iter_mut().find(|open| open.0 == document).map_or(discarded, |open| &mut open.1)
    }

    pub(crate) fn page_of(&self, node: NodeId) -> &Page {
        self.page(self[node].document)
    }
}
