//! Which rules are shown each kind of node. Where two wrap the same code, the first is the outer.

use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, IdentifierReference, SimpleAssignmentTarget};

use super::cures::*;
use super::{Pass, calls, instruments};

/// What the rules remember from one node to the next.
#[derive(Default)]
pub(crate) struct Memory<'a> {
    pub(crate) barriers: jumps::Barriers,
    pub(crate) checks: value_checks::Checks,
    pub(crate) conversions: arithmetic::Conversions,
    pub(crate) frames: catchable_recursion::Frames,
    pub(crate) imports: live_import::Imports<'a>,
    pub(crate) marked: contextual_keywords::Marked<'a>,
    pub(crate) uncached: stale_caches::Names<'a>,
    pub(crate) withs: with_scope::Withs,
    pub(crate) writes: dead_zone::Writes<'a>,
}

impl Memory<'_> {
    /// A name may be used above the place that showed it to be at risk.
    pub(super) fn for_second_walk(self) -> Option<Self> {
        (!self.uncached.is_empty()).then(|| Self { uncached: self.uncached, ..Self::default() })
    }
}

pub(super) fn enter<'a>(pass: &mut Pass<'a>, node: AstKind<'a>) {
    use AstKind::*;
    calls::edit_outside(pass, node);
    catchable_recursion::enter(pass, node);
    contextual_keywords::edit(pass, node);
    using::edit(pass, node);
    value_checks::edit(pass, node);
    match node {
        ArrayExpression(it) => spread_copy::edit(pass, it),
        ArrowFunctionExpression(it) => {
            if it.r#async {
                lost_recursion::edit(pass, &it.params, it.get_function_body());
            }
            it.body
                .as_expression()
                .into_iter()
                .for_each(|body| error_marks::edit_expression(pass, body));
        }
        AssignmentExpression(it) => {
            logical_assignment::edit(pass, it);
            arithmetic::edit_assignment(pass, it);
            stale_caches::note_assignment(pass, it);
        }
        AssignmentTargetPropertyIdentifier(it) => write_variable(pass, &it.binding),
        AwaitExpression(it) => instruments::edit_await(pass, it),
        BinaryExpression(it) => {
            arithmetic::edit_binary(pass, it);
            live_import::edit(pass, it);
        }
        BlockStatement(it) => block_functions::edit(pass, it.span, it.body.iter()),
        BreakStatement(_) | ContinueStatement(_) => jumps::edit(pass, node),
        CallExpression(it) => {
            catchable_recursion::edit_call(pass, it);
            if it.callee.is_specific_id("eval") {
                direct_eval(pass, it);
            }
            stale_caches::note_call(pass, it);
            super_call::edit(pass, it);
        }
        CatchClause(it) => error_marks::edit_catch(pass, it),
        ClassBody(it) => class_fields::edit(pass, it),
        DoWhileStatement(it) => {
            line_breaks::edit_body(pass, &it.body);
            instruments::edit_loop(pass, node);
        }
        ForStatement(_) | WhileStatement(_) => instruments::edit_loop(pass, node),
        IfStatement(it) if it.alternate.is_some() => line_breaks::edit_body(pass, &it.consequent),
        ForInStatement(it) => {
            iterator_loops::edit_for_in(pass, it);
            proxy_keys::edit(pass, it);
        }
        FormalParameters(it) => parameter_var::edit_parameters(pass, it),
        ForOfStatement(it) => iterator_loops::edit_for_of(pass, it),
        Function(it) if it.r#async => lost_recursion::edit(pass, &it.params, it.body.as_deref()),
        FunctionBody(it) => {
            promise_guards::edit(pass, it);
            parameter_var::edit(pass, it);
        }
        ImportExpression(it) => late_code::edit_import(pass, it),
        MethodDefinition(it) => method_keys::edit(pass, it),
        NewExpression(it) => catchable_recursion::edit_new(pass, it),
        ObjectAssignmentTarget(it) => {
            rest_pattern::edit_target(pass, it);
            rest_target::edit(pass, it);
        }
        ObjectPattern(it) => rest_pattern::edit_binding(pass, it),
        ObjectProperty(it) => stale_caches::note_property(pass, it),
        Program(it) => {
            arithmetic::note_conversions(pass);
            end_of_text::edit(pass, it);
            live_import::note_imports(pass, it);
        }
        ReturnStatement(it) => {
            jumps::edit(pass, node);
            constructor_result::edit(pass, it);
        }
        StaticMemberExpression(it) => stale_caches::edit(pass, it),
        Super(it) => field_super::edit(pass, it.span),
        SwitchStatement(it) => {
            block_functions::edit(pass, it.span, it.cases.iter().flat_map(|it| &it.consequent));
            dead_zone::edit_switch(pass, it);
        }
        TemplateLiteral(it) => template_order::edit(pass, it),
        ThisExpression(it) => {
            nested_arrows::edit(pass);
            nested_conversion::edit(pass, it);
        }
        ThrowStatement(it) => error_marks::edit_expression(pass, &it.argument),
        TryStatement(it) => finally::edit(pass, it),
        UnaryExpression(it) => stale_caches::edit_deletion(pass, it),
        UpdateExpression(it) => updates::edit(pass, it),
        VariableDeclaration(it) => line_breaks::edit_declaration(pass, it),
        WithStatement(it) => with_scope::enter(pass, it),
        YieldExpression(it) => delegation::edit(pass, it),
        _ => {}
    }
    calls::edit_inside(pass, node);
}

pub(super) fn leave<'a>(pass: &mut Pass<'a>, node: AstKind<'a>) {
    use AstKind::*;
    jumps::leave(pass);
    catchable_recursion::leave(pass, node);
    match node {
        VariableDeclaration(it) => dead_zone::edit_declaration(pass, it),
        WithStatement(_) => with_scope::leave(pass),
        _ => {}
    }
}

/// Is shown whatever is assigned to.
pub(super) fn write<'a>(pass: &mut Pass<'a>, target: &SimpleAssignmentTarget<'a>) {
    match target {
        SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => write_variable(pass, it),
        SimpleAssignmentTarget::StaticMemberExpression(it) => array_length::edit(pass, it),
        _ => {}
    }
}

fn direct_eval(pass: &mut Pass, call: &CallExpression) {
    late_code::edit_eval(pass, call);
    eval_in_method::edit(pass);
    eval_variables::edit(pass, call);
    field_super::edit_eval(pass, call);
    own_name::edit(pass, None);
}

fn write_variable<'a>(pass: &mut Pass<'a>, variable: &IdentifierReference<'a>) {
    left_operand::edit(pass, variable);
    dead_zone::note_write(pass, variable);
    own_name::edit(pass, Some(&variable.name));
}
