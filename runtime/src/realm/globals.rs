//! The global object, and the objects that a realm makes once.

use std::rc::Rc;

use boa_engine::property::{Attribute, PropertyDescriptor};
use boa_engine::{JsData, JsObject, JsResult, JsString, JsValue};
use boa_gc::{Finalize, GcRef, Trace};
use jsloop_engine::Key;
use rustc_hash::FxHashMap;

use super::api::Exposure;
use super::scripts::export;
use super::webidl::{Call, Outcome, ToJs, Traps, define, hidden_in, hide, method};
use super::wrappers::Target;
use crate::agent::{Agent, Realm, Scope};

/// The engine's realm holds this, so it lasts for just as long as script can reach that.
#[derive(Trace, Finalize, JsData)]
pub(crate) struct RealmObjects {
    #[unsafe_ignore_trace]
    pub(crate) exposure: &'static Exposure,
    object: JsObject,
    /// What script knows that by: itself, or a WindowProxy.
    global_this: JsObject,
    /// Stands in for the global object, which is the engine's and holds nothing of ours.
    pub(crate) global: JsObject<Target>,
    /// Interface objects and their prototypes, by name.
    pub(super) interfaces: FxHashMap<&'static str, (JsObject, JsObject)>,
    /// The classes behind those that are written in JavaScript.
    pub(super) classes: FxHashMap<&'static str, JsObject>,
    pub(super) traps: Traps,
    pub(super) exports: FxHashMap<&'static str, JsValue>,
    /// What each of our scripts is given.
    pub(super) api: Option<JsObject>,
    /// The getter that all events share.
    pub(crate) is_trusted: Option<JsValue>,
}

impl Scope<'_> {
    pub(crate) fn objects(&self) -> GcRef<'_, RealmObjects> {
        GcRef::map(self.js.realm().host_defined(), |data| data.get().expect(IS_INSTALLED))
    }

    /// `change` must make no object, since the collector does not look into what is being changed.
    pub(crate) fn change_objects(&self, change: impl FnOnce(&mut RealmObjects)) {
        change(self.js.realm().host_defined_mut().get_mut().expect(IS_INSTALLED));
    }

    /// The global object, of whatever kind, as script knows it.
    pub(crate) fn window(&self) -> JsObject {
        match self.agent.has_several_realms() {
            true => self.objects().global_this.clone(),
            false => self.js.global_object(),
        }
    }
}

const IS_INSTALLED: &str = "a realm is given its APIs before any script runs in it";

/// Gives a new realm its APIs.
pub(crate) fn expose(scope: &mut Scope, exposure: &'static Exposure) -> JsResult<()> {
    let global = scope.js.global_object();
    let objects = RealmObjects {
        exposure,
        object: global.clone(),
        global_this: global.get(Key("globalThis"), scope.js)?.to_object(scope.js)?,
        global: JsObject::new_unique(None, Target::new(exposure.interface, None)),
        interfaces: FxHashMap::default(),
        classes: FxHashMap::default(),
        traps: Traps::new(scope)?,
        exports: FxHashMap::default(),
        api: None,
        is_trusted: None,
    };
    scope.js.realm().host_defined_mut().insert(objects);
    define_globals(scope, &global, class);
    exposure.apis.iter().for_each(|api| (api.install)(scope));
    Ok(())
}

/// Gives the global object of an isolated world the current realm's APIs, as they were before any
/// script had a say. What they do is done in this realm.
pub(crate) fn expose_to_isolated(scope: &mut Scope, global: &JsObject) {
    hide(global, scope.objects().global.clone().upcast());
    define_globals(scope, global, |c| match c.args {
        [] => original_class(c),
        [value, ..] => {
            define(&c.this_object(), Key(c.member), value.clone(), Attribute::all());
            Ok(JsValue::undefined())
        }
    });
    global.set_prototype(scope.js.global_object().prototype());
}

fn define_globals(scope: &mut Scope, global: &JsObject, class: fn(&mut Call) -> Outcome) {
    let exposure = scope.objects().exposure;
    let apis = exposure.apis.iter();
    let is_exposed = |name: &&str| !exposure.withheld.contains(name);
    let members = apis.clone().flat_map(|api| api.members.iter().copied().flatten());
    for member in members {
        scope.define_member(global, exposure.interface, *member);
    }
    let in_rust = apis.clone().flat_map(|api| api.all_interfaces()).map(|interface| interface.name);
    let scripts = apis.flat_map(|api| api.scripts);
    let in_scripts = scripts.flat_map(|script| script.globals.split_ascii_whitespace());
    for name in in_rust.chain(in_scripts).filter(is_exposed) {
        // Every page pays for these, so one nameless function serves as both getter and setter.
        let member = method(name, 0, class);
        let function =
            scope.member_function(exposure.interface, member, JsString::default(), 0, class);
        let accessor = PropertyDescriptor::builder().get(function.clone()).set(function);
        global.insert_property(Key(name), accessor.enumerable(false).configurable(true));
    }
}

/// An interface's object, or a script's export, made when it is first read. An argument replaces it.
fn class(c: &mut Call) -> Outcome {
    if !c.args.is_empty() {
        return replace(c);
    }
    c.same_object(original_class)
}

fn original_class(c: &mut Call) -> Outcome {
    let (name, exposure) = (c.member, c.objects().exposure);
    match exposure.interface_named(name) {
        Some(interface) => Ok(c.interface_object(interface).into()),
        None => export(c, name),
    }
}

/// `[Replaceable]`. The property stays an accessor, since one that redefined itself would poison
/// Boa's inline caches.
pub(crate) fn replaceable<T: ToJs>(c: &mut Call, read: fn(&Scope) -> T) -> Outcome {
    c.kept()?.map_or_else(|| read(c).to_js(c), Ok)
}

/// The setter of such a property.
pub(crate) fn replace(c: &mut Call) -> Outcome {
    c.keep(c.arg(0))
}

/// The open realm whose window this is.
pub(crate) fn realm_of_window(agent: &Agent, window: &JsObject) -> Option<Rc<Realm>> {
    agent.find_realm(|realm| target_in(realm, window).is_some())
}

/// The listeners of another realm's window.
pub(super) fn global_target_of(agent: &Agent, window: &JsObject) -> Option<JsObject<Target>> {
    let behind_proxy = hidden_in(window).and_then(|hidden| hidden.downcast::<Target>().ok());
    let behind_proxy =
        behind_proxy.filter(|target| target.borrow().data().interface.name == "Window");
    behind_proxy.or_else(|| target_in(&*realm_of_window(agent, window)?, window))
}

fn target_in(realm: &Realm, window: &JsObject) -> Option<JsObject<Target>> {
    let engine_realm = realm.engine_realm()?;
    let data = engine_realm.host_defined();
    let objects = data.get::<RealmObjects>()?;
    let is_behind =
        hidden_in(window).is_some_and(|hidden| hidden == objects.global.clone().upcast());
    (is_behind || objects.object == *window).then(|| objects.global.clone())
}
