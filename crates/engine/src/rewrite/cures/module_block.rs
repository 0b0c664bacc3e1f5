//! A `using` at a module's top level needs the module's code within a `try`, where no `import` or
//! `export` may stand. So those are written again in front of it.
//!
//! What is exported goes through a second variable, which is set when the code has run. A `let`
//! can change after that, and so becomes a `var`, which the block does not hide.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use crate::rewrite::Pass;

/// Has `wrap` put the module's code in a block.
pub(super) fn enclose(pass: &mut Pass, program: &Program, wrap: impl FnOnce(&mut Pass, Span)) {
    let is_request = |statement: &&Statement| {
        use Statement::*;
        matches!(
            statement,
            ImportDeclaration(_) | ExportAllDeclaration(_) | ExportFromDeclaration(_)
        )
    };
    let code = &program.body[program.body.iter().take_while(is_request).count()..];
    if let Some(late) = code.iter().find(is_request) {
        let message =
            "jsloop needs the imports first in a module that has `using` at its top level";
        pass.refuse(late.span().start, message);
    }
    let block = Span::new(code[0].span().start, code[code.len() - 1].span().end);
    let in_front = pass.edits.open(block.start, "");
    wrap(pass, block);
    let at_end = pass.edits.close(block.end, "");

    let exports: Vec<_> = code.iter().flat_map(|it| take_exports(pass, it)).collect();
    let variables: Vec<_> = code.iter().filter_map(variable_declaration).collect();
    let (mut before, mut after) = (String::new(), String::new());
    for (number, (local, exported)) in exports.iter().enumerate() {
        let declares = |it: &&&VariableDeclaration| bound_names(it).any(|name| name == local);
        let changeable = variables.iter().find(declares).filter(|it| {
            matches!(it.kind, VariableDeclarationKind::Let | VariableDeclarationKind::Var)
        });
        if let Some(declaration) = changeable {
            if pass.is_first("var", declaration.span.start) {
                pass.edits.replace(Span::sized(declaration.span.start, 3), "var");
            }
            before += &format!(";export{{{local} as {exported}}};");
        } else {
            let copy = format!("{}x{number}", pass.temporary(block.start));
            before += &format!(";let {copy};export{{{copy} as {exported}}};");
            after += &format!(";{copy}={local}");
        }
    }
    pass.edits.set_text(in_front, before);
    pass.edits.set_text(at_end, after);
}

fn variable_declaration<'a, 'b>(
    statement: &'b Statement<'a>,
) -> Option<&'b VariableDeclaration<'a>> {
    let declaration = match statement {
        Statement::ExportDeclaration(it) => &it.declaration,
        other => other.as_declaration()?,
    };
    match declaration {
        Declaration::VariableDeclaration(it) => Some(it),
        _ => None,
    }
}

fn bound_names<'a>(declaration: &VariableDeclaration<'a>) -> impl Iterator<Item = &'a str> {
    let names = declaration.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
    names.map(|it| it.name.as_str())
}

/// Removes a statement's `export`. Returns each local name with the name that it was exported as.
fn take_exports(pass: &mut Pass, statement: &Statement) -> Vec<(String, String)> {
    let keywords_before = |rest: Span| Span::new(statement.span().start, rest.start);
    match statement {
        Statement::ExportDeclaration(it) => {
            pass.replace_tokens(keywords_before(it.declaration.span()), "");
            let names: Vec<_> = match variable_declaration(statement) {
                Some(variables) => bound_names(variables).collect(),
                None => it.declaration.id().map(|id| id.name.as_str()).into_iter().collect(),
            };
            names.into_iter().map(|name| (name.into(), name.into())).collect()
        }
        Statement::ExportNamedDeclaration(it) => {
            pass.replace_tokens(it.span, ";");
            let text = |name: &ModuleExportName| name.span().source_text(pass.text).to_owned();
            it.specifiers.iter().map(|it| (text(&it.local), text(&it.exported))).collect()
        }
        Statement::ExportDefaultDeclaration(it) => {
            let value = it.declaration.span();
            let own_name = match &it.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(it) => it.id.as_ref(),
                ExportDefaultDeclarationKind::ClassDeclaration(it) => it.id.as_ref(),
                _ => None,
            };
            let local = own_name.map_or(pass.temporary(value.start), |id| id.name.to_string());
            if own_name.is_some() {
                pass.replace_tokens(keywords_before(value), "");
            } else {
                pass.replace_tokens(keywords_before(value), &format!("const {local}={{default:"));
                pass.edits.close(value.end, "}.default;");
            }
            vec![(local, "default".into())]
        }
        _ => Vec::new(),
    }
}
