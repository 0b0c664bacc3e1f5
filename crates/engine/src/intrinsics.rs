//! The built-ins as they were before any script of the page ran, for our own JavaScript to use.
//!
//! A page may replace, delete or shadow any of them. `rewrite/own_script.rs` finds what a script of
//! ours needs, and this file supplies it.

use std::iter::successors;

use boa_engine::builtins::generator::Generator;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::builtins::{JsFunction, JsGenerator, JsPromise};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{
    Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue, NativeFunction, js_string,
};
use boa_gc::{Finalize, Gc, Trace};

use crate::objects::{Key, stored};
use crate::state::{keep_in_realm, realm_slot};

/// With [`HELPERS`], the only names that our JavaScript may use without declaring them.
/// `scripts/check-own-scripts.mjs` reads both lists.
const GLOBALS: &str = "
    Array ArrayBuffer BigInt Boolean DataView Date Function JSON Map Math Number Object Promise Proxy
    Reflect RegExp Set String Symbol WeakMap WeakRef WeakSet
    AggregateError Error EvalError RangeError ReferenceError SyntaxError TypeError URIError
    BigInt64Array BigUint64Array Float16Array Float32Array Float64Array Int8Array Int16Array Int32Array
    Uint8Array Uint8ClampedArray Uint16Array Uint32Array
    decodeURIComponent encodeURIComponent globalThis parseFloat parseInt";

/// `intrinsics.d.ts` has their types.
const HELPERS: [(&str, NativeFunctionPointer); 2] =
    [("generatorNext", generator_next), ("promiseThen", promise_then)];

/// What a script of ours may need of the built-ins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// Such as `Map`.
    Name(String),
    /// Such as `Object.keys`.
    Static(String, String),
    /// Such as `Object.prototype.toString`.
    OfPrototype(String, String),
    /// A function that takes the `x` of `x.push(…)`, and returns something on which that call does
    /// what it did at the start.
    Receiver(String),
    /// The same for a value that is iterated, in case it is a generator.
    Iterable,
}

/// A built-in object, and the functions that it had.
#[derive(Trace, Finalize)]
struct Holder {
    object: JsObject,
    parent: Option<JsObject>,
    /// A key holds nothing that is collected.
    #[unsafe_ignore_trace]
    keys: Vec<PropertyKey>,
    functions: Vec<JsObject>,
}

#[derive(Trace, Finalize)]
struct Intrinsics {
    /// In the order of [`GLOBALS`].
    globals: Vec<JsValue>,
    /// Constructors and namespaces.
    statics: Vec<Holder>,
    prototypes: Vec<Holder>,
}

/// Is called once for each realm, after the cures and before any other script.
pub(crate) fn save(context: &Context) {
    let global = context.global_object();
    let read = |name| own_value(&global, &Key(name).into()).unwrap_or_default();
    let globals: Vec<_> = GLOBALS.split_ascii_whitespace().map(read).collect();

    let all = context.intrinsics();
    let mut statics: Vec<_> =
        globals.iter().filter_map(JsValue::as_object).filter(|it| *it != global).collect();
    statics.push(all.constructors().typed_array().constructor());
    let (objects, iterators) = (all.objects(), all.objects().iterator_prototypes());
    let nameless = [
        objects.generator(),
        objects.async_generator(),
        all.constructors().iterator().prototype(),
        iterators.array(),
        iterators.map(),
        iterators.set(),
    ];
    let prototypes = statics.iter().filter_map(prototype_of_instances).chain(nameless);
    let prototypes = prototypes.map(Holder::of).collect();
    let statics = statics.into_iter().map(Holder::of).collect();
    keep_in_realm(context, Intrinsics { globals, statics, prototypes });
}

