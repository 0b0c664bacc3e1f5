//! <https://dom.spec.whatwg.org/#interface-document>

use boa_engine::JsResult;
use jsloop_dom::{
    Attribute, Dom, DomError, NameKind, NodeData, NodeId, QualName, ns, validate_and_extract,
    validate_local_name,
};
use jsloop_engine::Key;

use super::event::create_event;
use super::node::{NODE, clone_unless_shadow_root, node_name};
use super::other_documents::{DOM_IMPLEMENTATION, Implementation, parsed_url};
use super::parent_and_child::{
    CHILD_NODE, GET_ELEMENTS_BY, NON_ELEMENT_PARENT_NODE, PARENT_NODE, make_unscopable,
};
use super::shadow_root::DOCUMENT_OR_SHADOW_ROOT;
use crate::html::documents::document::{DOCUMENT_MEMBERS, Document};
use crate::html::documents::markup::PARSE_HTML_UNSAFE;
use crate::html::elements::custom_elements::construction::construct_synchronously;
use crate::html::input::focus::holding_focus_events;
use crate::html::input::focus_fixup::blur_before_removal;
use crate::html::rendering::geometry::ELEMENT_FROM_POINT;
use crate::html::rendering::scrolling::scrolling_element;
use crate::html::scripting::event_handlers::GLOBAL_EVENT_HANDLERS;
use crate::realm::webidl::{Call, Interface, Member, Outcome, attribute, getter, method};

pub(crate) static DOCUMENT: Interface = Interface::new(
    "Document",
    &[
        MEMBERS,
        PARENT_NODE,
        NON_ELEMENT_PARENT_NODE,
        GET_ELEMENTS_BY,
        DOCUMENT_MEMBERS,
        DOCUMENT_OR_SHADOW_ROOT,
        ELEMENT_FROM_POINT,
        GLOBAL_EVENT_HANDLERS,
    ],
)
.extends(&NODE)
.constructor(0, |c| c.construct_node(NodeData::Document { quirks: false, content_type: Dom::XML }))
.finish(make_unscopable);

pub(crate) static HTML_DOCUMENT: Interface = Interface::new("HTMLDocument", &[]).extends(&DOCUMENT);

pub(crate) static XML_DOCUMENT: Interface = Interface::new("XMLDocument", &[]).extends(&DOCUMENT);

pub(crate) static DOCUMENT_FRAGMENT: Interface =
    Interface::new("DocumentFragment", &[PARENT_NODE, NON_ELEMENT_PARENT_NODE])
        .extends(&NODE)
        .constructor(0, |c| c.construct_node(NodeData::Fragment { host: None }));

pub(crate) static DOCUMENT_TYPE: Interface = Interface::new(
    "DocumentType",
    &[
        CHILD_NODE,
        &[
            getter("name", |c| c.read(node_name)),
            getter("publicId", doctype_id),
            getter("systemId", doctype_id),
        ],
    ],
)
.extends(&NODE);

const MEMBERS: &[Member] = &[
    PARSE_HTML_UNSAFE,
    getter("URL", url),
    getter("documentURI", url),
    getter("compatMode", |c| {
        c.read(|dom, node| if dom.is_in_quirks_mode(node) { "BackCompat" } else { "CSS1Compat" })
    }),
    getter("characterSet", character_set),
    getter("charset", character_set),
    getter("inputEncoding", character_set),
    getter("contentType", |c| {
        let is_own = c.node()? == c.document();
        let shown = Document::of(c).shown_type.clone().filter(|_| is_own);
        c.read(|dom, document| shown.unwrap_or_else(|| dom.content_type(document).into()))
    }),
    getter("implementation", |c| {
        c.same_object(|c| {
            let document = c.this_object();
            Ok(c.create(&DOM_IMPLEMENTATION, Implementation(document)).into())
        })
    }),
    getter("scrollingElement", |c| {
        let element = scrolling_element(c, c.node()?);
        c.ret(element)
    }),
    attribute("dir", |c| forward(c, Dom::document_element), |c| forward(c, Dom::document_element)),
    attribute("bgColor", |c| forward(c, Dom::body), |c| forward(c, Dom::body)),
    getter("doctype", |c| {
        c.read(|dom, node| {
            dom.children(node).find(|&it| matches!(dom[it].data, NodeData::Doctype { .. }))
        })
    }),
    getter("documentElement", |c| c.read(Dom::document_element)),
    method("createElement", 1, |c| {
        let name = lower_case_name(c, NameKind::Element)?;
        let ns = if matches!(c.dom().content_type(c.node()?), Dom::HTML | Dom::XHTML) {
            ns!(html)
        } else {
            ns!()
        };
        create_element(QualName { ns, ..name }, 1, c)
    }),
    method("createElementNS", 2, |c| create_element(namespaced_name(c, NameKind::Element)?, 2, c)),
    method("createAttribute", 1, |c| create(attr(lower_case_name(c, NameKind::Attribute)?), c)),
    method("createAttributeNS", 2, |c| create(attr(namespaced_name(c, NameKind::Attribute)?), c)),
    method("createDocumentFragment", 0, |c| c.write(Dom::create_fragment)),
    method("createTextNode", 1, |c| create(NodeData::Text(c.string(0)?), c)),
    method("createCDATASection", 1, |c| {
        let data = c.string(0)?;
        c.write(|dom, document| match dom.is_in_xml_document(document) {
            false => Err(DomError::new("NotSupportedError", "HTML has no CDATA sections.")),
            true if data.contains("]]>") => {
                Err(DomError::new("InvalidCharacterError", "The data must not hold ']]>'."))
            }
            true => Ok(dom.create_cdata(document, data)),
        })
    }),
    method("createComment", 1, |c| create(NodeData::Comment(c.string(0)?), c)),
    method("createProcessingInstruction", 2, |c| {
        let (target, data) = (c.string(0)?, c.string(1)?);
        c.or_throw(validate_local_name(&target, NameKind::Xml))?;
        if data.contains("?>") {
            return Err(c.dom_exception("InvalidCharacterError", "The data must not hold '?>'."));
        }
        create(NodeData::ProcessingInstruction { target: target.into(), data }, c)
    }),
    method("createEvent", 1, create_event),
    method("importNode", 1, |c| {
        let node = movable_node(c)?;
        let deep = match c.arg(1).is_object() {
            true => !c.dictionary(1)?.flag(c, "selfOnly")?,
            false => c.boolean(1),
        };
        c.write(|dom, document| clone_unless_shadow_root(dom, node, document, deep))
    }),
    method("adoptNode", 1, |c| holding_focus_events(c, adopt_node)),
];

