//! Boa's `Intl` takes its default locale from the environment, has no number styles, no
//! `formatToParts` and no `RelativeTimeFormat`, and writes dates wrongly.
//!
//! The formats of numbers, dates and relative times are JavaScript, compiled when a page first
//! uses one. They refuse whatever `facts.txt` does not cover.

mod default_locale;
mod locale_compare;
mod reentry;
mod scripts;
mod zone_name;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsResult, NativeFunction};

pub use self::scripts::local_time_zone;
use crate::patching::method;
use crate::{Key, native_function};

/// Each with the script that has it.
const CONSTRUCTORS: [(&str, &str); 3] = [
    ("NumberFormat", "numbers"),
    ("DateTimeFormat", "dates"),
    ("RelativeTimeFormat", "relative_times"),
];

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let intl = method(context, &context.global_object(), "Intl")?;
    scripts::install(context, &intl)?;
    default_locale::install(context, &intl)?;
    locale_compare::install(context)?;
    reentry::install(context, &intl)?;
    zone_name::install(context)?;
    super::region::install(context)?;

    for (name, script) in CONSTRUCTORS {
        let get = NativeFunction::from_copy_closure(move |_, _, context| {
            scripts::load(context, script)?.get(Key(name), context)
        });
        let set = NativeFunction::from_copy_closure(move |_, args, context| {
            let value = args.get_or_undefined(0).clone();
            scripts::load(context, script)?.set(Key(name), value, true, context).map(Into::into)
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
    for (prototype, name, script, ours) in [
        (all.number().prototype(), "toLocaleString", "numbers", "number"),
        (all.bigint().prototype(), "toLocaleString", "numbers", "bigInt"),
        (all.array().prototype(), "toLocaleString", "lists", "array"),
        (all.typed_array().prototype(), "toLocaleString", "lists", "typedArray"),
        (date.clone(), "toLocaleString", "dates", "dateAndTime"),
        (date.clone(), "toLocaleDateString", "dates", "date"),
        (date, "toLocaleTimeString", "dates", "time"),
    ] {
        let body = NativeFunction::from_copy_closure(move |this, args, context| {
            let args: Vec<_> = std::iter::once(this).chain(args).cloned().collect();
            scripts::call(context, script, ours, &args)
        });
        prototype.set(Key(name), native_function(context, name, 0, body), true, context)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    #[test]
    fn everyday_formats_are_right() {
        assert_cured(
            "new Date(2020, 0, 2, 15, 4, 5).toLocaleString('en-US')",
            "1/2/2020, 3:04:05 PM",
        );
        assert_cured("new Date(2020, 0, 2).toLocaleDateString('de')", "2.1.2020");
        assert_cured(
            "1234.5.toLocaleString('en-US', { style: 'currency', currency: 'USD' })",
            "$1,234.50",
        );
        assert_cured("new Intl.RelativeTimeFormat().format(-2, 'day')", "2 days ago");
    }

    #[test]
    fn what_the_facts_do_not_cover_is_refused() {
        for code in [
            "new Date(0).toLocaleDateString('th')",
            "new Date(0).toLocaleDateString('en-u-ca-hebrew')",
            "new Date(0).toLocaleString('en', { dayPeriod: 'long' })",
            "new Date(0).toLocaleString('en', { timeZoneName: 'longGeneric' })",
            "new Date(0).toLocaleString('de', { era: 'long' })",
            "new Date(0).toLocaleString('de', { timeZone: 'Asia/Dubai', timeZoneName: 'long' })",
            "1..toLocaleString('en', { numberingSystem: 'tibt' })",
            "1..toLocaleString('de', { style: 'unit', unit: 'stone' })",
            "1..toLocaleString('th', { notation: 'compact' })",
            "new Intl.RelativeTimeFormat('th')",
        ] {
            let outcome = evaluate_cured(code);
            assert!(outcome.starts_with("threw RangeError: jsloop lacks "), "{code}: {outcome}");
        }
    }
}
