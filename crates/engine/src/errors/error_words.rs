//! Boa's errors have words of their own. Pages show and compare them, so the common ones get V8's
//! as they reach a `catch`, a promise's callback or the host.

use boa_engine::builtins::error::Error;
use boa_engine::{Context, JsArgs, JsObject, JsString, JsValue, js_string};
use oxc_ast::ast::{ChainElement, Expression, MemberExpression};

use super::error_places;
use crate::objects::stored;
use crate::patching::add_method;
use crate::to_string;

/// Boa's words and V8's. A `*` stands for any text, which is carried over.
const WORDS: &[(&str, &str)] = &[
    ("argument must not be a bigint", "Cannot convert a BigInt value to a number"),
    ("argument must not be a symbol", "Cannot convert a Symbol value to a number"),
    (
        "Array.prototype.reduce*: called on an empty array and with no initial value",
        "Reduce of empty array with no initial value",
    ),
    ("bad length for array", "Invalid array length"),
    ("BigInt division by zero", "Division by zero"),
    ("can't convert symbol to string", "Cannot convert a Symbol value to a string"),
    ("cannot assign to uninitialized global property `*`", "* is not defined"),
    ("cannot call `*` constructor without new", "Constructor * requires 'new'"),
    (
        "cannot convert 'null' or 'undefined' to object",
        "Cannot convert undefined or null to object",
    ),
    (
        "cannot convert * to a BigInt",
        "The number * cannot be converted to a BigInt because it is not an integer",
    ),
    ("cannot convert object to primitive value", "Cannot convert object to primitive value"),
    ("cannot convert string '*' to bigint primitive", "Cannot convert * to a BigInt"),
    ("Cannot destructure '*' value", "Cannot destructure '*' as it is *."),
    (
        "cannot mix BigInt and other types, use explicit conversions",
        "Cannot mix BigInt and other types, use explicit conversions",
    ),
    ("cannot mutate an immutable binding*", "Assignment to constant variable."),
    ("cannot redefine property: *", "Cannot redefine property: *"),
    ("cannot reinitialize `this` binding", "Super constructor may only be called once"),
    ("cannot serialize bigint to JSON", "Do not know how to serialize a BigInt"),
    ("cannot set non-writable property: *", "Cannot assign to read only property '*' of object"),
    (
        "class constructor cannot be invoked without 'new'",
        "Class constructors cannot be invoked without 'new'",
    ),
    ("cyclic object value", "Converting circular structure to JSON"),
    ("Generator should not be executing", "Generator is already running"),
    ("invalid array length", "Invalid array length"),
    ("invalid escape character found", "URI malformed"),
    ("no promise in Promise.any was fulfilled.", "All promises were rejected"),
    ("not a callable function", "(intermediate value) is not a function"),
    ("not a constructor", "(intermediate value) is not a constructor"),
    (
        "Object.defineProperty: expected 'this' to be an Object",
        "Object.defineProperty called on non-object",
    ),
    (
        "precision must be an integer at least 1 and no greater than 100",
        "toPrecision() argument must be between 1 and 100",
    ),
    (
        "Proxy constructor called with non-object *",
        "Cannot create proxy with a non-object as target or handler",
    ),
    (
        "radix must be an integer at least 2 and no greater than 36",
        "toString() radix argument must be between 2 and 36",
    ),
    (
        "right-hand side of 'instanceof' is not callable",
        "Right-hand side of 'instanceof' is not callable",
    ),
    (
        "right-hand side of 'instanceof' should be an object*",
        "Right-hand side of 'instanceof' is not an object",
    ),
    ("SameValue(resolution, promise) is true", "Chaining cycle detected for promise #<Promise>"),
    (
        "value with type `*` is not iterable",
        "* is not iterable (cannot read property Symbol(Symbol.iterator))",
    ),
    ("WeakMap.set: expected target argument*", "Invalid value used as weak map key"),
    ("WeakSet.add: expected target argument*", "Invalid value used in weak set"),
];

/// How far into `a.b.c` a description goes.
const MOST_LINKS: usize = 32;

pub(crate) fn install(context: &mut Context, helper: &JsObject) {
    error_places::install(context);
    add_method(context, helper, "caught", 1, |_, args, context| {
        reword(args.get_or_undefined(0), context);
        Ok(args.get_or_undefined(0).clone())
    });
}

