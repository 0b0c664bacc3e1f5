//! A key as a string, such that keys compare as their strings do. No key's string begins with
//! another's, so one can follow another, and none begins with U+FFFF, which can so mark a bound.
//!
//! <https://w3c.github.io/IndexedDB/#key-construct>

use boa_engine::builtins::array_buffer::ArrayBuffer;
use boa_engine::builtins::dataview::DataView;
use boa_engine::builtins::typed_array::TypedArray;
use boa_engine::object::builtins::{JsArray, JsDate};
use boa_engine::{JsObject, JsResult, JsString, JsValue};

use crate::agent::Scope;
use crate::realm::webidl::{Member, Outcome, ToJs, method};

/// Ends a string, a buffer or an array, and is less than anything that could stand in its place.
const END: u16 = 0;
const NUMBER: u16 = 1;
const DATE: u16 = 2;
const STRING: u16 = 3;
const BINARY: u16 = 4;
const ARRAY: u16 = 5;
/// Comes before a unit that is too great to have 1 added.
const ESCAPE: u16 = u16::MAX;
/// Chromium's limit on arrays within arrays.
const DEEPEST: usize = 2_000;

pub(super) const HOST: &[Member] = &[
    method("encodeKey", 1, |c| {
        let (value, mut encoder) = (c.arg(0), Encoder::default());
        let is_valid = encoder.key(c, &value)?;
        c.ret(is_valid.then(|| JsString::from(&encoder.units[..])))
    }),
    method("decodeKey", 1, |c| {
        let text = c.arg(0).to_string(c.js)?;
        decode(c, &mut text.iter())
    }),
    method("lengthOfKey", 1, |c| {
        let units = c.arg(0).to_string(c.js)?.to_vec();
        let mut rest = units.iter().copied();
        decode(c, &mut rest)?;
        c.ret(units.len() - rest.len())
    }),
];

#[derive(Default)]
struct Encoder {
    units: Vec<u16>,
    /// The arrays that are being read.
    open: Vec<JsObject>,
}

impl Encoder {
    /// Returns false if the value is no key.
    ///
    /// <https://w3c.github.io/IndexedDB/#convert-a-value-to-a-key>
    fn key(&mut self, scope: &mut Scope, value: &JsValue) -> JsResult<bool> {
        if let Some(number) = value.as_number() {
            return Ok(self.number(NUMBER, number));
        } else if let Some(text) = value.as_string() {
            self.run(STRING, text.iter());
            return Ok(true);
        }
        let Some(object) = value.as_object() else { return Ok(false) };
        if let Ok(date) = JsDate::from_object(object.clone()) {
            Ok(self.number(DATE, date.get_time(scope.js)?.to_number(scope.js)?))
        } else if object.is::<ArrayBuffer>() || object.is::<TypedArray>() || object.is::<DataView>()
        {
            self.run(BINARY, scope.bytes_of(value)?.into_iter().map(u16::from));
            Ok(true)
        } else {
            Ok(object.is_array() && self.array(scope, object)?)
        }
    }

    fn number(&mut self, tag: u16, number: f64) -> bool {
        // Adding zero makes the two zeros one.
        let bits = (number + 0.0).to_bits();
        let ordered = if number < 0.0 { !bits } else { bits | 1 << 63 };
        self.units.push(tag);
        self.units.extend([48, 32, 16, 0].map(|shift| (ordered >> shift) as u16));
        !number.is_nan()
    }

    fn run(&mut self, tag: u16, units: impl Iterator<Item = u16>) {
        self.units.push(tag);
        for unit in units {
            match unit {
                ..0xFFFE => self.units.push(unit + 1),
                _ => self.units.extend([ESCAPE, unit]),
            }
        }
        self.units.push(END);
    }

    fn array(&mut self, scope: &mut Scope, array: JsObject) -> JsResult<bool> {
        if self.open.len() == DEEPEST || self.open.contains(&array) {
            return Ok(false);
        }
        self.open.push(array.clone());
        self.units.push(ARRAY);
        for index in 0..JsArray::from_object(array.clone())?.length(scope.js)? {
            if !array.has_own_property(index, scope.js)? {
                return Ok(false);
            }
            let item = array.get(index, scope.js)?;
            if !self.key(scope, &item)? {
                return Ok(false);
            }
        }
        self.units.push(END);
        self.open.pop();
        Ok(true)
    }
}

/// Takes one key from the front. The end of an array gives undefined.
///
/// <https://w3c.github.io/IndexedDB/#convert-a-key-to-a-value>
fn decode(scope: &mut Scope, units: &mut dyn Iterator<Item = u16>) -> Outcome {
    match units.next().unwrap_or(END) {
        NUMBER => Ok(decode_number(units).into()),
        DATE => {
            let (time, date) =
                (decode_number(units), scope.js.intrinsics().constructors().date().constructor());
            date.construct(&[time.into()], None, scope.js).map(Into::into)
        }
        STRING => Ok(JsString::from(&decode_run(units)[..]).into()),
        BINARY => {
            let bytes = Vec::from_iter(decode_run(units).into_iter().map(|unit| unit as u8));
            scope.array_buffer(&bytes).map(Into::into)
        }
        ARRAY => {
            let items = std::iter::repeat_with(|| decode(scope, units));
            let items = items.take_while(|item| !item.as_ref().is_ok_and(JsValue::is_undefined));
            items.collect::<JsResult<Vec<_>>>()?.to_js(scope)
        }
        _ => Ok(JsValue::undefined()),
    }
}

fn decode_number(units: &mut dyn Iterator<Item = u16>) -> f64 {
    let ordered = units.take(4).fold(0, |bits, unit| bits << 16 | u64::from(unit));
    f64::from_bits(if ordered >> 63 == 0 { !ordered } else { ordered ^ 1 << 63 })
}

fn decode_run(units: &mut dyn Iterator<Item = u16>) -> Vec<u16> {
    let next = || match units.next()? {
        END => None,
        ESCAPE => units.next(),
        unit => Some(unit - 1),
    };
    std::iter::from_fn(next).collect()
}
