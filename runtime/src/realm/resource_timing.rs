//! When each of a realm's resources was asked for, and when it came.
//!
//! <https://w3c.github.io/resource-timing/#marking-resource-timing>

use std::time::Duration;

use url::Url;

use crate::agent::Scope;
use crate::outside::fetch::names::without_login;
use crate::outside::fetch::{Destination, Fetched, Request, headers};
use crate::outside::origin::Origin;

/// The size of the standard's buffer, until a page asks for another.
const MOST_KEPT: usize = 250;

pub(crate) struct ResourceTiming {
    pub(crate) url: Url,
    pub(crate) initiator: &'static str,
    pub(crate) start: Duration,
    pub(crate) end: Duration,
    /// Whether its server lets the page see more than those two times.
    pub(crate) is_timing_allowed: bool,
    /// These three are empty where script may not see the response.
    pub(crate) status: u16,
    pub(crate) size: usize,
    pub(crate) content_type: String,
}

#[derive(Default)]
pub(crate) struct ResourceTimings {
    pub(crate) untaken: Vec<ResourceTiming>,
    /// Told of each, and of the end of the document's loading, once the page has looked at its timeline.
    pub(crate) listener: Option<fn(&mut Scope)>,
}

pub(crate) fn tell_of_timings(scope: &mut Scope) {
    let listener = scope.state::<ResourceTimings>().listener;
    listener.into_iter().for_each(|listener| listener(scope));
}

/// Called as the request starts. Returns the steps for its end.
pub(super) fn start_timing(
    scope: &Scope,
    request: &Request,
) -> impl FnOnce(&mut Scope, &Fetched) + use<> {
    let initiator = match request.options.destination {
        _ if !matches!(request.url.scheme(), "file" | "http" | "https") => None,
        Destination::Document | Destination::WebSocket => None,
        Destination::None => Some(request.initiator),
        Destination::Font => Some("css"),
        Destination::Iframe => Some("iframe"),
        Destination::Image => Some("img"),
        Destination::Json | Destination::Script => Some("script"),
        Destination::Style => Some("link"),
        Destination::Worker => Some("other"),
    };
    let begun = initiator.map(|it| (it, without_login(&request.url), scope.own_time(scope.now())));
    move |scope, fetched| {
        let Some((initiator, url, start)) = begun else { return };
        let (origin, response) = (scope.realm.access().origin.clone(), fetched.as_ref().ok());
        let allowed = response.and_then(|it| it.header("timing-allow-origin")).unwrap_or_default();
        let is_named = allowed.split(',').any(|it| ["*", &origin.to_string()].contains(&it.trim()));
        let seen = response.filter(|it| !it.is_opaque);
        let timing = ResourceTiming {
            is_timing_allowed: is_named || response.is_some_and(|it| Origin::of(&it.url) == origin),
            status: seen.map_or(0, |it| it.status),
            size: seen.map_or(0, |it| it.body.len()),
            content_type: seen
                .and_then(|it| it.mime_type())
                .as_ref()
                .map(headers::essence)
                .unwrap_or_default(),
            end: scope.own_time(scope.now()),
            url,
            initiator,
            start,
        };
        if scope.state::<ResourceTimings>().untaken.len() < MOST_KEPT {
            scope.state::<ResourceTimings>().untaken.push(timing);
        }
        tell_of_timings(scope);
    }
}
