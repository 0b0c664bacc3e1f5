//! Runs each of this folder's scripts at first need, and gives it the host of `host.d.ts`.

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_error};
use boa_gc::{Finalize, Trace};

use super::zone_name::local_zone;
use crate::cures::region::default_locale;
use crate::patching::{add_method, method};
use crate::state::{keep_in_realm, realm_slot};
use crate::{Key, evaluate_internal, to_string};

const SCRIPTS: [(&str, &str); 9] = [
    ("date_patterns", include_str!("date_patterns.js")),
    ("dates", include_str!("dates.js")),
    ("lists", include_str!("lists.js")),
    ("locales", include_str!("locales.js")),
    ("number_parts", include_str!("number_parts.js")),
    ("numbers", include_str!("numbers.js")),
    ("relative_times", include_str!("relative_times.js")),
    ("rounding", include_str!("rounding.js")),
    ("zones", include_str!("zones.js")),
];
static FACTS: &str = include_str!("facts.txt");

#[derive(Trace, Finalize)]
struct Scripts {
    host: JsObject,
    /// What each script returned, by its name.
    loaded: JsObject,
}

pub(super) fn install(context: &mut Context, intl: &JsObject) -> JsResult<()> {
    let host = JsObject::with_null_proto();
    // Taken now, since a polyfill that replaces one of these may itself use our formats.
    let temporal = method(context, &context.global_object(), "Temporal")?;
    for (holder, name) in
        [(intl, "getCanonicalLocales"), (intl, "PluralRules"), (&temporal, "ZonedDateTime")]
    {
        let built_in = method(context, holder, name)?;
        host.set(Key(name), built_in, true, context)?;
    }
    let methods: [(&str, NativeFunctionPointer); 4] = [
        ("load", |_, args, context| load(context, &text(args, 0)).map(JsValue::from)),
        ("line", |_, args, _| Ok(or_undefined(line(&text(args, 0), &text(args, 1))))),
        ("localZone", |_, _, _| Ok(or_undefined(local_zone().as_deref()))),
        ("defaultLocale", |_, _, _| Ok(JsString::from(default_locale()).into())),
    ];
    for (name, body) in methods {
        add_method(context, &host, name, 0, body);
    }
    keep_in_realm(context, Scripts { host, loaded: JsObject::with_null_proto() });
    Ok(())
}

pub(super) fn load(context: &mut Context, name: &str) -> JsResult<JsObject> {
    let scripts = realm_slot::<Scripts>(context);
    if let Some(exports) = scripts.loaded.get(Key(name), context)?.as_object() {
        return Ok(exports);
    }
    let Some((_, source)) = SCRIPTS.into_iter().find(|it| it.0 == name) else {
        return Err(js_error!("Intl has no such script"));
    };
    let script = evaluate_internal(context, source)?.to_object(context)?;
    let exports = script.call(&JsValue::undefined(), &[scripts.host.clone().into()], context)?;
    scripts.loaded.set(Key(name), exports.clone(), true, context)?;
    exports.to_object(context)
}

pub(super) fn call(
    context: &mut Context,
    script: &str,
    function: &str,
    args: &[JsValue],
) -> JsResult<JsValue> {
    let exports = load(context, script)?;
    method(context, &exports, function)?.call(&JsValue::undefined(), args, context)
}

/// The name by which `Intl` knows the machine's time zone, if it knows one.
pub fn local_time_zone(context: &mut Context) -> JsResult<JsValue> {
    call(context, "zones", "findZone", &[])?.to_object(context)?.get(Key("id"), context)
}

fn line(section: &str, name: &str) -> Option<&'static str> {
    FACTS.lines().find(|line| {
        let rest = line.strip_prefix(section).and_then(|it| it.strip_prefix(' '));
        rest.and_then(|it| it.split_once('\t'))
            .is_some_and(|(names, _)| names.split(' ').any(|it| it.eq_ignore_ascii_case(name)))
    })
}

fn text(args: &[JsValue], index: usize) -> String {
    args.get_or_undefined(index).as_string().map(|it| to_string(&it)).unwrap_or_default()
}

fn or_undefined(text: Option<&str>) -> JsValue {
    text.map(|it| JsValue::from(JsString::from(it))).unwrap_or_default()
}
