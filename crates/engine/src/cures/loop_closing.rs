//! A generator that is ended at a `yield` inside `for…of` does not close that loop's iterator, so
//! a `break` reaches only the first of a chain of generators. A `finally` round the loop closes it.

use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, Source};
use oxc_ast::AstKind;
use oxc_ast::ast::ForOfStatement;
use oxc_span::GetSpan;

use crate::rewrite::{HELPER, Pass};
use crate::{Key, native_function};

/// Few pages need the tracker, so its first call compiles it.
pub(super) fn install(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    let compile = NativeFunction::from_copy_closure_with_captures(
        |_, args, helper: &JsObject, context| {
            let track = context.eval(Source::from_bytes(include_str!("loop_closing.js")))?;
            helper.set(Key("track"), track.clone(), true, context)?;
            track.to_object(context)?.call(&JsValue::undefined(), args, context)
        },
        helper.clone(),
    );
    helper.set(Key("track"), native_function(context, "track", 2, compile), true, context).map(drop)
}

pub(crate) fn edit(pass: &mut Pass, statement: &ForOfStatement) {
    let function = pass.ancestors.iter().rev().find_map(|it| it.as_function());
    let (iterable, body) = (statement.right.span(), statement.body.span());
    if !function.is_some_and(|it| it.generator) || !body.source_text(pass.text).contains("yield") {
        return;
    }
    let labels =
        pass.ancestors.iter().rev().take_while(|it| matches!(it, AstKind::LabeledStatement(_)));
    let start = labels.last().map_or(statement.span, GetSpan::span).start;
    let (tracker, is_async) = (pass.temporary(start), statement.r#await);
    let wait = if is_async { "await " } else { "" };
    let close = format!("const r={tracker}?.open&&{tracker}.return;if(r){wait}r()");

    pass.edits.open(start, format!("{{let {tracker};try{{"));
    pass.edits.close(body.end, format!("}}}}finally{{{close}}}}}"));
    pass.edits.open(iterable.start, format!(" {tracker}={HELPER}.track("));
    pass.edits.close(iterable.end, format!(",{is_async})"));
    pass.edits.open(body.start, format!("{{{tracker}.open=true;"));
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, assert_cured_after_jobs};

    const INNER: &str =
        "var result = ''; function* inner() { try { yield 1 } finally { result += 'closed ' } }";

    #[test]
    fn ending_a_generator_closes_its_loops() {
        let code = "function* outer() { a: for (const x of inner()) for (const y of inner()) { if (!x) continue a; yield y } }
            const it = outer(); it.next(); const last = it.return(7).value; result + last";
        assert_cured(&format!("{INNER} {code}"), "closed closed 7");
        let code = "async function* outer() { for await (const x of inner()) yield x }
            (async () => { for await (const x of outer()) break; result += 'after' })()";
        assert_cured_after_jobs(&format!("{INNER} {code}"), "closed after");
    }
}
