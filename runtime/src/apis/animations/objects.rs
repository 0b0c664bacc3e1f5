//! Script's object for an animation: its promises, its events, and how long it lives.

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::{JsFunction, JsPromise};
use boa_engine::{JsObject, JsString, JsValue, NativeFunction};
use boa_gc::{Finalize, Trace};
use jsloop_event_loop::TaskSource;
use jsloop_render::animations::{Animation, Notice};
use rustc_hash::FxHashMap;

use crate::agent::Scope;
use crate::dom::dispatch::{Flags, new_event};
use crate::dom::event::{EVENT, event_interface, field};
use crate::html::hooks::{AnimationHooks, Hooks, Settling};
use crate::html::rendering::animation_events::{
    advance_timelines_for_task, pass_on_signals, queue_playback_event,
};
use crate::html::rendering::update::Rendering;
use crate::realm::target_state::TargetWith;
use crate::realm::webidl::{Conversion, Interface};

const NULLABLE_TIME: Conversion = |scope, given| match given.filter(|it| !it.is_null()) {
    Some(time) => Ok(time.to_number(scope.js)?.into()),
    None => Ok(JsValue::null()),
};

pub(super) static ANIMATION_PLAYBACK_EVENT: Interface = event_interface(
    "AnimationPlaybackEvent",
    &EVENT,
    &[&[field("currentTime", NULLABLE_TIME), field("timelineTime", NULLABLE_TIME)]],
);

pub(super) type AnimationObject = TargetWith<AnimationData>;

#[derive(Trace, Finalize)]
pub(super) struct AnimationData {
    #[unsafe_ignore_trace]
    pub(super) model: Animation,
    pub(super) id: JsString,
    pub(super) effect: Option<JsObject>,
    pub(super) timeline: Option<JsObject>,
    ready: LazyPromise,
    finished: LazyPromise,
}

/// It is made when script first asks for it.
#[derive(Default, Trace, Finalize)]
struct LazyPromise {
    promise: Option<JsPromise>,
    /// While it is pending.
    settle: Option<ResolvingFunctions>,
}

#[derive(Clone, Copy)]
pub(super) enum Which {
    Ready,
    Finished,
}

/// By serial number, the objects of the animations that can change or be found without script.
#[derive(Default)]
struct Reachable(FxHashMap<u64, AnimationObject>);

impl AnimationData {
    pub(super) fn new(model: Animation, timeline: Option<JsObject>) -> Self {
        model.expose();
        let (ready, finished) = Default::default();
        Self { model, id: JsString::default(), effect: None, timeline, ready, finished }
    }

    fn promise(&mut self, which: Which) -> &mut LazyPromise {
        match which {
            Which::Ready => &mut self.ready,
            Which::Finished => &mut self.finished,
        }
    }
}

pub(super) fn known_object(scope: &Scope, animation: &Animation) -> Option<AnimationObject> {
    scope.state::<Reachable>().0.get(&animation.serial()).cloned()
}

pub(super) fn retain(scope: &Scope, object: &AnimationObject) {
    let serial = object.state().model.serial();
    scope.state::<Reachable>().0.insert(serial, object.clone());
    scope.state::<Hooks>().animations = Some(AnimationHooks { tell, release_unreachable });
    Rendering::of(scope).next_frame.hears_ends = true;
}

fn release_unreachable(scope: &Scope) {
    scope.state::<Reachable>().0.retain(|_, object| object.state().model.is_reachable());
}

/// Runs steps that may change an animation, and does what follows from them.
pub(super) fn change<T>(
    scope: &mut Scope,
    object: &AnimationObject,
    steps: impl FnOnce(&Animation) -> T,
) -> T {
    let model = object.state().model.clone();
    object.in_realm(scope, |scope| {
        advance_timelines_for_task(scope);
        retain(scope, object);
        let result = steps(&model);
        pass_on_signals(scope, Settling::AtOnce);
        result
    })
}

