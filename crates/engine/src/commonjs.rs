//! What Node reads from a file's text before running it.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;

use crate::syntax::{Dialect, Goal, with_tree};

/// What an ES module may import by name from a CommonJS one.
#[derive(Default)]
pub struct CommonJsExports {
    pub names: Vec<String>,
    /// What is required and passed on whole.
    pub reexports: Vec<String>,
}

pub fn commonjs_exports(url: &str, text: &str) -> CommonJsExports {
    let transformed = Dialect::of(url).and_then(|it| it.transform(text, Goal::Script).ok());
    let text = transformed.as_ref().map_or(text, |it| &it.0);
    let read = |program: &Program| {
        let mut exports = CommonJsExports::default();
        exports.visit_program(program);
        exports
    };
    with_tree(&format!("function f() {{{text}\n}}"), Goal::Script, read).unwrap_or_default()
}

/// Whether the text is sound as a module, and not as a function's body.
pub fn has_module_syntax(url: &str, text: &str) -> bool {
    let Some(dialect) = Dialect::of(url) else { return is_only_a_module(text) };
    let erased = dialect.shares_only_types(text).then(|| dialect.transform(text, Goal::Script));
    erased
        .and_then(Result::ok)
        .map_or_else(|| dialect.is_module(text), |it| is_only_a_module(&it.0))
}

fn is_only_a_module(text: &str) -> bool {
    with_tree(&format!("function f() {{{text}\n}}"), Goal::Script, |it| {
        it.body.iter().any(has_module_parts)
    })
    .unwrap_or(true)
        && with_tree(text, Goal::Module, |_| ()).is_ok()
}

/// The parser lets these pass in a script, and leaves the complaint to a later check.
fn has_module_parts(statement: &Statement) -> bool {
    let Statement::FunctionDeclaration(function) = statement else { return false };
    function.body.iter().flat_map(|it| &it.statements).any(Statement::is_module_declaration)
}

fn is_exports(object: &Expression) -> bool {
    object.is_specific_id("exports") || object.is_specific_member_access("module", "exports")
}

impl CommonJsExports {
    fn note_whole(&mut self, value: &Expression) {
        match value {
            Expression::CallExpression(call) => {
                self.reexports.extend(call.common_js_require().map(|it| it.value.to_string()))
            }
            Expression::ObjectExpression(object) => {
                for member in &object.properties {
                    match member {
                        ObjectPropertyKind::ObjectProperty(it) => {
                            self.names.extend(it.key.static_name().map(Into::into))
                        }
                        ObjectPropertyKind::SpreadProperty(it) => self.note_whole(&it.argument),
                    }
                }
            }
            _ => {}
        }
    }
}

impl<'a> Visit<'a> for CommonJsExports {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::AssignmentExpression(assignment) => {
                match assignment.left.as_member_expression() {
                    Some(member) if is_exports(member.object()) => {
                        self.names.extend(member.static_property_name().map(Into::into))
                    }
                    Some(member) if member.is_specific_member_access("module", "exports") => {
                        self.note_whole(&assignment.right)
                    }
                    _ => {}
                }
            }
            AstKind::CallExpression(call)
                if call.callee.is_specific_member_access("Object", "defineProperty") =>
            {
                if let [object, Argument::StringLiteral(name), ..] = &call.arguments[..]
                    && object.as_expression().is_some_and(is_exports)
                {
                    self.names.push(name.value.to_string());
                }
            }
            _ => {}
        }
    }
}
