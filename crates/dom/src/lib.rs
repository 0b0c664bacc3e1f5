//! The node tree and its algorithms, with no script engine and no layout.
//!
//! Nodes live in one arena, [`Dom`]. Every change goes through one of four primitives (insert,
//! remove, change an attribute, replace data), and each of those tells three parties: mutation
//! observers, the renderer's [`Changes`], and the host's [`Effect`]s.

mod attributes;
mod boundaries;
mod changes;
mod character_data;
mod clone;
mod custom_elements;
mod document;
mod error;
mod focusable;
mod forms;
mod freeing;
mod ignored;
mod input_targets;
mod mutation;
mod names;
mod node;
mod node_map;
mod observers;
mod outline;
mod page;
mod parser;
mod selection;
mod selector;
mod serialize;
mod serialize_xml;
mod shadow;
mod slots;
mod states;
mod traversal;

pub use boundaries::{Boundary, Point};
pub use changes::{Changes, Effect};
pub use custom_elements::{CustomState, DefinitionId, Reaction, is_valid_custom_element_name};
pub use error::DomError;
pub use forms::{Control, Flaw, Scale, format_number};
pub use html5ever::{LocalName, Namespace, QualName, local_name, ns};
pub use ignored::Ignored;
pub use input_targets::{Entered, InputTargets, StartingPoint};
pub use names::{NameKind, qualified_name, validate_and_extract, validate_local_name};
pub use node::{Attribute, Dom, Element, Node, NodeData, NodeId, ScriptState};
pub use node_map::NodeMap;
pub use observers::{Mutation, MutationRecord, ObserverId, ObserverOptions};
pub use page::Page;
pub use parser::{
    DEEPEST_MARKUP, DocumentParser, HeldElement, Pause, ShadowTemplates, Written,
    declared_encoding, parse_fragment, parse_html, parse_xml, parse_xml_fragment,
};
pub use selection::Selection;
pub use selector::{Selectors, serialize_selectors};
pub use shadow::{ShadowRoot, ShadowRootInit};
pub use states::{Focus, STATES};
