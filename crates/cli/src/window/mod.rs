//! The window. It has the main thread to itself, so a busy page never freezes it.
//!
//! ```text
//!  main thread ── Input ──> page thread ── Picture ──> compositor ── Bitmap ──> main thread
//! ```

mod compositor;
mod dialog;
mod dock;
mod input;
mod monitor;
mod open_window;
mod screen;
mod zoom;

use std::mem::ManuallyDrop;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use jsloop::{Answer, Dialog, Input, Source};
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::keyboard::NamedKey;
use winit::window::WindowId;

use self::open_window::OpenWindow;
use crate::arguments::Arguments;
use crate::console::status_so_far;
use crate::run::loop_has_ended;
use crate::status::Status;
use crate::terminal::notice;
use crate::{ending, limits};

/// How long a page gets to notice that its window was closed.
const CLOSING_TIME: Duration = Duration::from_millis(500);

/// X11 says nothing when a window is minimised, beyond taking its focus shortly before, and nothing
/// when a window manager refuses a size. So the window looks for itself, after this long.
const SETTLING_TIME: Duration = Duration::from_millis(200);

/// What other threads tell the window.
#[derive(Debug)]
enum Message {
    BitmapReady,
    Title(String),
    BusyOrFreed,
    TakesText(bool),
    /// The page waits until it has an answer, or the sender is dropped.
    Asked(Dialog, Sender<Answer>),
    Answered,
    Finished(Status),
}

struct Application<'a> {
    arguments: &'a Arguments,
    source: &'a Source,
    proxy: EventLoopProxy<Message>,
    window: Option<OpenWindow>,
    is_closing: bool,
    outcome: Option<Result<Status, String>>,
}

/// Fails, before the page has run at all, if there can be no window.
pub fn run(arguments: &Arguments, source: &Source) -> Result<Status, String> {
    let event_loop = EventLoop::with_user_event().build().map_err(|_| "there is no display")?;
    let proxy = event_loop.create_proxy();
    let mut application =
        Application { arguments, source, proxy, window: None, is_closing: false, outcome: None };
    let result = event_loop.run_app(&mut application);
    // On Wayland, freeing the surface once the loop has gone crashes. The process is about to end anyway.
    let window = ManuallyDrop::new(application.window);
    match (application.outcome, &*window) {
        (Some(outcome), _) => outcome,
        (None, None) => Err("there is no display".into()),
        (None, Some(_)) => {
            notice(&format!(
                "the window was lost: {}",
                result.err().map_or("no reason given".into(), |it| it.to_string())
            ));
            ending::abandon(status_so_far())
        }
    }
}

impl Application<'_> {
    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: Result<Status, String>) {
        self.outcome = Some(outcome);
        event_loop.exit();
    }
}

impl ApplicationHandler<Message> for Application<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            match OpenWindow::new(
                event_loop,
                self.arguments,
                self.source.clone(),
                self.proxy.clone(),
            ) {
                Ok(window) => self.window = Some(window),
                Err(reason) => self.end(event_loop, Err(reason)),
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        let Some(window) = &mut self.window else { return };
        match message {
            Message::BitmapReady => window.request_redraw(),
            Message::Title(title) => window.set_title(&title),
            Message::BusyOrFreed => window.show_title(),
            Message::TakesText(takes_text) => window.set_takes_text(takes_text),
            Message::Asked(..) if self.is_closing => {}
            Message::Asked(dialog, answers) => window.open_dialog(dialog, answers),
            Message::Answered => window.close_dialog(),
            Message::Finished(status) => {
                window.present_last_frame();
                self.end(event_loop, Ok(status));
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.as_mut().filter(|_| !self.is_closing) else { return };
        let wake_after =
            |time| event_loop.set_control_flow(ControlFlow::WaitUntil(Instant::now() + time));
        match event {
            _ if window.is_closed_by(&event) => {
                window.send(Input::Close);
                window.stop_presenting();
                self.is_closing = true;
                wake_after(CLOSING_TIME);
            }
            WindowEvent::Focused(has_focus) => {
                window.set_focused(has_focus);
                wake_after(SETTLING_TIME);
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. }
                if event.logical_key == NamedKey::F12 =>
            {
                if event.state.is_pressed() && !event.repeat && !is_synthetic {
                    window.toggle_dock();
                    wake_after(SETTLING_TIME);
                }
            }
            event => window.handle(event),
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        self.window.iter_mut().for_each(OpenWindow::end_abandoned_draft);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        let (StartCause::ResumeTimeReached { .. }, Some(window)) = (cause, &mut self.window) else {
            return;
        };
        event_loop.set_control_flow(ControlFlow::Wait);
        if !self.is_closing {
            window.fit();
        } else if !loop_has_ended() {
            notice("the window was closed while a script was running; the page was abandoned");
            ending::abandon(status_if_abandoned());
        }
    }

    /// On macOS, Cmd-Q ends the process as soon as this returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if self.outcome.is_none() && self.window.is_some() {
            ending::conclude(status_if_abandoned());
        }
    }
}

fn status_if_abandoned() -> Status {
    if limits::is_stuck() { Status::Stopped } else { status_so_far() }
}
