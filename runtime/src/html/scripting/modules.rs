//! Fetching graphs of modules, and running them.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#fetching-scripts>

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use boa_engine::builtins::promise::{PromiseState, ResolvingFunctions};
use boa_engine::object::builtins::{JsFunction, JsPromise};
use boa_engine::{
    Context, JsArgs, JsError, JsNativeError, JsResult, JsValue, Module, NativeFunction,
};
use encoding_rs::UTF_8;
use jsloop_engine::{
    CallSite, Exception, Frame, Location, ModuleRequest, SourceText, compile_module,
    evaluate_module, start_of_module, upon_settling,
};
use jsloop_event_loop::TaskSource;
use rustc_hash::FxHashMap;
use url::Url;

use super::content_types::ScriptKind;
use super::error_reporting::{MUTED_MESSAGE, describe_uncaught};
use super::import_maps::{ImportMap, own_file, resolve_specifier};
use super::script_fetching::{
    ScriptOptions, fetch_script, is_from_muted_script, is_muted, options_at,
};
use crate::agent::Scope;
use crate::html::hooks::Hooks;
use crate::outside::output::Level;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::type_error;

/// A URL and the `type` attribute.
type Key = (String, Option<String>);
type Done = Box<dyn FnOnce(&mut Scope, Option<Graph>)>;

/// A module that is ready to link, or the error that running it is to throw.
pub(crate) type Graph = Result<Module, (JsValue, Vec<Frame>)>;

#[derive(Clone)]
struct Loaded {
    module: Graph,
    imports: Vec<Key>,
    /// What those are fetched with.
    options: ScriptOptions,
}

enum Entry {
    /// With the graphs that wait for it.
    Fetching(Vec<Rc<RefCell<Fetch>>>),
    Loaded(Loaded),
}

#[derive(Default)]
pub(crate) struct Modules {
    map: FxHashMap<Key, Entry>,
    pub(crate) import_map: ImportMap,
}

/// One graph on its way.
struct Fetch {
    root: Option<Loaded>,
    seen: HashSet<Key>,
    outstanding: usize,
    follows_imports: bool,
    /// The first thing that went wrong: `None` within for a failure to load.
    problem: Option<Option<Graph>>,
    done: Option<Done>,
}

