//! What the user sees and acts on, whichever documents it has.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use jsloop_dom::NodeId;
use jsloop_render::Picture;

use super::commit::NewDocument;
use super::navigable::Navigable;
use crate::agent::Scope;
use crate::html::ONLY_IN_WINDOWS;
use crate::outside::actions::Actions;
use crate::outside::options::{Options, refresh_interval};
use crate::outside::remote::Screen;
use crate::outside::source::Source;

pub(crate) type FrameRecorder = Box<dyn FnMut(Duration, Picture)>;

/// It lasts for the whole run, and holds nothing of script's.
pub(crate) struct Tab {
    /// The page that the user named. It need not be a file that can be read again.
    pub(crate) first_page: Source,
    /// The top-level navigables. The first is shown, and script has opened the others.
    pub(super) windows: RefCell<Vec<Rc<Navigable>>>,
    /// What the first is to show, in a new agent, once the running task ends.
    pub(crate) next_document: Cell<Option<NewDocument>>,
    pub(crate) screen: RefCell<Option<Box<dyn Screen>>>,
    /// Takes each frame with its time from the start of the run.
    pub(crate) recorder: RefCell<Option<FrameRecorder>>,
    /// As the screen was last told.
    pub(crate) takes_text: Cell<bool>,
    pub(crate) refresh_interval: Cell<Duration>,
    pub(crate) is_hidden: Cell<bool>,
    /// Whether its window has the keyboard.
    pub(crate) has_focus: Cell<bool>,
    /// Whether hiding it took the focus away, so that showing it gives that back.
    pub(crate) had_focus_when_hidden: Cell<bool>,
    /// How many turns of the wheel have come from its window.
    pub(crate) turns_received: Cell<u64>,
    /// What was last copied. A screen may have a clipboard that knows better.
    pub(crate) clipboard: RefCell<crate::html::input::clipboard::Contents>,
    /// What the user has yet to do.
    pub(crate) actions: RefCell<Actions>,
}

impl Tab {
    pub(crate) fn new(
        first: &NewDocument,
        options: &Options,
        screen: Option<Box<dyn Screen>>,
    ) -> Self {
        Self {
            first_page: first.source.clone(),
            windows: RefCell::new(vec![Navigable::shown(first, options.viewport)]),
            next_document: Cell::default(),
            screen: RefCell::new(screen),
            recorder: RefCell::default(),
            takes_text: Cell::new(false),
            refresh_interval: Cell::new(refresh_interval(options.refresh_rate)),
            is_hidden: Cell::new(false),
            has_focus: Cell::new(true),
            had_focus_when_hidden: Cell::new(false),
            turns_received: Cell::new(0),
            clipboard: RefCell::default(),
            actions: RefCell::new(options.actions.clone()),
        }
    }

    /// The agent holds it weakly, so that the screen goes with the page and not with its garbage.
    pub(crate) fn give_to_agent(self: &Rc<Self>, scope: &Scope) {
        scope.agent.slots.insert(Rc::downgrade(self));
    }

    pub(crate) fn of(scope: &Scope) -> Rc<Self> {
        scope.agent.slots.find::<Weak<Self>>().and_then(|tab| tab.upgrade()).expect(ONLY_IN_WINDOWS)
    }

    pub(crate) fn has_screen(&self) -> bool {
        self.screen.borrow().is_some()
    }

    /// Whether anything takes its frames.
    pub(crate) fn is_pictured(&self) -> bool {
        self.has_screen() || self.recorder.borrow().is_some()
    }

    pub(crate) fn shown(&self) -> Rc<Navigable> {
        self.windows.borrow()[0].clone()
    }

    /// Those of every window, each followed by its descendants.
    pub(crate) fn navigables(&self) -> Vec<Rc<Navigable>> {
        self.windows.borrow().iter().flat_map(Navigable::inclusive_descendants).collect()
    }

    /// <https://html.spec.whatwg.org/multipage/document-sequences.html#content-navigable>
    pub(crate) fn content_of(&self, iframe: NodeId) -> Option<Rc<Navigable>> {
        self.navigables().into_iter().find(|navigable| navigable.container == Some(iframe))
    }
}

/// Runs `steps` in the realm of each document, a parent before its children.
pub(crate) fn for_each_document(scope: &mut Scope, mut steps: impl FnMut(&mut Scope)) {
    if !scope.agent.has_several_realms() {
        return steps(scope);
    }
    for navigable in Tab::of(scope).navigables() {
        navigable.run(scope, &mut steps);
    }
}