/// `None` if it is no built-in's, so that the script can be left as it is.
pub(crate) fn supply(need: &Need, context: &Context) -> Option<JsValue> {
    let saved = saved(context);
    match need {
        Need::Name(name) => saved.global(name).or_else(|| helper(name, context)),
        Need::Static(class, name) => saved.static_function(class, name, context).map(Into::into),
        Need::OfPrototype(class, name) => {
            let prototype = prototype_of_instances(&saved.global(class)?.as_object()?)?;
            saved_function(&saved.prototypes, &prototype, &Key(name).into()).map(Into::into)
        }
        Need::Receiver(name) => {
            let method = saved.method(Key(name).into())?;
            let body = NativeFunction::from_copy_closure_with_captures(receiver, method);
            Some(body.to_js_function(context.realm()).into())
        }
        Need::Iterable => {
            let [next, finish, throw] = ["next", "return", "throw"].map(|name| Key(name).into());
            let keys = [next, finish, throw, JsSymbol::iterator().into()];
            let methods: Vec<_> = keys.into_iter().filter_map(|key| saved.method(key)).collect();
            let body = NativeFunction::from_copy_closure_with_captures(
                |_, args, methods, context| {
                    Ok(iterable(args.get_or_undefined(0), methods, context))
                },
                methods,
            );
            Some(body.to_js_function(context.realm()).into())
        }
    }
}

/// <https://tc39.es/ecma262/#sec-performpromisethen>, which reads nothing that a page can change.
pub fn upon_settling(
    promise: &JsPromise,
    on_fulfilled: Option<JsFunction>,
    on_rejected: Option<JsFunction>,
    context: &mut Context,
) -> JsResult<JsPromise> {
    // Boa looks for a species by way of the prototype's `constructor`. No script runs meanwhile.
    let object = JsObject::from(promise.clone());
    let prototype = object.prototype();
    object.set_prototype(None);
    let derived = promise.then(on_fulfilled, on_rejected, context);
    object.set_prototype(prototype);
    derived
}

fn promise_then(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let promise = JsPromise::from_object(args.get_or_undefined(0).to_object(context)?)?;
    let [on_fulfilled, on_rejected] =
        [1, 2].map(|index| args.get_or_undefined(index).as_function());
    upon_settling(&promise, on_fulfilled, on_rejected, context).map(Into::into)
}

fn generator_next(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let generator = JsGenerator::from_object(args.get_or_undefined(0).to_object(context)?)?;
    generator.next(args.get_or_undefined(1).clone(), context)
}

fn helper(name: &str, context: &Context) -> Option<JsValue> {
    let (_, body) = HELPERS.into_iter().find(|(helper, _)| *helper == name)?;
    Some(NativeFunction::from_fn_ptr(body).to_js_function(context.realm()).into())
}

fn saved(context: &Context) -> Gc<Intrinsics> {
    realm_slot(context)
}

fn own_value(object: &JsObject, key: &PropertyKey) -> Option<JsValue> {
    stored(object, key)?.value().cloned()
}

/// A built-in constructor's `prototype` cannot be changed.
fn prototype_of_instances(class: &JsObject) -> Option<JsObject> {
    own_value(class, &js_string!("prototype").into())?.as_object()
}

fn chain(start: Option<JsObject>) -> impl Iterator<Item = JsObject> {
    successors(start, JsObject::prototype)
}

/// What `object[key]` was, if `object` is among the holders.
fn saved_function(holders: &[Holder], object: &JsObject, key: &PropertyKey) -> Option<JsObject> {
    let holder = holders.iter().find(|holder| holder.object == *object)?;
    holder.own(key).or_else(|| saved_function(holders, holder.parent.as_ref()?, key))
}

fn bound(function: JsObject, this: JsValue, context: &Context) -> JsObject {
    let body = NativeFunction::from_copy_closure_with_captures(
        |_, args, (function, this), context| function.call(this, args, context),
        (function, this),
    );
    body.to_js_function(context.realm()).into()
}

impl Holder {
    fn of(object: JsObject) -> Self {
        let names = object.borrow().shape().keys();
        let with_function = |key| own_value(&object, &key)?.as_callable().map(|it| (key, it));
        let (keys, functions) = names.into_iter().filter_map(with_function).unzip();
        Self { parent: object.prototype(), object, keys, functions }
    }

