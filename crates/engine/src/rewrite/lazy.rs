//! The cures that are written in JavaScript. Few pages need any, so each is compiled at first use.

use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction};
use boa_gc::{Finalize, GcRefCell, Trace};
use rustc_hash::FxHashMap;

use crate::patching::define;
use crate::state::{keep_in_realm, realm_slot};
use crate::{Key, evaluate_internal, native_function};

/// It gives a function, which takes the helper of `cures/helper.d.ts` and returns the script's exports.
pub(crate) struct Script(pub(crate) &'static str);

pub(crate) static CLASS_FIELDS: Script = Script(include_str!("cures/class_fields.js"));
pub(crate) static ITERATORS: Script = Script(include_str!("cures/iterators.js"));
pub(crate) static RESOURCES: Script = Script(include_str!("cures/resources.js"));

#[derive(Trace, Finalize)]
struct Scripts {
    helper: JsObject,
    /// By each script's address.
    exports: GcRefCell<FxHashMap<usize, JsObject>>,
}

pub(crate) fn install(context: &mut Context, helper: &JsObject) {
    keep_in_realm(context, Scripts { helper: helper.clone(), exports: GcRefCell::default() });
}

pub(crate) fn helper(context: &Context) -> JsObject {
    realm_slot::<Scripts>(context).helper.clone()
}

fn exports(script: &'static Script, context: &mut Context) -> JsResult<JsObject> {
    let (scripts, key) = (realm_slot::<Scripts>(context), std::ptr::from_ref(script).addr());
    if let Some(exports) = scripts.exports.borrow().get(&key) {
        return Ok(exports.clone());
    }
    let helper = scripts.helper.clone().into();
    let define = evaluate_internal(context, script.0)?.to_object(context)?;
    let exports = define.call(&JsValue::undefined(), &[helper], context)?.to_object(context)?;
    scripts.exports.borrow_mut().insert(key, exports.clone());
    Ok(exports)
}

pub(crate) fn call(
    script: &'static Script,
    name: &str,
    (this, args): (&JsValue, &[JsValue]),
    context: &mut Context,
) -> JsResult<JsValue> {
    exports(script, context)?.get(Key(name), context)?.to_object(context)?.call(this, args, context)
}

/// Adds a method that stands for the script's export of that name.
pub(crate) fn add_method(
    context: &Context,
    (holder, key): (&JsObject, PropertyKey),
    script: &'static Script,
    (name, length): (&'static str, usize),
) {
    let body = NativeFunction::from_copy_closure(move |this, args, context| {
        call(script, name, (this, args), context)
    });
    define(holder, key, native_function(context, name, length, body).into());
}

/// Takes each one's name and length.
pub(crate) fn add_methods(
    context: &Context,
    holder: &JsObject,
    script: &'static Script,
    methods: &[(&'static str, usize)],
) {
    for &method in methods {
        add_method(context, (holder, Key(method.0).into()), script, method);
    }
}

/// Adds a global that stands for the script's export of that name.
pub(crate) fn add_global(context: &Context, script: &'static Script, name: &'static str) {
    let get = NativeFunction::from_copy_closure(move |_, _, context| {
        exports(script, context)?.get(Key(name), context)
    });
    let set = NativeFunction::from_copy_closure(move |_, args, context| {
        let value = args.get_or_undefined(0).clone();
        exports(script, context)?.set(Key(name), value, true, context).map(JsValue::from)
    });
    let [get, set] = [get, set].map(|body| native_function(context, name, 0, body));
    let accessor = PropertyDescriptor::builder().get(get).set(set);
    context
        .global_object()
        .insert_property(Key(name), accessor.configurable(true).enumerable(false));
}
