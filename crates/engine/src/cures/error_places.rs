//! Boa's commonest errors do not say what they are about, and it has places only for calls,
//! assignments and property reads: the rest get the place of whatever is around them.
//!
//! When such an error is reported we parse its script again, and look for the culprit between the
//! places before and after the instruction that failed.

use boa_engine::builtins::error::Error;
use boa_engine::{Context, JsObject, JsString};
use oxc_ast::AstKind;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::error_stack;
use crate::exception::parse_frame;
use crate::unit::Position;
use crate::{Key, Location, sources, to_string};

const LONGEST_QUOTE: usize = 60;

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
    let [before, after] = neighbours(error).map(|it| it.map(|it| unit.offset(it) as u32));
    let here = position.map(|it| unit.offset(it) as u32);

    let (offset, message) = unit.with_tree(|program| {
        let mut search = Search {
            fault,
            text: program.source_text,
            here,
            ancestors: Vec::new(),
            found: Vec::new(),
        };
        search.visit_program(program);
        let in_time = |it: &&(u32, _)| after.is_none_or(|after| it.0 <= after);
        let last = search.found.iter().rfind(in_time).or(search.found.first());
        // Of several uses of a name with no place between them, the first is likeliest.
        let first = search.found.iter().filter(in_time).find(|it| Some(it.0) > before);
        first.filter(|_| matches!(fault, Fault::NotDefined(_))).or(last).cloned()
    })??;
    if let Some(message) = message {
        error.set(Key("message"), JsString::from(message), false, context).ok()?;
    }
    Some(unit.location(offset as usize))
}

/// The places of the instructions on either side of the one that failed. Boa shows its program
/// counter and its table of places only in an error's `Debug` form.
fn neighbours(error: &JsObject) -> [Option<Position>; 2] {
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
    [earlier.iter().nth_back(1), later.first()]
        .map(|entry| Some((*entry?.get(1)?, *entry?.get(2)?)))
}

struct Search<'a, 'b> {
    fault: Fault<'b>,
    text: &'a str,
    /// The place that Boa gave.
    here: Option<u32>,
    ancestors: Vec<AstKind<'a>>,
    /// Offsets of possible culprits, each with its message.
    found: Vec<(u32, Option<String>)>,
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
        let text: String = span
            .source_text(self.text)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" .", ".");
        let start = text.char_indices().nth_back(LONGEST_QUOTE).map(|(index, _)| index);
        start.map_or(text.clone(), |start| format!("…{}", &text[start..]))
    }

    /// Whether the code at `span`, the last of the ancestors or within it, can have Boa's place.
    fn has_the_place(&self, span: Span) -> bool {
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
            return self.here.is_some_and(|here| range.contains(&here));
        }
        true
    }
}

impl<'a> Visit<'a> for Search<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let parent = self.ancestors.last().copied();
        self.ancestors.push(node);
        let culprit = match (self.fault, node) {
            (Fault::NotDefined(name), AstKind::IdentifierReference(it)) if it.name == name => {
                let is_safe = matches!(parent, Some(AstKind::UnaryExpression(it)) if it.operator.is_typeof());
                (!is_safe && self.has_the_place(it.span)).then_some((it.span.start, None))
            }
            (Fault::NotCallable, AstKind::CallExpression(call)) if self.has_the_place(Span::empty(call.span.end)) => {
                Some((call.callee.span().end, Some(format!("{} is not a function", self.quote(call.callee.span())))))
            }
            (Fault::NotConstructor, AstKind::NewExpression(new)) if self.here == Some(new.span.start) => {
                Some((new.span.start, Some(format!("{} is not a constructor", self.quote(new.callee.span())))))
            }
            (Fault::Nullish, _) => key_of(node).filter(|(key, _)| self.has_the_place(*key)).map(|(key, object)| {
                let is_written = matches!(parent, Some(AstKind::AssignmentExpression(it)) if it.operator.is_assign() && it.left.span() == node.span());
                let (verb, doing) = if is_written { ("set", "setting") } else { ("read", "reading") };
                let (key_text, object) = (self.quote(key), self.quote(object));
                (key.start, Some(format!("Cannot {verb} properties of {object}, which is null or undefined ({doing} '{key_text}')")))
            }),
            _ => None,
        };
        if let Some(culprit) = culprit {
            // A chain is entered from its end.
            self.found.insert(self.found.partition_point(|it| it.0 < culprit.0), culprit);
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
