//! Bindings and algorithms of the [HTML Standard](https://html.spec.whatwg.org/multipage/).

mod callbacks;
mod canvas;
mod dataset;
mod document;
mod effects;
mod elements;
mod error_reporting;
mod event_handlers;
mod html_element;
mod images;
mod loading;
mod location;
mod markup;
pub(crate) mod reflect;
mod rejections;
mod rendering;
mod script_element;
mod scripting;
mod style_sheets;
mod window;

pub(crate) use callbacks::Callback;
pub(crate) use document::{DOCUMENT_MEMBERS, DocumentState};
pub(crate) use elements::element_interface;
pub(crate) use error_reporting::stack_lines;
pub(crate) use event_handlers::{GLOBAL_EVENT_HANDLERS, Handler};
pub(crate) use markup::MARKUP;
pub(crate) use rejections::Rejections;
pub(crate) use rendering::Rendering;
pub(crate) use scripting::{Microtask, ScriptStack};
pub(crate) use window::{WINDOW, exposed_interfaces};

use crate::webidl::Interface;

static INTERFACES: &[&Interface] = &[
    &callbacks::IDLE_DEADLINE,
    &canvas::CONTEXT_2D,
    &canvas::TEXT_METRICS,
    &dataset::DOM_STRING_MAP,
    &error_reporting::ERROR_EVENT,
    &html_element::HTML_ELEMENT,
    &html_element::SVG_ELEMENT,
    &loading::PAGE_TRANSITION_EVENT,
    &location::HASH_CHANGE_EVENT,
    &location::LOCATION,
    &rejections::PROMISE_REJECTION_EVENT,
    &WINDOW,
];
