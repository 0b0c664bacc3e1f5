//! When `return` passes through an async generator's `yield*`, Boa awaits the inner generator's
//! last value once more, and so settles a tick late. An iterator between the two hurries that.

use boa_engine::{Context, JsObject};
use oxc_ast::ast::YieldExpression;
use oxc_span::GetSpan;

use super::lost_recursion::AsyncCalls;
use super::{add_method, lazy};
use crate::context::host;
use crate::objects::slot;
use crate::rewrite::Pass;

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    lazy::add_methods(context, helper, &lazy::ITERATORS, &[("delegate", 1)]);
    add_method(context, helper, "goesOnAfterRejection", 0, |_, _, context| {
        let is_like_chromium = !host(context).instruments().standard_delegation;
        Ok((is_like_chromium && slot::<AsyncCalls>(context).was_rejected.get()).into())
    });
}

pub(crate) fn edit(pass: &mut Pass, expression: &YieldExpression) {
    let function = pass.ancestors.iter().rev().find_map(|it| it.as_function());
    if let Some(iterable) = expression.argument.as_ref().filter(|_| expression.delegate)
        && function.is_some_and(|it| it.r#async)
    {
        pass.pass_to_helper(iterable.span(), "delegate", "");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn return_passes_through_in_the_standards_ticks() {
        let code = "var result, ticks = 0; (function tick() { if (++ticks < 20) Promise.resolve().then(tick) })();
            const outer = (async function* () { yield* (async function* () { yield 1 })() })();
            outer.next(); outer.return(2).then(it => result = [it.value, ticks])";
        crate::testing::assert_cured_after_jobs(code, "2,7");
    }
}
