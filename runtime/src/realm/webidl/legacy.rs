//! Objects with indexed or named properties. Boa's only exotic object is the proxy, so they are
//! proxies, all with one handler.
//!
//! <https://webidl.spec.whatwg.org/#js-legacy-platform-objects>

use std::any::Any;
use std::rc::Rc;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::{Attribute, PropertyKey};
use boa_engine::{
    Context, JsArgs, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction,
};
use boa_gc::{Finalize, Trace};
use jsloop_dom::NodeId;
use jsloop_engine::{Key, guarded, to_string};

use super::call::{Call, Outcome};
use super::convert::{ToJs, type_error};
use super::hidden::{hidden_in, hide};
use super::indexed::Glimpse;
use super::interface::Interface;
use super::objects::define;
use super::states::slots_of;
use crate::agent::Scope;

pub(crate) trait LegacyObject: Any {
    /// The nodes that must not be freed while it lives.
    fn nodes(&self) -> &[NodeId] {
        &[]
    }

    fn length(&self, _: &Scope) -> usize {
        0
    }

    /// `None` past the end.
    fn item(&self, _: &mut Scope, _index: usize) -> Option<JsValue> {
        None
    }

    /// Whether no index, however large, can be given a value.
    fn is_indexed(&self) -> bool {
        false
    }

    /// The names that are listed as own keys.
    fn names(&self, _: &Scope) -> Vec<String> {
        Vec::new()
    }

    fn named_item(&self, _: &mut Scope, _name: &str) -> Option<JsValue> {
        None
    }

    /// Returns false to have the value stored as an ordinary property.
    fn set_named(&self, _: &mut Scope, _name: &str, _: &JsValue) -> JsResult<bool> {
        Ok(false)
    }

    /// Returns false if items cannot be assigned.
    fn set_item(&self, _: &mut Scope, _index: u32, _: &JsValue) -> JsResult<bool> {
        Ok(false)
    }

    fn delete_named(&self, _: &mut Scope, _name: &str) {}

    /// Whether named properties are writable and enumerable.
    fn is_a_map(&self) -> bool {
        false
    }

    /// `[LegacyOverrideBuiltIns]`.
    fn hides_inherited(&self) -> bool {
        self.is_a_map()
    }
}

#[derive(Trace, Finalize, JsData)]
struct Target(#[unsafe_ignore_trace] Rc<dyn LegacyObject>, Vec<JsObject>);

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Traps {
    handler: JsObject,
    /// The ordinary steps of each trap.
    reflect: JsObject,
}

/// One trapped operation.
struct Trap<'a> {
    scope: Scope<'a>,
    args: &'a [JsValue],
    target: JsObject,
    object: Rc<dyn LegacyObject>,
    key: PropertyKey,
}

type TrapSteps = fn(&mut Trap) -> JsResult<Option<JsValue>>;

/// A trap that returns `None` leaves the operation to the target.
const TRAPS: [(&str, TrapSteps); 7] = [
    ("get", get),
    ("has", |trap| Ok(trap.own_value().map(|_| true.into()))),
    ("set", set),
    ("defineProperty", |trap| {
        let is_refused = matches!(trap.key, PropertyKey::Index(_))
            && (trap.object.is_indexed() || trap.own_value().is_some());
        Ok(is_refused.then_some(false.into()))
    }),
    ("deleteProperty", delete),
    ("getOwnPropertyDescriptor", describe),
    ("ownKeys", own_keys),
];

impl Trap<'_> {
    fn name(&self) -> Option<String> {
        match &self.key {
            PropertyKey::String(name) => Some(to_string(name)),
            PropertyKey::Index(index) if self.object.is_a_map() => Some(index.get().to_string()),
            _ => None,
        }
    }

    fn own_value(&mut self) -> Option<JsValue> {
        if let PropertyKey::Index(index) = &self.key
            && let Some(item) = self.object.item(&mut self.scope, index.get() as usize)
        {
            return Some(item);
        }
        let has_key = |object: &JsObject| object.borrow().properties().contains_key(&self.key);
        let depth = if self.object.hides_inherited() { 1 } else { usize::MAX };
        let chain = std::iter::successors(Some(self.target.clone()), JsObject::prototype);
        if chain.take(depth).any(|object| has_key(&object)) {
            return None;
        }
        let name = self.name()?;
        self.object.named_item(&mut self.scope, &name)
    }
}

