//! Values on their way to and from another thread.

use std::sync::Arc;

use boa_engine::builtins::array_buffer::SharedArrayBuffer;
use boa_engine::object::builtins::{JsArray, JsArrayBuffer, JsSharedArrayBuffer};
use boa_engine::{JsBigInt, JsData, JsObject, JsResult, JsString, JsValue, JsVariant};
use boa_gc::{Finalize, Trace};
use jsloop_render::canvas::Pixels;

use super::webidl::{Outcome, ToJs};
use crate::agent::Scope;
use crate::outside::links::Link;
use crate::outside::portable::Portable;

pub(crate) fn portable_of(value: &JsValue, scope: &mut Scope) -> JsResult<Portable> {
    Ok(match value.variant() {
        JsVariant::Null => Portable::Null,
        JsVariant::Boolean(it) => Portable::Boolean(it),
        JsVariant::Float64(it) => Portable::Number(it),
        JsVariant::Integer32(it) => Portable::Number(it.into()),
        JsVariant::BigInt(it) => Portable::BigInt(it.to_string_radix(10)),
        JsVariant::String(it) => Portable::Text(it.to_vec()),
        JsVariant::Object(object) if object.is_array() => {
            let length = JsArray::from_object(object.clone())?.length(scope.js)?;
            let items = (0..length).map(|index| portable_of(&object.get(index, scope.js)?, scope));
            Portable::List(items.collect::<JsResult<_>>()?)
        }
        JsVariant::Object(object) if object.is::<SharedArrayBuffer>() => {
            Portable::Shared(Arc::new(JsSharedArrayBuffer::from_object(object)?.inner()))
        }
        JsVariant::Object(_) => match link_of(value)
            .map(Portable::Link)
            .or_else(|| pixels_of(value).map(Portable::Pixels))
        {
            Some(handle) => handle,
            None => Portable::Bytes(scope.bytes_of(value)?),
        },
        _ => Portable::Undefined,
    })
}

impl ToJs for Portable {
    fn to_js(self, scope: &mut Scope) -> Outcome {
        Ok(match self {
            Self::Undefined => JsValue::undefined(),
            Self::Null => JsValue::null(),
            Self::Boolean(it) => it.into(),
            // The engine is far quicker with an integer that is marked as one.
            Self::Number(it) if f64::from(it as i32).to_bits() == it.to_bits() => {
                (it as i32).into()
            }
            Self::Number(it) => it.into(),
            Self::BigInt(digits) => {
                JsBigInt::from_string(&digits).map(Into::into).unwrap_or_default()
            }
            Self::Text(units) => JsString::from(&units[..]).into(),
            Self::Bytes(bytes) => JsArrayBuffer::into(scope.array_buffer(&bytes)?),
            Self::List(items) => items.to_js(scope)?,
            Self::Link(link) => link.to_js(scope)?,
            Self::Pixels(pixels) => pixels.to_js(scope)?,
            Self::Shared(memory) => (memory.downcast_ref::<SharedArrayBuffer>())
                .map(|it| JsSharedArrayBuffer::from_buffer(it.clone(), scope.js).into())
                .unwrap_or_default(),
        })
    }
}

#[derive(Trace, Finalize, JsData)]
struct LinkHandle(#[unsafe_ignore_trace] Link);

impl ToJs for Link {
    fn to_js(self, _: &mut Scope) -> Outcome {
        Ok(JsObject::from_proto_and_data(None, LinkHandle(self)).into())
    }
}

pub(crate) fn link_of(value: &JsValue) -> Option<Link> {
    value.as_object()?.downcast_ref::<LinkHandle>().map(|handle| handle.0.clone())
}

#[derive(Trace, Finalize, JsData)]
struct PixelsHandle(#[unsafe_ignore_trace] Pixels);

impl ToJs for Pixels {
    fn to_js(self, _: &mut Scope) -> Outcome {
        Ok(JsObject::from_proto_and_data(None, PixelsHandle(self)).into())
    }
}

pub(crate) fn pixels_of(value: &JsValue) -> Option<Pixels> {
    value.as_object()?.downcast_ref::<PixelsHandle>().map(|handle| handle.0.clone())
}
