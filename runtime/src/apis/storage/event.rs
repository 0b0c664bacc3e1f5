//! <https://html.spec.whatwg.org/multipage/webstorage.html#the-storageevent-interface>

use boa_engine::{JsString, JsValue};
use jsloop_event_loop::TaskSource;

use super::Kind;
use super::{Storage, area_of, own_storage};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, may_be_heard, new_event};
use crate::dom::event::{EVENT, event_interface, field, fields, initialize};
use crate::outside::neighbours::Word;
use crate::outside::origin::StorageKey;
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
pub(super) fn broadcast(scope: &mut Scope, &Storage(ref area, kind): &Storage, change: Change) {
    let (own, access) = (scope.realm.owner, scope.realm.access());
    let neighbours = &access.profile.neighbours;
    if matches!(kind, Kind::Local) && neighbours.are_several() {
        let texts = [&change.key, &change.old, &change.new].map(|it| Some(it.as_ref()?.to_vec()));
        let word = Word::Stored(access.storage_key(), texts, scope.realm.url().into());
        neighbours.tell(&scope.agent.session.cluster, &word);
    }
    if !scope.agent.has_several_realms() {
        return;
    }
    let (key, url) = (access.storage_key(), scope.realm.url());
    scope.for_each_realm(|scope| {
        let is_other = scope.realm.owner != own;
        if is_other && scope.realm.access().storage_key() == key && area_of(scope, kind).is(area) {
            queue_storage_event(scope, kind, change.clone(), url.as_str().into());
        }
    });
}

/// For a change that another page has made.
pub(crate) fn announce_change_from_afar(
    scope: &mut Scope,
    storage_key: &StorageKey,
    texts: [Option<Vec<u16>>; 3],
    url: &str,
) {
    let [key, old, new] = texts.map(|text| text.map(|units| JsString::from(&units[..])));
    let change = Change { key, old, new };
    scope.for_each_realm(|scope| {
        if scope.realm.access().storage_key() == *storage_key {
            queue_storage_event(scope, Kind::Local, change.clone(), url.into());
        }
    });
}

fn queue_storage_event(scope: &Scope, kind: Kind, Change { key, old, new }: Change, url: JsString) {
    scope.queue_task("`storage` event", TaskSource::DomManipulation, move |scope| {
        if may_be_heard(scope, None, "storage")
            && let Ok(storage) = own_storage(scope, kind)
        {
            let texts = [("key", key), ("oldValue", old), ("newValue", new), ("url", Some(url))];
            let texts = texts.map(|(name, text)| (name, text.map_or(JsValue::null(), Into::into)));
            let fields = texts.into_iter().chain([("storageArea", storage.into())]);
            let event = new_event(scope, &STORAGE_EVENT, "storage", Flags::NONE, fields);
            dispatch(scope, &event, scope.window());
        }
    });
}
