//! Small conveniences over Boa's object model.

use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsFunction;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsString, NativeFunction};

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
        Some(bytes) if bytes.is_ascii() => String::from_utf8_lossy(bytes).into_owned(),
        Some(bytes) => bytes.iter().map(|&byte| char::from(byte)).collect(),
        None => String::from_utf16_lossy(&string.to_vec()),
    }
}

/// State that this crate stored in the context as it created it.
pub(crate) fn slot<T: 'static>(context: &Context) -> Rc<T> {
    context.get_data::<Rc<T>>().expect("the context came from `create_context`").clone()
}
