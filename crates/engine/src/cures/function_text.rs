//! `Function.prototype.toString` would show our edits, and Boa has no text for a class.

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::{Context, JsObject, JsResult, JsString};
use oxc_ast::AstKind;
use oxc_ast_visit::Visit;
use oxc_span::Span;

use super::dynamic_code;
use crate::patching::{method, patch};
use crate::rewrite::cures::class_fields;
use crate::{to_string, units};

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().function().prototype();
    let built_in = method(context, &prototype, "toString")?;
    patch(context, &built_in, |this, args, original, context| {
        let this = &class_fields::holder_of_code(this, context);
        let text = original.call(this, args, context)?;
        let own = this
            .as_object()
            .zip(text.as_string())
            .and_then(|(it, text)| as_written(&it, &to_string(&text), context));
        Ok(own.map_or(text, Into::into))
    })
}

fn as_written(function: &JsObject, from_boa: &str, context: &Context) -> Option<JsString> {
    let function = function.downcast_ref::<OrdinaryFunction>()?;
    let unit = units::unit(context, &function.codeblock().path().to_string());
    if !from_boa.ends_with("{ [native code] }") {
        return match unit {
            Some(unit) if unit.code.contains(from_boa) => unit.unedited(from_boa).map(Into::into),
            _ => dynamic_code::unedited(from_boa, context),
        };
    }
    let unit = unit?;
    let name = to_string(function.codeblock().name());
    let found = unit.with_tree(|program| {
        let mut classes = Classes { name: &name, found: Vec::new(), last_binding: None };
        classes.visit_program(program);
        classes.found
    })?;
    // Boa keeps only the name, so among several of one name we cannot tell which.
    Some(match found[..] {
        [only] => only.source_text(&unit.text).into(),
        _ => format!("class {name} {{ [native code] }}").into(),
    })
}

struct Classes<'a, 'b> {
    name: &'b str,
    found: Vec<Span>,
    /// The variable whose value comes next, which names a class that has no name of its own.
    last_binding: Option<&'a str>,
}

impl<'a> Visit<'a> for Classes<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let binding = self.last_binding.take();
        match node {
            AstKind::BindingIdentifier(it) => self.last_binding = Some(it.name.as_str()),
            AstKind::Class(class)
                if class.id.as_ref().map(|it| it.name.as_str()).or(binding).unwrap_or("")
                    == self.name =>
            {
                self.found.push(class.span);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    #[test]
    fn a_function_shows_no_edits() {
        let function = "function (q, x) { q.length = x + (x = 1) }";
        assert_eq!(evaluate_cured(&format!("[].length = 0; ({function})")), function);
        assert_eq!(evaluate_cured("(q => q.length)"), "q => q.length");
        for function in ["q => f(q.length)", "q => q + 1", function] {
            assert_eq!(evaluate_cured(&format!("eval('({function})')")), function);
        }
    }

    #[test]
    fn classes_and_made_functions_have_their_text() {
        assert_cured("class A { m() {} }; A", "class A { m() {} }");
        assert_cured("const B = class extends Map {}; B", "class extends Map {}");
        assert_cured("Function('a', 'b', 'return a')", "function anonymous(a,b\n) {\nreturn a\n}");
    }
}
