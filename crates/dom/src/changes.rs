//! What the renderer and the host need to hear about mutations.

use html5ever::{LocalName, QualName, local_name, ns};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::{DefinitionId, Dom, Element, Node, NodeId, Reaction};

/// The page's nodes that changed. These are sets, not logs, so a thousand writes cost one.
#[derive(Debug, Default)]
pub struct Changes {
    pub removed: IndexSet<NodeId, FxBuildHasher>,
    pub children: IndexSet<NodeId, FxBuildHasher>,
    pub attributes: IndexSet<(NodeId, QualName), FxBuildHasher>,
    pub data: IndexSet<NodeId, FxBuildHasher>,
    /// Elements whose value, or whose matching of a pseudo-class, may have changed.
    pub states: IndexSet<NodeId, FxBuildHasher>,
}

/// A change to an element that does something: runs a script, loads a file, sets a handler.
/// The host acts on these once the tree is whole again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Connected(NodeId),
    Disconnected(NodeId),
    ChildrenChanged(NodeId),
    /// An image or a canvas has gone from this window's document to another's.
    Adopted(NodeId, NodeId),
    AttributeChanged(NodeId, LocalName),
    /// Of a text field.
    SelectionChanged(NodeId),
    /// For the element's reaction queue.
    Custom(NodeId, DefinitionId, Box<Reaction>),
    /// A parser has given up.
    MarkupTooDeep,
}

impl Effect {
    /// The node whose document is to act on it.
    pub fn node(&self) -> Option<NodeId> {
        match self {
            Self::Connected(node)
            | Self::Disconnected(node)
            | Self::ChildrenChanged(node)
            | Self::Adopted(node, _)
            | Self::AttributeChanged(node, _)
            | Self::SelectionChanged(node)
            | Self::Custom(node, ..) => Some(*node),
            Self::MarkupTooDeep => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Journal {
    /// Counts mutations, so that live collections know when to look again.
    version: u64,
    /// How many of them were in some window's document.
    in_pages: u64,
    pub(crate) tree_version: u64,
    pub(crate) element_version: u64,
    pub(crate) class_version: u64,
    pub(crate) role_version: u64,
    pub(crate) effects: Vec<Effect>,
    pub(crate) style_may_animate: bool,
    touched: Option<IndexSet<NodeId, FxBuildHasher>>,
}

fn has_effects(element: &Element) -> bool {
    matches!(
        element.name.local,
        local_name!("animate")
            | local_name!("animateMotion")
            | local_name!("animateTransform")
            | local_name!("set")
            | local_name!("base")
            | local_name!("canvas")
            | local_name!("iframe")
            | local_name!("image")
            | local_name!("img")
            | local_name!("link")
            | local_name!("meta")
            | local_name!("script")
            | local_name!("source")
            | local_name!("style")
            | local_name!("title")
            | local_name!("details")
            | local_name!("dialog")
    ) || element.is_animated
        || element.has("autofocus")
}

pub(crate) fn attribute_effect(id: NodeId, element: &Element, name: &QualName) -> Option<Effect> {
    (matches!(name.ns, ns!() | ns!(xlink))
        && (has_effects(element)
            || name.local.starts_with("on")
            || &*name.local == "popover"
            || (name.local == local_name!("href") && element.name.local == local_name!("a"))
            || matches!(
                name.local,
                local_name!("contenteditable") | local_name!("hidden") | local_name!("tabindex")
            )))
    .then(|| Effect::AttributeChanged(id, name.local.clone()))
}

impl Dom {
    pub fn version(&self) -> u64 {
        self.journal.version
    }

    /// As [`version`](Self::version), but leaves out what happens in the other windows' documents.
    pub fn version_for(&self, document: NodeId) -> u64 {
        self.journal.version - self.journal.in_pages + self.page(document).mutations
    }

    /// Counts insertions and removals of elements only.
    pub fn element_version(&self) -> u64 {
        self.journal.element_version
    }

    /// Counts changes to `class` attributes only.
    pub fn class_version(&self) -> u64 {
        self.journal.class_version
    }

    /// Counts what bears on the elements' names and roles: insertions and removals of elements, changes
    /// to any attribute but `class` and `style`, and elements that become controls.
    pub fn role_version(&self) -> u64 {
        self.journal.element_version + self.journal.role_version
    }

    /// Whether the document has changed since the last call.
    pub fn take_page_changed(&mut self, document: NodeId) -> bool {
        std::mem::take(&mut self.page_mut(document).has_changed)
    }

    /// The changes since the last call. The first call starts the record.
    pub fn take_changes(&mut self, document: NodeId) -> Changes {
        self.page_mut(document).changes.replace(Changes::default()).unwrap_or_default()
    }

    /// As [`take_changes`](Self::take_changes), but leaves them.
    pub fn changes(&self, document: NodeId) -> Option<&Changes> {
        self.page(document).changes.as_ref()
    }

    /// Whether any `style` attribute has spoken of a transition or an animation.
    pub fn style_may_animate(&self) -> bool {
        self.journal.style_may_animate
    }

    pub(crate) fn note_style(&mut self, attribute: Option<&str>) {
        self.journal.style_may_animate |=
            attribute.is_some_and(|it| it.contains("transition") || it.contains("animation"));
    }

    pub(crate) fn touch_state(&mut self, node: NodeId) {
        self.touch(node, |changes| changes.states.insert(node));
    }

    /// The nodes of any page that have changed since the last call. The first call starts the record.
    pub fn take_touched(&mut self) -> IndexSet<NodeId, FxBuildHasher> {
        self.journal.touched.replace(IndexSet::default()).unwrap_or_default()
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.journal.effects)
    }

    pub(crate) fn touch(&mut self, node: NodeId, note: impl FnOnce(&mut Changes) -> bool) {
        self.journal.version += 1;
        let Node { connected, document, .. } = self[node];
        if connected && let Some(page) = self.pages.find_mut(document) {
            page.has_changed = true;
            page.mutations += 1;
            self.journal.in_pages += 1;
            self.journal.touched.iter_mut().for_each(|it| _ = it.insert(node));
            page.changes.as_mut().map(note);
        }
    }

    pub(crate) fn note_effect(&mut self, node: NodeId, effect: fn(NodeId) -> Effect) {
        // An image loads wherever it is, so its `<picture>` matters outside the page too.
        let matters = |it: &Element| {
            it.name.local == local_name!("picture") || (self.is_in_page(node) && has_effects(it))
        };
        if self.element(node).is_some_and(matters) {
            self.journal.effects.push(effect(node));
        }
    }
}
