//! The locale and the time zone that script takes for its user's. A host may name others for a thread.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{Context, JsResult, JsString, JsValue};

use crate::patching::{method, patch_methods};

/// With neither, the locale is `en-US` and the zone is the machine's.
#[derive(Clone, Default)]
pub struct Region {
    /// A well-formed language tag.
    pub locale: Option<String>,
    pub zone: Option<NamedZone>,
}

#[derive(Clone)]
pub struct NamedZone {
    pub name: String,
    /// From a Unix time to the seconds east of Greenwich.
    pub offset: Rc<dyn Fn(i64) -> i32>,
}

thread_local! {
    static REGION: RefCell<Option<Region>> = const { RefCell::new(None) };
}

/// A thread that is to have one must be given one, if only the default, before it makes a realm.
pub fn set_region(region: Region) {
    REGION.set(Some(region));
}

/// A run must not depend on the machine's language.
pub(super) fn default_locale() -> String {
    REGION.with_borrow(|region| region.as_ref()?.locale.clone()).unwrap_or_else(|| "en-US".into())
}

pub(super) fn named_zone<T>(read: impl FnOnce(&NamedZone) -> T) -> Option<T> {
    REGION.with_borrow(|region| region.as_ref()?.zone.as_ref().map(read))
}

/// Boa's `Temporal.Now` asks the machine for its zone, and not the host.
pub(super) fn install(context: &mut Context) -> JsResult<()> {
    if REGION.with_borrow(Option::is_none) {
        return Ok(());
    }
    let temporal = method(context, &context.global_object(), "Temporal")?;
    let now = method(context, &temporal, "Now")?;
    patch_methods(context, &now, &["timeZoneId"], |this, args, original, context| {
        name_of_zone().map_or_else(|| original.call(this, args, context), Ok)
    })?;
    let names = ["plainDateISO", "plainDateTimeISO", "plainTimeISO", "zonedDateTimeISO"];
    patch_methods(context, &now, &names, |this, args, original, context| {
        let given = args.first().filter(|zone| !zone.is_undefined()).cloned();
        original.call(this, given.or_else(name_of_zone).as_slice(), context)
    })
}

fn name_of_zone() -> Option<JsValue> {
    named_zone(|zone| JsString::from(zone.name.as_str()).into())
}
