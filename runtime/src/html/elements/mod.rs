//! <https://html.spec.whatwg.org/multipage/semantics.html>

pub(crate) mod custom_elements;
pub(crate) mod dataset;
pub(crate) mod html_element;
pub(crate) mod iframe;
pub(crate) mod images;
pub(crate) mod interfaces;
pub(crate) mod invokers;
pub(crate) mod link;
pub(crate) mod popover;
pub(crate) mod reflect;
pub(crate) mod tables;

use self::custom_elements::registry::CUSTOM_ELEMENT_REGISTRY;
use self::dataset::DOM_STRING_MAP;
use self::html_element::HTML_ELEMENT;
use self::images::construct_image;
use self::interfaces::html_element_interfaces;
use super::forms::construct_option;
use crate::realm::api::Api;
use crate::realm::webidl::Interface;

pub(crate) static ELEMENTS: Api = Api {
    interfaces: &[
        &invokers::COMMAND_EVENT,
        &CUSTOM_ELEMENT_REGISTRY,
        &DOM_STRING_MAP,
        &HTML_ELEMENT,
        &IMAGE,
        &OPTION,
    ],
    more_interfaces: || html_element_interfaces().collect(),
    host: &[custom_elements::reactions::HOST],
    ..Api::NONE
};

static IMAGE: Interface = Interface::new("Image", &[]).constructor(0, construct_image);

static OPTION: Interface = Interface::new("Option", &[]).constructor(0, construct_option);
