//! <https://html.spec.whatwg.org/multipage/workers.html#dedicatedworkerglobalscope>

use crate::agent::driver::Engine;
use crate::agent::global::Ending;
use crate::agent::{AgentSettings, Global, RealmSettings, Scope, ScriptHost, Turn};
use crate::apis::buckets::release_abandoned_locks;
use crate::apis::messaging::links::take_mail;
use crate::apis::workers::global_scope::{
    DEDICATED_WORKER_GLOBAL_SCOPE, WORKER_SCOPE, WorkerScope, become_a_worker,
};
use crate::apis::workers::{StartWorker, WorkerStart};
use crate::html::scripting::event_loop::{TurnSteps, take_turn};
use crate::html::scripting::web_host::WebHost;
use crate::html::{rendering, scripting};
use crate::outside::source::Error;
use crate::realm::api::Exposure;
use crate::realm::globals::expose;
use crate::{apis, dom};

pub(super) static EXPOSURE: Exposure = Exposure {
    interface: &DEDICATED_WORKER_GLOBAL_SCOPE,
    apis: &[
        &dom::EVENTS,
        &scripting::STEPS,
        &scripting::WINDOW_OR_WORKER,
        &rendering::GEOMETRY,
        &WORKER_SCOPE,
        &apis::broadcast_channel::API,
        &apis::buckets::API,
        &apis::canvas::IMAGE_DATA,
        &apis::canvas::offscreen::API,
        &apis::canvas::PATHS_AND_PAINTS,
        &apis::console::API,
        &apis::encoding::API,
        &apis::environment::API,
        &apis::crypto::API,
        &apis::event_source::API,
        &apis::fetch::API,
        &apis::file::API,
        &apis::fonts::API,
        &apis::fonts::IN_WORKERS,
        &apis::form_data::API,
        &apis::indexed_db::API,
        &apis::locks::API,
        &apis::messaging::API,
        &apis::performance::API,
        &apis::performance::RESOURCE_TIMING,
        &apis::scheduler::API,
        &apis::streams::API,
        &apis::structured_clone::API,
        &apis::url::API,
        &apis::web_socket::API,
        &apis::workers::API,
        &apis::xhr::API,
    ],
    internal: &[],
    withheld: &["Navigator", "PerformanceNavigationTiming"],
};

pub(super) struct Worker;

impl Worker {
    pub(super) fn start(settings: AgentSettings, start: WorkerStart) -> Result<Engine, Error> {
        let WorkerStart { url, access, blobs, scope: worker } = start;
        let realm = RealmSettings { blobs, ..RealmSettings::new(&Self, url, access) };
        Engine::start(settings, realm, |scope| {
            scope.realm.slots.insert(StartWorker(Self::start));
            expose(scope, &EXPOSURE)?;
            become_a_worker(scope, worker);
            Ok(())
        })
    }
}

impl Global for Worker {
    fn script_host(&self) -> &'static dyn ScriptHost {
        &WebHost
    }

    fn take_step(&self, scope: &mut Scope) -> Turn {
        release_abandoned_locks(scope);
        take_mail(scope);
        take_turn(scope, &TurnSteps::WITHOUT_A_DOCUMENT)
    }

    fn ending(&self, scope: &Scope) -> Option<Ending> {
        WorkerScope::of(scope).is_closing.get().then_some(Ending::Closed)
    }
}
