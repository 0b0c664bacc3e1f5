//! Boa's errors for a value that is missing or not iterable name neither the value nor the code,
//! and nothing shows afterwards whether it was `null` or `undefined`. To have V8's words, the value
//! is checked first.
//!
//! That costs time, so it is done only in a script of the size and shape that people write. A
//! property's object is checked only outside loops, and only if the script could read the words.

use boa_engine::object::builtins::JsProxy;
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, JsArgs, JsError, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue,
    js_string,
};
use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use crate::errors::error_words::{describe, show_typed, show_value};
use crate::objects::stored;
use crate::patching::{add_method, define};
use crate::rewrite::{Pass, lazy};
use crate::syntax::questions::{in_frame, is_in_optional_chain, is_loop};
use crate::syntax::{HELPER, SCRATCH};
use crate::to_string;

const LONGEST_TEXT: usize = 64 << 10;
/// A minifier's lines are longer than this, on average.
const LONGEST_LINES: usize = 200;
/// A text this short may be one long line all the same.
const LONGEST_ONE_LINER: usize = 2 << 10;
const WAYS_TO_READ_AN_ERROR: [&str; 4] = ["catch", ".message", ".reason", "onerror"];
const ALWAYS_THERE: [&str; 8] =
    ["Array", "JSON", "Math", "Object", "Promise", "console", "document", "window"];

#[derive(Default)]
pub(crate) struct Checks {
    iterables: bool,
    objects: bool,
}

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    add_method(context, helper, "missing", 1, missing);
    add_method(context, helper, "fail", 2, |_, args, _| Err(failure(args)));
    add_method(context, helper, "iterable", 3, |_, args, _| {
        let value = args.get_or_undefined(0);
        let is_async = args.get_or_undefined(2).to_boolean();
        let lacks = |symbol: JsSymbol| surely_lacks(value, &symbol.into());
        match lacks(JsSymbol::iterator()) && (!is_async || lacks(JsSymbol::async_iterator())) {
            true => Err(failure(args)),
            false => Ok(value.clone()),
        }
    });
    add_method(context, helper, "unpack", 2, |this, args, context| {
        let value = args.get_or_undefined(0);
        if surely_lacks(value, &JsSymbol::iterator().into()) {
            return Err(failure(args));
        }
        // Boa goes on asking an iterator that is done, which only a page's own would notice.
        match value.as_object().is_some_and(|it| !it.is_array()) {
            true => lazy::call(&lazy::ITERATORS, "fuse", (this, args), context),
            false => Ok(value.clone()),
        }
    });
}

/// Takes the value, and a message in which `\0` stands for the value and `\x01` for its type too.
fn failure(args: &[JsValue]) -> JsError {
    let value = args.get_or_undefined(0);
    let message = to_string(&args.get_or_undefined(1).as_string().unwrap_or_default());
    JsNativeError::typ()
        .with_message(message.replace('\0', &show_value(value)).replace('\x01', &show_typed(value)))
        .into()
}

/// Runs no script, and so cannot be sure of a proxy.
fn surely_lacks(value: &JsValue, key: &PropertyKey) -> bool {
    let may_have = |it: JsObject| {
        it.is::<boa_engine::builtins::proxy::Proxy>() || it.borrow().properties().contains_key(key)
    };
    !value.is_string()
        && !std::iter::successors(value.as_object(), JsObject::prototype).any(may_have)
}

/// Stands in for `null` or `undefined` until its property is used, which may be after other code.
fn missing(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    // It is made now, since this call has the property's place. It keeps the value in its message.
    let class = context.intrinsics().constructors().type_error().constructor();
    let error = class.construct(
        &[JsString::from(show_value(args.get_or_undefined(0))).into()],
        None,
        context,
    )?;
    let proxy = JsProxy::builder(error)
        .get(|_, args, context| throw(args, ("read", "reading"), context))
        .set(|_, args, context| throw(args, ("set", "setting"), context));
    Ok(proxy.build(context)?.into())
}

/// Takes a trap's arguments.
fn throw(
    args: &[JsValue],
    (verb, doing): (&str, &str),
    context: &mut Context,
) -> JsResult<JsValue> {
    let (error, name) =
        (args.get_or_undefined(0).to_object(context)?, js_string!("message").into());
    let value = stored(&error, &name).and_then(|it| it.value()?.as_string()).unwrap_or_default();
    let key = args.get_or_undefined(1).to_property_key(context)?;
    let key = if let PropertyKey::Symbol(it) = key {
        to_string(&it.descriptive_string())
    } else {
        key.to_string()
    };
    let message = format!("Cannot {verb} properties of {} ({doing} '{key}')", to_string(&value));
    define(&error, name, JsString::from(message).into());
    Err(JsError::from_opaque(error.into()))
}

pub(crate) fn edit<'a>(pass: &mut Pass<'a>, node: AstKind<'a>) {
    if let AstKind::Program(_) = node {
        pass.memory.checks = checks_for(pass);
    }
    if !pass.memory.checks.iterables {
        return;
    }
    match node {
        AstKind::StaticMemberExpression(it) => {
            edit_object(pass, node, &it.object, it.property.span.start)
        }
        AstKind::ComputedMemberExpression(it) => {
            edit_object(pass, node, &it.object, it.expression.span().start)
        }
        AstKind::VariableDeclarator(it) => match (&it.id, &it.init) {
            (BindingPattern::ArrayPattern(_), Some(value)) => edit_unpacked(pass, value),
            (BindingPattern::ObjectPattern(pattern), Some(value)) => {
                edit_destructured(pass, pattern, value)
            }
            _ => {}
        },
        // Elsewhere the assignment's value would be the stand-in.
        AstKind::AssignmentExpression(it)
            if matches!(it.left, AssignmentTarget::ArrayAssignmentTarget(_))
                && matches!(pass.parent(), Some(AstKind::ExpressionStatement(_))) =>
        {
            edit_unpacked(pass, &it.right)
        }
        AstKind::SpreadElement(it)
            if matches!(pass.parent(), Some(AstKind::ArrayExpression(_))) =>
        {
            edit_iterated(pass, &it.argument, false)
        }
        _ => {}
    }
}

