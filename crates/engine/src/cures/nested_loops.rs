//! Boa's matcher forgets a repeated group's count when an outer repetition enters it again. If it
//! then has to go back, it may give a wrong answer, or never end: `/((a*)?)*b/.test('ac')`.
//!
//! The same crate has a slower matcher that keeps the counts, and such patterns go to that one.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use regress::backends::{PikeVMExecutor, find};
use regress::{Match, Regex};

use crate::Key;

/// What is known of a group, from the part of it that has been read.
#[derive(Default)]
struct Group {
    /// Whether the matcher can go back into it and take another way.
    has_choice: bool,
    /// Whether it holds a repeated group whose count matters after going back.
    holds_a_count: bool,
    has_empty_alternative: bool,
    alternative_takes_text: bool,
    is_lookaround: bool,
}

impl Group {
    fn may_be_empty(&self) -> bool {
        self.is_lookaround || self.has_empty_alternative || !self.alternative_takes_text
    }
}

/// The least and the most, and the pattern after the quantifier.
fn quantifier(pattern: &str) -> Option<(u32, u32, &str)> {
    let (least, most, rest) = match pattern.split_at_checked(1)? {
        ("*", rest) => (0, u32::MAX, rest),
        ("+", rest) => (1, u32::MAX, rest),
        ("?", rest) => (0, 1, rest),
        ("{", rest) => {
            let (bounds, rest) = rest.split_once('}')?;
            let (least, most) = bounds.split_once(',').unwrap_or((bounds, bounds));
            (least.parse().ok()?, most.parse().unwrap_or(u32::MAX), rest)
        }
        _ => return None,
    };
    Some((least, most, rest.strip_prefix('?').unwrap_or(rest)))
}

pub(super) fn is_at_risk(pattern: &str) -> bool {
    let (mut outer, mut group) = (Vec::new(), Group::default());
    let mut rest = pattern.chars();
    while let Some(character) = rest.next() {
        let mut closed = None;
        let takes_text = match character {
            '(' => {
                let is_lookaround =
                    ["?=", "?!", "?<=", "?<!"].iter().any(|it| rest.as_str().starts_with(it));
                if rest.as_str().starts_with('?') {
                    rest.find(|it| matches!(it, ':' | '=' | '!' | '>'));
                }
                outer.push(std::mem::replace(
                    &mut group,
                    Group { is_lookaround, ..Group::default() },
                ));
                continue;
            }
            '|' => {
                group.has_choice = true;
                group.has_empty_alternative |= !std::mem::take(&mut group.alternative_takes_text);
                continue;
            }
            ')' => !closed
                .insert(std::mem::replace(&mut group, outer.pop().unwrap_or_default()))
                .may_be_empty(),
            '[' => {
                while rest.find(|it| matches!(it, '\\' | ']')) == Some('\\') {
                    rest.next();
                }
                true
            }
            '\\' => !matches!(rest.next(), Some('b' | 'B' | 'k' | '1'..='9')),
            other => !matches!(other, '^' | '$'),
        };
        let (least, most, after) = quantifier(rest.as_str()).unwrap_or((1, 1, rest.as_str()));
        rest = after.chars();
        group.alternative_takes_text |= takes_text && least > 0;
        group.has_choice |= least != most;
        if let Some(inner) = closed {
            if inner.holds_a_count && most > 1 {
                return true;
            }
            // A `*` looks at its count only to refuse a turn that takes no text.
            let count_matters =
                (least, most) != (1, 1) && ((least, most) != (0, u32::MAX) || !takes_text);
            group.holds_a_count |= inner.holds_a_count || (inner.has_choice && count_matters);
            group.has_choice |= inner.has_choice;
        }
    }
    false
}

pub(super) struct Matcher {
    /// If it is to be tried in one place only, it has a last group that matches where it fails.
    regex: Regex,
    is_anchored: bool,
    flags: String,
}

impl Matcher {
    pub(super) fn new(source: &str, flags: String) -> Option<Self> {
        let is_anchored = flags.contains('y');
        let source = if is_anchored { &format!("(?:{source})|()") } else { source };
        Some(Self { regex: Regex::with_flags(source, flags.as_str()).ok()?, is_anchored, flags })
    }

