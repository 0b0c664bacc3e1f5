//! What the user has asked of every page on this thread, such as a dark colour scheme.

use std::cell::RefCell;

use super::features::keyword_of;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preferences {
    pub is_printing: bool,
    /// Each feature with the keyword that holds.
    keywords: Vec<(String, &'static str)>,
}

thread_local! {
    static CURRENT: RefCell<Preferences> = RefCell::default();
}

impl Preferences {
    /// Returns false if the feature has no such keyword.
    pub fn prefer(&mut self, feature: &str, keyword: &str) -> bool {
        let known = keyword_of(feature, keyword);
        self.keywords.extend(known.map(|keyword| (feature.into(), keyword)));
        known.is_some()
    }

    /// Returns whether anything has changed. Each renderer must then be [told](crate::Renderer::follow_preferences).
    pub fn adopt(&self) -> bool {
        CURRENT.replace(self.clone()) != *self
    }
}

pub(crate) fn preferred_keyword(feature: &str) -> Option<&'static str> {
    CURRENT.with_borrow(|current| Some(current.keywords.iter().rfind(|it| it.0 == feature)?.1))
}

/// Stylo's device is always a screen, so while printing the two types change places.
pub(super) fn as_on_screen(media_type: &str) -> &str {
    match media_type {
        _ if !CURRENT.with_borrow(|current| current.is_printing) => media_type,
        "print" => "screen",
        "screen" => "print",
        _ => media_type,
    }
}
