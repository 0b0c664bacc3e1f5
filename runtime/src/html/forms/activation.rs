//! What a click does.
//!
//! <https://dom.spec.whatwg.org/#eventtarget-activation-behavior>

use boa_engine::JsObject;
use jsloop_dom::{Dom, NodeId};

use crate::dom::{Event, Flags};
use crate::host::Scope;
use crate::web::MOUSE_EVENT;

/// A checkbox's or a radio button's state from before the click.
pub(crate) struct Undo {
    was_checked: bool,
    was_indeterminate: bool,
    checked_in_group: Option<NodeId>,
}

fn is_activatable(dom: &Dom, node: NodeId) -> bool {
    dom.is_one_of(node, "button input label select summary textarea")
        || (dom.is_one_of(node, "a area") && dom.has_attribute(node, "href"))
}

impl Scope<'_> {
    pub(crate) fn activation_target(
        &self,
        event: &JsObject<Event>,
        path: &[NodeId],
    ) -> Option<NodeId> {
        let event = event.borrow();
        let is_click =
            event.data().kind == "click" && event.data().interface.inherits(&MOUSE_EVENT);
        let reach = if event.data().state.flags.bubbles { path.len() } else { 1 };
        path.iter()
            .copied()
            .take(reach)
            .take_while(|_| is_click)
            .find(|&it| is_activatable(&self.dom(), it))
    }

    /// Listeners see the new state already.
    pub(crate) fn before_activation(&mut self, element: NodeId) -> Undo {
        let mut dom = self.dom_mut();
        let checked_in_group = dom.radio_group(element).into_iter().find(|&it| dom.is_checked(it));
        let undo = Undo {
            was_checked: dom.is_checked(element),
            was_indeterminate: dom.control(element).indeterminate,
            checked_in_group,
        };
        if dom.is_checkable(element) {
            let checked = dom.input_type(element) == "radio" || !undo.was_checked;
            dom.set_checked(element, checked);
            dom.update_control(element, |it| it.indeterminate = false);
        }
        undo
    }

    pub(crate) fn after_activation(
        &mut self,
        element: NodeId,
        target: NodeId,
        undo: Undo,
        event: &JsObject<Event>,
    ) {
        let state = event.borrow().data().state;
        let (kind, form) = (self.dom().input_type(element), self.dom().form_owner(element));
        let has_changed =
            self.dom()[element].connected && self.dom().is_checked(element) != undo.was_checked;
        match (kind, form) {
            ("checkbox" | "radio", _) if state.canceled => self.mutate(|dom| {
                dom.set_checked(element, undo.was_checked);
                undo.checked_in_group.into_iter().for_each(|it| dom.set_checked(it, true));
                dom.update_control(element, |it| it.indeterminate = undo.was_indeterminate);
            }),
            ("checkbox" | "radio", _) if has_changed => self.announce_change(element),
            _ if state.canceled || self.dom().is_disabled_control(element) => {}
            ("submit" | "image", Some(form)) => self.submit_form(form, Some(element)),
            ("reset", Some(form)) => self.reset_form(form),
            ("", _) => self.activate_other(element, target, state.trusted),
            _ => {}
        }
    }

    fn activate_other(&mut self, element: NodeId, target: NodeId, is_trusted: bool) {
        let parent = self.dom()[element].parent;
        if self.dom().is_one_of(element, "label") {
            let control =
                self.dom().labeled_control(element).filter(|&it| !self.dom().contains(it, target));
            let Some(control) = control else { return };
            if is_trusted {
                self.focus(Some(control), false);
            }
            self.synthetic_click(control, is_trusted);
        } else if let Some(details) = parent.filter(|&it| {
            self.dom().is_one_of(element, "summary") && self.dom().is_one_of(it, "details")
        }) {
            self.mutate(|dom| {
                dom.set_attribute(
                    details,
                    "open",
                    (!dom.has_attribute(details, "open")).then(String::new),
                )
            });
        } else if let Some(url) = self.hyperlink_of(element) {
            if self.dom().has_attribute(element, "download") {
                return self
                    .note_once("did not download a link: jsloop writes no files for a page");
            }
            self.navigate(url, false);
        }
    }

    pub(crate) fn hyperlink_of(&self, element: NodeId) -> Option<url::Url> {
        self.resolve_url(self.dom().attribute(element, "href")?).ok()
    }

    /// For a change that the user made in one go.
    pub(crate) fn announce_change(&mut self, control: NodeId) {
        self.fire(control, "input", Flags::COMPOSED);
        self.fire(control, "change", Flags::BUBBLES);
    }
}
