//! Keeps the units. Boa knows a script only by a path, so we give it the index of the script's [`Unit`].

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use boa_engine::Context;

use super::{Location, Unit};
use crate::state::{Untraced, keep_in_realm, realm_slot, share, slot};
use crate::syntax::Goal;

/// An error of a realm that lives on may have frames of one that does not, and so may a
/// [`CallSite`](crate::CallSite). For them, this many units that no realm has are kept.
const ORPHANS_KEPT: usize = 64;

/// Where a text starts, how it is parsed, and the text.
type Identity = (Location, Goal, Rc<str>);

#[derive(Default)]
struct Store {
    units: BTreeMap<usize, Rc<Unit>>,
    /// A string that an interval compiles again and again is kept once, as is a text of many realms.
    indices: HashMap<Identity, usize>,
    texts_rewritten: usize,
}

/// Those that were compiled in a realm. Its functions and errors keep it, and so these, alive.
type UnitsOfRealm = Untraced<RefCell<BTreeMap<usize, Rc<Unit>>>>;

pub(crate) fn install(context: &mut Context) {
    share(context, |_| RefCell::<Store>::default());
    slot::<RefCell<Store>>(context).borrow_mut().drop_old_orphans();
    keep_in_realm(context, UnitsOfRealm::default());
}

impl Store {
    fn drop_old_orphans(&mut self) {
        let orphans = self.units.iter().filter(|(_, unit)| Rc::strong_count(unit) == 1);
        let old: Vec<_> = orphans.map(|(&index, _)| index).rev().skip(ORPHANS_KEPT).collect();
        for unit in old.iter().filter_map(|index| self.units.remove(index)) {
            self.indices.remove(&(unit.source.start.clone(), unit.goal, unit.text.clone()));
        }
    }
}

/// The unit that Boa knows by this path, in whichever realm.
pub(crate) fn unit(context: &Context, path: &str) -> Option<Rc<Unit>> {
    slot::<RefCell<Store>>(context).borrow().units.get(&path.parse().ok()?).cloned()
}

/// The paths by which Boa knows those of the current realm's units that pass a test.
pub(crate) fn paths_where(context: &Context, test: impl Fn(&Unit) -> bool) -> Vec<String> {
    let units = realm_slot::<UnitsOfRealm>(context);
    let units = units.0.borrow();
    units.iter().filter(|(_, unit)| test(unit)).map(|(index, _)| index.to_string()).collect()
}

pub(crate) fn next_text_number(context: &Context) -> usize {
    let store = slot::<RefCell<Store>>(context);
    let mut store = store.borrow_mut();
    store.texts_rewritten += 1;
    store.texts_rewritten
}

/// Gives the current realm a unit, and returns it with its index. `make` gets that index, and is
/// called only if no realm has such a unit.
pub(crate) fn find_or_add<E>(
    context: &mut Context,
    identity: Identity,
    make: impl FnOnce(&mut Context, usize) -> Result<Unit, E>,
) -> Result<(usize, Rc<Unit>), E> {
    let store = slot::<RefCell<Store>>(context);
    let known = store.borrow().indices.get(&identity).copied();
    let index = known.unwrap_or_else(|| next_text_number(context));
    if known.is_none() {
        let unit = Rc::new(make(context, index)?);
        store.borrow_mut().indices.insert(identity, index);
        store.borrow_mut().units.insert(index, unit);
    }
    let unit = store.borrow().units[&index].clone();
    realm_slot::<UnitsOfRealm>(context).0.borrow_mut().insert(index, unit.clone());
    Ok((index, unit))
}
