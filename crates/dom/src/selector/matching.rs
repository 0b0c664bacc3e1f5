//! Answers the selector engine's questions about an element.

use std::fmt;

use html5ever::{LocalName, Namespace, local_name};
use selectors::OpaqueElement;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::context::MatchingContext;
use selectors::matching::ElementSelectorFlags;

use super::grammar::{Grammar, Name, PseudoClass};
use crate::{Dom, Element, NodeId};

#[derive(Clone)]
pub(super) struct Subject<'a> {
    pub(super) dom: &'a Dom,
    pub(super) id: NodeId,
    element: &'a Element,
}

impl<'a> Subject<'a> {
    pub(super) fn new(dom: &'a Dom, id: NodeId) -> Option<Self> {
        Some(Self { dom, id, element: dom.element(id)? })
    }
}

impl fmt::Debug for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.element.fmt(f)
    }
}

impl selectors::Element for Subject<'_> {
    type Impl = Grammar;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.element)
    }

    fn parent_element(&self) -> Option<Self> {
        Self::new(self.dom, self.dom[self.id].parent?)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        Self::new(self.dom, self.dom.previous_element_sibling(self.id)?)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        Self::new(self.dom, self.dom.next_element_sibling(self.id)?)
    }

    fn first_element_child(&self) -> Option<Self> {
        Self::new(self.dom, self.dom.child_elements(self.id).next()?)
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.element.is_html()
    }

    fn has_local_name(&self, name: &LocalName) -> bool {
        self.element.name.local == *name
    }

    fn has_namespace(&self, namespace: &Namespace) -> bool {
        self.element.name.ns == *namespace
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.element.name.expanded() == other.element.name.expanded()
    }

    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&Namespace>,
        name: &Name,
        operation: &AttrSelectorOperation<&Name>,
    ) -> bool {
        self.element.attributes.iter().any(|attribute| {
            attribute.name.local == name.0
                && !matches!(namespace, NamespaceConstraint::Specific(it) if **it != attribute.name.ns)
                && operation.eval_str(&attribute.value)
        })
    }

    fn match_non_ts_pseudo_class(
        &self,
        class: &PseudoClass,
        _: &mut MatchingContext<Grammar>,
    ) -> bool {
        let holds = |node: Option<NodeId>| node.is_some_and(|it| self.dom.contains(self.id, it));
        match class {
            PseudoClass::Active => holds(self.dom.page_of(self.id).active),
            PseudoClass::CustomState(state) => {
                self.dom.control(self.id).custom_states.contains(state)
            }
            PseudoClass::Hover => holds(self.dom.page_of(self.id).hovered),
            PseudoClass::State(state) => self.dom.has_state(self.id, state),
            PseudoClass::Lang(range) => (self.dom.inclusive_ancestors(self.id))
                .find_map(|node| self.dom.attribute(node, "lang"))
                .is_some_and(|tag| {
                    (tag.to_ascii_lowercase() + "-").starts_with(&format!("{range}-"))
                }),
            PseudoClass::Link => self.is_link(),
            PseudoClass::Never => false,
        }
    }

    fn is_link(&self) -> bool {
        (self.element.is(&local_name!("a")) || self.element.is(&local_name!("area")))
            && self.element.has("href")
    }

    fn has_id(&self, id: &Name, case: CaseSensitivity) -> bool {
        self.element.attribute("id").is_some_and(|it| case.eq(it.as_bytes(), id.0.as_bytes()))
    }

    fn has_class(&self, name: &Name, case: CaseSensitivity) -> bool {
        self.element.classes().any(|class| case.eq(class.as_bytes(), name.0.as_bytes()))
    }

    fn is_empty(&self) -> bool {
        let dom = self.dom;
        let is_content = |it| dom.is_element(it) || (dom.is_text(it) && dom.data(it) != Some(""));
        !dom.children(self.id).any(is_content)
    }

    fn is_root(&self) -> bool {
        self.dom[self.id].parent == Some(self.dom[self.id].document)
    }

    // The rest concerns shadow trees, pseudo-elements and restyling, which a query never meets.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &Name, _: &mut MatchingContext<Grammar>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
