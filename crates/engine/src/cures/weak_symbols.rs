//! Boa takes only objects as weak keys and targets. A symbol gets an object that stands in for it,
//! and that is never freed.

use std::cell::RefCell;

use boa_engine::object::builtins::JsWeakMap;
use boa_engine::{Context, JsArgs, JsData, JsObject, JsResult, JsSymbol, JsValue, NativeFunction};
use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashMap;

use crate::patching::{method, patch, patch_methods};
use crate::state::{share, slot};

#[derive(Trace, Finalize, JsData)]
struct StandIn(JsSymbol);

struct StandIns {
    key_for: JsObject,
    objects: RefCell<FxHashMap<JsSymbol, JsObject>>,
}

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let all = context.intrinsics().constructors();
    let [symbol, weak_ref] = [all.symbol(), all.weak_ref()].map(|it| it.constructor());
    let [map, set, reference, registry] =
        [all.weak_map(), all.weak_set(), all.weak_ref(), all.finalization_registry()]
            .map(|it| it.prototype());
    let key_for = method(context, &symbol, "keyFor")?;
    share(context, |_| StandIns { key_for, objects: RefCell::default() });

    // These two are hot, and go straight to Boa's code.
    patch_methods(context, &map, &["get"], |this, args, original, context| {
        match as_map(this, args) {
            Some((map, key)) => map.get(&key, context),
            None => with_key(this, args, original, context),
        }
    })?;
    patch_methods(context, &map, &["set"], |this, args, original, context| {
        match as_map(this, args) {
            Some((map, key)) => map.set(&key, args.get_or_undefined(1).clone(), context),
            None => with_key(this, args, original, context),
        }
    })?;
    patch_methods(context, &map, &["delete", "getOrInsert", "has"], with_key)?;
    patch_methods(context, &map, &["getOrInsertComputed"], get_or_insert_computed)?;
    patch_methods(context, &set, &["add", "delete", "has"], with_key)?;
    patch_methods(context, &registry, &["unregister"], with_key)?;
    patch_methods(context, &registry, &["register"], register)?;
    patch_methods(context, &reference, &["deref"], |this, args, original, context| {
        original.call(this, args, context).map(symbol_for)
    })?;
    patch(context, &weak_ref, |new_target, args, original, context| match new_target.as_object() {
        Some(class) => {
            let target = stand_in(args.get_or_undefined(0), context)?;
            original.construct(&[target], Some(&class), context).map(Into::into)
        }
        None => original.call(new_target, args, context),
    })
}

fn as_map(this: &JsValue, args: &[JsValue]) -> Option<(JsWeakMap, JsObject)> {
    JsWeakMap::from_object(this.as_object()?).ok().zip(args.first()?.as_object())
}

/// <https://tc39.es/ecma262/#sec-canbeheldweakly>
fn stand_in(value: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let Some(symbol) = value.as_symbol() else { return Ok(value.clone()) };
    let stand_ins = slot::<StandIns>(context);
    let is_registered =
        stand_ins.key_for.call(value, std::slice::from_ref(value), context)?.is_string();
    if is_registered {
        return Ok(value.clone());
    }
    let make = || JsObject::from_proto_and_data(None, StandIn(symbol.clone()));
    Ok(stand_ins.objects.borrow_mut().entry(symbol.clone()).or_insert_with(make).clone().into())
}

fn symbol_for(value: JsValue) -> JsValue {
    let symbol = value.as_object().and_then(|it| Some(it.downcast_ref::<StandIn>()?.0.clone()));
    symbol.map_or(value, Into::into)
}

fn with_key(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let args = [stand_in(args.get_or_undefined(0), context)?, args.get_or_undefined(1).clone()];
    original.call(this, &args, context)
}

fn get_or_insert_computed(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let key = args.get_or_undefined(0);
    let Some(callback) = args.get_or_undefined(1).as_callable().filter(|_| key.is_symbol()) else {
        return original.call(this, args, context);
    };
    let with_symbol =
        |this: &JsValue, args: &[JsValue], callback: &JsObject, context: &mut Context| {
            callback.call(this, &[symbol_for(args.get_or_undefined(0).clone())], context)
        };
    let callback = NativeFunction::from_copy_closure_with_captures(with_symbol, callback);
    with_key(
        this,
        &[key.clone(), callback.to_js_function(context.realm()).into()],
        original,
        context,
    )
}

fn register(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let [target, held, token] = [0, 1, 2].map(|index| args.get_or_undefined(index));
    // Boa must still see that a target is its own held value, which is an error.
    let held = if held == target { stand_in(held, context)? } else { held.clone() };
    original.call(this, &[stand_in(target, context)?, held, stand_in(token, context)?], context)
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    #[test]
    fn a_symbol_can_be_held_weakly() {
        for code in [
            "new WeakMap([[s, 1]]).get(s) === 1",
            "new WeakMap().getOrInsertComputed(s, key => key) === s",
            "new WeakSet([s]).delete(s)",
            "new WeakRef(s).deref() === s",
            "const r = new FinalizationRegistry(Number); r.register(s, 1, s); r.unregister(s)",
        ] {
            assert_cured(&format!("const s = Symbol(); {code}"), "true");
        }
    }

    #[test]
    fn a_registered_one_cannot() {
        assert!(evaluate_cured("new WeakSet([Symbol.for('a')])").starts_with("threw TypeError"));
    }
}
