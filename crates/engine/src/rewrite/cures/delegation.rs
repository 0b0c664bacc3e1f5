//! Two faults of `return` through `yield*`, for which an iterator of ours stands in between.
//!
//! In an async generator Boa awaits the last value once more, and so settles a tick late: that
//! `await` is hurried. And an error that is caught within `finally` buries the value that is being
//! returned: it is noted, and returned again at the end of the `finally`.

use boa_engine::{Context, JsObject};
use oxc_ast::ast::YieldExpression;
use oxc_span::GetSpan;

use super::jumps;
use super::lost_recursion::AsyncCalls;
use crate::host::host;
use crate::patching::add_method;
use crate::rewrite::{Pass, lazy};
use crate::state::slot;
use crate::syntax::questions::frame_level;

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    lazy::add_methods(context, helper, &lazy::ITERATORS, &[("delegate", 1)]);
    add_method(context, helper, "isLikeNode", 0, |_, _, context| {
        Ok(host(context).instruments().standard_delegation.into())
    });
    add_method(context, helper, "goesOnAfterRejection", 0, |_, _, context| {
        let is_like_chromium = !host(context).instruments().standard_delegation;
        Ok((is_like_chromium && slot::<AsyncCalls>(context).was_rejected.get()).into())
    });
}

pub(crate) fn edit(pass: &mut Pass, expression: &YieldExpression) {
    let Some(iterable) = expression.argument.as_ref().filter(|_| expression.delegate) else {
        return;
    };
    let level = frame_level(&pass.ancestors);
    let Some(function) = pass.ancestors[level].as_function() else { return };
    let finalizers: Vec<_> = (level..pass.ancestors.len())
        .filter_map(|level| {
            Some((level, pass.ancestors[level].as_try_statement()?.finalizer.as_ref()?.span))
        })
        .filter(|(_, finalizer)| expression.span.end <= finalizer.start)
        .collect();
    let is_async = function.r#async;
    if !finalizers.iter().any(|it| it.1.source_text(pass.text).contains("try")) {
        if is_async {
            pass.pass_to_helper(iterable.span(), "delegate", ",true");
        }
        return;
    }
    let outcome = pass.temporary(function.span.start) + "d";
    if pass.is_first("delegation", function.span.start) {
        pass.at(level, |pass| pass.edits.close(function.span.end - 1, format!(";var {outcome};")));
    }
    pass.pass_to_helper(iterable.span(), "delegate", &format!(",{is_async},{outcome}={{}}"));
    for (level, finalizer) in finalizers {
        if pass.is_first("return again", finalizer.start) {
            let returned = pass.temporary(finalizer.start);
            let again = jumps::return_from(pass, finalizer, &format!("{returned}.value"));
            let before = format!("{{const {returned}={outcome}?.returned;{outcome}=void 0;");
            pass.at(level, |pass| {
                pass.edits.wrap(finalizer, before, format!("if({returned}){{{again}}}}}"))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_value_outlasts_an_error_within_finally() {
        for (prefix, read) in [
            ("", "result = g.return(2).value"),
            ("async", "g.return(2).then(it => result = it.value)"),
        ] {
            let code = format!(
                "var result; const g = ({prefix} function* () {{ try {{ yield* [1] }} finally {{ try {{ Array(3, null.x) }} catch {{}} }} }})();
                g.next(); {read}"
            );
            crate::testing::assert_cured_after_jobs(&code, "2");
        }
    }

    #[test]
    fn return_passes_through_in_the_standards_ticks() {
        let code = "var result, ticks = 0; (function tick() { if (++ticks < 20) Promise.resolve().then(tick) })();
            const outer = (async function* () { yield* (async function* () { yield 1 })() })();
            outer.next(); outer.return(2).then(it => result = [it.value, ticks])";
        crate::testing::assert_cured_after_jobs(code, "2,7");
    }
}
