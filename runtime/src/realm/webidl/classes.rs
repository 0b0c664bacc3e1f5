//! Gives a class of our scripts an [`Interface`], so that it has the rules of those written in Rust.
//!
//! `Declaration` in `api.d.ts` says what a script tells of its class, and `states.rs` how the class's
//! instances reach the page.

use std::collections::BTreeMap;
use std::sync::Mutex;

use boa_engine::property::{Attribute, PropertyDescriptor, PropertyKey};
use boa_engine::{JsObject, JsResult, JsString, JsSymbol, JsValue};
use jsloop_engine::{Key, to_string};

use super::call::{Call, Dictionary, Outcome};
use super::forwarding;
use super::hidden::hide;
use super::indexed::ITEM;
use super::interface::{Interface, Member, constant};
use super::legacy::iterate_like_an_array;
use super::objects::define;
use super::states::Binding;
use crate::agent::Scope;
use crate::outside::lock;

/// What the standards of the DOM and HTML say about event targets, for this file to use.
#[derive(Clone, Copy)]
pub(crate) struct EventTargets {
    pub(crate) interface: &'static Interface,
    /// Makes the attribute that has this name.
    pub(crate) handler: fn(&'static str) -> Member,
}

/// An interface is the same in every realm, so it is read from its class once and kept for good.
static INTERFACES: Mutex<BTreeMap<&str, &Interface>> = Mutex::new(BTreeMap::new());

struct Class {
    constructor: JsObject,
    prototype: JsObject,
    declaration: Dictionary,
}

/// The steps of `api.define`.
pub(crate) fn define_class(c: &mut Call, targets: EventTargets) -> Outcome {
    let constructor = c.function(0)?;
    let prototype = constructor.get(Key("prototype"), c.js)?.to_object(c.js)?;
    let class = Class { constructor, prototype, declaration: c.dictionary(1)? };
    let interface = class.interface(c, targets)?;
    c.change_objects(|objects| {
        objects.classes.insert(interface.name, class.constructor.clone());
    });

    let prototype = c.prototype(interface);
    let object = match class.declaration.flag(c, "isNamespace")? {
        true => namespace_object(c, interface),
        false => c.interface_object(interface),
    };
    let is_indexed = class.prototype.has_property(Key(ITEM), c.js)?;
    if is_indexed {
        iterate_like_an_array(c, &prototype, &[])?;
    }
    for (key, symbol) in
        [("iterator", JsSymbol::iterator()), ("asyncIterator", JsSymbol::async_iterator())]
    {
        let Some(name) = class.declaration.get(c, key)? else { continue };
        let method = prototype.get(name.to_property_key(c.js)?, c.js)?;
        define(&prototype, symbol, method, Attribute::WRITABLE | Attribute::CONFIGURABLE);
    }

    let is_event_target = interface.inherits(targets.interface);
    let binding =
        Binding { interface, object: object.clone(), prototype, is_event_target, is_indexed };
    hide(&class.prototype, JsObject::from_proto_and_data(None, binding));
    Ok(object.into())
}

/// <https://webidl.spec.whatwg.org/#namespace-object>
fn namespace_object(scope: &Scope, interface: &'static Interface) -> JsObject {
    let object = JsObject::with_object_proto(scope.js.intrinsics());
    for member in interface.own_members() {
        scope.define_member(&object, interface, *member);
    }
    let name = JsString::from(interface.name);
    define(&object, JsSymbol::to_string_tag(), name, Attribute::CONFIGURABLE);
    object
}

impl Class {
    fn interface(&self, scope: &mut Scope, targets: EventTargets) -> JsResult<&'static Interface> {
        let name = self.constructor.get(Key("name"), scope.js)?;
        let name = scope.string_of(&name)?;
        if let Some(known) = lock(&INTERFACES).get(&*name) {
            return Ok(known);
        }
        let handlers = self.names(scope, "handlers")?;
        let parent = self.ancestors().find_map(|prototype| Binding::of(&prototype));
        let parent = parent.map(|binding| binding.interface);
        let is_target = !handlers.is_empty();

        let mut members = self.constants(scope)?;
        members.extend(self.static_members(scope)?);
        members.extend(self.regular_members(scope)?);
        members.extend(handlers.iter().map(|kind| (targets.handler)(format!("on{kind}").leak())));

