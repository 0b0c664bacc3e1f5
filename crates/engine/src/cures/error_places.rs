//! Boa's commonest errors do not say what they are about, and it has places only for calls,
//! assignments and property reads: the rest get the place of whatever is around them.
//!
//! When such an error is reported we parse its script again, and look for the culprit between the
//! places before and after the instruction that failed.

use boa_engine::builtins::error::Error;
use boa_engine::{Context, JsObject, JsString};
use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::error_stack;
use crate::exception::parse_frame;
use crate::unit::Position;
use crate::{Key, Location, sources, to_string};

const LONGEST_QUOTE: usize = 60;
/// The lengths of Boa's instructions, in bytes.
const PROPERTY_READ: u32 = 12;
const NAME_READ: u32 = 13;

#[derive(Clone, Copy)]
enum Fault<'a> {
    NotDefined(&'a str),
    Nullish,
    NotCallable,
    NotConstructor,
}

/// Rewords the error's message if it can, and returns a better place for its first frame.
pub(crate) fn explain(context: &mut Context, error: &JsObject) -> Option<Location> {
    let message = error.borrow().properties().get(&Key("message").into())?.value()?.as_string()?;
    let message = to_string(&message);
    let fault = match message.as_str() {
        "cannot convert 'null' or 'undefined' to object" => Fault::Nullish,
        "not a callable function" => Fault::NotCallable,
        "not a constructor" => Fault::NotConstructor,
        other => Fault::NotDefined(other.strip_suffix(" is not defined")?),
    };
    // The engine's own throw adds a nameless native frame; a named one is a built-in's error.
    let trace = error_stack::trace(context, &error.clone().into());
    let frame = trace.lines().find(|line| !line.starts_with("    at <anonymous> (native"))?;
    let (_, path, position) = parse_frame(frame)?;
    let unit = sources::unit(context, path)?;
    let (neighbours, distance) = neighbours(error);
    let [before, after] = neighbours.map(|it| it.map(|it| unit.offset(it) as u32));
    let here = position.map(|it| unit.offset(it) as u32);

    let (offset, message) = unit.with_tree(|program| {
        let mut search = Search {
            fault,
            text: program.source_text,
            here,
            distance,
            ancestors: Vec::new(),
            found: Vec::new(),
        };
        search.visit_program(program);
        // Boa's own place settles it. Code that has none lies between its neighbours' places.
        let (placed, unplaced): (Vec<_>, Vec<_>) =
            search.found.into_iter().partition(|it| it.is_placed);
        let is_in_time = |it: &&Culprit| after.is_none_or(|after| it.offset <= after);
        let is_after_the_last = |it: &&Culprit| Some(it.offset) > before;
        let found = if placed.is_empty() { &unplaced } else { &placed };
        let last = found.iter().rfind(is_in_time).or(found.first());
        let culprit = match fault {
            // Of several uses of a name with no place between them, the first is likeliest.
            Fault::NotDefined(_) => {
                found.iter().filter(is_in_time).find(is_after_the_last).or(last)
            }
            _ => last.filter(|it| it.is_placed || is_after_the_last(it)),
        };
        culprit.map(|it| (it.offset, it.message.clone()))
    })??;
    let message = match fault {
        Fault::NotDefined(name) if context.realm().scope().has_lex_binding(&name.into()) => {
            Some(format!("Cannot access '{name}' before initialization"))
        }
        _ => message,
    };
    if let Some(message) = message {
        error.set(Key("message"), JsString::from(message), false, context).ok()?;
    }
    Some(unit.location(offset as usize))
}

/// The places of the instructions on either side of the one that failed, and how many bytes of code
/// lie between its own place and it. Boa shows its program
/// counter and its table of places only in an error's `Debug` form.
fn neighbours(error: &JsObject) -> ([Option<Position>; 2], u32) {
    let debug = error.downcast_ref::<Error>().map(|it| format!("{:?}", *it)).unwrap_or_default();
    let innermost = debug.rsplit("Bytecode { pc: ").next().unwrap_or_default();
    let mut entries = innermost.split("Entry { pc: ").map(|entry| {
        let numbers =
            entry.split(['}', '"']).next().unwrap_or_default().split(|c: char| !c.is_ascii_digit());
        numbers.filter_map(|it| it.parse().ok()).collect::<Vec<u32>>()
    });
    let failed = entries.next().and_then(|numbers| numbers.first().copied()).unwrap_or(0);
    let (earlier, later): (Vec<_>, Vec<_>) =
        entries.partition(|it| it.first().is_some_and(|pc| *pc <= failed));
    let places = [earlier.iter().nth_back(1), later.first()]
        .map(|entry| Some((*entry?.get(1)?, *entry?.get(2)?)));
    (places, earlier.last().map_or(0, |entry| failed - entry[0]))
}

