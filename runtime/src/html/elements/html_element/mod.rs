//! What all HTML elements have, and the part of it that SVG elements share.

pub(crate) mod editing;
pub(crate) mod inner_text;

use super::custom_elements::construction::construct_element;
use super::dataset::dataset;
use super::reflect::{self, keyword};
use crate::dom::element::ELEMENT;
use crate::html::input::focus::{blur_by_script, focus_by_script};
use crate::html::input::mouse::synthetic_click;
use crate::html::rendering::css_style::inline_style;
use crate::html::rendering::geometry::OFFSETS;
use crate::html::scripting::event_handlers::GLOBAL_EVENT_HANDLERS;
use crate::realm::webidl::{Interface, Member, attribute, getter, method};

pub(crate) static HTML_ELEMENT: Interface = Interface::new(
    "HTMLElement",
    &[
        MEMBERS,
        editing::MEMBERS,
        super::popover::POPOVER,
        HTML_OR_SVG,
        OFFSETS,
        GLOBAL_EVENT_HANDLERS,
    ],
)
.extends(&ELEMENT)
.constructor(0, construct_element);

pub(crate) const HTML_OR_SVG: &[Member] = &[
    getter("dataset", dataset),
    reflect::boolean("autofocus"),
    reflect::string("nonce"),
    attribute(
        "tabIndex",
        |c| c.read(|dom, node| dom.tab_index(node)),
        |c| {
            let index = c.long(0)?.to_string();
            c.write(|dom, node| dom.set_attribute(node, "tabindex", Some(index)))
        },
    ),
    method("focus", 0, |c| {
        let (node, options) = (c.node()?, c.dictionary(0)?);
        let is_visible = options.optional_flag(c, "focusVisible")?;
        let stays = options.flag(c, "preventScroll")?;
        focus_by_script(c, node, stays, is_visible);
        c.ret(())
    }),
    method("blur", 0, |c| {
        let node = c.node()?;
        blur_by_script(c, node);
        c.ret(())
    }),
    attribute("style", inline_style, |c| {
        let style = inline_style(c)?.to_object(c.js)?;
        style.set(jsloop_engine::Key("cssText"), c.arg(0), true, c.js).map(Into::into)
    }),
];

const MEMBERS: &[Member] = &[
    reflect::string("title"),
    reflect::string("lang"),
    keyword!("dir", "ltr rtl auto", ""),
    reflect::boolean("hidden"),
    reflect::boolean("inert"),
    reflect::string("accessKey"),
    attribute("innerText", inner_text::get, inner_text::set_inner),
    attribute("outerText", inner_text::get, inner_text::set_outer),
    method("click", 0, |c| {
        let node = c.node()?;
        synthetic_click(c, node, false);
        c.ret(())
    }),
];
