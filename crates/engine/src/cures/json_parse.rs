//! Boa's `JSON.parse` refuses depths past 128, lone surrogates and `1e400`, and compiles the text
//! as a script. This one reads UTF-16 straight into values.
//!
//! <https://tc39.es/ecma262/#sec-json.parse>

use std::collections::HashMap;
use std::ops::Range;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_error, js_string,
};

use crate::Key;
use crate::patching::{method, patch};

/// The parser recurses; this fits many times over in a page's stack.
const DEEPEST_LEVEL: usize = 100_000;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let json = context.intrinsics().objects().json();
    let built_in = method(context, &json, "parse")?;
    patch(context, &built_in, |_, args, _, context| {
        let text = args.get_or_undefined(0).to_string(context)?.to_vec();
        let reviver = args.get_or_undefined(1).as_callable();
        let mut parser = Parser { text: &text, at: 0, keeps_records: reviver.is_some(), context };
        let record = parser.value(0)?;
        if parser.peek().is_some() {
            return Err(parser.error("Unexpected non-whitespace character after"));
        }
        let Some(reviver) = reviver else { return Ok(record.value) };
        let root = JsObject::with_object_proto(context.intrinsics());
        root.create_data_property_or_throw(js_string!(), record.value.clone(), context)?;
        Reviver { function: reviver, text: &text, context }.revive(
            &root,
            js_string!().into(),
            Some(&record),
            0,
        )
    })
}

/// A value with the text that it came from, which a reviver is told.
struct Record {
    value: JsValue,
    source: Range<usize>,
    children: HashMap<PropertyKey, Record>,
}

fn check_depth(depth: usize) -> JsResult<()> {
    if depth > DEEPEST_LEVEL {
        return Err(
            js_error!(RangeError: "JSON is nested more than {} levels deep", DEEPEST_LEVEL),
        );
    }
    Ok(())
}

struct Parser<'a> {
    text: &'a [u16],
    at: usize,
    keeps_records: bool,
    context: &'a mut Context,
}

impl Parser<'_> {
    fn current(&self) -> Option<char> {
        self.text.get(self.at).map(|&unit| char::from_u32(unit.into()).unwrap_or('\u{fffd}'))
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> bool {
        let found = self.current().is_some_and(wanted);
        self.at += usize::from(found);
        found
    }

    /// The next character after white space.
    fn peek(&mut self) -> Option<char> {
        while self.take(|c| matches!(c, ' ' | '\t' | '\n' | '\r')) {}
        self.current()
    }

    fn take_token(&mut self, token: char) -> bool {
        self.peek() == Some(token) && self.take(|_| true)
    }

    fn error(&self, problem: &str) -> JsError {
        let mut lines = self.text[..self.at].split(|&unit| unit == u16::from(b'\n'));
        let (line, column) = (lines.clone().count(), lines.next_back().map_or(0, <[u16]>::len) + 1);
        js_error!(SyntaxError: "{} JSON at position {} (line {} column {})", problem, self.at, line, column)
    }

    fn unexpected(&self) -> JsError {
        let Some(token) = self.current() else {
            return js_error!(SyntaxError: "Unexpected end of JSON input");
        };
        let reach = if self.text.len() > 40 { 10 } else { 40 };
        let (start, end) = (self.at.saturating_sub(reach), self.text.len().min(self.at + reach));
        let [before, after] =
            [start > 0, end < self.text.len()].map(|cut| if cut { "..." } else { "" });
        let excerpt = String::from_utf16_lossy(&self.text[start..end]);
        js_error!(SyntaxError: "Unexpected token '{}', {}\"{}\"{} is not valid JSON", token, before, excerpt, after)
    }

    fn value(&mut self, depth: usize) -> JsResult<Record> {
        check_depth(depth)?;
        let (first, start, mut children) = (self.peek(), self.at, HashMap::new());
        let value = match first {
            Some('{') => self.object(depth, &mut children)?.into(),
            Some('[') => self.array(depth, &mut children)?.into(),
            Some('"') => self.string()?.into(),
            Some('-' | '0'..='9') => self.number()?,
            Some('t') => self.word("true", true.into())?,
            Some('f') => self.word("false", false.into())?,
            _ => self.word("null", JsValue::null())?,
        };
        Ok(Record { value, source: start..self.at, children })
    }

    fn word(&mut self, word: &str, value: JsValue) -> JsResult<JsValue> {
        if word.chars().all(|letter| self.take(|c| c == letter)) {
            Ok(value)
        } else {
            Err(self.unexpected())
        }
    }

    fn object(
        &mut self,
        depth: usize,
        children: &mut HashMap<PropertyKey, Record>,
    ) -> JsResult<JsObject> {
        let object = JsObject::with_object_proto(self.context.intrinsics());
        self.at += 1;
        let mut expected = "Expected property name or '}' in";
        if self.take_token('}') {
            return Ok(object);
        }
        loop {
            if self.peek() != Some('"') {
                return Err(self.error(expected));
            }
            let key = PropertyKey::from(self.string()?);
            if !self.take_token(':') {
                return Err(self.error("Expected ':' after property name in"));
            }
            let record = self.value(depth + 1)?;
            object.create_data_property_or_throw(
                key.clone(),
                record.value.clone(),
                self.context,
            )?;
            children.extend(self.keeps_records.then_some((key, record)));
            if self.take_token('}') {
                return Ok(object);
            } else if !self.take_token(',') {
                return Err(self.error("Expected ',' or '}' after property value in"));
            }
            expected = "Expected double-quoted property name in";
        }
    }

    fn array(
        &mut self,
        depth: usize,
        children: &mut HashMap<PropertyKey, Record>,
    ) -> JsResult<JsArray> {
        let mut values = Vec::new();
        self.at += 1;
        while !self.take_token(']') {
            if !values.is_empty() && !self.take_token(',') {
                return Err(self.error("Expected ',' or ']' after array element in"));
            }
            let (index, record) = (values.len(), self.value(depth + 1)?);
            values.push(record.value.clone());
            children.extend(self.keeps_records.then(|| (index.into(), record)));
        }
        Ok(JsArray::from_iter(values, self.context))
    }

    fn string(&mut self) -> JsResult<JsString> {
        let mut units = Vec::new();
        self.at += 1;
        while !self.take(|c| c == '"') {
            units.push(match self.current() {
                None => return Err(self.error("Unterminated string in")),
                Some(..' ') => return Err(self.error("Bad control character in string literal in")),
                Some('\\') => self.escape()?,
                Some(_) => self.text[self.at],
            });
            self.at += 1;
        }
        Ok(match units.iter().all(|&unit| unit < 0x80) {
            true => String::from_utf16_lossy(&units).into(),
            false => units.as_slice().into(),
        })
    }

    /// Stops on the escape's last character.
    fn escape(&mut self) -> JsResult<u16> {
        self.at += 1;
        Ok(match self.current() {
            Some(same @ ('"' | '\\' | '/')) => same as u16,
            Some('b') => 8,
            Some('t') => 9,
            Some('n') => 10,
            Some('f') => 12,
            Some('r') => 13,
            Some('u') => (0..4).try_fold(0, |unit, _| {
                self.at += 1;
                let digit = self.current().and_then(|c| c.to_digit(16));
                digit
                    .map(|it| unit * 16 + it as u16)
                    .ok_or_else(|| self.error("Bad Unicode escape in"))
            })?,
            Some(_) => return Err(self.error("Bad escaped character in")),
            None => return Err(self.unexpected()),
        })
    }

    fn digits(&mut self, problem: &str) -> JsResult<()> {
        let start = self.at;
        while self.take(|c| c.is_ascii_digit()) {}
        if self.at > start { Ok(()) } else { Err(self.error(problem)) }
    }

    fn number(&mut self) -> JsResult<JsValue> {
        let start = self.at;
        self.take(|c| c == '-');
        if !self.take(|c| c == '0') {
            self.digits("No number after minus sign in")?;
        } else if self.current().is_some_and(|c| c.is_ascii_digit()) {
            return Err(self.error("Unexpected number in"));
        }
        if self.take(|c| c == '.') {
            self.digits("Unterminated fractional number in")?;
        }
        if self.take(|c| matches!(c, 'e' | 'E')) {
            self.take(|c| matches!(c, '+' | '-'));
            self.digits("Exponent part is missing a number in")?;
        }
        let number: f64 =
            String::from_utf16_lossy(&self.text[start..self.at]).parse().unwrap_or(f64::NAN);
        // Boa's arithmetic and indexing are fastest on its own integers.
        Ok(if f64::from(number as i32).to_bits() == number.to_bits() {
            (number as i32).into()
        } else {
            number.into()
        })
    }
}

