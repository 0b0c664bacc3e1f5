//! A `var` in a sloppy `eval` is added to the scope of every call of the function, but Boa makes room
//! for it only in the present call. It panics if a closure from an earlier call looks for that name.
//! Nothing outside Boa can make the room, so such an `eval` throws before it does the harm.

use boa_engine::{Context, JsArgs, JsNativeError, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, GcRefCell, Trace};
use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Program};
use oxc_ast_visit::Visit;
use oxc_semantic::SemanticBuilder;
use oxc_span::GetSpan;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::patching::add_method;
use crate::rewrite::Pass;
use crate::state::{keep_in_realm, realm_slot};
use crate::syntax::questions::{frame_level, is_strict, parameters_of};
use crate::syntax::{Goal, with_tree};
use crate::to_string;

/// By a name for each function.
type Functions = GcRefCell<FxHashMap<String, History>>;

#[derive(Trace, Finalize)]
struct History {
    /// Stands for the first call that used `eval`.
    first_call: JsValue,
    declared: FxHashSet<String>,
}

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    keep_in_realm(context, Functions::default());
    add_method(context, helper, "declaring", 5, check);
}

/// The names that a function declares itself, and those that its closures use.
#[derive(Default)]
struct Names<'a> {
    own: FxHashSet<&'a str>,
    used_within: FxHashSet<&'a str>,
    depth: usize,
}

impl<'a> Visit<'a> for Names<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.depth += usize::from(parameters_of(node).is_some());
        match node {
            AstKind::BindingIdentifier(it) if self.depth == 0 => {
                _ = self.own.insert(it.name.as_str())
            }
            AstKind::IdentifierReference(it) if self.depth > 0 => {
                _ = self.used_within.insert(it.name.as_str())
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        self.depth -= usize::from(parameters_of(node).is_some());
    }
}

pub(crate) fn edit(pass: &mut Pass, call: &CallExpression) {
    let code = call.arguments.first().and_then(|it| it.as_expression());
    // A literal declares the same names in every call.
    let Some(code) = code.filter(|it| !it.is_literal()) else {
        return;
    };
    let level = frame_level(&pass.ancestors);
    let function = parameters_of(pass.ancestors[level]).zip(pass.ancestors.get(level + 1));
    let Some((parameters, &AstKind::FunctionBody(body))) =
        function.filter(|_| !is_strict(&pass.ancestors))
    else {
        return;
    };
    let mut names = Names::default();
    names.visit_formal_parameters(parameters);
    names.visit_function_body(body);
    if names.used_within.is_empty() {
        return;
    }
    let this_call = pass.temporary(body.span.start) + "c";
    if pass.is_first("call of eval", body.span.start) {
        pass.at(level, |pass| pass.edits.close(body.span.end - 1, format!(";var {this_call};")));
    }
    let [own, used] = [names.own, names.used_within].map(|it| Vec::from_iter(it).join(" "));
    let more = format!(",'{this_call}',{this_call}||({this_call}={{}}),'{own}','{used}'");
    pass.pass_to_helper(code.span(), "declaring", &more);
}

fn variables(program: &Program) -> Vec<String> {
    let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
    let symbols = scoping.iter_bindings_in(scoping.root_scope_id());
    let is_variable = |&it: &_| {
        scoping.symbol_flags(it).is_function_scoped_declaration()
            || scoping.symbol_flags(it).is_function()
    };
    let is_sloppy = !program.has_use_strict_directive();
    symbols
        .filter(|it| is_sloppy && is_variable(it))
        .map(|it| scoping.symbol_name(it).into())
        .collect()
}

/// Takes the code, and then what [`edit`] adds.
fn check(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [code, function, own, used] = [0, 1, 3, 4]
        .map(|it| to_string(&args.get_or_undefined(it).as_string().unwrap_or_default()));
    let (functions, call) = (realm_slot::<Functions>(context), args.get_or_undefined(2));
    let mut functions = functions.borrow_mut();
    let history = functions
        .entry(function)
        .or_insert_with(|| History { first_call: call.clone(), declared: FxHashSet::default() });
    let has = |names: &str, name: &str| names.split(' ').any(|it| it == name);
    for name in with_tree(&code, Goal::Script, variables).unwrap_or_default() {
        let is_new = !has(&own, &name) && !history.declared.contains(&name);
        if is_new && history.first_call != *call && (has(&used, &name) || has(&used, "eval")) {
            let message = format!(
                "jsloop cannot let `eval` declare {name} here, as the closures of an earlier call use that name"
            );
            return Err(JsNativeError::eval().with_message(message).into());
        }
        history.declared.insert(name);
    }
    Ok(args.get_or_undefined(0).clone())
}

#[cfg(test)]
mod tests {
    use crate::testing::evaluate_cured;

    const MAKE: &str = "var b = 1; function make(code) { eval(code); return () => b }";

    #[test]
    fn a_variable_that_an_earlier_closure_would_miss_is_refused() {
        let refusal =
            evaluate_cured(&format!("{MAKE} const first = make(''); make('var b = 2'); first()"));
        assert!(
            refusal.starts_with("threw EvalError: jsloop cannot let `eval` declare b"),
            "{refusal}"
        );
    }

    #[test]
    fn any_other_is_declared() {
        assert_eq!(
            evaluate_cured(&format!("{MAKE} [make('var b = 2')(), make('var b = 3, c')()]")),
            "2,3"
        );
    }
}
