//! <https://w3c.github.io/pointerevents/#pointer-capture>

use boa_engine::JsResult;

use super::hovering::set_under_pointer;
use super::mouse::{input_targets, mouse};
use super::mouse_events::{Details, POINTER_ID, fire_mouse_event};
use crate::agent::Scope;
use crate::outside::remote::Button;
use crate::realm::webidl::{Call, Member, method};

pub(crate) const POINTER_CAPTURE: &[Member] = &[
    method("hasPointerCapture", 1, |c| {
        let (element, id) = (c.node()?, c.long(0)?);
        let has_capture = id == POINTER_ID && input_targets(c).pending_capture == Some(element);
        c.ret(has_capture)
    }),
    method("setPointerCapture", 1, |c| {
        let element = c.node()?;
        require_active_pointer(c)?;
        if !c.dom()[element].connected {
            return Err(c.exception("InvalidStateError", "The element is not in a document"));
        }
        let is_down = mouse(c).buttons != 0;
        if is_down && c.dom().is_in_page(element) {
            input_targets(c).pending_capture = Some(element);
        }
        c.ret(())
    }),
    method("releasePointerCapture", 1, |c| {
        let element = c.node()?;
        require_active_pointer(c)?;
        input_targets(c).pending_capture.take_if(|it| *it == element);
        c.ret(())
    }),
];

fn require_active_pointer(c: &mut Call) -> JsResult<()> {
    match c.long(0)? {
        POINTER_ID => Ok(()),
        _ => Err(c.exception("NotFoundError", "No active pointer with the given id is found")),
    }
}

/// <https://w3c.github.io/pointerevents/#process-pending-pointer-capture>
pub(super) fn process_pending_capture(scope: &mut Scope, button: Option<Button>) {
    let (old, pending) = (mouse(scope).capture_target, input_targets(scope).pending_capture);
    if old == pending {
        return;
    }
    let details = Details { button, ..Details::default() };
    mouse(scope).capture_target = None;
    if let Some(old) = old {
        let target = if scope.dom().is_in_page(old) { old } else { scope.document() };
        fire_mouse_event(scope, "lostpointercapture", target, details);
    }
    let Some(new) = pending.filter(|&it| scope.dom().is_in_page(it)) else { return };
    set_under_pointer(scope, pending);
    fire_mouse_event(scope, "gotpointercapture", new, details);
    if scope.dom().is_in_page(new) {
        mouse(scope).capture_target = pending;
    } else {
        fire_mouse_event(scope, "lostpointercapture", scope.document(), details);
    }
}
