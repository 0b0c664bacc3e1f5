//! Lets a call of ours reach a built-in's method that the page has replaced.
//!
//! While the method is in its place, the value is passed on as it is. Otherwise the call is made on
//! a stand-in, which lives only for that call or loop, so that no page sees it.

use std::iter::successors;

use boa_engine::builtins::generator::Generator;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsSymbol, JsValue, NativeFunction};
use boa_gc::{Finalize, Trace};

use super::saved::Intrinsics;
use crate::objects::{Key, stored};

/// The built-in methods of one name.
#[derive(Trace, Finalize)]
struct Method {
    /// A key holds nothing that is collected.
    #[unsafe_ignore_trace]
    key: PropertyKey,
    /// Each prototype that had or inherited one, and the function.
    originals: Vec<(JsObject, JsObject)>,
}

pub(super) fn static_function(
    saved: &Intrinsics,
    class: &str,
    name: &str,
    context: &Context,
) -> Option<JsObject> {
    let holder = saved.global(class)?;
    let function = saved.statics.function(&holder.as_object()?, &Key(name).into())?;
    // These make an instance of their `this`.
    let needs_this = class == "Promise" || ["from", "of"].contains(&name);
    Some(if needs_this { bound(function, holder, context) } else { function })
}

/// See [`Need::Receiver`](super::Need::Receiver).
pub(super) fn receiver(saved: &Intrinsics, name: &str, context: &Context) -> Option<JsObject> {
    let pass_on = |value: &JsValue, method: &Method, context: &Context| {
        let Some(original) = method.lost_by(value, context) else { return value.clone() };
        holding([(method.key.clone(), bound(original, value.clone(), context))]).into()
    };
    Some(filter(Method::saved(saved, Key(name).into())?, pass_on, context))
}

/// See [`Need::Iterable`](super::Need::Iterable).
pub(super) fn iterable(saved: &Intrinsics, context: &Context) -> JsObject {
    let names = ["next", "return", "throw"].map(|name| PropertyKey::from(Key(name)));
    let keys = names.into_iter().chain([JsSymbol::iterator().into()]);
    let methods: Vec<_> = keys.filter_map(|key| Method::saved(saved, key)).collect();
    filter(methods, |value, methods, context| sure_generator(value, methods, context), context)
}

fn sure_generator(value: &JsValue, methods: &[Method], context: &Context) -> JsValue {
    let is_generator = value.as_object().is_some_and(|object| object.is::<Generator>());
    if !is_generator || methods.iter().all(|method| method.lost_by(value, context).is_none()) {
        return value.clone();
    }
    let member = |method: &Method| {
        let original = method.inherited_by(value, context)?.1.clone();
        let function = match method.key {
            // `[Symbol.iterator]` returns its `this`, which must be the stand-in.
            PropertyKey::Symbol(_) => original,
            _ => bound(original, value.clone(), context),
        };
        Some((method.key.clone(), function))
    };
    holding(methods.iter().filter_map(member)).into()
}

impl Method {
    fn saved(saved: &Intrinsics, key: PropertyKey) -> Option<Self> {
        let originals = saved.prototypes.all_with(&key);
        (!originals.is_empty()).then_some(Self { key, originals })
    }

    /// The nearest built-in prototype of `value`, and what that had.
    fn inherited_by(&self, value: &JsValue, context: &Context) -> Option<&(JsObject, JsObject)> {
        chain_of(value, context)
            .find_map(|link| self.originals.iter().find(|(prototype, _)| *prototype == link))
    }

    /// The built-in that `value` would inherit, if the page has replaced it. Runs no script.
    fn lost_by(&self, value: &JsValue, context: &Context) -> Option<JsObject> {
        let (prototype, original) = self.inherited_by(value, context)?;
        let mut above = successors(Some(prototype.clone()), JsObject::prototype);
        let present = above.find_map(|link| stored(&link, &self.key));
        if present.and_then(|property| property.value()?.as_object()).as_ref() == Some(original) {
            return None;
        }
        let mut below = chain_of(value, context).take_while(|link| link != prototype);
        let is_overridden =
            below.any(|link| link.is::<Proxy>() || stored(&link, &self.key).is_some());
        (!is_overridden).then(|| original.clone())
    }
}

/// The objects in which a value's properties are sought.
fn chain_of(value: &JsValue, context: &Context) -> impl Iterator<Item = JsObject> {
    let first = value.as_object().or_else(|| prototype_of_primitive(value, context));
    successors(first, JsObject::prototype)
}

fn prototype_of_primitive(value: &JsValue, context: &Context) -> Option<JsObject> {
    let all = context.intrinsics().constructors();
    let class = match value {
        _ if value.is_string() => all.string(),
        _ if value.is_number() => all.number(),
        _ if value.is_bigint() => all.bigint(),
        _ if value.is_symbol() => all.symbol(),
        _ if value.is_boolean() => all.boolean(),
        _ => return None,
    };
    Some(class.prototype())
}

/// A function of one value.
fn filter<T: Trace + 'static>(
    state: T,
    pass_on: impl Fn(&JsValue, &T, &Context) -> JsValue + Copy + 'static,
    context: &Context,
) -> JsObject {
    let body = NativeFunction::from_copy_closure_with_captures(
        move |_, args, state, context| Ok(pass_on(args.get_or_undefined(0), state, context)),
        state,
    );
    body.to_js_function(context.realm()).into()
}

fn bound(function: JsObject, this: JsValue, context: &Context) -> JsObject {
    let body = NativeFunction::from_copy_closure_with_captures(
        |_, args, (function, this), context| function.call(this, args, context),
        (function, this),
    );
    body.to_js_function(context.realm()).into()
}

/// An object that has these properties, and inherits none.
pub(super) fn holding(members: impl IntoIterator<Item = (PropertyKey, JsObject)>) -> JsObject {
    let object = JsObject::with_null_proto();
    for (key, value) in members {
        object.insert_property(key, constant(value));
    }
    object
}

pub(super) fn constant(value: JsObject) -> PropertyDescriptor {
    let builder = PropertyDescriptor::builder().value(value);
    builder.writable(false).enumerable(false).configurable(false).build()
}
