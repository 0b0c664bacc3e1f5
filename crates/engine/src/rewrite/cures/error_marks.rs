//! The edits that let [`errors`](crate::errors) place an error, and reword it as it is caught.

use oxc_ast::ast::{BindingPattern, CatchClause, Expression};
use oxc_span::{GetSpan, Span};

use crate::rewrite::Pass;
use crate::syntax::HELPER;

/// An arrow function's expression and what is thrown have the place of their first call, which would
/// hide where that call ends. In brackets they have their own.
pub(crate) fn edit_expression(pass: &mut Pass, expression: &Expression) {
    let is_bare =
        matches!(expression, Expression::Identifier(_) | Expression::ParenthesizedExpression(_));
    if !is_bare && !expression.is_literal() && !expression.is_function() {
        // While a call whose value is returned at once runs, Boa gives the place around it.
        let is_call =
            matches!(expression, Expression::CallExpression(_) | Expression::NewExpression(_));
        pass.edits.wrap(expression.span(), if is_call { "(0," } else { "(" }, ")");
    }
}

pub(crate) fn edit_catch(pass: &mut Pass, clause: &CatchClause) {
    let Some(parameter) = &clause.param else { return };
    let (pattern, body) = (parameter.pattern.span(), clause.body.span);
    if let BindingPattern::BindingIdentifier(variable) = &parameter.pattern {
        if body.source_text(pass.text).contains(variable.name.as_str()) {
            let name = pass.memory.marked.spelling(&variable.name, variable.span);
            pass.edits.open(body.start + 1, format!("void {HELPER}.caught({name});"));
        }
        return;
    }
    let error = pass.temporary(pattern.start);
    pass.edits.open(pattern.start, format!("{error}){{let "));
    pass.replace_tokens(Span::new(pattern.end, body.start), &format!("={HELPER}.caught({error});"));
    pass.edits.close(body.end, "}");
}
