//! A message between its posting and its delivery, when it belongs to no realm.

use boa_engine::object::builtins::JsArray;
use boa_engine::{JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::Key;

use super::transfer::{PortTransfer, TransferList, receive_ports};
use crate::agent::Scope;
use crate::html::scripting::steps::own_script;
use crate::outside::portable::Portable;
use crate::realm::portable::portable_of;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Outcome, ToJs};

/// The three parts of what `api.d.ts` calls `Serialized`.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Message {
    root: JsValue,
    /// Undefined if the root is a primitive that stands for itself. Schedulers post those all the
    /// time, and so they do without `structured_clone.js`.
    records: JsValue,
    /// What each port that it transfers has become.
    pub(super) ports: Vec<JsValue>,
}

impl Message {
    /// <https://html.spec.whatwg.org/multipage/structured-data.html#structuredserializewithtransfer>
    pub(crate) fn serialize(
        scope: &mut Scope,
        value: JsValue,
        transfer: TransferList,
    ) -> JsResult<Self> {
        if !value.is_object() && !value.is_symbol() && transfer.has_only_ports(scope) {
            let ship = PortTransfer::of(scope).ship;
            let ports = transfer.0.iter().map(|port| ship(scope, port)).collect::<JsResult<_>>()?;
            return Ok(Self { root: value, records: JsValue::undefined(), ports });
        }
        let transfer = transfer.0.to_js(scope)?;
        let parts = call_export(scope, "serialize", &[value, transfer])?;
        Self::from_parts(scope, &parts)
    }

    /// Returns the data, and any array of ports. `None` says that an exception has been reported.
    ///
    /// <https://html.spec.whatwg.org/multipage/structured-data.html#structureddeserializewithtransfer>
    pub(crate) fn deserialize(self, scope: &mut Scope) -> Option<(JsValue, Option<JsValue>)> {
        if self.records.is_undefined() && self.ports.is_empty() {
            return Some((self.root, None));
        }
        own_script(scope, move |js| {
            let scope = &mut Scope::new(js);
            if self.records.is_undefined() {
                return Ok((self.root, Some(receive_ports(scope, &self.ports)?)));
            }
            let parts = self.into_parts(scope)?;
            let result = call_export(scope, "deserialize", &[parts])?.to_object(scope.js)?;
            Ok((result.get(Key("data"), scope.js)?, Some(result.get(Key("ports"), scope.js)?)))
        })
    }

    pub(crate) fn into_portable(self, scope: &mut Scope) -> JsResult<Portable> {
        let parts = self.into_parts(scope)?;
        portable_of(&parts, scope)
    }

    pub(crate) fn from_portable(scope: &mut Scope, portable: Portable) -> JsResult<Self> {
        let parts = portable.to_js(scope)?;
        Self::from_parts(scope, &parts)
    }

    fn into_parts(self, scope: &mut Scope) -> Outcome {
        vec![self.root, self.records, self.ports.to_js(scope)?].to_js(scope)
    }

    fn from_parts(scope: &mut Scope, parts: &JsValue) -> JsResult<Self> {
        let js = &mut *scope.js;
        let parts = parts.to_object(js)?;
        let ports = JsArray::from_object(parts.get(2, js)?.to_object(js)?)?;
        let ports = (0..ports.length(js)?).map(|index| ports.get(index, js));
        let ports = ports.collect::<JsResult<_>>()?;
        Ok(Self { root: parts.get(0, js)?, records: parts.get(1, js)?, ports })
    }
}
