//! Functions that an embedder gives the page.

use std::rc::Rc;

use boa_engine::property::Attribute;
use boa_engine::{JsNativeError, JsResult, JsValue, NativeFunction};
use jsloop_engine::{Key, native_function};
use serde_json::Value;

use crate::host::Scope;
use crate::webidl::define;

pub(crate) type HostFunction = Rc<dyn Fn(&[Value]) -> Result<Value, String>>;

/// Whether Boa holds a whole number as an integer or as a float is an accident.
fn with_integers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_integers).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(name, it)| (name, with_integers(it))).collect()
        }
        _ => value
            .as_f64()
            .filter(|&it| it as i64 as f64 == it)
            .map_or(value, |it| (it as i64).into()),
    }
}

impl Scope<'_> {
    /// Makes a global of each of the session's functions, from this one on.
    pub(crate) fn install_host_functions(&self, first: usize) {
        for (index, (name, _)) in
            self.host.session.functions.borrow().iter().enumerate().skip(first)
        {
            let body = NativeFunction::from_copy_closure(move |_, args, js| {
                let function = Scope::new(js).host.session.functions.borrow()[index].1.clone();
                let args =
                    args.iter().map(|it| Ok(with_integers(it.to_json(js)?.unwrap_or_default())));
                let result = function(&args.collect::<JsResult<Vec<_>>>()?);
                JsValue::from_json(
                    &result.map_err(|it| JsNativeError::error().with_message(it))?,
                    js,
                )
            });
            let function = native_function(self.js, name, 0, body);
            define(
                &self.window(),
                Key(name),
                function,
                Attribute::WRITABLE | Attribute::CONFIGURABLE,
            );
        }
    }
}
