//! The inspector's panel. It is itself a page, with a thread and a loop of its own, and so stays
//! alive while the inspected page is paused or busy.

use std::sync::Arc;
use std::thread;

use jsloop::{Clock, Inbox, Level, Options, Page, Screen, Source, Viewport};
use serde_json::Value;

use super::{Command, Inspector};
use crate::terminal::notice;
use crate::views::lock;

/// In CSS pixels.
pub const WIDTH: u32 = 420;

const SLOWEST: f64 = 0.01;

fn command(arguments: &[Value]) -> Option<Command> {
    let word = arguments.first()?.as_str()?;
    Some(match word {
        "pause" => Command::TogglePause,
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
    let run = move || {
        let markup =
            concat!(include_str!("panel.html"), "<script>", include_str!("panel.js"), "</script>");
        let mut options = Options::default();
        (options.clock, options.viewport, options.offline) = (Clock::Real, viewport, true);
        let output = |_: Level, text: &str| notice(&format!("the inspector's panel: {text}"));
        let source = Source::from_markup("panel.html", markup.as_bytes())?;
        let mut page = Page::on_screen(source, options, output, screen, inbox)?;
        let commanded = inspector.clone();
        page.register_function("takeSnapshot", move |_| Ok(inspector.snapshot()));
        page.register_function("sendCommand", move |arguments| {
            commanded.command(command(arguments).ok_or("no such command")?);
            Ok(Value::Null)
        });
        page.run();
        Ok(())
    };
    let fail =
        |cause: &dyn std::error::Error| notice(&format!("cannot open the inspector: {cause}"));
    let body = move || run().unwrap_or_else(|error: jsloop::Error| fail(&error));
    if let Err(error) = thread::Builder::new().stack_size(jsloop::STACK_SIZE).spawn(body) {
        fail(&error);
    }
}