struct Reviver<'a> {
    function: JsObject,
    text: &'a [u16],
    context: &'a mut Context,
}

impl Reviver<'_> {
    /// <https://tc39.es/ecma262/#sec-internalizejsonproperty>
    fn revive(
        &mut self,
        holder: &JsObject,
        key: PropertyKey,
        record: Option<&Record>,
        depth: usize,
    ) -> JsResult<JsValue> {
        check_depth(depth)?;
        let value = holder.get(key.clone(), self.context)?;
        let record = record.filter(|it| JsValue::same_value(&it.value, &value));
        let details = JsObject::with_object_proto(self.context.intrinsics());
        if let Some(object) = value.as_object() {
            for key in self.keys(&object)? {
                match self.revive(
                    &object,
                    key.clone(),
                    record.and_then(|it| it.children.get(&key)),
                    depth + 1,
                )? {
                    gone if gone.is_undefined() => {
                        _ = object.delete_property_or_throw(key, self.context)
                    }
                    new => _ = object.create_data_property(key, new, self.context)?,
                }
            }
        } else if let Some(record) = record {
            let source = JsString::from(&self.text[record.source.clone()]);
            details.create_data_property_or_throw(Key("source"), source, self.context)?;
        }
        let name = JsValue::from(key).to_string(self.context)?;
        self.function.call(
            &holder.clone().into(),
            &[name.into(), value, details.into()],
            self.context,
        )
    }

    fn keys(&mut self, object: &JsObject) -> JsResult<Vec<PropertyKey>> {
        if object.is_array() {
            return Ok((0..object.get(Key("length"), self.context)?.to_u32(self.context)?)
                .map(Into::into)
                .collect());
        }
        let mut keys = object.own_property_keys(self.context)?;
        let is_hidden = |key: &_| {
            object.borrow().properties().get(key).is_some_and(|it| it.enumerable() == Some(false))
        };
        keys.retain(|key| !matches!(key, PropertyKey::Symbol(_)) && !is_hidden(key));
        Ok(keys)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn what_stringify_writes_can_be_read() {
        assert_cured("JSON.parse('['.repeat(200) + 7 + ']'.repeat(200)).flat(200)", "7");
        assert_cured("JSON.parse(JSON.stringify('😀'.slice(0, 1))).charCodeAt(0)", "55357");
        assert_cured("JSON.parse('[1e400]', (key, value, { source }) => source ?? value)", "1e400");
    }
}
