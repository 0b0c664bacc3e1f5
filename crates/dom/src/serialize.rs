//! <https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments>

use std::io;

use html5ever::serialize::{HtmlSerializer, SerializeOpts, Serializer, TraversalScope};
use html5ever::{QualName, local_name, ns};

use crate::{Dom, Element, NodeData, NodeId, ShadowRoot, ShadowRootInit};

enum Visit {
    Open(NodeId),
    OpenShadowRoot(ShadowRoot),
    Close(QualName),
}

/// Says which shadow roots are written, as templates.
type Includes<'a> = &'a dyn Fn(&ShadowRoot) -> bool;

impl Dom {
    pub fn inner_html(&self, node: NodeId) -> String {
        self.html_with_shadow_roots(node, &|_| false)
    }

    /// <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html#dom-element-gethtml>
    pub fn html_with_shadow_roots(&self, node: NodeId, includes: Includes) -> String {
        let parent = self.element(node).map(|element| element.name.clone());
        let contents = self.opening_of_children(node, includes);
        self.serialize(contents, TraversalScope::ChildrenOnly(parent), includes)
    }

    pub fn outer_html(&self, node: NodeId) -> String {
        self.serialize(vec![Visit::Open(node)], TraversalScope::IncludeNode, &|_| false)
    }

    /// Where a node's markup children live: for a template, in its contents.
    pub fn markup_parent(&self, node: NodeId) -> NodeId {
        self.element(node).and_then(|element| element.template_contents).unwrap_or(node)
    }

    /// Last first, ready to be popped.
    fn opening_of_children(&self, node: NodeId, includes: Includes) -> Vec<Visit> {
        let last = self[self.markup_parent(node)].last_child;
        let children = std::iter::successors(last, |&it| self[it].previous_sibling);
        let shadow = self.element(node).and_then(|element| element.shadow_root).filter(includes);
        children.map(Visit::Open).chain(shadow.map(Visit::OpenShadowRoot)).collect()
    }

    fn serialize(
        &self,
        stack: Vec<Visit>,
        traversal_scope: TraversalScope,
        includes: Includes,
    ) -> String {
        let options = SerializeOpts { traversal_scope, ..SerializeOpts::default() };
        let mut serializer = HtmlSerializer::new(Vec::new(), options);
        self.write(stack, &mut serializer, includes).expect("writing to memory succeeds");
        String::from_utf8_lossy(&serializer.writer).into_owned()
    }

    fn write(
        &self,
        mut stack: Vec<Visit>,
        out: &mut impl Serializer,
        includes: Includes,
    ) -> io::Result<()> {
        while let Some(visit) = stack.pop() {
            let node = match visit {
                Visit::Open(node) => node,
                Visit::OpenShadowRoot(shadow) => {
                    let name = QualName::new(None, ns!(html), local_name!("template"));
                    let attributes = template_attributes(shadow.init);
                    out.start_elem(
                        name.clone(),
                        attributes.iter().map(|(name, value)| (name, *value)),
                    )?;
                    stack.push(Visit::Close(name));
                    shadow.root
                }
                Visit::Close(name) => {
                    out.end_elem(name)?;
                    continue;
                }
            };
            match &self[node].data {
                NodeData::Element(element) => {
                    let attributes = element.attributes.iter().map(|it| (&it.name, &*it.value));
                    let implied = implied_is_attribute(element);
                    let implied = implied.iter().map(|(name, value)| (name, *value));
                    out.start_elem(element.name.clone(), implied.chain(attributes))?;
                    stack.push(Visit::Close(element.name.clone()));
                }
                NodeData::Text(text) => out.write_text(text)?,
                NodeData::Comment(text) => out.write_comment(text)?,
                NodeData::Doctype { name, .. } => out.write_doctype(name)?,
                NodeData::ProcessingInstruction { target, data } => {
                    out.write_processing_instruction(target, data)?;
                }
                NodeData::Document { .. } | NodeData::Fragment { .. } | NodeData::Attr { .. } => {}
            }
            stack.extend(self.opening_of_children(node, includes));
        }
        Ok(())
    }
}

fn implied_is_attribute(element: &Element) -> Option<(QualName, &str)> {
    let is_value = element.is_value.as_deref().filter(|_| !element.has("is"))?;
    Some((QualName::new(None, ns!(), "is".into()), is_value))
}

fn template_attributes(init: ShadowRootInit) -> Vec<(QualName, &'static str)> {
    let attributes = [
        ("shadowrootmode", Some(if init.is_open { "open" } else { "closed" })),
        ("shadowrootdelegatesfocus", init.delegates_focus.then_some("")),
        ("shadowrootserializable", init.is_serializable.then_some("")),
        ("shadowrootslotassignment", init.is_manual.then_some("manual")),
        ("shadowrootclonable", init.is_clonable.then_some("")),
    ];
    let present = attributes.into_iter().filter_map(|(name, value)| Some((name, value?)));
    present.map(|(name, value)| (QualName::new(None, ns!(), name.into()), value)).collect()
}
