//! What most controls have, and the members of the simpler ones.

use boa_engine::JsValue;
use jsloop_dom::Dom;

use super::form::{ENCODING_TYPES, action};
use crate::dom::collections::{Query, html_collection, node_list};
use crate::html::elements::reflect::{self, boolean, string};
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter};

/// Of `<input>` and `<textarea>`.
pub(crate) const VALUE: Member = attribute(
    "value",
    |c| c.read(Dom::value),
    |c| {
        let value = c.string_or_null(0)?;
        if !value.is_empty() && c.dom().input_type(c.node()?) == "file" {
            return Err(c.dom_exception("InvalidStateError", "A file input can only be emptied."));
        }
        c.write(|dom, node| dom.set_value(node, &value))
    },
);

/// Null is text like any other.
pub(super) const PLAIN_VALUE: Member = attribute(
    "value",
    |c| c.read(Dom::value),
    |c| {
        let value = c.string(0)?;
        c.write(|dom, node| dom.set_value(node, &value))
    },
);

pub(crate) const DEFAULT_TEXT: Member = attribute(
    "defaultValue",
    |c| c.read(Dom::default_text),
    |c| {
        let text = c.string(0)?;
        c.write(|dom, node| dom.set_default_text(node, text))
    },
);

pub(super) const LABELS: Member = getter("labels", |c| {
    if !c.dom().is_labelable(c.node()?) {
        return Ok(JsValue::null());
    }
    c.same_object(|c| node_list(Query::ByRole(c.node()?, Dom::labels), c))
});

pub(super) const fn checkedness(name: &'static str) -> Member {
    attribute(
        name,
        |c| c.read(Dom::is_checked),
        |c| {
            let checked = c.boolean(0);
            c.write(|dom, node| dom.set_checked(node, checked))
        },
    )
}

/// <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#limited-to-only-non-negative-numbers>
pub(super) const fn length_limit(name: &'static str) -> Member {
    attribute(
        name,
        |c| {
            let name = c.member.to_ascii_lowercase();
            c.read(|dom, node| {
                reflect::parse_unsigned(dom.attribute(node, &name)).map_or(-1, |it| it as i32)
            })
        },
        |c| match c.long(0)? {
            ..0 => Err(c.dom_exception("IndexSizeError", "A length cannot be negative.")),
            length => reflect::set(Some(length.to_string()), c),
        },
    )
}

/// Deviation: as in Chromium, only `size` refuses a zero, and the others take their default.
///
/// <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#limited-to-only-non-negative-numbers-greater-than-zero>
pub(super) const fn positive<const DEFAULT: u32>(name: &'static str) -> Member {
    let get = |c: &mut Call| {
        let given = reflect::parse_unsigned(c.dom().attribute(c.node()?, c.member));
        c.ret(given.filter(|it| *it > 0).unwrap_or(DEFAULT))
    };
    attribute(name, get, |c| match c.long(0)? {
        0 if c.member == "size" => Err(c.dom_exception("IndexSizeError", "A size cannot be 0.")),
        ..=0 => reflect::set(Some(DEFAULT.to_string()), c),
        number => reflect::set(Some(number.to_string()), c),
    })
}

/// Of every listed element.
pub(crate) const LISTED: &[Member] = &[string("name"), getter("form", |c| c.read(Dom::form_owner))];

/// Of those that the user works.
pub(crate) const CONTROL: &[Member] = &[boolean("disabled"), LABELS];

/// It is empty while the form's own setting applies.
fn overriding_keyword(c: &mut Call, keywords: &str, default: &str) -> Outcome {
    let is_given = c.dom().has_attribute(c.node()?, &c.member.to_ascii_lowercase());
    reflect::get_keyword(c, keywords, if is_given { default } else { "" })
}

/// Of `<button>` and `<input>`.
pub(crate) const SUBMITTER: &[Member] = &[
    attribute("type", |c| c.read(Dom::input_type), reflect::set_string),
    action("formAction"),
    attribute(
        "formEnctype",
        |c| overriding_keyword(c, ENCODING_TYPES, "application/x-www-form-urlencoded"),
        reflect::set_string,
    ),
    attribute("formMethod", |c| overriding_keyword(c, "post dialog", "get"), reflect::set_string),
    boolean("formNoValidate"),
    string("formTarget"),
];

pub(crate) const BUTTON: &[Member] = &[PLAIN_VALUE];

pub(crate) const FIELDSET: &[Member] = &[
    boolean("disabled"),
    getter("type", |c| c.read(|_, _| "fieldset")),
    getter("elements", |c| {
        c.same_object(|c| html_collection(Query::ByRole(c.node()?, Dom::listed_elements), c))
    }),
];

pub(crate) const LEGEND: &[Member] = &[getter("form", |c| {
    c.read(|dom, node| {
        dom.form_owner(dom[node].parent.filter(|&it| dom.is_one_of(it, "fieldset"))?)
    })
})];

pub(crate) const OUTPUT: &[Member] =
    &[PLAIN_VALUE, DEFAULT_TEXT, LABELS, getter("type", |c| c.read(|_, _| "output"))];

pub(crate) const LABEL: &[Member] = &[
    string("htmlFor"),
    getter("control", |c| c.read(Dom::labeled_control)),
    getter("form", |c| {
        c.read(|dom, node| {
            dom.form_owner(dom.labeled_control(node).filter(|&it| dom.is_listed(it))?)
        })
    }),
];
