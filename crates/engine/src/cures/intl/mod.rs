//! Boa's `Intl` takes its default locale from the environment, has no number styles, no
//! `formatToParts` and no `RelativeTimeFormat`, and writes American dates wrongly.
//!
//! The formats are JavaScript, compiled when a page first uses one.

use std::cell::OnceCell;
use std::rc::Rc;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, js_string};

use super::{method, patch};
use crate::objects::slot;
use crate::{Key, evaluate_internal, native_function};

/// Each gives a function that takes Boa's own constructors, and an object to add its formats to.
const SCRIPTS: [&str; 3] =
    [include_str!("numbers.js"), include_str!("dates.js"), include_str!("relative_times.js")];
const CONSTRUCTORS: [&str; 3] = ["NumberFormat", "DateTimeFormat", "RelativeTimeFormat"];

struct Formats {
    boa: JsObject,
    supplied: OnceCell<JsObject>,
}

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let intl = method(context, &context.global_object(), "Intl")?;
    let boa = JsObject::with_null_proto();
    for name in
        ["Collator", "DateTimeFormat", "ListFormat", "NumberFormat", "PluralRules", "Segmenter"]
    {
        let constructor = method(context, &intl, name)?;
        patch(context, &constructor, construct_with_default_locale)?;
        boa.set(Key(name), constructor, true, context)?;
    }
    context.insert_data(Rc::new(Formats { boa, supplied: OnceCell::new() }));

    for name in CONSTRUCTORS {
        let get = NativeFunction::from_copy_closure(move |_, _, context| {
            supplied(context)?.get(Key(name), context)
        });
        let set = NativeFunction::from_copy_closure(move |_, args, context| {
            supplied(context)?
                .set(Key(name), args.first().cloned().unwrap_or_default(), true, context)
                .map(Into::into)
        });
        let [get, set] = [get, set].map(|it| native_function(context, name, 0, it));
        intl.define_property_or_throw(
            Key(name),
            PropertyDescriptor::builder().get(get).set(set).configurable(true),
            context,
        )?;
    }

    let all = context.intrinsics().constructors();
    let date = all.date().prototype();
    for (prototype, name, ours) in [
        (all.number().prototype(), "toLocaleString", "number"),
        (all.bigint().prototype(), "toLocaleString", "number"),
        (all.array().prototype(), "toLocaleString", "list"),
        (date.clone(), "toLocaleString", "dateAndTime"),
        (date.clone(), "toLocaleDateString", "date"),
        (date, "toLocaleTimeString", "time"),
    ] {
        let body = NativeFunction::from_copy_closure(move |this, args, context| {
            let args: Vec<_> = std::iter::once(this).chain(args).cloned().collect();
            supplied(context)?
                .get(Key(ours), context)?
                .to_object(context)?
                .call(this, &args, context)
        });
        prototype.set(Key(name), native_function(context, name, 0, body), true, context)?;
    }
    Ok(())
}

/// A run must not depend on the machine's language.
fn construct_with_default_locale(
    new_target: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let is_empty_list = |it: &JsValue| {
        it.as_object().is_some_and(|it| {
            it.is_array() && it.borrow().properties().index_property_keys().len() == 0
        })
    };
    let locales = args.first().filter(|it| {
        !it.is_undefined() && !is_empty_list(it) && **it != js_string!("default").into()
    });
    let args = [
        locales.cloned().unwrap_or(js_string!("en-US").into()),
        args.get(1).cloned().unwrap_or_default(),
    ];
    match new_target.as_object() {
        Some(new_target) => original.construct(&args, Some(&new_target), context).map(Into::into),
        None => original.call(new_target, &args, context),
    }
}

fn supplied(context: &mut Context) -> JsResult<JsObject> {
    let formats = slot::<Formats>(context);
    if let Some(supplied) = formats.supplied.get() {
        return Ok(supplied.clone());
    }
    let supplied = JsObject::with_null_proto();
    for script in SCRIPTS {
        let args = [formats.boa.clone().into(), supplied.clone().into()];
        evaluate_internal(context, script)?.to_object(context)?.call(
            &JsValue::undefined(),
            &args,
            context,
        )?;
    }
    Ok(formats.supplied.get_or_init(|| supplied).clone())
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn everyday_formats_are_right() {
        assert_cured(
            "new Date(2020, 0, 2, 15, 4, 5).toLocaleString('en-US')",
            "1/2/2020, 3:04:05 PM",
        );
        assert_cured(
            "1234.5.toLocaleString('en-US', { style: 'currency', currency: 'USD' })",
            "$1,234.50",
        );
        assert_cured("new Intl.RelativeTimeFormat().format(-2, 'day')", "2 days ago");
    }
}