/// <https://dom.spec.whatwg.org/#dom-document-adoptnode>
fn adopt_node(c: &mut Call) -> Outcome {
    let node = movable_node(c)?;
    blur_before_removal(c, node)?;
    c.write(|dom, document| {
        if dom.shadow_host(node).is_some() {
            return Err(DomError::new(
                "HierarchyRequestError",
                "A shadow root cannot leave its host.",
            ));
        } else if !matches!(dom[node].data, NodeData::Fragment { host: Some(_) }) {
            dom.adopt(node, document);
        }
        Ok(node)
    })
}

/// Gets or sets the member of the same name of one of the document's elements.
fn forward(c: &mut Call, element: fn(&Dom, NodeId) -> Option<NodeId>) -> Outcome {
    let Some(element) = element(&c.dom(), c.node()?) else { return c.ret("") };
    let (element, key) = (c.wrap(element), Key(c.member));
    match c.args.first() {
        Some(value) => element.set(key, value.clone(), true, c.js).map(Into::into),
        None => element.get(key, c.js),
    }
}

fn url(c: &mut Call) -> Outcome {
    let document = c.node()?;
    let url = if document == c.document() { Some(c.realm.url()) } else { parsed_url(c, document) };
    c.ret(url.map_or("about:blank".into(), String::from))
}

fn character_set(c: &mut Call) -> Outcome {
    let encoding =
        if c.node()? == c.document() { Document::of(c).encoding } else { encoding_rs::UTF_8 };
    c.ret(encoding.name())
}

fn doctype_id(c: &mut Call) -> Outcome {
    let is_public = c.member == "publicId";
    c.read(|dom, node| match &dom[node].data {
        NodeData::Doctype { ids, .. } => Some(ids[usize::from(!is_public)].clone()),
        _ => None,
    })
}

/// Takes the index of the argument that has the options.
fn create_element(name: QualName, options: usize, c: &mut Call) -> Outcome {
    let document = c.node()?;
    let is_value = match c.arg(options).is_object() {
        true => c.dictionary(options)?.get(c, "is")?.filter(|value| !value.is_null()),
        false => None,
    };
    let is_value = is_value.map(|value| c.string_of(&value)).transpose()?;
    let element = c.dom_mut().create_element(document, name, Vec::new());
    if let Some(is_value) = is_value {
        c.dom_mut().set_is_value(element, is_value.into());
    }
    let member = c.member;
    let preamble = || format!("Failed to execute '{member}' on 'Document': ");
    let element = construct_synchronously(c, element, preamble);
    c.ret(element)
}

fn create(data: NodeData, c: &mut Call) -> Outcome {
    c.write(|dom, document| dom.create(document, data))
}

fn attr(name: QualName) -> NodeData {
    NodeData::Attr { attribute: Box::new(Attribute { name, value: String::new() }), owner: None }
}

fn lower_case_name(c: &mut Call, kind: NameKind) -> JsResult<QualName> {
    let name = c.string(0)?;
    c.or_throw(validate_local_name(&name, kind))?;
    let keeps_case = c.dom().is_in_xml_document(c.node()?);
    Ok(QualName::new(None, ns!(), if keeps_case { name } else { name.to_ascii_lowercase() }.into()))
}

fn namespaced_name(c: &mut Call, kind: NameKind) -> JsResult<QualName> {
    let (namespace, name) = (c.nullable_string(0)?, c.string(1)?);
    c.or_throw(validate_and_extract(&namespace, &name, kind))
}

fn movable_node(c: &mut Call) -> JsResult<NodeId> {
    let node = c.node_arg(0)?;
    let is_document = c.dom()[node].document == node;
    let refusal = || DomError::new("NotSupportedError", "A document cannot go into another.");
    c.or_throw(if is_document { Err(refusal()) } else { Ok(node) })
}
