//! Boa keeps a call's open iterators on one stack, and several things put it out of step: an error
//! from within `for…in`, an error from the iterator of an array pattern, and the end of a generator
//! at a `yield`. A loop around them then goes on with the wrong iterator, or leaves its own open.
//!
//! Such a loop is rewritten to do without that stack. Its `switch` skips the head on the way in,
//! so that the head can stay in front of the iterable:
//!
//! ```text
//!  for (HEAD of ITERABLE) BODY
//!  for (; !it || it.take(it.next()); ) switch (+!it) {
//!    case 0: HEAD = it.value; case 1: if (!it) { it = iterate(ITERABLE); continue } BODY }
//! ```

use boa_engine::{Context, JsObject};
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, ForInStatement, ForOfStatement, ForStatementLeft, Statement};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::jumps::{Exit, Kind};
use super::{jumps, using, value_checks};
use crate::rewrite::{Pass, lazy};
use crate::syntax::HELPER;
use crate::syntax::questions::SameCall;

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    lazy::add_methods(context, helper, &lazy::ITERATORS, &[("iterate", 2), ("iterateKeys", 1)]);
}

struct Loop<'a, 'b> {
    span: Span,
    left: &'b ForStatementLeft<'a>,
    right: &'b Expression<'a>,
    body: &'b Statement<'a>,
}

/// What a loop holds that bears on the stack.
#[derive(Default)]
struct Contents {
    array_pattern: bool,
    for_in: bool,
    yields: bool,
    /// Whether the call can go on after an error.
    catches: bool,
}

impl Loop<'_, '_> {
    fn contents(&self) -> Contents {
        let mut found = Contents::default();
        let look = |node| match node {
            AstKind::ArrayPattern(_) | AstKind::ArrayAssignmentTarget(_) => {
                found.array_pattern = true
            }
            AstKind::ForInStatement(_) => found.for_in = true,
            AstKind::YieldExpression(_) => found.yields = true,
            AstKind::TryStatement(_) => found.catches = true,
            // These get a `try` from us.
            AstKind::ForOfStatement(it) => found.catches |= it.r#await,
            AstKind::VariableDeclaration(it) => found.catches |= it.kind.is_using(),
            _ => {}
        };
        let mut search = SameCall { look };
        search.visit_for_statement_left(self.left);
        search.visit_statement(self.body);
        found
    }
}

