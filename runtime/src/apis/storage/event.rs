//! <https://html.spec.whatwg.org/multipage/webstorage.html#the-storageevent-interface>

use boa_engine::{JsString, JsValue};
use jsloop_event_loop::TaskSource;

use super::{Storage, area_of, own_storage};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, may_be_heard, new_event};
use crate::dom::event::{EVENT, event_interface, field, fields, initialize};
use crate::realm::webidl::{Conversion, Interface, method};

const NULLABLE_STRING: Conversion = |scope, given| match given.filter(|value| !value.is_null()) {
    Some(value) => Ok(value.to_string(scope.js)?.into()),
    None => Ok(JsValue::null()),
};

pub(super) static STORAGE_EVENT: Interface = event_interface(
    "StorageEvent",
    &EVENT,
    &[&[
        field("key", NULLABLE_STRING),
        field("newValue", NULLABLE_STRING),
        field("oldValue", NULLABLE_STRING),
        field("storageArea", fields::OBJECT),
        field("url", fields::STRING),
        method("initStorageEvent", 1, |c| initialize(c, "key oldValue newValue url storageArea")),
    ]],
);

/// That of `clear` has none of these.
#[derive(Clone, Default)]
pub(super) struct Change {
    pub(super) key: Option<JsString>,
    pub(super) old: Option<JsString>,
    pub(super) new: Option<JsString>,
}

/// Tells every other window that has the same area.
///
/// <https://html.spec.whatwg.org/multipage/webstorage.html#concept-storage-broadcast>
pub(super) fn broadcast(scope: &mut Scope, &Storage(ref area, kind): &Storage, change: Change) {
    if !scope.agent.has_several_realms() {
        return;
    }
    let (own, key, url) = (
        scope.realm.owner,
        scope.realm.access().storage_key(),
        JsString::from(scope.realm.url().as_str()),
    );
    scope.for_each_realm(|scope| {
        if scope.realm.owner == own
            || scope.realm.access().storage_key() != key
            || !area_of(scope, kind).is(area)
        {
            return;
        }
        let (Change { key, old, new }, url) = (change.clone(), url.clone());
        scope.queue_task("`storage` event", TaskSource::DomManipulation, move |scope| {
            if may_be_heard(scope, None, "storage")
                && let Ok(storage) = own_storage(scope, kind)
            {
                let texts =
                    [("key", key), ("oldValue", old), ("newValue", new), ("url", Some(url))];
                let texts =
                    texts.map(|(name, text)| (name, text.map_or(JsValue::null(), Into::into)));
                let fields = texts.into_iter().chain([("storageArea", storage.into())]);
                let event = new_event(scope, &STORAGE_EVENT, "storage", Flags::NONE, fields);
                dispatch(scope, &event, scope.window());
            }
        });
    });
}
