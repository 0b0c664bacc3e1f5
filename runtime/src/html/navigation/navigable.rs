//! A place in which one document follows another: a window, or an iframe.
//!
//! <https://html.spec.whatwg.org/multipage/document-sequences.html#navigables>

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU64, Ordering};

use jsloop_dom::NodeId;
use jsloop_render::Viewport;

use super::commit::NewDocument;
use super::load::Load;
use super::sandbox::Sandbox;
use super::session_history::{Entry, Position, SessionHistory};
use crate::agent::{Realm, Scope};
use crate::html::ONLY_IN_WINDOWS;
use crate::outside::control::Seat;
use crate::outside::origin::Origin;
use crate::outside::profile::StorageAreas;

/// What a top-level navigable shares with its descendants.
///
/// <https://html.spec.whatwg.org/multipage/document-sequences.html#traversable-navigables>
#[derive(Default)]
pub(crate) struct Traversable {
    /// False for a window that script has opened.
    pub(crate) is_shown: bool,
    pub(crate) session_storage: StorageAreas,
    pub(crate) opener: RefCell<Weak<Navigable>>,
    /// Windows that share this can find each other by name.
    pub(crate) group: Rc<()>,
    pub(crate) is_closing: Cell<bool>,
    /// What it has inherited from its opener.
    pub(crate) sandbox: Sandbox,
    /// The navigable that keys go to. With none, they go to the top-level one.
    pub(crate) focused: RefCell<Weak<Navigable>>,
    pub(crate) history: RefCell<SessionHistory>,
}

/// It holds nothing of script's, and so may outlast an agent.
pub(crate) struct Navigable {
    /// Zero for the page's own. No two others in the process have the same.
    pub(crate) id: u64,
    pub(crate) traversable: Rc<Traversable>,
    /// Its iframe element.
    pub(crate) container: Option<NodeId>,
    pub(crate) name: RefCell<String>,
    /// An iframe's is as it was last measured, and is empty if the iframe has no box.
    pub(crate) viewport: Cell<Viewport>,
    /// Whether its document has had any use for the iframe's size.
    pub(crate) is_measured: Cell<bool>,
    pub(crate) delays_parent: Cell<bool>,
    pub(super) position: Position,
    pub(super) entry: RefCell<Rc<Entry>>,
    parent: Weak<Self>,
    /// Deviation: as in Chromium, they are in the order of their insertion, and not of the tree.
    children: RefCell<Vec<Rc<Self>>>,
    realm: RefCell<Weak<Realm>>,
}

impl Navigable {
    pub(super) fn shown(first: &NewDocument, viewport: Viewport) -> Rc<Self> {
        let entry = Entry::new(Load::of_document(first));
        Self::top_level(Traversable { is_shown: true, ..Traversable::default() }, entry, viewport)
    }

    pub(super) fn top_level(
        traversable: Traversable,
        entry: Rc<Entry>,
        viewport: Viewport,
    ) -> Rc<Self> {
        traversable.history.borrow_mut().begin(entry.clone());
        let window = Self::new(Rc::new(traversable), entry, viewport);
        Rc::new(Self { id: if window.traversable.is_shown { 0 } else { window.id }, ..window })
    }

    fn new(traversable: Rc<Traversable>, entry: Rc<Entry>, viewport: Viewport) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            traversable,
            container: None,
            name: RefCell::default(),
            viewport: Cell::new(viewport),
            is_measured: Cell::new(false),
            delays_parent: Cell::new(false),
            position: Position::default(),
            entry: RefCell::new(entry),
            parent: Weak::new(),
            children: RefCell::default(),
            realm: RefCell::default(),
        }
    }

    /// `number` tells it from the other iframes of the present document.
    pub(super) fn add_child(
        self: &Rc<Self>,
        container: NodeId,
        number: u32,
        entry: Rc<Entry>,
    ) -> Rc<Self> {
        let child = Rc::new(Self {
            container: Some(container),
            position: self.position.within(&self.entry(), number),
            parent: Rc::downgrade(self),
            ..Self::new(self.traversable.clone(), entry, self.viewport.get())
        });
        self.children.borrow_mut().push(child.clone());
        child
    }

    pub(super) fn remove_child(&self, child: &Rc<Self>) {
        self.children.borrow_mut().retain(|other| !Rc::ptr_eq(other, child));
    }

    /// That of the current realm, which may have gone on to another document since.
    pub(crate) fn of(scope: &Scope) -> Rc<Self> {
        scope.realm.slots.find::<Rc<Self>>().expect(ONLY_IN_WINDOWS).clone()
    }

    pub(super) fn entry(&self) -> Rc<Entry> {
        self.entry.borrow().clone()
    }

    /// That of its active document. `None` once it has been destroyed.
    pub(crate) fn realm(&self) -> Option<Rc<Realm>> {
        self.realm.borrow().upgrade().filter(|realm| !realm.is_closed())
    }

    pub(super) fn set_realm(&self, realm: &Rc<Realm>) {
        self.realm.replace(Rc::downgrade(realm));
        self.is_measured.set(false);
    }

    pub(crate) fn origin(&self) -> Option<Origin> {
        self.realm().map(|realm| realm.access().origin.clone())
    }

    /// Runs `steps` in the realm of its active document, unless it has been destroyed.
    pub(crate) fn run<T>(
        &self,
        scope: &mut Scope,
        steps: impl FnOnce(&mut Scope) -> T,
    ) -> Option<T> {
        Some(scope.in_realm(Some(self.realm()?), |scope| steps(scope)))
    }

    pub(crate) fn parent(&self) -> Option<Rc<Self>> {
        self.parent.upgrade()
    }

    pub(crate) fn inclusive_ancestors(self: &Rc<Self>) -> impl Iterator<Item = Rc<Self>> + use<> {
        std::iter::successors(Some(self.clone()), |navigable| navigable.parent())
    }

    pub(crate) fn top(self: &Rc<Self>) -> Rc<Self> {
        self.parent().map_or_else(|| self.clone(), |parent| parent.top())
    }

    pub(crate) fn seat(self: &Rc<Self>) -> Seat {
        Seat { window: self.top().id, frame: self.id }
    }

    pub(crate) fn is_within(self: &Rc<Self>, other: &Rc<Self>) -> bool {
        self.inclusive_ancestors().any(|ancestor| Rc::ptr_eq(&ancestor, other))
    }

    /// Whether it is the top-level navigable that the user sees.
    pub(crate) fn is_the_page(&self) -> bool {
        self.container.is_none() && self.traversable.is_shown
    }

    pub(crate) fn opener(&self) -> Option<Rc<Self>> {
        self.traversable.opener.borrow().upgrade().filter(|_| self.container.is_none())
    }

    pub(crate) fn children(&self) -> Vec<Rc<Self>> {
        self.children.borrow().clone()
    }

    pub(crate) fn inclusive_descendants(self: &Rc<Self>) -> Vec<Rc<Self>> {
        let mut all = vec![self.clone()];
        all.extend(self.children.borrow().iter().flat_map(Self::inclusive_descendants));
        all
    }

    /// The one among its traversable's that keys go to.
    pub(crate) fn focused(self: &Rc<Self>) -> Rc<Self> {
        let focused = self.traversable.focused.borrow().upgrade();
        focused.filter(|focused| focused.realm().is_some()).unwrap_or_else(|| self.top())
    }
}
