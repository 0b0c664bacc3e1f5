//! Boa checks that a variable is initialised only if a closure uses it. So it misses a write to a
//! `let` above its declaration, and the use of one whose `case` was skipped. Such a variable gets a
//! closure, which never runs.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use crate::rewrite::Pass;
use crate::syntax::questions::{SameCall, frame_level};

/// Where each name was last written to, by the level of the function that did it.
#[derive(Default)]
pub(crate) struct Writes<'a>(FxHashMap<(&'a str, usize), u32>);

pub(crate) fn note_write<'a>(pass: &mut Pass<'a>, variable: &IdentifierReference<'a>) {
    let key = (variable.name.as_str(), frame_level(&pass.ancestors));
    pass.memory.writes.0.insert(key, variable.span.start);
}

/// Is shown each declaration at its end.
pub(crate) fn edit_declaration<'a>(pass: &mut Pass<'a>, declaration: &VariableDeclaration<'a>) {
    use AstKind::*;
    let Some(scope @ (BlockStatement(_) | FunctionBody(_) | StaticBlock(_) | SwitchCase(_))) =
        pass.parent()
    else {
        return;
    };
    if declaration.kind != VariableDeclarationKind::Let {
        return;
    }
    let level = frame_level(&pass.ancestors);
    for name in declaration.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()) {
        let write = pass.memory.writes.0.get(&(name.name.as_str(), level));
        if write.is_some_and(|&offset| offset >= scope.span().start) {
            capture(pass, name, declaration.span);
        }
    }
}

fn capture(pass: &mut Pass, variable: &BindingIdentifier, declaration: Span) {
    let name = pass.memory.marked.spelling(&variable.name, variable.span);
    pass.edits.close(declaration.end, format!(";0&&(()=>{name});"));
}

pub(crate) fn edit_switch<'a>(pass: &mut Pass<'a>, switch: &SwitchStatement<'a>) {
    let declares = |it: &Statement| match it {
        Statement::VariableDeclaration(it) => !it.kind.is_var(),
        other => matches!(other, Statement::ClassDeclaration(_)),
    };

    if !switch.cases.iter().flat_map(|case| &case.consequent).any(declares) {
        return;
    }
    let mut last_uses = FxHashMap::default();
    let look = |node: AstKind<'a>| {
        last_uses.extend(node.as_identifier_reference().map(|it| (it.name.as_str(), it.span.start)))
    };
    SameCall { look }.visit_switch_cases(&switch.cases);

    for case in &switch.cases {
        let is_used_later = |it: &BindingIdentifier| {
            last_uses.get(it.name.as_str()).is_some_and(|&at| at >= case.span.end)
        };
        for statement in case.consequent.iter().filter(|it| declares(it)) {
            match statement {
                Statement::ClassDeclaration(class) => class
                    .id
                    .iter()
                    .filter(|it| is_used_later(it))
                    .for_each(|it| capture(pass, it, class.span)),
                Statement::VariableDeclaration(it) => edit_in_case(pass, it, is_used_later),
                _ => {}
            }
        }
    }
}

fn edit_in_case(
    pass: &mut Pass,
    declaration: &VariableDeclaration,
    is_used_later: impl Fn(&BindingIdentifier) -> bool,
) {
    for variable in &declaration.declarations {
        for name in variable.id.get_binding_identifiers().into_iter().filter(|it| is_used_later(it))
        {
            capture(pass, name, declaration.span);
            // Boa reads a constant from an unchecked copy, unless a pattern declared it.
            if let Some(value) = &variable.init
                && variable.id.is_binding_identifier()
                && declaration.kind.is_const()
            {
                pass.edits.wrap(name.span, format!("{{{}:", name.name), "}");
                pass.edits.wrap(value.span(), format!("{{{}:", name.name), "}");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_variable_cannot_be_used_before_it_is_initialised() {
        for body in [
            "x = 1; let x",
            "let x = [x] = [1]",
            "switch (1) { case 0: let x; case 1: x }",
            "switch (1) { case 0: const x = 1\n default: return x }",
            "switch (1) { case 0: class x {} case 1: typeof x }",
        ] {
            let code =
                format!("try {{ (() => {{ {body} }})(); 'no error' }} catch (e) {{ e.name }}");
            crate::testing::assert_cured(&code, "ReferenceError");
        }
    }
}
