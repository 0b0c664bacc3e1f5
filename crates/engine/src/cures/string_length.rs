//! Boa tries to make a string of any length that is asked for, and the process may die of it.

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_error};

use crate::patching::{method, patch};

/// V8's, in UTF-16 units.
const LONGEST_STRING: f64 = ((1 << 29) - 24) as f64;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().string().prototype();
    let repeat = method(context, &prototype, "repeat")?;
    patch(context, &repeat, |this, args, original, context| {
        let (text, count) = (
            this.require_object_coercible()?.to_string(context)?,
            args.get_or_undefined(0).to_number(context)?,
        );
        if count.is_finite() {
            check_length(text.len() as f64 * count.trunc())?;
        }
        // Boa would count all the way up.
        let count = if text.is_empty() && count.is_finite() { count.min(1.0) } else { count };
        original.call(&text.into(), &[count.into()], context)
    })?;
    ["padStart", "padEnd"].into_iter().try_for_each(|name| {
        let pad = method(context, &prototype, name)?;
        patch(context, &pad, |this, args, original, context| {
            let (text, length) = (
                this.require_object_coercible()?.to_string(context)?,
                args.get_or_undefined(0).to_number(context)?,
            );
            let filler = args.get_or_undefined(1);
            if !filler.as_string().is_some_and(|it| it.is_empty()) {
                check_length(length)?;
            }
            original.call(&text.into(), &[JsValue::from(length), filler.clone()], context)
        })
    })
}

fn check_length(length: f64) -> JsResult<()> {
    if length > LONGEST_STRING {
        Err(js_error!(RangeError: "Invalid string length"))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::evaluate_cured;

    /// Bare Boa is not tried: it would take the tests' process with it.
    #[test]
    fn a_string_that_is_too_long_is_a_range_error() {
        for code in [
            "'x'.repeat(2 ** 31)",
            "'ab'.repeat(2 ** 28)",
            "'x'.padStart(2 ** 40)",
            "''.padEnd(Infinity, 'ab')",
        ] {
            assert_eq!(evaluate_cured(code), "threw RangeError: Invalid string length", "{code}");
        }
        let code =
            "['ab'.repeat(2.5), ''.repeat(2 ** 50), '7'.padStart('3', 0), 'x'.padEnd(2 ** 40, '')]";
        assert_eq!(evaluate_cured(code), "abab,,007,x");
    }
}