fn parse_module(scope: &mut Scope, source: SourceText, kind: Option<&str>) -> Loaded {
    let (start, url) = (source.start.clone(), source.start.url.clone());
    let options = options_for_imports(scope, &url, Some(&start));
    let parsed = match kind {
        None => compile_module(scope.js, source),
        Some(kind) => parse_data_module(scope, &source.text, kind)
            .map(|it| (it, Vec::new()))
            .map_err(|it| Exception::new(scope.js, it)),
    };
    let resolved = parsed.and_then(|(module, requests)| {
        let keys: JsResult<_> =
            requests.iter().map(|request| key_of(scope, Some(&url), request)).collect();
        Ok((module, keys.map_err(|error| Exception::new(scope.js, error))?))
    });
    match resolved {
        Ok((module, imports)) => Loaded { module: Ok(module), imports, options },
        Err(Exception { value, mut frames }) => {
            if frames.is_empty() && is_muted(scope, &url) {
                frames.push(Frame { function: String::new(), location: start });
            }
            Loaded { module: Err((value, frames)), imports: Vec::new(), options }
        }
    }
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#get-the-descendant-script-fetch-options>
fn options_for_imports(scope: &Scope, url: &str, place: Option<&Location>) -> ScriptOptions {
    let mut options = options_at(scope, url, place);
    options.integrity.clear();
    options.importer = own_file(scope, url);
    options
}

fn parse_data_module(scope: &mut Scope, text: &str, kind: &str) -> JsResult<Module> {
    match kind {
        "json" => Module::parse_json(text.into(), scope.js),
        "css" => {
            let sheet = Hooks::convert(
                scope,
                |hooks| hooks.sheet_of_text,
                &[boa_engine::JsString::from(text).into()],
            )?;
            Ok(Module::from_value_as_default(sheet, scope.js))
        }
        _ => Err(type_error(format!("\"{kind}\" is not a valid module type."))),
    }
}

fn key_of(scope: &Scope, referrer: Option<&str>, request: &ModuleRequest) -> JsResult<Key> {
    Ok((resolve_specifier(scope, referrer, &request.specifier)?.into(), request.kind.clone()))
}

pub(crate) fn find_module(
    scope: &Scope,
    referrer: &str,
    request: &ModuleRequest,
) -> JsResult<Module> {
    let key = key_of(scope, Some(referrer), request)?;
    match scope.state::<Modules>().map.get(&key) {
        Some(Entry::Loaded(Loaded { module: Ok(module), .. })) => Ok(module.clone()),
        _ => Err(type_error(format!("The module {} has not been loaded.", key.0))),
    }
}

pub(crate) fn fetch_inline_graph(
    scope: &mut Scope,
    source: SourceText,
    done: impl FnOnce(&mut Scope, Option<Graph>) + 'static,
) {
    let root = parse_module(scope, source, None);
    fetch_graph(scope, Box::new(done), |scope, fetch| take_in(scope, fetch, Some(root)));
}

/// For a module that is a file of its own, which its imports may import in turn.
pub(crate) fn fetch_file_graph(
    scope: &mut Scope,
    source: SourceText,
    done: impl FnOnce(&mut Scope, Option<Graph>) + 'static,
) {
    let key = (source.start.url.to_string(), None);
    let root = parse_module(scope, source, None);
    scope.state::<Modules>().map.insert(key.clone(), Entry::Loaded(root));
    let options = ScriptOptions::default();
    fetch_graph(scope, Box::new(done), |scope, fetch| require(scope, fetch, key, &options));
}

pub(crate) fn fetch_external_graph(
    scope: &mut Scope,
    src: &str,
    options: ScriptOptions,
    done: impl FnOnce(&mut Scope, Option<Graph>) + 'static,
) {
    let key = (resolve_url(scope, src).map_or_else(|_| src.into(), Url::into), None);
    fetch_graph(scope, Box::new(done), |scope, fetch| require(scope, fetch, key, &options));
}

/// Puts one module in the map. `done` is told whether it could be fetched.
///
/// <https://html.spec.whatwg.org/multipage/webappapis.html#fetch-a-modulepreload-module-script-graph>
pub(crate) fn preload_module(
    scope: &mut Scope,
    url: Url,
    kind: Option<&str>,
    options: ScriptOptions,
    done: impl FnOnce(&mut Scope, bool) + 'static,
) {
    let done = move |scope: &mut Scope, graph: Option<Graph>| done(scope, graph.is_some());
    fetch_graph(scope, Box::new(done), |scope, fetch| {
        fetch.borrow_mut().follows_imports = false;
        require(scope, fetch, (url.into(), kind.map(str::to_owned)), &options);
    });
}

/// `done` is called in a later task, even if nothing has to be fetched.
fn fetch_graph(scope: &mut Scope, done: Done, begin: impl FnOnce(&mut Scope, &Rc<RefCell<Fetch>>)) {
    let fetch = Rc::new(RefCell::new(Fetch {
        root: None,
        seen: HashSet::new(),
        outstanding: 0,
        follows_imports: true,
        problem: None,
        done: Some(done),
    }));
    begin(scope, &fetch);
    if fetch.borrow().outstanding == 0 {
        scope.queue_task("module graph", TaskSource::Networking, move |scope| {
            finish_graph(scope, &fetch)
        });
    }
}

fn take_in(scope: &mut Scope, fetch: &Rc<RefCell<Fetch>>, loaded: Option<Loaded>) {
    let Some(loaded) = loaded else { return fetch.borrow_mut().problem = Some(None) };
    if loaded.module.is_err() {
        fetch.borrow_mut().problem.get_or_insert(Some(loaded.module.clone()));
    }
    fetch.borrow_mut().root.get_or_insert(loaded.clone());
    if fetch.borrow().follows_imports {
        loaded.imports.into_iter().for_each(|key| require(scope, fetch, key, &loaded.options));
    }
}

fn require(scope: &mut Scope, fetch: &Rc<RefCell<Fetch>>, key: Key, options: &ScriptOptions) {
    if !fetch.borrow_mut().seen.insert(key.clone()) {
        return;
    }
    let known = match scope
        .state::<Modules>()
        .map
        .entry(key.clone())
        .or_insert(Entry::Fetching(Vec::new()))
    {
        Entry::Loaded(loaded) => Ok(loaded.clone()),
        Entry::Fetching(waiting) => {
            waiting.push(fetch.clone());
            fetch.borrow_mut().outstanding += 1;
            Err(waiting.len() == 1)
        }
    };
    match known {
        Ok(loaded) => take_in(scope, fetch, Some(loaded)),
        Err(true) => fetch_module(scope, key, options.clone()),
        Err(false) => {}
    }
}

fn fetch_module(scope: &mut Scope, key: Key, mut options: ScriptOptions) {
    let kind = match key.1.as_deref() {
        None => ScriptKind::Module,
        Some("css") => ScriptKind::CssModule,
        Some(_) => ScriptKind::JsonModule,
    };
    if options.integrity.is_empty() {
        options.integrity = scope.state::<Modules>().import_map.integrity_of(&key.0);
    }
    fetch_script(scope, &key.0.clone(), (kind, options), UTF_8, move |scope, source| {
        let loaded = source.map(|source| parse_module(scope, source, key.1.as_deref()));
        let entry = match &loaded {
            Some(it) => scope.state::<Modules>().map.insert(key, Entry::Loaded(it.clone())),
            // As in Chromium, a later import tries again.
            None => scope.state::<Modules>().map.remove(&key),
        };
        let Some(Entry::Fetching(waiting)) = entry else { return };
        for fetch in waiting {
            take_in(scope, &fetch, loaded.clone());
            fetch.borrow_mut().outstanding -= 1;
            if fetch.borrow().outstanding == 0 {
                finish_graph(scope, &fetch);
            }
        }
    });
}

fn finish_graph(scope: &mut Scope, fetch: &RefCell<Fetch>) {
    let (problem, root, done) = {
        let fetch = &mut *fetch.borrow_mut();
        (fetch.problem.take(), fetch.root.take(), fetch.done.take())
    };
    done.into_iter()
        .for_each(|done| done(scope, problem.clone().unwrap_or(root.clone().map(|it| it.module))));
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#run-a-module-script>
pub(crate) fn run_module_script(scope: &mut Scope, graph: &Graph) {
    let module = match graph.clone() {
        Ok(module) => module,
        Err((value, frames)) => return scope.report_exception(Exception { value, frames }),
    };
    let start = start_of_module(&module, scope.js);
    let evaluate = move |js: &mut Context| {
        let promise = evaluate_module(js, &module)?;
        let threw_at_once = matches!(promise.state(), PromiseState::Rejected(_));
        let report = NativeFunction::from_copy_closure(move |_, args, js| {
            if !threw_at_once {
                let exception = Exception::of_unhandled(js, args.get_or_undefined(0).clone());
                Scope::new(js).report_exception(exception);
            }
            Ok(JsValue::undefined())
        });
        upon_settling(&promise, None, Some(report.to_js_function(js.realm())), js)?;
        match promise.state() {
            PromiseState::Rejected(reason) => Err(JsError::from_opaque(reason)),
            _ => Ok(()),
        }
    };
    scope.as_script("module", start, |scope, span| scope.run_script_in(span, evaluate));
}

/// <https://tc39.es/ecma262/#sec-ContinueDynamicImport>
pub(crate) fn import(
    scope: &mut Scope,
    referrer: Option<&str>,
    request: &ModuleRequest,
) -> JsValue {
    let (promise, functions) = JsPromise::new_pending(scope.js);
    match key_of(scope, referrer, request) {
        Ok(key) => {
            let failure = format!("Failed to fetch dynamically imported module: {}", key.0);
            let done = move |scope: &mut Scope, graph: Option<Graph>| {
                let module = graph.map(|graph| graph.map_err(|it| error_for_import(scope, it)));
                finish_import(scope, module.unwrap_or_else(|| Err(type_error(failure))), functions);
            };
            let place = CallSite::here(scope.js).and_then(|site| site.resolve(scope.js));
            let mut options = options_for_imports(scope, referrer.unwrap_or(""), place.as_ref());
            options.starts_worker = false;
            fetch_graph(scope, Box::new(done), |scope, fetch| require(scope, fetch, key, &options));
        }
        Err(error) => _ = reject(&functions, error, scope.js),
    }
    promise.into()
}

/// A syntax error quotes the text, which the page may have no right to read.
fn error_for_import(scope: &mut Scope, (value, frames): (JsValue, Vec<Frame>)) -> JsError {
    if is_from_muted_script(scope, &frames) != Some(true) {
        return JsError::from_opaque(value);
    }
    let error = describe_uncaught(scope, "cannot import a module:", &Exception { value, frames });
    scope.print(Level::Notice, &format!("{}{}", error.message, error.details));
    JsNativeError::syntax().with_message(MUTED_MESSAGE).into()
}

fn finish_import(scope: &mut Scope, module: JsResult<Module>, functions: ResolvingFunctions) {
    // Deviation: as in Chromium, the module's own microtasks run before anything waits for it.
    let evaluation = scope.run_script(move |js| {
        Ok(module.and_then(|module| Ok((evaluate_module(js, &module)?, module))))
    });
    let Some(evaluation) = evaluation else { return };
    scope.run_script(move |js| {
        let (promise, module) = match evaluation {
            Ok(evaluation) => evaluation,
            Err(error) => return reject(&functions, error, js),
        };
        let give = NativeFunction::from_copy_closure_with_captures(
            |_, _, (module, resolve): &(Module, JsFunction), js| {
                resolve.call(&JsValue::undefined(), &[module.namespace(js).into()], js)
            },
            (module, functions.resolve.clone()),
        );
        let give = give.to_js_function(js.realm());
        upon_settling(&promise, Some(give), Some(functions.reject.clone()), js).map(drop)
    });
}

fn reject(functions: &ResolvingFunctions, error: JsError, js: &mut Context) -> JsResult<()> {
    let Exception { value, .. } = Exception::new(js, error);
    functions.reject.call(&JsValue::undefined(), &[value], js).map(drop)
}
