//! <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#dom-parsing-and-serialization>

use boa_engine::JsResult;
use jsloop_dom::{
    Dom, NodeId, ShadowRoot, ShadowTemplates, local_name, parse_fragment, parse_html,
    parse_xml_fragment,
};

use crate::dom::element::insert_adjacent;
use crate::html::input::focus_fixup::{blur_before_emptying, blur_before_removal};
use crate::realm::webidl::{Call, Member, Outcome, attribute, method, static_method};
use crate::realm::wrappers::node_of;

/// Of both `Element` and `ShadowRoot`.
pub(crate) const INNER_MARKUP: &[Member] = &[
    attribute(
        "innerHTML",
        |c| c.read(inner_markup),
        |c| {
            let markup = c.string_or_null(0)?;
            replace_with_markup(c, &markup, ShadowTemplates::Keep)
        },
    ),
    method("setHTMLUnsafe", 1, |c| {
        let markup = c.string(0)?;
        refuse_sanitizer(c)?;
        replace_with_markup(c, &markup, ShadowTemplates::Attach)
    }),
    method("getHTML", 0, get_html),
];

pub(crate) const PARSE_HTML_UNSAFE: Member = static_method("parseHTMLUnsafe", 1, |c| {
    let markup = c.string(0)?;
    refuse_sanitizer(c)?;
    let document = parse_html(&c.agent.dom, &markup, ShadowTemplates::Attach);
    c.react_to_mutations();
    c.ret(document)
});

fn inner_markup(dom: &Dom, node: NodeId) -> String {
    if dom.is_in_xml_document(node) { dom.inner_xml(node) } else { dom.inner_html(node) }
}

fn outer_markup(dom: &Dom, node: NodeId) -> String {
    if dom.is_in_xml_document(node) { dom.outer_xml(node) } else { dom.outer_html(node) }
}

fn refuse_sanitizer(c: &mut Call) -> JsResult<()> {
    match c.dictionary(1)?.get(c, "sanitizer")? {
        Some(_) => Err(c.exception("NotSupportedError", "jsloop has no sanitizer")),
        None => Ok(()),
    }
}

fn replace_with_markup(c: &mut Call, markup: &str, templates: ShadowTemplates) -> Outcome {
    let node = c.node()?;
    let context = c.dom().shadow_host(node).unwrap_or(node);
    let fragment = parse_for(c, context, markup, templates)?;
    blur_before_emptying(c, node);
    c.write(|dom, node| {
        dom.replace_all(Some(fragment), dom.markup_parent(node));
        dom.discard(fragment);
    })
}

fn get_html(c: &mut Call) -> Outcome {
    let options = c.dictionary(0)?;
    let takes_serializable = options.flag(c, "serializableShadowRoots")?;
    let listed = options.get(c, "shadowRoots")?.map(|roots| c.sequence_of(&roots)).transpose()?;
    let as_root = |value| node_of(value).filter(|&root| c.dom().shadow_host(root).is_some());
    let listed: Option<Vec<_>> = listed.iter().flatten().map(as_root).collect();
    let listed = listed.ok_or_else(|| c.error("Failed to convert value to 'ShadowRoot'"))?;
    let includes = |shadow: &ShadowRoot| {
        (takes_serializable && shadow.init.is_serializable) || listed.contains(&shadow.root)
    };
    c.read(|dom, node| dom.html_with_shadow_roots(node, &includes))
}

pub(crate) const MARKUP: &[Member] = &[
    attribute(
        "outerHTML",
        |c| c.read(outer_markup),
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
    parse_for(c, context, markup, ShadowTemplates::Keep)
}

/// `setHTMLUnsafe`, which alone attaches shadow roots, takes HTML in any document.
///
/// <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#fragment-parsing-algorithm-steps>
fn parse_for(
    c: &mut Call,
    context: NodeId,
    markup: &str,
    templates: ShadowTemplates,
) -> JsResult<NodeId> {
    if templates == ShadowTemplates::Keep && c.dom().is_in_xml_document(context) {
        let parsed = parse_xml_fragment(&c.agent.dom, context, markup);
        return c.or_throw(parsed);
    }
    Ok(parse_fragment(&c.agent.dom, context, markup, templates))
}
