//! The interfaces of input events, and of a few others.
//!
//! <https://w3c.github.io/uievents/>

use jsloop_render::canvas::Vec2;

use crate::dom::event::fields::{BOOLEAN, DOUBLE, LONG, NULLABLE, OBJECT, STRING};
use crate::dom::event::{EVENT, Event, construct_event, event_interface, field, initialize};
use crate::html::hooks::Hooks;
use crate::html::rendering::geometry::metrics;
use crate::html::rendering::scrolling::viewport_scroll;
use crate::realm::webidl::{
    Call, Conversion, Interface, Member, Outcome, constant, getter, method,
};
use crate::realm::wrappers::node_of;

pub(crate) static UI_EVENT: Interface = Interface::new(
    "UIEvent",
    &[&[
        field("detail", LONG),
        field("view", OBJECT),
        method("initUIEvent", 1, |c| initialize(c, "view detail")),
        getter("which", |c| c.ret(0)),
    ]],
)
.extends(&EVENT)
.constructor(1, construct_event);

const MODIFIERS: &[Member] = &[
    field("altKey", BOOLEAN),
    field("ctrlKey", BOOLEAN),
    field("metaKey", BOOLEAN),
    field("shiftKey", BOOLEAN),
    method("getModifierState", 1, |c| {
        let name = match c.string(0)?.as_str() {
            "Alt" => "altKey",
            "Control" => "ctrlKey",
            "Meta" => "metaKey",
            "Shift" => "shiftKey",
            _ => return c.ret(false),
        };
        c.with(|event: &mut Event| event.field(name))
    }),
];

pub(crate) static MOUSE_EVENT: Interface = Interface::new(
    "MouseEvent",
    &[
        MODIFIERS,
        &[
            field("button", LONG),
            field("buttons", LONG),
            field("clientX", DOUBLE),
            field("clientY", DOUBLE),
            field("movementX", DOUBLE),
            field("movementY", DOUBLE),
            field("relatedTarget", OBJECT),
            field("screenX", DOUBLE),
            field("screenY", DOUBLE),
            method("initMouseEvent", 1, |c| initialize(c, "view detail screenX screenY clientX clientY ctrlKey altKey shiftKey metaKey button relatedTarget")),
            getter("x", |c| position(c, "clientX")),
            getter("y", |c| position(c, "clientY")),
            getter("pageX", |c| position(c, "clientX")),
            getter("pageY", |c| position(c, "clientY")),
            getter("offsetX", |c| position(c, "clientX")),
            getter("offsetY", |c| position(c, "clientY")),
            getter("which", |c| {
                let by_button =
                    |it: &Event| it.field("button").as_i32().map(|it| it.saturating_add(1));
                c.with(|it: &mut Event| it.field("which").as_i32().or(by_button(it)))
            }),
        ],
    ],
)
.extends(&UI_EVENT)
.constructor(1, construct_event);

const CONTACT_SIZE: Conversion = |scope, given| DOUBLE(scope, given.or(Some(1.into())));

pub(crate) static POINTER_EVENT: Interface = Interface::new(
    "PointerEvent",
    &[&[
        field("isPrimary", BOOLEAN),
        field("pointerId", LONG),
        field("pointerType", STRING),
        field("pressure", DOUBLE),
        field("tangentialPressure", DOUBLE),
        field("tiltX", LONG),
        field("tiltY", LONG),
        field("twist", LONG),
        field("width", CONTACT_SIZE),
        field("height", CONTACT_SIZE),
        method("getCoalescedEvents", 0, |c| {
            let is_trusted = c.this::<Event>()?.borrow().data().state.trusted;
            c.ret(Vec::from_iter(is_trusted.then(|| c.this.clone())))
        }),
    ]],
)
.extends(&MOUSE_EVENT)
.constructor(1, construct_event);

pub(crate) static WHEEL_EVENT: Interface = event_interface(
    "WheelEvent",
    &MOUSE_EVENT,
    &[&[
        field("deltaMode", LONG),
        field("deltaX", DOUBLE),
        field("deltaY", DOUBLE),
        field("deltaZ", DOUBLE),
        constant("DOM_DELTA_PIXEL", 0),
        constant("DOM_DELTA_LINE", 1),
        constant("DOM_DELTA_PAGE", 2),
    ]],
);

