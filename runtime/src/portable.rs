//! Values that can leave a script engine's thread.

use boa_engine::object::builtins::{JsArray, JsArrayBuffer};
use boa_engine::{JsResult, JsString, JsValue, JsVariant};

use crate::host::Scope;
use crate::webidl::{Outcome, ToJs};
use crate::workers::{Link, link_of};

/// Only our own script makes these, and never nests them deeply.
#[derive(Clone)]
pub(crate) enum Portable {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    Text(Vec<u16>),
    /// Comes from any buffer or view, and becomes an `ArrayBuffer`.
    Bytes(Vec<u8>),
    List(Vec<Portable>),
    Link(Link),
}

impl From<&str> for Portable {
    fn from(text: &str) -> Self {
        Self::Text(text.encode_utf16().collect())
    }
}

impl Portable {
    pub(crate) fn text(&self) -> String {
        if let Self::Text(units) = self { String::from_utf16_lossy(units) } else { String::new() }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub(crate) fn from_js(value: &JsValue, scope: &mut Scope) -> JsResult<Self> {
        Ok(match value.variant() {
            JsVariant::Null => Self::Null,
            JsVariant::Boolean(it) => Self::Boolean(it),
            JsVariant::Float64(it) => Self::Number(it),
            JsVariant::Integer32(it) => Self::Number(it.into()),
            JsVariant::String(it) => Self::Text(it.to_vec()),
            JsVariant::Object(object) if object.is_array() => {
                let length = JsArray::from_object(object.clone())?.length(scope.js)?;
                let items =
                    (0..length).map(|index| Self::from_js(&object.get(index, scope.js)?, scope));
                Self::List(items.collect::<JsResult<_>>()?)
            }
            JsVariant::Object(_) => match link_of(value) {
                Some(link) => Self::Link(link),
                None => Self::Bytes(scope.bytes_of(value)?),
            },
            _ => Self::Undefined,
        })
    }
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
            Self::Text(units) => JsString::from(&units[..]).into(),
            Self::Bytes(bytes) => JsArrayBuffer::into(scope.array_buffer(&bytes)?),
            Self::List(items) => items.to_js(scope)?,
            Self::Link(link) => link.to_js(scope)?,
        })
    }
}
