//! Boa leaves a key in the rest object if its value went into a nested pattern. In an assignment,
//! it cannot parse a nested pattern or a default after a computed or numeric key.
//!
//! The value goes to a temporary, and the pattern takes it from there as the default for a key that
//! is absent: `{m: {n}, ...r}` becomes `{m: t, "\0": {n} = t, ...r}`. So `m` is still read once.

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction};
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use oxc_syntax::identifier::is_identifier_name;

use crate::Key;
use crate::patching::add_method;
use crate::rewrite::{Pass, lazy};
use crate::syntax::HELPER;

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    add_method(context, helper, "hold", 2, hold);
}

/// Takes a target's object and key. Setting the result's `value` leaves all three on the helper.
fn hold(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let leave = |_: &JsValue, args: &[JsValue], held: &Vec<JsValue>, context: &mut Context| {
        let values = held.iter().chain(args);
        for (name, value) in ["heldObject", "heldKey", "value"].into_iter().zip(values) {
            lazy::helper(context).set(Key(name), value.clone(), true, context)?;
        }
        Ok(JsValue::undefined())
    };
    let held = vec![args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone()];
    let setter = NativeFunction::from_copy_closure_with_captures(leave, held);
    let accessor = PropertyDescriptor::builder().set(setter.to_js_function(context.realm()));
    let holder = JsObject::with_null_proto();
    holder.insert_property(Key("value"), accessor.enumerable(false).configurable(false));
    Ok(holder.into())
}

pub(crate) fn edit_binding(pass: &mut Pass, object: &ObjectPattern) {
    // Boa reads an arrow function's parameters as it does an assignment's target.
    let list = pass.ancestors.iter().rev().find_map(|it| it.as_formal_parameters());
    let is_like_a_target =
        list.is_some_and(|it| it.kind == FormalParameterKind::ArrowFormalParameters);
    for property in &object.properties {
        let (pattern, default) = match &property.value {
            BindingPattern::AssignmentPattern(it) => (&it.left, Some(&it.right)),
            pattern => (pattern, None),
        };
        let is_nested = !pattern.is_binding_identifier();
        let cannot_be_parsed = is_like_a_target && is_computed(&property.key, property.computed);
        if (is_nested && object.rest.is_some())
            || (cannot_be_parsed && (is_nested || default.is_some()))
        {
            let temporary = pass.temporary(property.span.start);
            divert(pass, pattern.span(), default, &temporary);
        }
    }
}

pub(crate) fn edit_target(pass: &mut Pass, object: &ObjectAssignmentTarget) {
    for property in &object.properties {
        let AssignmentTargetProperty::AssignmentTargetPropertyProperty(property) = property else {
            continue;
        };
        let (target, default) = match &property.binding {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                (&it.binding, Some(&it.init))
            }
            target => (target.to_assignment_target(), None),
        };
        let is_computed = is_computed(&property.name, property.computed);
        let is_nested = target.is_assignment_target_pattern();
        if (is_nested && object.rest.is_some()) || (is_computed && (is_nested || default.is_some()))
        {
            let temporary = format!("{HELPER}.value");
            match target.as_member_expression().filter(|it| !it.object().is_super()).zip(default) {
                Some((member, default)) => divert_member(pass, member, default, &temporary),
                None => divert(pass, target.span(), default, &temporary),
            }
        }
    }
}

/// Boa takes a number for a computed key too.
pub(super) fn is_computed(key: &PropertyKey, has_brackets: bool) -> bool {
    has_brackets || !matches!(key, PropertyKey::StaticIdentifier(_) | PropertyKey::StringLiteral(_))
}

/// The target's object and key are still evaluated before the value is read.
fn divert_member(
    pass: &mut Pass,
    member: &MemberExpression,
    default: &Expression,
    temporary: &str,
) {
    let (object, again) = (member.object().span(), format!(".value,\"\\0\":{HELPER}.heldObject"));
    pass.edits.open(object.start, format!("{HELPER}.hold("));
    if let MemberExpression::ComputedMemberExpression(it) = member {
        let key = it.expression.span();
        pass.replace_tokens(Span::new(object.end, key.start), ",(");
        pass.edits.close(key.end, format!(")){again}[{HELPER}.heldKey"));
    } else {
        pass.edits.close(object.end, format!("){again}"));
    }
    pass.edits.open(default.span().start, format!("{temporary}!==void 0?{temporary}:"));
}

fn divert(pass: &mut Pass, pattern: Span, default: Option<&Expression>, temporary: &str) {
    pass.edits.open(pattern.start, format!("{temporary},\"\\0\":"));
    let Some(default) = default else {
        pass.edits.close(pattern.end, format!("={temporary}"));
        return;
    };
    pass.edits.open(default.span().start, format!("{temporary}!==void 0?{temporary}:"));
    // A property gives a nameless function its name, as the variable would have.
    let name = pattern.source_text(pass.text);
    if default.is_anonymous_function_definition() && is_identifier_name(name) {
        pass.edits.wrap(default.span(), format!("{{{name}:"), format!("}}.{name}"));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn a_computed_key_may_have_a_default_or_a_pattern() {
        assert_cured(
            "var a, b, c; ({ [0]: a = 5, 1: b = 6, [2]: [c] } = [1, , [3]]); [a, b, c]",
            "1,6,3",
        );
        assert_cured("(({ ['a']: a = 5, 0: [b] }) => [a, b])([[6]])", "5,6");
    }

    #[test]
    fn a_target_is_evaluated_before_its_value_is_read() {
        let code = "const seen = [], to = {}, see = it => (seen.push(it), it), f = () => (see('f'), to);
            ({ ['a']: f().x = 1, ['b']: f()[see('y')] = see(2) } = { get a() { return see('a') }, get b() { see('b') } });
            [seen, to.x, to.y]";
        assert_eq!(crate::testing::evaluate_cured(code), "f,a,f,y,b,2,a,2");
    }

    #[test]
    fn rest_leaves_out_keys_with_nested_patterns() {
        for code in [
            "const { m: [n], ...r } = o; [n, Object.keys(r), reads]",
            "(({ m: { 0: n }, ...r }) => [n, Object.keys(r), reads])(o)",
            "let { ['m']: [n] = [5], q: [] = [], ...r } = o; [n, Object.keys(r), reads]",
            "var n, r; ({ m: [n], ...r } = o); [n, Object.keys(r), reads]",
            "var n, r; for ({ m: { 0: n } = {}, ...r } of [o]); [n, Object.keys(r), reads]",
        ] {
            assert_cured(
                &format!(
                    "let reads = 0, o = {{ get m() {{ reads++; return [4] }}, p: 2 }}; {code}"
                ),
                "4,p,1",
            );
        }
    }
}
