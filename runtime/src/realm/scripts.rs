//! Loads the APIs that are written in JavaScript. Each file is one function, which takes `api` and
//! returns its exports. `api.d.ts` has their types.

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_engine::{Key, evaluate_internal};

use super::api::Script;
use super::webidl::{Interface, LegacyObject, Outcome, type_error, wrap_export, wrap_state};
use crate::agent::Scope;

/// Only a name for errors. Its members are those that each API gives.
static HOST: Interface = Interface::new("Host", &[]);

/// What a file finds on `api` beside the host's functions. A page may well have an `Event` or a
/// `Request` of its own, so files take interfaces from here, not from the window.
struct Imports;

impl LegacyObject for Imports {
    fn named_item(&self, scope: &mut Scope, name: &str) -> Option<JsValue> {
        if name == "document" {
            return Some(scope.wrap(scope.realm.document()?).into());
        }
        export(scope, name).ok().or_else(|| {
            let interface = scope.objects().exposure.interface_named(name)?;
            Some(scope.interface_object(interface).into())
        })
    }
}

pub(crate) fn export(scope: &mut Scope, name: &str) -> Outcome {
    if let Some(value) = scope.objects().exports.get(name) {
        return Ok(value.clone());
    }
    let mut scripts = scope.objects().exposure.all().flat_map(|api| api.scripts);
    let script = scripts.find(|script| script.exports().any(|export| export == name));
    load(scope, script.ok_or_else(|| type_error(format!("no file exports {name}")))?)?;
    export(scope, name)
}

fn api_object(scope: &mut Scope) -> JsResult<JsObject> {
    if let Some(api) = &scope.objects().api {
        return Ok(api.clone());
    }
    let (functions, exposure) = (JsObject::with_null_proto(), scope.objects().exposure);
    for member in exposure.all().flat_map(|api| api.host.iter().copied().flatten()) {
        scope.define_member(&functions, &HOST, *member);
    }
    let api = scope.create_legacy_on(functions, Imports)?;
    scope.change_objects(|objects| objects.api = Some(api.clone()));
    Ok(api)
}

fn load(scope: &mut Scope, script: &Script) -> JsResult<()> {
    let api = api_object(scope)?;
    let function = evaluate_internal(scope.js, script.text)?.to_object(scope.js)?;
    let exports = function.call(&JsValue::undefined(), &[api.into()], scope.js)?;
    for name in script.exports() {
        let value = exports.to_object(scope.js)?.get(Key(name), scope.js)?;
        if value.is_undefined() {
            return Err(type_error(format!("{name} is declared, and its file does not export it")));
        }
        let value = wrap_export(scope, value)?;
        scope.change_objects(|objects| _ = objects.exports.insert(name, value));
    }
    Ok(())
}

/// Whether the file that exports this has been loaded.
pub(crate) fn has_export(scope: &Scope, name: &str) -> bool {
    scope.objects().exports.contains_key(name)
}

pub(crate) fn call_export(scope: &mut Scope, name: &str, args: &[JsValue]) -> Outcome {
    let function = export(scope, name)?.to_object(scope.js)?;
    let result = function.call(&JsValue::undefined(), args, scope.js)?;
    wrap_state(scope, result)
}

pub(crate) fn construct_export(scope: &mut Scope, name: &str, args: &[JsValue]) -> Outcome {
    export(scope, name)?.to_object(scope.js)?.construct(args, None, scope.js).map(Into::into)
}
