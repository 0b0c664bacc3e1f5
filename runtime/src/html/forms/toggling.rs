//! Opening and closing `<dialog>` and `<details>`.
//!
//! <https://html.spec.whatwg.org/multipage/interactive-elements.html>

use boa_engine::JsString;
use jsloop_dom::NodeId;
use jsloop_engine::Key;
use jsloop_event_loop::TaskSource;

use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::elements::reflect::boolean;
use crate::html::input::InputState;
use crate::html::input::focus::{focus, focus_by_script, is_focusable};
use crate::html::rendering::update::fire_in_next_frame;
use crate::realm::webidl::{Call, Interface, Member, Outcome, attribute, method};

pub(crate) static TOGGLE_EVENT: Interface = Interface::new(
    "ToggleEvent",
    &[&[field("newState", fields::STRING), field("oldState", fields::STRING)]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(crate) const DIALOG: &[Member] = &[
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
        close_dialog(c, dialog, result);
        c.ret(())
    }),
];

/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#show-a-modal-dialog>
fn show_dialog(c: &mut Call) -> Outcome {
    let (dialog, is_modal) = (c.node()?, c.member == "showModal");
    if is_open(c, dialog) && c.dom().has_state(dialog, "modal") != is_modal {
        return Err(
            c.dom_exception("InvalidStateError", "The dialog is already open in the other mode.")
        );
    } else if is_modal && !c.dom()[dialog].connected {
        return Err(c.dom_exception("InvalidStateError", "The dialog is not in a document."));
    }
    if is_open(c, dialog)
        || !fire_toggle(c, dialog, "beforetoggle", [false, true], Flags::CANCELABLE)
        || is_open(c, dialog)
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
    queue_toggle(c, dialog);
    let focused = c.dom().focused(c.document());
    c.state::<InputState>()
        .focus_before_dialogs
        .retain(|it| c.dom()[it[0]].connected && it[0] != dialog);
    c.state::<InputState>().focus_before_dialogs.extend(focused.map(|it| [dialog, it]));
    let mut candidates: Vec<_> = c.dom().descendant_elements(dialog).collect();
    candidates.sort_by_key(|&it| !c.dom().has_attribute(it, "autofocus"));
    let first = candidates.into_iter().find(|&it| is_focusable(c, it));
    focus(c, first, false);
    c.ret(())
}

fn is_open(scope: &Scope, element: NodeId) -> bool {
    scope.dom().has_attribute(element, "open")
}

/// Takes whether the element was open, and whether it is to be.
fn fire_toggle(
    scope: &mut Scope,
    element: NodeId,
    kind: &str,
    states: [bool; 2],
    flags: Flags,
) -> bool {
    let [old, new] = states.map(|it| JsString::from(if it { "open" } else { "closed" }).into());
    fire_with(scope, element, &TOGGLE_EVENT, kind, flags, [("oldState", old), ("newState", new)])
}

/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#close-the-dialog>
pub(crate) fn close_dialog(scope: &mut Scope, dialog: NodeId, result: Option<String>) {
    if is_open(scope, dialog) {
        fire_toggle(scope, dialog, "beforetoggle", [true, false], Flags::NONE);
    }
    if !is_open(scope, dialog) {
        return;
    }
    if let Some(result) = result {
        let wrapper = scope.wrap(dialog);
        scope.run_script(move |js| {
            wrapper.set(Key("returnValue"), JsString::from(result), false, js)
        });
    }
    let was_modal = scope.dom().has_state(dialog, "modal");
    scope.mutate(|dom| dom.set_attribute(dialog, "open", None));
    queue_toggle(scope, dialog);
    restore_focus(scope, dialog, was_modal);
    fire_in_next_frame(scope, dialog, "close", Flags::NONE);
}

fn restore_focus(scope: &mut Scope, dialog: NodeId, was_modal: bool) {
    let before =
        scope.state::<InputState>().focus_before_dialogs.iter().find(|it| it[0] == dialog).copied();
    scope.state::<InputState>().focus_before_dialogs.retain(|it| it[0] != dialog);
    let is_within = |focused| scope.dom().composed_ancestors(focused).any(|it| it == dialog);
    let had_focus = scope.dom().focused(scope.document()).is_some_and(is_within);
    if let Some([_, element]) = before.filter(|_| was_modal || had_focus) {
        focus_by_script(scope, element, true, None);
    }
}

/// Called when `open` has changed. Changes within one task make one event.
pub(crate) fn queue_toggle(scope: &mut Scope, element: NodeId) {
    let was_open = !is_open(scope, element);
    if scope.state::<InputState>().toggling.insert(element) {
        scope.queue_task("`toggle` event", TaskSource::DomManipulation, move |scope| {
            scope.state::<InputState>().toggling.remove(&element);
            let states = [was_open, is_open(scope, element)];
            fire_toggle(scope, element, "toggle", states, Flags::NONE);
        });
    }
    if !was_open && scope.dom().is_one_of(element, "details") {
        close_others_in_group(scope, element);
    }
}

/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#details-name-group>
fn close_others_in_group(scope: &mut Scope, details: NodeId) {
    scope.mutate(|dom| {
        let Some(name) = dom.attribute(details, "name").filter(|it| !it.is_empty()) else {
            return;
        };
        let is_in_group = |&it: &NodeId| {
            it != details && dom.is_one_of(it, "details") && dom.attribute(it, "name") == Some(name)
        };
        let others: Vec<_> =
            dom.descendant_elements(dom.root(details)).filter(is_in_group).collect();
        others.into_iter().for_each(|other| dom.set_attribute(other, "open", None));
    });
}