fn get(trap: &mut Trap) -> JsResult<Option<JsValue>> {
    // An inherited member hides a named item, and is what is most often asked for.
    if !matches!(trap.key, PropertyKey::Index(_)) && !trap.object.hides_inherited() {
        return Ok(inherited_value(trap)?.or_else(|| trap.own_value()));
    }
    match trap.own_value() {
        None => inherited_value(trap),
        value => Ok(value),
    }
}

/// What `Reflect.get` would give, without the calls. `None` if there is a proxy on the way.
fn inherited_value(trap: &mut Trap) -> JsResult<Option<JsValue>> {
    let chain = std::iter::successors(Some(trap.target.clone()), JsObject::prototype);
    let found = chain
        .take_while(|it| !it.is::<Proxy>())
        .find_map(|it| it.borrow().properties().get(&trap.key));
    match found.as_ref().and_then(|it| it.get()?.as_object()) {
        Some(getter) => getter.call(trap.args.get_or_undefined(2), &[], trap.scope.js).map(Some),
        None => Ok(found.and_then(|it| it.value().cloned())),
    }
}

fn set(trap: &mut Trap) -> JsResult<Option<JsValue>> {
    let value = trap.args.get_or_undefined(2);
    let taken = match (trap.name(), &trap.key) {
        (Some(name), _) => trap.object.set_named(&mut trap.scope, &name, value)?,
        (None, PropertyKey::Index(index)) => {
            trap.object.set_item(&mut trap.scope, index.get(), value)?
        }
        (None, _) => false,
    };
    Ok(taken.then_some(true.into()))
}

fn delete(trap: &mut Trap) -> JsResult<Option<JsValue>> {
    if trap.own_value().is_none() {
        return Ok(None);
    }
    if let Some(name) = trap.name() {
        trap.object.delete_named(&mut trap.scope, &name);
    }
    Ok(Some(trap.object.is_a_map().into()))
}

fn describe(trap: &mut Trap) -> JsResult<Option<JsValue>> {
    let Some(value) = trap.own_value() else { return Ok(None) };
    let is_map = trap.object.is_a_map();
    let descriptor = JsObject::with_null_proto();
    for (field, value) in [
        ("value", value),
        ("writable", is_map.into()),
        ("enumerable", (is_map || matches!(trap.key, PropertyKey::Index(_))).into()),
        ("configurable", true.into()),
    ] {
        define(&descriptor, Key(field), value, Attribute::all());
    }
    Ok(Some(descriptor.into()))
}

fn own_keys(trap: &mut Trap) -> JsResult<Option<JsValue>> {
    let indices = (0..trap.object.length(&trap.scope)).map(PropertyKey::from);
    let names = trap.object.names(&trap.scope).into_iter().map(|it| JsString::from(it).into());
    let ordinary = trap.target.own_property_keys(trap.scope.js)?;
    let keys: indexmap::IndexSet<PropertyKey> = indices.chain(names).chain(ordinary).collect();
    let keys = keys.into_iter().map(|key| match key {
        PropertyKey::Index(index) => JsString::from(index.get().to_string()).into(),
        key => JsValue::from(key),
    });
    Ok(Some(JsArray::from_iter(keys, trap.scope.js).into()))
}

fn in_rust(target: &JsObject) -> Option<Rc<dyn LegacyObject>> {
    target.downcast_ref::<Target>().map(|target| target.0.clone())
}

fn in_script(target: &JsObject) -> JsResult<Glimpse> {
    let state = slots_of(target).and_then(|(_, state)| state);
    state.map(Glimpse::new).ok_or_else(|| type_error("Illegal invocation"))
}

fn run_trap(name: &str, steps: TrapSteps, args: &[JsValue], js: &mut Context) -> Outcome {
    let target = args.get_or_undefined(0).to_object(js)?;
    let key = args.get_or_undefined(1).to_property_key(js)?;
    let mut scope = Scope::new(js);
    let object = match (in_rust(&target), &key) {
        (Some(object), _) => object,
        (None, PropertyKey::Index(index)) => {
            Rc::new(in_script(&target)?.with_item(&mut scope, index.get())?)
        }
        (None, _) if name == "ownKeys" => Rc::new(in_script(&target)?.with_length(&mut scope)?),
        (None, _) => Rc::new(in_script(&target)?),
    };
    let mut trap = Trap { scope, args, target, object, key };
    let version = trap.scope.agent.tracer.is_on().then(|| trap.scope.before_call());
    let result = steps(&mut trap);
    version.into_iter().for_each(|version| trap.scope.after_call(version));
    if let Some(result) = result? {
        return Ok(result);
    }
    let Trap { scope, .. } = trap;
    let ordinary = scope.traps().reflect.get(Key(name), scope.js)?.to_object(scope.js)?;
    ordinary.call(&JsValue::undefined(), args, scope.js)
}

