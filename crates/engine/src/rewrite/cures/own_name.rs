//! A function expression's own name is a constant. Boa makes no variable for it if only an `eval`
//! uses it, and ignores a write to it unless the function says `'use strict'` itself. The name gets a
//! mention, or in strict code becomes a real `const`.

use oxc_ast::AstKind;

use crate::rewrite::Pass;
use crate::syntax::questions::is_strict;

/// Is shown each variable that is written to, and each direct `eval`, which may use any.
pub(crate) fn edit(pass: &mut Pass, written: Option<&str>) {
    for level in 0..pass.ancestors.len() {
        let AstKind::Function(function) = pass.ancestors[level] else { continue };
        let Some(id) = function.id.as_ref().filter(|_| function.is_expression()) else { continue };
        if written.is_some_and(|it| it != id.name) {
            continue;
        }
        let name = pass.memory.marked.spelling(&id.name, id.span);
        let around = if written.is_some() { &pass.ancestors } else { &pass.ancestors[..level] };
        let must_throw = is_strict(around) && name == id.name.as_str();
        if !pass.is_first(if must_throw { "own constant" } else { "own name" }, id.span.start) {
            continue;
        }
        if must_throw {
            pass.at(level, |pass| {
                pass.prefix(function.span, &format!("((()=>{{const {name}="));
                pass.edits.close(function.span.end, format!(";return {name}}})())"));
                pass.edits.replace(id.span, "");
            });
        } else {
            pass.mention_in_function(level, &format!("()=>{name}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn it_is_a_constant_that_eval_can_see() {
        assert_cured("(function f() { return typeof eval('f') })()", "function");
        let code = "const g = (() => { 'use strict'; return function f(a = 1) { f = a } })(); try { g() } catch (e) { [e.name, g.name, g] }";
        assert_cured(code, "TypeError,f,function f(a = 1) { f = a }");
        let code = "(function f() { { let f; f = 1 } try { (() => { 'use strict'; f++ })() } catch (e) { return e.name } })()";
        assert_cured(code, "TypeError");
    }
}