    /// Returns `None` for an input with halves of pairs that the pattern could see, as this matcher
    /// takes only whole characters.
    ///
    /// <https://tc39.es/ecma262/#sec-regexpbuiltinexec>
    pub(super) fn exec(
        &self,
        regexp: &JsObject,
        input: &JsString,
        context: &mut Context,
    ) -> JsResult<Option<JsValue>> {
        let is_whole =
            |text: &String| self.flags.contains(['u', 'v']) || text.chars().count() == input.len();
        let Some(text) = input.to_std_string().ok().filter(is_whole) else { return Ok(None) };
        let last_index = regexp.get(js_string!("lastIndex"), context)?.to_length(context)?;
        let keeps_index = self.flags.contains(['g', 'y']);
        let found = self.find(&text, if keeps_index { last_index as usize } else { 0 });
        if keeps_index {
            let end = found.as_ref().map_or(0, |it| units_before(&text, it.end()));
            regexp.set(js_string!("lastIndex"), end, true, context)?;
        }
        let Some(found) = found else { return Ok(Some(JsValue::null())) };

        let result = groups_as(&found, context, |range, _| JsString::from(&text[range]).into());
        result.0.create_data_property(Key("index"), units_before(&text, found.start()), context)?;
        result.0.create_data_property(Key("input"), input.clone(), context)?;
        result.0.create_data_property(Key("groups"), result.1, context)?;
        if self.flags.contains('d') {
            let (indices, named) = groups_as(&found, context, |range, context| {
                JsArray::from_iter(
                    [range.start, range.end].map(|it| units_before(&text, it).into()),
                    context,
                )
                .into()
            });
            indices.create_data_property(Key("groups"), named, context)?;
            result.0.create_data_property(Key("indices"), indices, context)?;
        }
        Ok(Some(result.0.into()))
    }

    fn find(&self, text: &str, start_in_units: usize) -> Option<Match> {
        let boundaries =
            text.char_indices().flat_map(|(at, it)| std::iter::repeat_n(at, it.len_utf16()));
        let start = boundaries.chain([text.len()]).nth(start_in_units)?;
        let mut found = find::<PikeVMExecutor>(&self.regex, text, start).next()?;
        let has_failed = self.is_anchored && found.captures.last()?.is_some();
        found.captures.truncate(found.captures.len() - usize::from(self.is_anchored));
        (!has_failed).then_some(found)
    }
}

fn units_before(text: &str, offset: usize) -> usize {
    text[..offset].encode_utf16().count()
}

/// The numbered groups, and the named ones if there are any.
fn groups_as(
    found: &Match,
    context: &mut Context,
    make: impl Fn(regress::Range, &mut Context) -> JsValue,
) -> (JsArray, JsValue) {
    let mut make = |range: Option<_>| range.map_or(JsValue::undefined(), |it| make(it, context));
    let numbered: Vec<_> = found.groups().map(&mut make).collect();
    let mut named = None;
    for (name, range) in found.named_groups() {
        let property = boa_engine::property::PropertyDescriptor::builder().value(make(range));
        let property = property.writable(true).enumerable(true).configurable(true);
        named.get_or_insert_with(JsObject::with_null_proto).insert_property(Key(name), property);
    }
    (JsArray::from_iter(numbered, context), named.map_or(JsValue::undefined(), Into::into))
}

#[cfg(test)]
mod tests {
    use super::is_at_risk;
    use crate::testing::{assert_cured, evaluate_cured};

    #[test]
    fn a_count_outlasts_going_back() {
        assert_cured("String(/((b+)+){2}/.exec('bbba'))", "bbb,b,b");
        // Bare Boa never ends.
        assert_eq!(evaluate_cured("/((a*)?)*b/.test('ac')"), "false");
    }

    #[test]
    fn the_result_is_whole() {
        let code = r"const it = /(?:(?<x>a|b+)+é)+/dy; it.lastIndex = 1; const found = it.exec('éabbéc');
            JSON.stringify([found, found.index, found.groups, found.indices, it.lastIndex, it.exec('éabbéc'), RegExp.$1])";
        assert_eq!(
            evaluate_cured(code),
            r#"[["abbé","bb"],1,{"x":"bb"},[[1,5],[2,4]],5,null,"bb"]"#
        );
    }

    #[test]
    fn everyday_patterns_keep_the_fast_matcher() {
        for pattern in
            [r"(?:[a-z]+(?:-[a-z]+)*\.)+", r"(a|b)?(c+)*", r"((ab)+c)*", r"(\(a+\)?|[(a+)?])*"]
        {
            assert!(!is_at_risk(pattern), "{pattern}");
        }
    }
}
