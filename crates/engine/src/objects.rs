//! Small conveniences over Boa's object model.

use std::fmt;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::{JsFunction, JsMap, JsSet};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};

/// Lets a `&str` name a property.
pub struct Key<'a>(pub &'a str);

impl From<Key<'_>> for PropertyKey {
    fn from(key: Key<'_>) -> Self {
        JsString::from(key.0).into()
    }
}

pub fn native_function(
    context: &Context,
    name: &str,
    length: usize,
    body: NativeFunction,
) -> JsFunction {
    FunctionObjectBuilder::new(context.realm(), body).name(name).length(length).build()
}

/// Lone surrogates become U+FFFD.
pub fn to_string(string: &JsString) -> String {
    let string = string.as_str();
    match string.as_latin1() {
        Some(bytes) if bytes.is_ascii() => str::from_utf8(bytes).unwrap_or_default().to_owned(),
        Some(bytes) => bytes.iter().map(|&byte| char::from(byte)).collect(),
        None => String::from_utf16_lossy(&string.to_vec()),
    }
}

/// Boa's own `for_each_native` never ends if an entry was deleted while an iterator was open.
pub fn keys_of_map(map: &JsMap, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let keys = map.keys(context)?;
    to_the_end(context, |context| keys.next(context))
}

/// See [`keys_of_map`].
pub fn values_of_set(set: &JsSet, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let values = set.values(context)?;
    to_the_end(context, |context| values.next(context))
}

pub(crate) fn to_the_end(
    context: &mut Context,
    next: impl Fn(&mut Context) -> JsResult<JsValue>,
) -> JsResult<Vec<JsValue>> {
    let mut values = Vec::new();
    loop {
        let result = next(context)?.to_object(context)?;
        if result.get(js_string!("done"), context)?.to_boolean() {
            return Ok(values);
        }
        values.push(result.get(js_string!("value"), context)?);
    }
}

/// An own property as it is stored. This runs no script, and so sees nothing through a proxy.
pub(crate) fn stored(object: &JsObject, key: &PropertyKey) -> Option<PropertyDescriptor> {
    object.borrow().properties().get(key)
}

/// The start of a value's `Debug` form, up to the first of `ends`. Boa shows some of its state in no
/// other way, and the whole form can be very long.
pub(crate) fn debug_form_until(value: &dyn fmt::Debug, ends: &[&str]) -> String {
    struct Until<'a>(String, &'a [&'a str]);

    impl fmt::Write for Until<'_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text;
            if self.1.iter().any(|end| self.0.ends_with(end)) { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let mut form = Until(String::new(), ends);
    let _ = fmt::write(&mut form, format_args!("{value:?}"));
    form.0
}
