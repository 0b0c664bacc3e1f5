//! What a click does.
//!
//! <https://dom.spec.whatwg.org/#eventtarget-activation-behavior>

use boa_engine::{JsObject, JsString};
use jsloop_dom::{Dom, NodeId};
use jsloop_engine::Key;
use jsloop_event_loop::TaskSource;

use crate::dom::{EVENT, Event, Flags, construct_event, field, fields};
use crate::host::Scope;
use crate::html::reflect::boolean;
use crate::web::MOUSE_EVENT;
use crate::webidl::{Call, Interface, Member, Outcome, attribute, method};

pub(in crate::html) static TOGGLE_EVENT: Interface = Interface::new(
    "ToggleEvent",
    &[&[field("newState", fields::STRING), field("oldState", fields::STRING)]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(in crate::html) const DIALOG: &[Member] = &[
    boolean("open"),
    attribute(
        "returnValue",
        |c| c.same_object(|c| c.ret("")),
        |c| c.arg(0).to_string(c.js).and_then(|it| c.keep(it.into())),
    ),
    method("show", 0, show_dialog),
    method("showModal", 0, show_dialog),
    method("close", 0, |c| {
        let (dialog, result) = (c.node()?, c.optional_string(0)?);
        c.close_dialog(dialog, result);
        c.ret(())
    }),
];

fn show_dialog(c: &mut Call) -> Outcome {
    let (dialog, is_modal) = (c.node()?, c.member == "showModal");
    c.mutate(|dom| {
        dom.set_attribute(dialog, "open", Some(String::new()));
        dom.update_control(dialog, |it| it.is_open = is_modal);
        if is_modal {
            dom.add_to_top_layer(dialog);
        }
    });
    let mut candidates: Vec<_> = c.dom().descendant_elements(dialog).collect();
    candidates.sort_by_key(|&it| !c.dom().has_attribute(it, "autofocus"));
    let first = candidates.into_iter().find(|&it| c.is_focusable(it));
    c.focus(first, false);
    c.ret(())
}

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

    pub(crate) fn close_dialog(&mut self, dialog: NodeId, result: Option<String>) {
        if !self.dom().has_attribute(dialog, "open") {
            return;
        }
        if let Some(result) = result {
            let wrapper = self.wrap(dialog);
            self.run_script(move |js| {
                wrapper.set(Key("returnValue"), JsString::from(result), false, js)
            });
        }
        self.mutate(|dom| dom.set_attribute(dialog, "open", None));
        self.fire_in_next_frame(dialog, "close", Flags::NONE);
    }

    /// Changes within one task make one event.
    pub(crate) fn queue_toggle(&self, details: NodeId) {
        let state = move |scope: &Scope, is_new: bool| {
            if scope.dom().has_attribute(details, "open") == is_new { "open" } else { "closed" }
        };
        let old = state(self, false);
        if self.input().toggling.insert(details) {
            self.queue_task("`toggle` event", TaskSource::DomManipulation, move |scope| {
                scope.input().toggling.remove(&details);
                let fields = [("oldState", old), ("newState", state(scope, true))]
                    .map(|it| (it.0, JsString::from(it.1).into()));
                scope.fire_with(details, &TOGGLE_EVENT, "toggle", Flags::NONE, fields);
            });
        }
    }
}
