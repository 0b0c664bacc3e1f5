//! An argument or a dictionary's member, which is refused in Chromium's words if it does not convert.

use boa_engine::{JsError, JsObject, JsResult, JsSymbol, JsValue};
use jsloop_engine::Key;

use super::call::Call;

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

pub(crate) struct Given {
    pub(crate) value: JsValue,
    /// The names of the dictionary and of its member, unless it is an argument.
    place: Option<(&'static str, &'static str)>,
}

/// A dictionary that knows its type's name. Web IDL reads the members in alphabetical order.
pub(crate) struct GivenDictionary {
    name: &'static str,
    object: Option<JsObject>,
}

impl Call<'_> {
    pub(crate) fn given(&self, index: usize) -> Given {
        Given { value: self.arg(index), place: None }
    }
}

impl From<JsValue> for Given {
    fn from(value: JsValue) -> Self {
        Self { value, place: None }
    }
}

impl Given {
    pub(crate) fn refuse(&self, c: &Call, problem: &str) -> JsError {
        let Some((dictionary, member)) = self.place else { return c.error(problem) };
        c.error(&format!("Failed to read the '{member}' property from '{dictionary}': {problem}"))
    }

    /// `convert` gives `None` for a value that is not of the type.
    pub(crate) fn of_type<T>(
        &self,
        c: &Call,
        name: &str,
        convert: impl FnOnce(&JsValue) -> Option<T>,
    ) -> JsResult<T> {
        convert(&self.value)
            .ok_or_else(|| self.refuse(c, &format!("Failed to convert value to '{name}'")))
    }

    /// `[EnforceRange] unsigned long long`.
    ///
    /// <https://webidl.spec.whatwg.org/#abstract-opdef-converttoint>
    pub(crate) fn enforced_u64(&self, c: &mut Call) -> JsResult<u64> {
        let number = self.value.to_number(c.js)?.trunc();
        let problem = match number {
            0.0..=MAX_SAFE_INTEGER => return Ok(number as u64),
            _ if number.is_nan() => "Value is not of type 'unsigned long long'",
            _ if number.is_infinite() => "Value is infinite and not of type 'unsigned long long'",
            _ => "Value is outside the 'unsigned long long' value range",
        };
        Err(self.refuse(c, problem))
    }

    /// <https://webidl.spec.whatwg.org/#js-enumeration>
    pub(crate) fn enumeration<T: Copy>(
        &self,
        c: &mut Call,
        name: &str,
        values: &[(&str, T)],
    ) -> JsResult<T> {
        let text = c.string_of(&self.value)?;
        let found = values.iter().find(|(spelling, _)| *spelling == text);
        found.map(|(_, value)| *value).ok_or_else(|| {
            self.refuse(
                c,
                &format!("The provided value '{text}' is not a valid enum value of type {name}"),
            )
        })
    }

    /// <https://webidl.spec.whatwg.org/#js-sequence>
    pub(crate) fn sequence(&self, c: &mut Call) -> JsResult<Vec<Self>> {
        let Some(object) = self.value.as_object() else {
            return Err(self.refuse(c, "The provided value cannot be converted to a sequence"));
        };
        let Some(method) = object.get(JsSymbol::iterator(), c.js)?.as_callable() else {
            return Err(self.refuse(c, "The object must have a callable @@iterator property"));
        };
        self.sequence_by(c, &method)
    }

    /// For a value whose `@@iterator` has been read already.
    pub(crate) fn sequence_by(&self, c: &mut Call, method: &JsObject) -> JsResult<Vec<Self>> {
        let items = c.sequence_from(&self.value, method)?;
        Ok(items.into_iter().map(|value| Self { value, place: self.place }).collect())
    }

    /// <https://webidl.spec.whatwg.org/#js-dictionary>
    pub(crate) fn dictionary(&self, c: &Call, name: &'static str) -> JsResult<GivenDictionary> {
        if !self.value.is_object() && !self.value.is_null_or_undefined() {
            return Err(self.refuse(c, &format!("The provided value is not of type '{name}'")));
        }
        Ok(GivenDictionary { name, object: self.value.as_object() })
    }
}

impl GivenDictionary {
    /// `None` if the member is absent.
    pub(crate) fn read<T>(
        &self,
        c: &mut Call,
        member: &'static str,
        convert: impl FnOnce(&Given, &mut Call) -> JsResult<T>,
    ) -> JsResult<Option<T>> {
        let Some(object) = &self.object else { return Ok(None) };
        let given =
            Given { value: object.get(Key(member), c.js)?, place: Some((self.name, member)) };
        (!given.value.is_undefined()).then(|| convert(&given, c)).transpose()
    }
}
