//! Values on their way between Rust and script.

use std::borrow::Cow;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::{
    JsArray, JsArrayBuffer, JsDataView, JsTypedArray, JsUint8Array,
};
use boa_engine::property::Attribute;
use boa_engine::{JsError, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue};
use jsloop_dom::{DomError, NodeId};
use jsloop_engine::Key;

use super::call::Outcome;
use super::objects::define;
use crate::agent::Scope;

pub(crate) fn type_error(message: impl Into<Cow<'static, str>>) -> JsError {
    JsNativeError::typ().with_message(message).into()
}

fn not_iterable() -> JsError {
    type_error("The provided value cannot be converted to a sequence.")
}

/// What a binding may return. `None` is null, and a [`DomError`] is thrown.
pub(crate) trait ToJs {
    /// Whether this is no value at all, so that `None` is undefined too.
    const IS_VOID: bool = false;

    fn to_js(self, scope: &mut Scope) -> Outcome;
}

macro_rules! converts_itself {
    ($($type:ty),*) => {$(
        impl ToJs for $type {
            fn to_js(self, _: &mut Scope) -> Outcome {
                Ok(self.into())
            }
        }
    )*};
}

converts_itself!(bool, i32, u32, usize, f64, JsString, JsObject, JsValue);

impl ToJs for () {
    const IS_VOID: bool = true;

    fn to_js(self, _: &mut Scope) -> Outcome {
        Ok(JsValue::undefined())
    }
}

impl ToJs for &str {
    fn to_js(self, _: &mut Scope) -> Outcome {
        Ok(JsString::from(self).into())
    }
}

impl ToJs for String {
    fn to_js(self, scope: &mut Scope) -> Outcome {
        self.as_str().to_js(scope)
    }
}

impl ToJs for NodeId {
    fn to_js(self, scope: &mut Scope) -> Outcome {
        Ok(scope.wrap(self).into())
    }
}

impl<T: ToJs> ToJs for Option<T> {
    const IS_VOID: bool = T::IS_VOID;

    fn to_js(self, scope: &mut Scope) -> Outcome {
        let absent = if T::IS_VOID { JsValue::undefined() } else { JsValue::null() };
        self.map_or(Ok(absent), |value| value.to_js(scope))
    }
}

impl<T: ToJs> ToJs for Vec<T> {
    fn to_js(self, scope: &mut Scope) -> Outcome {
        let values: Vec<_> = self.into_iter().map(|it| it.to_js(scope)).collect::<JsResult<_>>()?;
        Ok(JsArray::from_iter(values, scope.js).into())
    }
}

impl<T: ToJs> ToJs for Result<T, DomError> {
    fn to_js(self, scope: &mut Scope) -> Outcome {
        scope.or_throw(self)?.to_js(scope)
    }
}

impl Scope<'_> {
    pub(crate) fn string_of(&mut self, value: &JsValue) -> JsResult<String> {
        Ok(jsloop_engine::to_string(&value.to_string(self.js)?))
    }

    /// <https://webidl.spec.whatwg.org/#js-sequence>
    pub(crate) fn sequence_of(&mut self, value: &JsValue) -> JsResult<Vec<JsValue>> {
        let method =
            value.as_object().ok_or_else(not_iterable)?.get(JsSymbol::iterator(), self.js)?;
        self.sequence_from(value, &method.as_callable().ok_or_else(not_iterable)?)
    }

    /// <https://webidl.spec.whatwg.org/#create-sequence-from-iterable>
    pub(super) fn sequence_from(
        &mut self,
        value: &JsValue,
        method: &JsObject,
    ) -> JsResult<Vec<JsValue>> {
        let iterator = method.call(value, &[], self.js)?;
        let next = iterator.to_object(self.js)?.get(Key("next"), self.js)?.to_object(self.js)?;
        let mut items = Vec::new();
        loop {
            let step = next.call(&iterator, &[], self.js)?.as_object().ok_or_else(not_iterable)?;
            if step.get(Key("done"), self.js)?.to_boolean() {
                return Ok(items);
            }
            items.push(step.get(Key("value"), self.js)?);
        }
    }

    /// Only for lists that our scripts have made.
    pub(crate) fn items_of(&mut self, list: &JsValue) -> JsResult<Vec<JsValue>> {
        let list = JsArray::from_object(list.to_object(self.js)?)?;
        (0..list.length(self.js)?).map(|index| list.get(index, self.js)).collect()
    }

    /// A copy of the bytes of an `ArrayBuffer`, or of those that a view shows.
    pub(crate) fn bytes_of(&mut self, value: &JsValue) -> JsResult<Vec<u8>> {
        let wrong = || type_error("The provided value is not an ArrayBuffer or a view of one.");
        let object = value.as_object().ok_or_else(wrong)?;
        let (buffer, start, length) = if let Ok(view) = JsTypedArray::from_object(object.clone()) {
            (view.buffer(self.js)?, view.byte_offset(self.js)?, view.byte_length(self.js)?)
        } else if let Ok(view) = JsDataView::from_object(object) {
            (
                view.buffer(self.js)?,
                view.byte_offset(self.js)? as usize,
                view.byte_length(self.js)? as usize,
            )
        } else {
            (value.clone(), 0, usize::MAX)
        };
        let buffer = buffer
            .as_object()
            .and_then(|it| JsArrayBuffer::from_object(it).ok())
            .ok_or_else(wrong)?;
        Ok(buffer
            .data()
            .map(|all| all.iter().copied().skip(start).take(length).collect())
            .unwrap_or_default())
    }

    pub(crate) fn array_buffer(&mut self, bytes: &[u8]) -> JsResult<JsArrayBuffer> {
        let buffer = JsArrayBuffer::new(bytes.len(), self.js)?;
        buffer.data_mut().into_iter().for_each(|mut data| data.copy_from_slice(bytes));
        Ok(buffer)
    }

    pub(crate) fn byte_array(&mut self, bytes: &[u8]) -> Outcome {
        JsUint8Array::from_array_buffer(self.array_buffer(bytes)?, self.js).map(Into::into)
    }

    /// A plain object.
    pub(crate) fn record(
        &self,
        members: impl IntoIterator<Item = (&'static str, JsValue)>,
    ) -> JsValue {
        // With a shared shape, the script that reads it can cache where its members are.
        let prototype = self.js.intrinsics().constructors().object().prototype();
        let object = JsObject::new(self.js.root_shape(), prototype, OrdinaryObject).upcast();
        members
            .into_iter()
            .for_each(|(name, value)| define(&object, Key(name), value, Attribute::all()));
        object.into()
    }

    pub(crate) fn strings_of(&mut self, value: &JsValue) -> JsResult<Vec<String>> {
        self.sequence_of(value)?.iter().map(|item| self.string_of(item)).collect()
    }
}
