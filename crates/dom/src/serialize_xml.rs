//! <https://w3c.github.io/DOM-Parsing/#xml-serialization>

use html5ever::ns;

use crate::{Attribute, Dom, Element, NodeData, NodeId};

const VOID_ELEMENTS: &str = "area base basefont bgsound br col embed frame hr img input keygen link \
    meta param source track wbr";

enum Visit {
    Open(NodeId),
    /// With the number of declarations from before the element.
    Close(String, usize),
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn attribute(prefix: &str, name: &str, value: &str) -> String {
    let value = escape(value).replace('"', "&quot;").replace('\t', "&#9;");
    format!(" {}=\"{}\"", joined(prefix, name), value.replace('\n', "&#10;").replace('\r', "&#13;"))
}

pub(crate) fn declaration(prefix: &str, namespace: &str) -> String {
    match prefix {
        "" => attribute("", "xmlns", namespace),
        _ => attribute("xmlns", prefix, namespace),
    }
}

fn joined(prefix: &str, name: &str) -> String {
    if prefix.is_empty() { name.into() } else { format!("{prefix}:{name}") }
}

/// The prefix that the attribute declares, which is empty for the default namespace.
fn declared_by(Attribute { name, .. }: &Attribute) -> Option<&str> {
    match &*name.local {
        "xmlns" if name.prefix.is_none() && matches!(name.ns, ns!() | ns!(xmlns)) => Some(""),
        prefix => (name.ns == ns!(xmlns)).then_some(prefix),
    }
}

#[derive(Default)]
struct Prefixes {
    /// Each with its namespace, outermost first.
    declared: Vec<(String, String)>,
    generated: usize,
}

impl Prefixes {
    fn namespace_of(&self, prefix: &str) -> &str {
        self.declared.iter().rfind(|it| it.0 == prefix).map_or("", |it| &it.1)
    }

    /// <https://w3c.github.io/DOM-Parsing/#dfn-retrieving-a-preferred-prefix-string>
    fn existing(&self, preferred: &str, namespace: &str) -> Option<String> {
        let fits = |it: &&str| !it.is_empty() && self.namespace_of(it) == namespace;
        let others = self.declared.iter().rev().map(|it| &*it.0);
        let found = [preferred].into_iter().chain(others).find(fits);
        (*namespace == ns!(xml))
            .then_some("xml")
            .or(found.filter(|_| !namespace.is_empty()))
            .map(Into::into)
    }

    /// Makes up a prefix if the preferred one is empty or in use. Its declaration goes to the text.
    fn add(&mut self, preferred: &str, namespace: &str, text: &mut String) -> String {
        let mut prefix = preferred.to_owned();
        while prefix.is_empty() || !self.namespace_of(&prefix).is_empty() {
            self.generated += 1;
            prefix = format!("ns{}", self.generated);
        }
        *text += &declaration(&prefix, namespace);
        self.declared.push((prefix.clone(), namespace.into()));
        prefix
    }

    /// The element's name, and its attributes with the declarations that it needs.
    fn start_tag(&mut self, element: &Element) -> (String, String) {
        let (namespace, inherited) = (&*element.name.ns, self.namespace_of("").to_owned());
        let own = element.attributes.iter().filter_map(|it| Some((declared_by(it)?, &*it.value)));
        self.declared.extend(own.clone().map(|(prefix, value)| (prefix.into(), value.into())));

        let (mut text, wanted) =
            (String::new(), element.name.prefix.as_deref().unwrap_or_default());
        let is_default =
            wanted.is_empty() && (namespace == inherited || namespace == self.namespace_of(""));
        let prefix = match self.existing(wanted, namespace) {
            Some(prefix) if !is_default => prefix,
            _ if wanted.is_empty() => String::new(),
            _ if own.clone().any(|it| it.0 == wanted) => self.add("", namespace, &mut text),
            _ => {
                // It hides what the prefix means further out.
                self.declared.push((wanted.into(), String::new()));
                self.add(wanted, namespace, &mut text)
            }
        };
        let overrides_default = prefix.is_empty() && namespace != self.namespace_of("");
        if overrides_default {
            self.declared.push((String::new(), namespace.into()));
            text.extend((namespace != inherited).then(|| declaration("", namespace)));
        }

        for it in element.attributes.iter() {
            let (name, wanted) = (&it.name, it.name.prefix.as_deref().unwrap_or_default());
            let prefix = match declared_by(it) {
                Some("") if overrides_default => continue,
                Some("") => String::new(),
                Some(_) => "xmlns".into(),
                None if name.ns.is_empty() => String::new(),
                None => self.existing(wanted, &name.ns).unwrap_or_else(|| {
                    let usual =
                        if name.ns == ns!(xlink) && wanted.is_empty() { "xlink" } else { wanted };
                    self.add(usual, &name.ns, &mut text)
                }),
            };
            text += &attribute(&prefix, &name.local, &it.value);
        }
        (joined(&prefix, &element.name.local), text)
    }
}

fn doctype(name: &str, [public, system]: &[String; 2]) -> String {
    match (&**public, &**system) {
        ("", "") => format!("<!DOCTYPE {name}>"),
        ("", _) => format!("<!DOCTYPE {name} SYSTEM \"{system}\">"),
        (_, "") => format!("<!DOCTYPE {name} PUBLIC \"{public}\">"),
        _ => format!("<!DOCTYPE {name} PUBLIC \"{public}\" \"{system}\">"),
    }
}

impl Dom {
    pub fn inner_xml(&self, node: NodeId) -> String {
        self.children(self.markup_parent(node)).map(|child| self.outer_xml(child)).collect()
    }

    pub fn outer_xml(&self, root: NodeId) -> String {
        let (mut xml, mut prefixes, mut stack) =
            (String::new(), Prefixes::default(), vec![Visit::Open(root)]);
        while let Some(visit) = stack.pop() {
            let node = match visit {
                Visit::Open(node) => node,
                Visit::Close(tag, count) => {
                    xml += &tag;
                    prefixes.declared.truncate(count);
                    continue;
                }
            };
            let children: Vec<_> = self.children(self.markup_parent(node)).collect();
            xml += &match &self[node].data {
                NodeData::Element(element) => {
                    let count = prefixes.declared.len();
                    let (name, attributes) = prefixes.start_tag(element);
                    let (end, end_tag) = match children.is_empty() {
                        true if element.is_one_of(VOID_ELEMENTS) => (" />", String::new()),
                        true if !element.is_html() => ("/>", String::new()),
                        _ => (">", format!("</{name}>")),
                    };
                    stack.push(Visit::Close(end_tag, count));
                    format!("<{name}{attributes}{end}")
                }
                NodeData::Text(text) if self[node].is_cdata => format!("<![CDATA[{text}]]>"),
                NodeData::Text(text) => escape(text),
                NodeData::Comment(text) => format!("<!--{text}-->"),
                NodeData::Doctype { name, ids } => doctype(name, ids),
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
