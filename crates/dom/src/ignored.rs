//! Markup that does something in a browser and nothing here, so that the host can say so.

use html5ever::{local_name, ns};

use crate::{Attribute, Dom, Element, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignored {
    Command,
    ContentEditable,
    DragAndDrop,
    FileInput,
    Frame,
    Media,
    Popover,
}

fn ignored_tag(element: &Element) -> Option<Ignored> {
    match (&element.name.ns, &*element.name.local) {
        (&ns!(html), "embed" | "frame" | "object") => Some(Ignored::Frame),
        (&ns!(html), "audio" | "video") => Some(Ignored::Media),
        _ => None,
    }
}

fn ignored_attribute(element: &Element, attribute: &Attribute) -> Option<Ignored> {
    let says = |word| attribute.value.eq_ignore_ascii_case(word);
    let (ignored, applies) = match &*attribute.name.local {
        "commandfor" => (Ignored::Command, element.is(&local_name!("button"))),
        "contenteditable" => {
            (Ignored::ContentEditable, says("") || says("true") || says("plaintext-only"))
        }
        "draggable" => (Ignored::DragAndDrop, says("true")),
        "popover" => (Ignored::Popover, true),
        "type" => (Ignored::FileInput, element.is(&local_name!("input")) && says("file")),
        _ => return None,
    };
    (applies && element.is_html()).then_some(ignored)
}

impl Dom {
    /// Called when a node enters the page, or an attribute of it changes.
    pub(crate) fn note_ignored(&mut self, node: NodeId) {
        let Some(element) = self.element(node).filter(|_| self.is_in_page(node)) else { return };
        let attributes = element.attributes.iter().filter_map(|it| ignored_attribute(element, it));
        for found in Vec::from_iter(ignored_tag(element).into_iter().chain(attributes)) {
            if !self.ignored.contains(&found) {
                self.ignored.push(found);
            }
        }
    }

    /// The kinds that the page has met since the last call.
    pub fn take_ignored(&mut self) -> Vec<Ignored> {
        std::mem::take(&mut self.ignored)
    }
}
