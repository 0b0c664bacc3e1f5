//! The names that a script declares at its top level.

use oxc_ast::ast::{BindingIdentifier, Program, Statement};

/// Of a name at a script's top level.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) name: String,
    pub(crate) offset: usize,
    pub(crate) is_lexical: bool,
}

impl Declaration {
    pub(crate) fn lexical_name(&self) -> Option<&str> {
        self.is_lexical.then_some(&self.name)
    }
}

pub(crate) fn declarations(program: &Program) -> Vec<Declaration> {
    let mut found = Vec::new();
    for statement in &program.body {
        let (names, is_lexical): (Vec<&BindingIdentifier>, _) = match statement {
            Statement::VariableDeclaration(it) => (
                it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect(),
                !it.kind.is_var(),
            ),
            Statement::ClassDeclaration(it) => (it.id.iter().collect(), true),
            Statement::FunctionDeclaration(it) => (it.id.iter().collect(), false),
            _ => continue,
        };
        found.extend(names.into_iter().map(|it| Declaration {
            name: it.name.to_string(),
            offset: it.span.start as usize,
            is_lexical,
        }));
    }
    found
}
