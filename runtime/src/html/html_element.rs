//! What all HTML elements have, and the part of it that SVG elements share.

use jsloop_dom::{Dom, NodeData, NodeId, local_name};

use super::dataset::dataset;
use super::{GLOBAL_EVENT_HANDLERS, reflect};
use crate::dom::ELEMENT;
use crate::web::{OFFSETS, inline_style};
use crate::webidl::{Interface, Member, attribute, getter, method};

pub(super) static HTML_ELEMENT: Interface =
    Interface::new("HTMLElement", &[MEMBERS, HTML_OR_SVG, OFFSETS, GLOBAL_EVENT_HANDLERS])
        .extends(&ELEMENT)
        .constructor(0, super::custom_elements::construct_element);

pub(crate) const HTML_OR_SVG: &[Member] = &[
    getter("dataset", dataset),
    reflect::boolean("autofocus"),
    reflect::string("nonce"),
    attribute(
        "tabIndex",
        |c| c.read(|dom, node| dom.tab_index(node).unwrap_or(-1)),
        |c| {
            let index = c.long(0)?.to_string();
            c.write(|dom, node| dom.set_attribute(node, "tabindex", Some(index)))
        },
    ),
    method("focus", 0, |c| {
        let (node, stays) = (c.node()?, c.dictionary(0)?.flag(c, "preventScroll")?);
        c.focus_by_script(node, stays);
        c.ret(())
    }),
    method("blur", 0, |c| {
        if c.dom().focused() == Some(c.node()?) {
            c.focus(None, false);
        }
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
    reflect::string("dir"),
    reflect::boolean("hidden"),
    reflect::boolean("inert"),
    reflect::string("accessKey"),
    reflect::string("inputMode"),
    attribute(
        "innerText",
        |c| c.read(inner_text),
        |c| {
            let text = c.string_or_null(0)?;
            c.write(|dom, node| set_inner_text(dom, node, &text))
        },
    ),
    method("click", 0, |c| {
        let node = c.node()?;
        c.synthetic_click(node, false);
        c.ret(())
    }),
];

const BLOCKS: &str = "address article aside blockquote dd details div dl dt fieldset figcaption figure \
    footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol pre section summary table tr ul";

enum Piece {
    Node(NodeId),
    /// At least this many line breaks, unless at either end.
    Breaks(usize),
}

/// Deviation: goes by each tag's default style, not by the page's CSS.
///
/// <https://html.spec.whatwg.org/multipage/dom.html#get-the-text-steps>
fn inner_text(dom: &Dom, root: NodeId) -> String {
    if !dom.is_in_page(root) {
        return dom.text_content(root).unwrap_or_default();
    }
    let children = |node| dom.children(node).map(Piece::Node).collect::<Vec<_>>().into_iter().rev();
    let (mut text, mut breaks, mut space) = (String::new(), 0, false);
    let mut pieces: Vec<_> = children(root).collect();
    while let Some(piece) = pieces.pop() {
        let node = match piece {
            Piece::Node(node) => node,
            Piece::Breaks(count) => {
                breaks = breaks.max(count);
                continue;
            }
        };
        let (data, is_preformatted) = match &dom[node].data {
            NodeData::Text(data) => {
                (&**data, dom.inclusive_ancestors(node).any(|it| dom.is(it, &local_name!("pre"))))
            }
            NodeData::Element(element) if element.attribute("hidden").is_none() => {
                match &*element.name.local {
                    "br" => ("\n", true),
                    "noscript" | "script" | "style" => continue,
                    tag => {
                        let around = if tag == "p" {
                            2
                        } else {
                            usize::from(BLOCKS.split(' ').any(|it| it == tag))
                        };
                        breaks = breaks.max(around);
                        pieces.extend([Piece::Breaks(around)].into_iter().chain(children(node)));
                        continue;
                    }
                }
            }
            _ => continue,
        };
        for character in data.chars() {
            if character.is_ascii_whitespace() && !is_preformatted {
                space = true;
                continue;
            }
            match std::mem::take(&mut breaks) {
                _ if text.is_empty() => {}
                0 if space && character != '\n' && !text.ends_with('\n') => text.push(' '),
                count => text.push_str(&"\n".repeat(count)),
            }
            space = false;
            text.push(character);
        }
    }
    text
}

/// <https://html.spec.whatwg.org/multipage/dom.html#set-the-inner-text-steps>
fn set_inner_text(dom: &mut Dom, element: NodeId, text: &str) {
    let document = dom[element].document;
    let fragment = dom.create_fragment(document);
    for (index, line) in text.replace("\r\n", "\n").split(['\r', '\n']).enumerate() {
        let line_break = (index > 0).then(|| dom.create_html_element(document, local_name!("br")));
        let line = (!line.is_empty()).then(|| dom.create(document, NodeData::Text(line.into())));
        line_break.into_iter().chain(line).for_each(|node| dom.insert(node, fragment, None));
    }
    dom.replace_all(Some(fragment), element);
}
