//! Boa loses a jump's kind or value on its way through `finally`, leaves inner iterators open at a
//! labelled `break`, closes them within reach of the wrong `catch`, and knows only the innermost of
//! a loop's labels.
//!
//! So a jump goes no further than the end of the nearest *barrier*: a loop with an iterator, or a
//! block with a `finally`. It notes where it was going, and a second jump takes it on from there.
//!
//! ```text
//!  try { return a } finally { b }
//!  { let kind, value; try { L: { value = a; kind = 1; break L } } finally { b }
//!    if (kind === 1) return value }
//! ```

use oxc_ast::AstKind;
use oxc_ast::ast::{LabelIdentifier, ReturnStatement, Statement};
use oxc_span::{GetSpan, Span};

use super::contextual_keywords::label_spelling;
use crate::rewrite::Pass;
use crate::syntax::questions::{frame_level, in_frame, is_loop};
use crate::syntax::{EditId, HELPER};

/// Those around the node that the pass is at; outermost first.
#[derive(Default)]
pub(crate) struct Barriers(Vec<Barrier>);

struct Barrier {
    /// Of the node that made it.
    level: usize,
    /// A jump that leaves this code is held.
    inside: Span,
    kind: Kind,
    label: String,
    exit: Exit,
    /// The edits that add the label, which most barriers never need.
    labelling: Vec<(EditId, String)>,
    held: Vec<Jump>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Block,
    /// Boa itself closes its iterator.
    Loop,
    /// Its body is within a `switch` of ours, which would take a bare `break`.
    RewrittenLoop,
}

/// Room for the code that goes round a barrier's whole statement.
pub(super) struct Exit {
    name: String,
    edits: [EditId; 2],
}

#[derive(Clone, PartialEq)]
struct Jump {
    /// The statement or function that it ends or goes on with.
    target: Span,
    action: Action,
}

#[derive(Clone, PartialEq)]
enum Action {
    Statement(String),
    ReturnValue,
}

impl Exit {
    /// Must come before any other edit to the ends of `whole`.
    pub(super) fn around(pass: &mut Pass, whole: Span) -> Self {
        let name = format!("{}_{}", pass.temporary(whole.start), pass.memory.barriers.0.len());
        Self { name, edits: pass.edits.wrap(whole, "", "") }
    }

    /// Holds the jumps out of a list of statements.
    pub(super) fn hold_block(self, pass: &mut Pass, inside: Span) {
        let label = self.name.clone();
        let [open, close] = pass.edits.wrap(inside, "", "");
        let labelling = vec![(open, format!("{label}:{{")), (close, "}".into())];
        self.hold(pass, inside, Kind::Block, label, labelling);
    }

    /// Holds the jumps out of the loop that the pass is at.
    pub(super) fn hold_loop(self, pass: &mut Pass, statement: Span, kind: Kind) {
        // Only the innermost label closes the iterator.
        let (label, labelling) = match pass.parent() {
            Some(AstKind::LabeledStatement(it)) => (label_spelling(&it.label.name), Vec::new()),
            _ => {
                let edit = pass.edits.open(statement.start, "");
                (self.name.clone(), vec![(edit, format!("{}:", self.name))])
            }
        };
        self.hold(pass, statement, kind, label, labelling);
    }

    fn hold(
        self,
        pass: &mut Pass,
        inside: Span,
        kind: Kind,
        label: String,
        labelling: Vec<(EditId, String)>,
    ) {
        let (level, held) = (pass.ancestors.len(), Vec::new());
        let barrier = Barrier { level, inside, kind, label, exit: self, labelling, held };
        pass.memory.barriers.0.push(barrier);
    }
}

/// The level and the span of a statement together with its labels.
pub(super) fn with_labels(pass: &Pass, statement: Span) -> (usize, Span) {
    let labels = pass.ancestors.iter().rev().map_while(|it| it.as_labeled_statement());
    let outermost = labels.enumerate().last();
    let level = pass.ancestors.len();
    outermost.map_or((level, statement), |(index, it)| (level - 1 - index, it.span))
}

pub(crate) fn edit(pass: &mut Pass, node: AstKind) {
    match node {
        AstKind::BreakStatement(it) => edit_jump(pass, "break", it.label.as_ref(), it.span),
        AstKind::ContinueStatement(it) => edit_jump(pass, "continue", it.label.as_ref(), it.span),
        AstKind::ReturnStatement(it) => edit_return(pass, it),
        _ => {}
    }
}