struct Search<'a, 'b> {
    fault: Fault<'b>,
    text: &'a str,
    /// The place that Boa gave.
    here: Option<u32>,
    distance: u32,
    ancestors: Vec<AstKind<'a>>,
    /// By their offsets.
    found: Vec<Culprit>,
}

struct Culprit {
    offset: u32,
    message: Option<String>,
    /// Whether it has Boa's place, rather than none.
    is_placed: bool,
}

/// The name or key that is read, and its quotation.
fn key_of(node: AstKind) -> Option<(Span, Span)> {
    match node {
        AstKind::StaticMemberExpression(it) => Some((it.property.span, it.object.span())),
        AstKind::ComputedMemberExpression(it) => Some((it.expression.span(), it.object.span())),
        AstKind::PrivateFieldExpression(it) => Some((it.field.span, it.object.span())),
        _ => None,
    }
}

impl Search<'_, '_> {
    fn quote(&self, span: Span) -> String {
        // Every call in a long chain is quoted, so only the end of each is read.
        let whole = span.source_text(self.text);
        let text: String = whole
            [whole.floor_char_boundary(whole.len().saturating_sub(16 * LONGEST_QUOTE))..]
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" .", ".");
        let start = text.char_indices().nth_back(LONGEST_QUOTE).map(|(index, _)| index);
        start.map_or(text.clone(), |start| format!("…{}", &text[start..]))
    }

    /// In `a.b.c()`, reading `c` has no place and keeps that of `b`. Whether the last of the
    /// ancestors is such a `b`, and was read well.
    fn has_gone_past(&self) -> bool {
        let [.., AstKind::CallExpression(call), callee, AstKind::StaticMemberExpression(read)] =
            self.ancestors[..]
        else {
            return false;
        };
        let loads_a_name =
            matches!(read.object, Expression::Identifier(_) | Expression::ThisExpression(_));
        call.callee.span() == callee.span()
            && self.distance > PROPERTY_READ + if loads_a_name { NAME_READ } else { 0 }
    }

    /// Whether the code at `span`, the last of the ancestors or within it, has Boa's place;
    /// `None` if it has no place at all.
    fn has_the_place(&self, span: Span) -> Option<bool> {
        for (level, node) in self.ancestors.iter().enumerate().rev() {
            let own = node.span();
            let range = match (*node, self.ancestors[level.saturating_sub(1)]) {
                (AstKind::CallExpression(it), _) if span.start >= it.callee.span().end => {
                    it.callee.span().end..it.arguments.first().map_or(own.end, |it| it.span().start)
                }
                (AstKind::NewExpression(it), _) if span.start < it.callee.span().end => continue,
                (AstKind::ThrowStatement(it), _) => own.start..it.argument.span().end,
                (AstKind::Function(_) | AstKind::ArrowFunctionExpression(_), _) => {
                    own.start..span.start + 1
                }
                (
                    AstKind::NewExpression(_)
                    | AstKind::AssignmentExpression(_)
                    | AstKind::UpdateExpression(_),
                    _,
                ) => own.start..own.start + 1,
                (_, AstKind::CallExpression(call)) if call.callee.span() == own => continue,
                (_, AstKind::AssignmentExpression(it)) if it.left.span() == own => continue,
                (_, AstKind::UpdateExpression(_)) => continue,
                (node, _) => match key_of(node) {
                    Some((key, _)) => key.start..key.end,
                    None => continue,
                },
            };
            return Some(self.here.is_some_and(|here| range.contains(&here)));
        }
        None
    }
}

impl<'a> Visit<'a> for Search<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let parent = self.ancestors.last().copied();
        self.ancestors.push(node);
        let (offset, has_the_place, message) = match (self.fault, node, key_of(node)) {
            (Fault::NotDefined(name), AstKind::IdentifierReference(it), _) if it.name == name => {
                let is_safe =
                    matches!(parent, Some(AstKind::UnaryExpression(it)) if it.operator.is_typeof());
                (
                    it.span.start,
                    if is_safe { Some(false) } else { self.has_the_place(it.span) },
                    None,
                )
            }
            (Fault::NotCallable, AstKind::CallExpression(call), _) => {
                let message = format!("{} is not a function", self.quote(call.callee.span()));
                (
                    call.callee.span().end,
                    self.has_the_place(Span::empty(call.span.end)),
                    Some(message),
                )
            }
            (Fault::NotConstructor, AstKind::NewExpression(new), _) => {
                let message = format!("{} is not a constructor", self.quote(new.callee.span()));
                (new.span.start, Some(self.here == Some(new.span.start)), Some(message))
            }
            (Fault::Nullish, _, Some((key, object))) => {
                let is_written = matches!(parent, Some(AstKind::AssignmentExpression(it)) if it.operator.is_assign() && it.left.span() == node.span());
                let (verb, doing) =
                    if is_written { ("set", "setting") } else { ("read", "reading") };
                let (key_text, object) = (self.quote(key), self.quote(object));
                let message = format!(
                    "Cannot {verb} properties of {object}, which is null or undefined ({doing} '{key_text}')"
                );
                (
                    key.start,
                    self.has_the_place(key).map(|it| it && !self.has_gone_past()),
                    Some(message),
                )
            }
            _ => return,
        };
        if has_the_place != Some(false) {
            // A chain is entered from its end.
            let index = self.found.partition_point(|it| it.offset < offset);
            self.found
                .insert(index, Culprit { offset, message, is_placed: has_the_place.is_some() });
        }
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.ancestors.pop();
    }
}

