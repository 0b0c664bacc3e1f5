//! <https://html.spec.whatwg.org/multipage/workers.html#dedicated-workers-and-the-worker-interface>

use boa_engine::JsResult;
use boa_gc::{Finalize, Trace};

use super::start_worker;
use super::thread::terminate_worker;
use crate::apis::messaging::links::{close_link, fire_plainly, listen, post_arguments};
use crate::dom::event_target::EVENT_TARGET;
use crate::html::scripting::event_handlers::handler;
use crate::outside::links::Link;
use crate::outside::watch::Lane;
use crate::realm::target_state::TargetWith;
use crate::realm::webidl::{Call, Given, Interface, Outcome, method};

type Worker = TargetWith<WorkerState>;

#[derive(Trace, Finalize)]
struct WorkerState {
    #[unsafe_ignore_trace]
    link: Link,
    lane: Lane,
}

pub(super) struct WorkerOptions {
    pub(super) is_module: bool,
    pub(super) name: String,
}

pub(super) static WORKER: Interface = Interface::new(
    "Worker",
    &[&[
        handler("onerror"),
        handler("onmessage"),
        handler("onmessageerror"),
        method("postMessage", 1, |c| {
            let link = Worker::this(c)?.state().link.clone();
            post_arguments(c, &link, "message to a worker")
        }),
        method("terminate", 0, |c| {
            let worker = Worker::this(c)?;
            terminate_worker(worker.realm(), worker.state().lane);
            close_link(worker.realm(), &worker.state().link);
            c.ret(())
        }),
    ]],
)
.extends(&EVENT_TARGET)
.constructor(1, construct);

/// <https://html.spec.whatwg.org/multipage/workers.html#dom-worker>
fn construct(c: &mut Call) -> Outcome {
    let address = c.arg(0);
    let address = c.string_of(&address)?;
    let options = WorkerOptions::convert(&c.given(1), c)?;
    let prototype = c.prototype_for_new_target()?;
    let (link, lane) = start_worker(c, &address, options)?;
    let state = WorkerState { link: link.clone(), lane };
    let worker = Worker::with_prototype(c, &WORKER, prototype, state);
    listen(c, &link, worker.object(), fire_plainly);
    Ok(worker.value())
}

impl WorkerOptions {
    fn convert(given: &Given, c: &mut Call) -> JsResult<Self> {
        let options = given.dictionary(c, "WorkerOptions")?;
        let name = options.read(c, "name", |name, c| c.string_of(&name.value))?;
        let is_module = options.read(c, "type", |kind, c| {
            kind.enumeration(c, "WorkerType", &[("classic", false), ("module", true)])
        })?;
        Ok(Self { is_module: is_module.unwrap_or(false), name: name.unwrap_or_default() })
    }
}
