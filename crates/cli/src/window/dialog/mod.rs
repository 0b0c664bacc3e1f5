//! `alert`, `confirm` and `prompt` in the window. The dialog takes the page's place and its input,
//! with the page's last picture behind it.

use std::collections::BTreeSet;
use std::sync::mpsc::Sender;

use jsloop::{Answer, Bitmap, Dialog, Input, Options, Remote, Viewport};
use serde_json::{Value, json};
use winit::event_loop::EventLoopProxy;

use super::Message;
use super::compositor::CompositorThread;
use crate::outputs::as_png;
use crate::own_page::OwnPage;

/// A browser cuts a message short too.
const LONGEST_MESSAGE: usize = 10_000;

pub(super) struct OpenDialog {
    remote: Remote,
    compositor: CompositorThread,
    bitmap: Option<Bitmap>,
    /// What has gone down since it opened: a key's code, or a button's name.
    pressed: BTreeSet<String>,
}

impl OpenDialog {
    pub(super) fn open(
        dialog: Dialog,
        answers: Sender<Answer>,
        behind: Option<Bitmap>,
        viewport: Viewport,
        proxy: EventLoopProxy<Message>,
    ) -> Self {
        let (compositor, screen) = CompositorThread::start(proxy, None);
        let (remote, inbox) = Remote::with_inbox();
        let behind = behind.unwrap_or(Bitmap { width: 1, height: 1, rgba: vec![u8::MAX; 4] });
        let mut options = Options::default();
        options.viewport = viewport;
        options.set_loader(move |_| Some(as_png(&behind)));
        let question = json!({
            "kind": format!("{:?}", dialog.kind),
            "message": dialog.message.chars().take(LONGEST_MESSAGE).collect::<String>(),
            "text": dialog.default,
        });
        let markup = concat!(
            include_str!("dialog.html"),
            "<script>",
            include_str!("dialog.js"),
            "</script>"
        );
        OwnPage { name: "the dialog", markup, options }.start(screen, inbox, |page| {
            page.register_function("question", move |_| Ok(question.clone()));
            page.register_function("answer", move |arguments| {
                let text = arguments.first().and_then(Value::as_str);
                let _ = answers
                    .send(text.map_or(Answer::Dismiss, |it| Answer::Accept(Some(it.into()))));
                Ok(Value::Null)
            });
        });
        Self { remote, compositor, bitmap: None, pressed: BTreeSet::new() }
    }

    pub(super) fn resize(&self, viewport: Viewport) {
        self.remote.send(Input::Resized(viewport));
    }

    /// Takes what is meant for the dialog, and returns what the page is to get. That is the release of
    /// whatever it saw go down.
    pub(super) fn filter(&mut self, input: Input) -> Option<Input> {
        match &input {
            Input::KeyDown(key) => _ = self.pressed.insert(key.code.clone()),
            Input::MouseDown(button) => _ = self.pressed.insert(format!("{button:?}")),
            _ => {}
        }
        let is_for_page = match &input {
            Input::KeyUp(key) => !self.pressed.remove(&key.code),
            Input::MouseUp(button) => !self.pressed.remove(&format!("{button:?}")),
            Input::Modifiers(_) => true,
            _ => false,
        };
        // Nobody can answer what they have not seen.
        if self.bitmap.is_some() {
            self.remote.send(input.clone());
        }
        is_for_page.then_some(input)
    }

    pub(super) fn bitmap(&mut self) -> Option<&Bitmap> {
        self.bitmap = self.compositor.take_bitmap().or(self.bitmap.take());
        self.bitmap.as_ref()
    }
}

impl Drop for OpenDialog {
    fn drop(&mut self) {
        self.remote.send(Input::Close);
        self.compositor.finish();
    }
}
