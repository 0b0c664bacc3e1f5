//! The little that script can do with a window of another origin, and with its `location`.
//!
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#crossoriginproperties-(-o-)>

use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::{Attribute, PropertyDescriptor, PropertyKey};
use boa_engine::{
    Context, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue,
    NativeFunction,
};
use boa_gc::{Finalize, Trace};
use jsloop_engine::{Key, create_stand_in, retarget, to_string};

use super::WINDOW;
use super::family::{self, child_named, visible_children};
use super::proxies::window_proxy;
use crate::agent::Scope;
use crate::html::navigation::location::{LOCATION, assign};
use crate::html::navigation::navigable::Navigable;
use crate::realm::webidl::{
    Call, Interface, Member, Outcome, attribute, define, getter, hidden_in, hide, method,
};

/// The target of such a proxy. It has the members that are allowed, and nothing else.
#[derive(Trace, Finalize, JsData)]
struct Foreign {
    #[unsafe_ignore_trace]
    navigable: Rc<Navigable>,
    #[unsafe_ignore_trace]
    interface: &'static Interface,
    location: Option<JsObject>,
}

const OF_WINDOW: &[Member] = &[
    getter("window", |c| Ok(c.this.clone())),
    getter("self", |c| Ok(c.this.clone())),
    attribute("location", location, assign),
    getter("closed", family::closed),
    getter("frames", |c| Ok(c.this.clone())),
    getter("length", family::length),
    getter("top", family::top),
    getter("opener", family::opener),
    getter("parent", family::parent),
];

/// These are the same as a window's own.
const METHODS_OF_WINDOW: [&str; 4] = ["blur", "close", "focus", "postMessage"];

const OF_LOCATION: &[Member] = &[
    attribute("href", |c| Err(refusal(c, &LOCATION, "read a named property 'href' from")), assign),
    method("replace", 1, assign),
];

const TRAPS: [&str; 9] = [
    "defineProperty",
    "deleteProperty",
    "get",
    "getOwnPropertyDescriptor",
    "has",
    "ownKeys",
    "preventExtensions",
    "set",
    "setPrototypeOf",
];

fn foreign_of(value: &JsValue) -> Option<JsObject<Foreign>> {
    hidden_in(&value.as_object()?)?.downcast().ok()
}

/// `None` unless the value is another origin's window or `location`.
pub(crate) fn foreign_navigable(value: &JsValue) -> Option<Rc<Navigable>> {
    Some(foreign_of(value)?.borrow().data().navigable.clone())
}

/// The current realm is the viewer's.
pub(super) fn stand_for_foreign_window(
    scope: &mut Scope,
    stand_in: &JsObject,
    navigable: Rc<Navigable>,
) -> JsResult<()> {
    let own =
        scope.objects().exposure.apis.iter().flat_map(|api| api.members.iter().copied().flatten());
    let methods = own.filter(|member| METHODS_OF_WINDOW.contains(&member.name));
    stand_for(
        scope,
        stand_in,
        Foreign { navigable, interface: &WINDOW, location: None },
        OF_WINDOW.iter().chain(methods),
    )
}

fn location(c: &mut Call) -> Outcome {
    let window = foreign_of(c.this).ok_or_else(|| c.wrong_this())?;
    if let Some(known) = &window.borrow().data().location {
        return Ok(known.clone().into());
    }
    let (location, navigable) = (create_stand_in(c.js)?, window.borrow().data().navigable.clone());
    stand_for(
        c,
        &location,
        Foreign { navigable, interface: &LOCATION, location: None },
        OF_LOCATION.iter(),
    )?;
    window.borrow_mut().data_mut().location = Some(location.clone());
    Ok(location.into())
}

fn stand_for<'a>(
    scope: &mut Scope,
    stand_in: &JsObject,
    foreign: Foreign,
    members: impl Iterator<Item = &'a Member>,
) -> JsResult<()> {
    let interface = foreign.interface;
    let target = JsObject::from_proto_and_data(None, foreign);
    for member in members {
        scope.define_member(&target, interface, *member);
        let plain = PropertyDescriptor::builder().enumerable(false);
        let plain = if member.is_method() { plain.writable(false) } else { plain };
        target.define_property_or_throw(Key(member.name), plain, scope.js)?;
    }
    // The language itself reads these, as when a promise is resolved with the window.
    let symbols =
        [JsSymbol::to_string_tag(), JsSymbol::has_instance(), JsSymbol::is_concat_spreadable()];
    for key in [PropertyKey::from(Key("then"))].into_iter().chain(symbols.map(Into::into)) {
        define(&target, key, JsValue::undefined(), Attribute::CONFIGURABLE);
    }
    let traps = JsObject::with_null_proto();
    for name in TRAPS {
        let trap = NativeFunction::from_copy_closure(move |_, args, js| run_trap(name, args, js));
        define(&traps, Key(name), trap.to_js_function(scope.js.realm()), Attribute::all());
    }
    hide(stand_in, target.clone());
    retarget(scope.js, stand_in, target, Some(traps))
}

