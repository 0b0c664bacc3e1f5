//! A message between its posting and its delivery, when it belongs to no realm.

use boa_engine::{JsResult, JsValue};
use boa_gc::{Finalize, Trace};

use super::records::{Item, Reader, Record, Travels, Writer, parts_of, unpack_list};
use super::transfer::{PortTransfer, TransferList, receive_ports};
use crate::agent::Scope;
use crate::html::scripting::steps::own_script;
use crate::outside::portable::Portable;
use crate::realm::scripts::call_export;
use crate::realm::webidl::ToJs;

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Message {
    root: Item,
    records: Vec<Record>,
    /// The name of the interface of each port and stream that it transfers. Undefined if the value
    /// cannot refer to any. Schedulers post such messages all the time, so those need no script of ours.
    kinds: JsValue,
    /// What each port that it transfers has become.
    pub(crate) ports: Vec<JsValue>,
}

impl Message {
    /// <https://html.spec.whatwg.org/multipage/structured-data.html#structuredserializewithtransfer>
    pub(crate) fn serialize(
        scope: &mut Scope,
        value: JsValue,
        transfer: TransferList,
    ) -> JsResult<Self> {
        if transfer.0.is_empty() || (!value.is_object() && transfer.has_only_ports(scope)) {
            let (mut writer, ship) = (Writer::new(&[]), PortTransfer::of(scope).ship);
            let root = writer.write(scope, value)?;
            let ports = transfer.0.iter().map(|port| ship(scope, port)).collect::<JsResult<_>>()?;
            return Ok(Self { root, records: writer.records, kinds: JsValue::undefined(), ports });
        }
        let transfer = transfer.0.to_js(scope)?;
        let plan = call_export(scope, "planTransfer", &[transfer])?;
        let [objects, kinds, complete] = parts_of(scope, &plan)?;
        let mut writer = Writer::new(&scope.items_of(&objects)?);
        let root = writer.write(scope, value)?;
        let ports = complete.to_object(scope.js)?.call(&JsValue::undefined(), &[], scope.js)?;
        Ok(Self { root, records: writer.records, kinds, ports: scope.items_of(&ports)? })
    }

    /// Returns the data, and any array of ports.
    ///
    /// <https://html.spec.whatwg.org/multipage/structured-data.html#structureddeserializewithtransfer>
    pub(crate) fn read(&self, scope: &mut Scope) -> JsResult<(JsValue, Option<JsValue>)> {
        let (objects, ports) = if self.ports.is_empty() {
            (Vec::new(), None)
        } else if self.kinds.is_undefined() {
            (Vec::new(), Some(receive_ports(scope, &self.ports)?))
        } else {
            let arguments = [self.kinds.clone(), self.ports.clone().to_js(scope)?];
            let received = call_export(scope, "receiveTransfer", &arguments)?;
            let [objects, ports] = parts_of(scope, &received)?;
            (scope.items_of(&objects)?, Some(ports))
        };
        Ok((Reader::new(objects, &self.records).read(scope, &self.root)?, ports))
    }

    /// As [`read`](Self::read), with no script on the stack. `None` says that an exception has been reported.
    pub(crate) fn deserialize(self, scope: &mut Scope) -> Option<(JsValue, Option<JsValue>)> {
        if self.records.is_empty() && self.ports.is_empty() {
            return self.read(scope).ok();
        }
        own_script(scope, move |js| self.read(&mut Scope::new(js)))
    }

    pub(crate) fn into_portable(self, scope: &mut Scope) -> JsResult<Portable> {
        let (root, records) = (self.root.pack(scope)?, self.records.pack(scope)?);
        Ok(Portable::List(vec![root, records, self.kinds.pack(scope)?, self.ports.pack(scope)?]))
    }

    pub(crate) fn from_portable(scope: &mut Scope, portable: Portable) -> JsResult<Self> {
        let [root, records, kinds, ports] = unpack_list(portable)?;
        Ok(Self {
            root: Item::unpack(scope, root)?,
            records: Vec::unpack(scope, records)?,
            kinds: kinds.to_js(scope)?,
            ports: Vec::unpack(scope, ports)?,
        })
    }
}
