//! Functions that an embedder gives the page.

use std::rc::Rc;

use boa_engine::property::Attribute;
use boa_engine::{Context, JsNativeError, JsResult, JsValue, NativeFunction};
use boa_gc::{Finalize, Trace};
use jsloop_engine::{Key, native_function};
use serde_json::Value;

use crate::agent::Scope;
use crate::realm::webidl::define;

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

#[derive(Trace, Finalize)]
struct Untraced(#[unsafe_ignore_trace] HostFunction);

/// Makes a global of it.
pub(super) fn install_host_function(scope: &Scope, name: &str, function: HostFunction) {
    let call = |_: &JsValue, args: &[JsValue], Untraced(function): &Untraced, js: &mut Context| {
        let args = args.iter().map(|it| Ok(with_integers(it.to_json(js)?.unwrap_or_default())));
        let result = function(&args.collect::<JsResult<Vec<_>>>()?);
        JsValue::from_json(&result.map_err(|it| JsNativeError::error().with_message(it))?, js)
    };
    let body = NativeFunction::from_copy_closure_with_captures(call, Untraced(function));
    let function = native_function(scope.js, name, 0, body);
    define(
        &scope.js.global_object(),
        Key(name),
        function,
        Attribute::WRITABLE | Attribute::CONFIGURABLE,
    );
}
