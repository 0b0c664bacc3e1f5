//! Boa's analysis of scopes overlooks the computed key of a class's method. A variable there may
//! be out of reach, and a function there makes it panic.
//!
//! A plain variable is mentioned in a static block too. Any other key is evaluated as that of a
//! spare static field, which is deleted as soon as it is made.

use boa_engine::{JsObject, JsSymbol};
use oxc_ast::ast::{Expression, MethodDefinition, MethodDefinitionKind};
use oxc_span::{GetSpan, Span};

use crate::Key;
use crate::patching::define;
use crate::rewrite::Pass;
use crate::syntax::questions::start_of_path;
use crate::syntax::{HELPER, SCRATCH};

pub(super) fn install(helper: &JsObject) {
    define(helper, Key("spare").into(), JsSymbol::new(None).map(Into::into).unwrap_or_default());
}

/// What goes before and after an expression, to make class elements that only evaluate it.
pub(super) fn spare_field() -> (&'static str, String) {
    (";static[(", format!(",{HELPER}.spare)];static{{{HELPER}.deleting(this,{HELPER}.spare)}}"))
}

pub(crate) fn edit(pass: &mut Pass, method: &MethodDefinition) {
    let Some(key) = method.key.as_expression().filter(|it| method.computed && !it.is_literal())
    else {
        return;
    };
    if let Expression::Identifier(variable) = start_of_path(key)
        && !matches!(variable.name.as_str(), "arguments" | "await")
    {
        let name = pass.memory.marked.spelling(&variable.name, variable.span);
        pass.edits.close(method.span.end, format!("static{{0&&{name}}}"));
        return;
    }
    let modifiers = [
        (method.r#static, "static "),
        (method.value.r#async, "async "),
        (method.value.generator, "*"),
        (method.kind == MethodDefinitionKind::Get, "get"),
        (method.kind == MethodDefinitionKind::Set, "set"),
    ];
    let modifiers: String =
        modifiers.iter().filter_map(|&(has, word)| has.then_some(word)).collect();
    let (before, after) = spare_field();
    // The brackets of an array keep a nameless function from taking the variable's name.
    pass.replace_tokens(
        Span::new(method.span.start, key.span().start),
        &format!("{before}{SCRATCH}=["),
    );
    pass.edits.close(key.span().end, format!("][0]{after}{modifiers}[{SCRATCH}"));
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn a_key_may_use_outer_variables_and_functions() {
        for key in ["k", "o.k", "`${k}`", "(() => k)()", "this.k", "arguments[0]"] {
            let code = format!(
                "(function (k) {{ const o = {{ k }}, C = (() => class {{ static async *[{key}]() {{}} }})();
                  return [Reflect.ownKeys(C).length, C.m.name] }}).call({{ k: 'm' }}, 'm')"
            );
            assert_cured(&code, "4,m");
        }
    }
}
