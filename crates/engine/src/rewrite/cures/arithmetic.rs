//! Boa's shortcuts for integers go wrong at the edges: `0 / -5` loses its sign, the least integer
//! `% -1` panics, and `10 ** 308` is inexact. And `1 ** NaN` is 1.
//!
//! A number that has been negated twice is stored as a float, which takes no shortcut.

use boa_engine::{Context, JsArgs, JsObject, JsValue};
use oxc_ast::ast::{AssignmentExpression, AssignmentTarget, BinaryExpression, Expression};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::BinaryOperator;

use super::value_checks::is_written_by_hand;
use crate::patching::add_method;
use crate::rewrite::Pass;
use crate::syntax::HELPER;
use crate::syntax::questions::{is_primitive, start_of_path};

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    add_method(context, helper, "divisor", 1, |_, args, _| {
        let divisor = args.get_or_undefined(0);
        Ok(divisor.as_number().filter(|it| *it < 0.0).map_or(divisor.clone(), JsValue::rational))
    });
    add_method(context, helper, "exponent", 1, |_, args, _| {
        let exponent = args.get_or_undefined(0);
        Ok(exponent.as_number().map_or(exponent.clone(), JsValue::rational))
    });
    add_method(context, helper, "power", 2, |_, args, context| {
        let base = JsValue::from(args.get_or_undefined(0).to_numeric(context)?);
        let exponent = JsValue::from(args.get_or_undefined(1).to_numeric(context)?);
        match base.as_number().zip(exponent.as_number()) {
            Some((base, exponent)) => Ok(power(base, exponent)),
            None => base.pow(&exponent, context),
        }
    });
}

/// <https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate>
fn power(base: f64, exponent: f64) -> JsValue {
    let result =
        if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { base.powf(exponent) };
    let integer = result as i32;
    if f64::from(integer).to_bits() == result.to_bits() { integer.into() } else { result.into() }
}

/// Whether the text may have conversions of its own, which could notice when they are called.
#[derive(Default)]
pub(crate) struct Conversions(bool);

/// In a library they are many, and its speed counts for more.
pub(crate) fn note_conversions(pass: &mut Pass) {
    let has_any = || ["valueOf", "toPrimitive"].iter().any(|name| pass.text.contains(name));
    pass.memory.conversions = Conversions(is_written_by_hand(pass) && has_any());
}

fn is_never_negative(expression: &Expression) -> bool {
    match expression {
        Expression::StaticMemberExpression(it) => it.property.name == "length",
        other => other.is_number_literal(),
    }
}

/// Squaring is hot, and one multiplication is exact.
fn is_safe_exponent(expression: &Expression) -> bool {
    matches!(expression, Expression::NumericLiteral(it) if it.value == 2.0 || it.value.fract() != 0.0)
}

pub(crate) fn edit_binary(pass: &mut Pass, binary: &BinaryExpression) {
    let BinaryExpression { left, operator, right, .. } = binary;
    let is_path =
        matches!(start_of_path(right), Expression::Identifier(_) | Expression::ThisExpression(_));
    let may_convert_early = is_path && (!pass.memory.conversions.0 || is_primitive(left));
    match operator {
        BinaryOperator::Division if matches!(left, Expression::NumericLiteral(it) if it.value != 0.0) =>
            {}
        // This converts the left side before the right is read, which saves a call.
        BinaryOperator::Division
            if may_convert_early && !is_never_negative(right) && pass.can_wrap() =>
        {
            pass.prefix(left.span(), " - -(");
            pass.edits.close(left.span().end, ")");
        }
        BinaryOperator::Exponential if !is_safe_exponent(right) => {
            pass.edits.wrap(binary.span, format!(" {HELPER}.power("), ")");
            pass.replace_tokens(Span::new(left.span().end, right.span().start), ",");
        }
        _ => edit_right_side(pass, *operator, right),
    }
}

pub(crate) fn edit_assignment(pass: &mut Pass, assignment: &AssignmentExpression) {
    let AssignmentExpression { left, operator, right, .. } = assignment;
    match (operator.to_binary_operator(), left) {
        (
            Some(BinaryOperator::Exponential),
            AssignmentTarget::AssignmentTargetIdentifier(variable),
        ) => {
            let name = pass.memory.marked.spelling(&variable.name, variable.span);
            let operator = pass.next_punctuation(left.span().end);
            pass.edits.replace(operator.expand_right(1), "");
            pass.edits.wrap(right.span(), format!("{HELPER}.power({name},"), ")");
        }
        (Some(operator), _) => edit_right_side(pass, operator, right),
        (None, _) => {}
    }
}

fn edit_right_side(pass: &mut Pass, operator: BinaryOperator, right: &Expression) {
    match (operator, right) {
        (BinaryOperator::Exponential, _) if !is_safe_exponent(right) => {
            pass.pass_to_helper(right.span(), "exponent", "");
        }
        (BinaryOperator::Division | BinaryOperator::Remainder, _) if is_never_negative(right) => {}
        (BinaryOperator::Division, _) if is_primitive(right) => {
            pass.edits.wrap(right.span(), " - -(", ")");
        }
        // A remainder is often an index, which is faster as an integer.
        (BinaryOperator::Remainder, Expression::Identifier(variable)) => {
            let name = pass.memory.marked.spelling(&variable.name, variable.span);
            pass.edits.wrap(variable.span, "(", format!("===-1?-1.5+.5:{name})"));
        }
        (BinaryOperator::Division | BinaryOperator::Remainder, _) => {
            pass.pass_to_helper(right.span(), "divisor", "");
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn a_zero_keeps_its_sign() {
        for expression in [
            "zero / minus",
            "zero / (minus | 0)",
            "zero / [minus][0]",
            "zero /= minus",
            "least % minus",
            "least % ~0",
            "least %= minus",
        ] {
            assert_cured(
                &format!("let zero = 0, minus = ~0, least = 1 << 31; Object.is({expression}, -0)"),
                "true",
            );
        }
    }

    #[test]
    fn a_divisor_is_read_before_the_dividend_is_converted() {
        let code = "const seen = [], a = { valueOf: () => (seen.push('a'), 0) }, b = { get c() { return -seen.push('c') } };
            [Object.is(a / b.c, -0), seen]";
        assert_eq!(crate::testing::evaluate_cured(code), "true,c,a");
    }

    #[test]
    fn a_power_is_exact() {
        assert_cured(
            "let a = 1, o = { n: 10 }; [1 ** NaN, a **= NaN, 10 ** 308, o.n **= 308, 2n ** 3n, 2 ** 3 ** 2]",
            "NaN,NaN,1e+308,1e+308,8,512",
        );
    }
}
