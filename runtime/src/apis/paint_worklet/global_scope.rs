//! What runs within a paint worklet.
//!
//! <https://drafts.css-houdini.org/css-paint-api/#paintworkletglobalscope>

use boa_engine::builtins::promise::OperationType;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsNativeError, JsObject, JsResult, JsValue, Module};
use jsloop_engine::{Exception, ModuleRequest, SourceText, compile_module};
use jsloop_render::PaintRequest;
use jsloop_render::canvas::Pixels;
use rustc_hash::FxHashMap;
use url::Url;

use crate::agent::trace::Span;
use crate::agent::{Scope, ScriptHost};
use crate::apis::canvas::{PAINT_CONTEXT, create_paint_context, pixels_of_context};
use crate::html::scripting::error_reporting::describe_uncaught;
use crate::html::scripting::modules::run_module_script;
use crate::html::scripting::web_host::WebHost;
use crate::outside::output::Level;
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::scripts::export;
use crate::realm::webidl::{Interface, ToJs, getter, method, type_error};

pub(crate) static PAINT_WORKLET_SCOPE: Api = Api {
    interfaces: &[&PAINT_CONTEXT, &PAINT_WORKLET_GLOBAL_SCOPE, &WORKLET_GLOBAL_SCOPE],
    // An image has a pixel for each CSS pixel.
    members: &[&[scripted::function("registerPaint", 2), getter("devicePixelRatio", |c| c.ret(1))]],
    scripts: &[
        Script {
            text: include_str!("definitions.js"),
            globals: "PaintSize",
            internal: "invokePaint registerPaint",
        },
        Script {
            text: include_str!("style_values.js"),
            globals: "CSSKeywordValue CSSStyleValue CSSUnitValue CSSUnparsedValue StylePropertyMapReadOnly",
            internal: "createStyleMap",
        },
    ],
    host: &[&[method("definePaint", 3, |c| {
        let (name, properties, has_alpha) = (c.string(0)?, c.arg(1), c.boolean(2));
        let definition = Definition { input_properties: c.strings_of(&properties)?, has_alpha };
        c.state::<Definitions>().0.insert(name, definition);
        c.ret(())
    })]],
    ..Api::NONE
};

static WORKLET_GLOBAL_SCOPE: Interface = Interface::new("WorkletGlobalScope", &[]);

pub(crate) static PAINT_WORKLET_GLOBAL_SCOPE: Interface =
    Interface::new("PaintWorkletGlobalScope", &[]).extends(&WORKLET_GLOBAL_SCOPE);

struct Definition {
    input_properties: Vec<String>,
    has_alpha: bool,
}

/// By name.
#[derive(Default)]
struct Definitions(FxHashMap<String, Definition>);

/// By URL, each with what it imports.
#[derive(Default)]
struct Modules(FxHashMap<Url, (Module, Vec<Url>)>);

pub(super) fn input_properties(scope: &Scope, name: &str) -> Option<Vec<String>> {
    scope.state::<Definitions>().0.get(name).map(|definition| definition.input_properties.clone())
}

/// `None` if the painter throws, which leaves the image invalid.
///
/// <https://drafts.css-houdini.org/css-paint-api/#invoke-a-paint-callback>
pub(super) fn paint_image(scope: &mut Scope, request: &PaintRequest) -> Option<Pixels> {
    let has_alpha = scope.state::<Definitions>().0.get(&request.name)?.has_alpha;
    let context = create_paint_context(scope, request.pixels, has_alpha);
    let mut values = Vec::new();
    for (name, text, is_typed) in &request.properties {
        values.push(vec![
            name.as_str().to_js(scope).ok()?,
            text.as_str().to_js(scope).ok()?,
            (*is_typed).into(),
        ]);
    }
    let (name, size) = (request.name.as_str().to_js(scope).ok()?, request.size);
    let args = vec![
        name,
        context.clone().into(),
        size.width.into(),
        size.height.into(),
        values.to_js(scope).ok()?,
    ];
    let invoke = export(scope, "invokePaint").ok()?.as_object()?;
    let is_painted =
        scope.call_function(Span::NONE, &invoke, JsValue::undefined(), args)?.to_boolean();
    is_painted.then(|| pixels_of_context(&context))?
}

