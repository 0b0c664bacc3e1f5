//! The interfaces of input events.
//!
//! <https://w3c.github.io/uievents/>

use boa_engine::JsValue;

use crate::dom::fields::{BOOLEAN, DOUBLE, LONG, NULLABLE, STRING};
use crate::dom::{EVENT, Event, construct_event, field};
use crate::webidl::{Call, Interface, Member, Outcome, getter, method};

pub(super) static UI_EVENT: Interface =
    Interface::new("UIEvent", &[&[field("detail", LONG), field("view", NULLABLE)]])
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

pub(super) static MOUSE_EVENT: Interface = Interface::new(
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
            field("relatedTarget", NULLABLE),
            field("screenX", DOUBLE),
            field("screenY", DOUBLE),
            getter("x", |c| position(c, "clientX")),
            getter("y", |c| position(c, "clientY")),
            getter("pageX", |c| position(c, "clientX")),
            getter("pageY", |c| position(c, "clientY")),
            getter("offsetX", |c| position(c, "clientX")),
            getter("offsetY", |c| position(c, "clientY")),
            getter("which", |c| {
                c.with(|it: &mut Event| it.field("button").as_i32().map(|it| it.saturating_add(1)))
            }),
        ],
    ],
)
.extends(&UI_EVENT)
.constructor(1, construct_event);

pub(super) static POINTER_EVENT: Interface = Interface::new(
    "PointerEvent",
    &[&[field("isPrimary", BOOLEAN), field("pointerId", LONG), field("pointerType", STRING)]],
)
.extends(&MOUSE_EVENT)
.constructor(1, construct_event);

/// What the host stored under this member's name, or else the position in the viewport.
fn position(c: &mut Call, in_viewport: &str) -> Outcome {
    let name = c.member;
    c.with(|it: &mut Event| {
        Some(it.field(name)).filter(JsValue::is_number).unwrap_or_else(|| it.field(in_viewport))
    })
}
