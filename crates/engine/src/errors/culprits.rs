//! Finds the code that an instruction of Boa's came from.
//!
//! A place alone can mislead, so we also check how far the instruction is from the next place. Where
//! that leaves any doubt, nothing is named.

use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression, IdentifierReference, MemberExpression, Program};
use oxc_ast_visit::Visit;
use oxc_semantic::{Semantic, SemanticBuilder};
use oxc_span::{GetSpan, Span};

use super::error_words::describe;
use crate::syntax::questions::is_in_optional_chain;

/// The bytes of code that follow an instruction before the place changes. A read or a write is the
/// last under its own place.
const AFTER_ACCESS: u32 = 0;
/// A call's result is left where it is, dropped, or moved to a register.
const AFTER_CALL: [u32; 3] = [0, 1, 5];
/// Reading a method has no place. Two pushes follow, and then the place of the call.
const AFTER_METHOD: u32 = 10;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Fault {
    /// Boa names some variables and not others.
    Variable(Option<String>),
    Nullish,
    NotCallable,
    NotConstructor,
    ClassCalled,
}

/// Where an instruction is, by the places around it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Whereabouts<P> {
    pub(crate) before: Option<P>,
    pub(crate) here: Option<P>,
    pub(crate) after: Option<P>,
    /// From its end to where `after` begins.
    pub(crate) bytes_left: u32,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Culprit {
    pub(crate) offset: u32,
    pub(crate) message: String,
}

pub(crate) fn find_culprit(
    program: &Program,
    fault: &Fault,
    at: Whereabouts<u32>,
) -> Option<Culprit> {
    let semantic =
        matches!(fault, Fault::Variable(_)).then(|| SemanticBuilder::new().build(program).semantic);
    let mut search = Search {
        fault,
        at,
        text: program.source_text,
        semantic: semantic.as_ref(),
        ancestors: Vec::new(),
        function: program.span,
        sure: None,
        suspects: Vec::new(),
    };
    search.visit_program(program);
    let Search { sure, mut suspects, function, .. } = search;
    suspects.retain(|it| it.0 == function);
    let mut suspects: Vec<_> = suspects.into_iter().map(|it| it.1).collect();
    if let Fault::Variable(_) = fault {
        // Of several uses with no place between them, the first is likeliest.
        let first = suspects.iter().position(|it| Some(it.offset) > at.before.max(at.here));
        let has_passed =
            |index: usize| at.after > at.here && Some(suspects[index].offset) > at.after;
        let index = first.filter(|&it| it == 0 || !has_passed(it));
        let index = index.or_else(|| first.unwrap_or(suspects.len()).checked_sub(1));
        return index.map(|it| suspects.swap_remove(it));
    }
    suspects.dedup_by(|a, b| a.message == b.message);
    sure.or_else(|| suspects.pop().filter(|it| suspects.is_empty() && !it.message.is_empty()))
}

struct Search<'a, 'b> {
    fault: &'b Fault,
    at: Whereabouts<u32>,
    text: &'a str,
    semantic: Option<&'b Semantic<'a>>,
    ancestors: Vec<AstKind<'a>>,
    /// The one that failed.
    function: Span,
    sure: Option<Culprit>,
    /// Code that has no place of its own, each with its function.
    suspects: Vec<(Span, Culprit)>,
}

fn is_function(node: &AstKind) -> bool {
    matches!(node, AstKind::Program(_) | AstKind::Function(_) | AstKind::ArrowFunctionExpression(_))
}

fn key_of(member: &MemberExpression) -> Span {
    match member {
        MemberExpression::StaticMemberExpression(it) => it.property.span,
        MemberExpression::ComputedMemberExpression(it) => it.expression.span(),
        MemberExpression::PrivateFieldExpression(it) => it.field.span,
    }
}

/// Boa places a call at its opening bracket.
fn place_of(call: &CallExpression) -> Span {
    let end = call.arguments.first().map_or(call.span.end, |it| it.span().start);
    Span::new(call.callee.span().end, end)
}

