//! Focus, and the other states that pseudo-classes test.
//!
//! <https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes>

use html5ever::local_name;

use crate::{Dom, NodeId};

/// The pseudo-classes that [`Dom::has_state`] answers.
pub const STATES: [&str; 22] = [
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
    "popover-open",
    "read-only",
    "read-write",
    "required",
    "target",
    "user-invalid",
    "user-valid",
    "valid",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Focus {
    pub element: NodeId,
    /// Whether it is drawn: the keyboard brought it, or the element takes typing.
    pub is_visible: bool,
}

/// What an element is in the top layer as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Raised {
    Modal,
    Popover,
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
            _ if self.is_custom_control(node) => local_name!("fieldset"),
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
        let mut holders = focus.iter().flat_map(|focus| self.composed_ancestors(focus.element));
        match state {
            "checked" => {
                self.is_checked(node) && (self.is_checkable(node) || element.is_one_of("option"))
            }
            "default" => {
                element.is_one_of("input option")
                    && (element.has("checked") || element.has("selected"))
            }
            "defined" => element.is_defined(),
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
            "modal" => self.page_of(node).top_layer.contains(&(node, Raised::Modal)),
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
            "popover-open" => self.is_showing_popover(node),
            "read-only" => !self.has_state(node, "read-write"),
            "read-write" if is_field() => self.is_editable(node),
            "read-write" => self.is_editable_content(node),
            "required" => is_field() && element.has("required"),
            "target" => self.page_of(node).target == Some(node),
            "user-invalid" => {
                self.control(node).has_user_validity && self.has_state(node, "invalid")
            }
            "user-valid" => self.control(node).has_user_validity && self.has_state(node, "valid"),
            "valid" => self.is_valid(node) == Some(true),
            _ => false,
        }
    }

    /// The topmost last.
    ///
    /// <https://drafts.csswg.org/css-position-4/#top-layer>
    pub fn top_layer(&self, document: NodeId) -> impl Iterator<Item = NodeId> {
        self.page(document).top_layer.iter().map(|it| it.0)
    }

    /// The topmost last. One whose `open` attribute was simply removed is still among them.
    pub fn modal_dialogs(&self, document: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        self.page(document).top_layer.iter().filter(|it| it.1 == Raised::Modal).map(|it| it.0)
    }

    pub fn is_showing_popover(&self, node: NodeId) -> bool {
        self.page_of(node).top_layer.contains(&(node, Raised::Popover))
    }

    pub fn make_modal(&mut self, dialog: NodeId) {
        self.raise(dialog, Raised::Modal);
    }

    pub fn show_popover(&mut self, popover: NodeId) {
        self.raise(popover, Raised::Popover);
    }

    fn raise(&mut self, element: NodeId, how: Raised) {
        self.remove_from_top_layer(element);
        self.page_mut(self[element].document).top_layer.push((element, how));
    }

    pub fn remove_from_top_layer(&mut self, element: NodeId) {
        self.page_mut(self[element].document).top_layer.retain(|it| it.0 != element);
        self.touch_state(element);
    }

    pub fn focused(&self, document: NodeId) -> Option<NodeId> {
        self.page(document).focus.map(|focus| focus.element)
    }

    pub fn set_focus(&mut self, document: NodeId, focus: Option<Focus>) {
        let ends = [std::mem::replace(&mut self.page_mut(document).focus, focus), focus]
            .into_iter()
            .flatten();
        let holders: Vec<_> = ends.flat_map(|it| self.composed_ancestors(it.element)).collect();
        holders.into_iter().for_each(|node| self.touch_state(node));
    }

    /// The element that the URL's fragment names.
    pub fn target(&self, document: NodeId) -> Option<NodeId> {
        self.page(document).target
    }

    pub fn set_target(&mut self, document: NodeId, target: Option<NodeId>) {
        let old = std::mem::replace(&mut self.page_mut(document).target, target);
        old.into_iter().chain(target).for_each(|node| self.touch_state(node));
    }
}
