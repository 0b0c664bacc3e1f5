//! <https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments>

use std::io;

use html5ever::serialize::{HtmlSerializer, SerializeOpts, Serializer, TraversalScope};

use crate::{Dom, NodeData, NodeId};

enum Visit {
    Open(NodeId),
    Close(html5ever::QualName),
}

impl Dom {
    pub fn inner_html(&self, node: NodeId) -> String {
        let parent = self.element(node).map(|element| element.name.clone());
        self.serialize(self.opening_of_children(node), TraversalScope::ChildrenOnly(parent))
    }

    pub fn outer_html(&self, node: NodeId) -> String {
        self.serialize(vec![Visit::Open(node)], TraversalScope::IncludeNode)
    }

    /// Where a node's markup children live: for a template, in its contents.
    pub fn markup_parent(&self, node: NodeId) -> NodeId {
        self.element(node).and_then(|element| element.template_contents).unwrap_or(node)
    }

    /// Last first, ready to be popped.
    fn opening_of_children(&self, node: NodeId) -> Vec<Visit> {
        let last = self[self.markup_parent(node)].last_child;
        std::iter::successors(last, |&it| self[it].previous_sibling).map(Visit::Open).collect()
    }

    fn serialize(&self, stack: Vec<Visit>, traversal_scope: TraversalScope) -> String {
        let options = SerializeOpts { traversal_scope, ..SerializeOpts::default() };
        let mut serializer = HtmlSerializer::new(Vec::new(), options);
        self.write(stack, &mut serializer).expect("writing to memory succeeds");
        String::from_utf8_lossy(&serializer.writer).into_owned()
    }

    fn write(&self, mut stack: Vec<Visit>, out: &mut impl Serializer) -> io::Result<()> {
        while let Some(visit) = stack.pop() {
            let node = match visit {
                Visit::Open(node) => node,
                Visit::Close(name) => {
                    out.end_elem(name)?;
                    continue;
                }
            };
            match &self[node].data {
                NodeData::Element(element) => {
                    let attributes = element.attributes.iter().map(|it| (&it.name, &*it.value));
                    out.start_elem(element.name.clone(), attributes)?;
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
            stack.extend(self.opening_of_children(node));
        }
        Ok(())
    }
}
