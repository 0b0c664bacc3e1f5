//! Takes the code given to `eval` and to the `Function` constructors through the source pass.

use std::cell::RefCell;
use std::collections::VecDeque;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, Source};

use crate::calling::realm_of_running_script;
use crate::calling::root_shapes::with_own_root;
use crate::host::host;
use crate::patching::patch;
use crate::rewrite::evaluation::rewrite_in;
use crate::sources::Wrapper;
use crate::state::{share, slot};
use crate::syntax::Edits;
use crate::{Key, SourceText, sources, to_string};

/// Boa does not say when the functions of an `eval` are gone, so we keep only this many texts.
const TEXTS_KEPT: usize = 256;

struct Evaluated {
    text: String,
    edits: Edits,
    code: String,
}

/// Newest first.
type Latest = RefCell<VecDeque<Evaluated>>;

pub(super) fn install(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    share(context, |_| Latest::default());
    let eval = context.intrinsics().objects().eval().into();
    patch(context, &eval, |this, args, original, context| {
        let code = edited(args.get_or_undefined(0), context)?;
        with_own_root(context, |context| match is_called_from_another_realm(context) {
            // Boa would take the code for part of the caller's script.
            true => {
                let relay =
                    context.eval(Source::from_bytes("(evaluate, code) => evaluate(code)"))?;
                relay.to_object(context)?.call(this, &[original.clone().into(), code], context)
            }
            false => original.call(this, &[code], context),
        })
    })?;
    let direct = NativeFunction::from_fn_ptr(|_, args, context| {
        let is_eval = args.get_or_undefined(0).as_object()
            == Some(context.intrinsics().objects().eval().into());
        if is_eval {
            edited(args.get_or_undefined(1), context)
        } else {
            Ok(args.get_or_undefined(1).clone())
        }
    });
    helper.set(Key("code"), direct.to_js_function(context.realm()), true, context)?;

    let all = context.intrinsics().constructors();
    let kinds = [
        all.function(),
        all.async_function(),
        all.generator_function(),
        all.async_generator_function(),
    ];
    kinds
        .map(|it| it.constructor())
        .iter()
        .try_for_each(|it| patch(context, it, construct_function))
}

fn is_called_from_another_realm(context: &Context) -> bool {
    realm_of_running_script(context).is_some_and(|realm| realm != *context.realm())
}

fn edited(code: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let Some(string) = code.as_string() else { return Ok(code.clone()) };
    let text = to_string(&string);
    host(context).ensure_can_compile_strings(&text, context)?;
    let edits = match rewrite_in(context, &text, true) {
        Ok(edits) => edits,
        Err(refusal) if refusal.is_limit => return Err(refusal.error().into()),
        // It may be right where it stands, as `new.target` is. Boa knows.
        Err(_) => return Ok(code.clone()),
    };
    if edits.is_empty() {
        return Ok(code.clone());
    }
    let code = edits.apply(&text).into_owned();
    let string = JsString::from(&*code);
    let latest = slot::<Latest>(context);
    latest.borrow_mut().truncate(TEXTS_KEPT - 1);
    latest.borrow_mut().push_front(Evaluated { text, edits, code });
    Ok(string.into())
}

/// What the user wrote for a piece of code that `eval` was given.
pub(super) fn unedited(piece: &str, context: &Context) -> Option<JsString> {
    slot::<Latest>(context)
        .borrow()
        .iter()
        .find_map(|it| it.text.get(it.edits.original_range(&it.code, piece)?).map(JsString::from))
}

/// <https://tc39.es/ecma262/#sec-createdynamicfunction>
fn construct_function(
    new_target: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let keyword = match to_string(&original.get(Key("name"), context)?.to_string(context)?).as_str()
    {
        "AsyncFunction" => "async function",
        "GeneratorFunction" => "function*",
        "AsyncGeneratorFunction" => "async function*",
        _ => "function",
    };
    let texts = args.iter().map(|it| Ok(to_string(&it.to_string(context)?)));
    let mut parameters = texts.collect::<JsResult<Vec<_>>>()?;
    let body = SourceText::whole_file("<Function>", &parameters.pop().unwrap_or_default());
    let head = format!("{keyword} anonymous({}\n) {{\n", parameters.join(","));
    host(context).ensure_can_compile_strings(&format!("({head}{}\n}})", body.text), context)?;
    let script =
        sources::compile_wrapped(context, body, Wrapper { before: "(", head: &head, after: ")" })
            .map_err(|exception| boa_engine::JsError::from_opaque(exception.value))?;
    let function = script.evaluate(context)?;
    if let Some(subclass) = new_target.as_object()
        && let Some(prototype) = subclass.get(Key("prototype"), context)?.as_object()
    {
        function.to_object(context)?.set_prototype(Some(prototype));
    }
    Ok(function)
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    #[test]
    fn every_way_in_is_cured() {
        for code in [
            "eval(cut)",
            "(local => eval(local))(cut)",
            "eval(...[cut])",
            "eval('eval(cut)')",
            "(0, eval)(cut)",
            "Function(cut)()",
            "new (function* () {}).constructor(cut)().next()",
        ] {
            assert_cured(
                &format!(
                    "var q, cut = 'for (let i = 0; i < 2; i++) (q = [1]).length = 0'; {code}; 0 in q"
                ),
                "false",
            );
        }
    }

    #[test]
    fn they_still_behave_as_the_standard_says() {
        for (code, expected) in [
            ("(eval => eval('q.length = 0'))(String)", "q.length = 0"),
            ("new function () { this.made = eval('new.target') }().made.length", "0"),
            ("eval(1) + typeof eval()", "1undefined"),
            ("var x = 'global'; (x => Function('return x')())('local')", "global"),
            ("class F extends Function {}; new F('') instanceof F", "true"),
            ("try { Function('}) + (function () {') } catch (e) { e.name }", "SyntaxError"),
        ] {
            assert_eq!(evaluate_cured(code), expected, "{code}");
        }
    }
}