        let mut interface = Interface::new(name.leak(), vec![&*members.leak()].leak());
        interface.parent = parent.or(is_target.then_some(targets.interface));
        interface.first_arguments = self.first_arguments(scope)?.leak();
        if self.declaration.flag(scope, "isConstructible")? {
            let required = length_of(scope, &self.constructor)?;
            interface = interface.constructor(required, forwarding::construct);
        }
        // Another thread may have got there meanwhile.
        let mut known = lock(&INTERFACES);
        Ok(known.entry(interface.name).or_insert_with(|| Box::leak(Box::new(interface))))
    }

    /// Its prototype and those that it inherits from, short of `Object.prototype`.
    fn ancestors(&self) -> impl Iterator<Item = JsObject> + use<> {
        let chain = std::iter::successors(Some(self.prototype.clone()), JsObject::prototype);
        chain.take_while(|prototype| prototype.prototype().is_some())
    }

    fn names(&self, scope: &mut Scope, key: &str) -> JsResult<Vec<&'static str>> {
        self.declaration.get(scope, key)?.map_or(Ok(Vec::new()), |list| names_in(scope, &list))
    }

    fn entries(&self, scope: &mut Scope, key: &str) -> JsResult<Vec<(&'static str, JsValue)>> {
        let Some(record) = self.declaration.get(scope, key)? else { return Ok(Vec::new()) };
        let properties = named_properties(&record.to_object(scope.js)?).into_iter();
        Ok(properties.filter_map(|(name, stored)| Some((name, stored.value()?.clone()))).collect())
    }

    fn constants(&self, scope: &mut Scope) -> JsResult<Vec<Member>> {
        let entries = self.entries(scope, "constants")?.into_iter();
        entries.map(|(name, value)| Ok(constant(name, value.to_u32(scope.js)?))).collect()
    }

    fn first_arguments(&self, scope: &mut Scope) -> JsResult<Vec<(&'static str, &'static str)>> {
        let mut all = Vec::new();
        for (kind, members) in self.entries(scope, "takes")? {
            all.extend(names_in(scope, &members)?.into_iter().map(|member| (member, kind)));
        }
        Ok(all)
    }

    fn static_members(&self, scope: &mut Scope) -> JsResult<Vec<Member>> {
        let mut members = Vec::new();
        for (name, stored) in named_properties(&self.constructor) {
            if let Some(steps) = stored.value().and_then(JsValue::as_callable) {
                members.push(forwarding::static_operation(name, length_of(scope, &steps)?));
            } else if stored.is_accessor_descriptor() {
                members.push(forwarding::static_attribute(name));
            }
        }
        Ok(members)
    }

    /// They include those of a superclass that has no interface, which so serves as a mixin.
    fn regular_members(&self, scope: &mut Scope) -> JsResult<Vec<Member>> {
        let fields = self.names(scope, "readonly")?.into_iter();
        let mut members = Vec::from_iter(fields.map(|name| forwarding::attribute(name, false)));
        let holders = self.ancestors().take_while(|prototype| Binding::of(prototype).is_none());
        for (name, stored) in holders.flat_map(|prototype| named_properties(&prototype)) {
            if name == "constructor" || members.iter().any(|member| member.name == name) {
                continue;
            }
            members.push(match stored.value().and_then(JsValue::as_callable) {
                Some(steps) => forwarding::operation(name, length_of(scope, &steps)?),
                None => forwarding::attribute(name, stored.set().is_some_and(JsValue::is_callable)),
            });
        }
        let promises = self.names(scope, "promises")?;
        for member in members.iter_mut().filter(|member| promises.contains(&member.name)) {
            member.invoke = forwarding::invoke_or_reject;
        }
        Ok(members)
    }
}

/// A name that begins with an underscore is for our scripts alone.
fn named_properties(holder: &JsObject) -> Vec<(&'static str, PropertyDescriptor)> {
    let holder = holder.borrow();
    let public = |key: PropertyKey| {
        let PropertyKey::String(name) = &key else { return None };
        let name = Some(to_string(name)).filter(|name| !name.starts_with('_'))?;
        Some((&*name.leak(), holder.properties().get(&key)?))
    };
    holder.shape().keys().into_iter().filter_map(public).collect()
}

/// It reads by index, since the page may have replaced the iterator of arrays.
fn names_in(scope: &mut Scope, list: &JsValue) -> JsResult<Vec<&'static str>> {
    let list = list.to_object(scope.js)?;
    let indices = 0..length_of(scope, &list)?;
    let name_at = |index: usize| {
        let name = list.get(index, scope.js)?;
        Ok(&*scope.string_of(&name)?.leak())
    };
    indices.map(name_at).collect()
}

pub(super) fn length_of(scope: &mut Scope, object: &JsObject) -> JsResult<usize> {
    Ok(object.get(Key("length"), scope.js)?.to_u32(scope.js)? as usize)
}
