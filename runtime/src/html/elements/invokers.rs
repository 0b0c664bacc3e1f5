//! Buttons that act on another element, by `popovertarget` or `commandfor`.
//!
//! <https://html.spec.whatwg.org/multipage/form-elements.html#attr-button-command>

use boa_engine::JsString;
use jsloop_dom::NodeId;

use super::popover::{Kind, set_popover};
use super::reflect::{self, keyword};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::{EVENT, event_interface, field, fields};
use crate::html::forms::dialog::{close_dialog, request_close, show_dialog};
use crate::realm::webidl::{Call, Interface, Member, Outcome, attribute};
use crate::realm::wrappers::node_of;

const POPOVER_COMMANDS: [(&str, Option<bool>); 3] =
    [("toggle-popover", None), ("show-popover", Some(true)), ("hide-popover", Some(false))];
const DIALOG_COMMANDS: [&str; 3] = ["close", "request-close", "show-modal"];

/// Each member that holds an element, with its attribute.
const COMMAND_FOR: (&str, &str) = ("commandForElement", "commandfor");
const POPOVER_TARGET: (&str, &str) = ("popoverTargetElement", "popovertarget");

pub(crate) const POPOVER_INVOKER: &[Member] = &[
    attribute(
        POPOVER_TARGET.0,
        |c| c.ret(associated(c, c.node()?, POPOVER_TARGET)),
        |c| associate(c, POPOVER_TARGET),
    ),
    keyword!("popoverTargetAction", "toggle show hide", "toggle"),
];

pub(crate) const COMMAND_INVOKER: &[Member] = &[
    attribute(
        COMMAND_FOR.0,
        |c| c.ret(associated(c, c.node()?, COMMAND_FOR)),
        |c| associate(c, COMMAND_FOR),
    ),
    attribute(
        "command",
        |c| c.ret(command_of(c, c.node()?).unwrap_or_default()),
        reflect::set_string,
    ),
];

pub(super) static COMMAND_EVENT: Interface = event_interface(
    "CommandEvent",
    &EVENT,
    &[&[field("command", fields::STRING), field("source", fields::OBJECT)]],
);

/// An element that script has given counts for as long as the attribute stays empty.
///
/// <https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#attr-associated-element>
fn associated(scope: &Scope, element: NodeId, (member, attribute): (&str, &str)) -> Option<NodeId> {
    let dom = scope.dom();
    let id = dom.attribute(element, attribute)?;
    if !id.is_empty() {
        return dom.element_by_id(dom.root(element), id);
    }
    let given = node_of(&scope.kept_on(element, member)?)?;
    dom.shadow_including_ancestors(element).any(|it| it == dom.root(given)).then_some(given)
}

fn associate(c: &mut Call, (_, attribute): (&str, &str)) -> Outcome {
    let given = c.nullable_node_arg(0)?;
    c.keep(c.arg(0))?;
    c.write(|dom, node| dom.set_attribute(node, attribute, given.map(|_| String::new())))
}

/// `None` if it is unknown. One that begins with two dashes is the page's own.
fn command_of(scope: &Scope, button: NodeId) -> Option<String> {
    let dom = scope.dom();
    let given = dom.attribute(button, "command")?;
    let mut known = POPOVER_COMMANDS.into_iter().map(|it| it.0).chain(DIALOG_COMMANDS);
    known
        .find(|it| it.eq_ignore_ascii_case(given))
        .or(given.starts_with("--").then_some(given))
        .map(Into::into)
}

fn command_target(scope: &Scope, button: NodeId) -> Option<NodeId> {
    scope.dom().is_one_of(button, "button").then(|| associated(scope, button, COMMAND_FOR))?
}

/// What a click on the element would act on.
pub(crate) fn invoked_element(scope: &Scope, button: NodeId) -> Option<NodeId> {
    let dom = scope.dom();
    let is_button = match dom.input_type(button) {
        "button" => true,
        "image" | "reset" | "submit" => dom.form_owner(button).is_none(),
        _ => false,
    };
    let popover =
        || associated(scope, button, POPOVER_TARGET).filter(|&it| Kind::of(&dom, it).is_some());
    (is_button && !dom.is_disabled_control(button))
        .then(|| command_target(scope, button).or_else(popover))?
}

/// `clicked` is the event's target.
pub(crate) fn activate_invoker(scope: &mut Scope, button: NodeId, clicked: NodeId) {
    let Some(target) = invoked_element(scope, button) else { return };
    if command_target(scope, button).is_some() {
        return give_command(scope, button, target);
    }
    let action = scope.dom().attribute(button, "popovertargetaction").map(str::to_ascii_lowercase);
    let shows =
        [("show", true), ("hide", false)].into_iter().find(|it| action.as_deref() == Some(it.0));
    if !(scope.dom().contains(button, target) && scope.dom().contains(target, clicked)) {
        _ = set_popover(scope, target, shows.map(|it| it.1), Some(button));
    }
}

fn give_command(scope: &mut Scope, button: NodeId, target: NodeId) {
    let Some(command) = command_of(scope, button) else { return };
    let for_dialog = DIALOG_COMMANDS.contains(&&*command);
    let fields =
        [("command", JsString::from(&*command).into()), ("source", scope.wrap(button).into())];
    if (for_dialog && !scope.dom().is_one_of(target, "dialog"))
        || !fire_with(scope, target, &COMMAND_EVENT, "command", Flags::CANCELABLE, fields)
        || !scope.dom().is_in_page(target)
    {
        return;
    }
    let result = scope.dom().attribute(button, "value").map(String::from);
    match (&*command, POPOVER_COMMANDS.into_iter().find(|it| it.0 == command)) {
        (_, Some((_, shows))) => _ = set_popover(scope, target, shows, Some(button)),
        ("close", _) => close_dialog(scope, target, result, Some(button)),
        ("request-close", _) => _ = request_close(scope, target, result, true, Some(button)),
        ("show-modal", _) => _ = show_dialog(scope, target, true, Some(button)),
        _ => {}
    }
}
