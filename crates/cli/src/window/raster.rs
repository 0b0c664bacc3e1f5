//! The raster thread, between two one-slot mailboxes. A slow stage drops frames; it never queues them.

use std::sync::mpsc::{SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use jsloop::{Answer, Bitmap, Dialog, Picture, Rasterizer, Screen};
use winit::event_loop::EventLoopProxy;

use super::Message;
use crate::terminal::notice;

struct Mailbox<T>(Mutex<Option<T>>);

impl<T> Mailbox<T> {
    fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(None)))
    }

    fn swap(&self, new: Option<T>) -> Option<T> {
        std::mem::replace(&mut *self.0.lock().expect("a swap cannot panic"), new)
    }
}

#[derive(PartialEq)]
enum Signal {
    Picture,
    Finish,
}

pub(super) struct RasterThread {
    bitmaps: Arc<Mailbox<Bitmap>>,
    signals: SyncSender<Signal>,
    thread: Option<JoinHandle<()>>,
}

/// The page's end.
pub(super) struct WindowScreen {
    pictures: Arc<Mailbox<Picture>>,
    signals: SyncSender<Signal>,
    /// Only the user's page tells the window more than its pictures.
    proxy: Option<EventLoopProxy<Message>>,
}

impl RasterThread {
    pub(super) fn start(proxy: EventLoopProxy<Message>) -> (Self, WindowScreen) {
        let (pictures, bitmaps) = (Mailbox::new(), Mailbox::new());
        let (signals, received) = sync_channel(1);
        let screen = WindowScreen {
            pictures: pictures.clone(),
            signals: signals.clone(),
            proxy: Some(proxy.clone()),
        };
        let outbox = bitmaps.clone();
        let thread = thread::spawn(move || {
            let (mut rasterizer, mut has_failed) = (Rasterizer::default(), false);
            for _ in received.iter().take_while(|signal| *signal != Signal::Finish) {
                match pictures.swap(None).map(|picture| rasterizer.rasterize(picture)) {
                    Some(Ok(bitmap)) => {
                        outbox.swap(Some(bitmap));
                        let _ = proxy.send_event(Message::BitmapReady);
                    }
                    Some(Err(error)) if !std::mem::replace(&mut has_failed, true) => {
                        notice(&error.to_string())
                    }
                    _ => {}
                }
                rasterizer.take_notice().inspect(|it| notice(it));
            }
        });
        (Self { bitmaps, signals, thread: Some(thread) }, screen)
    }

    pub(super) fn take_bitmap(&self) -> Option<Bitmap> {
        self.bitmaps.swap(None)
    }

    /// Lets the thread finish what it has, and returns the bitmap that has not been shown, if any.
    pub(super) fn finish(&mut self) -> Option<Bitmap> {
        self.signals.send(Signal::Finish).ok()?;
        self.thread.take()?.join().ok()?;
        self.take_bitmap()
    }
}

impl WindowScreen {
    pub(super) fn for_own_page(self) -> Self {
        Self { proxy: None, ..self }
    }

    fn tell(&self, message: Message) {
        let _ = self.proxy.as_ref().map(|proxy| proxy.send_event(message));
    }
}

impl Screen for WindowScreen {
    fn show(&mut self, picture: Picture) {
        self.pictures.swap(Some(picture));
        // If the channel is full, the signal that is in it will do.
        let _ = self.signals.try_send(Signal::Picture);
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
}
