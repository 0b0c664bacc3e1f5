//! Bindings for the smaller standards, one a file.

mod css_style;
mod encoding;
mod geometry;
mod performance;
mod scrolling;
mod search_params;
mod svg;
mod ui_events;
mod url;

pub(crate) use css_style::{camel_case, dashed, inline_style};
pub(crate) use geometry::{ELEMENT_FROM_POINT, ELEMENT_GEOMETRY, OFFSETS, dom_rect};
pub(crate) use performance::PERFORMANCE;
pub(crate) use svg::svg_interface;
pub(crate) use ui_events::{
    FOCUS_EVENT, INPUT_EVENT, KEYBOARD_EVENT, MOUSE_EVENT, POINTER_EVENT, WHEEL_EVENT,
};

pub(crate) use self::url::{set_url_part, url_part};
use crate::webidl::{Interface, Member, method};

pub(crate) const WINDOW_MEMBERS: &[Member] = &[
    method("atob", 1, encoding::atob),
    method("btoa", 1, encoding::btoa),
    method("getComputedStyle", 1, css_style::computed_style),
    method("scroll", 0, scrolling::scroll),
    method("scrollBy", 0, scrolling::scroll),
    method("scrollTo", 0, scrolling::scroll),
];

pub(crate) fn interfaces() -> impl Iterator<Item = &'static Interface> {
    INTERFACES.iter().copied().chain(&ui_events::OTHER_EVENTS).chain(svg::interfaces())
}

static INTERFACES: &[&Interface] = &[
    &css_style::CSS_STYLE_DECLARATION,
    &PERFORMANCE,
    &search_params::URL_SEARCH_PARAMS,
    &MOUSE_EVENT,
    &POINTER_EVENT,
    &ui_events::UI_EVENT,
    &FOCUS_EVENT,
    &INPUT_EVENT,
    &KEYBOARD_EVENT,
    &WHEEL_EVENT,
    &encoding::TEXT_DECODER,
    &encoding::TEXT_ENCODER,
    &url::URL,
];
