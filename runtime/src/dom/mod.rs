//! Bindings for the [DOM Standard](https://dom.spec.whatwg.org/).

mod attr;
mod character_data;
mod collections;
mod dispatch;
mod document;
mod element;
mod event;
mod event_target;
mod freeing;
mod listeners;
mod mutation_observer;
mod node;
mod other_documents;
mod parent_and_child;
mod shadow_root;
mod token_list;
mod wrappers;

pub(crate) use collections::{LiveQuery, Query, html_collection, node_list};
pub(crate) use dispatch::{Flags, LEGACY_TYPES};
pub(crate) use document::{DOCUMENT, HTML_DOCUMENT};
pub(crate) use element::{ELEMENT, insert_adjacent};
pub(crate) use event::{EVENT, Event, construct_event, field, fields, initialize};
pub(crate) use event_target::EVENT_TARGET;
pub(crate) use listeners::{Listener, ListenerCallback};
pub(crate) use mutation_observer::MutationObservers;
pub(crate) use shadow_root::SLOT;
pub(crate) use token_list::token_list;
pub(crate) use wrappers::{Target, Wrappers, node_of};

use crate::webidl::Interface;

pub(crate) static INTERFACES: &[&Interface] = &[
    &attr::ATTR,
    &attr::NAMED_NODE_MAP,
    &character_data::CDATA_SECTION,
    &character_data::CHARACTER_DATA,
    &character_data::COMMENT,
    &character_data::PROCESSING_INSTRUCTION,
    &character_data::TEXT,
    &collections::HTML_COLLECTION,
    &collections::NODE_LIST,
    &document::DOCUMENT_FRAGMENT,
    &document::DOCUMENT_TYPE,
    &DOCUMENT,
    &HTML_DOCUMENT,
    &ELEMENT,
    &event::CUSTOM_EVENT,
    &EVENT,
    &EVENT_TARGET,
    &mutation_observer::MUTATION_OBSERVER,
    &mutation_observer::MUTATION_RECORD,
    &node::NODE,
    &document::XML_DOCUMENT,
    &other_documents::DOM_IMPLEMENTATION,
    &other_documents::DOM_PARSER,
    &other_documents::XML_SERIALIZER,
    &shadow_root::SHADOW_ROOT,
    &token_list::DOM_TOKEN_LIST,
];
