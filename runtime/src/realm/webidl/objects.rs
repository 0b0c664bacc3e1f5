//! Builds an interface's object and prototype from its table, when they are first needed.

use boa_engine::object::{FunctionObjectBuilder, NativeObject};
use boa_engine::property::{Attribute, PropertyDescriptor, PropertyKey};
use boa_engine::{JsObject, JsStr, JsString, JsSymbol, JsValue, NativeFunction};
use jsloop_engine::Key;

use super::call::Call;
use super::convert::type_error;
use super::interface::{Interface, Member, MemberKind, Native, getter};
use crate::agent::Scope;
use crate::agent::realm::Counterpart;

const NEEDS_NEW: &str =
    "Please use the 'new' operator, this DOM object constructor cannot be called as a function";

/// Adds a data property to an ordinary object, running no script.
pub(crate) fn define(
    object: &JsObject,
    key: impl Into<PropertyKey>,
    value: impl Into<JsValue>,
    attributes: Attribute,
) {
    let descriptor = PropertyDescriptor::builder()
        .value(value)
        .writable(attributes.writable())
        .enumerable(attributes.enumerable())
        .configurable(attributes.configurable());
    object.insert_property(key, descriptor);
}

/// The names in Web IDL are ASCII.
fn prefixed(prefix: &str, name: &str) -> JsString {
    JsString::concat(JsStr::latin1(prefix.as_bytes()), JsStr::latin1(name.as_bytes()))
}

impl Scope<'_> {
    pub(crate) fn interface_object(&mut self, interface: &'static Interface) -> JsObject {
        self.built(interface).0
    }

    pub(crate) fn prototype(&mut self, interface: &'static Interface) -> JsObject {
        self.built(interface).1
    }

    /// Makes an instance that holds `data`.
    pub(crate) fn create(
        &mut self,
        interface: &'static Interface,
        data: impl NativeObject,
    ) -> JsObject {
        let prototype = self.prototype(interface);
        JsObject::new(self.js.root_shape(), prototype, data).upcast()
    }

    fn built(&mut self, interface: &'static Interface) -> (JsObject, JsObject) {
        if let Some(built) = self.objects().interfaces.get(interface.name) {
            return built.clone();
        }
        let refuse: Native = |c| Err(type_error(c.preamble() + "Illegal constructor"));
        let (required, steps) = interface.constructor.unwrap_or((0, refuse));
        let construct = NativeFunction::from_copy_closure(move |new_target, args, js| {
            let mut call = Call::new(Scope::new(js), interface, "constructor", new_target, args);
            if new_target.is_undefined() {
                return Err(match interface.constructor {
                    Some(_) => call.error(NEEDS_NEW),
                    None => type_error("Illegal constructor"),
                });
            }
            call.invoke(required, steps)
        });
        let builder = FunctionObjectBuilder::new(self.js.realm(), construct).name(interface.name);
        let object = JsObject::from(builder.length(required).constructor(true).build());
        let prototype = JsObject::with_object_proto(self.js.intrinsics());
        if let Some(parent) = interface.parent {
            let (parent_object, parent_prototype) = self.built(parent);
            object.set_prototype(Some(parent_object));
            prototype.set_prototype(Some(parent_prototype));
        }
        define(&object, Key("prototype"), prototype.clone(), Attribute::empty());
        define(
            &prototype,
            Key("constructor"),
            object.clone(),
            Attribute::WRITABLE | Attribute::CONFIGURABLE,
        );
        define(
            &prototype,
            JsSymbol::to_string_tag(),
            JsString::from(interface.name),
            Attribute::CONFIGURABLE,
        );
        let partials = self.objects().exposure.partials_of(interface);
        for member in interface.own_members().chain(partials) {
            let is_static = matches!(
                member.kind,
                MemberKind::Method { is_static: true, .. } | MemberKind::StaticAttribute(_)
            );
            if is_static || matches!(member.kind, MemberKind::Constant(_)) {
                self.define_member(&object, interface, *member);
            }
            if !is_static {
                self.define_member(&prototype, interface, *member);
            }
        }
        let built = (object, prototype);
        self.change_objects(|objects| _ = objects.interfaces.insert(interface.name, built.clone()));
        if let Some(finish) = interface.finish {
            // It fails only if the page has sabotaged the built-ins that it borrows.
            let _ = finish(self, &built.1);
        }
        built
    }

    /// For an attribute that each instance has as its own property.
    pub(crate) fn getter_function(
        &self,
        interface: &'static Interface,
        name: &'static str,
        get: Native,
    ) -> JsValue {
        self.member_function(interface, getter(name, get), prefixed("get ", name), 0, get)
    }

    pub(crate) fn member_function(
        &self,
        interface: &'static Interface,
        Member { name, invoke, .. }: Member,
        function_name: JsString,
        required: usize,
        steps: Native,
    ) -> JsValue {
        let body = NativeFunction::from_copy_closure_with_captures(
            move |this, args, own, js| {
                let mut call = Call::new(Scope::within(js, own), interface, name, this, args);
                invoke(&mut call, required, steps)
            },
            Counterpart::new(&self.agent, &self.realm),
        );
        let builder = FunctionObjectBuilder::new(self.js.realm(), body);
        builder.name(function_name).length(required).build().into()
    }

    pub(crate) fn define_member(
        &self,
        holder: &JsObject,
        interface: &'static Interface,
        member: Member,
    ) {
        let function = |prefix, required, steps| {
            self.member_function(interface, member, prefixed(prefix, member.name), required, steps)
        };
        let descriptor = PropertyDescriptor::builder().enumerable(true).configurable(true);
        let descriptor = match member.kind {
            MemberKind::Method { required, steps, .. } => {
                descriptor.value(function("", required, steps)).writable(true)
            }
            MemberKind::Attribute { get, set } => descriptor
                .get(function("get ", 0, get))
                .set(set.map(|set| function("set ", 1, set)).unwrap_or_default()),
            MemberKind::Field { get, .. } | MemberKind::StaticAttribute(get) => {
                descriptor.get(function("get ", 0, get)).set(JsValue::undefined())
            }
            MemberKind::Constant(value) => {
                descriptor.value(value).writable(false).configurable(false)
            }
        };
        holder.insert_property(Key(member.name), descriptor);
    }
}
