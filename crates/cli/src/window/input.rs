//! From the window system's events to the page's input.

use jsloop::{Button, Input, Key, Modifiers};
use winit::event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, NamedKey, PhysicalKey};

/// Chromium's, in CSS pixels.
const WHEEL_STEP: f64 = 120.0;

/// `scale` is of device pixels to CSS pixels.
pub(super) fn translate(event: WindowEvent, scale: f64) -> Option<Input> {
    Some(match event {
        WindowEvent::CursorMoved { position, .. } => {
            Input::MouseMoved { x: position.x / scale, y: position.y / scale }
        }
        WindowEvent::CursorLeft { .. } => Input::MouseLeft,
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                MouseButton::Left => Button::Main,
                MouseButton::Middle => Button::Auxiliary,
                MouseButton::Right => Button::Secondary,
                _ => return None,
            };
            if state.is_pressed() { Input::MouseDown(button) } else { Input::MouseUp(button) }
        }
        WindowEvent::MouseWheel { delta, .. } => {
            let (x, y) = match delta {
                MouseScrollDelta::LineDelta(x, y) => {
                    (WHEEL_STEP * f64::from(x), WHEEL_STEP * f64::from(y))
                }
                MouseScrollDelta::PixelDelta(it) => (it.x / scale, it.y / scale),
            };
            // Subtracted from zero, since negating would give script a -0.
            Input::Wheel { x: 0.0 - x, y: 0.0 - y }
        }
        // A made-up press is of a key that was already down when the window got the focus.
        WindowEvent::KeyboardInput { event, is_synthetic, .. } => match event.state.is_pressed() {
            true if is_synthetic => return None,
            true => Input::KeyDown(key(&event)),
            false => Input::KeyUp(key(&event)),
        },
        WindowEvent::Ime(Ime::Preedit(text, _)) => Input::Draft(text),
        WindowEvent::Ime(Ime::Commit(text)) => Input::Text(text),
        WindowEvent::ModifiersChanged(modifiers) => {
            let keys = modifiers.state();
            Input::Modifiers(Modifiers {
                shift: keys.shift_key(),
                control: keys.control_key(),
                alt: keys.alt_key(),
                meta: keys.super_key(),
            })
        }
        _ => return None,
    })
}

/// Winit's names are those of UI Events, but for Space and Super.
fn key(event: &KeyEvent) -> Key {
    let key = match &event.logical_key {
        // After a dead key, only the text has the accent.
        keyboard::Key::Character(plain) => event
            .text
            .as_ref()
            .filter(|it| !it.contains(char::is_control))
            .unwrap_or(plain)
            .to_string(),
        keyboard::Key::Named(NamedKey::Space) => " ".into(),
        keyboard::Key::Named(name) => format!("{name:?}").replace("Super", "Meta"),
        keyboard::Key::Dead(_) => "Dead".into(),
        keyboard::Key::Unidentified(_) => "Unidentified".into(),
    };
    let code = match event.physical_key {
        PhysicalKey::Code(code) => format!("{code:?}").replace("Super", "Meta"),
        PhysicalKey::Unidentified(_) => String::new(),
    };
    Key { key, code }
}
