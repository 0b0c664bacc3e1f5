//! The two directions between a page and a window on another thread.

use super::neighbours::Word;
use std::any::Any;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use jsloop_event_loop::IoId;
use jsloop_render::{Picture, Viewport};

/// Where a page's frames are shown.
pub trait Screen {
    /// Must not block: the page's thread calls it.
    fn show(&mut self, picture: Picture);
    fn set_title(&mut self, title: &str);

    /// Shows a dialog, and blocks until it is answered. `None` says that nobody can be asked, and
    /// dismisses it.
    fn ask(&mut self, _dialog: Dialog) -> Option<Answer> {
        None
    }

    /// Says whether a text field has the focus. Elsewhere an input method would swallow the page's keys.
    fn set_takes_text(&mut self, _takes_text: bool) {}

    /// Puts text that the user has copied on the system's clipboard.
    fn copy(&mut self, _text: &str) {}

    /// The text on the system's clipboard. With `None`, the page gets what it last copied itself.
    fn paste(&mut self) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
}

/// What `alert`, `confirm` or `prompt` asks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    /// What a prompt's field begins with.
    pub default: String,
    /// The real time after which the run ends, answered or not.
    pub time_left: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// With a prompt's text, unless that is its default.
    Accept(Option<String>),
    Dismiss,
}

/// The values are those of `MouseEvent.button`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Main = 0,
    Auxiliary = 1,
    Secondary = 2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
    pub meta: bool,
}

/// A key, in the terms of `KeyboardEvent`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// What it means, such as `a` or `Enter`.
    pub key: String,
    /// Where it is, such as `KeyA`.
    pub code: String,
}

/// Something that the user or the window system did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// In CSS pixels from the viewport's corner.
    MouseMoved {
        x: f64,
        y: f64,
    },
    MouseDown(Button),
    MouseUp(Button),
    MouseLeft,
    /// In CSS pixels, positive to the right and down.
    Wheel {
        x: f64,
        y: f64,
    },
    KeyDown(Key),
    KeyUp(Key),
    /// Text that came by no key, as from an input method.
    Text(String),
    Modifiers(Modifiers),
    Resized(Viewport),
    RefreshRate(f64),
    Hidden(bool),
    Close,
    /// Whether the window has the keyboard. It is taken to have it at first.
    Focused(bool),
    /// What an input method has so far. [`Text`](Self::Text) completes it, and an empty one cancels it.
    Draft(String),
}

pub(crate) type IoResult = io::Result<Box<dyn Any + Send>>;

/// Tells which agent began an operation, since a reload leaves the inbox to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Requester(u64);

impl Requester {
    pub(crate) fn unique() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

pub(crate) enum Message {
    Input(Input),
    IoEnded { requester: Requester, id: IoId, took: Duration, result: IoResult },
    Wake,
    Word(Box<Word>),
}

/// Sends input to a page from any thread.
#[derive(Clone)]
pub struct Remote(pub(crate) Sender<Message>);

/// The page's end of a [`Remote`].
pub struct Inbox {
    pub(crate) messages: Receiver<Message>,
    pub(crate) remote: Remote,
}

impl Remote {
    pub fn with_inbox() -> (Self, Inbox) {
        let (sender, messages) = channel();
        (Self(sender.clone()), Inbox { messages, remote: Self(sender) })
    }

    /// Input for a page that has ended is dropped.
    pub fn send(&self, input: Input) {
        let _ = self.0.send(Message::Input(input));
    }

    /// Makes a waiting page look round.
    #[doc(hidden)]
    pub fn wake(&self) {
        let _ = self.0.send(Message::Wake);
    }
}
