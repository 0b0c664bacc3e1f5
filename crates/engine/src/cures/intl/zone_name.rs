//! Browsers end `String(date)` with the name of the machine's time zone, which Boa does not know.

use std::path::Path;
use std::sync::OnceLock;

use boa_engine::object::builtins::JsDate;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};

use super::scripts;
use crate::cures::{method, patch};
use crate::to_string;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let date = context.intrinsics().constructors().date();
    let (constructor, prototype) = (date.constructor(), date.prototype());
    for name in ["toString", "toTimeString"] {
        let built_in = method(context, &prototype, name)?;
        patch(context, &built_in, with_zone_name)?;
    }
    patch(context, &constructor, |new_target, args, original, context| {
        match new_target.as_object() {
            Some(target) => original.construct(args, Some(&target), context).map(JsValue::from),
            None => {
                let now = JsDate::new(context);
                let (text, time) = (now.to_string(context)?, now.get_time(context)?);
                named(&text, time, context)
            }
        }
    })
}

fn with_zone_name(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let text = original.call(this, args, context)?;
    let time = JsDate::from_object(this.to_object(context)?)?.get_time(context)?;
    named(&text, time, context)
}

fn named(text: &JsValue, time: JsValue, context: &mut Context) -> JsResult<JsValue> {
    if time.as_number().is_none_or(f64::is_nan) {
        return Ok(text.clone());
    }
    let name = match local_zone() {
        // The usual case on a server needs no script.
        Some("UTC" | "Etc/UTC") => "Coordinated Universal Time".to_owned(),
        _ => to_string(&scripts::call(context, "zones", "localName", &[time])?.to_string(context)?),
    };
    let text = to_string(&text.to_string(context)?);
    Ok(JsString::from(format!("{text} ({name})").as_str()).into())
}

/// Found where the C library finds it, since Boa's offsets come from there.
pub(super) fn local_zone() -> Option<&'static str> {
    static ZONE: OnceLock<Option<String>> = OnceLock::new();
    let find = || {
        let setting = std::env::var("TZ").unwrap_or_else(|_| "/etc/localtime".to_owned());
        let setting = setting.trim_start_matches(':');
        if !setting.starts_with('/') {
            return Some(if setting.is_empty() { "UTC" } else { setting }.to_owned());
        }
        if cfg!(unix) && !Path::new(setting).exists() {
            return Some("UTC".to_owned());
        }
        let file = std::fs::read_link(setting).unwrap_or_else(|_| setting.into());
        Some(file.to_str()?.rsplit_once("zoneinfo/")?.1.to_owned())
    };
    ZONE.get_or_init(find).as_deref()
}
