//! <https://dom.spec.whatwg.org/#eventtarget-event-listener-list>

use std::cell::{Cell, RefCell};

use boa_engine::{JsObject, JsString, JsValue};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use jsloop_engine::SourceText;
use rustc_hash::FxHashMap;

use crate::agent::trace::Origin;

/// A longer list has an index.
const LONGEST_SCANNED: usize = 16;

#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum ListenerCallback {
    /// A function, or an object with `handleEvent`.
    Object(JsObject),
    /// An `on…` handler. It keeps its place in the list when its value changes.
    Handler(GcRefCell<Handler>),
}

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum Handler {
    Value(JsValue),
    /// An attribute's text, compiled when first needed.
    Uncompiled(#[unsafe_ignore_trace] SourceText),
}

#[derive(Trace, Finalize)]
pub(crate) struct Listener {
    pub(crate) kind: JsString,
    pub(crate) callback: ListenerCallback,
    pub(crate) capture: bool,
    pub(crate) once: bool,
    pub(crate) passive: bool,
    /// Under Node, whether it is given a message's data in place of its event.
    pub(crate) takes_value: bool,
    /// Under Node, whether it is called even after `stopImmediatePropagation`.
    #[unsafe_ignore_trace]
    pub(crate) resists_stopping: Cell<bool>,
    /// A dispatch works on a copy of the list, and must skip those removed meanwhile.
    #[unsafe_ignore_trace]
    pub(crate) removed: Cell<bool>,
    #[unsafe_ignore_trace]
    pub(crate) origin: RefCell<Option<Origin>>,
}

impl Listener {
    pub(crate) fn new(kind: JsString, callback: ListenerCallback, origin: Option<Origin>) -> Self {
        Self {
            kind,
            callback,
            capture: false,
            once: false,
            passive: false,
            takes_value: false,
            resists_stopping: Cell::new(false),
            removed: Cell::new(false),
            origin: RefCell::new(origin),
        }
    }

    fn identity(&self) -> Identity {
        let callback = if let ListenerCallback::Object(object) = &self.callback {
            Some(object.clone())
        } else {
            None
        };
        (callback, self.kind.clone(), self.capture)
    }
}

/// The callback (none for a handler), the type and `capture`. No two in a list have the same.
type Identity = (Option<JsObject>, JsString, bool);

/// Most nodes have none, and the collector is quicker when their wrappers are small.
#[derive(Default, Trace, Finalize)]
pub(crate) struct Listeners(Option<Box<Listed>>);

impl Listeners {
    /// In the order in which they were added.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Gc<Listener>> {
        self.0.as_ref().map_or(&[][..], |it| &it.list).iter().filter(|it| !it.removed.get())
    }

    fn find(&self, identity: &Identity) -> Option<Gc<Listener>> {
        let index = &self.0.as_ref()?.index;
        match index.is_empty() {
            true => self.iter().find(|it| it.identity() == *identity).cloned(),
            false => index.get(identity).cloned(),
        }
    }

    pub(crate) fn same_as(&self, listener: &Listener) -> Option<Gc<Listener>> {
        self.find(&listener.identity())
    }

    pub(crate) fn handler(&self, kind: &JsString) -> Option<Gc<Listener>> {
        self.find(&(None, kind.clone(), false))
    }

    pub(crate) fn add(&mut self, listener: Gc<Listener>) {
        self.0.get_or_insert_default().add(listener);
    }

    pub(crate) fn clear(&mut self) {
        self.iter().for_each(|it| it.removed.set(true));
        self.0 = None;
    }

    pub(crate) fn remove(&mut self, listener: &Listener) {
        if !listener.removed.replace(true)
            && let Some(listed) = &mut self.0
        {
            listed.forget(listener);
        }
    }
}

#[derive(Default, Trace, Finalize)]
struct Listed {
    /// While there is an index, up to half of these have been removed.
    list: Vec<Gc<Listener>>,
    index: FxHashMap<Identity, Gc<Listener>>,
}

impl Listed {
    fn add(&mut self, listener: Gc<Listener>) {
        self.list.push(listener);
        let unindexed = match self.index.is_empty() {
            true if self.list.len() <= LONGEST_SCANNED => return,
            true => &self.list[..],
            false => &self.list[self.list.len() - 1..],
        };
        self.index.extend(unindexed.iter().map(|it| (it.identity(), it.clone())));
    }

    fn forget(&mut self, listener: &Listener) {
        self.index.remove(&listener.identity());
        if self.list.len() > 2 * self.index.len() {
            self.list.retain(|it| !it.removed.get());
        }
    }
}
