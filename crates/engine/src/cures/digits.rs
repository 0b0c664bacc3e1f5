//! Boa's `toExponential` rounds a tie to the even digit, where the standard rounds it up. Its
//! `toPrecision` sees only a hundred decimal places, and panics on a number below them.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};

use crate::patching::{method, patch};

const MOST_DIGITS: usize = 100;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().number().prototype();
    let to_exponential = method(context, &prototype, "toExponential")?;
    patch(context, &to_exponential, |this, args, original, context| {
        with_digits((this, args, original), 0, context, |it, count| {
            Digits::of(it, count + 1).exponential()
        })
    })?;
    let to_precision = method(context, &prototype, "toPrecision")?;
    patch(context, &to_precision, |this, args, original, context| {
        with_digits((this, args, original), 1, context, |it, count| Digits::of(it, count).precise())
    })
}

/// Leaves to Boa all that has no digits to round, and all that is an error.
fn with_digits(
    (this, args, original): (&JsValue, &[JsValue], &JsObject),
    fewest: usize,
    context: &mut Context,
    write: fn(f64, usize) -> String,
) -> JsResult<JsValue> {
    let boxed = || this.as_object()?.downcast_ref::<f64>().map(|it| *it);
    let count = args.get_or_undefined(0);
    let Some(number) = this.as_number().or_else(boxed).filter(|_| !count.is_undefined()) else {
        return original.call(this, args, context);
    };
    let count = count.to_number(context)?.trunc();
    if !number.is_finite() || !(fewest as f64..=MOST_DIGITS as f64).contains(&count) {
        return original.call(this, &[count.into()], context);
    }
    let sign = if number < 0.0 { "-" } else { "" };
    Ok(JsString::from(format!("{sign}{}", write(number.abs(), count as usize))).into())
}

struct Digits {
    digits: String,
    /// The power of ten of the first.
    exponent: i32,
}

impl Digits {
    /// Rust rounds a tie to the even digit too.
    fn by_rust(number: f64, count: usize) -> Self {
        let text = format!("{number:.*e}", count - 1);
        let (digits, exponent) = text.split_once('e').expect("that format has an exponent");
        Self {
            digits: digits.replace('.', ""),
            exponent: exponent.parse().expect("it is a number"),
        }
    }

    fn of(number: f64, count: usize) -> Self {
        /// No double has more.
        const EXACT: usize = 768;
        let Self { digits: longer, exponent } = Self::by_rust(number, count + 1);
        let is_tie = longer.ends_with('5')
            && Self::by_rust(number, EXACT).digits.trim_end_matches('0') == longer;
        let (kept, last) = longer[..count].split_at(count - 1);
        match last.parse::<u8>() {
            Ok(even @ (0 | 2 | 4 | 6 | 8)) if is_tie => {
                Self { digits: format!("{kept}{}", even + 1), exponent }
            }
            _ => Self::by_rust(number, count),
        }
    }

    fn with_point_after(&self, count: usize) -> String {
        match self.digits.split_at(count) {
            (whole, "") => whole.into(),
            (whole, fraction) => format!("{whole}.{fraction}"),
        }
    }

    fn exponential(&self) -> String {
        format!("{}e{:+}", self.with_point_after(1), self.exponent)
    }

    fn precise(&self) -> String {
        match usize::try_from(self.exponent) {
            Ok(exponent) if exponent < self.digits.len() => self.with_point_after(exponent + 1),
            Err(_) if self.exponent >= -6 => {
                format!("0.{}{}", "0".repeat((-1 - self.exponent) as usize), self.digits)
            }
            _ => self.exponential(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn ties_round_away_from_zero() {
        let code = "[1.25.toExponential(1), (-25).toExponential(0), 1.45.toExponential(1), 9.5.toExponential(0)]";
        assert_cured(code, "1.3e+0,-3e+1,1.4e+0,1e+1");
    }

    #[test]
    fn a_number_of_any_size_has_its_precision() {
        let code = "[6.6e-120, 5e-324, 0, 1.25e-6, 12.5, 125].map(it => it.toPrecision(2))";
        assert_cured(code, "6.6e-120,4.9e-324,0.0,0.0000013,13,1.3e+2");
    }
}
