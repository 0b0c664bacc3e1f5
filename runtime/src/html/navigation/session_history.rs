//! The history that a window shares with its iframes. It is plain data.
//!
//! As in Chromium, each step has an entry for every navigable that there was at the time.
//!
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#session-history-infrastructure>

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use jsloop_render::canvas::Vec2;
use url::Url;

use super::load::Load;
use crate::html::forms::persisted_state::PersistedState;
use crate::outside::portable::Portable;

/// Chromium forgets the oldest beyond so many.
const MOST_STEPS: usize = 50;

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#session-history-entry>
#[derive(Clone)]
pub(crate) struct Entry {
    pub(super) url: RefCell<Url>,
    /// Entries of one document share it.
    pub(super) load: Rc<Load>,
    pub(super) state: Option<Portable>,
    /// Where the viewport was when the entry was left.
    pub(super) scroll_position: Cell<Vec2>,
    pub(super) scrolls_manually: Cell<bool>,
    /// As they were when its document was left.
    pub(super) controls: RefCell<PersistedState>,
}

impl Entry {
    pub(super) fn new(load: Rc<Load>) -> Rc<Self> {
        Rc::new(Self {
            url: RefCell::new(load.url.clone()),
            load,
            state: None,
            scroll_position: Cell::default(),
            scrolls_manually: Cell::new(false),
            controls: RefCell::default(),
        })
    }

    pub(super) fn url(&self) -> Url {
        self.url.borrow().clone()
    }

    pub(super) fn has_document_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.load, &other.load)
    }
}

/// The way down to a navigable: each document on it, and the number of the iframe in that. It is the
/// same when a traversal makes the documents anew.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position(Vec<(u64, u32)>);

impl Position {
    pub(super) fn within(&self, entry: &Entry, number: u32) -> Self {
        Self([&self.0[..], &[(entry.load.id, number)]].concat())
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }
}

#[derive(Clone, Default)]
pub(super) struct Step {
    /// How many steps were added before it.
    serial: u64,
    entries: BTreeMap<Position, Rc<Entry>>,
}

impl Step {
    pub(super) fn entry_at(&self, position: &Position) -> Option<Rc<Entry>> {
        self.entries.get(position).cloned()
    }

    /// The iframes of another document go with that.
    fn set(&mut self, position: &Position, entry: Rc<Entry>) {
        if self.entries.get(position).is_some_and(|old| !old.has_document_of(&entry)) {
            self.entries.retain(|other, _| !other.is_within(position));
        }
        self.entries.insert(position.clone(), entry);
    }
}

#[derive(Default)]
pub(crate) struct SessionHistory {
    steps: Vec<Step>,
    index: usize,
    added: u64,
    /// The index at which the queued traversals end, and from which one more would count.
    destination: Option<usize>,
}

impl SessionHistory {
    pub(super) fn begin(&mut self, entry: Rc<Entry>) {
        self.steps = vec![Step { serial: 0, entries: [(Position::default(), entry)].into() }];
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    /// The index of the current step, and for each its serial and the top-level URL.
    pub(crate) fn outline(&self) -> (usize, Vec<(u64, String)>) {
        let url = |step: &Step| step.entry_at(&Position::default()).map(|entry| entry.url().into());
        (
            self.index,
            self.steps.iter().map(|step| (step.serial, url(step).unwrap_or_default())).collect(),
        )
    }

    pub(super) fn current(&self) -> &Step {
        &self.steps[self.index]
    }

    pub(super) fn push(&mut self, position: &Position, entry: Rc<Entry>) {
        self.added += 1;
        let mut step = Step { serial: self.added, ..self.current().clone() };
        step.set(position, entry);
        self.steps.truncate(self.index + 1);
        self.steps.push(step);
        if self.steps.len() > MOST_STEPS {
            self.steps.remove(0);
        }
        (self.index, self.destination) = (self.steps.len() - 1, None);
    }

    pub(super) fn replace(&mut self, position: &Position, old: &Rc<Entry>, new: Rc<Entry>) {
        for (index, step) in self.steps.iter_mut().enumerate() {
            if index == self.index || step.entry_at(position).is_some_and(|it| Rc::ptr_eq(&it, old))
            {
                step.set(position, new.clone());
            }
        }
        self.destination = None;
    }

    /// A new iframe has its first entry in every step that has the document around it.
    pub(super) fn add_child(
        &mut self,
        (parent, around): (&Position, &Entry),
        child: &Position,
        entry: &Rc<Entry>,
    ) {
        let has_parent =
            |step: &&mut Step| step.entry_at(parent).is_some_and(|it| it.has_document_of(around));
        self.steps.iter_mut().filter(has_parent).for_each(|step| step.set(child, entry.clone()));
    }

    pub(super) fn forget(&mut self, position: &Position) {
        for step in &mut self.steps {
            step.entries.retain(|other, _| !other.is_within(position));
        }
    }

    /// The serial of the step that a traversal leads to, if it leads anywhere.
    ///
    /// Deviation: Chromium picks the step at once, and not when the traversal's turn comes. It drops
    /// a traversal that would be out of range from the current step, or that ends there.
    pub(super) fn pick(&mut self, delta: i32) -> Option<u64> {
        let from = |index: usize| {
            index.checked_add_signed(delta as isize).filter(|&it| it < self.steps.len())
        };
        let picked = from(self.index).and(from(self.destination.unwrap_or(self.index)))?;
        self.destination = Some(picked);
        (picked != self.index).then(|| self.steps[picked].serial)
    }

    /// Called when no more traversals are queued.
    pub(super) fn forget_destination(&mut self) {
        self.destination = None;
    }

    /// `None` if it has been dropped, or is the current one.
    pub(super) fn other_step(&self, serial: u64) -> Option<Step> {
        self.steps
            .iter()
            .find(|step| step.serial == serial && serial != self.current().serial)
            .cloned()
    }

    pub(super) fn go_to(&mut self, step: &Step) {
        self.index =
            self.steps.iter().position(|it| it.serial == step.serial).unwrap_or(self.index);
    }
}
