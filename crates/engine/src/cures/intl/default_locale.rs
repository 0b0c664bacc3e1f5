//! Boa would take the machine's language, so the services that stay Boa's get the region's locale
//! when a page names no locale.

use boa_engine::JsString;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};

use crate::cures::region::default_locale;
use crate::patching::{method, patch, patch_methods};

pub(super) fn install(context: &mut Context, intl: &JsObject) -> JsResult<()> {
    for name in ["Collator", "ListFormat", "PluralRules", "Segmenter"] {
        let constructor = method(context, intl, name)?;
        patch(context, &constructor, |new_target, args, original, context| {
            let args = with_default(args, 0);
            match new_target.as_object() {
                Some(it) => original.construct(&args, Some(&it), context).map(JsValue::from),
                None => original.call(new_target, &args, context),
            }
        })?;
    }
    let string = context.intrinsics().constructors().string().prototype();
    let names = ["toLocaleLowerCase", "toLocaleUpperCase"];
    patch_methods(context, &string, &names, |this, args, original, context| {
        original.call(this, &with_default(args, 0), context)
    })
}

/// The arguments, of which the one at `index` is the locales.
fn with_default(args: &[JsValue], index: usize) -> Vec<JsValue> {
    let mut args = args.to_vec();
    args.resize(args.len().max(index + 1), JsValue::undefined());
    let locales = &mut args[index];
    let is_empty_list = locales.as_object().is_some_and(|it| {
        it.is_array() && it.borrow().properties().index_property_keys().len() == 0
    });
    if locales.is_undefined() || is_empty_list || *locales == JsValue::from(js_string!("default")) {
        *locales = JsString::from(default_locale()).into();
    }
    args
}
