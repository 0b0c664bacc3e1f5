//! Two things make Boa's `exec` take time in proportion to the whole input, and so make `split`,
//! `replace` and tokenizers quadratic. It copies a Latin-1 input to UTF-16 for each call, and an
//! expression that can match in one place only, and fails there, searches all the rest.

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

/// It always matches where it starts, and takes a character only if the expression would match there.
struct Probe {
    regex: Regex,
    is_unicode: bool,
    keeps_index: bool,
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
    /// `None` for an expression that is neither sticky nor anchored.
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
    let (flags, source) = (regexp.flags(context).ok()?, regexp.source(context).ok()?);
    if !flags.contains('y') && (flags.contains(['m', 'v']) || !is_anchored(&source)) {
        return None;
    }
    let source = to_string(&without_needless_escapes(&source.encode_utf16().collect::<Vec<_>>()));
    let is_unicode = flags.contains(['u', 'v']);
    // Such an expression sees the halves of a pair, which a `str` cannot show it.
    if source.contains(|it| it == char::REPLACEMENT_CHARACTER || (!is_unicode && it > '\u{ffff}')) {
        return None;
    }
    Some(Probe {
        regex: Regex::with_flags(&format!("(?={source})[^]|"), flags.as_str()).ok()?,
        is_unicode,
        keeps_index: flags.contains(['g', 'y']),
    })
}

/// Whether it begins with `^`, and has no alternative to that.
fn is_anchored(pattern: &str) -> bool {
    let (mut rest, mut depth, mut is_in_class) = (pattern.chars(), 0, false);
    while let Some(character) = rest.next() {
        match character {
            '\\' => _ = rest.next(),
            '[' | ']' => is_in_class = character == '[',
            _ if is_in_class => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            '|' if depth == 0 => return false,
            _ => {}
        }
    }
    pattern.starts_with('^')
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
    let fails = probe.as_ref().and_then(|probe| {
        let start = start.map(|it| if probe.keeps_index { it } else { 0 });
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
        if probe.is_some_and(|it| it.keeps_index) {
            regexp.set(js_string!("lastIndex"), 0, true, context)?;
        }
        return Ok(JsValue::null());
    }
    original.call(this, &[wide.into()], context)
}

fn widen(input: &JsString, last: &mut (JsString, JsString)) -> JsString {
    let text = input.as_str();
    let Some(bytes) = text.as_latin1() else { return input.clone() };
    // A tokenizer goes on with a slice of its last input.
    let (part, whole) =
        (bytes.as_ptr_range(), last.0.as_str().as_latin1().map(<[u8]>::as_ptr_range));
    match whole.filter(|whole| whole.start <= part.start && part.end <= whole.end) {
        Some(whole) => {
            let start = part.start.addr() - whole.start.addr();
            last.1.slice(start, start + bytes.len())
        }
        None => {
            *last = (input.clone(), JsString::from(&input.to_vec()[..]));
            last.1.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_as_on_bare_boa;

    /// Only the time is meant to differ.
    #[test]
    fn long_inputs_match_as_on_bare_boa() {
        let code = r"
            const found = [], changed = /a/y;
            for (const text of ['ab 12\nA_é,, '.repeat(30), 'ab 😀\n中1 '.repeat(40)]) {
              for (const it of [/\w+/y, /^a|(\d)\1?/imy, /(?<=b)\s*/y, /(?<x>.)\k<x>/uy, /😀/y, /[😀]/uy, /\d*/y, /b/g, changed,
                  /^b/, /^ab/g, /^\d|2/, /^[|(]|1/, /^(x|\/|a)/, /^A/m]) {
                for (let at = 0; at <= text.length; at += 7) it.lastIndex = at, found.push(it.exec(text), it.lastIndex);
                found.push(text.split(it), text.replace(it, '<$&>'), it.exec(text.slice(1)), it.exec(text.slice(3, -1))?.input);
              }
              changed.compile('b', 'y');
            }
            found.push({ ab: 1 }[/\w+/.exec('ab '.repeat(99))[0]], new Set(['ab']).has(/\w+/.exec('ab '.repeat(99))[0]));
            JSON.stringify(found)";
        assert_as_on_bare_boa(code);
    }
}
