//! Media queries about the page. They need no layout.

use super::next_frame::request_frame;
use super::style_sheets::restyle;
use super::update::Rendering;
use jsloop_render::Preferences;
use jsloop_render::{MediaQueryList, Medium};

use crate::agent::Scope;
use crate::html::elements::images::updating::react_to_environment_changes;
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

#[derive(Default)]
pub(crate) struct ChangesOfPreferences(pub(crate) u32);

pub(crate) fn adopt_preferences(scope: &mut Scope, preferences: &Preferences) {
    if preferences.adopt() {
        scope.shared::<ChangesOfPreferences>().0 += 1;
        scope.for_each_realm(|scope| {
            Rendering::of(scope).renderer.follow_preferences();
            restyle(scope);
            react_to_environment_changes(scope);
            request_frame(scope);
        });
    }
}
