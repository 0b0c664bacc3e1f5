//! <https://html.spec.whatwg.org/multipage/structured-data.html#transferable-objects>

use boa_engine::{JsObject, JsResult, JsSymbol, JsValue};
use rustc_hash::FxHashSet;

use super::event::frozen_array;
use crate::agent::Scope;
use crate::realm::webidl::{Call, Given, GivenDictionary, Member, Outcome, method, type_error};

/// How a realm's ports are transferred, since the web has one kind and Node another.
#[derive(Clone, Copy)]
pub(crate) struct PortTransfer {
    pub(crate) is_port: fn(&JsValue) -> bool,
    /// Whether it is a port that has not been detached.
    pub(crate) can_ship: fn(&JsValue) -> bool,
    /// Detaches a port, and returns what a message carries in its place.
    pub(crate) ship: fn(&mut Scope, &JsValue) -> Outcome,
    /// Makes a port of that.
    pub(crate) receive: fn(&mut Scope, &JsValue) -> Outcome,
    /// Takes what listens on a link whose other end has closed.
    pub(crate) note_close: fn(&mut Scope, JsObject),
}

impl PortTransfer {
    pub(super) fn of(scope: &Scope) -> Self {
        // A closed realm has lost its slots, and is never Node's.
        scope.realm.slots.find().map_or(super::ports::PORT_TRANSFER, |transfer| *transfer)
    }
}

pub(crate) const HOST: &[Member] = &[
    method("canShipPort", 1, |c| Ok((PortTransfer::of(c).can_ship)(&c.arg(0)).into())),
    method("shipPort", 1, |c| {
        let port = c.arg(0);
        (PortTransfer::of(c).ship)(c, &port)
    }),
    method("receivePort", 1, |c| {
        let shipped = c.arg(0);
        (PortTransfer::of(c).receive)(c, &shipped)
    }),
];

pub(super) fn receive_ports(scope: &mut Scope, shipped: &[JsValue]) -> Outcome {
    let receive = PortTransfer::of(scope).receive;
    let ports = shipped.iter().map(|port| receive(scope, port)).collect::<JsResult<_>>()?;
    frozen_array(scope, ports)
}

/// Objects, which may yet prove not to be transferable.
#[derive(Default)]
pub(crate) struct TransferList(pub(crate) Vec<JsValue>);

impl TransferList {
    /// The second argument of a port's or a worker's `postMessage`: a list, or options that hold one.
    ///
    /// <https://webidl.spec.whatwg.org/#dfn-overload-resolution-algorithm>
    pub(crate) fn from_second_argument(c: &mut Call) -> JsResult<Self> {
        let given = c.given(1);
        if given.value.is_null_or_undefined() {
            return Ok(Self::default());
        }
        let object =
            given.value.as_object().ok_or_else(|| c.error("Overload resolution failed"))?;
        let iterate = object.get(JsSymbol::iterator(), c.js)?;
        if iterate.is_null_or_undefined() {
            let options = given.dictionary(c, "StructuredSerializeOptions")?;
            return Self::from_options(&options, c);
        }
        let refusal = || type_error(format!("{}@@iterator must be a function", c.preamble()));
        let iterate = iterate.as_callable().ok_or_else(refusal)?;
        Self::from_items(given.sequence_by(c, &iterate)?, c)
    }

    pub(crate) fn from_options(options: &GivenDictionary, c: &mut Call) -> JsResult<Self> {
        Ok(options.read(c, "transfer", Self::convert)?.unwrap_or_default())
    }

    pub(super) fn convert(given: &Given, c: &mut Call) -> JsResult<Self> {
        Self::from_items(given.sequence(c)?, c)
    }

    fn from_items(items: Vec<Given>, c: &Call) -> JsResult<Self> {
        let object_of =
            |item: &Given| item.of_type(c, "object", JsValue::as_object).map(Into::into);
        items.iter().map(object_of).collect::<JsResult<_>>().map(Self)
    }

    /// Whether all that it holds, if anything, are different ports that can be shipped.
    pub(super) fn has_only_ports(&self, scope: &Scope) -> bool {
        let mut seen = FxHashSet::default();
        let can_ship = PortTransfer::of(scope).can_ship;
        self.0.iter().all(|item| can_ship(item) && seen.insert(item.as_object()))
    }
}
