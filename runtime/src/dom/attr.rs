//! Attributes: by name, by namespace, as `Attr` nodes and as a `NamedNodeMap`.

use boa_engine::{JsResult, JsValue};
use jsloop_dom::{
    Dom, DomError, NameKind, NodeId, QualName, ns, qualified_name, validate_and_extract,
    validate_local_name,
};

use super::node::{NODE, node_name};
use crate::agent::Scope;
use crate::realm::webidl::{
    Call, Interface, LegacyObject, Member, Outcome, ToJs, attribute, getter, iterate_like_an_array,
    method,
};

/// Of both `Element` and `Attr`.
pub(crate) const NAME_PARTS: &[Member] = &[
    getter("namespaceURI", |c| {
        name_part(c, |name| (name.ns != ns!()).then(|| name.ns.to_string()))
    }),
    getter("prefix", |c| name_part(c, |name| name.prefix.as_ref().map(ToString::to_string))),
    getter("localName", |c| name_part(c, |name| Some(name.local.to_string()))),
];

pub(crate) const ELEMENT_ATTRIBUTES: &[Member] = &[
    getter("attributes", |c| {
        let map = AttributeMap(c.node()?);
        c.same_object(|c| c.create_legacy(&NAMED_NODE_MAP, map).map(Into::into))
    }),
    method("hasAttributes", 0, |c| c.read_element(|element| !element.attributes.is_empty())),
    method("getAttributeNames", 0, |c| c.read(names)),
    method("getAttribute", 1, |c| with_found(c, value_of)),
    method("getAttributeNS", 2, |c| with_found(c, value_of)),
    method("hasAttribute", 1, |c| with_found(c, |_, _, found| found.is_some())),
    method("hasAttributeNS", 2, |c| with_found(c, |_, _, found| found.is_some())),
    method("removeAttribute", 1, |c| with_found(c, remove)),
    method("removeAttributeNS", 2, |c| with_found(c, remove)),
    method("getAttributeNode", 1, |c| with_found(c, node_for)),
    method("getAttributeNodeNS", 2, |c| with_found(c, node_for)),
    method("setAttribute", 2, |c| {
        let (name, value) = (c.string(0)?, c.string(1)?);
        c.write(|dom, element| {
            name_for_setting(dom, element, &name)
                .map(|it| dom.change_attribute(element, it, Some(value)))
        })
    }),
    method("setAttributeNS", 3, |c| {
        let (namespace, name, value) = (c.nullable_string(0)?, c.string(1)?, c.string(2)?);
        let name = validate_and_extract(&namespace, &name, NameKind::Attribute);
        c.write(|dom, element| name.map(|name| dom.change_attribute(element, name, Some(value))))
    }),
    method("toggleAttribute", 1, |c| {
        let (name, force) = (c.string(0)?, c.has(1).then(|| c.boolean(1)));
        c.write(|dom, element| {
            let name = name_for_setting(dom, element, &name)?;
            let present = value_of(dom, element, Some(name.clone())).is_some();
            let wanted = force.unwrap_or(!present);
            if wanted != present {
                dom.change_attribute(element, name, wanted.then(String::new));
            }
            Ok::<_, DomError>(wanted)
        })
    }),
    method("setAttributeNode", 1, set_node),
    method("setAttributeNodeNS", 1, set_node),
    method("removeAttributeNode", 1, |c| {
        let attr = attr_arg(c)?;
        c.write(|dom, element| {
            let owned = dom.attr(attr).filter(|_| dom.attr_owner(attr) == Some(element));
            let name = owned.map(|attribute| attribute.name.clone());
            take_node(dom, element, name)
        })
    }),
];

/// <https://dom.spec.whatwg.org/#interface-attr>
pub(crate) static ATTR: Interface = Interface::new(
    "Attr",
    &[
        NAME_PARTS,
        &[
            getter("name", |c| c.read(node_name)),
            getter("ownerElement", |c| c.read(Dom::attr_owner)),
            getter("specified", |c| c.read(|_, _| true)),
            attribute(
                "value",
                |c| c.read(Dom::text_content),
                |c| {
                    let value = c.string(0)?;
                    c.write(|dom, node| dom.set_attr_value(node, value))
                },
            ),
        ],
    ],
)
.extends(&NODE);

