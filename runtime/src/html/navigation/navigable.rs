//! A place in which one document follows another.
//!
//! <https://html.spec.whatwg.org/multipage/document-sequences.html#navigables>

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use jsloop_render::{Picture, Viewport};
use url::Url;

use crate::agent::Scope;
use crate::html::ONLY_IN_WINDOWS;
use crate::outside::actions::Actions;
use crate::outside::options::{Options, refresh_interval};
use crate::outside::profile::StorageArea;
use crate::outside::remote::Screen;

pub(crate) type FrameRecorder = Box<dyn FnMut(Duration, Picture)>;

/// Holds all that a reload leaves as it is, apart from the profile.
pub(crate) struct Navigable {
    /// Whether it is the one that the user sees and acts on.
    pub(crate) is_top_level: bool,
    pub(crate) screen: RefCell<Option<Box<dyn Screen>>>,
    /// Takes each frame with its time from the start of the run.
    pub(crate) recorder: RefCell<Option<FrameRecorder>>,
    /// As the screen was last told.
    pub(crate) takes_text: Cell<bool>,
    pub(crate) viewport: Cell<Viewport>,
    pub(crate) refresh_interval: Cell<Duration>,
    pub(crate) is_hidden: Cell<bool>,
    /// Whether its window has the keyboard.
    pub(crate) has_focus: Cell<bool>,
    /// Whether hiding it took the focus away, so that showing it gives that back.
    pub(crate) had_focus_when_hidden: Cell<bool>,
    /// How many turns of the wheel have come from its window.
    pub(crate) turns_received: Cell<u64>,
    /// What was last copied. A screen may have a clipboard that knows better.
    pub(crate) clipboard: RefCell<String>,
    /// What the user has yet to do.
    pub(crate) actions: RefCell<Actions>,
    pub(crate) session_storage: StorageArea,
    /// Where it is to start again once the running task ends.
    pub(crate) reload_at: Cell<Option<Url>>,
    /// Whether a reload began its document, and not a link or a form.
    pub(crate) was_reloaded: Cell<bool>,
}

impl Navigable {
    pub(crate) fn top_level(options: &Options, screen: Option<Box<dyn Screen>>) -> Self {
        Self {
            is_top_level: true,
            screen: RefCell::new(screen),
            actions: RefCell::new(options.actions.clone()),
            ..Self::unseen(options)
        }
    }

    pub(crate) fn unseen(options: &Options) -> Self {
        Self {
            is_top_level: false,
            screen: RefCell::default(),
            recorder: RefCell::default(),
            takes_text: Cell::new(false),
            viewport: Cell::new(options.viewport),
            refresh_interval: Cell::new(refresh_interval(options.refresh_rate)),
            is_hidden: Cell::new(false),
            has_focus: Cell::new(true),
            had_focus_when_hidden: Cell::new(false),
            turns_received: Cell::new(0),
            clipboard: RefCell::default(),
            actions: RefCell::default(),
            session_storage: StorageArea::default(),
            reload_at: Cell::default(),
            was_reloaded: Cell::new(false),
        }
    }

    pub(crate) fn of(scope: &Scope) -> Rc<Self> {
        scope.realm.slots.find::<Rc<Self>>().expect(ONLY_IN_WINDOWS).clone()
    }

    pub(crate) fn has_screen(&self) -> bool {
        self.screen.borrow().is_some()
    }

    /// Whether anything takes its frames.
    pub(crate) fn is_pictured(&self) -> bool {
        self.has_screen() || self.recorder.borrow().is_some()
    }
}
