//! Focus, and the other states that pseudo-classes test.
//!
//! <https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes>

use html5ever::local_name;

use crate::{Dom, NodeId};

/// The pseudo-classes that [`Dom::has_state`] answers.
pub const STATES: [&str; 19] = [
    "checked",
    "default",
    "defined",
    "disabled",
    "enabled",
    "focus",
    "focus-visible",
    "focus-within",
    "indeterminate",
    "invalid",
    "modal",
    "open",
    "optional",
    "placeholder-shown",
    "read-only",
    "read-write",
    "required",
    "target",
    "valid",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Focus {
    pub element: NodeId,
    /// Whether it is drawn: the keyboard brought it, or the element takes typing.
    pub is_visible: bool,
}

impl Dom {
    /// Whether the element is a form control that takes no clicks.
    pub fn is_disabled_control(&self, node: NodeId) -> bool {
        self.disabled_state(node) == Some(true) && !self.is(node, &local_name!("fieldset"))
    }

    /// `None` for an element that cannot be disabled.
    ///
    /// <https://html.spec.whatwg.org/multipage/semantics-other.html#concept-element-disabled>
    pub fn disabled_state(&self, node: NodeId) -> Option<bool> {
        let element = self.element(node).filter(|element| element.is_html())?;
        let group = match &*element.name.local {
            "button" | "fieldset" | "input" | "select" | "textarea" => local_name!("fieldset"),
            "optgroup" | "option" => local_name!("optgroup"),
            _ => return None,
        };
        let disables = |child: NodeId| {
            self[child].parent.is_some_and(|parent| {
                let first_legend =
                    || self.children(parent).find(|&it| self.is(it, &local_name!("legend")));
                self.is(parent, &group)
                    && self.attribute(parent, "disabled").is_some()
                    && first_legend() != Some(child)
            })
        };
        Some(
            element.attribute("disabled").is_some() || self.inclusive_ancestors(node).any(disables),
        )
    }

    pub fn has_state(&self, node: NodeId, state: &str) -> bool {
        let Some(element) = self.element(node) else { return false };
        let is_field = || element.is_one_of("input select textarea");
        let focus = self.page_of(node).focus;
        let mut holders =
            focus.iter().flat_map(|focus| self.shadow_including_ancestors(focus.element));
        match state {
            "checked" => {
                self.is_checked(node) && (self.is_checkable(node) || element.is_one_of("option"))
            }
            "default" => {
                element.is_one_of("input option")
                    && (element.has("checked") || element.has("selected"))
            }
            "defined" => element.is_custom || !element.may_be_custom(),
            "disabled" => self.disabled_state(node) == Some(true),
            "enabled" => self.disabled_state(node) == Some(false),
            "focus" => focus.is_some_and(|focus| self.retarget(focus.element, Some(node)) == node),
            "focus-visible" => focus == Some(Focus { element: node, is_visible: true }),
            "focus-within" => holders.any(|it| it == node),
            "indeterminate" => {
                self.control(node).indeterminate
                    || (element.is_one_of("progress") && !element.has("value"))
            }
            "invalid" => self.is_valid(node) == Some(false),
            "modal" => {
                element.is_one_of("dialog")
                    && self.has_state(node, "open")
                    && self.control(node).is_open
            }
            "open" => {
                self.control(node).is_open && element.is_one_of("select")
                    || (element.is_one_of("details dialog") && element.has("open"))
            }
            "optional" => is_field() && !element.has("required"),
            "placeholder-shown" => {
                self.is_text_field(node)
                    && element.has("placeholder")
                    && self.value(node).is_empty()
            }
            "read-only" => !self.is_editable(node),
            "read-write" => self.is_editable(node),
            "required" => is_field() && element.has("required"),
            "target" => self.page_of(node).target == Some(node),
            "valid" => self.is_valid(node) == Some(true),
            _ => false,
        }
    }

    /// Those that are showing, the topmost last.
    ///
    /// <https://drafts.csswg.org/css-position-4/#top-layer>
    pub fn modal_dialogs(&self, document: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let is_showing = |&it: &NodeId| self.is_in_page(it) && self.has_state(it, "modal");
        self.page(document).top_layer.iter().copied().filter(is_showing)
    }

    pub fn add_to_top_layer(&mut self, dialog: NodeId) {
        let document = self[dialog].document;
        self.page_mut(document).top_layer =
            self.modal_dialogs(document).filter(|&it| it != dialog).chain([dialog]).collect();
    }

    pub fn focused(&self, document: NodeId) -> Option<NodeId> {
        self.page(document).focus.map(|focus| focus.element)
    }

    pub fn set_focus(&mut self, document: NodeId, focus: Option<Focus>) {
        let ends = [std::mem::replace(&mut self.page_mut(document).focus, focus), focus]
            .into_iter()
            .flatten();
        let holders: Vec<_> =
            ends.flat_map(|it| self.shadow_including_ancestors(it.element)).collect();
        holders.into_iter().for_each(|node| self.touch_state(node));
    }

    pub fn set_target(&mut self, document: NodeId, target: Option<NodeId>) {
        let old = std::mem::replace(&mut self.page_mut(document).target, target);
        old.into_iter().chain(target).for_each(|node| self.touch_state(node));
    }

    /// `None` if the element cannot have the focus, whatever its style.
    ///
    /// <https://html.spec.whatwg.org/multipage/interaction.html#focusable-area>
    pub fn tab_index(&self, node: NodeId) -> Option<i32> {
        let element = self.element(node).filter(|_| self.disabled_state(node) != Some(true))?;
        let by_nature = element.is_one_of("button select summary textarea")
            || (element.is_one_of("a area") && element.has("href"))
            || (element.is_one_of("input") && self.input_type(node) != "hidden");
        element
            .attribute("tabindex")
            .and_then(|it| it.trim().parse().ok())
            .or(by_nature.then_some(0))
    }

    /// Where Tab stops, in order.
    pub fn tab_order(&self, document: NodeId) -> Vec<NodeId> {
        let stop = |node| {
            // A group of radio buttons is one stop: the checked one, if there is one.
            let is_passed = !self.is_checked(node)
                && self.radio_group(node).iter().any(|&it| self.is_checked(it));
            Some((self.tab_index(node).filter(|index| *index >= 0 && !is_passed)?, node))
        };
        let mut stops: Vec<_> =
            self.flat_descendants(document).into_iter().filter_map(stop).collect();
        stops.sort_by_key(|&(index, _)| (index == 0, index));
        stops.into_iter().map(|(_, node)| node).collect()
    }
}