/// <https://dom.spec.whatwg.org/#interface-namednodemap>
pub(crate) static NAMED_NODE_MAP: Interface = Interface::new(
    "NamedNodeMap",
    &[&[
        getter("length", |c| c.legacy_length::<AttributeMap>()),
        method("item", 1, |c| c.legacy_item::<AttributeMap>()),
        method("getNamedItem", 1, |c| with_found(c, node_for)),
        method("getNamedItemNS", 2, |c| with_found(c, node_for)),
        method("setNamedItem", 1, set_node),
        method("setNamedItemNS", 1, set_node),
        method("removeNamedItem", 1, |c| with_found(c, take_node)),
        method("removeNamedItemNS", 2, |c| with_found(c, take_node)),
    ]],
)
.finish(|scope, prototype| iterate_like_an_array(scope, prototype, &[]));

struct AttributeMap(NodeId);

impl LegacyObject for AttributeMap {
    fn nodes(&self) -> &[NodeId] {
        std::slice::from_ref(&self.0)
    }

    fn length(&self, scope: &Scope) -> usize {
        scope.dom().element(self.0).map_or(0, |element| element.attributes.len())
    }

    fn item(&self, scope: &mut Scope, index: usize) -> Option<JsValue> {
        let name = scope.dom().element(self.0)?.attributes.get(index)?.name.clone();
        let node = scope.dom_mut().attr_node(self.0, &name)?;
        Some(scope.wrap(node).into())
    }

    fn names(&self, scope: &Scope) -> Vec<String> {
        names(&scope.dom(), self.0)
    }

    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        let index = self.names(scope).iter().position(|it| it == name)?;
        self.item(scope, index)
    }
}

fn name_part(c: &mut Call, part: fn(&QualName) -> Option<String>) -> Outcome {
    c.read(|dom, node| {
        part(dom.element(node).map(|it| &it.name).or(dom.attr(node).map(|it| &it.name))?)
    })
}

fn names(dom: &Dom, element: NodeId) -> Vec<String> {
    let attributes = dom.element(element).into_iter().flat_map(|element| &element.attributes);
    attributes.map(|attribute| qualified_name(&attribute.name).into_owned()).collect()
}

/// `this`, or the element whose map it is.
fn owner(c: &mut Call) -> JsResult<NodeId> {
    if c.interface.inherits(&NAMED_NODE_MAP) { Ok(c.legacy::<AttributeMap>()?.0) } else { c.node() }
}

/// Looks up the attribute that the arguments name: by namespace if the method's name ends in NS.
fn with_found<T: ToJs>(
    c: &mut Call,
    steps: fn(&mut Dom, NodeId, Option<QualName>) -> T,
) -> Outcome {
    let element = owner(c)?;
    let found = if c.member.ends_with("NS") {
        let name = QualName::new(None, c.nullable_string(0)?.into(), c.string(1)?.into());
        c.dom().element(element).and_then(|it| Some(it.attribute_by_namespace(&name)?.name.clone()))
    } else {
        let name = c.string(0)?;
        c.dom().element(element).and_then(|it| Some(it.attribute_by_name(&name)?.name.clone()))
    };
    let result = c.mutate(|dom| steps(dom, element, found));
    c.ret(result)
}

fn value_of(dom: &mut Dom, element: NodeId, name: Option<QualName>) -> Option<String> {
    Some(dom.element(element)?.attribute_by_namespace(&name?)?.value.clone())
}

fn node_for(dom: &mut Dom, element: NodeId, name: Option<QualName>) -> Option<NodeId> {
    dom.attr_node(element, &name?)
}

fn remove(dom: &mut Dom, element: NodeId, name: Option<QualName>) {
    if let Some(name) = name {
        dom.change_attribute(element, name, None);
    }
}

fn take_node(dom: &mut Dom, element: NodeId, name: Option<QualName>) -> Result<NodeId, DomError> {
    let node = node_for(dom, element, name.clone());
    remove(dom, element, name);
    node.ok_or_else(|| DomError::new("NotFoundError", "The element has no such attribute."))
}

/// The name of the attribute that has this qualified name, or else of a new one.
fn name_for_setting(dom: &Dom, element: NodeId, name: &str) -> Result<QualName, DomError> {
    validate_local_name(name, NameKind::Attribute)?;
    let element = dom.element(element);
    Ok(match element.and_then(|element| element.attribute_by_name(name)) {
        Some(existing) => existing.name.clone(),
        None => {
            QualName::new(None, ns!(), element.map_or(name.into(), |it| it.fold_case(name)).into())
        }
    })
}

fn attr_arg(c: &Call) -> JsResult<NodeId> {
    let node = c.node_arg(0).ok().filter(|&node| c.dom().attr(node).is_some());
    node.ok_or_else(|| c.wrong_argument(0, "Attr"))
}

fn set_node(c: &mut Call) -> Outcome {
    let (element, attr) = (owner(c)?, attr_arg(c)?);
    let old = c.mutate(|dom| dom.set_attr_node(element, attr));
    c.ret(old)
}
