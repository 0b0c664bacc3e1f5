//! Node's process, whose loop goes by phases.
//!
//! <https://docs.libuv.org/en/v1.x/design.html#the-i-o-loop>

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::builtins::promise::OperationType;
use boa_engine::{JsObject, JsResult, JsValue, Module};
use jsloop_engine::{Exception, ModuleRequest};
use jsloop_event_loop::{NodeStep, NodeVersion, Phase, TaskSource};
use url::Url;

use crate::agent::driver::Engine;
use crate::agent::global::Ending;
use crate::agent::{AgentSettings, Global, RealmSettings, Scope, ScriptHost, Turn, Wait};
use crate::apis::messaging::links::take_mail;
use crate::apis::node::modules::{find_node_module, import_in_node, resolve_in_node};
use crate::apis::node::ports::waking::go_on_with_ports;
use crate::apis::node::process::{
    Node, end_process, enter_phase, leave_phase, process_ticks_and_rejections, raise_in_node,
    run_node_task, start_main_script,
};
use crate::apis::node::sockets::poll_sockets;
use crate::apis::node::thread_pool::hand_out_threads;
use crate::apis::node::threads::StartThread;
use crate::apis::node::waiting::wait_until;
use crate::html::scripting::rejections::track_rejection;
use crate::html::{rendering, scripting};
use crate::outside::fetch::Access;
use crate::outside::options::Clock;
use crate::outside::source::{Error, Source};
use crate::realm::api::Exposure;
use crate::realm::globals::expose;
use crate::realm::webidl::Interface;
use crate::{apis, dom};

pub(super) static EXPOSURE: Exposure = Exposure {
    interface: &GLOBAL,
    apis: &[
        &dom::EVENTS,
        &scripting::STEPS,
        &apis::console::API,
        &apis::encoding::API,
        &apis::environment::API,
        &apis::crypto::API,
        &apis::fetch::API,
        &apis::file::API,
        &apis::form_data::API,
        &apis::node::API,
        &apis::node::ports::API,
        &apis::performance::API,
        &apis::streams::API,
        &apis::structured_clone::API,
        &apis::url::API,
    ],
    internal: &[&rendering::GEOMETRY, &apis::canvas::IMAGE_DATA],
    withheld: &[
        "FileReader",
        "FileReaderSync",
        "Navigator",
        "navigator",
        "Performance",
        "PerformanceEntry",
        "PerformanceMark",
        "PerformanceMeasure",
        "PerformanceObserver",
        "PerformanceObserverEntryList",
        "ProgressEvent",
        "WorkerNavigator",
    ],
};

static GLOBAL: Interface = Interface::new("global", &[]);

pub(crate) struct Process;

impl Process {
    pub(crate) fn start(
        settings: AgentSettings,
        source: &Source,
        version: NodeVersion,
    ) -> Result<Engine, Error> {
        let node = Node::new(source, version, &settings.options)?;
        let access = Arc::new(source.access(&settings.options));
        Self::start_thread(settings, node, source.url.clone(), access)
    }

    fn start_thread(
        mut settings: AgentSettings,
        node: Node,
        url: Url,
        access: Arc<Access>,
    ) -> Result<Engine, Error> {
        settings.instruments.slow_await = node.version() == NodeVersion::Ten;
        settings.instruments.standard_delegation = true;
        settings.has_sequential_io = settings.options.clock == Clock::Virtual;
        settings.queue_name = |source| match source {
            TaskSource::Process => source.name(),
            _ => Phase::of(source).name(),
        };
        Engine::start(settings, RealmSettings::new(&Self, url, access), |scope| {
            scope.realm.slots.insert(Rc::new(node));
            scope.realm.slots.insert(StartThread(Self::start_thread));
            expose(scope, &EXPOSURE)
        })
    }
}

impl Global for Process {
    fn script_host(&self) -> &'static dyn ScriptHost {
        &Self
    }

    fn take_step(&self, scope: &mut Scope) -> Turn {
        let node = &*Node::of(scope);
        if start_main_script(scope, node) {
            return Turn::Task;
        }
        node.idleness.wake(scope.now());
        take_mail(scope);
        hand_out_threads(scope, node);
        go_on_with_ports(scope, node);
        match node.next_step(&scope.agent) {
            NodeStep::Run(task) => {
                run_node_task(scope, node, task);
                return Turn::Task;
            }
            NodeStep::WaitUntil(time) => return Turn::Wait(wait_until(scope, node, Some(time))),
            NodeStep::WaitForOthers => return Turn::Wait(wait_until(scope, node, None)),
            NodeStep::WaitForIo => return Turn::Wait(Wait::Io),
            NodeStep::Enter(phase) => enter_phase(scope, node, phase),
            NodeStep::Leave => leave_phase(scope, node),
            NodeStep::Poll => poll_sockets(scope, node),
            NodeStep::Done => end_process(scope, node),
        }
        Turn::Again
    }

    fn next_due(&self, scope: &Scope) -> Option<Duration> {
        let now = scope.now();
        if Node::of(scope).is_yet_to_start() { Some(now) } else { scope.events().next_due(now) }
    }

    fn ending(&self, scope: &Scope) -> Option<Ending> {
        Node::of(scope).exit_code().map(Ending::Exited)
    }

    fn is_engaged(&self, scope: &Scope) -> bool {
        Node::of(scope).is_engaged()
    }

    fn pending(&self, scope: &Scope) -> Option<&'static str> {
        Node::of(scope).has_live_sockets().then_some("an open socket")
    }
}

impl ScriptHost for Process {
    fn run_checkpoint(&self, scope: &mut Scope) {
        process_ticks_and_rejections(scope);
    }

    fn report_exception(&self, scope: &mut Scope, exception: Exception) {
        raise_in_node(scope, exception, "uncaughtException");
    }

    fn track_rejection(&self, scope: &Scope, promise: JsObject, operation: OperationType) {
        let handled_late = track_rejection(scope, promise, operation);
        Node::of(scope).handled_late.borrow_mut().extend(handled_late);
    }

    fn find_module(
        &self,
        scope: &mut Scope,
        referrer: &str,
        request: &ModuleRequest,
    ) -> JsResult<Module> {
        find_node_module(scope, referrer, request)
    }

    fn import(
        &self,
        scope: &mut Scope,
        referrer: Option<&str>,
        request: &ModuleRequest,
    ) -> JsValue {
        import_in_node(scope, referrer, request)
    }

    fn resolve_specifier(
        &self,
        scope: &mut Scope,
        referrer: &str,
        specifier: &str,
    ) -> JsResult<String> {
        resolve_in_node(scope, referrer, specifier)
    }

    fn import_meta(&self, url: &str) -> Vec<(&'static str, String)> {
        let path = Url::parse(url).ok().and_then(|url| url.to_file_path().ok());
        let paths =
            path.iter().flat_map(|path| [("dirname", path.parent()), ("filename", Some(&**path))]);
        paths.filter_map(|(name, path)| Some((name, path?.display().to_string()))).collect()
    }
}
