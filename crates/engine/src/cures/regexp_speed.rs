//! Two things make Boa's `exec` take time in proportion to the whole input, and so make `split`,
//! `replace` and tokenizers quadratic. It copies a Latin-1 input to UTF-16 for each call, and a sticky
//! expression that fails where it stands searches all the rest.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::object::builtins::JsRegExp;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, GcRefCell, Trace};
use regress::Regex;
use rustc_hash::FxHashMap;

use super::nested_loops;
use super::nested_loops::Matcher;
use super::regexp_source::without_needless_escapes;
use crate::patching::{method, patch};
use crate::state::{Untraced, keep_in_realm, realm_slot, share, slot};
use crate::to_string;

/// A shorter input goes straight to Boa.
const SHORTEST_INPUT: usize = 256;
const MOST_REMEMBERED: usize = 64;

/// It always matches where it starts, and takes a character only if the sticky expression would match.
struct Probe {
    regex: Regex,
    is_unicode: bool,
}

/// How often any realm's `compile` has changed an expression, which may be another realm's.
#[derive(Default)]
struct Recompilations(Cell<u64>);

#[derive(Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Memory {
    recompilations: Untraced<Rc<Recompilations>>,
    /// Their number when the tables were last emptied.
    recompilations_seen: u64,
    /// The last Latin-1 input, and its copy.
    widened: (JsString, JsString),
    /// `None` for an expression that is not sticky.
    probes: Table<Probe>,
    /// `None` for an expression that Boa matches rightly.
    matchers: Table<Matcher>,
}

type Table<T> = FxHashMap<JsObject, Untraced<Option<Rc<T>>>>;

impl Memory {
    fn forget_recompiled(&mut self) {
        let Untraced(recompilations) = &self.recompilations;
        let count = recompilations.0.get();
        if std::mem::replace(&mut self.recompilations_seen, count) != count {
            self.probes.clear();
            self.matchers.clear();
        }
    }
}

/// `make` may run script, so the memory is not borrowed meanwhile.
fn remembered<T>(
    memory: &GcRefCell<Memory>,
    table: fn(&mut Memory) -> &mut Table<T>,
    regexp: &JsObject,
    make: impl FnOnce() -> Option<T>,
) -> Option<Rc<T>> {
    {
        let memory = &mut *memory.borrow_mut();
        memory.forget_recompiled();
        if let Some(Untraced(known)) = table(memory).get(regexp) {
            return known.clone();
        }
    }
    let made = make().map(Rc::new);
    let memory = &mut *memory.borrow_mut();
    if table(memory).len() >= MOST_REMEMBERED {
        table(memory).clear();
    }
    table(memory).insert(regexp.clone(), Untraced(made.clone()));
    made
}

fn matcher_for(regexp: &JsRegExp, context: &mut Context) -> Option<Matcher> {
    let source = regexp.source(context).ok().filter(|it| nested_loops::is_at_risk(it))?;
    let source = without_needless_escapes(&source.encode_utf16().collect::<Vec<_>>());
    Matcher::new(&to_string(&source), regexp.flags(context).ok()?)
}

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    share(context, |_| Recompilations::default());
    let memory = Memory { recompilations: Untraced(slot(context)), ..Memory::default() };
    keep_in_realm(context, GcRefCell::new(memory));
    let prototype = context.intrinsics().constructors().regexp().prototype();
    let compile = method(context, &prototype, "compile")?;
    patch(context, &compile, |this, args, original, context| {
        let result = original.call(this, args, context);
        slot::<Recompilations>(context).0.update(|count| count + 1);
        result
    })
}

fn probe_for(regexp: &JsRegExp, context: &mut Context) -> Option<Probe> {
    let flags = regexp.flags(context).ok().filter(|it| it.contains('y'))?;
    let source = to_string(&regexp.get(js_string!("source"), context).ok()?.as_string()?);
    let is_unicode = flags.contains(['u', 'v']);
    // Such an expression sees the halves of a pair, which a `str` cannot show it.
    if source.contains(|it| it == char::REPLACEMENT_CHARACTER || (!is_unicode && it > '\u{ffff}')) {
        return None;
    }
    Some(Probe {
        regex: Regex::with_flags(&format!("(?={source})[^]|"), flags.as_str()).ok()?,
        is_unicode,
    })
}

pub(super) fn exec(
    this: &JsValue,
    input: &JsString,
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(regexp) = this.as_object().and_then(|it| JsRegExp::from_object(it).ok()) else {
        return original.call(this, &[input.clone().into()], context);
    };
    let memory = realm_slot::<GcRefCell<Memory>>(context);
    let matcher =
        remembered(&memory, |it| &mut it.matchers, &regexp, || matcher_for(&regexp, context));
    if let Some(result) = matcher.map(|it| it.exec(&regexp, input, context)).transpose()?.flatten()
    {
        return Ok(result);
    }
    if input.len() < SHORTEST_INPUT {
        return original.call(this, &[input.clone().into()], context);
    }
    let probe = remembered(&memory, |it| &mut it.probes, &regexp, || probe_for(&regexp, context));

    let wide = widen(input, &mut memory.borrow_mut().widened);
    let start = regexp
        .get(js_string!("lastIndex"), context)?
        .as_i32()
        .and_then(|it| usize::try_from(it).ok());
    let fails = probe.and_then(|probe| {
        let start = start.filter(|&it| it < wide.len())?;
        let boa_engine::string::JsStrVariant::Utf16(units) = wide.as_str().variant() else {
            return None;
        };
        let found = if probe.is_unicode {
            probe.regex.find_from_utf16(units, start).next()
        } else {
            probe.regex.find_from_ucs2(units, start).next()
        };
        Some(found?.range.is_empty())
    });
    if fails == Some(true) {
        return regexp.set(js_string!("lastIndex"), 0, true, context).map(|_| JsValue::null());
    }
    original.call(this, &[wide.into()], context)
}

fn widen(input: &JsString, last: &mut (JsString, JsString)) -> JsString {
    let text = input.as_str();
    let Some(bytes) = text.as_latin1() else { return input.clone() };
    if !last.0.as_str().as_latin1().is_some_and(|it| std::ptr::eq(it, bytes)) {
        *last = (input.clone(), JsString::from(&input.to_vec()[..]));
    }
    last.1.clone()
}

#[cfg(test)]
mod tests {
    use boa_engine::Context;

    use crate::testing::{evaluate, evaluate_cured};

    /// Only the time is meant to differ.
    #[test]
    fn long_inputs_match_as_on_bare_boa() {
        let code = r"
            const found = [], changed = /a/y;
            for (const text of ['ab 12\nA_é,, '.repeat(30), 'ab 😀\n中1 '.repeat(40)]) {
              for (const it of [/\w+/y, /^a|(\d)\1?/imy, /(?<=b)\s*/y, /(?<x>.)\k<x>/uy, /😀/y, /[😀]/uy, /\d*/y, /b/g, changed]) {
                for (let at = 0; at <= text.length; at += 7) it.lastIndex = at, found.push(it.exec(text), it.lastIndex);
                found.push(text.split(it), text.replace(it, '<$&>'));
              }
              changed.compile('b', 'y');
            }
            found.push({ ab: 1 }[/\w+/.exec('ab '.repeat(99))[0]], new Set(['ab']).has(/\w+/.exec('ab '.repeat(99))[0]));
            JSON.stringify(found)";
        let cured = evaluate_cured(code);
        assert!(cured.len() > 10_000 && cured == evaluate(&mut Context::default(), code));
    }
}
