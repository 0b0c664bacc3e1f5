//! Media queries about the page. They need no layout.

use jsloop_render::{MediaQueryList, Medium};

use crate::agent::Scope;
use crate::html::navigation::navigable::Navigable;

pub(crate) fn medium(scope: &Scope) -> Medium {
    let viewport = Navigable::of(scope).viewport.get();
    let [width, height] =
        [viewport.width, viewport.height].map(|it| f64::from(it) / viewport.scale);
    Medium { width, height, scale: viewport.scale }
}

/// Takes a `media` attribute.
///
/// <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#matches-the-environment>
pub(crate) fn matches_media(scope: &Scope, media: Option<&str>) -> bool {
    media.is_none_or(|media| MediaQueryList::parse(media).matches(medium(scope)))
}
