//! Boa's `toExponential` rounds a tie to the even digit; the standard rounds it up.

use boa_engine::{Context, JsArgs, JsResult};

use super::{method, patch};

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().number().prototype();
    let built_in = method(context, &prototype, "toExponential")?;
    patch(context, &built_in, |this, args, original, context| {
        let tie =
            this.as_number().zip(args.get_or_undefined(0).as_i32()).filter(|&(number, digits)| {
                // No double has more significant digits than this.
                let exact = format!("{:.767e}", number.abs());
                let significand = exact.split('e').next().unwrap_or_default().trim_end_matches('0');
                significand.ends_with('5') && significand.len() as i64 == i64::from(digits) + 3
            });
        let nudged = tie.map(|(number, _)| number.abs().next_up().copysign(number));
        // Beyond this many digits the nudge itself would show.
        let nudged = nudged.filter(|_| tie.is_some_and(|(_, digits)| digits < 15));
        original.call(&nudged.map_or(this.clone(), Into::into), args, context)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn ties_round_away_from_zero() {
        let code = "[1.25.toExponential(1), (-25).toExponential(0), 1.45.toExponential(1)]";
        crate::testing::assert_cured(code, "1.3e+0,-3e+1,1.4e+0");
    }
}
