//! The realm that a scope is in.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use super::realm::Realm;

/// Layout is asked for through a shared scope, and an iframe's depends on its parent's. So this can
/// lead to an ancestor for a while, with no `&mut`.
pub(crate) struct CurrentRealm {
    realm: Rc<Realm>,
    generations_up: Cell<u32>,
}

impl CurrentRealm {
    #[inline]
    pub(super) fn new(realm: Rc<Realm>) -> Self {
        Self { realm, generations_up: Cell::new(0) }
    }

    pub(super) fn with_parent<T>(&self, steps: impl FnOnce() -> T) -> Option<T> {
        self.parent.as_ref().filter(|parent| !parent.is_closed())?;
        self.generations_up.update(|count| count + 1);
        let result = steps();
        self.generations_up.update(|count| count - 1);
        Some(result)
    }
}

impl Deref for CurrentRealm {
    type Target = Rc<Realm>;

    #[inline]
    fn deref(&self) -> &Rc<Realm> {
        (0..self.generations_up.get())
            .fold(&self.realm, |realm, _| realm.parent.as_ref().unwrap_or(realm))
    }
}
