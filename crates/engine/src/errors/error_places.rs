//! Boa's commonest errors do not say what they are about, and it has places only for calls,
//! assignments and property reads: the rest get the place of whatever is around them.
//!
//! So we parse the script again, and look there for the culprit.

use std::cell::RefCell;

use boa_engine::builtins::error::Error;
use boa_engine::{Context, JsObject};
use rustc_hash::FxHashMap;

use super::culprits::{Culprit, Fault, Whereabouts, find_culprit};
use super::error_stack;
use crate::state::{share, slot};
use crate::syntax::HELPER;
use crate::units;
use crate::units::{OFFSET_LINE, Position, parse_frame};

/// A loop may meet the same error many times. The string is the script's path.
type Known = RefCell<FxHashMap<(String, Fault, Whereabouts<Position>), Option<Culprit>>>;

const MOST_KNOWN: usize = 1024;

pub(crate) fn install(context: &mut Context) {
    share(context, |_| Known::default());
}

/// Corrects the place of an error's first frame, and returns better words, if it can.
pub(crate) fn explain(context: &mut Context, error: &JsObject, message: &str) -> Option<String> {
    let fault = match message {
        "cannot convert 'null' or 'undefined' to object" => Fault::Nullish,
        "not a callable function" => Fault::NotCallable,
        "not a constructor" => Fault::NotConstructor,
        "class constructor cannot be invoked without 'new'" => Fault::ClassCalled,
        "access of uninitialized binding" => Fault::Variable(None),
        other => {
            let written = other.strip_prefix("cannot assign to uninitialized binding `");
            let name = other.strip_suffix(" is not defined").or_else(|| written?.strip_suffix('`'));
            Fault::Variable(Some(name?.into()))
        }
    };
    if error_stack::has_corrected_trace(context, error) {
        return None;
    }
    // The engine's own throw adds a nameless native frame; a named one is a built-in's error.
    let trace = error_stack::trace(context, &error.clone().into());
    let is_the_engines = |line: &&str| {
        ["<anonymous>", HELPER].iter().any(|it| line.starts_with(&format!("    at {it} (native")))
    };
    let mut lines = trace.lines().skip_while(is_the_engines);
    let (function, path, _) = parse_frame(lines.next()?)?;
    let unit = units::unit(context, path)?;
    let whereabouts = whereabouts(error);

    let search = || {
        let [before, here, after] = [whereabouts.before, whereabouts.here, whereabouts.after]
            .map(|position| position.map(|it| unit.offset(it) as u32));
        let at = Whereabouts { before, here, after, bytes_left: whereabouts.bytes_left };
        unit.with_tree(|program| find_culprit(program, &fault, at)).flatten()
    };
    let key = (path.to_owned(), fault.clone(), whereabouts);
    let known = slot::<Known>(context);
    if known.borrow().len() >= MOST_KNOWN {
        known.borrow_mut().clear();
    }
    let Culprit { offset, message } =
        known.borrow_mut().entry(key).or_insert_with(search).clone()?;
    let first = format!("    at {function} ({path}:{OFFSET_LINE}:{offset})");
    let trace = std::iter::once(first.as_str()).chain(lines).collect::<Vec<_>>().join("\n");
    error_stack::set_trace(context, error, &trace).ok()?;
    Some(message)
}

/// Boa shows its program counter and its table of places only in an error's `Debug` form.
fn whereabouts(error: &JsObject) -> Whereabouts<Position> {
    let debug = error.downcast_ref::<Error>().map(|it| format!("{:?}", *it)).unwrap_or_default();
    let innermost = debug.rsplit("Bytecode { pc: ").next().unwrap_or_default();
    let mut entries = innermost.split("Entry { pc: ").map(|entry| {
        let numbers =
            entry.split(['}', '"']).next().unwrap_or_default().split(|c: char| !c.is_ascii_digit());
        numbers.filter_map(|it| it.parse().ok()).collect::<Vec<u32>>()
    });
    // It is the instruction's last byte.
    let failed = entries.next().and_then(|numbers| numbers.first().copied()).unwrap_or(0);
    let (earlier, later): (Vec<_>, Vec<_>) =
        entries.partition(|it| it.first().is_some_and(|pc| *pc <= failed));
    let [before, here, after] = [earlier.iter().nth_back(1), earlier.last(), later.first()]
        .map(|entry| Some((*entry?.get(1)?, *entry?.get(2)?)));
    let next = later.first().and_then(|entry| entry.first());
    Whereabouts { before, here, after, bytes_left: next.map_or(u32::MAX, |pc| pc - failed - 1) }
}

#[cfg(test)]
mod tests {
    use boa_engine::{Context, Source};

    use crate::testing::{cured, run, show};

    #[test]
    fn nothing_innocent_is_blamed() {
        for (code, message) in [
            ("const a = []; a.push(1); for (const it of a[5]);", "TypeError: a[5] is not iterable"),
            (
                "[null].map(it => Object.keys(it))",
                "TypeError: Cannot convert undefined or null to object",
            ),
            (
                "[{}].map(it => console.log(it.a?.(), it?.b(), it?.c())); var console = { log() {} }",
                "TypeError: Cannot read properties of console, which is null or undefined (reading 'log')",
            ),
            ("Array.of(Math?.a(), Math?.b())", "TypeError: (intermediate value) is not a function"),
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
            (
                "o.f(); o.f()\n  .§then(f)\n  .finally(f)",
                nullish("read", "o.f(...)", "reading", "then"),
            ),
            ("f(o.f.name, o.a.§b.c)", nullish("read", "o.a", "reading", "b")),
            ("[].length = 0; o.a.§b = o.f.name", nullish("set", "o.a", "setting", "b")),
            ("let n; n.§a.f(1)", nullish("read", "n", "reading", "a")),
            ("let n = o; n.a.§f(1)", nullish("read", "n.a", "reading", "f")),
            ("o.a.§b.f()", nullish("read", "o.a", "reading", "b")),
            ("o.f.a.§f()", nullish("read", "o.f.a", "reading", "f")),
            ("f().§a.f()", nullish("read", "f(...)", "reading", "a")),
            ("Object().a.§f()", nullish("read", "Object(...).a", "reading", "f")),
            (
                "(function () { 'use strict'; this.§a.f() })()",
                nullish("read", "this", "reading", "a"),
            ),
            ("({ m() { this.a.§f() } }).m()", nullish("read", "this.a", "reading", "f")),
            ("o.f();\no.x = o.a.§b", nullish("read", "o.a", "reading", "b")),
            ("[o, null].map(it => it.§a).join()", nullish("read", "it", "reading", "a")),
            ("f(o.f(), o.g§(f()))", "o.g is not a function".into()),
            ("o.f()§()", "o.f(...) is not a function".into()),
            ("[o].map(it =>\n it.a.§f(1));\nf.call()", nullish("read", "it.a", "reading", "f")),
            ("[o].map(it =>\n it.a.§b = 1)", nullish("set", "it.a", "setting", "b")),
            ("[o].map(it => it.g§() + 1)", "it.g is not a function".into()),
            ("(() => f(o?.g§()))()", "o?.g is not a function".into()),
            ("o.g§(); f(); o?.f()", "o.g is not a function".into()),
            ("o.a.§b; f()", nullish("read", "o.a", "reading", "b")),
            ("o.a.§b = 1; for (const x of [f]) x()", nullish("set", "o.a", "setting", "b")),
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
