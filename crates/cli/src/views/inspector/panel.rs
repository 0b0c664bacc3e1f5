//! The inspector's panel.

use std::sync::Arc;

use jsloop::{Inbox, Options, Screen, Viewport};
use serde_json::Value;

use super::{Command, Inspector};
use crate::locking::lock;
use crate::own_page::OwnPage;

/// In CSS pixels.
pub const WIDTH: u32 = 420;

const SLOWEST: f64 = 0.01;

fn command(arguments: &[Value]) -> Option<Command> {
    let word = arguments.first()?.as_str()?;
    Some(match word {
        "pause" => Command::TogglePause,
        "call" => Command::StepCall,
        "microtask" => Command::StepMicrotask,
        "task" => Command::StepTask,
        "frame" => Command::StepFrame,
        speed => Command::Speed(speed.parse::<f64>().ok()?.clamp(SLOWEST, 1.0)),
    })
}

/// The panel runs until its inbox gets `Input::Close`.
pub fn start(
    inspector: Arc<Inspector>,
    viewport: Viewport,
    screen: impl Screen + Send + 'static,
    inbox: Inbox,
) {
    lock(&inspector.state).has_changed = true;
    let markup =
        concat!(include_str!("panel.html"), "<script>", include_str!("panel.js"), "</script>");
    let mut options = Options::default();
    options.viewport = viewport;
    OwnPage { name: "the inspector's panel", markup, options }.start(screen, inbox, |page| {
        let commanded = inspector.clone();
        page.register_function("takeSnapshot", move |_| Ok(inspector.snapshot()));
        page.register_function("sendCommand", move |arguments| {
            commanded.command(command(arguments).ok_or("no such command")?);
            Ok(Value::Null)
        });
    });
}