pub(crate) static KEYBOARD_EVENT: Interface = event_interface(
    "KeyboardEvent",
    &UI_EVENT,
    &[
        MODIFIERS,
        &[
            field("charCode", LONG),
            field("code", STRING),
            field("isComposing", BOOLEAN),
            field("key", STRING),
            field("keyCode", LONG),
            field("location", LONG),
            field("repeat", BOOLEAN),
            constant("DOM_KEY_LOCATION_STANDARD", 0),
            constant("DOM_KEY_LOCATION_LEFT", 1),
            constant("DOM_KEY_LOCATION_RIGHT", 2),
            constant("DOM_KEY_LOCATION_NUMPAD", 3),
            method("initKeyboardEvent", 1, |c| {
                initialize(c, "view key location ctrlKey altKey shiftKey metaKey")
            }),
            getter("which", |c| c.with(|it: &mut Event| it.field("keyCode"))),
        ],
    ],
);

pub(crate) static FOCUS_EVENT: Interface =
    event_interface("FocusEvent", &UI_EVENT, &[&[field("relatedTarget", OBJECT)]]);

pub(crate) static INPUT_EVENT: Interface = event_interface(
    "InputEvent",
    &UI_EVENT,
    &[&[
        field("data", NULLABLE),
        field("inputType", STRING),
        field("isComposing", BOOLEAN),
        field("dataTransfer", OBJECT),
        method("getTargetRanges", 0, target_ranges),
    ]],
);

/// The host stores the range as each end's node and offset in turn.
fn target_ranges(c: &mut Call) -> Outcome {
    let stored = c.this::<Event>()?.borrow().data().field("targetRange");
    let parts = if stored.is_object() { c.items_of(&stored)? } else { Vec::new() };
    let is_given = !parts.is_empty();
    let init = c.record(
        ["startContainer", "startOffset", "endContainer", "endOffset"].into_iter().zip(parts),
    );
    let range = is_given.then(|| Hooks::convert(c, |it| it.static_range, &[init])).transpose()?;
    c.ret(Vec::from_iter(range))
}

pub(crate) static DRAG_EVENT: Interface =
    event_interface("DragEvent", &MOUSE_EVENT, &[&[field("dataTransfer", OBJECT)]]);

/// <https://w3c.github.io/uievents/#legacy-textevent-events>
pub(crate) static TEXT_EVENT: Interface = Interface::new(
    "TextEvent",
    &[&[field("data", STRING), method("initTextEvent", 1, |c| initialize(c, "view data"))]],
)
.extends(&UI_EVENT);

pub(crate) static COMPOSITION_EVENT: Interface =
    event_interface("CompositionEvent", &UI_EVENT, &[&[field("data", STRING)]]);

/// What the host stored under this member's name, or else what follows from the position in the
/// viewport. Deviation: as in Chromium, scrolling does not move the `pageX` of script's own event.
///
/// <https://drafts.csswg.org/cssom-view/#extensions-to-the-mouseevent-interface>
fn position(c: &mut Call, in_viewport: &str) -> Outcome {
    let event = c.this::<Event>()?;
    let [stored, client] = [c.member, in_viewport].map(|name| event.borrow().data().field(name));
    if stored.is_number() {
        return Ok(stored);
    }
    let target = event.borrow().data().target.clone().and_then(|it| node_of(&it.into()));
    let corner = target.filter(|_| c.member.starts_with("offset")).and_then(|it| metrics(c, it));
    let origin = match corner {
        Some(metrics) => (metrics.transform * metrics.padding_box.origin()).to_vec2(),
        // Deviation: Chromium adds the scroll position only for an event that has a view.
        None if !matches!(c.member, "x" | "y")
            && event.borrow().data().field("view").is_object() =>
        {
            -viewport_scroll(c)
        }
        None => Vec2::ZERO,
    };
    let start = if in_viewport == "clientX" { origin.x } else { origin.y };
    c.ret(client.as_number().unwrap_or_default() - start)
}
