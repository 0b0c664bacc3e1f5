//! In an instance field's initialiser, Boa's `super` means the parent's static side. The
//! initialiser moves into a private method, where it means the prototype.

use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, CallExpression, PropertyKey};
use oxc_span::{GetSpan, Span};

use crate::rewrite::Pass;
use crate::syntax::questions::has_own_frame;

/// Is shown each direct `eval`.
pub(crate) fn edit_eval(pass: &mut Pass, call: &CallExpression) {
    let lacks_super = matches!(call.arguments.first(), Some(Argument::StringLiteral(it)) if !it.value.contains("super"));
    if !lacks_super {
        edit(pass, call.span);
    }
}

/// Is shown each `super`.
pub(crate) fn edit(pass: &mut Pass, place: Span) {
    let is_home = |node: &AstKind| match node {
        AstKind::ArrowFunctionExpression(_) => false,
        AstKind::PropertyDefinition(field) => place.start >= field.key.span().end,
        other => has_own_frame(other),
    };
    let level = pass.ancestors.iter().rposition(is_home).unwrap_or(0);
    let AstKind::PropertyDefinition(field) = pass.ancestors[level] else { return };
    let Some(value) = field.value.as_ref().filter(|_| !field.r#static) else { return };
    if !pass.is_first("field with super", field.span.start) {
        return;
    }
    // A property gives a nameless function its name, as the field would have.
    let name = match &field.key {
        PropertyKey::PrivateIdentifier(it) => format!("#{}", it.name),
        key => key.static_name().unwrap_or_default().into(),
    };
    let method = pass.temporary(field.span.start);
    let before = format!("this.#{method}();#{method}(){{return{{[{name:?}]:");
    pass.at(level, |pass| pass.edits.wrap(value.span(), before, format!("}}[{name:?}]}}")));
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_is_the_parents_prototype() {
        let code = "class A { m() { return 1 } static m() { return 2 } }
            const b = new class extends A { x = super.m()\n m = () => super.m() }; [b.x, b.m(), b.m.name]";
        crate::testing::assert_cured(code, "1,1,m");
    }
}
