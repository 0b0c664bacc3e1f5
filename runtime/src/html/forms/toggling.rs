//! Opening and closing `<dialog>` and `<details>`.
//!
//! <https://html.spec.whatwg.org/multipage/interactive-elements.html>

use boa_engine::JsString;
use jsloop_dom::NodeId;
use jsloop_engine::Key;
use jsloop_event_loop::TaskSource;

use crate::dom::{EVENT, Flags, construct_event, field, fields};
use crate::host::Scope;
use crate::html::reflect::boolean;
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

/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#show-a-modal-dialog>
fn show_dialog(c: &mut Call) -> Outcome {
    let (dialog, is_modal) = (c.node()?, c.member == "showModal");
    if c.is_open(dialog) && c.dom().has_state(dialog, "modal") != is_modal {
        return Err(
            c.dom_exception("InvalidStateError", "The dialog is already open in the other mode.")
        );
    } else if is_modal && !c.dom()[dialog].connected {
        return Err(c.dom_exception("InvalidStateError", "The dialog is not in a document."));
    }
    if c.is_open(dialog)
        || !c.fire_toggle(dialog, "beforetoggle", [false, true], Flags::CANCELABLE)
        || c.is_open(dialog)
    {
        return c.ret(());
    }
    c.mutate(|dom| {
        dom.set_attribute(dialog, "open", Some(String::new()));
        dom.update_control(dialog, |it| it.is_open = is_modal);
        if is_modal {
            dom.add_to_top_layer(dialog);
        }
    });
    c.queue_toggle(dialog);
    let focused = c.dom().focused();
    c.input().focus_before_dialogs.retain(|it| c.dom()[it[0]].connected && it[0] != dialog);
    c.input().focus_before_dialogs.extend(focused.map(|it| [dialog, it]));
    let mut candidates: Vec<_> = c.dom().descendant_elements(dialog).collect();
    candidates.sort_by_key(|&it| !c.dom().has_attribute(it, "autofocus"));
    let first = candidates.into_iter().find(|&it| c.is_focusable(it));
    c.focus(first, false);
    c.ret(())
}

impl Scope<'_> {
    fn is_open(&self, element: NodeId) -> bool {
        self.dom().has_attribute(element, "open")
    }

    /// Takes whether the element was open, and whether it is to be.
    fn fire_toggle(
        &mut self,
        element: NodeId,
        kind: &str,
        states: [bool; 2],
        flags: Flags,
    ) -> bool {
        let [old, new] = states.map(|it| JsString::from(if it { "open" } else { "closed" }).into());
        self.fire_with(element, &TOGGLE_EVENT, kind, flags, [("oldState", old), ("newState", new)])
    }

    /// <https://html.spec.whatwg.org/multipage/interactive-elements.html#close-the-dialog>
    pub(crate) fn close_dialog(&mut self, dialog: NodeId, result: Option<String>) {
        if self.is_open(dialog) {
            self.fire_toggle(dialog, "beforetoggle", [true, false], Flags::NONE);
        }
        if !self.is_open(dialog) {
            return;
        }
        if let Some(result) = result {
            let wrapper = self.wrap(dialog);
            self.run_script(move |js| {
                wrapper.set(Key("returnValue"), JsString::from(result), false, js)
            });
        }
        let was_modal = self.dom().has_state(dialog, "modal");
        self.mutate(|dom| dom.set_attribute(dialog, "open", None));
        self.queue_toggle(dialog);
        self.restore_focus(dialog, was_modal);
        self.fire_in_next_frame(dialog, "close", Flags::NONE);
    }

    fn restore_focus(&mut self, dialog: NodeId, was_modal: bool) {
        let before = self.input().focus_before_dialogs.iter().find(|it| it[0] == dialog).copied();
        self.input().focus_before_dialogs.retain(|it| it[0] != dialog);
        let is_within = |focused| self.dom().composed_ancestors(focused).any(|it| it == dialog);
        let had_focus = self.dom().focused().is_some_and(is_within);
        if let Some([_, element]) = before.filter(|_| was_modal || had_focus) {
            self.focus_by_script(element, true, None);
        }
    }

    /// Called when `open` has changed. Changes within one task make one event.
    pub(crate) fn queue_toggle(&mut self, element: NodeId) {
        let was_open = !self.is_open(element);
        if self.input().toggling.insert(element) {
            self.queue_task("`toggle` event", TaskSource::DomManipulation, move |scope| {
                scope.input().toggling.remove(&element);
                let states = [was_open, scope.is_open(element)];
                scope.fire_toggle(element, "toggle", states, Flags::NONE);
            });
        }
        if !was_open && self.dom().is_one_of(element, "details") {
            self.close_others_in_group(element);
        }
    }

    /// <https://html.spec.whatwg.org/multipage/interactive-elements.html#details-name-group>
    fn close_others_in_group(&mut self, details: NodeId) {
        self.mutate(|dom| {
            let Some(name) = dom.attribute(details, "name").filter(|it| !it.is_empty()) else {
                return;
            };
            let is_in_group = |&it: &NodeId| {
                it != details
                    && dom.is_one_of(it, "details")
                    && dom.attribute(it, "name") == Some(name)
            };
            let others: Vec<_> =
                dom.descendant_elements(dom.root(details)).filter(is_in_group).collect();
            others.into_iter().for_each(|other| dom.set_attribute(other, "open", None));
        });
    }
}
