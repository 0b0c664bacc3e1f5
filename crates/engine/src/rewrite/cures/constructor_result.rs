//! A subclass's constructor may return only an object or `undefined`. Boa ignores any other value
//! once the constructor has used `this`.

use boa_engine::{Context, JsArgs, JsObject, js_error};
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, ReturnStatement};
use oxc_span::GetSpan;

use crate::patching::add_method;
use crate::rewrite::Pass;
use crate::syntax::questions::{frame_level, in_frame};

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    add_method(context, helper, "constructed", 1, |_, args, _| match args.get_or_undefined(0) {
        value if value.is_object() || value.is_undefined() => Ok(value.clone()),
        _ => Err(js_error!(TypeError: "Derived constructors may only return object or undefined")),
    });
}

pub(crate) fn edit(pass: &mut Pass, statement: &ReturnStatement) {
    let Some(value) = &statement.argument else { return };
    let is_in_subclass_constructor = matches!(
        pass.ancestors[..frame_level(&pass.ancestors)],
        [.., AstKind::Class(class), AstKind::ClassBody(_), AstKind::MethodDefinition(method)]
            if method.kind.is_constructor() && class.heritage.is_some()
    );
    // The error belongs after the constructor's end, where its own `catch` cannot see it.
    let would_catch = |it: AstKind| {
        matches!(it, AstKind::TryStatement(it)
            if it.handler.is_some() && it.block.span.contains_inclusive(statement.span))
    };
    if is_in_subclass_constructor
        && !matches!(value, Expression::ThisExpression(_))
        && !in_frame(&pass.ancestors).any(would_catch)
    {
        pass.pass_to_helper(value.span(), "constructed", "");
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    fn constructing(body: &str) -> String {
        format!(
            "try {{ new class extends Object {{ constructor() {{ super(); this.a = 'own'; {body} }} }}().a }}
            catch (e) {{ e.name }}"
        )
    }

    #[test]
    fn a_primitive_is_refused() {
        for body in ["return 1", "return null", "for (const a of [1]) try { return a } finally {}"]
        {
            assert_cured(&constructing(body), "TypeError");
        }
    }

    #[test]
    fn all_else_is_as_it_was() {
        assert_eq!(evaluate_cured(&constructing("return void 0")), "own");
        assert_eq!(evaluate_cured(&constructing("return 0, { a: 'other' }")), "other");
        assert_eq!(evaluate_cured(&constructing("(() => { return 1 })()")), "own");
    }
}
