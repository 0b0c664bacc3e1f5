//! Bindings for the smaller standards, one a file.

mod css_style;
mod mouse;
mod performance;
mod search_params;
mod ui_events;
mod url;

pub(crate) use css_style::{camel_case, dashed, inline_style};
pub(crate) use mouse::Mouse;
pub(crate) use performance::PERFORMANCE;

pub(crate) use self::url::{set_url_part, url_part};
use crate::webidl::Interface;

pub(crate) static INTERFACES: &[&Interface] = &[
    &css_style::CSS_STYLE_DECLARATION,
    &PERFORMANCE,
    &search_params::URL_SEARCH_PARAMS,
    &ui_events::MOUSE_EVENT,
    &ui_events::POINTER_EVENT,
    &ui_events::UI_EVENT,
    &url::URL,
];
