//! `addModule`. The page fetches each module of the graph, and the worklet compiles and runs them.
//!
//! <https://html.spec.whatwg.org/multipage/worklets.html#dom-worklet-addmodule>

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::JsValue;
use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::JsPromise;
use encoding_rs::UTF_8;
use jsloop_engine::Exception;
use jsloop_event_loop::TaskSource;
use rustc_hash::FxHashSet;
use url::Url;

use super::global_scope::{Fault, compile, imports_of, run_module};
use super::{Worklet, WorkletObject};
use crate::agent::Scope;
use crate::html::rendering::update::Rendering;
use crate::html::scripting::content_types::ScriptKind;
use crate::html::scripting::script_fetching::{ScriptOptions, fetch_script};
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Outcome};

enum Failure {
    ToLoad,
    /// With the message.
    ToCompile(Fault, String),
}

struct Graph {
    worklet: Rc<Worklet>,
    root: Url,
    seen: RefCell<FxHashSet<Url>>,
    outstanding: Cell<usize>,
    failure: RefCell<Option<Failure>>,
    promise: ResolvingFunctions,
}

pub(super) fn add_module(c: &mut Call) -> Outcome {
    c.this::<WorkletObject>()?;
    let address = c.string(0)?;
    let root = resolve_url(c, &address)
        .map_err(|_| c.exception("SyntaxError", &format!("'{address}' is not a valid URL")))?;
    let (worklet, (promise, functions)) = (Worklet::of(c)?, JsPromise::new_pending(c.js));
    let (seen, outstanding, failure) = Default::default();
    let graph = Rc::new(Graph {
        worklet,
        root: root.clone(),
        seen,
        outstanding,
        failure,
        promise: functions,
    });
    require(c, &graph, root);
    finish_if_whole(c, graph);
    Ok(promise.into())
}

fn require(scope: &mut Scope, graph: &Rc<Graph>, url: Url) {
    if !graph.seen.borrow_mut().insert(url.clone()) {
        return;
    }
    if let Some(imports) = graph.worklet.look(|worklet| imports_of(worklet, &url)) {
        return imports.into_iter().for_each(|import| require(scope, graph, import));
    }
    graph.outstanding.update(|count| count + 1);
    let (graph, wanted) = (graph.clone(), (ScriptKind::Module, ScriptOptions::default()));
    fetch_script(scope, url.clone().as_str(), wanted, UTF_8, move |scope, source| {
        let compiled =
            source.map(|source| graph.worklet.look(|worklet| compile(worklet, url, source)));
        match compiled {
            Some(Ok(imports)) => {
                imports.into_iter().for_each(|import| require(scope, &graph, import))
            }
            Some(Err((fault, message))) => {
                _ = graph.failure.borrow_mut().get_or_insert(Failure::ToCompile(fault, message))
            }
            None => _ = graph.failure.borrow_mut().get_or_insert(Failure::ToLoad),
        }
        graph.outstanding.update(|count| count - 1);
        finish_if_whole(scope, graph);
    });
}

fn finish_if_whole(scope: &mut Scope, graph: Rc<Graph>) {
    if graph.outstanding.get() > 0 {
        return;
    }
    scope.queue_task("end of `addModule`", TaskSource::Networking, move |scope| {
        let error = match graph.failure.take() {
            Some(Failure::ToLoad) => {
                Some(scope.dom_exception("AbortError", "Unable to load a worklet's module."))
            }
            Some(Failure::ToCompile(fault, message)) => Some(fault().with_message(message).into()),
            None => {
                let root = graph.root.clone();
                graph
                    .worklet
                    .run("start of a module".into(), move |worklet| run_module(worklet, &root));
                let rendering = &mut *Rendering::of(scope);
                rendering.renderer.set_image_painter(graph.worklet.clone());
                rendering.invalidated = true;
                None
            }
        };
        let (settle, value) = match error {
            Some(error) => (graph.promise.reject.clone(), Exception::new(scope.js, error).value),
            None => (graph.promise.resolve.clone(), JsValue::undefined()),
        };
        scope.run_script(move |js| settle.call(&JsValue::undefined(), &[value], js));
    });
}
