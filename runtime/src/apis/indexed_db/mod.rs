//! <https://w3c.github.io/IndexedDB/>
//!
//! The data is in the origin's bucket, where `layout.js` says. Locks there give the order of
//! connections and transactions, so windows and workers can share a database.

mod keys;

use boa_engine::JsValue;

use crate::dom::event::{EVENT, event_interface, field};
use crate::realm::api::{Api, Script};
use crate::realm::webidl::{Conversion, Interface};

pub(crate) static API: Api = Api {
    interfaces: &[&VERSION_CHANGE_EVENT],
    scripts: &[
        Script { text: include_str!("keys.js"), globals: "IDBKeyRange", internal: "databaseKeys" },
        Script { text: include_str!("layout.js"), globals: "", internal: "databaseLayout" },
        Script {
            text: include_str!("transactions.js"),
            globals: "DOMStringList IDBOpenDBRequest IDBRequest IDBTransaction",
            internal: "databaseTransactions",
        },
        Script {
            text: include_str!("cursors.js"),
            globals: "IDBCursor IDBCursorWithValue",
            internal: "openCursorOn",
        },
        Script {
            text: include_str!("stores.js"),
            globals: "IDBIndex IDBObjectStore IDBRecord",
            internal: "createStoreHandle",
        },
        Script {
            text: include_str!("connections.js"),
            globals: "IDBDatabase",
            internal: "createConnection",
        },
        Script { text: include_str!("factory.js"), globals: "IDBFactory indexedDB", internal: "" },
    ],
    host: &[keys::HOST],
    ..Api::NONE
};

const VERSION: Conversion = |scope, given| {
    let number = given.unwrap_or_default().to_number(scope.js)?;
    Ok(if number.is_finite() { number.trunc().rem_euclid(2f64.powi(64)) } else { 0.0 }.into())
};

static VERSION_CHANGE_EVENT: Interface = event_interface(
    "IDBVersionChangeEvent",
    &EVENT,
    &[&[
        field("newVersion", |scope, given| match given.filter(|it| !it.is_null()) {
            None => Ok(JsValue::null()),
            given => VERSION(scope, given),
        }),
        field("oldVersion", VERSION),
    ]],
);
