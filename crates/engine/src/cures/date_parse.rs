//! Boa parses only the date formats that the standard requires. Pages use the many that V8 takes:
//! a loose ISO form, and otherwise numbers and words in almost any order.

use boa_engine::object::builtins::JsDate;
use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};

use crate::patching::{method, patch};
use crate::state::{keep_in_realm, realm_slot};
use crate::to_string;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const ZONES: [(&str, i64); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];
const LATEST_TIME: f64 = 8.64e15;

/// `Date.UTC`, taken before a page can replace it.
#[derive(Trace, Finalize)]
struct Utc(JsObject);

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let date = context.intrinsics().constructors().date().constructor();
    let utc = Utc(method(context, &date, "UTC")?);
    keep_in_realm(context, utc);
    let parse = method(context, &date, "parse")?;
    patch(context, &parse, |_, args, _, context| time_value(args.get_or_undefined(0), context))?;
    patch(context, &date, |new_target, args, original, context| {
        let Some(new_target) = new_target.as_object() else {
            return original.call(new_target, args, context);
        };
        let mut args = args.to_vec();
        if let [only] = &mut args[..]
            && only.as_object().is_none_or(|it| JsDate::from_object(it).is_err())
        {
            *only = only.to_primitive(context, PreferredType::Default)?;
            if only.is_string() {
                *only = time_value(only, context)?;
            }
        }
        original.construct(&args, Some(&new_target), context).map(Into::into)
    })
}

fn time_value(text: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let text = to_string(&text.to_string(context)?).to_ascii_lowercase();
    let Some(Parts { date: [year, month, day], time, offset_minutes }) = parse(&text) else {
        return Ok(JsValue::nan());
    };
    // The calendar repeats every 400 years, which keeps clear of the rule for two-digit years.
    let (year, shift) =
        if (0..100).contains(&year) { (year + 400, 146_097.0 * 864e5) } else { (year, 0.0) };
    let numbers: Vec<_> =
        [year, month - 1, day].into_iter().chain(time).map(|it| JsValue::from(it as f64)).collect();
    let date = context.intrinsics().constructors().date().constructor();
    let time = match offset_minutes {
        None => JsDate::from_object(date.construct(&numbers, None, context)?)?.get_time(context)?,
        Some(_) => realm_slot::<Utc>(context).0.call(&JsValue::undefined(), &numbers, context)?,
    };
    let time = time.to_number(context)? - shift - offset_minutes.unwrap_or(0) as f64 * 6e4;
    Ok(if time.abs() <= LATEST_TIME { time.into() } else { JsValue::nan() })
}

struct Parts {
    date: [i64; 3],
    /// Hours to milliseconds.
    time: [i64; 4],
    /// `None` for local time.
    offset_minutes: Option<i64>,
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    /// Numbers of the date, in the order written.
    date: Vec<i64>,
    named_month: Option<i64>,
    time: Vec<i64>,
    half_day: Option<i64>,
    offset_minutes: Option<i64>,
    is_iso: bool,
}

fn parse(text: &str) -> Option<Parts> {
    let mut reader = Reader { rest: text, ..Reader::default() };
    if reader.iso_date().is_none() {
        reader = Reader { rest: text, ..Reader::default() };
    } else if reader.rest.is_empty() {
        reader.offset_minutes = Some(0);
    } else if reader.take("t") {
        reader.iso_time()?;
    }
    reader.loose()?;
    reader.parts()
}

fn milliseconds(fraction: &str) -> Option<i64> {
    format!("{fraction:0<3}")[..3].parse().ok().filter(|_| !fraction.is_empty())
}