fn edit_jump(pass: &mut Pass, keyword: &str, written: Option<&LabelIdentifier>, place: Span) {
    let found = match written {
        Some(written) => labelled_target(pass, &written.name),
        None => bare_target(pass, keyword),
    };
    // Boa reports a jump that has no target.
    let Some((target, label)) = found else { return };
    let statement = format!("{keyword} {label}");
    match hold(pass, place, Jump { target, action: Action::Statement(statement.clone()) }) {
        Some(held) => pass.replace_tokens(place, &format!("{{{}}}", held.leave)),
        None if label == written.map_or("", |it| it.name.as_str()) => {}
        None => pass.replace_tokens(place, &format!("{statement};")),
    }
}

fn labelled_target(pass: &Pass, name: &str) -> Option<(Span, String)> {
    let mut labelled = in_frame(&pass.ancestors).filter_map(|it| it.as_labeled_statement());
    let mut innermost = labelled.find(|it| it.label.name == name)?;
    while let Statement::LabeledStatement(inner) = &innermost.body {
        innermost = inner;
    }
    let target = match innermost.body.is_iteration_statement() {
        true => innermost.body.span(),
        false => innermost.span,
    };
    Some((target, label_spelling(&innermost.label.name)))
}

fn bare_target(pass: &mut Pass, keyword: &str) -> Option<(Span, String)> {
    let is_break = keyword == "break";
    let is_target =
        |node: &AstKind| is_loop(node) || (is_break && matches!(node, AstKind::SwitchStatement(_)));
    let target = in_frame(&pass.ancestors).find(is_target)?.span();
    let rewritten = |it: &&mut Barrier| it.inside == target && it.kind == Kind::RewrittenLoop;
    let barrier = pass.memory.barriers.0.iter_mut().find(rewritten).filter(|_| is_break);
    let label = barrier.map(|barrier| {
        barrier.labelling.drain(..).for_each(|(edit, text)| pass.edits.set_text(edit, text));
        barrier.label.clone()
    });
    Some((target, label.unwrap_or_default()))
}

fn edit_return(pass: &mut Pass, statement: &ReturnStatement) {
    let place = statement.span;
    let target = pass.ancestors[frame_level(&pass.ancestors)].span();
    if is_plain_return(pass, target) {
        return;
    }
    let Some(value) = statement.argument.as_ref().map(GetSpan::span) else {
        let jump = Jump { target, action: Action::Statement("return".into()) };
        if let Some(held) = hold(pass, place, jump) {
            pass.replace_tokens(place, &format!("{{{}}}", held.leave));
        }
        return;
    };
    if let Some(Held { value: variable, leave }) =
        hold(pass, place, Jump { target, action: Action::ReturnValue })
    {
        let wait = if is_async_generator(pass) { "await" } else { "" };
        // The comma keeps a nameless function from taking the variable's name.
        pass.replace_tokens(
            Span::new(place.start, value.start),
            &format!("{{{variable}={wait}(0,"),
        );
        pass.edits.close(value.end, format!(");{leave}}}"));
        pass.replace_tokens(Span::new(value.end, place.end), "");
    }
}

/// Boa is right about the commonest case: one loop, and no `try` within it.
fn is_plain_return(pass: &Pass, function: Span) -> bool {
    let barriers = pass.memory.barriers.0.iter().rev();
    let mut barriers = barriers.take_while(|it| function.contains_inclusive(it.inside));
    match (barriers.next(), barriers.next()) {
        (None, _) => true,
        (Some(only), None) if only.kind == Kind::Loop => {
            !pass.ancestors[only.level..].iter().any(|it| matches!(it, AstKind::TryStatement(_)))
        }
        _ => false,
    }
}