fn is_within(offset: Option<u32>, span: Span) -> bool {
    offset.is_some_and(|it| (span.start..span.end).contains(&it))
}

impl<'a> Search<'a, '_> {
    fn enclosing_function(&self) -> Span {
        self.ancestors.iter().rfind(|it| is_function(it)).map_or(Span::default(), GetSpan::span)
    }

    fn suspect(&mut self, culprit: Culprit) {
        self.suspects.push((self.enclosing_function(), culprit));
    }

    /// Whether code that has no place may be what lies between the places on either side.
    fn is_in_reach(&self, code: Span) -> bool {
        let Whereabouts { here, after, .. } = self.at;
        Some(code.end) > here && (after <= here || Some(code.start) < after)
    }

    /// Is given code that has Boa's place. At a script's top level a place lasts until the next one
    /// begins, so the bytes that are left may be those of later code.
    fn accuse(&mut self, culprit: Culprit, is_last_under_its_place: bool) {
        if is_last_under_its_place {
            self.sure = Some(culprit);
        } else if !self.ancestors.iter().any(|it| {
            it.as_function_body().is_some() || it.as_arrow_function_expression().is_some()
        }) {
            self.suspect(culprit);
        }
    }

    fn nullish(&self, member: &MemberExpression, (verb, doing): (&str, &str)) -> Culprit {
        let (object, key) = (describe(member.object()), key_of(member));
        let name = member.static_property_name().unwrap_or(key.source_text(self.text));
        let message = format!(
            "Cannot {verb} properties of {object}, which is null or undefined ({doing} '{name}')"
        );
        Culprit { offset: key.start, message }
    }

    fn look_at_read(&mut self, member: &MemberExpression) {
        // An edit may have put a bracket before a computed key.
        let key = Span::new(member.object().span().end, key_of(member).start + 1);
        if is_within(self.at.here, key) {
            self.accuse(
                self.nullish(member, ("read", "reading")),
                self.at.bytes_left == AFTER_ACCESS,
            );
        }
    }

    fn look_at_method(&mut self, call: &CallExpression) {
        let Whereabouts { after, bytes_left, .. } = self.at;
        let method = call.callee.without_parentheses().as_member_expression();
        let arguments = Span::new(call.callee.span().end, call.span.end);
        if bytes_left == AFTER_METHOD && is_within(after, arguments) {
            // An inner call is visited later, and has the last word.
            let end_of_first = call.arguments.first().map_or(call.span.end, |it| it.span().end);
            let method = method.filter(|_| after < Some(end_of_first));
            self.sure = method.map(|it| self.nullish(it, ("read", "reading")));
        }
    }

    /// For code that can fail in the same words, and that we would not know how to name.
    fn note_rival(&mut self, code: Span) {
        if self.is_in_reach(code) {
            self.suspect(Culprit { offset: code.start, message: String::new() });
        }
    }

    fn look_for_nullish(&mut self, node: AstKind<'a>) {
        let Whereabouts { here, bytes_left, .. } = self.at;
        let (target, is_read_first) = match node {
            AstKind::CallExpression(call) => return self.look_at_method(call),
            AstKind::AssignmentExpression(it) => {
                (it.left.as_member_expression(), !it.operator.is_assign())
            }
            AstKind::UpdateExpression(it) => (it.argument.as_member_expression(), true),
            AstKind::ForOfStatement(it) if !matches!(it.right, Expression::ArrayExpression(_)) => {
                return self.note_rival(it.right.span());
            }
            AstKind::ChainExpression(_)
            | AstKind::SpreadElement(_)
            | AstKind::TaggedTemplateExpression(_) => {
                return self.note_rival(node.span());
            }
            _ => return,
        };
        match target.filter(|_| here == Some(node.span().start)) {
            Some(member) if is_read_first => {
                self.suspect(self.nullish(member, ("read", "reading")))
            }
            Some(member) => {
                self.accuse(self.nullish(member, ("set", "setting")), bytes_left == AFTER_ACCESS)
            }
            None => {}
        }
    }

    fn look_for_call(&mut self, node: AstKind<'a>) {
        let (callee, place) = match (self.fault, node) {
            (Fault::NotConstructor, AstKind::NewExpression(it)) => {
                (&it.callee, Span::sized(it.span.start, 1))
            }
            (Fault::NotConstructor, _) => return,
            (_, AstKind::CallExpression(it)) => (&it.callee, place_of(it)),
            (_, AstKind::TaggedTemplateExpression(it)) => (&it.tag, it.quasi.span),
            _ => return,
        };
        let culprit = || {
            let name = describe(callee);
            let message = match self.fault {
                Fault::NotConstructor => format!("{name} is not a constructor"),
                Fault::ClassCalled if callee.is_identifier_reference() => {
                    format!("Class constructor {name} cannot be invoked without 'new'")
                }
                Fault::ClassCalled => "Class constructors cannot be invoked without 'new'".into(),
                _ => format!("{name} is not a function"),
            };
            Culprit { offset: place.start, message }
        };
        let has_no_place = node.as_tagged_template_expression().is_some()
            || is_in_optional_chain(&self.ancestors, node.span());
        if has_no_place && self.is_in_reach(node.span()) {
            self.suspect(culprit());
        } else if !has_no_place && is_within(self.at.here, place) {
            self.accuse(culprit(), AFTER_CALL.contains(&self.at.bytes_left));
        }
    }

    fn look_at_variable(&mut self, variable: &IdentifierReference, wanted: Option<&str>) {
        let Some(scoping) = self.semantic.map(Semantic::scoping) else { return };
        let (name, offset) = (variable.name.as_str(), variable.span.start);
        let symbol = scoping.get_reference(variable.reference_id()).symbol_id();
        let is_probed = matches!(self.ancestors.last(), Some(AstKind::UnaryExpression(it)) if it.operator.is_typeof());
        let message = match symbol {
            _ if wanted.is_some_and(|it| it != name) => return,
            None if wanted.is_none() || is_probed => return,
            None => format!("{name} is not defined"),
            Some(symbol) => {
                // Boa leaves out the name only for a use that comes before the declaration's end.
                let declaration = scoping.symbol_span(symbol);
                let in_own_value = |it: &AstKind| {
                    it.as_variable_declarator()
                        .is_some_and(|it| it.id.span().contains_inclusive(declaration))
                };
                let is_early =
                    offset < declaration.start || self.ancestors.iter().any(in_own_value);
                let flags = scoping.symbol_flags(symbol);
                let has_dead_zone =
                    flags.is_block_scoped() && !flags.is_function() || flags.is_import();
                if !has_dead_zone || (wanted.is_none() && !is_early) {
                    return;
                }
                format!("Cannot access '{name}' before initialization")
            }
        };
        self.suspect(Culprit { offset, message });
    }
}

impl<'a> Visit<'a> for Search<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match (self.fault, node) {
            (Fault::Variable(name), AstKind::IdentifierReference(it)) => {
                self.look_at_variable(it, name.as_deref())
            }
            (Fault::Variable(_), _) => {}
            (Fault::Nullish, _) => self.look_for_nullish(node),
            _ => self.look_for_call(node),
        }
        // Before a function's first place come its parameters.
        if is_function(&node)
            && is_within(self.at.here.or(self.at.before).or(self.at.after), node.span())
        {
            self.function = node.span();
        }
        self.ancestors.push(node);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.ancestors.pop();
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if let Some(member) =
            expression.as_member_expression().filter(|_| *self.fault == Fault::Nullish)
        {
            self.look_at_read(member);
        }
        oxc_ast_visit::walk::walk_expression(self, expression);
    }
}
