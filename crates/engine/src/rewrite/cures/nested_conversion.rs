//! While an object's `toString` or `valueOf` is converting it, Boa converts that object again to 0 or
//! to an empty string, without asking it. So within those methods we convert `this` ourselves.

use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue, js_error, js_string};
use oxc_ast::AstKind;
use oxc_ast::ast::{BinaryOperator, ThisExpression, UnaryOperator};
use oxc_span::GetSpan;

use crate::patching::add_method;
use crate::rewrite::Pass;

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    add_method(context, helper, "primitive", 2, to_primitive);
}

pub(crate) fn edit(pass: &mut Pass, this: &ThisExpression) {
    if let Some(hint) = hint(pass, this).filter(|_| is_in_conversion(pass)) {
        pass.pass_to_helper(this.span, "primitive", &format!(",'{hint}'"));
    }
}

/// Returns `None` if it is not converted where it stands.
fn hint(pass: &Pass, this: &ThisExpression) -> Option<&'static str> {
    use BinaryOperator::Addition;
    use UnaryOperator::{BitwiseNot, UnaryNegation, UnaryPlus};
    match pass.ancestors[..] {
        [.., AstKind::TaggedTemplateExpression(_), AstKind::TemplateLiteral(_)] => None,
        [.., AstKind::TemplateLiteral(_)] => Some("string"),
        [.., AstKind::UnaryExpression(it)] => {
            matches!(it.operator, UnaryPlus | UnaryNegation | BitwiseNot).then_some("number")
        }
        [.., AstKind::BinaryExpression(it)] if it.operator == Addition => Some("default"),
        [.., AstKind::BinaryExpression(it)] => {
            (it.operator.is_arithmetic() || it.operator.is_bitwise() || it.operator.is_compare())
                .then_some("number")
        }
        [.., AstKind::CallExpression(it)] if it.callee.span() != this.span => {
            let is_math = it
                .callee
                .as_member_expression()
                .is_some_and(|it| it.object().is_specific_id("Math"));
            let is_number = is_math || it.callee.is_specific_id("Number");
            is_number.then_some("number").or(it.callee.is_specific_id("String").then_some("string"))
        }
        _ => None,
    }
}

fn is_in_conversion(pass: &Pass) -> bool {
    let level = pass.ancestors.iter().rposition(|it| it.as_function().is_some()).unwrap_or(0);
    let name = match pass.ancestors[..level].last() {
        Some(AstKind::MethodDefinition(it)) => it.key.static_name(),
        Some(AstKind::ObjectProperty(it)) => it.key.static_name(),
        Some(AstKind::AssignmentExpression(it)) => {
            it.left.as_member_expression().and_then(|it| it.static_property_name()).map(Into::into)
        }
        _ => None,
    };
    matches!(name.as_deref(), Some("toString" | "valueOf"))
}

/// <https://tc39.es/ecma262/#sec-toprimitive>
fn to_primitive(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    let Some(object) = value.as_object() else { return Ok(value.clone()) };
    let hint = match args.get_or_undefined(1).as_string() {
        Some(hint) if hint == "string" => PreferredType::String,
        Some(hint) if hint == "number" => PreferredType::Number,
        _ => PreferredType::Default,
    };
    if object.has_property(JsSymbol::to_primitive(), context)? {
        return value.to_primitive(context, hint);
    }
    let mut names = [js_string!("valueOf"), js_string!("toString")];
    if hint == PreferredType::String {
        names.reverse();
    }
    for name in names {
        let Some(method) = object.get(name, context)?.as_callable() else { continue };
        let result = method.call(value, &[], context)?;
        if !result.is_object() {
            return Ok(result);
        }
    }
    Err(js_error!(TypeError: "Cannot convert object to primitive value"))
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, on_large_stack};

    #[test]
    fn one_conversion_may_use_the_other() {
        assert_cured(
            "`${{ valueOf: () => 5, toString() { return [+this, this * 2, Math.abs(this)].join() } }}`",
            "5,10,5",
        );
        assert_cured(
            "function F() {} F.prototype.valueOf = function () { return `${this}`.length }; +new F",
            "15",
        );
    }

    #[test]
    fn one_that_uses_itself_is_a_runaway_recursion() {
        on_large_stack(|| {
            assert_cured(
                "try { String({ toString() { return `${this}` } }) } catch (e) { e.name }",
                "RangeError",
            )
        });
    }
}
