//! `<select>`, `<option>` and `<datalist>`.
//!
//! <https://html.spec.whatwg.org/multipage/form-elements.html#the-select-element>

use boa_engine::{JsResult, JsValue};
use jsloop_dom::{Dom, DomError, NodeId, local_name};

use super::autocomplete::AUTOCOMPLETE;
use super::collections::{is_named, options_collection};
use super::controls::{PLAIN_VALUE, checkedness};
use crate::agent::Scope;
use crate::dom::collections::{Query, html_collection};
use crate::html::elements::reflect::{self, boolean, number};
use crate::html::input::focus_fixup::blur_before_removal;
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter, method, type_error};
use crate::realm::wrappers::node_of;

/// The standard ignores a greater `length`.
const MOST_OPTIONS_ADDED: usize = 100_000;

pub(crate) const SELECT: &[Member] = &[
    PLAIN_VALUE,
    AUTOCOMPLETE,
    boolean("multiple"),
    boolean("required"),
    number::<0>("size"),
    getter("type", |c| {
        c.read_element(|it| if it.has("multiple") { "select-multiple" } else { "select-one" })
    }),
    getter("options", |c| c.same_object(options_collection)),
    getter("selectedOptions", |c| {
        c.same_object(|c| html_collection(Query::Computed(c.node()?, Dom::selected_options), c))
    }),
    attribute(
        "length",
        |c| c.read(|dom, node| dom.options(node).len()),
        |c| for_this(c, set_length),
    ),
    attribute(
        "selectedIndex",
        |c| for_this(c, selected_index),
        |c| for_this(c, set_selected_index),
    ),
    method("item", 1, |c| {
        let index = c.unsigned_long(0)? as usize;
        c.read(|dom, node| dom.options(node).get(index).copied())
    }),
    method("namedItem", 1, |c| {
        let name = c.string(0)?;
        c.read(|dom, node| dom.options(node).into_iter().find(|&it| is_named(dom, it, &name)))
    }),
    method("add", 1, |c| for_this(c, add)),
    method("remove", 0, |c| {
        if !c.args.is_empty() {
            return for_this(c, remove_option);
        }
        let select = c.node()?;
        blur_before_removal(c, select)?;
        c.write(Dom::remove)
    }),
];

fn for_this(c: &mut Call, steps: fn(&mut Call, NodeId) -> Outcome) -> Outcome {
    let select = c.node()?;
    steps(c, select)
}

pub(super) fn selected_index(c: &mut Call, select: NodeId) -> Outcome {
    let dom = c.dom();
    Ok(dom.first_selected_option(select).map_or(-1, |option| index_of(&dom, option)).into())
}

pub(super) fn set_selected_index(c: &mut Call, select: NodeId) -> Outcome {
    let index = c.long(0)? as usize;
    c.mutate(|dom| dom.choose_option(select, dom.options(select).get(index).copied()));
    c.ret(())
}

/// <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#dom-htmloptionscollection-length>
pub(super) fn set_length(c: &mut Call, select: NodeId) -> Outcome {
    let length = c.unsigned_long(0)? as usize;
    c.mutate(|dom| {
        dom.options(select).into_iter().skip(length).for_each(|option| dom.remove(option));
        if length <= MOST_OPTIONS_ADDED {
            pad_with_options(dom, select, length);
        }
    });
    c.ret(())
}

fn pad_with_options(dom: &mut Dom, select: NodeId, length: usize) {
    for _ in dom.options(select).len()..length {
        let option = dom.create_html_element(dom[select].document, local_name!("option"));
        dom.insert(option, select, None);
    }
}

