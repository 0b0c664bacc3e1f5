//! The page's end of a window.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use arboard::Clipboard;
use jsloop::{Answer, Dialog, Picture, Screen};
use winit::event_loop::EventLoopProxy;

use super::Message;
use super::compositor::{Mailbox, Signal};
use crate::terminal::notice;

pub(super) struct WindowScreen {
    pictures: Arc<Mailbox<Picture>>,
    signals: Sender<Signal>,
    /// Only the user's page tells the window more than its pictures.
    proxy: Option<EventLoopProxy<Message>>,
    /// It is opened at first need. On Linux, what was copied lasts only as long as this does.
    clipboard: Option<Option<Clipboard>>,
}

impl WindowScreen {
    pub(super) fn new(
        pictures: Arc<Mailbox<Picture>>,
        signals: Sender<Signal>,
        proxy: Option<EventLoopProxy<Message>>,
    ) -> Self {
        Self { pictures, signals, proxy, clipboard: None }
    }

    fn tell(&self, message: Message) {
        let _ = self.proxy.as_ref().map(|proxy| proxy.send_event(message));
    }

    fn clipboard(&mut self) -> Option<&mut Clipboard> {
        let complain = |error: &arboard::Error| {
            notice(&format!("text can be pasted only within the page: {error}"))
        };
        self.clipboard.get_or_insert_with(|| Clipboard::new().inspect_err(complain).ok()).as_mut()
    }
}

impl Screen for WindowScreen {
    fn show(&mut self, picture: Picture) {
        // If one was waiting, its signal will do.
        if self.pictures.swap(Some(picture)).is_none() {
            let _ = self.signals.send(Signal::Picture);
        }
    }

    fn set_title(&mut self, title: &str) {
        self.tell(Message::Title(title.into()));
    }

    fn ask(&mut self, dialog: Dialog) -> Option<Answer> {
        let (sender, answers) = channel();
        let time_left = dialog.time_left.unwrap_or(Duration::MAX);
        self.tell(Message::Asked(dialog, sender));
        let answer = answers.recv_timeout(time_left).unwrap_or(Answer::Dismiss);
        self.tell(Message::Answered);
        Some(answer)
    }

    fn set_takes_text(&mut self, takes_text: bool) {
        self.tell(Message::TakesText(takes_text));
    }

    fn copy(&mut self, text: &str) {
        if let Some(Err(error)) = self.clipboard().map(|it| it.set_text(text)) {
            notice(&format!("cannot copy: {error}"));
        }
    }

    fn paste(&mut self) -> Option<String> {
        Some(self.clipboard()?.get_text().unwrap_or_default())
    }
}
