//! Which interface a node has, and what follows from a change to the tree.

use boa_engine::JsObject;
use jsloop_dom::{Dom, LocalName, NodeData, NodeId};
use rustc_hash::FxHashMap;

use super::attr::ATTR;
use super::character_data::{CDATA_SECTION, COMMENT, PROCESSING_INSTRUCTION, TEXT};
use super::document::{DOCUMENT_FRAGMENT, DOCUMENT_TYPE, HTML_DOCUMENT, XML_DOCUMENT};
use super::mutation_observer::queue_mutation_observer_microtask;
use super::shadow_root::SHADOW_ROOT;
use crate::agent::Scope;
use crate::html::documents::absent::note_ignored_markup;
use crate::html::documents::effects::apply_effects;
use crate::html::elements::interfaces::element_interface;
use crate::html::forms::with_named_items;
use crate::realm::webidl::Interface;
use crate::realm::wrappers::NodeSteps;

pub(crate) const NODE_STEPS: NodeSteps = NodeSteps { bind, react };

/// By tag.
#[derive(Default)]
struct HtmlInterfaces(FxHashMap<LocalName, &'static Interface>);

fn bind(scope: &mut Scope, node: NodeId) -> (&'static Interface, JsObject) {
    let interface = interface_of(scope, node);
    let prototype = scope.prototype(interface);
    (interface, prototype_for(scope, node, prototype))
}

/// What the node's wrapper must inherit from, if it is to be an instance of that prototype.
pub(crate) fn prototype_for(scope: &mut Scope, node: NodeId, prototype: JsObject) -> JsObject {
    let has_named_items = scope.dom().is_one_of(node, "form select");
    if has_named_items { with_named_items(scope, node, prototype) } else { prototype }
}

fn interface_of(scope: &Scope, node: NodeId) -> &'static Interface {
    match &scope.dom()[node].data {
        NodeData::Element(element) if element.is_html() => {
            let known = &mut scope.shared::<HtmlInterfaces>().0;
            known
                .entry(element.name.local.clone())
                .or_insert_with(|| element_interface(scope, element))
        }
        NodeData::Element(element) => element_interface(scope, element),
        NodeData::Document { content_type: Dom::HTML, .. } => &HTML_DOCUMENT,
        NodeData::Document { .. } => &XML_DOCUMENT,
        NodeData::Fragment { .. } if scope.dom().shadow_host(node).is_some() => &SHADOW_ROOT,
        NodeData::Doctype { .. } => &DOCUMENT_TYPE,
        NodeData::Fragment { .. } => &DOCUMENT_FRAGMENT,
        NodeData::Attr { .. } => &ATTR,
        NodeData::Text(_) if scope.dom()[node].is_cdata => &CDATA_SECTION,
        NodeData::Text(_) => &TEXT,
        NodeData::Comment(_) => &COMMENT,
        NodeData::ProcessingInstruction { .. } => &PROCESSING_INSTRUCTION,
    }
}

fn react(scope: &mut Scope) {
    queue_mutation_observer_microtask(scope);
    note_ignored_markup(scope);
    let effects = scope.dom_mut().take_effects();
    if !effects.is_empty() {
        apply_effects(scope, effects);
    }
}
