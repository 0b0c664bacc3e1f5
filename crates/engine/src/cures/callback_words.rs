//! V8's error for an array method's callback shows what was given in its place. Boa's does not, and
//! it is too late to look when the error is caught.

use boa_engine::{Context, JsArgs, JsResult, js_error};

use crate::errors::error_words::show_typed;
use crate::patching::patch_methods;

const METHODS: [&str; 12] = [
    "every",
    "filter",
    "find",
    "findIndex",
    "findLast",
    "findLastIndex",
    "flatMap",
    "forEach",
    "map",
    "reduce",
    "reduceRight",
    "some",
];

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().array().prototype();
    patch_methods(context, &prototype, &METHODS, |this, args, original, context| {
        let callback = args.get_or_undefined(0);
        original.call(this, args, context).map_err(|error| {
            let is_about_callback =
                this.is_object() && !callback.is_callable() && error.as_native().is_some();
            if is_about_callback {
                js_error!(TypeError: "{} is not a function", show_typed(callback))
            } else {
                error
            }
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_callback_is_shown() {
        crate::testing::assert_cured(
            "try { [].map(1) } catch (e) { e.message }",
            "number 1 is not a function",
        );
    }
}