    fn own(&self, key: &PropertyKey) -> Option<JsObject> {
        Some(self.functions[self.keys.iter().position(|own| own == key)?].clone())
    }
}

impl Intrinsics {
    fn global(&self, name: &str) -> Option<JsValue> {
        let index = GLOBALS.split_ascii_whitespace().position(|global| global == name)?;
        Some(self.globals[index].clone())
    }

    fn static_function(&self, class: &str, name: &str, context: &Context) -> Option<JsObject> {
        let holder = self.global(class)?;
        let function = saved_function(&self.statics, &holder.as_object()?, &Key(name).into())?;
        // These make an instance of their `this`.
        let needs_this = class == "Promise" || ["from", "of"].contains(&name);
        Some(if needs_this { bound(function, holder, context) } else { function })
    }

    fn method(&self, key: PropertyKey) -> Option<Method> {
        self.prototypes.iter().find_map(|holder| holder.own(&key))?;
        let with_original = |holder: &Holder| {
            Some((holder.object.clone(), saved_function(&self.prototypes, &holder.object, &key)?))
        };
        let originals = self.prototypes.iter().filter_map(with_original).collect();
        Some(Method { key, originals })
    }
}

/// The built-in methods of one name.
#[derive(Trace, Finalize)]
struct Method {
    #[unsafe_ignore_trace]
    key: PropertyKey,
    /// Each prototype that had or inherited one, and the function.
    originals: Vec<(JsObject, JsObject)>,
}

impl Method {
    /// The built-in that `value` would inherit, if the page has replaced it. Runs no script.
    fn lost_by(&self, value: &JsValue, context: &Context) -> Option<JsObject> {
        let start = value.as_object().or_else(|| prototype_of_primitive(value, context));
        let (prototype, original) = chain(start.clone())
            .find_map(|link| self.originals.iter().find(|(prototype, _)| *prototype == link))?;
        let present = chain(Some(prototype.clone())).find_map(|link| stored(&link, &self.key));
        if present.and_then(|it| it.value()?.as_object()).as_ref() == Some(original) {
            return None;
        }
        let overrides = |link: JsObject| link.is::<Proxy>() || stored(&link, &self.key).is_some();
        let is_overridden = chain(start).take_while(|link| link != prototype).any(overrides);
        (!is_overridden).then(|| original.clone())
    }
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

/// It lives only for one call or one loop of ours, so no page sees it.
fn stand_in(methods: impl IntoIterator<Item = (PropertyKey, JsObject)>) -> JsObject {
    let object = JsObject::with_null_proto();
    for (key, function) in methods {
        object.insert_property(key, PropertyDescriptor::builder().value(function));
    }
    object
}

/// See [`Need::Receiver`].
fn receiver(
    _: &JsValue,
    args: &[JsValue],
    method: &Method,
    context: &mut Context,
) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0).clone();
    Ok(match method.lost_by(&value, context) {
        Some(original) => stand_in([(method.key.clone(), bound(original, value, context))]).into(),
        None => value,
    })
}

/// See [`Need::Iterable`].
fn iterable(value: &JsValue, methods: &[Method], context: &Context) -> JsValue {
    let is_generator = value.as_object().is_some_and(|object| object.is::<Generator>());
    if !is_generator || methods.iter().all(|method| method.lost_by(value, context).is_none()) {
        return value.clone();
    }
    let (saved, prototype) = (saved(context), context.intrinsics().objects().generator());
    stand_in(methods.iter().filter_map(|Method { key, .. }| {
        let original = saved_function(&saved.prototypes, &prototype, key)?;
        // `[Symbol.iterator]` returns its `this`, which must be the stand-in.
        let is_symbol = matches!(key, PropertyKey::Symbol(_));
        Some((
            key.clone(),
            if is_symbol { original } else { bound(original, value.clone(), context) },
        ))
    }))
    .into()
}
