//! `localStorage` and `sessionStorage`. Both are kept in memory, for the length of the run.
//!
//! <https://html.spec.whatwg.org/multipage/webstorage.html#the-storage-interface>

use boa_engine::{JsResult, JsString, JsValue};

use crate::agent::Scope;
use crate::html::navigation::navigable::Navigable;
use crate::outside::profile::{StorageArea, StoredItems};
use crate::realm::api::Api;
use crate::realm::webidl::{Call, Interface, LegacyObject, Outcome, getter, method};

pub(crate) static API: Api = Api {
    interfaces: &[&STORAGE],
    members: &[&[getter("localStorage", storage), getter("sessionStorage", storage)]],
    ..Api::NONE
};

/// Chromium's, in UTF-16 units.
const QUOTA: usize = 5 << 20;

struct Storage(StorageArea);

pub(crate) static STORAGE: Interface = Interface::new(
    "Storage",
    &[&[
        getter("length", |c| Ok(c.legacy::<Storage>()?.0.items().map.len().into())),
        method("key", 1, |c| {
            let (storage, index) = (c.legacy::<Storage>()?, c.unsigned_long(0)?);
            c.ret(storage.0.items().map.keys().nth(index as usize).cloned())
        }),
        method("getItem", 1, |c| {
            let (storage, name) = (c.legacy::<Storage>()?, c.string(0)?);
            c.ret(storage.0.items().map.get(&name).map(|units| JsString::from(&units[..])))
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
            c.legacy::<Storage>()
                .map(|it| *it.0.items() = StoredItems::default())
                .and_then(|()| c.ret(()))
        }),
    ]],
);

pub(crate) fn storage(c: &mut Call) -> Outcome {
    let area = match c.member {
        "localStorage" => c.realm.access.profile.local_storage.clone(),
        _ => Navigable::of(c).session_storage.clone(),
    };
    c.same_object(|c| c.create_legacy(&STORAGE, Storage(area)).map(Into::into))
}

impl LegacyObject for Storage {
    fn names(&self, _: &Scope) -> Vec<String> {
        self.0.items().map.keys().cloned().collect()
    }

    fn named_item(&self, _: &mut Scope, name: &str) -> Option<JsValue> {
        let is_member = STORAGE.own_members().any(|it| it.name == name);
        self.0
            .items()
            .map
            .get(name)
            .filter(|_| !is_member)
            .map(|units| JsString::from(&units[..]).into())
    }

    fn set_named(&self, scope: &mut Scope, name: &str, value: &JsValue) -> JsResult<bool> {
        let value = value.to_string(scope.js)?;
        let mut items = self.0.items();
        let size = items.size + name.len() + value.len()
            - items.map.get(name).map_or(0, |old| name.len() + old.len());
        if size > QUOTA {
            return Err(scope.dom_exception(
                "QuotaExceededError",
                format!("Setting the value of '{name}' exceeded the quota."),
            ));
        }
        items.size = size;
        items.map.insert(name.into(), value.to_vec());
        Ok(true)
    }

    fn delete_named(&self, _: &mut Scope, name: &str) {
        let items = &mut *self.0.items();
        items.size -= items.map.remove(name).map_or(0, |old| name.len() + old.len());
    }

    fn is_a_map(&self) -> bool {
        true
    }
}
