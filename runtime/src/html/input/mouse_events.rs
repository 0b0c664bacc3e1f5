//! Makes and fires one event of the mouse's.

use boa_engine::{JsString, JsValue};
use jsloop_dom::{Dom, NodeId};
use jsloop_render::BoxMetrics;
use jsloop_render::canvas::{Point, Vec2};

use super::aiming::for_input;
use super::common_fields;
use super::mouse::{Mouse, mouse};
use super::ui_events::{DRAG_EVENT, MOUSE_EVENT, POINTER_EVENT, WHEEL_EVENT};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::html::rendering::geometry::metrics_for_hits;
use crate::html::rendering::scrolling::viewport_scroll;
use crate::outside::remote::Button;

/// The mouse is the only pointer.
pub(super) const POINTER_ID: i32 = 1;

/// What differs between the events of one action.
#[derive(Clone, Copy, Default)]
pub(super) struct Details {
    pub(super) button: Option<Button>,
    pub(super) count: u32,
    pub(super) related: Option<NodeId>,
    pub(super) wheel: Vec2,
}

fn flags_of(kind: &str) -> Flags {
    match kind {
        "mouseenter" | "mouseleave" | "pointerenter" | "pointerleave" => Flags::NONE,
        "gotpointercapture" | "lostpointercapture" | "pointercancel" | "dragleave" | "dragend" => {
            Flags::COMPOSED
        }
        _ => Flags::USER_INPUT,
    }
}

/// Returns false if it was canceled.
pub(super) fn fire_mouse_event(
    scope: &mut Scope,
    kind: &str,
    target: NodeId,
    details: Details,
) -> bool {
    fire_event(scope, kind, target, details, None)
}

pub(super) fn fire_drag_event(
    scope: &mut Scope,
    kind: &str,
    target: NodeId,
    details: Details,
    transfer: JsValue,
) -> bool {
    fire_event(scope, kind, target, details, Some(transfer))
}

fn fire_event(
    scope: &mut Scope,
    kind: &str,
    target: NodeId,
    details: Details,
    transfer: Option<JsValue>,
) -> bool {
    let is_disabled =
        |dom: &Dom| dom.inclusive_ancestors(target).any(|it| dom.is_disabled_control(it));
    if matches!(kind, "mousedown" | "mouseup" | "click" | "dblclick") && is_disabled(&scope.dom()) {
        // Nobody hears it, but a press still takes the focus away.
        return kind == "mousedown";
    }
    let is_pointer =
        kind.contains("pointer") || matches!(kind, "click" | "auxclick" | "contextmenu");
    let no_button = if is_pointer { -1 } else { 0 };
    let related = details.related.map_or(JsValue::null(), |node| scope.wrap(node).into());
    let Mouse { position: (x, y), movement, buttons, .. } = *mouse(scope);
    let within = |it: BoxMetrics| {
        it.transform.point_seen_at(Point::new(x, y)).unwrap_or_default() - it.padding_box.origin()
    };
    let around: Vec<_> = scope.dom().composed_ancestors(target).collect();
    let nearest_box =
        for_input(scope, || around.into_iter().find_map(|it| metrics_for_hits(scope, it)));
    let (offset, scroll) = (nearest_box.map_or(Vec2::new(x, y), within), viewport_scroll(scope));
    let fields: [(_, JsValue); 21] = [
        ("which", details.button.map_or(0, |button| button as i32 + 1).into()),
        ("pageX", (x + scroll.x).floor().into()),
        ("pageY", (y + scroll.y).floor().into()),
        ("deltaX", details.wheel.x.into()),
        ("deltaY", details.wheel.y.into()),
        ("pressure", if buttons == 0 { 0.0 } else { 0.5 }.into()),
        ("detail", details.count.into()),
        ("button", details.button.map_or(no_button, |button| button as i32).into()),
        ("buttons", buttons.into()),
        ("clientX", x.floor().into()),
        ("clientY", y.floor().into()),
        ("screenX", x.floor().into()),
        ("screenY", y.floor().into()),
        ("offsetX", offset.x.round().into()),
        ("offsetY", offset.y.round().into()),
        ("movementX", movement.0.round().into()),
        ("movementY", movement.1.round().into()),
        ("relatedTarget", related),
        ("isPrimary", kind.contains("pointer").into()),
        ("pointerId", POINTER_ID.into()),
        ("pointerType", JsString::from("mouse").into()),
    ];
    let flags = flags_of(kind);
    let interface = if kind == "wheel" {
        &WHEEL_EVENT
    } else if transfer.is_some() {
        &DRAG_EVENT
    } else if is_pointer {
        &POINTER_EVENT
    } else {
        &MOUSE_EVENT
    };
    let fields = fields
        .into_iter()
        .chain(common_fields(scope))
        .chain(transfer.map(|it| ("dataTransfer", it)));
    fire_with(scope, target, interface, kind, flags, fields)
}
