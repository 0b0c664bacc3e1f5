//! `<select>` and `<option>`.

use jsloop_dom::{Dom, NodeId, local_name};

use super::controls::{VALUE, checkedness};
use super::is_named;
use crate::dom::collections::{Query, html_collection};
use crate::html::elements::reflect::{self, boolean, number};
use crate::html::input::focus_fixup::blur_before_removal;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter, method};
use crate::realm::wrappers::node_of;

/// The standard ignores a greater `length`.
const MOST_OPTIONS_ADDED: usize = 100_000;

pub(crate) const SELECT: &[Member] = &[
    VALUE,
    boolean("multiple"),
    boolean("required"),
    number::<0>("size"),
    getter("type", |c| {
        c.read(
            |dom, node| {
                if dom.has_attribute(node, "multiple") { "select-multiple" } else { "select-one" }
            },
        )
    }),
    getter("options", |c| {
        c.same_object(|c| {
            let args =
                [html_collection(Query::Computed(c.node()?, Dom::options), c)?, c.this.clone()];
            call_export(c, "asOptionsCollection", &args)
        })
    }),
    getter("selectedOptions", |c| {
        c.same_object(|c| html_collection(Query::Computed(c.node()?, Dom::selected_options), c))
    }),
    attribute(
        "length",
        |c| c.read(|dom, node| dom.options(node).len()),
        |c| {
            let length = c.unsigned_long(0)? as usize;
            c.write(|dom, node| {
                dom.options(node).into_iter().skip(length).for_each(|it| dom.remove(it));
                let length = if length > MOST_OPTIONS_ADDED { 0 } else { length };
                for _ in dom.options(node).len()..length {
                    let option = dom.create_html_element(dom[node].document, local_name!("option"));
                    dom.insert(option, node, None);
                }
            })
        },
    ),
    attribute(
        "selectedIndex",
        |c| {
            c.read(|dom, node| {
                dom.selected_options(node).first().map_or(-1, |&it| index_of(dom, it))
            })
        },
        |c| {
            let index = c.long(0)? as usize;
            c.write(|dom, node| dom.choose_option(node, dom.options(node).get(index).copied()))
        },
    ),
    method("item", 1, |c| {
        let index = c.unsigned_long(0)? as usize;
        c.read(|dom, node| dom.options(node).get(index).copied())
    }),
    method("namedItem", 1, |c| {
        let name = c.string(0)?;
        c.read(|dom, node| dom.options(node).into_iter().find(|&it| is_named(dom, it, &name)))
    }),
    method("add", 1, |c| {
        let (new, index) = (c.node_arg(0)?, c.arg(1).is_number().then(|| c.long(1)).transpose()?);
        let given = node_of(&c.arg(1));
        c.write(|dom, select| {
            let before = given.or_else(|| dom.options(select).get(index? as usize).copied());
            dom.pre_insert(new, before.and_then(|it| dom[it].parent).unwrap_or(select), before)
        })
    }),
    method("remove", 0, |c| {
        let index = (!c.args.is_empty()).then(|| c.long(0)).transpose()?;
        if index.is_none() {
            let select = c.node()?;
            blur_before_removal(c, select)?;
        }
        c.write(|dom, node| {
            index
                .map_or(Some(node), |it| dom.options(node).get(it as usize).copied())
                .map(|it| dom.remove(it))
        })
    }),
];

pub(crate) const OPTION: &[Member] = &[
    VALUE,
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
        dom.set_checked(option, is_selected);
        option
    });
    c.ret(option)
}
