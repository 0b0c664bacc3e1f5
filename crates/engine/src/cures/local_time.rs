//! To turn a local time into an instant, Boa takes the offset that held when Greenwich showed that
//! time. That is an hour out for some hours round each change of the clocks. And past the year 9999
//! it knows no offsets.
//!
//! So Boa works out the local time with no offset at all, and the offset is taken away here.

use super::region::named_zone;
use std::cell::Cell;

use boa_engine::context::{DefaultHooks, HostHooks};
use boa_engine::object::builtins::JsDate;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};

use crate::patching::{patch, patch_methods};
use crate::state::slot;

/// Each with the number of arguments that it reads.
const SETTERS: [(&str, usize); 8] = [
    ("setDate", 1),
    ("setFullYear", 3),
    ("setHours", 4),
    ("setMilliseconds", 1),
    ("setMinutes", 3),
    ("setMonth", 2),
    ("setSeconds", 2),
    ("setYear", 1),
];
const CONSTRUCTOR_ARGUMENTS: usize = 7;

const DAY_MS: f64 = 864e5;
/// The calendar repeats every 400 years.
const CYCLE_SECONDS: i64 = 146_097 * 86_400;
/// About the year 9170.
const FAR_SECONDS: i64 = 18 * CYCLE_SECONDS;

#[derive(Default)]
pub(crate) struct Zone {
    is_ignored: Cell<bool>,
}

impl Zone {
    /// What Boa is told, in seconds east of Greenwich.
    pub(crate) fn offset(&self, unix_seconds: i64) -> i32 {
        if self.is_ignored.get() { 0 } else { system_offset(unix_seconds) }
    }
}

fn system_offset(unix_seconds: i64) -> i32 {
    let known = match unix_seconds {
        FAR_SECONDS.. => FAR_SECONDS + unix_seconds % CYCLE_SECONDS,
        _ => unix_seconds.max(-FAR_SECONDS),
    };
    named_zone(|zone| (zone.offset)(known))
        .unwrap_or_else(|| DefaultHooks.local_timezone_offset_seconds(known))
}

fn offset_ms(time: f64) -> f64 {
    f64::from(system_offset((time / 1e3).floor() as i64)) * 1e3
}

/// A time that is skipped or comes twice has the offset from before the change.
///
/// <https://tc39.es/ecma262/#sec-utc-t>
fn utc(local: f64, offset_at: impl Fn(f64) -> f64) -> f64 {
    let (before, after) = (offset_at(local - DAY_MS), offset_at(local + DAY_MS));
    let holds = |offset: f64| offset_at(local - offset) == offset;
    local - if before == after || holds(before) || !holds(after) { before } else { after }
}

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let date = context.intrinsics().constructors().date();
    let (constructor, prototype) = (date.constructor(), date.prototype());
    patch(context, &constructor, construct)?;
    patch_methods(context, &prototype, &SETTERS.map(|it| it.0), set)
}

/// They are converted beforehand, so that no script runs while the zone is ignored.
fn numbers(args: &[JsValue], count: usize, context: &mut Context) -> JsResult<Vec<JsValue>> {
    args.iter().take(count).map(|it| it.to_number(context).map(JsValue::from)).collect()
}

fn without_zone<T>(context: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    let zone = slot::<Zone>(context);
    zone.is_ignored.set(true);
    let result = work(context);
    zone.is_ignored.set(false);
    result
}

fn time_of(date: &JsDate, context: &mut Context) -> JsResult<f64> {
    date.get_time(context)?.to_number(context)
}

fn construct(
    new_target: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(target) = new_target.as_object() else {
        return original.call(new_target, args, context);
    };
    if args.len() < 2 {
        return original.construct(args, Some(&target), context).map(JsValue::from);
    }
    let parts = numbers(args, CONSTRUCTOR_ARGUMENTS, context)?;
    let plain = without_zone(context, |context| original.construct(&parts, None, context))?;
    let local = time_of(&JsDate::from_object(plain)?, context)?;
    // At the very end of the range, an instant may be valid where its local time is not.
    let args = if local.is_nan() { parts } else { vec![utc(local, offset_ms).into()] };
    original.construct(&args, Some(&target), context).map(JsValue::from)
}

fn set(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(date) = this.as_object().and_then(|it| JsDate::from_object(it).ok()) else {
        return original.call(this, args, context);
    };
    let name = original.get(js_string!("name"), context)?.to_string(context)?;
    let (name, count) = SETTERS.into_iter().find(|it| name == it.0).unwrap_or_default();
    let old = time_of(&date, context)?;
    let old_local = old + offset_ms(old);
    if old.is_nan() && !name.ends_with("Year") {
        return original.call(this, args, context);
    }
    let parts = numbers(args, count, context)?;
    let fits = old.is_nan() == date.set_time(old_local, context)?.to_number(context)?.is_nan();
    let local = without_zone(context, |context| original.call(this, &parts, context))?
        .to_number(context)?;
    if fits && !local.is_nan() {
        return date.set_time(utc(local, offset_ms), context);
    }
    date.set_time(old, context)?;
    original.call(this, &parts, context)
}

#[cfg(test)]
mod tests {
    use super::utc;

    /// `tests/language.rs` compares real zones with Node.
    #[test]
    fn a_time_near_a_change_has_the_offset_of_its_own_side() {
        const HOUR: f64 = 36e5;
        let forward = |time| if time < 7.0 * HOUR { -5.0 * HOUR } else { -4.0 * HOUR };
        let back = |time| if time < 6.0 * HOUR { -4.0 * HOUR } else { -5.0 * HOUR };
        assert_eq!([1.5, 2.5, 3.5].map(|it| utc(it * HOUR, forward) / HOUR), [6.5, 7.5, 7.5]);
        assert_eq!([0.5, 1.5, 2.5].map(|it| utc(it * HOUR, back) / HOUR), [4.5, 5.5, 7.5]);
    }
}
