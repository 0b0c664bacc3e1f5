//! Boa's optimiser changes meanings: it turns `x ** 2` into `x * x`, `x / 2` into `x * 0.5` and
//! `(true && o.m)()` into a method call.

use boa_engine::Context;
use boa_engine::optimizer::OptimizerOptions;

pub(super) fn install(context: &mut Context) {
    context.set_optimizer_options(OptimizerOptions::empty());
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn expressions_keep_their_meaning() {
        assert_cured("var n = 0, x = { valueOf: () => ++n }; x ** 2; n", "1");
        assert_cured("var o = { m() { return this === o } }; (true && o.m)()", "false");
    }
}