fn is_async_generator(pass: &Pass) -> bool {
    let function = pass.ancestors.get(frame_level(&pass.ancestors)).and_then(|it| it.as_function());
    function.is_some_and(|it| it.r#async && it.generator)
}

struct Held {
    /// The variable for the value that is returned.
    value: String,
    /// The statements that stand for the jump.
    leave: String,
}

/// Returns `None` if no barrier is in the way.
fn hold(pass: &mut Pass, from: Span, jump: Jump) -> Option<Held> {
    let barrier =
        pass.memory.barriers.0.iter_mut().rfind(|it| it.inside.contains_inclusive(from))?;
    if jump.target == barrier.inside || !jump.target.contains_inclusive(barrier.inside) {
        return None;
    }
    if !barrier.held.contains(&jump) {
        barrier.held.push(jump.clone());
    }
    let number = barrier.held.iter().position(|it| *it == jump)?;
    let Barrier { exit: Exit { name, .. }, label, .. } = barrier;
    Some(Held { value: format!("{name}v"), leave: format!("void({name}k={number});break {label}") })
}

/// Is called after each node. Sends on the jumps that its barriers held.
pub(crate) fn leave(pass: &mut Pass) {
    let level = pass.ancestors.len();
    while let Some(barrier) = pass.memory.barriers.0.pop_if(|it| it.level == level) {
        if barrier.held.is_empty() {
            continue;
        }
        let Exit { name, edits: [open, close] } = barrier.exit;
        let mut after = String::new();
        for (number, jump) in barrier.held.into_iter().enumerate() {
            let onward = send_on(pass, barrier.inside, jump, &format!("{name}v"));
            after += &format!(";if({name}k==={number}){{{onward}}}");
        }
        pass.edits.set_text(open, format!("{{let {name}k,{name}v;"));
        pass.edits.set_text(close, after + "}");
        barrier.labelling.into_iter().for_each(|(edit, text)| pass.edits.set_text(edit, text));
    }
}

/// The code that returns a value, which needs no `await`, from within this part of the function.
pub(super) fn return_from(pass: &mut Pass, from: Span, value: &str) -> String {
    let target = pass.ancestors[frame_level(&pass.ancestors)].span();
    send_on(pass, from, Jump { target, action: Action::ReturnValue }, value)
}

fn send_on(pass: &mut Pass, from: Span, jump: Jump, value: &str) -> String {
    match (hold(pass, from, jump.clone()), jump.action) {
        (Some(next), Action::ReturnValue) => format!("{}={value};{}", next.value, next.leave),
        (Some(next), Action::Statement(_)) => next.leave,
        // The value has been awaited once already.
        (None, Action::ReturnValue) if is_async_generator(pass) => {
            format!("return {HELPER}.hurry({value})")
        }
        (None, Action::ReturnValue) => format!("return {value}"),
        (None, Action::Statement(statement)) => statement,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, assert_cured_after_jobs};

    #[test]
    fn a_jump_keeps_its_kind_and_value_through_finally() {
        for (body, expected) in [
            ("try { return 1 } finally { try { fail(2, 3) } catch {} }", "1"),
            ("try { return 1 } finally { for (;;) try { return 2 } finally { break } }", "1"),
            (
                "for (const x of [1, 2]) try { try { if (x > 1) return x\n continue } finally {} } finally {}",
                "2",
            ),
        ] {
            assert_cured(
                &format!("function fail() {{ throw 0 }} (() => {{ {body} }})()"),
                expected,
            );
        }
    }

    #[test]
    fn a_jump_closes_each_iterator_that_it_leaves() {
        let each = "const seen = []; function* each(name) { try { yield; yield } finally { seen.push(name) } }";
        for (code, expected) in [
            ("a: for (const x of each('x')) for (const y of each('y')) break a", "y,x"),
            ("a: b: for (const x of each('x')) break a", "x"),
            ("a: { for (const x of each('x')) switch (1) { default: break a } }", "x"),
        ] {
            assert_cured(&format!("{each} {code}; seen"), expected);
        }
    }

    #[test]
    fn an_error_from_closing_passes_the_loops_own_catch() {
        let code = "const bad = { [Symbol.iterator]: () => ({ next: () => ({}), return() { throw 'close' } }) };
            try { (() => { for (const x of bad) try { return } catch { throw 'inner' } })() } catch (e) { e }";
        assert_cured(code, "close");
    }

    #[test]
    fn continue_may_name_any_label_of_its_loop() {
        assert_cured(
            "let n = 0, s = ''; a: b: for (let i = 0; i < 2 && n++ < 5; i++) { s += i; continue a } s",
            "01",
        );
    }

    #[test]
    fn an_async_generator_awaits_its_result_once() {
        let code = "var result, ticks = 0; (function tick() { if (++ticks < 9) Promise.resolve().then(tick) })();
            (async function* () { try { return 1 } finally { try { [2, Array(3, null.x)] } catch {} } })()
              .next().then(it => result = [it.value, ticks])";
        assert_cured_after_jobs(code, "1,3");
    }
}
