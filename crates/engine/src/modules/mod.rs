//! Modules. Boa's own loading is made of futures that hold the context across waits. So the host
//! fetches a whole graph first, each future is ready at once, and `import()` goes to the host.

pub(crate) mod async_modules;
mod module_graph;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::Path;
use std::pin::pin;
use std::rc::Rc;
use std::task::Waker;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::job::{Job, NativeAsyncJob};
use boa_engine::module::{self, ModuleLoader, Referrer};
use boa_engine::object::builtins::JsPromise;
use boa_engine::{
    Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, Module, NativeFunction, Source,
};
use oxc_ast::AstKind;
use oxc_ast::ast::{ImportAttributeKey, Program, StringLiteral, WithClause};
use oxc_ast_visit::Visit;

use self::module_graph::Graph;
use crate::host::host;
use crate::state::{realm_slot, share, slot};
use crate::syntax::Goal;
use crate::syntax::questions::is_async_module;
use crate::{
    CallSite, Exception, Key, Location, ModuleRequest, SourceText, guarded, native_function,
    sources, to_string, units,
};

/// `Some` while a graph is being linked.
type LoadingJobs = RefCell<Option<VecDeque<NativeAsyncJob>>>;

/// The module that [`make_importer`] has been given.
type Imported = RefCell<Option<Module>>;

pub(crate) fn install(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    share(context, |_| Imported::default());
    share(context, |_| LoadingJobs::default());
    let import = NativeFunction::from_fn_ptr(import).to_js_function(context.realm());
    helper.set(Key("import"), import, true, context).map(drop)
}

fn import(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [specifier, options] = [0, 1].map(|index| args.get_or_undefined(index).clone());
    let request = guarded(context, move |context| {
        let specifier = to_string(&specifier.to_string(context)?);
        let attributes = options.as_object().map(|it| it.get(Key("with"), context)).transpose()?;
        let kind = attributes
            .and_then(|it| it.as_object())
            .map(|it| it.get(Key("type"), context))
            .transpose()?;
        Ok::<_, JsError>(ModuleRequest {
            specifier,
            kind: kind.and_then(|it| it.as_string()).map(|it| to_string(&it)),
        })
    });
    let referrer = CallSite::here(context).and_then(|site| site.url(context));
    match request {
        Ok(request) => Ok(host(context).import(referrer.as_deref(), request, context)),
        Err(error) => JsPromise::reject(error, context).map(Into::into),
    }
}

/// Returns the module, and what it imports in the order written.
pub fn compile_module(
    context: &mut Context,
    source: SourceText,
) -> Result<(Module, Vec<ModuleRequest>), Exception> {
    let source = sources::as_javascript(context, source, Goal::Module)?;
    let text = (source.text.clone(), 0);
    let module = sources::parse(context, source, text, Goal::Module, |code, path, context| {
        Module::parse(Source::from_bytes(code).with_path(path), None, context)
    })?;
    let read = |program: &Program| (requests(program), is_async_module(program));
    let unit = unit_of(module.path(), context);
    let (requests, awaits) = unit.and_then(|unit| unit.with_tree(read)).unwrap_or_default();
    if awaits {
        realm_slot::<Graph>(context).note_awaiting(&module);
    }
    Ok((module, requests))
}

#[derive(Default)]
struct Requests(Vec<ModuleRequest>);

fn requests(program: &Program) -> Vec<ModuleRequest> {
    let mut requests = Requests::default();
    program
        .body
        .iter()
        .filter_map(|it| it.as_module_declaration())
        .for_each(|it| requests.visit_module_declaration(it));
    requests.0
}

impl<'a> Visit<'a> for Requests {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let (source, with): (&StringLiteral, Option<&WithClause>) = match node {
            AstKind::ImportDeclaration(it) => (&it.source, it.with_clause.as_deref()),
            AstKind::ExportAllDeclaration(it) => (&it.source, it.with_clause.as_deref()),
            AstKind::ExportFromDeclaration(it) => (&it.source, it.with_clause.as_deref()),
            _ => return,
        };
        let is_type = |key: &ImportAttributeKey| key.as_arena_str() == "type";
        let kind = with.and_then(|with| with.with_entries.iter().find(|it| is_type(&it.key)));
        self.0.push(ModuleRequest {
            specifier: source.value.to_string(),
            kind: kind.map(|it| it.value.value.to_string()),
        });
    }
}