pub(crate) fn edit_for_of(pass: &mut Pass, statement: &ForOfStatement) {
    let ForOfStatement { span, left, right, body, r#await: is_async, .. } = statement;
    let the_loop = Loop { span: *span, left, right, body };
    let Contents { array_pattern, for_in, yields, catches } = the_loop.contents();
    let resource = using::in_loop_head(left);
    value_checks::edit_iterated(pass, right, *is_async);
    if !(yields || for_in || resource.is_some() || (array_pattern && (catches || *is_async))) {
        return leave_to_boa(pass, *span);
    }
    rewrite(pass, &the_loop, ("iterate", &format!(",{is_async}")), *is_async);
    resource.into_iter().for_each(|it| using::edit_loop_body(pass, it, body.span()));
}

pub(crate) fn edit_for_in(pass: &mut Pass, statement: &ForInStatement) {
    let ForInStatement { span, left, right, body, .. } = statement;
    let the_loop = Loop { span: *span, left, right, body };
    let Contents { array_pattern, for_in, yields, catches } = the_loop.contents();
    let has_initializer =
        matches!(left, ForStatementLeft::VariableDeclaration(it) if it.has_init());
    if catches && (array_pattern || for_in || yields) && !has_initializer {
        rewrite(pass, &the_loop, ("iterateKeys", ""), false);
    } else {
        leave_to_boa(pass, *span);
    }
}

fn leave_to_boa(pass: &mut Pass, statement: Span) {
    let (level, whole) = jumps::with_labels(pass, statement);
    pass.at(level, |pass| Exit::around(pass, whole)).hold_loop(pass, statement, Kind::Loop);
}

/// In `for (const a of a.b)`, Boa sees that `a` is not initialised only if a closure uses it.
fn captures_for_dead_zone(pass: &Pass, the_loop: &Loop) -> String {
    let ForStatementLeft::VariableDeclaration(declaration) = the_loop.left else {
        return String::new();
    };
    let right = the_loop.right.span().source_text(pass.text);
    let words = || right.split(|it: char| !it.is_alphanumeric() && !"$_".contains(it));
    let variables = declaration.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
    let used = variables.filter(|it| words().any(|word| word == it.name.as_str()));
    used.map(|it| format!("0&&(()=>{}),", pass.memory.marked.spelling(&it.name, it.span))).collect()
}

/// `open` is the helper's function that makes the iterator, and its further arguments.
fn rewrite(pass: &mut Pass, the_loop: &Loop, open: (&str, &str), is_async: bool) {
    let it = pass.temporary(the_loop.span.start) + "i";
    let wait = if is_async { "await " } else { "" };
    let close = format!("if({it}?.beginClosing()){it}.finishClosing({wait}{it}.result)");
    let (level, whole) = jumps::with_labels(pass, the_loop.span);
    let exit = pass.at(level, |pass| {
        let exit = Exit::around(pass, whole);
        let on_error = format!("catch({it}e){{try{{{close}}}catch{{}}throw {it}e}}");
        let after = format!("}}{on_error}}}finally{{{close}}}}}");
        pass.edits.wrap(whole, format!("{{let {it};try{{try{{"), after);
        exit
    });
    exit.hold_loop(pass, the_loop.span, Kind::RewrittenLoop);

    let [left, right, body] = [the_loop.left.span(), the_loop.right.span(), the_loop.body.span()];
    let is_declaration = matches!(the_loop.left, ForStatementLeft::VariableDeclaration(_));
    let (before_left, after_left) = if is_declaration { ("", "") } else { ("(", ")") };
    let step = format!("for(;!{it}||{it}.take({wait}{it}.next());)");
    let (function, arguments) = open;
    let captures = captures_for_dead_zone(pass, the_loop);
    pass.replace_tokens(
        Span::new(the_loop.span.start, left.start),
        &format!("{step}switch(+!{it}){{case 0:{before_left}"),
    );
    pass.replace_tokens(
        Span::new(left.end, right.start),
        &format!("={it}.value{after_left};case 1:if(!{it}){{{it}={HELPER}.{function}(({captures}"),
    );
    pass.replace_tokens(Span::new(right.end, body.start), &format!("){arguments});continue}}"));
    pass.edits.close(body.end, "}");
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, assert_cured_after_jobs, evaluate_cured};

    const INNER: &str =
        "var result = ''; function* inner() { try { yield 1 } finally { result += 'closed ' } }";

    #[test]
    fn a_rewritten_loop_keeps_its_variable_from_its_own_head() {
        for word in ["in", "of"] {
            let code = format!(
                "var a = 'a'; try {{ (() => {{ for (let a {word} a) try {{ for (let b in 0); }} catch {{}} }})() }} catch (e) {{ e.name }}"
            );
            assert_eq!(evaluate_cured(&code), "ReferenceError");
        }
    }

    #[test]
    fn ending_a_generator_closes_its_loops() {
        let code = "function* outer() { a: for (const x of inner()) for (const y of inner()) { if (!x) continue a; yield y } }
            const it = outer(); it.next(); const last = it.return(7).value; result + last";
        assert_cured(&format!("{INNER} {code}"), "closed closed 7");
        let code = "async function* outer() { for await (const x of inner()) yield x }
            (async () => { for await (const x of outer()) break; result += 'after' })()";
        assert_cured_after_jobs(&format!("{INNER} {code}"), "closed after");
    }

    #[test]
    fn a_loop_keeps_its_iterator_after_an_error() {
        for head in ["const x of 'ab'", "x in { a: 1, b: 2 }", "{ 0: x } of 'ab'"] {
            for failure in
                ["for (const k in { p: 1, q: 2 }) throw k", "[{}] = (function* () { throw 1 })()"]
            {
                let code = format!(
                    "var x, seen = []; for ({head}) {{ try {{ {failure} }} catch {{}} if (seen.push(x) > 3) break }} seen"
                );
                assert_cured(&code, "a,b");
            }
        }
    }

    #[test]
    fn an_error_from_for_in_closes_the_loop_around_it() {
        let code = "try { for (const x of inner()) for (const k in [1]) throw k } catch {} result";
        assert_cured(&format!("{INNER} {code}"), "closed ");
    }
}
