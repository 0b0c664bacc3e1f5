//! The engine's part in Node's two kinds of module. `modules.js` decides what to load.

use boa_engine::module::SyntheticModuleInitializer;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsData, JsError, JsObject, JsResult, JsString, JsValue, Module};
use boa_gc::{Finalize, Trace};
use jsloop_engine::{
    Exception, ModuleRequest, SourceText, commonjs_exports, compile_function, compile_module,
    evaluate_module, guarded, has_module_syntax,
};
use url::Url;

use crate::agent::Scope;
use crate::html::scripting::error_reporting::describe_uncaught;
use crate::outside::fetch::text::decode;
use crate::outside::fetch::{Mode, Request};
use crate::outside::files::resolution::{Loader, resolve};
use crate::outside::own_process;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method, type_error};

#[derive(Trace, Finalize, JsData)]
struct Handle(Module);

fn handle(module: Module) -> JsValue {
    JsObject::from_proto_and_data(None, Handle(module)).into()
}

fn module_of(value: &JsValue) -> JsResult<Module> {
    let module = value.as_object().and_then(|it| Some(it.downcast_ref::<Handle>()?.0.clone()));
    module.ok_or_else(|| type_error("That is not a module."))
}

/// From a URL and a text. A first line of `#!` becomes a comment.
fn source(c: &mut Call) -> JsResult<SourceText> {
    let (url, text) = (c.string(0)?, c.string(1)?);
    let request = Url::parse(&url).map(|it| Request::get(it, Mode::Module));
    let given = request.ok().and_then(|it| c.realm.access().ask_embedder(&it));
    let given = given
        .map(|it| it?.text(encoding_rs::UTF_8))
        .transpose()
        .map_err(|it| type_error(format!("cannot load {url}: {it}")))?;
    let text = given.unwrap_or(text);
    c.keep_file(&SourceText::whole_file(&url, &text));
    let source = SourceText::whole_file(&url, &without_shebang(text));
    c.note_source_map(&source);
    Ok(source)
}

fn without_shebang(text: String) -> String {
    text.strip_prefix("#!").map(|rest| format!("//{rest}")).unwrap_or(text)
}

/// A syntax error has no stack of its own, so its place goes in its message.
fn syntax_error(c: &mut Call, exception: Exception) -> JsError {
    let details = describe_uncaught(c, "", &exception).details;
    if let Some(error) = exception.value.as_object()
        && let Ok(message) =
            error.get(jsloop_engine::Key("message"), c.js).and_then(|it| c.string_of(&it))
    {
        let _ = error.set(
            jsloop_engine::Key("message"),
            JsString::from(message + &details),
            false,
            c.js,
        );
    }
    JsError::from_opaque(exception.value)
}

pub(crate) const HOST: &[Member] = &[
    method("findModule", 3, |c| {
        let (specifier, folder) = (c.string(0)?, c.string(1)?);
        let loader = if c.string(2)? == "import" { Loader::Import } else { Loader::Require };
        let access = c.realm.access();
        match resolve(&specifier, folder.as_ref(), (loader, c.boolean(3)), &access) {
            Ok(path) => c.ret(path.map(|path| path.display().to_string())),
            Err((code, message)) => c.ret(vec![code.to_owned(), message]),
        }
    }),
    method("decodeSource", 1, |c| {
        let (text, _) = decode(&c.bytes(0)?, None)
            .map_err(|it| type_error(format!("cannot load a module: {it}")))?;
        c.ret(text)
    }),
    method("compileCommonJs", 2, |c| {
        let (source, parameters) = (source(c)?, "exports, require, module, __filename, __dirname");
        compile_function(c.js, "anonymous", parameters, source, Vec::new())
            .map(Into::into)
            .map_err(|it| syntax_error(c, it))
    }),
    method("compileModule", 2, |c| {
        let source = source(c)?;
        compile_module(c.js, source).map(|it| handle(it.0)).map_err(|it| syntax_error(c, it))
    }),
    method("synthesizeModule", 2, |c| {
        let (names, get_values) = (c.arg(0), c.function(1)?);
        let names: Vec<_> = c.strings_of(&names)?.into_iter().map(JsString::from).collect();
        let steps = SyntheticModuleInitializer::from_copy_closure_with_captures(
            |module, (names, get_values): &(Vec<JsString>, JsObject), js| {
                let get_values = get_values.clone();
                let values =
                    guarded(js, move |js| get_values.call(&JsValue::undefined(), &[], js))?
                        .to_object(js)?;
                names
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, name)| module.set_export(name, values.get(index, js)?))
            },
            (names.clone(), get_values),
        );
        Ok(handle(Module::synthetic(&names, steps, None, None, c.js)))
    }),
    method("evaluateModule", 1, |c| {
        let module = module_of(&c.arg(0))?;
        guarded(c.js, move |js| evaluate_module(js, &module)).map(Into::into)
    }),
    method("namespaceOf", 1, |c| Ok(module_of(&c.arg(0))?.namespace(c.js).into())),
    method("hasModuleSyntax", 2, |c| {
        Ok(has_module_syntax(&c.string(0)?, &without_shebang(c.string(1)?)).into())
    }),
    method("commonJsExports", 2, |c| {
        let exports = commonjs_exports(&c.string(0)?, &without_shebang(c.string(1)?));
        c.ret(vec![exports.names, exports.reexports])
    }),
    method("pathToUrl", 1, |c| {
        let url = own_process::url_of_path(&c.string(0)?);
        c.ret(url.map(String::from))
    }),
    method("urlToPath", 1, |c| {
        let path = Url::parse(&c.string(0)?)
            .ok()
            .filter(|it| it.scheme() == "file")
            .and_then(|it| it.to_file_path().ok());
        c.ret(path.map(|it| it.display().to_string()))
    }),
];

fn ask_loader(
    scope: &mut Scope,
    export: &'static str,
    referrer: Option<&str>,
    specifier: &str,
    kind: Option<&str>,
) -> Outcome {
    let args = [specifier.to_js(scope)?, referrer.to_js(scope)?, kind.to_js(scope)?];
    guarded(scope.js, move |js| call_export(&mut Scope::new(js), export, &args))
}

pub(crate) fn find_node_module(
    scope: &mut Scope,
    referrer: &str,
    request: &ModuleRequest,
) -> JsResult<Module> {
    module_of(&ask_loader(
        scope,
        "loadImport",
        Some(referrer),
        &request.specifier,
        request.kind.as_deref(),
    )?)
}

pub(crate) fn import_in_node(
    scope: &mut Scope,
    referrer: Option<&str>,
    request: &ModuleRequest,
) -> JsValue {
    let promise = ask_loader(
        scope,
        "importDynamically",
        referrer,
        &request.specifier,
        request.kind.as_deref(),
    );
    promise.or_else(|error| JsPromise::reject(error, scope.js).map(Into::into)).unwrap_or_default()
}

pub(crate) fn resolve_in_node(
    scope: &mut Scope,
    referrer: &str,
    specifier: &str,
) -> JsResult<String> {
    let url = ask_loader(scope, "resolveImport", Some(referrer), specifier, None)?;
    scope.string_of(&url)
}
