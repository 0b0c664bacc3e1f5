//! <https://w3c.github.io/DOM-Parsing/#xml-serialization>

use html5ever::{Namespace, ns};

use crate::{Dom, Element, NodeData, NodeId, qualified_name};

const VOID_ELEMENTS: &str = "area base br col embed hr img input link meta source track wbr";

/// Each prefix with its namespace, outermost first. The default namespace has the empty prefix.
type Declared<'a> = Vec<(&'a str, Namespace)>;

enum Visit {
    Open(NodeId),
    /// With the number of declarations from before the element.
    Close(String, usize),
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", escape(value).replace('"', "&quot;").replace('\n', "&#10;"))
}

/// With the declarations that the element needs and does not have.
fn attributes<'a>(element: &'a Element, declared: &mut Declared<'a>) -> String {
    let mut text = String::new();
    let in_namespaces = element
        .attributes
        .iter()
        .map(|it| &it.name)
        .filter(|it| it.prefix.is_some() && !matches!(it.ns, ns!(xml) | ns!(xmlns)));
    for name in [&element.name].into_iter().chain(in_namespaces) {
        let prefix = name.prefix.as_deref().unwrap_or_default();
        if declared.iter().rfind(|it| it.0 == prefix).map_or(&ns!(), |it| &it.1) != &name.ns {
            declared.push((prefix, name.ns.clone()));
            let declaration =
                if prefix.is_empty() { "xmlns".into() } else { format!("xmlns:{prefix}") };
            if element.attribute_by_name(&declaration).is_none() {
                text += &attribute(&declaration, &name.ns);
            }
        }
    }
    element
        .attributes
        .iter()
        .fold(text, |text, it| text + &attribute(&qualified_name(&it.name), &it.value))
}

impl Dom {
    pub fn outer_xml(&self, root: NodeId) -> String {
        let (mut xml, mut declared, mut stack) =
            (String::new(), Declared::new(), vec![Visit::Open(root)]);
        while let Some(visit) = stack.pop() {
            let node = match visit {
                Visit::Open(node) => node,
                Visit::Close(tag, count) => {
                    xml += &tag;
                    declared.truncate(count);
                    continue;
                }
            };
            let children: Vec<_> = self.children(self.markup_parent(node)).collect();
            xml += &match &self[node].data {
                NodeData::Element(element) => {
                    let name = qualified_name(&element.name);
                    let (end, end_tag) = match children.is_empty() {
                        true if element.is_one_of(VOID_ELEMENTS) => (" />", String::new()),
                        true if !element.is_html() => ("/>", String::new()),
                        _ => (">", format!("</{name}>")),
                    };
                    stack.push(Visit::Close(end_tag, declared.len()));
                    format!("<{name}{}{end}", attributes(element, &mut declared))
                }
                NodeData::Text(text) if self[node].is_cdata => format!("<![CDATA[{text}]]>"),
                NodeData::Text(text) => escape(text),
                NodeData::Comment(text) => format!("<!--{text}-->"),
                NodeData::Doctype { name, .. } => format!("<!DOCTYPE {name}>"),
                NodeData::ProcessingInstruction { target, data } => format!("<?{target} {data}?>"),
                NodeData::Document { .. } | NodeData::Fragment { .. } | NodeData::Attr { .. } => {
                    String::new()
                }
            };
            stack.extend(children.into_iter().rev().map(Visit::Open));
        }
        xml
    }
}
