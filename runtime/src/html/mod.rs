//! Bindings and algorithms of the [HTML Standard](https://html.spec.whatwg.org/multipage/).

mod absent;
mod animation_events;
mod callbacks;
mod canvas;
mod content_types;
mod csp;
mod custom_elements;
mod dataset;
mod document;
mod document_write;
mod effects;
mod elements;
mod error_reporting;
mod event_handlers;
mod forms;
mod globals;
mod history;
mod html_element;
mod images;
mod import_maps;
mod loading;
mod location;
mod markup;
mod modules;
pub(crate) mod reflect;
mod rejections;
mod rendering;
mod script_element;
mod script_fetching;
mod scripting;
mod sheet_resources;
mod storage;
mod style_sheets;
mod tables;
mod window;

pub(crate) use callbacks::{Callback, SCHEDULING};
pub(crate) use content_types::ScriptKind;
pub(crate) use csp::Policies;
pub(crate) use custom_elements::CustomElements;
pub(crate) use document::{DOCUMENT_MEMBERS, DocumentState};
pub(crate) use elements::element_interface;
pub(crate) use error_reporting::{Uncaught, stack_lines};
pub(crate) use event_handlers::{GLOBAL_EVENT_HANDLERS, Handler, handler};
pub(crate) use html_element::HTML_OR_SVG;
pub(crate) use markup::MARKUP;
pub(crate) use modules::Modules;
pub(crate) use rejections::Rejections;
pub(crate) use rendering::Rendering;
pub(crate) use script_fetching::ScriptOptions;
pub(crate) use scripting::{Microtask, Queue, ScriptStack};
pub(crate) use sheet_resources::Patience;
pub(crate) use storage::StorageArea;
pub(crate) use window::{MEMBERS as WINDOW_MEMBERS, WINDOW, exposed_interfaces};

use crate::webidl::Interface;

static INTERFACES: &[&Interface] = &[
    &callbacks::IDLE_DEADLINE,
    &canvas::CONTEXT_2D,
    &canvas::TEXT_METRICS,
    &csp::SECURITY_POLICY_VIOLATION_EVENT,
    &dataset::DOM_STRING_MAP,
    &error_reporting::ERROR_EVENT,
    &html_element::HTML_ELEMENT,
    &loading::PAGE_TRANSITION_EVENT,
    &history::HASH_CHANGE_EVENT,
    &history::HISTORY,
    &history::POP_STATE_EVENT,
    &animation_events::ANIMATION_EVENT,
    &animation_events::TRANSITION_EVENT,
    &custom_elements::CUSTOM_ELEMENT_REGISTRY,
    &forms::SUBMIT_EVENT,
    &forms::TOGGLE_EVENT,
    &forms::VALIDITY_STATE,
    &storage::STORAGE,
    &canvas::CANVAS_GRADIENT,
    &canvas::CANVAS_PATTERN,
    &canvas::PATH_2D,
    &location::LOCATION,
    &rejections::PROMISE_REJECTION_EVENT,
    &WINDOW,
];