fn unit_of(path: Option<&Path>, context: &Context) -> Option<Rc<units::Unit>> {
    units::unit(context, path?.to_str()?)
}

pub fn start_of_module(module: &Module, context: &Context) -> Option<Location> {
    unit_of(module.path(), context).map(|unit| unit.source.start.clone())
}

pub(crate) fn url_of(path: Option<&Path>, context: &Context) -> Rc<str> {
    unit_of(path, context).map(|unit| unit.source.start.url.clone()).unwrap_or_default()
}

/// Gives back any job that is the host's to run.
pub(crate) fn keep_loading_job(job: Job, context: &Context) -> Option<Job> {
    let Job::AsyncJob(job) = job else { return Some(job) };
    match &mut *slot::<LoadingJobs>(context).borrow_mut() {
        Some(jobs) => jobs.push_back(job),
        None => return Some(Job::AsyncJob(job)),
    }
    None
}

/// A module that imports this one and then runs `code`; it is linked.
pub(crate) fn make_importer(
    context: &mut Context,
    module: &Module,
    code: &str,
) -> JsResult<Module> {
    let importer = Module::parse(Source::from_bytes(&format!("import '';{code}")), None, context)?;
    slot::<Imported>(context).replace(Some(module.clone()));
    link_module(context, &importer).map(|()| importer)
}

/// Makes a module ready to evaluate. The host must be able to find all that it imports.
pub(crate) fn link_module(context: &mut Context, module: &Module) -> JsResult<()> {
    let jobs = slot::<LoadingJobs>(context);
    jobs.replace(Some(VecDeque::new()));
    let loaded = module.load(context);
    let next = || jobs.borrow_mut().as_mut()?.pop_front();
    while let Some(job) = next() {
        let context = RefCell::new(&mut *context);
        // Its outcome goes to `loaded`.
        let _ = pin!(job.call(&context)).poll(&mut std::task::Context::from_waker(Waker::noop()));
    }
    jobs.take();
    match loaded.state() {
        PromiseState::Rejected(reason) => Err(JsError::from_opaque(reason)),
        _ => module.link(context),
    }
}

pub(crate) struct Loader;

impl ModuleLoader for Loader {
    async fn load_imported_module(
        self: Rc<Self>,
        referrer: Referrer,
        request: module::ModuleRequest,
        context: &RefCell<&mut Context>,
    ) -> JsResult<Module> {
        let context = &mut **context.borrow_mut();
        if let Some(module) = slot::<Imported>(context).take() {
            return Ok(module);
        }
        let request = ModuleRequest {
            specifier: to_string(request.specifier()),
            kind: request.get_attribute("type").map(to_string),
        };
        let module =
            host(context).find_module(&url_of(referrer.path(), context), &request, context)?;
        if let Referrer::Module(importer) = &referrer {
            realm_slot::<Graph>(context).add_import(importer, &module);
        }
        Ok(module)
    }

    fn init_import_meta(self: Rc<Self>, meta: &JsObject, module: &Module, context: &mut Context) {
        let url = JsString::from(&*url_of(module.path(), context));
        let resolve = |_: &JsValue, args: &[JsValue], url: &JsString, context: &mut Context| {
            let specifier = to_string(&args.get_or_undefined(0).to_string(context)?);
            Ok(JsString::from(host(context).resolve_specifier(
                &to_string(url),
                &specifier,
                context,
            )?)
            .into())
        };
        let resolve = native_function(
            context,
            "resolve",
            1,
            NativeFunction::from_copy_closure_with_captures(resolve, url.clone()),
        );
        let others = host(context).import_meta(&to_string(&url));
        let others = others.into_iter().map(|(name, text)| (name, JsString::from(text).into()));
        for (name, value) in
            others.chain([("url", JsValue::from(url)), ("resolve", resolve.into())])
        {
            // The object is new and ordinary.
            let _ = meta.create_data_property(Key(name), value, context);
        }
    }
}
