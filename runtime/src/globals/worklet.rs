//! <https://html.spec.whatwg.org/multipage/worklets.html#worklets-global>

use crate::agent::driver::Engine;
use crate::agent::{AgentSettings, Global, RealmSettings, Scope, ScriptHost, Turn};
use crate::apis::paint_worklet::global_scope::{
    PAINT_WORKLET_GLOBAL_SCOPE, PAINT_WORKLET_SCOPE, WorkletHost,
};
use crate::html::scripting::event_loop::{TurnSteps, take_turn};
use crate::html::{rendering, scripting};
use crate::outside::source::Error;
use crate::realm::api::Exposure;
use crate::realm::globals::expose;
use crate::{apis, dom};

/// It has no way to schedule a task, or to reach anything outside.
pub(super) static EXPOSURE: Exposure = Exposure {
    interface: &PAINT_WORKLET_GLOBAL_SCOPE,
    apis: &[
        &dom::EVENTS,
        &PAINT_WORKLET_SCOPE,
        &apis::canvas::PATHS_AND_PAINTS,
        &apis::console::API,
    ],
    internal: &[&scripting::STEPS, &rendering::GEOMETRY],
    withheld: &["AbortController", "AbortSignal"],
};

pub(super) struct Worklet;

impl Worklet {
    pub(super) fn start(settings: AgentSettings, realm: RealmSettings) -> Result<Engine, Error> {
        Engine::start(settings, RealmSettings { global: &Self, ..realm }, |scope| {
            expose(scope, &EXPOSURE)?;
            scope.window().set_prototype(Some(scope.prototype(&PAINT_WORKLET_GLOBAL_SCOPE)));
            Ok(())
        })
    }
}

impl Global for Worklet {
    fn script_host(&self) -> &'static dyn ScriptHost {
        &WorkletHost
    }

    fn take_step(&self, scope: &mut Scope) -> Turn {
        take_turn(scope, &TurnSteps::WITHOUT_A_DOCUMENT)
    }
}