impl<'a> Reader<'a> {
    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let run;
        (run, self.rest) =
            self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        run
    }

    fn digits(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_digit())
    }

    fn fixed(&mut self, length: usize, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
        Some(self.digits())
            .filter(|it| it.len() == length)?
            .parse()
            .ok()
            .filter(|it| range.contains(it))
    }

    fn sign(&mut self) -> Option<i64> {
        if self.take("+") { Some(1) } else { self.take("-").then_some(-1) }
    }

    fn iso_date(&mut self) -> Option<()> {
        let year = match self.sign() {
            Some(sign) => sign * self.fixed(6, i64::from(sign < 0)..=999_999)?,
            None => self.fixed(4, 0..=9999)?,
        };
        self.date.push(year);
        for last in [12, 31] {
            if self.take("-") {
                let number = self.fixed(2, 1..=last)?;
                self.date.push(number);
            }
        }
        self.is_iso = true;
        Some(())
    }

    fn iso_time(&mut self) -> Option<()> {
        self.time = vec![self.fixed(2, 0..=24)?, self.take(":").then(|| self.fixed(2, 0..=59))??];
        if self.take(":") {
            let seconds = self.fixed(2, 0..=59)?;
            let fraction = if self.take(".") { milliseconds(self.digits())? } else { 0 };
            self.time.extend([seconds, fraction]);
        }
        if self.take("z") {
            self.offset_minutes = Some(0);
        } else if let Some(sign) = self.sign() {
            let clock = match self.rest.contains(':') {
                true => {
                    self.fixed(2, 0..=23)? * 100
                        + self.take(":").then(|| self.fixed(2, 0..=59))??
                }
                false => self.fixed(4, 0..=2359).filter(|it| it % 100 < 60)?,
            };
            self.offset_minutes = Some(sign * (clock / 100 * 60 + clock % 100));
        }
        self.rest.is_empty().then_some(())
    }

    fn loose(&mut self) -> Option<()> {
        while let Some(next) = self.rest.chars().next() {
            let has_number = !(self.date.is_empty() && self.time.is_empty());
            match next {
                '0'..='9' => self.number()?,
                '+' | '-' if self.offset_minutes == Some(0) || !self.time.is_empty() => {
                    self.offset()?
                }
                '+' | '-' | ')' if has_number => return None,
                '(' => self.rest = self.rest.split_once(')').map_or("", |it| it.1),
                'A'.. if !next.is_whitespace() => self.word(has_number)?,
                _ => self.rest = &self.rest[next.len_utf8()..],
            }
        }
        Some(())
    }

    fn number(&mut self) -> Option<()> {
        let number: i64 = self.digits().parse().ok().filter(|it| *it < 1_000_000_000)?;
        if self.take(":") {
            self.time.push(number);
        } else if (1..3).contains(&self.time.len()) && number < 60 {
            self.time.push(number);
            if self.take(".") {
                let fraction = milliseconds(self.digits())?;
                self.time.push(fraction);
            } else if self.rest.starts_with(|c: char| !c.is_whitespace() && !"z+-".contains(c)) {
                return None;
            }
            self.time.resize(4, 0);
        } else {
            self.date.push(number);
            self.take("-");
        }
        Some(())
    }

    fn offset(&mut self) -> Option<()> {
        let (sign, digits) = (self.sign()?, self.digits());
        let number: i64 = Some(digits).filter(|it| it.len() <= 4)?.parse().ok()?;
        let minutes = match digits.len() {
            _ if self.take(":") => {
                number * 60 + self.digits().parse::<i64>().ok().filter(|it| *it < 60)?
            }
            ..=2 => number * 60,
            _ => number / 100 * 60 + number % 100,
        };
        self.offset_minutes = Some(sign * minutes);
        Some(())
    }

    /// Unknown words are skipped before the first number, which takes care of weekdays.
    fn word(&mut self, has_number: bool) -> Option<()> {
        let word = self.take_while(|c| c >= 'A' && !c.is_whitespace());
        if let Some(index) = MONTHS.iter().position(|month| word.starts_with(month)) {
            self.named_month = Some(index as i64 + 1);
            self.take("-");
        } else if matches!(word, "am" | "pm") && !self.time.is_empty() {
            self.half_day = Some(i64::from(word == "pm"));
        } else if let Some((_, hours)) = ZONES.iter().find(|zone| has_number && zone.0 == word) {
            self.offset_minutes = Some(hours * 60);
        } else if has_number || self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        Some(())
    }

    fn parts(self) -> Option<Parts> {
        fn padded<const N: usize>(numbers: &[i64], with: i64) -> Option<[i64; N]> {
            (numbers.len() <= N)
                .then(|| std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(with)))
        }
        let is_day = |number| (1..=31).contains(&number);
        let [a, b, c] = padded(&self.date, 1).filter(|_| !self.date.is_empty())?;
        let [year, month, day] = match self.named_month {
            Some(month) if is_day(a) => [b, month, a],
            Some(month) => [a, month, b],
            None if self.is_iso || !is_day(a) => [a, b, c],
            None => [c, a, b],
        };
        let year = match year {
            0..50 if !self.is_iso => year + 2000,
            50..100 if !self.is_iso => year + 1900,
            _ => year,
        };
        let mut time: [i64; 4] = padded(&self.time, 0)?;
        if let Some(half) = self.half_day {
            time[0] = Some(time[0]).filter(|hour| *hour <= 12)? % 12 + 12 * half;
        }
        let is_time =
            time == [24, 0, 0, 0] || time.iter().zip([24, 60, 60, 1000]).all(|(it, end)| *it < end);
        let parts = Parts { date: [year, month, day], time, offset_minutes: self.offset_minutes };
        (is_time && (1..=12).contains(&month) && is_day(day)).then_some(parts)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn everyday_spellings_are_dates() {
        for text in ["2020-01-02 03:04:05", "2020/01/02", "Jan 2, 2020", "1/2/2020", "2020-1-2"] {
            assert_cured(
                &format!(
                    "const d = new Date('{text}'); [d.getFullYear(), d.getMonth(), d.getDate()]"
                ),
                "2020,0,2",
            );
        }
        assert_cured("Date.parse('2020-01-02T03:04:05.123456+0100')", "1577930645123");
    }
}
