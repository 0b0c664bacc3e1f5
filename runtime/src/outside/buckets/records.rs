//! One ordered map, which holds all of an origin's databases. A change is made under a lock, and can
//! be undone until that lock's changes are committed.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound::{Excluded, Included};

use super::Units;
use super::locks::LockId;
use crate::outside::portable::Portable;

#[derive(Default)]
pub(crate) struct Records {
    map: BTreeMap<Units, Portable>,
    /// Each key that was changed and what it had before, oldest first.
    undo: HashMap<LockId, Vec<(Units, Option<Portable>)>>,
}

impl Records {
    pub(crate) fn read(&self, key: &Units) -> Option<&Portable> {
        self.map.get(key)
    }

    /// From `start` up to, but not including, `end`.
    pub(crate) fn keys(
        &self,
        start: &Units,
        end: &Units,
    ) -> impl DoubleEndedIterator<Item = &Units> {
        self.map.range::<Units, _>((Included(start), Excluded(end.max(start)))).map(|it| it.0)
    }

    pub(crate) fn write(&mut self, lock: LockId, key: Units, value: Portable) {
        let old = self.map.insert(key.clone(), value);
        self.undo.entry(lock).or_default().push((key, old));
    }

    pub(crate) fn erase(&mut self, lock: LockId, start: Units, end: Units) {
        if start < end {
            let erased = self.map.extract_if(start..end, |_, _| true);
            self.undo.entry(lock).or_default().extend(erased.map(|(key, old)| (key, Some(old))));
        }
    }

    pub(crate) fn commit(&mut self, lock: LockId) {
        self.undo.remove(&lock);
    }

    pub(super) fn roll_back(&mut self, lock: LockId) {
        for (key, old) in self.undo.remove(&lock).into_iter().flatten().rev() {
            match old {
                Some(value) => self.map.insert(key, value),
                None => self.map.remove(&key),
            };
        }
    }
}
