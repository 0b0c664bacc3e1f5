//! <https://dom.spec.whatwg.org/#interface-characterdata>

use boa_engine::JsResult;
use jsloop_dom::{Dom, NodeData, NodeId};

use super::node::{NODE, node_name};
use super::parent_and_child::{CHILD_NODE, ELEMENT_SIBLINGS};
use super::shadow_root::SLOTTABLE;
use crate::realm::webidl::{
    Call, Interface, Member, Outcome, attribute, getter, method, note_lone_surrogate,
};

pub(crate) static CHARACTER_DATA: Interface =
    Interface::new("CharacterData", &[MEMBERS, CHILD_NODE, ELEMENT_SIBLINGS]).extends(&NODE);

const MEMBERS: &[Member] = &[
    attribute(
        "data",
        |c| c.read(Dom::text_content),
        |c| {
            let data = c.string_or_null(0)?;
            c.write(|dom, node| dom.set_data(node, data))
        },
    ),
    getter("length", |c| {
        c.read(|dom, node| dom.data(node).map(|data| data.encode_utf16().count()))
    }),
    method("substringData", 2, |c| {
        let (offset, count) = (c.unsigned_long(0)?, c.unsigned_long(1)?);
        note_split_pair(c, offset, count)?;
        c.read(|dom, node| dom.substring_data(node, offset, count))
    }),
    method("appendData", 1, |c| {
        let more = c.string(0)?;
        c.write(|dom, node| dom.append_data(node, &more))
    }),
    method("insertData", 2, |c| replace((c.unsigned_long(0)?, 0, c.string(1)?), c)),
    method("deleteData", 2, |c| {
        replace((c.unsigned_long(0)?, c.unsigned_long(1)?, String::new()), c)
    }),
    method("replaceData", 3, |c| {
        replace((c.unsigned_long(0)?, c.unsigned_long(1)?, c.string(2)?), c)
    }),
];

pub(crate) static TEXT: Interface = Interface::new(
    "Text",
    &[
        SLOTTABLE,
        &[
            getter("wholeText", |c| c.read(whole_text)),
            method("splitText", 1, |c| {
                let offset = c.unsigned_long(0)?;
                note_split_pair(c, offset, 0)?;
                c.write(|dom, node| dom.split_text(node, offset))
            }),
        ],
    ],
)
.extends(&CHARACTER_DATA)
.constructor(0, |c| construct(c, NodeData::Text));

pub(crate) static CDATA_SECTION: Interface = Interface::new("CDATASection", &[]).extends(&TEXT);

pub(crate) static COMMENT: Interface = Interface::new("Comment", &[])
    .extends(&CHARACTER_DATA)
    .constructor(0, |c| construct(c, NodeData::Comment));

pub(crate) static PROCESSING_INSTRUCTION: Interface =
    Interface::new("ProcessingInstruction", &[&[getter("target", |c| c.read(node_name))]])
        .extends(&CHARACTER_DATA);

fn construct(c: &mut Call, kind: fn(String) -> NodeData) -> Outcome {
    let data = c.optional_string(0)?.unwrap_or_default();
    c.construct_node(kind(data))
}

fn replace((offset, count, data): (u32, u32, String), c: &mut Call) -> Outcome {
    note_split_pair(c, offset, count)?;
    c.write(|dom, node| dom.replace_data(node, offset, count, &data))
}

/// Tells the user if either end of a range is in the middle of a surrogate pair.
fn note_split_pair(c: &Call, offset: u32, count: u32) -> JsResult<()> {
    let (dom, node) = (c.dom(), c.node()?);
    let data = dom.data(node).unwrap_or_default();
    let is_second_half = |at: u32| {
        data.encode_utf16().nth(at as usize).is_some_and(|unit| (0xdc00..0xe000).contains(&unit))
    };
    if !data.is_ascii() && (is_second_half(offset) || is_second_half(offset.saturating_add(count)))
    {
        note_lone_surrogate(c);
    }
    Ok(())
}

fn whole_text(dom: &Dom, node: NodeId) -> String {
    let is_text = |node: &NodeId| dom.is_text(*node);
    let first = dom.preceding_siblings(node).take_while(is_text).last().unwrap_or(node);
    dom.text_of(std::iter::once(first).chain(dom.following_siblings(first).take_while(is_text)))
}