/// <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#dom-htmloptionscollection-add>
pub(super) fn add(c: &mut Call, select: NodeId) -> Outcome {
    let element = node_of(&c.arg(0)).filter(|&it| c.dom().is_one_of(it, "option optgroup"));
    let element =
        element.ok_or_else(|| c.wrong_argument(0, "(HTMLOptGroupElement or HTMLOptionElement)"))?;
    let mut before =
        node_of(&c.arg(1)).filter(|&it| c.dom().element(it).is_some_and(|it| it.is_html()));
    if before.is_none() && !c.arg(1).is_null_or_undefined() {
        let index = c.long(1)? as usize;
        before = c.dom().options(select).get(index).copied();
    }
    let outcome = c.mutate(|dom| match before {
        Some(before) if before == select || !dom.contains(select, before) => Err(DomError::new(
            "NotFoundError",
            "The element before which to add is not within this select.",
        )),
        Some(before) if before == element => Ok(()),
        _ => {
            dom.pre_insert(element, before.and_then(|it| dom[it].parent).unwrap_or(select), before)
        }
    });
    c.ret(outcome)
}

pub(super) fn remove_option(c: &mut Call, select: NodeId) -> Outcome {
    let index = c.long(0)? as usize;
    let option = c.dom().options(select).get(index).copied();
    c.mutate(|dom| option.into_iter().for_each(|option| dom.remove(option)));
    c.ret(())
}

/// <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#dom-htmloptionscollection-setter>
pub(super) fn set_option(
    scope: &mut Scope,
    select: NodeId,
    index: u32,
    value: &JsValue,
) -> JsResult<()> {
    let new = node_of(value).filter(|&it| scope.dom().is_one_of(it, "option"));
    if new.is_none() && !value.is_null_or_undefined() {
        return Err(type_error("The value is not of type 'HTMLOptionElement'."));
    }
    let index = index as usize;
    let outcome = scope.mutate(|dom| {
        match (dom.options(select).get(index).copied(), new) {
            (Some(old), Some(new)) => {
                return dom.replace(old, new, dom[old].parent.unwrap_or(select));
            }
            (Some(old), None) => dom.remove(old),
            (None, Some(new)) if index < MOST_OPTIONS_ADDED => {
                pad_with_options(dom, select, index);
                return dom.pre_insert(new, select, None);
            }
            (None, _) => {}
        }
        Ok(())
    });
    scope.or_throw(outcome)
}

pub(crate) const DATA_LIST: &[Member] = &[getter("options", |c| {
    c.same_object(|c| html_collection(Query::Where(c.node()?, |it| it.is_one_of("option")), c))
})];

pub(crate) const OPTION: &[Member] = &[
    PLAIN_VALUE,
    boolean("disabled"),
    boolean("defaultSelected"),
    checkedness("selected"),
    getter("index", |c| c.read(index_of)),
    getter("form", |c| c.read(|dom, node| dom.form_owner(dom.select_of(node)?))),
    attribute(
        "label",
        |c| {
            c.read(|dom, node| {
                dom.attribute(node, "label").map_or_else(|| dom.option_text(node), Into::into)
            })
        },
        reflect::set_string,
    ),
    attribute(
        "text",
        |c| c.read(Dom::option_text),
        |c| {
            let text = c.string(0)?;
            c.write(|dom, node| dom.set_text_content(node, text))
        },
    ),
];

fn index_of(dom: &Dom, option: NodeId) -> i32 {
    dom.select_of(option)
        .and_then(|select| dom.options(select).iter().position(|&it| it == option))
        .unwrap_or(0) as i32
}

/// `new Option(text, value, defaultSelected, selected)`.
pub(crate) fn construct_option(c: &mut Call) -> Outcome {
    let (text, value, is_default, is_selected) =
        (c.optional_string(0)?, c.optional_string(1)?, c.boolean(2), c.boolean(3));
    let document = c.document();
    let option = c.mutate(|dom| {
        let option = dom.create_html_element(document, local_name!("option"));
        dom.set_text_content(option, text.unwrap_or_default());
        dom.set_attribute(option, "value", value);
        dom.set_attribute(option, "selected", is_default.then(String::new));
        dom.set_selectedness(option, is_selected);
        option
    });
    c.ret(option)
}
