//! The worlds in which a driver's scripts run: the page's own, and isolated ones.
//!
//! An isolated world has its own globals and its own built-ins, so that a page which fakes its timers
//! or patches `Array` does not disturb it. Unlike Chromium's, it shares the page's objects for nodes.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use boa_engine::property::Attribute;
use boa_engine::realm::Realm as EngineRealm;
use boa_engine::{Context, JsArgs, JsNativeError, JsObject, JsResult, JsValue, NativeFunction};
use jsloop_engine::realm_of_running_script;
use jsloop_engine::{Key, create_realm, in_realm, native_function, to_string};
use rustc_hash::FxHashMap;

use super::evaluation::{Reply, run_init_script};
use crate::agent::{Realm, Scope};
use crate::outside::control::{Binding, InitScript, News};
use crate::realm::globals::expose_to_isolated;
use crate::realm::webidl::define;

/// No number is used twice in a process, so that a stale one finds nothing.
pub(super) fn new_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Default)]
pub(crate) struct World {
    pub(crate) id: u64,
    /// Empty for the page's own.
    name: String,
    /// An isolated world's is made at first use.
    engine_realm: OnceCell<EngineRealm>,
    /// Only an isolated world has its own.
    global: OnceCell<JsObject>,
    /// Those that wait for its realm to be made.
    bindings: RefCell<Vec<String>>,
    /// What the driver holds, by number.
    pub(super) handles: RefCell<FxHashMap<u64, JsValue>>,
    /// By their texts. A driver calls the same few again and again.
    pub(super) functions: RefCell<FxHashMap<String, JsObject>>,
    /// Those that wait for a promise.
    pub(super) replies: RefCell<FxHashMap<u64, Reply>>,
}

#[derive(Default)]
struct Worlds {
    /// The page's own is the first.
    all: Vec<Rc<World>>,
    /// From before the page's scripts ran.
    console: JsValue,
}

pub(super) fn main_world(scope: &Scope) -> Option<Rc<World>> {
    scope.is_controlled().then(|| scope.state::<Worlds>().all.first().cloned())?
}

/// Runs `steps` in the realm that has a world which passes the test.
fn in_realm_with<T>(
    scope: &mut Scope,
    test: impl Fn(&World) -> bool,
    steps: impl FnOnce(&mut Scope, &Rc<World>) -> T,
) -> Option<T> {
    let find = |realm: &Realm| realm.slots.get::<Worlds>().all.iter().find(|it| test(it)).cloned();
    let realm = scope.agent.find_realm(|realm| find(realm).is_some())?;
    let world = find(&realm)?;
    Some(scope.in_realm(Some(realm), |scope| steps(scope, &world)))
}

pub(crate) fn in_world<T>(
    scope: &mut Scope,
    id: u64,
    steps: impl FnOnce(&mut Scope, &Rc<World>) -> T,
) -> Option<T> {
    in_realm_with(scope, |world| world.id == id, steps)
}

pub(crate) fn with_handle<T>(
    scope: &mut Scope,
    handle: u64,
    steps: impl FnOnce(&mut Scope, &Rc<World>, JsValue) -> T,
) -> Option<T> {
    let has_it = |world: &World| world.handles.borrow().contains_key(&handle);
    in_realm_with(scope, has_it, |scope, world| {
        let value = world.handles.borrow()[&handle].clone();
        steps(scope, world, value)
    })
}

pub(super) fn open_worlds(scope: &mut Scope) {
    let Some(controller) = scope.agent.options.controller.clone() else { return };
    let console = scope.js.global_object().get(Key("console"), scope.js).unwrap_or_default();
    *scope.state() = Worlds { all: Vec::new(), console };
    let preparation = controller.preparation(scope.seat());
    world_named(scope, "");
    preparation.scripts.iter().for_each(|script| _ = world_named(scope, &script.world));
    preparation.scripts.iter().for_each(|script| add_init_script(scope, script));
}

pub(in crate::html) fn close_worlds(scope: &Scope) {
    if scope.is_controlled() {
        for world in std::mem::take(&mut scope.state::<Worlds>().all) {
            scope.tell_controller(|| News::WorldClosed { id: world.id });
            world.replies.take();
        }
    }
}

/// Script in an isolated world gets the global object of that.
pub(crate) fn window_for_caller(scope: &Scope) -> JsObject {
    let caller = scope.is_controlled().then(|| realm_of_running_script(scope.js)).flatten();
    let of_world = caller.and_then(|caller| {
        let worlds = scope.state::<Worlds>();
        worlds
            .all
            .iter()
            .find(|world| world.engine_realm.get() == Some(&caller))?
            .global
            .get()
            .cloned()
    });
    of_world.unwrap_or_else(|| scope.window())
}

