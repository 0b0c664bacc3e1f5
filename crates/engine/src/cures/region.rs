//! The locale and the time zone that script takes for its user's. A host may name others for a thread.

use std::cell::RefCell;
use std::rc::Rc;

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
    static REGION: RefCell<Region> = RefCell::default();
}

pub fn set_region(region: Region) {
    REGION.set(region);
}

/// A run must not depend on the machine's language.
pub(super) fn default_locale() -> String {
    REGION.with_borrow(|region| region.locale.clone()).unwrap_or_else(|| "en-US".into())
}

pub(super) fn named_zone<T>(read: impl FnOnce(&NamedZone) -> T) -> Option<T> {
    REGION.with_borrow(|region| region.zone.as_ref().map(read))
}
