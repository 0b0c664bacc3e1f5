//! `localStorage` and `sessionStorage`. Both are kept in memory, for the length of the run.
//!
//! <https://html.spec.whatwg.org/multipage/webstorage.html#the-storage-interface>

mod event;

pub(crate) use self::event::announce_change_from_afar;

use boa_engine::{JsObject, JsResult, JsString, JsValue};

use self::event::{Change, STORAGE_EVENT, broadcast};
use crate::agent::Scope;
use crate::html::navigation::navigable::Navigable;
use crate::outside::profile::StorageArea;
use crate::realm::api::Api;
use crate::realm::webidl::{Call, Interface, LegacyObject, Outcome, getter, method};

pub(crate) static API: Api = Api {
    interfaces: &[&STORAGE, &STORAGE_EVENT],
    members: &[&[getter("localStorage", storage), getter("sessionStorage", storage)]],
    ..Api::NONE
};

/// Chromium's, in UTF-16 units.
const QUOTA: usize = 5 << 20;

#[derive(Clone, Copy)]
enum Kind {
    Local,
    Session,
}

struct Storage(StorageArea, Kind);

/// A window's two, by kind.
#[derive(Default)]
struct Objects([Option<JsObject>; 2]);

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
            let storage = c.legacy::<Storage>()?;
            if !std::mem::take(&mut *storage.0.items()).map.is_empty() {
                broadcast(c, &storage, Change::default());
            }
            c.ret(())
        }),
    ]],
);

fn storage(c: &mut Call) -> Outcome {
    if c.realm.access().origin.is_opaque() {
        return Err(c.exception("SecurityError", "The document has no origin, and so no storage"));
    } else if c.realm.is_closed() {
        return Ok(JsValue::null());
    }
    let kind = if c.member == "localStorage" { Kind::Local } else { Kind::Session };
    own_storage(c, kind).map(Into::into)
}

fn area_of(scope: &Scope, kind: Kind) -> StorageArea {
    let access = scope.realm.access();
    match kind {
        Kind::Local => access.profile.local_storage.area(access.storage_key()),
        Kind::Session => {
            Navigable::of(scope).traversable.session_storage.area(access.storage_key())
        }
    }
}

fn own_storage(scope: &mut Scope, kind: Kind) -> JsResult<JsObject> {
    if let Some(known) = scope.state::<Objects>().0[kind as usize].clone() {
        return Ok(known);
    }
    let object = scope.create_legacy(&STORAGE, Storage(area_of(scope, kind), kind))?;
    scope.state::<Objects>().0[kind as usize] = Some(object.clone());
    Ok(object)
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
        let old = items.map.insert(name.into(), value.to_vec()).map(|old| JsString::from(&old[..]));
        drop(items);
        if old.as_ref() != Some(&value) {
            broadcast(scope, self, Change { key: Some(name.into()), old, new: Some(value) });
        }
        Ok(true)
    }

    fn delete_named(&self, scope: &mut Scope, name: &str) {
        let Some(old) = self.0.items().map.remove(name) else { return };
        self.0.items().size -= name.len() + old.len();
        broadcast(
            scope,
            self,
            Change { key: Some(name.into()), old: Some(JsString::from(&old[..])), new: None },
        );
    }

    fn is_a_map(&self) -> bool {
        true
    }
}
