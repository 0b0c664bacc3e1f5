//! `splice` ends by setting the array's length, and Boa then deletes nothing. Items that an
//! argument's `valueOf` has added stay, past that length.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};

use crate::patching::patch_methods;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().array().prototype();
    patch_methods(context, &prototype, &["splice"], |this, args, original, context| {
        let removed = original.call(this, args, context)?;
        if args.iter().take(2).any(JsValue::is_object)
            && let Some(array) = this.as_object().filter(JsObject::is_array)
        {
            delete_past_the_end(&array, context)?;
        }
        Ok(removed)
    })
}

fn delete_past_the_end(array: &JsObject, context: &mut Context) -> JsResult<()> {
    let length = array.get(js_string!("length"), context)?.to_u32(context)?;
    for key in array.own_property_keys(context)?.into_iter().rev() {
        if matches!(key, PropertyKey::Index(index) if index.get() >= length) {
            array.delete_property_or_throw(key, context)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn items_that_a_conversion_adds_are_deleted() {
        let code =
            "const a = [1, 2]; a.splice({ valueOf: () => (a.push(3, 4), 1) }); Object.keys(a)";
        crate::testing::assert_cured(code, "0");
    }
}
