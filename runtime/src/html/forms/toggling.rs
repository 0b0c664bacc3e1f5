//! The `toggle` event, and opening and closing `<details>`.
//!
//! <https://html.spec.whatwg.org/multipage/interactive-elements.html>

use std::time::Duration;

use boa_engine::JsString;
use jsloop_dom::{Dom, NodeId};
use jsloop_event_loop::{ActivityId, TaskSource};

use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::input::InputState;
use crate::realm::webidl::{Interface, ToJs};

pub(crate) static TOGGLE_EVENT: Interface = Interface::new(
    "ToggleEvent",
    &[&[
        field("newState", fields::STRING),
        field("oldState", fields::STRING),
        field("source", fields::OBJECT),
    ]],
)
.extends(&EVENT)
.constructor(1, construct_event);

/// <https://html.spec.whatwg.org/multipage/interaction.html#toggle-task-tracker>
pub(crate) struct ToggleTask {
    task: ActivityId,
    was_open: bool,
}

pub(super) fn is_open(scope: &Scope, element: NodeId) -> bool {
    scope.dom().has_attribute(element, "open")
}

/// Takes whether the element was open, and whether it is to be.
pub(crate) fn fire_toggle(
    scope: &mut Scope,
    element: NodeId,
    kind: &str,
    states: [bool; 2],
    flags: Flags,
    source: Option<NodeId>,
) -> bool {
    let [old, new] = states.map(|it| JsString::from(if it { "open" } else { "closed" }).into());
    let fields =
        [("oldState", old), ("newState", new), ("source", source.to_js(scope).unwrap_or_default())];
    fire_with(scope, element, &TOGGLE_EVENT, kind, flags, fields)
}

/// It takes the place of the element's event that is waiting, if there is one.
///
/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#queue-a-details-toggle-event-task>
pub(crate) fn queue_toggle(scope: &Scope, element: NodeId, opens: bool, source: Option<NodeId>) {
    let was_open = cancel_toggle(scope, element).map_or(!opens, |it| it.was_open);
    let task = scope.queue_task_after(
        Duration::ZERO,
        "`toggle` event",
        TaskSource::DomManipulation,
        move |scope| {
            scope.state::<InputState>().toggle_tasks.remove(&element);
            let source = source.filter(|&it| !scope.dom().is_freed(it));
            fire_toggle(scope, element, "toggle", [was_open, opens], Flags::NONE, source);
            // Deviation: Chromium loses a dialog's event that was queued by a listener for the last one.
            if scope.dom().is_one_of(element, "dialog") {
                cancel_toggle(scope, element);
            }
        },
    );
    scope.state::<InputState>().toggle_tasks.insert(element, ToggleTask { task, was_open });
}

fn cancel_toggle(scope: &Scope, element: NodeId) -> Option<ToggleTask> {
    let waiting = scope.state::<InputState>().toggle_tasks.remove(&element);
    waiting.inspect(|it| scope.events().cancel_task(it.task))
}

/// Called when a `<details>` is inserted, or its `open` or `name` changes. Of two in a group that are
/// open, the one that was opened wins, and the one that joined loses.
pub(crate) fn update_details(scope: &mut Scope, details: NodeId, attribute: Option<&str>) {
    let opens = is_open(scope, details);
    if scope.dom().control(details).is_open != opens {
        scope.dom_mut().update_control(details, |it| it.is_open = opens);
        queue_toggle(scope, details, opens, None);
    }
    let rival = opens.then(|| other_open_in_group(&scope.dom(), details)).flatten();
    if let Some(rival) = rival {
        let loser = if attribute == Some("open") { rival } else { details };
        scope.mutate(|dom| dom.set_attribute(loser, "open", None));
    }
}

/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#details-name-group>
fn other_open_in_group(dom: &Dom, details: NodeId) -> Option<NodeId> {
    let name = dom.attribute(details, "name").filter(|it| !it.is_empty())?;
    let is_in_group = |it| dom.is_one_of(it, "details") && dom.attribute(it, "name") == Some(name);
    let mut elements = dom.descendant_elements(dom.root(details));
    elements.find(|&it| it != details && is_in_group(it) && dom.control(it).is_open)
}
