//! What the markup says about which elements can have the focus. Style has its say in the host.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#focusable-area>

use crate::{Dom, NodeId};

/// <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#rules-for-parsing-integers>
fn parse_integer(text: &str) -> Option<i32> {
    let text = text.trim_ascii_start();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = unsigned.trim_start_matches(|it: char| it.is_ascii_digit());
    text[..text.len() - rest.len()].parse().ok()
}

impl Dom {
    /// <https://html.spec.whatwg.org/multipage/interaction.html#tabindex-value>
    pub fn tabindex_value(&self, node: NodeId) -> Option<i32> {
        parse_integer(self.attribute(node, "tabindex")?)
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#dom-tabindex>
    pub fn tab_index(&self, node: NodeId) -> i32 {
        let tags = "area audio button frame iframe input object select textarea video";
        let is_listed = self.is_one_of(node, tags) || self.is_anchor(node) || self.is_summary(node);
        self.tabindex_value(node).unwrap_or(if is_listed { 0 } else { -1 })
    }

    /// Whether the element could have the focus if it were shown.
    pub fn supports_focus(&self, node: NodeId) -> bool {
        if self.is_disabled_control(node) || self.delegates_focus(node) {
            return false;
        }
        self.tabindex_value(node).is_some()
            || self.is_one_of(node, "button dialog frame iframe input object select textarea")
            || (self.is_one_of(node, "audio video") && self.has_attribute(node, "controls"))
            || self.is_summary(node)
            || (self.is_link(node) && !self.is_editable_content(node))
            || self.is_editing_host(node)
    }

    pub fn delegates_focus(&self, host: NodeId) -> bool {
        self.element(host).and_then(|it| it.shadow_root).is_some_and(|it| it.init.delegates_focus)
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#inert>
    pub fn is_inert(&self, node: NodeId) -> bool {
        let modal = self.modal_dialogs(self[node].document).last();
        let says_inert = |it| self.element(it).is_some_and(|it| it.is_html() && it.has("inert"));
        let nearest = self.composed_ancestors(node).find(|&it| says_inert(it) || Some(it) == modal);
        nearest.map_or(modal.is_some(), says_inert)
    }

    /// An `<a>` of HTML or of SVG.
    fn is_anchor(&self, node: NodeId) -> bool {
        self.element(node).is_some_and(|it| &*it.name.local == "a")
    }

    pub fn is_link(&self, node: NodeId) -> bool {
        let mut attributes = self.element(node).into_iter().flat_map(|it| &it.attributes);
        (self.is_anchor(node) || self.is_one_of(node, "area"))
            && attributes.any(|it| &*it.name.local == "href")
    }

    /// <https://html.spec.whatwg.org/multipage/interactive-elements.html#summary-for-its-parent-details>
    fn is_summary(&self, node: NodeId) -> bool {
        let is_first = |parent| {
            self.is_one_of(parent, "details")
                && self.children(parent).find(|&it| self.is_one_of(it, "summary")) == Some(node)
        };
        self.is_one_of(node, "summary") && self[node].parent.is_some_and(is_first)
    }

    pub fn is_editable_content(&self, node: NodeId) -> bool {
        self.editing_host(node).is_some()
    }

    /// <https://w3c.github.io/editing/docs/execCommand/#editing-host-of>
    pub fn editing_host(&self, node: NodeId) -> Option<NodeId> {
        let mut host = None;
        for around in self.inclusive_ancestors(node) {
            let element = self.element(around).filter(|it| it.is_html());
            match element
                .and_then(|it| it.attribute("contenteditable"))
                .map(str::to_ascii_lowercase)
                .as_deref()
            {
                Some("" | "true" | "plaintext-only") => host = Some(around),
                Some("false") => return host,
                _ => {}
            }
        }
        let is_all_editable = self.page_of(node).is_in_design_mode && self[node].connected;
        is_all_editable.then(|| self.body(self[node].document)).flatten().or(host)
    }

    /// Takes an editing host.
    pub fn takes_typing(&self, host: NodeId) -> bool {
        let focused = self.focused(self[host].document);
        focused.map_or(self.page_of(host).is_in_design_mode, |it| self.contains(host, it))
    }

    pub fn is_editing_host(&self, node: NodeId) -> bool {
        self.has_attribute(node, "contenteditable") && self.editing_host(node) == Some(node)
    }
}
