//! How our scripts tell what a value is. These go by internal slots, so they are right for another
//! realm's objects, and no page can fool them.

use boa_engine::builtins::array_buffer::{ArrayBuffer, SharedArrayBuffer};
use boa_engine::builtins::dataview::DataView;
use boa_engine::builtins::date::Date;
use boa_engine::builtins::error::Error;
use boa_engine::builtins::map::ordered_map::OrderedMap;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::builtins::regexp::RegExp;
use boa_engine::builtins::set::ordered_set::OrderedSet;
use boa_engine::object::builtins::JsTypedArray;
use boa_engine::{JsBigInt, JsObject, JsResult, JsString, JsValue};

use super::call::{Call, Outcome};
use super::interface::{Member, method};
use super::states::{plain_attributes, slots_of, unwrap, wrap_state};

pub(crate) const BRANDS_HOST: &[Member] = &[
    method("is", 2, |c| Ok(unwrap_as_named(c)?.is_some().into())),
    method("unwrap", 2, |c| Ok(unwrap_as_named(c)?.map(JsValue::from).unwrap_or_default())),
    method("wrap", 1, |c| {
        let value = c.arg(0);
        wrap_state(c, value)
    }),
    method("kindOf", 1, kind_of),
    method("plainAttributes", 1, |c| {
        let object = c.arg(0).to_object(c.js)?;
        let attributes = plain_attributes(c, &object);
        Ok(c.record(attributes))
    }),
    method("disguise", 2, |c| {
        let (object, traps) = (c.arg(0).to_object(c.js)?, c.arg(1).to_object(c.js)?);
        c.branded_proxy(object, traps).map(Into::into)
    }),
];

/// Whether the value has the interface of that name, from whichever realm.
pub(crate) fn implements(value: &JsValue, name: &str) -> bool {
    unwrap(value, |interface| interface.name == name).is_some()
}

fn unwrap_as_named(c: &mut Call) -> JsResult<Option<JsObject>> {
    let name = c.arg(1).to_string(c.js)?;
    Ok(unwrap(&c.arg(0), |interface| name == interface.name))
}

fn kind_of(c: &mut Call) -> Outcome {
    let Some(object) = c.arg(0).as_object() else { return c.ret(()) };
    let kind = slots_of(&object).map(|(interface, _)| interface.name);
    if let Some(kind) = kind.or_else(|| built_in_kind(&object)) {
        return c.ret(kind);
    }
    JsTypedArray::from_object(object)
        .map_or(Ok(JsValue::undefined()), |array| array.to_string_tag(c.js))
}

fn built_in_kind(object: &JsObject) -> Option<&'static str> {
    type Test = fn(&JsObject) -> bool;
    const KINDS: [(&str, Test); 15] = [
        ("Object", JsObject::is::<OrdinaryObject>),
        ("Array", JsObject::is_array),
        ("ArrayBuffer", JsObject::is::<ArrayBuffer>),
        ("BigInt", JsObject::is::<JsBigInt>),
        ("Boolean", JsObject::is::<bool>),
        ("DataView", JsObject::is::<DataView>),
        ("Date", JsObject::is::<Date>),
        ("Error", JsObject::is::<Error>),
        ("Map", JsObject::is::<OrderedMap<JsValue>>),
        ("Number", JsObject::is::<f64>),
        ("Proxy", JsObject::is::<Proxy>),
        ("RegExp", JsObject::is::<RegExp>),
        ("Set", JsObject::is::<OrderedSet>),
        ("SharedArrayBuffer", JsObject::is::<SharedArrayBuffer>),
        ("String", JsObject::is::<JsString>),
    ];
    KINDS.iter().find(|(_, test)| test(object)).map(|(kind, _)| *kind)
}
