//! What the tree knows of custom elements: which names have a definition, the state of each element,
//! and which reactions a change calls for. The host has the constructors and runs the reactions.
//!
//! <https://html.spec.whatwg.org/multipage/custom-elements.html>

use html5ever::{LocalName, Prefix, QualName};

use crate::{Dom, Effect, Element, NodeId};

const RESERVED_NAMES: [&str; 8] = [
    "annotation-xml",
    "color-profile",
    "font-face",
    "font-face-format",
    "font-face-name",
    "font-face-src",
    "font-face-uri",
    "missing-glyph",
];

/// <https://dom.spec.whatwg.org/#concept-element-custom-element-state>
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CustomState {
    Uncustomized,
    Undefined,
    Failed,
    /// Its upgrade is under way.
    Precustomized(DefinitionId),
    Custom(DefinitionId),
}

/// An element keeps its definition when another document adopts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DefinitionId {
    /// Whose window has the registry.
    pub document: NodeId,
    /// How many definitions that registry had before this one.
    pub index: usize,
}

/// The part of a definition that the tree's own algorithms read.
pub(crate) struct Defined {
    id: DefinitionId,
    local_name: LocalName,
    pub(crate) disables_shadow: bool,
}

/// What a custom element's definition is to be told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reaction {
    Upgrade,
    Connected,
    Disconnected,
    FormAssociated(Option<NodeId>),
    FormDisabled(bool),
    FormReset,
    Adopted { old_document: NodeId, new_document: NodeId },
    AttributeChanged { name: QualName, old_value: Option<String>, new_value: Option<String> },
}

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#valid-custom-element-name>
pub fn is_valid_custom_element_name(name: &str) -> bool {
    let is_forbidden =
        |c: char| c.is_ascii_uppercase() || c.is_ascii_whitespace() || "\0/>".contains(c);
    name.contains('-')
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.contains(is_forbidden)
        && !RESERVED_NAMES.contains(&name)
}

impl Element {
    pub fn is_custom(&self) -> bool {
        matches!(self.custom_state, CustomState::Custom(_))
    }

    /// <https://dom.spec.whatwg.org/#concept-element-defined>
    pub fn is_defined(&self) -> bool {
        matches!(self.custom_state, CustomState::Uncustomized | CustomState::Custom(_))
    }
}

impl Dom {
    /// Adds a definition to the registry of a window's document.
    pub fn define_custom_element(
        &mut self,
        id: DefinitionId,
        name: LocalName,
        local_name: LocalName,
        disables_shadow: bool,
    ) {
        let defined = Defined { id, local_name, disables_shadow };
        self.page_mut(id.document).definitions.insert(name, defined);
    }

    pub(crate) fn has_definitions(&self, document: NodeId) -> bool {
        !self.page(document).definitions.is_empty()
    }

    pub(crate) fn defined_for(&self, document: NodeId, element: &Element) -> Option<&Defined> {
        let definitions = &self.page(document).definitions;
        let names = std::iter::once(&element.name.local).chain(&element.is_value);
        let mut found = names.filter_map(|name| definitions.get(name));
        found.find(|defined| element.is_html() && defined.local_name == element.name.local)
    }

    /// <https://html.spec.whatwg.org/multipage/custom-elements.html#look-up-a-custom-element-definition>
    pub fn look_up_definition(&self, node: NodeId) -> Option<DefinitionId> {
        Some(self.defined_for(self[node].document, self.element(node)?)?.id)
    }

    pub fn custom_state(&self, node: NodeId) -> CustomState {
        self.element(node).map_or(CustomState::Uncustomized, |element| element.custom_state)
    }

    pub fn set_custom_state(&mut self, node: NodeId, state: CustomState) {
        self.update_element(node, |element| element.custom_state = state);
        self.touch_state(node);
    }

    /// For an element that has just been created.
    ///
    /// <https://dom.spec.whatwg.org/#concept-element-is-value>
    pub fn set_is_value(&mut self, node: NodeId, is_value: LocalName) {
        self.update_element(node, |element| {
            if element.is_html() {
                element.is_value = Some(is_value);
                element.custom_state = CustomState::Undefined;
            }
        });
    }

    /// For an element that a constructor has just made.
    pub fn set_prefix(&mut self, node: NodeId, prefix: Option<Prefix>) {
        self.update_element(node, |element| element.name.prefix = prefix);
    }

    /// <https://html.spec.whatwg.org/multipage/custom-elements.html#concept-try-upgrade>
    pub fn try_to_upgrade(&mut self, node: NodeId) {
        if self.custom_state(node) == CustomState::Undefined
            && let Some(definition) = self.look_up_definition(node)
        {
            self.journal.effects.push(Effect::Custom(node, definition, Reaction::Upgrade.into()));
        }
    }

    /// Does nothing unless the node is custom.
    pub(crate) fn note_reaction(&mut self, node: NodeId, reaction: impl FnOnce(&Self) -> Reaction) {
        if let CustomState::Custom(definition) = self.custom_state(node) {
            let reaction = Box::new(reaction(self));
            self.journal.effects.push(Effect::Custom(node, definition, reaction));
        }
    }

    pub(crate) fn custom_element_connected(&mut self, node: NodeId) {
        match self.custom_state(node) {
            CustomState::Custom(_) => self.note_reaction(node, |_| Reaction::Connected),
            CustomState::Undefined => self.try_to_upgrade(node),
            _ => {}
        }
    }
}