/// Leaves alone anything but an error of Boa's. Runs no script.
pub(crate) fn reword(value: &JsValue, context: &mut Context) {
    let Some(error) = value.as_object().filter(JsObject::is::<Error>) else { return };
    let key = js_string!("message").into();
    let Some(mut property) = stored(&error, &key) else { return };
    let Some(message) = property.value().and_then(JsValue::as_string).map(|it| to_string(&it))
    else {
        return;
    };
    if let Some(better) =
        error_places::explain(context, &error, &message).or_else(|| translate(&message))
    {
        property.fill_with(
            boa_engine::property::PropertyDescriptor::builder()
                .value(JsString::from(better))
                .build(),
        );
        error.insert_property(key, property);
    }
}

fn translate(message: &str) -> Option<String> {
    WORDS.iter().find_map(|&(boa, v8)| match boa.split_once('*') {
        Some((start, end)) => {
            Some(v8.replace('*', message.strip_prefix(start)?.strip_suffix(end)?))
        }
        None => (message == boa).then(|| v8.into()),
    })
}

/// A value as V8's messages show it.
pub(crate) fn show_value(value: &JsValue) -> String {
    match value.as_object() {
        Some(_) => "#<Object>".into(),
        None => value.display().to_string(),
    }
}

/// As some of them do.
pub(crate) fn show_typed(value: &JsValue) -> String {
    match value.is_undefined() || value.is_object() {
        true => value.type_of().into(),
        false => format!("{} {}", value.type_of(), show_value(value)),
    }
}

/// Code as V8's messages show it.
pub(crate) fn describe(expression: &Expression) -> String {
    describe_links(expression, MOST_LINKS)
}

fn describe_links(expression: &Expression, links: usize) -> String {
    use Expression::*;
    let Some(links) = links.checked_sub(1) else { return "(intermediate value)".into() };
    let call = |callee| format!("{}(...)", describe_links(callee, links));
    match expression.without_parentheses() {
        Identifier(it) => it.name.to_string(),
        ThisExpression(_) => "this".into(),
        NullLiteral(_) => "null".into(),
        BooleanLiteral(it) => it.value.to_string(),
        NumericLiteral(it) => it.value.to_string(),
        StringLiteral(it) => format!("\"{}\"", it.value),
        ObjectExpression(it) => {
            format!("{{{}}}", "(intermediate value)".repeat(it.properties.len()))
        }
        ArrayExpression(it) if it.elements.len() <= MOST_LINKS => {
            let items = it.elements.iter().map(|it| {
                it.as_expression().map_or(String::new(), |it| describe_links(it, links / 2))
            });
            format!("[{}]", items.collect::<Vec<_>>().join(","))
        }
        CallExpression(it) => call(&it.callee),
        ChainExpression(chain) => match &chain.expression {
            ChainElement::CallExpression(it) => call(&it.callee),
            other => {
                other.as_member_expression().map_or(String::new(), |it| describe_member(it, links))
            }
        },
        other => other
            .as_member_expression()
            .map_or("(intermediate value)".into(), |it| describe_member(it, links)),
    }
}

fn describe_member(member: &MemberExpression, links: usize) -> String {
    let object = describe_links(member.object(), links);
    let (dot, before_bracket) = if member.optional() { ("?.", "?.") } else { (".", "") };
    match member {
        MemberExpression::StaticMemberExpression(it) => {
            format!("{object}{dot}{}", it.property.name)
        }
        MemberExpression::PrivateFieldExpression(it) => {
            format!("{object}{before_bracket}[#{}]", it.field.name)
        }
        MemberExpression::ComputedMemberExpression(it) => match &it.expression {
            Expression::StringLiteral(key) => format!("{object}{dot}{}", key.value),
            key => format!("{object}{before_bracket}[{}]", describe_links(key, links / 2)),
        },
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, assert_cured_after_jobs};

    /// The case `error-messages` has more, recorded from Chromium.
    #[test]
    fn an_error_is_reworded_however_it_is_caught() {
        assert_cured(
            "const o = {}; try { o.f() } catch (e) { e.message }",
            "o.f is not a function",
        );
        assert_cured(
            "const c = 1; try { c++ } catch ({ message }) { message }",
            "Assignment to constant variable.",
        );
        let code = "var result; const p = Promise.resolve().then(() => p); p.catch(e => result = e.message)";
        assert_cured_after_jobs(code, "Chaining cycle detected for promise #<Promise>");
    }
}