fn checks_for(pass: &Pass) -> Checks {
    let text = pass.text;
    let is_by_hand = text.len() <= LONGEST_ONE_LINER
        || (text.len() <= LONGEST_TEXT && text.len() <= LONGEST_LINES * text.lines().count());
    let iterables = pass.settings.is_the_pages && is_by_hand;
    Checks {
        iterables,
        objects: iterables && WAYS_TO_READ_AN_ERROR.iter().any(|it| text.contains(it)),
    }
}

pub(super) fn is_written_by_hand(pass: &Pass) -> bool {
    pass.memory.checks.iterables
}

fn may_be_missing(pass: &Pass, value: &Expression) -> bool {
    use Expression::*;
    let may_be = match value.without_parentheses() {
        Identifier(it) => !ALWAYS_THERE.contains(&it.name.as_str()),
        NullLiteral(_) => true,
        ArrayExpression(_) | ObjectExpression(_) | NewExpression(_) | TemplateLiteral(_) => false,
        ArrowFunctionExpression(_) | ClassExpression(_) | FunctionExpression(_) => false,
        ImportMeta(_) | Super(_) => false,
        other => !other.is_literal(),
    };
    let nearest =
        || in_frame(&pass.ancestors).find(|it| is_loop(it) || it.as_try_statement().is_some());
    may_be
        && pass.memory.checks.objects
        && pass.can_wrap()
        && !nearest().is_some_and(|it| is_loop(&it))
}

/// Has the helper's function called with a value that is `null` or `undefined`.
fn check_presence(pass: &mut Pass, value: &Expression, (function, more): (&str, &str), place: u32) {
    let is_this = matches!(value, Expression::ThisExpression(_));
    let (before, after, again) =
        if is_this { ("(".into(), "", "this") } else { (format!("(({SCRATCH}="), ")", SCRATCH) };
    pass.prefix(value.span(), &before);
    let check =
        pass.edits.close(value.span().end, format!("{after}??{HELPER}.{function}({again}{more}))"));
    pass.edits.set_origin(check, place);
}

fn edit_object(pass: &mut Pass, member: AstKind, object: &Expression, key: u32) {
    let is_deleted =
        matches!(pass.parent(), Some(AstKind::UnaryExpression(it)) if it.operator.is_delete());
    if !is_deleted
        && may_be_missing(pass, object)
        && !is_in_optional_chain(&pass.ancestors, member.span())
    {
        check_presence(pass, object, ("missing", ""), key);
    }
}

fn edit_destructured(pass: &mut Pass, pattern: &ObjectPattern, value: &Expression) {
    let Some(name) = pattern.properties.first().and_then(|it| it.key.static_name()) else { return };
    if may_be_missing(pass, value) {
        let message =
            format!("Cannot destructure property '{name}' of '{}' as it is \0.", describe(value));
        check_presence(
            pass,
            value,
            ("fail", &format!(",{}", literal(&message))),
            pattern.span.start,
        );
    }
}

fn literal(text: &str) -> String {
    format!("\"{}\"", text.escape_default())
}

fn not_iterable(value: &Expression, kind: &str) -> String {
    match value.without_parentheses() {
        Expression::CallExpression(call) => {
            format!(
                "{} is not a function or its return value is not {kind}",
                describe(&call.callee)
            )
        }
        _ => format!("{} is not {kind}", describe(value)),
    }
}

fn edit_unpacked(pass: &mut Pass, value: &Expression) {
    if !matches!(value, Expression::ArrayExpression(_)) {
        let message = match value.is_identifier_reference() {
            true => not_iterable(value, "iterable"),
            false => "\x01 is not iterable (cannot read property Symbol(Symbol.iterator))".into(),
        };
        pass.pass_to_helper(value.span(), "unpack", &format!(",{}", literal(&message)));
    }
}

/// Is also shown what `for…of` goes over.
pub(super) fn edit_iterated(pass: &mut Pass, value: &Expression, is_async: bool) {
    if pass.memory.checks.iterables && !matches!(value, Expression::ArrayExpression(_)) {
        let message = not_iterable(value, if is_async { "async iterable" } else { "iterable" });
        pass.pass_to_helper(
            value.span(),
            "iterable",
            &format!(",{},{is_async}", literal(&message)),
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    /// The case `error-messages` has more, recorded from Chromium.
    #[test]
    fn the_value_is_named() {
        for (code, message) in [
            ("o.none.x", "Cannot read properties of null (reading 'x')"),
            ("o.nothing[1 + 1] = 0", "Cannot set properties of undefined (setting '2')"),
            ("const { a } = o.none", "Cannot destructure property 'a' of 'o.none' as it is null."),
            ("for (const a of o);", "o is not iterable"),
        ] {
            assert_cured(
                &format!("const o = {{ none: null }}; try {{ {code} }} catch (e) {{ e.message }}"),
                message,
            );
        }
    }

    #[test]
    fn the_value_to_assign_is_still_evaluated_first() {
        assert_eq!(evaluate_cured("let o, n = 0; try { o.x = n++ } catch {} n"), "1");
    }

    #[test]
    fn an_iterator_that_is_done_is_not_asked_again() {
        assert_cured(
            "let n = 0; const [a, b, ...c] = { [Symbol.iterator]: () => ({ next: () => ({ done: ++n }) }) }; n",
            "1",
        );
    }
}