pub(super) fn imports_of(scope: &Scope, url: &Url) -> Option<Vec<Url>> {
    scope.state::<Modules>().0.get(url).map(|(_, imports)| imports.clone())
}

/// Makes an error, in the realm of whichever agent calls it.
pub(super) type Fault = fn() -> JsNativeError;

/// Returns what the module imports, or the kind of error with its message.
pub(super) fn compile(
    scope: &mut Scope,
    url: Url,
    source: SourceText,
) -> Result<Vec<Url>, (Fault, String)> {
    // Another call of `addModule` may have been quicker.
    if let Some(imports) = imports_of(scope, &url) {
        return Ok(imports);
    }
    scope.keep_file(&source);
    scope.note_source_map(&source);
    let referrer = source.start.url.clone();
    let mut fault: Fault = JsNativeError::syntax;
    let compiled = compile_module(scope.js, source).and_then(|(module, requests)| {
        fault = JsNativeError::typ;
        let imports: JsResult<Vec<_>> =
            requests.iter().map(|request| url_of(&referrer, request)).collect();
        Ok((module, imports.map_err(|error| Exception::new(scope.js, error))?))
    });
    let (module, imports) = compiled.map_err(|exception| {
        let error = describe_uncaught(scope, "cannot add a worklet's module:", &exception);
        scope.print(Level::Notice, &format!("{}{}", error.message, error.details));
        (fault, error.message)
    })?;
    scope.state::<Modules>().0.insert(url, (module, imports.clone()));
    Ok(imports)
}

pub(super) fn run_module(scope: &mut Scope, url: &Url) -> Option<()> {
    let module = scope.state::<Modules>().0.get(url)?.0.clone();
    run_module_script(scope, &Ok(module));
    Some(())
}

fn url_of(referrer: &str, request: &ModuleRequest) -> JsResult<Url> {
    match &request.kind {
        Some(kind) => {
            Err(type_error(format!("A worklet cannot import a module of the type \"{kind}\".")))
        }
        None => resolve(referrer, &request.specifier),
    }
}

/// A worklet has no import map.
fn resolve(referrer: &str, specifier: &str) -> JsResult<Url> {
    let is_relative = ["/", "./", "../"].iter().any(|start| specifier.starts_with(start));
    let base = Url::parse(referrer).ok().filter(|_| is_relative);
    let url = Url::options().base_url(base.as_ref()).parse(specifier);
    url.map_err(|_| type_error(format!("Failed to resolve module specifier \"{specifier}\".")))
}

pub(crate) struct WorkletHost;

impl ScriptHost for WorkletHost {
    fn run_checkpoint(&self, scope: &mut Scope) {
        WebHost.run_checkpoint(scope);
    }

    fn report_exception(&self, scope: &mut Scope, exception: Exception) {
        WebHost.report_exception(scope, exception);
    }

    fn track_rejection(&self, scope: &Scope, promise: JsObject, operation: OperationType) {
        WebHost.track_rejection(scope, promise, operation);
    }

    fn find_module(
        &self,
        scope: &mut Scope,
        referrer: &str,
        request: &ModuleRequest,
    ) -> JsResult<Module> {
        let url = url_of(referrer, request)?;
        let module = scope.state::<Modules>().0.get(&url).map(|(module, _)| module.clone());
        module.ok_or_else(|| type_error(format!("The module {url} has not been loaded.")))
    }

    fn import(&self, scope: &mut Scope, _: Option<&str>, _: &ModuleRequest) -> JsValue {
        let refusal = type_error("import() is disallowed on WorkletGlobalScope.");
        JsPromise::reject(refusal, scope.js).map(Into::into).unwrap_or_default()
    }

    fn resolve_specifier(
        &self,
        _: &mut Scope,
        referrer: &str,
        specifier: &str,
    ) -> JsResult<String> {
        resolve(referrer, specifier).map(Into::into)
    }
}
