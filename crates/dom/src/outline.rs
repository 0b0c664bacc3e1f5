//! A tree as lines of text, so that the difference between two is a short diff.

use std::fmt::Write;

use crate::{Dom, Element, NodeData, NodeId};

/// Deeper lines are indented no further, so that the text grows only as the tree does.
const DEEPEST_INDENT: usize = 64;

impl Dom {
    /// A line for each element and text, with shadow trees and with what the fields hold.
    pub fn outline(&self, root: NodeId) -> String {
        let (mut text, mut stack) = (String::new(), vec![(root, 0)]);
        while let Some((node, depth)) = stack.pop() {
            let line = match &self[node].data {
                NodeData::Element(element) => Some(self.outline_of_element(node, element)),
                NodeData::Text(data) => {
                    Some(data).filter(|it| !it.trim().is_empty()).map(|it| format!("{it:?}"))
                }
                NodeData::Fragment { .. } => Some("#shadow-root".into()),
                _ => None,
            };
            if let Some(line) = &line {
                let _ = writeln!(text, "{:1$}{line}", "", depth.min(DEEPEST_INDENT));
            }
            let inner: Vec<_> =
                self.shadow_root(node).into_iter().chain(self.children(node)).collect();
            stack.extend(
                inner.into_iter().rev().map(|it| (it, depth + usize::from(line.is_some()))),
            );
        }
        text
    }

    /// The order of attributes, classes and style declarations is left out.
    fn outline_of_element(&self, node: NodeId, element: &Element) -> String {
        let written = element.attributes.iter().map(|it| {
            let sorted = |separator: char| {
                let mut parts: Vec<_> =
                    it.value.split(separator).map(str::trim).filter(|it| !it.is_empty()).collect();
                parts.sort_unstable();
                parts
            };
            match &*it.name.local {
                "class" => format!(" class={:?}", sorted(' ').join(" ")),
                "style" => format!(" style={:?}", sorted(';').join("; ")),
                name => format!(" {name}={:?}", &*it.value),
            }
        });
        let mut attributes: Vec<_> = written.collect();
        attributes.sort_unstable();
        let state = match &*element.name.local {
            "input" if self.is_checkable(node) => format!(" checked: {}", self.is_checked(node)),
            "input" | "textarea" => format!(" value: {:?}", self.value(node)),
            "select" => {
                let chosen = self.selected_options(node).into_iter().map(|it| self.option_text(it));
                format!(" selected: {:?}", chosen.collect::<Vec<_>>())
            }
            _ => String::new(),
        };
        format!("<{}{}>{state}", element.name.local, attributes.concat())
    }
}