fn refusal(scope: &mut Scope, interface: &Interface, deed: &str) -> JsError {
    let origin = &scope.realm.access().origin;
    let message = format!(
        "Failed to {deed} '{}': Blocked a frame with origin \"{origin}\" from accessing a cross-origin frame.",
        interface.name
    );
    scope.in_realm(scope.incumbent_realm(), |scope| scope.dom_exception("SecurityError", message))
}

fn run_trap(trap: &str, args: &[JsValue], js: &mut Context) -> Outcome {
    let (target, key) = (args.get_or_undefined(0).to_object(js)?, args.get_or_undefined(1));
    let foreign = target.downcast_ref::<Foreign>().map(|it| (it.navigable.clone(), it.interface));
    let Some((navigable, interface)) = foreign else { return Ok(JsValue::undefined()) };
    let scope = &mut Scope::new(js);
    let children = if std::ptr::eq(interface, &WINDOW) {
        visible_children(scope, &navigable)
    } else {
        Vec::new()
    };
    match trap {
        "ownKeys" => {
            let indices = (0..children.len()).map(|index| JsString::from(index.to_string()).into());
            let keys = target.own_property_keys(scope.js)?.into_iter().map(JsValue::from);
            return Ok(JsArray::from_iter(indices.chain(keys), scope.js).into());
        }
        "setPrototypeOf" if key.is_null() => return Ok(true.into()),
        "preventExtensions" | "setPrototypeOf" => return Err(refusal(scope, interface, "change")),
        _ => {}
    }
    let key = key.to_property_key(scope.js)?;
    let own = target.borrow().properties().get(&key);
    let child = match &key {
        PropertyKey::Index(index) => children.get(index.get() as usize).cloned(),
        PropertyKey::String(name) if own.is_none() => child_named(&children, &to_string(name)),
        _ => None,
    };
    let receiver = args.last().cloned().unwrap_or_default();
    match (trap, own, child) {
        ("has", Some(_), _) | ("has", _, Some(_)) => Ok(true.into()),
        ("get", Some(own), _) => match own.get().and_then(JsValue::as_object) {
            Some(getter) => getter.call(&receiver, &[], scope.js),
            None => Ok(own.value().cloned().unwrap_or_default()),
        },
        ("get", _, Some(child)) => window_proxy(scope, Some(child)),
        ("set", Some(own), _) if let Some(setter) = own.set().and_then(JsValue::as_object) => {
            setter
                .call(&receiver, &[args.get_or_undefined(2).clone()], scope.js)
                .map(|_| true.into())
        }
        ("getOwnPropertyDescriptor", Some(own), _) => Ok(describe(scope, &own)),
        ("getOwnPropertyDescriptor", _, Some(child)) => {
            let descriptor = PropertyDescriptor::builder()
                .value(window_proxy(scope, Some(child))?)
                .writable(false);
            Ok(describe(
                scope,
                &descriptor.enumerable(matches!(key, PropertyKey::Index(_))).build(),
            ))
        }
        ("get", ..) => {
            Err(refusal(scope, interface, &format!("read a named property '{key}' from")))
        }
        _ => Err(refusal(scope, interface, &format!("use a named property '{key}' of"))),
    }
}

fn describe(scope: &mut Scope, descriptor: &PropertyDescriptor) -> JsValue {
    let fields = [
        ("value", descriptor.value().cloned()),
        ("writable", descriptor.writable().map(Into::into)),
        ("get", descriptor.get().cloned()),
        ("set", descriptor.set().cloned()),
        ("enumerable", descriptor.enumerable().map(Into::into)),
        ("configurable", Some(true.into())),
    ];
    scope.record(fields.into_iter().filter_map(|(name, value)| Some((name, value?))))
}