pub(super) fn promise(scope: &mut Scope, object: &AnimationObject, which: Which) -> JsValue {
    let is_resolved = change(scope, object, |model| match which {
        Which::Ready => !model.is_pending(),
        Which::Finished => model.has_resolved_finished(),
    });
    if let Some(known) = object.state_mut().promise(which).promise.clone() {
        return known.into();
    }
    let (promise, settle) = JsPromise::new_pending(scope.js);
    *object.state_mut().promise(which) =
        LazyPromise { promise: Some(promise.clone()), settle: Some(settle) };
    if is_resolved {
        resolve(scope, object, which, Settling::AtOnce);
    }
    promise.into()
}

fn settle(scope: &mut Scope, function: JsFunction, value: JsValue, settling: Settling) {
    // A resolving function does not throw.
    let call =
        move |scope: &mut Scope| _ = function.call(&JsValue::undefined(), &[value], scope.js);
    match settling {
        Settling::AtOnce => call(scope),
        Settling::InTask => {
            scope.queue_placeless_task(
                "an animation's promise",
                TaskSource::DomManipulation,
                |scope| {
                    call(scope);
                    scope.perform_a_microtask_checkpoint();
                },
            );
        }
    }
}

fn resolve(scope: &mut Scope, object: &AnimationObject, which: Which, settling: Settling) {
    let functions = object.state_mut().promise(which).settle.take();
    if let Some(functions) = functions {
        settle(scope, functions.resolve.clone(), object.value(), settling);
    }
}

fn reject(scope: &mut Scope, object: &AnimationObject, which: Which, settling: Settling) {
    let old = std::mem::take(object.state_mut().promise(which));
    let (Some(promise), Some(functions)) = (&old.promise, &old.settle) else { return };
    // The promise is to count as handled.
    let ignore = NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined()));
    _ = promise.catch(ignore.to_js_function(scope.js.realm()), scope.js);
    let error = scope.dom_exception("AbortError", "The user aborted a request.");
    if let Ok(reason) = error.into_opaque(scope.js) {
        settle(scope, functions.reject.clone(), reason, settling);
    }
}

fn change_in_microtask(
    scope: &Scope,
    object: AnimationObject,
    name: &'static str,
    steps: fn(&Animation),
) {
    scope.queue_microtask(name, move |scope| change(scope, &object, steps));
}

fn tell(scope: &mut Scope, animation: &Animation, notice: Notice, settling: Settling) {
    let Some(object) = known_object(scope, animation) else { return };
    match notice {
        Notice::ReadyReplaced => object.state_mut().ready = LazyPromise::default(),
        Notice::ReadyResolved => resolve(scope, &object, Which::Ready, settling),
        Notice::ReadyRejected => reject(scope, &object, Which::Ready, settling),
        Notice::FinishedReplaced => object.state_mut().finished = LazyPromise::default(),
        Notice::FinishedResolved => resolve(scope, &object, Which::Finished, settling),
        Notice::FinishedRejected => reject(scope, &object, Which::Finished, settling),
        Notice::FinishDue => change_in_microtask(
            scope,
            object,
            "an animation's finish",
            Animation::notify_about_finishing,
        ),
        Notice::RemovalDue => {
            change_in_microtask(scope, object, "an animation's removal", Animation::remove)
        }
        // As in Chromium, a listener that is added after this is too late.
        Notice::Event { kind, .. } if !object.has_listeners_for(kind) => {}
        Notice::Event { kind, current_time, timeline_time } => {
            let nullable = |time: Option<f64>| time.map_or(JsValue::null(), JsValue::from);
            let fields = [
                ("currentTime", nullable(current_time)),
                ("timelineTime", nullable(timeline_time)),
            ];
            let event = new_event(scope, &ANIMATION_PLAYBACK_EVENT, kind, Flags::NONE, fields);
            queue_playback_event(scope, object.object(), event);
        }
    }
}
