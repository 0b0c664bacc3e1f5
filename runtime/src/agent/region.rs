//! Gives the engine the locale and the time zone that a page's driver has asked for.

use std::rc::Rc;

use jiff::Timestamp;
use jsloop_engine::{NamedZone, Region, set_region};

use crate::outside::control::Persona;

/// It holds for the whole thread.
pub(crate) fn adopt_region(persona: &Persona) {
    let zone = persona.time_zone.clone().map(|zone| NamedZone {
        name: zone.iana_name().unwrap_or("UTC").into(),
        offset: Rc::new(move |seconds| {
            zone.to_offset(Timestamp::from_second(seconds).unwrap_or_default()).seconds()
        }),
    });
    set_region(Region { locale: persona.locale.clone(), zone });
}
