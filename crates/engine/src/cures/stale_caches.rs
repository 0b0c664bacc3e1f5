//! Boa's inline caches remember where a property was, and miss some changes. Caches cannot be
//! cleared from outside, so where a text shows that it makes such a change, it does without them.
//!
//! That covers a getter that replaces itself, and `delete X.prototype.y`, within one script.

use std::collections::HashSet;

use oxc_ast::AstKind;
use oxc_ast::ast::*;

use crate::rewrite::Pass;

#[derive(Default)]
pub(crate) struct Names<'a> {
    some: HashSet<&'a str>,
    all: bool,
    /// Names that `defineProperty` is given, each with `get` or `value` as its descriptor has.
    defined: HashSet<(&'a str, &'static str)>,
}

impl Names<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        !self.all && self.some.is_empty()
    }
}

pub(crate) fn edit(pass: &mut Pass, member: &StaticMemberExpression) {
    let Names { some, all, .. } = &pass.uncached;
    if *all || (!some.is_empty() && some.contains(member.property.name.as_str())) {
        pass.bracket(member);
    }
}

fn ends_in(expression: &Expression, name: &str) -> bool {
    matches!(expression, Expression::StaticMemberExpression(it) if it.property.name == name)
}

/// The key of the getter that the pass is in; for a descriptor's function, `get`.
fn enclosing_getter<'a>(pass: &Pass<'a>) -> Option<&'a str> {
    let level = pass.ancestors.iter().rposition(|it| matches!(it, AstKind::Function(_)))?;
    let (key, is_getter) = match pass.ancestors[level - 1] {
        AstKind::MethodDefinition(it) => (&it.key, it.kind == MethodDefinitionKind::Get),
        AstKind::ObjectProperty(it) => {
            (&it.key, it.kind == PropertyKind::Get || it.key.is_specific_id("get"))
        }
        _ => return None,
    };
    let PropertyKey::StaticIdentifier(name) = key else { return None };
    is_getter.then(|| name.name.as_str())
}

pub(crate) fn note_definition<'a>(pass: &mut Pass<'a>, call: &CallExpression<'a>) {
    if !ends_in(&call.callee, "defineProperty") {
        return;
    }
    let name = match call.arguments.get(1) {
        Some(Argument::StringLiteral(name)) => Some(name.value.as_str()),
        _ => None,
    };
    let getter = enclosing_getter(pass);
    let Names { some, defined, .. } = &mut pass.uncached;
    some.extend(getter.map(|it| name.unwrap_or(it)));
    // A getter may be any function, so a name that is defined in both ways is suspect too.
    if let (Some(name), Some(Argument::ObjectExpression(descriptor))) =
        (name, call.arguments.get(2))
    {
        let keys = || descriptor.properties.iter().filter_map(|it| Some(&it.as_property()?.key));
        let ways = ["get", "value"].map(|way| (name, way));
        defined.extend(ways.iter().filter(|way| keys().any(|it| it.is_specific_id(way.1))));
        some.extend(ways.iter().all(|it| defined.contains(it)).then_some(name));
    }
}

pub(crate) fn note_deletion<'a>(pass: &mut Pass<'a>, unary: &UnaryExpression<'a>) {
    let Some(deleted) =
        unary.argument.as_member_expression().filter(|_| unary.operator.is_delete())
    else {
        return;
    };
    // Every later property of the prototype moves up.
    pass.uncached.all |= ends_in(deleted.object(), "prototype");
    let getter = enclosing_getter(pass);
    pass.uncached.some.extend(getter);
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn a_getter_may_replace_itself() {
        for object in [
            "new class { get x() { return Object.defineProperty(this, 'x', { value: [++n] })['x'] } }",
            "(get => Object.defineProperty(a = { x: 0 }, 'x', { get }))(() => Object.defineProperty(a, 'x', { value: [++n] })['x'])",
            "{ get x() { delete this['x']; return this['x'] = [++n] } }",
            "Object.defineProperty({}, 'x', { configurable: true, get() { Object.defineProperty(this, 'x', { value: [++n] }); return [n] } })",
        ] {
            assert_cured(
                &format!(
                    "const read = o => o?.x; let n = 0, o = {object}; [read(o), read(o), read(o)]"
                ),
                "1,1,1",
            );
        }
    }

    #[test]
    fn a_method_may_be_deleted_from_a_prototype() {
        let code = "class A { a() {} b() { return 'b' } c() { return 'c' } }
            const o = new A, g = () => o.b(); g(); g(); delete A.prototype.a; g()";
        assert_cured(code, "b");
    }
}
