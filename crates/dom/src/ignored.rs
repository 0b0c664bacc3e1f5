//! Markup that does something in a browser and nothing here, so that the host can say so.

use crate::{Dom, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignored {
    Frame,
    Media,
}

impl Dom {
    /// Called when a node enters the page.
    pub(crate) fn note_ignored(&mut self, node: NodeId) {
        let found = match self.element(node).filter(|it| it.is_html()).map(|it| &*it.name.local) {
            Some("embed" | "frame" | "object") => Ignored::Frame,
            Some("audio" | "video") => Ignored::Media,
            _ => return,
        };
        if self.is_in_page(node) && !self.ignored.contains(&found) {
            self.ignored.push(found);
        }
    }

    /// The kinds that the page has met since the last call.
    pub fn take_ignored(&mut self) -> Vec<Ignored> {
        std::mem::take(&mut self.ignored)
    }
}