#[cfg(test)]
mod tests {
    use boa_engine::{Context, Source};

    use crate::testing::{cured, run, show};

    #[test]
    fn nothing_innocent_is_blamed() {
        for (code, message) in [
            (
                "const a = []; a.push(1); for (const it of a[5]);",
                "TypeError: cannot convert 'null' or 'undefined' to object",
            ),
            ("a; let a", "ReferenceError: Cannot access 'a' before initialization"),
        ] {
            let context = &mut cured();
            let error = run(context, code).unwrap_err();
            assert_eq!(show(context, &error.value), message);
        }
    }

    /// `§` marks where the error is.
    #[test]
    fn the_culprit_is_named_and_found() {
        let nullish = |verb, object, doing, key| {
            format!(
                "Cannot {verb} properties of {object}, which is null or undefined ({doing} '{key}')"
            )
        };
        for (body, message) in [
            ("f();\n§nope;\nf(); nope", "nope is not defined".to_owned()),
            ("if (!f) nope; typeof nope; f();\nconst a = 1 + §nope", "nope is not defined".into()),
            ("f(nope => nope);\nf(1,\n§nope)", "nope is not defined".into()),
            ("o.f(); §nope.a.b()", "nope is not defined".into()),
            ("o.f();\no.a.§f();\no.f()", nullish("read", "o.a", "reading", "f")),
            ("o.f(); o.f()\n  .§then(f)\n  .catch(f)", nullish("read", "o.f()", "reading", "then")),
            ("f(o.f.name, o.a.§b.c)", nullish("read", "o.a", "reading", "b")),
            ("[].length = 0; o.a.§b = o.f.name", nullish("set", "o.a", "setting", "b")),
            ("let n; n.§a.f(1)", nullish("read", "n", "reading", "a")),
            ("let n = o; n.a.§f(1)", nullish("read", "n.a", "reading", "f")),
            ("o.a.§b.f()", nullish("read", "o.a", "reading", "b")),
            ("o.f.a.§f()", nullish("read", "o.f.a", "reading", "f")),
            ("f().§a.f()", nullish("read", "f()", "reading", "a")),
            ("Object().a.§f()", nullish("read", "Object().a", "reading", "f")),
            (
                "(function () { 'use strict'; this.§a.f() })()",
                nullish("read", "this", "reading", "a"),
            ),
            ("({ m() { this.a.§f() } }).m()", nullish("read", "this.a", "reading", "f")),
            ("o.f();\no.x = o.a.§b", nullish("read", "o.a", "reading", "b")),
            ("[o, null].map(it => it.§a).join()", nullish("read", "it", "reading", "a")),
            ("f(o.f(), o.g§(f()))", "o.g is not a function".into()),
            ("o.f()§()", "o.f() is not a function".into()),
            ("f(§new o.a(1))", "o.a is not a constructor".into()),
        ] {
            for (open, close) in
                [("", ""), ("(function () {\n", "})()"), ("f(); (() => {\n", "})()")]
            {
                let marked = format!("var f = () => {{}}, o = {{ f }};\n{open}{body}{close}");
                let before = marked.split('§').next().unwrap();
                let place =
                    (before.split('\n').count(), before.rsplit('\n').next().unwrap().len() + 1);
                let (context, code) = (&mut cured(), marked.replace('§', ""));
                let error = run(context, &code).unwrap_err();
                let found = &error.frames[0].location;
                assert_eq!((found.line as usize, found.column as usize), place, "{marked}");
                assert!(
                    show(context, &error.value).ends_with(&message),
                    "{marked}: {}",
                    show(context, &error.value)
                );

                let bare =
                    Context::default().eval(Source::from_bytes(&code)).unwrap_err().to_string();
                assert!(
                    !bare.contains(&message)
                        || !bare.contains(&format!(":{}:{})", place.0, place.1)),
                    "{bare}"
                );
            }
        }
    }
}
