//! The mouse and the keyboard.

use jsloop::control::{Gesture, Hand};
use jsloop::{Button, Key, Modifiers};
use serde_json::json;

use super::Handler::{InTurn, Patient};
use super::{Call, Methods};
use crate::context::target::Topic;
use crate::protocol::{Failure, Outcome, done};

pub(super) const METHODS: Methods = &[
    ("Input.dispatchDragEvent", Patient(drag)),
    ("Input.dispatchKeyEvent", Patient(key)),
    ("Input.dispatchMouseEvent", Patient(mouse)),
    (
        "Input.insertText",
        Patient(|call, hand| {
            hand.perform(Gesture::Text(call.get("text")?), None);
            done()
        }),
    ),
    ("Input.setInterceptDrags", InTurn(|call| call.switch(Topic::Drags, call.get("enabled")?))),
];

fn perform(call: &Call, hand: &mut Hand, gesture: Gesture) -> Outcome {
    let bits = call.or_default::<u32>("modifiers")?;
    let [alt, control, meta, shift] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
    hand.perform(gesture, Some(Modifiers { shift, control, alt, meta }));
    done()
}

fn unknown_type(kind: &str) -> Failure {
    Failure::invalid_parameter("type", format!("there is no such event as '{kind}'"))
}

fn point_of(call: &Call) -> Result<(f64, f64), Failure> {
    Ok((call.get("x")?, call.get("y")?))
}

fn button_of(call: &Call) -> Result<Button, Failure> {
    match &*call.get::<String>("button")? {
        "left" => Ok(Button::Main),
        "middle" => Ok(Button::Auxiliary),
        "right" => Ok(Button::Secondary),
        other => Err(Failure::lack(&format!("the mouse button '{other}'"))),
    }
}

fn mouse(call: &mut Call, hand: &mut Hand) -> Outcome {
    let (point, was_dragging) = (point_of(call)?, hand.is_dragging());
    let gesture = match &*call.get::<String>("type")? {
        "mouseMoved" => Gesture::Move(point),
        "mousePressed" => {
            Gesture::Press(point, button_of(call)?, call.optional("clickCount")?.unwrap_or(1))
        }
        "mouseReleased" => Gesture::Release(point, button_of(call)?),
        "mouseWheel" => Gesture::Turn(point, (call.get("deltaX")?, call.get("deltaY")?)),
        other => return Err(unknown_type(other)),
    };
    perform(call, hand, gesture)?;
    if hand.is_dragging() && !was_dragging {
        // The drag keeps its own data, which the client would only hand back.
        let data = json!({ "items": [], "dragOperationsMask": -1 });
        call.state().emit(Topic::Drags, "Input.dragIntercepted", json!({ "data": data }));
    }
    done()
}

fn drag(call: &mut Call, hand: &mut Hand) -> Outcome {
    let (kind, point) = (call.get::<String>("type")?, point_of(call)?);
    match &*kind {
        "dragCancel" => perform(call, hand, Gesture::CancelDrag),
        _ if !hand.is_dragging() => Err(Failure::lack("a drag that begins outside the page")),
        "dragEnter" => perform(call, hand, Gesture::EnterDrag(point)),
        "dragOver" => perform(call, hand, Gesture::Move(point)),
        "drop" => {
            perform(call, hand, Gesture::Move(point))?;
            perform(call, hand, Gesture::Release(point, Button::Main))
        }
        other => Err(unknown_type(other)),
    }
}

fn key(call: &mut Call, hand: &mut Hand) -> Outcome {
    let key = Key { key: call.or_default("key")?, code: call.or_default("code")? };
    let text = call.or_default::<String>("text")?;
    let gesture = match &*call.get::<String>("type")? {
        "keyDown" => Gesture::KeyDown(key, text.chars().next()),
        "rawKeyDown" => Gesture::KeyDown(key, None),
        "keyUp" => Gesture::KeyUp(key),
        "char" => Gesture::Text(text),
        other => return Err(unknown_type(other)),
    };
    if !call.or_default::<Vec<String>>("commands")?.is_empty() {
        return Err(Failure::lack("a key's editing `commands`"));
    }
    perform(call, hand, gesture)
}
