//! Documents besides the window's: `DOMImplementation`, `DOMParser` and `XMLSerializer`.

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::{JsData, JsObject, JsString};
use boa_gc::{Finalize, Trace};
use jsloop_dom::{
    Dom, NameKind, NodeData, NodeId, ShadowTemplates, ns, parse_html, parse_xml,
    validate_and_extract, validate_local_name,
};
use url::Url;

use crate::agent::Scope;
use crate::realm::webidl::{Interface, method};
use crate::realm::wrappers::node_of;

/// Holds its document.
#[derive(Trace, Finalize, JsData)]
pub(crate) struct Implementation(pub(crate) JsObject);

/// <https://dom.spec.whatwg.org/#interface-domimplementation>
pub(crate) static DOM_IMPLEMENTATION: Interface = Interface::new(
    "DOMImplementation",
    &[&[
        method("hasFeature", 0, |c| c.ret(true)),
        method("createHTMLDocument", 0, |c| {
            let title = c.optional_string(0)?;
            let document = parse_html(
                &c.agent.dom,
                if title.is_some() { "<!doctype html><title></title>" } else { "<!doctype html>" },
                ShadowTemplates::Keep,
            );
            let element = c.dom().title_element(document);
            if let Some((element, title)) = element.zip(title) {
                let text = c.dom_mut().create(document, NodeData::Text(title));
                c.mutate(|dom| dom.insert(text, element, None));
            }
            c.ret(document)
        }),
        method("createDocument", 2, |c| {
            let (namespace, name, doctype) =
                (c.nullable_string(0)?, c.string_or_null(1)?, c.nullable_node_arg(2)?);
            let name = (!name.is_empty())
                .then(|| validate_and_extract(&namespace, &name, NameKind::Element))
                .transpose();
            let made = c.mutate(|dom| {
                let document =
                    dom.create_xml_document(match jsloop_dom::Namespace::from(namespace) {
                        ns!(html) => Dom::XHTML,
                        ns!(svg) => Dom::SVG,
                        _ => Dom::XML,
                    });
                let root = name?.map(|name| dom.create_element(document, name, Vec::new()));
                doctype
                    .into_iter()
                    .chain(root)
                    .try_for_each(|it| dom.pre_insert(it, document, None))
                    .map(|()| document)
            });
            c.ret(made)
        }),
        method("createDocumentType", 3, |c| {
            let name = c.string(0)?;
            c.or_throw(validate_local_name(&name, NameKind::Doctype))?;
            let doctype = NodeData::Doctype { name, ids: Box::new([c.string(1)?, c.string(2)?]) };
            let document = node_of(&c.this::<Implementation>()?.borrow().data().0.clone().into());
            let node = c.dom_mut().create(document.unwrap_or(c.document()), doctype);
            c.ret(node)
        }),
    ]],
);

/// <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#the-domparser-interface>
pub(crate) static DOM_PARSER: Interface = Interface::new(
    "DOMParser",
    &[&[method("parseFromString", 2, |c| {
        let markup = c.string(0)?;
        let given = c.string(1)?;
        let document = match [Dom::HTML, Dom::XHTML, Dom::XML, Dom::SVG, "text/xml"]
            .into_iter()
            .find(|it| *it == given)
        {
            Some(Dom::HTML) => parse_html(&c.agent.dom, &markup, ShadowTemplates::Keep),
            Some(content_type) => parse_xml(&c.agent.dom, &markup, content_type),
            None => return Err(c.error(&format!("'{given}' is not a type that can be parsed"))),
        };
        let window = c.this::<Parser>()?.borrow().data().0.clone();
        let own = node_of(&window.into()).unwrap_or(c.document());
        let url = c.in_realm_of(own, |it| it.realm.url());
        c.keep_on(document, "URL", JsString::from(url.as_str()).into());
        c.react_to_mutations();
        c.ret(document)
    })]],
)
.constructor(0, |c| {
    let document = c.document();
    let parser = Parser(c.wrap(document));
    c.construct(parser).map(Into::into)
});

/// Holds the document of its window.
#[derive(Trace, Finalize, JsData)]
struct Parser(JsObject);

/// That of a document which `DOMParser` has made.
pub(crate) fn parsed_url(scope: &Scope, document: NodeId) -> Option<Url> {
    let url = scope.kept_on(document, "URL")?;
    Url::parse(&url.as_string()?.to_std_string_lossy()).ok()
}

pub(crate) static XML_SERIALIZER: Interface = Interface::new(
    "XMLSerializer",
    &[&[method("serializeToString", 1, |c| {
        let markup = c.dom().outer_xml(c.node_arg(0)?);
        c.ret(markup)
    })]],
)
.constructor(0, |c| c.construct(OrdinaryObject).map(Into::into));