impl Traps {
    pub(crate) fn new(scope: &mut Scope) -> JsResult<Self> {
        let [handler, reflect] = [(); 2].map(|()| JsObject::with_null_proto());
        for (name, steps) in TRAPS {
            let trap = NativeFunction::from_copy_closure(move |_, args, js| {
                run_trap(name, steps, args, js)
            });
            define(&handler, Key(name), trap.to_js_function(scope.js.realm()), Attribute::all());
            let ordinary = scope.js.intrinsics().objects().reflect().get(Key(name), scope.js)?;
            define(&reflect, Key(name), ordinary, Attribute::all());
        }
        Ok(Self { handler, reflect })
    }
}

impl Scope<'_> {
    fn traps(&self) -> Traps {
        self.objects().traps.clone()
    }

    pub(crate) fn create_legacy(
        &mut self,
        interface: &'static Interface,
        object: impl LegacyObject,
    ) -> JsResult<JsObject> {
        let prototype = self.prototype(interface);
        self.create_legacy_on(prototype, object)
    }

    pub(crate) fn create_legacy_on(
        &mut self,
        prototype: JsObject,
        object: impl LegacyObject,
    ) -> JsResult<JsObject> {
        let wrappers = object.nodes().iter().map(|&it| self.wrap(it)).collect();
        let target =
            JsObject::new(self.js.root_shape(), prototype, Target(Rc::new(object), wrappers))
                .upcast();
        self.legacy_proxy(target)
    }

    pub(super) fn legacy_proxy(&mut self, target: JsObject) -> JsResult<JsObject> {
        self.branded_proxy(target, self.traps().handler)
    }

    /// Unlike a proxy that the page makes, it passes the brand checks that its target does.
    pub(super) fn branded_proxy(
        &mut self,
        target: JsObject,
        traps: JsObject,
    ) -> JsResult<JsObject> {
        let constructor = self.js.intrinsics().constructors().proxy().constructor();
        let proxy = constructor.construct(&[target.clone().into(), traps.into()], None, self.js)?;
        hide(&proxy, hidden_in(&target).unwrap_or(target));
        Ok(proxy)
    }

    /// The state behind one of these proxies.
    pub(crate) fn legacy_object_of(&mut self, value: &JsValue) -> Option<Rc<dyn LegacyObject>> {
        let target = hidden_in(&value.as_object()?)?;
        in_rust(&target).or_else(|| {
            let list = in_script(&target).ok()?;
            Some(Rc::new(guarded(self.js, |js| list.with_length(&mut Scope::new(js))).ok()?))
        })
    }

    /// `None` also for a list whose items script keeps.
    pub(crate) fn legacy_object_in_rust(&self, value: &JsValue) -> Option<Rc<dyn LegacyObject>> {
        in_rust(&hidden_in(&value.as_object()?)?)
    }
}

impl Call<'_> {
    /// `this`, which must be a `T`.
    pub(crate) fn legacy<T: LegacyObject>(&mut self) -> JsResult<Rc<T>> {
        let this = self.this;
        let object = self.legacy_object_of(this).and_then(|it| (it as Rc<dyn Any>).downcast().ok());
        object.ok_or_else(|| self.wrong_this())
    }

    /// The steps of a `length` getter.
    pub(crate) fn legacy_length<T: LegacyObject>(&mut self) -> Outcome {
        self.legacy::<T>()?.length(self).to_js(self)
    }

    /// The steps of an `item` method.
    pub(crate) fn legacy_item<T: LegacyObject>(&mut self) -> Outcome {
        let (object, index) = (self.legacy::<T>()?, self.unsigned_long(0)?);
        object.item(self, index as usize).to_js(self)
    }
}

/// Gives a prototype `Symbol.iterator` and the named methods, all `Array.prototype`'s own.
pub(crate) fn iterate_like_an_array(
    scope: &mut Scope,
    prototype: &JsObject,
    methods: &[&str],
) -> JsResult<()> {
    let values = scope.js.intrinsics().objects().array_prototype_values();
    define(prototype, JsSymbol::iterator(), values, Attribute::WRITABLE | Attribute::CONFIGURABLE);
    for name in methods {
        let method =
            scope.js.intrinsics().constructors().array().prototype().get(Key(name), scope.js)?;
        define(prototype, Key(name), method, Attribute::all());
    }
    Ok(())
}
