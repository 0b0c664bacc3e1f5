//! <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#dom-parsing-and-serialization>

use boa_engine::JsResult;
use jsloop_dom::{Dom, NodeId, local_name, parse_fragment};

use crate::dom::element::insert_adjacent;
use crate::html::input::focus_fixup::{blur_before_emptying, blur_before_removal};
use crate::realm::webidl::{Call, Member, attribute, method};

pub(crate) const MARKUP: &[Member] = &[
    attribute(
        "innerHTML",
        |c| c.read(Dom::inner_html),
        |c| {
            let markup = c.string_or_null(0)?;
            let node = c.node()?;
            let fragment = parse_fragment(&c.agent.dom, node, &markup);
            blur_before_emptying(c, node);
            c.write(|dom, node| {
                dom.replace_all(Some(fragment), dom.markup_parent(node));
                dom.discard(fragment);
            })
        },
    ),
    attribute(
        "outerHTML",
        |c| c.read(Dom::outer_html),
        |c| {
            let markup = c.string_or_null(0)?;
            let Some(parent) = c.dom()[c.node()?].parent else { return c.ret(()) };
            let fragment = parse_in(c, Some(parent), &markup)?;
            let node = c.node()?;
            blur_before_removal(c, node)?;
            c.write(|dom, node| dom.replace(node, fragment, parent))
        },
    ),
    method("insertAdjacentHTML", 2, |c| {
        let (position, markup, node) = (c.string(0)?.to_ascii_lowercase(), c.string(1)?, c.node()?);
        let is_outside = position == "beforebegin" || position == "afterend";
        let parent = if is_outside { c.dom()[node].parent } else { Some(node) };
        let fragment = parse_in(c, parent, &markup)?;
        c.write(|dom, node| insert_adjacent(dom, node, &position, fragment).map(drop))
    }),
];

/// Parses markup that is to go into `parent`.
fn parse_in(c: &mut Call, parent: Option<NodeId>, markup: &str) -> JsResult<NodeId> {
    let Some(parent) = parent.filter(|&it| c.dom()[it].document != it) else {
        return Err(
            c.dom_exception("NoModificationAllowedError", "The element has no parent element.")
        );
    };
    let context = {
        let mut dom = c.dom_mut();
        let document = dom[parent].document;
        let fits = dom.is_element(parent) && !dom.is(parent, &local_name!("html"));
        if fits { parent } else { dom.create_html_element(document, local_name!("body")) }
    };
    Ok(parse_fragment(&c.agent.dom, context, markup))
}
