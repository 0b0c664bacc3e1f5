//! Lets each API keep state of its own type, with no list of the APIs.

use std::any::{Any, TypeId};
use std::cell::{OnceCell, RefCell, RefMut};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// Far more than there are types of state, so that a search seldom passes the first place.
const PLACES: usize = 128;

trait Slot: Any {
    fn clear(&self);
}

impl<T: 'static> Slot for RefCell<Option<T>> {
    fn clear(&self) {
        drop(self.take());
    }
}

/// Holds at most one value of each type. Each can be borrowed while others are.
pub(crate) struct Slots([OnceCell<Box<dyn Slot>>; PLACES]);

impl Default for Slots {
    fn default() -> Self {
        Self([const { OnceCell::new() }; PLACES])
    }
}

impl Slots {
    #[inline]
    fn slot<T: 'static>(&self) -> &RefCell<Option<T>> {
        let first = FxBuildHasher.hash_one(TypeId::of::<T>()) as usize % PLACES;
        let found = self.0[first].get().and_then(|slot| (&**slot as &dyn Any).downcast_ref());
        found.unwrap_or_else(|| self.search_from(first))
    }

    /// Takes the first free place, if `T` has none yet.
    #[inline(never)]
    fn search_from<T: 'static>(&self, first: usize) -> &RefCell<Option<T>> {
        let mut places = (first..first + PLACES).map(|index| &self.0[index % PLACES]);
        let found = places.find_map(|place| {
            let slot: &dyn Any = &**place.get_or_init(|| Box::new(RefCell::new(None::<T>)));
            slot.downcast_ref()
        });
        found.expect("there are more places than types of state")
    }

    pub(crate) fn get<T: Default + 'static>(&self) -> RefMut<'_, T> {
        RefMut::map(self.slot().borrow_mut(), Option::get_or_insert_default)
    }

    pub(crate) fn find<T: 'static>(&self) -> Option<RefMut<'_, T>> {
        RefMut::filter_map(self.slot().borrow_mut(), Option::as_mut).ok()
    }

    pub(crate) fn insert<T: 'static>(&self, value: T) {
        drop(self.slot().replace(Some(value)));
    }

    pub(crate) fn clear(&self) {
        self.0.iter().filter_map(OnceCell::get).for_each(|slot| slot.clear());
    }
}
