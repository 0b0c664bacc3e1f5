//! Whole texts of XML, for `DOMParser` and for `innerHTML`.

use std::cell::RefCell;
use std::rc::Rc;

use html5ever::{QualName, ns};
use rustc_hash::FxHashSet;

use super::sink::Sink;
use super::{DEEPEST_MARKUP, ShadowTemplates, for_xml};
use crate::serialize_xml::declaration;
use crate::{Attribute, Dom, DomError, NodeData, NodeId};

fn is_too_deep(markup: &str) -> bool {
    let tags = markup.split('<').skip(1).map(|it| it.split('>').next().unwrap_or_default());
    let mut depth = 0_usize;
    tags.filter(|tag| !tag.starts_with(['!', '?']) && !tag.ends_with('/')).any(|tag| {
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + 1 };
        depth >= DEEPEST_MARKUP
    })
}

/// xml5ever makes no attributes of a namespace's declaration.
fn add_declarations(dom: &mut Dom, document: NodeId, strict: &roxmltree::Document) {
    let ours = Vec::from_iter(dom.inclusive_descendants(document).filter(|&it| dom.is_element(it)));
    for (id, element) in ours.into_iter().zip(strict.descendants().filter(|it| it.is_element())) {
        let NodeData::Element(own) = &mut dom.node_mut(id).data else { return };
        if *own.name.local != *element.tag_name().name() {
            return;
        }
        let outer = |prefix| element.parent_element()?.lookup_namespace_uri(prefix);
        let new = element.namespaces().filter(|it| outer(it.name()) != Some(it.uri()));
        let declarations = new.map(|it| {
            let (prefix, local) =
                it.name().map_or((None, "xmlns"), |name| (Some("xmlns".into()), name));
            Attribute {
                name: QualName::new(prefix, ns!(xmlns), local.into()),
                value: it.uri().into(),
            }
        });
        own.attributes.splice(..0, declarations);
    }
}

/// xml5ever mends much that is not well formed, so a strict parser reads the text too.
fn parse(
    dom: &Rc<RefCell<Dom>>,
    markup: &str,
    content_type: &'static str,
) -> (NodeId, Option<String>) {
    let document = dom.borrow_mut().create_xml_document(content_type);
    if is_too_deep(markup) {
        return (document, Some(format!("elements are nested {DEEPEST_MARKUP} deep")));
    }
    let sink = Sink::new(dom.clone(), document, ShadowTemplates::Keep);
    let error = sink.first_error.clone();
    for_xml(sink).parse_whole(markup);
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    match roxmltree::Document::parse_with_options(markup, options) {
        Ok(strict) => add_declarations(&mut dom.borrow_mut(), document, &strict),
        // XHTML's doctype brings HTML's entities, which xml5ever knows.
        Err(roxmltree::Error::UnknownEntityReference(..)) if markup.contains("//DTD XHTML") => {}
        Err(error) => return (document, Some(error.to_string())),
    }
    (document, error.get().cloned())
}

/// Returns a new document. If the markup is not well formed, it holds a `parsererror` element.
pub fn parse_xml(dom: &Rc<RefCell<Dom>>, markup: &str, content_type: &'static str) -> NodeId {
    let (document, error) = parse(dom, markup, content_type);
    if let Some(error) = error {
        let mut dom = dom.borrow_mut();
        let report = dom.create_html_element(document, "parsererror".into());
        dom.set_text_content(report, error);
        let parent = dom.document_element(document).unwrap_or(document);
        let first = dom[parent].first_child;
        dom.insert(report, parent, first);
    }
    document
}

/// <https://html.spec.whatwg.org/multipage/xhtml.html#xml-fragment-parsing-algorithm>
pub fn parse_xml_fragment(
    dom: &Rc<RefCell<Dom>>,
    context: NodeId,
    markup: &str,
) -> Result<NodeId, DomError> {
    let (mut seen, namespaces) = (FxHashSet::default(), dom.borrow().namespaces_at(context));
    let nearest = namespaces.iter().filter(|it| seen.insert(&it.0));
    let declarations = String::from_iter(nearest.map(|it| declaration(&it.0, &it.1)));
    let (parsed, error) =
        parse(dom, &format!("<context{declarations}>{markup}</context>"), Dom::XML);
    if let Some(error) = error {
        return Err(DomError::new(
            "SyntaxError",
            format!("The markup is not well-formed XML: {error}."),
        ));
    }
    let mut dom = dom.borrow_mut();
    let document = dom[context].document;
    let fragment = dom.create_fragment(document);
    for child in Vec::from_iter(dom.children(dom.document_element(parsed).unwrap_or(parsed))) {
        dom.pre_insert(child, fragment, None)?;
    }
    Ok(fragment)
}
