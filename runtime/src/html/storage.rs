//! `localStorage` and `sessionStorage`. Both are kept in memory, for the length of the run.
//!
//! <https://html.spec.whatwg.org/multipage/webstorage.html#the-storage-interface>

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use boa_engine::{JsResult, JsString, JsValue};

use crate::host::Scope;
use crate::webidl::{Call, Interface, LegacyObject, Outcome, getter, method};

/// Chromium's, in UTF-16 units.
const QUOTA: usize = 5 << 20;

#[derive(Default)]
pub(crate) struct Items {
    map: BTreeMap<String, JsString>,
    size: usize,
}

pub(crate) type StorageArea = Rc<RefCell<Items>>;

struct Storage(StorageArea);

pub(super) static STORAGE: Interface = Interface::new(
    "Storage",
    &[&[
        getter("length", |c| Ok(c.legacy::<Storage>()?.0.borrow().map.len().into())),
        method("key", 1, |c| {
            let (storage, index) = (c.legacy::<Storage>()?, c.unsigned_long(0)?);
            c.ret(storage.0.borrow().map.keys().nth(index as usize).cloned())
        }),
        method("getItem", 1, |c| {
            let (storage, name) = (c.legacy::<Storage>()?, c.string(0)?);
            c.ret(storage.0.borrow().map.get(&name).cloned())
        }),
        method("setItem", 2, |c| {
            let (storage, name, value) = (c.legacy::<Storage>()?, c.string(0)?, c.arg(1));
            storage.set_named(c, &name, &value).map(|_| JsValue::undefined())
        }),
        method("removeItem", 1, |c| {
            let (storage, name) = (c.legacy::<Storage>()?, c.string(0)?);
            storage.delete_named(c, &name);
            c.ret(())
        }),
        method("clear", 0, |c| {
            c.legacy::<Storage>().map(|it| drop(it.0.take())).and_then(|()| c.ret(()))
        }),
    ]],
);

pub(super) fn storage(c: &mut Call) -> Outcome {
    let session = &c.host.session;
    let area =
        if c.member == "localStorage" { &session.local_storage } else { &session.session_storage }
            .clone();
    c.same_object(|c| c.create_legacy(&STORAGE, Storage(area)).map(Into::into))
}

impl LegacyObject for Storage {
    fn names(&self, _: &Scope) -> Vec<String> {
        self.0.borrow().map.keys().cloned().collect()
    }

    fn named_item(&self, _: &mut Scope, name: &str) -> Option<JsValue> {
        let is_member = STORAGE.own_members().any(|it| it.name == name);
        self.0.borrow().map.get(name).filter(|_| !is_member).cloned().map(Into::into)
    }

    fn set_named(&self, scope: &mut Scope, name: &str, value: &JsValue) -> JsResult<bool> {
        let value = value.to_string(scope.js)?;
        let mut items = self.0.borrow_mut();
        let size = items.size + name.len() + value.len()
            - items.map.get(name).map_or(0, |old| name.len() + old.len());
        if size > QUOTA {
            return Err(scope.dom_exception(
                "QuotaExceededError",
                format!("Setting the value of '{name}' exceeded the quota."),
            ));
        }
        items.size = size;
        items.map.insert(name.into(), value);
        Ok(true)
    }

    fn delete_named(&self, _: &mut Scope, name: &str) {
        let items = &mut *self.0.borrow_mut();
        items.size -= items.map.remove(name).map_or(0, |old| name.len() + old.len());
    }

    fn is_a_map(&self) -> bool {
        true
    }
}
