//! The inspector's panel at the window's right: its place, its input and its pixels.

use std::sync::Arc;

use jsloop::{Bitmap, Input, Remote, Viewport};
use winit::event_loop::EventLoopProxy;

use super::Message;
use super::compositor::CompositorThread;
use crate::views::inspector::{Command, Inspector, panel};

pub(super) struct Dock {
    inspector: Arc<Inspector>,
    remote: Remote,
    compositor: CompositorThread,
    bitmap: Option<Bitmap>,
    has_pointer: bool,
}

/// The page's part of a window, and the panel's.
pub(super) fn split(window: Viewport) -> [Viewport; 2] {
    let page = window.width.saturating_sub(panel_width(window.scale)).max(1);
    [page, window.width.saturating_sub(page)].map(|width| Viewport { width, ..window })
}

/// In device pixels.
pub(super) fn panel_width(scale: f64) -> u32 {
    (f64::from(panel::WIDTH) * scale).round() as u32
}

impl Dock {
    pub(super) fn open(
        inspector: Arc<Inspector>,
        window: Viewport,
        proxy: EventLoopProxy<Message>,
    ) -> Self {
        let (compositor, screen) = CompositorThread::start(proxy, None);
        let (remote, inbox) = Remote::with_inbox();
        inspector.command(Command::Speed(1.0));
        let viewport = Viewport { width: panel_width(window.scale), ..window };
        panel::start(inspector.clone(), viewport, screen, inbox);
        Self { inspector, remote, compositor, bitmap: None, has_pointer: false }
    }

    pub(super) fn resize(&self, window: Viewport) {
        self.remote.send(Input::Resized(split(window)[1]));
    }

    /// Takes what is meant for the panel, and returns what the page is to get.
    pub(super) fn filter(&mut self, input: Input, window: Viewport) -> Option<Input> {
        let edge = f64::from(split(window)[0].width) / window.scale;
        match input {
            Input::MouseMoved { x, y } if x >= edge => {
                self.remote.send(Input::MouseMoved { x: x - edge, y });
                (!std::mem::replace(&mut self.has_pointer, true)).then_some(Input::MouseLeft)
            }
            Input::MouseMoved { .. } | Input::MouseLeft => {
                if std::mem::take(&mut self.has_pointer) {
                    self.remote.send(Input::MouseLeft);
                }
                Some(input)
            }
            Input::MouseDown(_) | Input::MouseUp(_) | Input::Wheel { .. } if self.has_pointer => {
                self.remote.send(input);
                None
            }
            Input::KeyDown(ref key) | Input::KeyUp(ref key) => {
                let command = match key.key.as_str() {
                    "F8" => Command::TogglePause,
                    "F7" => Command::StepCall,
                    "F9" => Command::StepMicrotask,
                    "F10" => Command::StepTask,
                    "F11" => Command::StepFrame,
                    _ => return Some(input),
                };
                if matches!(input, Input::KeyDown(_)) {
                    self.inspector.command(command);
                }
                None
            }
            input => Some(input),
        }
    }

    /// The page and the panel side by side.
    pub(super) fn compose(&mut self, page: Option<&Bitmap>, window: Viewport) -> Bitmap {
        self.bitmap = self.compositor.take_bitmap().or(self.bitmap.take());
        let [width, edge] = [window.width, split(window)[0].width].map(|it| it as usize * 4);
        let mut rgba = vec![u8::MAX; width * window.height as usize];
        for (bitmap, columns) in [(page, 0..edge), (self.bitmap.as_ref(), edge..width)] {
            let rows = bitmap.iter().flat_map(|it| it.rgba.chunks_exact(it.width as usize * 4));
            for (from, to) in rows.zip(rgba.chunks_exact_mut(width)) {
                let length = from.len().min(columns.len());
                to[columns.start..][..length].copy_from_slice(&from[..length]);
            }
        }
        Bitmap { width: window.width, height: window.height, rgba }
    }
}

impl Drop for Dock {
    fn drop(&mut self) {
        self.remote.send(Input::Close);
        self.compositor.finish();
        self.inspector.command(Command::Speed(1.0));
        self.inspector.command(Command::Resume);
    }
}
