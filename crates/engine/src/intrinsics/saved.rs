//! Saves a realm's built-ins as it is made.

use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsValue, js_string};
use boa_gc::{Finalize, Trace};

use crate::objects::{Key, stored};
use crate::state::keep_in_realm;

/// With the helpers, the only names that our JavaScript may use without declaring them.
/// `scripts/check-own-scripts.mjs` reads this list.
pub(super) const GLOBALS: &str = "
    Array ArrayBuffer BigInt Boolean DataView Date Function Iterator JSON Map Math Number Object
    Promise Proxy Reflect RegExp Set String Symbol WeakMap WeakRef WeakSet
    AggregateError Error EvalError RangeError ReferenceError SyntaxError TypeError URIError
    BigInt64Array BigUint64Array Float16Array Float32Array Float64Array Int8Array Int16Array Int32Array
    Uint8Array Uint8ClampedArray Uint16Array Uint32Array
    decodeURIComponent encodeURIComponent globalThis parseFloat parseInt";

#[derive(Trace, Finalize)]
pub(super) struct Intrinsics {
    /// In the order of [`GLOBALS`].
    globals: Vec<JsValue>,
    /// Constructors and namespaces.
    pub(super) statics: Holders,
    pub(super) prototypes: Holders,
    /// All that `RegExp.prototype` had, with its getters.
    pub(super) of_patterns: Vec<Member<PropertyDescriptor>>,
}

#[derive(Trace, Finalize)]
pub(super) struct Holders(Vec<Holder>);

/// A built-in object, and the functions that it had.
#[derive(Trace, Finalize)]
struct Holder {
    object: JsObject,
    parent: Option<JsObject>,
    functions: Vec<Member<JsObject>>,
}

#[derive(Trace, Finalize)]
pub(super) struct Member<T: Trace + 'static> {
    /// A key holds nothing that is collected.
    #[unsafe_ignore_trace]
    pub(super) key: PropertyKey,
    pub(super) value: T,
}

/// Is called once for each realm, after the cures and before any other script.
pub(crate) fn save(context: &Context) {
    let global = context.global_object();
    let read = |name| own_value(&global, &Key(name).into()).unwrap_or_default();
    let globals: Vec<_> = GLOBALS.split_ascii_whitespace().map(read).collect();

    let (classes, objects) = (context.intrinsics().constructors(), context.intrinsics().objects());
    let named = globals.iter().filter_map(JsValue::as_object).filter(|object| *object != global);
    let statics: Vec<_> = named.chain([classes.typed_array().constructor()]).collect();
    let nameless = [objects.generator(), objects.async_generator()];
    let prototypes = statics.iter().filter_map(prototype_of_instances).chain(nameless);
    let intrinsics = Intrinsics {
        prototypes: Holders(prototypes.map(Holder::of).collect()),
        statics: Holders(statics.into_iter().map(Holder::of).collect()),
        of_patterns: members(&classes.regexp().prototype(), Some),
        globals,
    };
    keep_in_realm(context, intrinsics);
}

fn own_value(object: &JsObject, key: &PropertyKey) -> Option<JsValue> {
    stored(object, key)?.value().cloned()
}

/// A built-in constructor's `prototype` cannot be changed.
pub(super) fn prototype_of_instances(class: &JsObject) -> Option<JsObject> {
    own_value(class, &js_string!("prototype").into())?.as_object()
}

fn members<T: Trace>(
    object: &JsObject,
    pick: fn(PropertyDescriptor) -> Option<T>,
) -> Vec<Member<T>> {
    let keys = object.borrow().shape().keys();
    let member = |key| Some(Member { value: pick(stored(object, &key)?)?, key });
    let mut members = Vec::with_capacity(keys.len());
    members.extend(keys.into_iter().filter(|key| !is_in_every_class(key)).filter_map(member));
    members
}

/// These are a quarter of all keys, and our scripts call none of them.
fn is_in_every_class(key: &PropertyKey) -> bool {
    let PropertyKey::String(name) = key else { return false };
    matches!(name.as_str().as_latin1(), Some(b"constructor" | b"length" | b"name" | b"prototype"))
}

impl Intrinsics {
    pub(super) fn global(&self, name: &str) -> Option<JsValue> {
        let index = GLOBALS.split_ascii_whitespace().position(|global| global == name)?;
        Some(self.globals[index].clone())
    }

    pub(super) fn of_prototype(&self, class: &str, name: &str) -> Option<JsObject> {
        let prototype = prototype_of_instances(&self.global(class)?.as_object()?)?;
        self.prototypes.function(&prototype, &Key(name).into())
    }
}

impl Holders {
    /// What `object[key]` was, if `object` is one of these.
    pub(super) fn function(&self, object: &JsObject, key: &PropertyKey) -> Option<JsObject> {
        let holder = self.0.iter().find(|holder| holder.object == *object)?;
        holder.own(key).or_else(|| self.function(holder.parent.as_ref()?, key))
    }

    /// Each object that had or inherited a function under this key, and that function.
    pub(super) fn all_with(&self, key: &PropertyKey) -> Vec<(JsObject, JsObject)> {
        // Most names are no built-in's, and this is the quicker search.
        if self.0.iter().all(|holder| holder.own(key).is_none()) {
            return Vec::new();
        }
        let objects = self.0.iter().map(|holder| &holder.object);
        objects.filter_map(|object| Some((object.clone(), self.function(object, key)?))).collect()
    }
}

impl Holder {
    fn of(object: JsObject) -> Self {
        let functions = members(&object, |property| property.value()?.as_callable());
        Self { parent: object.prototype(), object, functions }
    }

    fn own(&self, key: &PropertyKey) -> Option<JsObject> {
        Some(self.functions.iter().find(|member| member.key == *key)?.value.clone())
    }
}
