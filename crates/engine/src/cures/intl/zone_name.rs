//! Browsers end `String(date)` with the name of the machine's time zone, which Boa does not know.
//! Boa also writes the wrong offset there in the hours round a change of the clocks.

use std::path::Path;
use std::sync::OnceLock;

use boa_engine::object::builtins::JsDate;
use boa_engine::{Context, JsResult, JsString, JsValue};

use super::scripts;
use crate::cures::region::named_zone;
use crate::patching::{method, patch};
use crate::to_string;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let date = context.intrinsics().constructors().date();
    let (constructor, prototype) = (date.constructor(), date.prototype());
    for name in ["toString", "toTimeString"] {
        let built_in = method(context, &prototype, name)?;
        patch(context, &built_in, |this, args, original, context| {
            let text = original.call(this, args, context)?;
            let date = JsDate::from_object(this.to_object(context)?)?;
            with_zone(&text, &date, context)
        })?;
    }
    patch(context, &constructor, |new_target, args, original, context| {
        match new_target.as_object() {
            Some(target) => original.construct(args, Some(&target), context).map(JsValue::from),
            None => {
                let now = JsDate::new(context);
                let text = now.to_string(context)?;
                with_zone(&text, &now, context)
            }
        }
    })
}

fn with_zone(text: &JsValue, date: &JsDate, context: &mut Context) -> JsResult<JsValue> {
    let text = to_string(&text.to_string(context)?);
    let Some((start, _)) = text.split_once("GMT") else {
        return Ok(JsString::from(text.as_str()).into());
    };
    let time = date.get_time(context)?;
    let name = match local_zone().as_deref() {
        // The usual case on a server needs no script.
        Some("UTC" | "Etc/UTC") => "Coordinated Universal Time".to_owned(),
        _ => to_string(&scripts::call(context, "zones", "localName", &[time])?.to_string(context)?),
    };
    let west = date.get_timezone_offset(context)?.to_number(context)? as i32;
    let sign = if west > 0 { '-' } else { '+' };
    let (hours, minutes) = (west.abs() / 60, west.abs() % 60);
    Ok(JsString::from(format!("{start}GMT{sign}{hours:02}{minutes:02} ({name})").as_str()).into())
}

pub(super) fn local_zone() -> Option<String> {
    named_zone(|zone| zone.name.clone()).or_else(|| zone_of_machine().map(String::from))
}

/// Found where the C library finds it, since Boa's offsets come from there.
fn zone_of_machine() -> Option<&'static str> {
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
