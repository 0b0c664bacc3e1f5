//! Boa's `join` goes once more round an array that holds itself at a distance, where browsers give
//! an empty string for it. And it leaves out the only letter of `[].join.call('a')`.

use std::cell::RefCell;

use boa_engine::{Context, JsObject, JsResult, js_string};

use crate::patching::patch_methods;
use crate::state::{share, slot};

/// The arrays whose joining is under way.
#[derive(Default)]
struct Joining(RefCell<Vec<JsObject>>);

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    share(context, |_| Joining::default());
    let prototype = context.intrinsics().constructors().array().prototype();
    patch_methods(context, &prototype, &["join"], |this, args, original, context| {
        let (array, joining) = (this.to_object(context)?, slot::<Joining>(context));
        if joining.0.borrow().contains(&array) {
            return Ok(js_string!().into());
        }
        joining.0.borrow_mut().push(array.clone());
        let text = original.call(&array.into(), args, context);
        joining.0.borrow_mut().pop();
        text
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn a_cycle_is_left_out_and_a_letter_is_not() {
        assert_cured("const a = [1]; a.push([a, 2]); a.join('-')", "1-,2");
        assert_cured("[].join.call('a')", "a");
    }
}
