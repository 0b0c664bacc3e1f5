//! Bindings for the [DOM Standard](https://dom.spec.whatwg.org/).

pub(crate) mod abort;
pub(crate) mod attr;
pub(crate) mod bindings;
pub(crate) mod character_data;
pub(crate) mod collections;
pub(crate) mod dispatch;
pub(crate) mod document;
pub(crate) mod element;
pub(crate) mod event;
pub(crate) mod event_target;
pub(crate) mod freeing;
pub(crate) mod mutation_observer;
pub(crate) mod node;
pub(crate) mod other_documents;
pub(crate) mod parent_and_child;
pub(crate) mod shadow_root;
pub(crate) mod token_list;

use self::abort::{ABORT_CONTROLLER, ABORT_SIGNAL};
use self::attr::{ATTR, NAMED_NODE_MAP};
use self::bindings::NODE_STEPS;
use self::character_data::{CDATA_SECTION, CHARACTER_DATA, COMMENT, PROCESSING_INSTRUCTION, TEXT};
use self::collections::{HTML_COLLECTION, NODE_LIST};
use self::document::{DOCUMENT, DOCUMENT_FRAGMENT, DOCUMENT_TYPE, HTML_DOCUMENT, XML_DOCUMENT};
use self::element::ELEMENT;
use self::event::{CUSTOM_EVENT, EVENT};
use self::event_target::EVENT_TARGET;
use self::mutation_observer::{MUTATION_OBSERVER, MUTATION_RECORD};
use self::node::NODE;
use self::other_documents::{DOM_IMPLEMENTATION, DOM_PARSER, XML_SERIALIZER};
use self::shadow_root::SHADOW_ROOT;
use self::token_list::DOM_TOKEN_LIST;
use crate::realm::api::Api;
use crate::realm::webidl::DOM_EXCEPTION;

/// What every global has.
pub(crate) static EVENTS: Api = Api {
    interfaces: &[
        &ABORT_CONTROLLER,
        &ABORT_SIGNAL,
        &CUSTOM_EVENT,
        &DOM_EXCEPTION,
        &EVENT,
        &EVENT_TARGET,
    ],
    host: &[abort::HOST, event_target::HOST],
    ..Api::NONE
};

pub(crate) static NODES: Api = Api {
    interfaces: &[
        &ATTR,
        &NAMED_NODE_MAP,
        &CDATA_SECTION,
        &CHARACTER_DATA,
        &COMMENT,
        &PROCESSING_INSTRUCTION,
        &TEXT,
        &HTML_COLLECTION,
        &NODE_LIST,
        &DOCUMENT_FRAGMENT,
        &DOCUMENT_TYPE,
        &DOCUMENT,
        &HTML_DOCUMENT,
        &ELEMENT,
        &MUTATION_OBSERVER,
        &MUTATION_RECORD,
        &NODE,
        &XML_DOCUMENT,
        &DOM_IMPLEMENTATION,
        &DOM_PARSER,
        &XML_SERIALIZER,
        &SHADOW_ROOT,
        &DOM_TOKEN_LIST,
    ],
    install: |scope| scope.agent.slots.insert(NODE_STEPS),
    ..Api::NONE
};