pub(crate) fn has_replies_due(realm: &Realm) -> bool {
    realm.slots.get::<Worlds>().all.iter().any(|world| !world.replies.borrow().is_empty())
}

pub(crate) fn has_worlds(scope: &Scope) -> bool {
    !scope.state::<Worlds>().all.is_empty()
}

/// It is made if the current realm has none of that name.
pub(crate) fn world_named(scope: &mut Scope, name: &str) -> Rc<World> {
    if let Some(known) = scope.state::<Worlds>().all.iter().find(|world| world.name == name) {
        return known.clone();
    }
    let engine_realm = scope.realm.engine_realm().filter(|_| name.is_empty());
    let engine_realm = engine_realm.map(OnceCell::from).unwrap_or_default();
    let world =
        Rc::new(World { id: new_number(), name: name.into(), engine_realm, ..World::default() });
    scope.state::<Worlds>().all.push(world.clone());
    scope.tell_controller(|| News::WorldOpened { id: world.id, name: name.into() });
    if let Some(controller) = scope.agent.options.controller.clone() {
        let bindings = controller.preparation(scope.seat()).bindings;
        for binding in bindings.iter().filter(|binding| world.is_meant_by(binding)) {
            world.bind(scope, &binding.name);
        }
    }
    world
}

/// A script of nothing but comments is a way to ask for its world, and need not make its realm.
pub(crate) fn add_init_script(scope: &mut Scope, script: &InitScript) {
    let world = world_named(scope, &script.world);
    if !script.text.lines().all(|line| line.trim().is_empty() || line.starts_with("//")) {
        run_init_script(scope, &world, &script.text);
    }
}

pub(crate) fn add_binding(scope: &mut Scope, binding: &Binding) {
    let worlds = scope.state::<Worlds>().all.clone();
    for world in worlds.iter().filter(|world| world.is_meant_by(binding)) {
        world.bind(scope, &binding.name);
    }
}

impl World {
    fn is_meant_by(&self, binding: &Binding) -> bool {
        binding.world.as_ref().is_none_or(|name| *name == self.name)
    }

    /// The current realm is the world's.
    pub(crate) fn bind(&self, scope: &mut Scope, name: &str) {
        let Some(engine_realm) = self.engine_realm.get() else {
            return self.bindings.borrow_mut().push(name.into());
        };
        let pass_on = |_: &JsValue, args: &[JsValue], own: &(u64, String), js: &mut Context| {
            let Some(payload) = args.get_or_undefined(0).as_string().map(|it| to_string(&it))
            else {
                return Err(JsNativeError::error()
                    .with_message("Invalid arguments: should be exactly one string.")
                    .into());
            };
            let (world, name) = own.clone();
            Scope::new(js).tell_controller(|| News::BindingCalled { world, name, payload });
            Ok(JsValue::undefined())
        };
        let body =
            NativeFunction::from_copy_closure_with_captures(pass_on, (self.id, name.to_owned()));
        in_realm(scope.js, engine_realm, |js| {
            let function = native_function(js, name, 0, body);
            define(&js.global_object(), Key(name), function, Attribute::all());
        });
    }

    pub(super) fn engine_realm(&self, scope: &mut Scope) -> JsResult<EngineRealm> {
        if let Some(made) = self.engine_realm.get() {
            return Ok(made.clone());
        }
        let engine_realm = create_realm(scope.js)?;
        scope.realm.add_isolated(&scope.agent, &engine_realm);
        let global = in_realm(scope.js, &engine_realm, |js| js.global_object());
        expose_to_isolated(scope, &global);
        for name in ["frames", "self", "window"] {
            define(&global, Key(name), global.clone(), Attribute::all());
        }
        let console = scope.state::<Worlds>().console.clone();
        define(&global, Key("console"), console, Attribute::all());
        self.engine_realm.get_or_init(|| engine_realm.clone());
        self.global.get_or_init(|| global);
        self.bindings.take().iter().for_each(|name| self.bind(scope, name));
        Ok(engine_realm)
    }

    pub(super) fn hand_out(&self, value: &JsValue) -> u64 {
        let handle = new_number();
        self.handles.borrow_mut().insert(handle, value.clone());
        handle
    }

    pub(crate) fn release(&self, handle: u64) {
        self.handles.borrow_mut().remove(&handle);
    }
}
