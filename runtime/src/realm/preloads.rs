//! Responses that were fetched ahead. Each answers the first request that matches it.
//!
//! <https://html.spec.whatwg.org/multipage/links.html#map-of-preloaded-resources>

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use jsloop_event_loop::IoId;
use rustc_hash::FxHashMap;
use url::Url;

use super::fetching::{prepared, start_fetch};
use crate::agent::Scope;
use crate::agent::io::{await_io, complete_io};
use crate::agent::trace::Name;
use crate::outside::fetch::{
    Credentials, Destination, Fetched, Mode, Redirect, Request, Response, integrity,
};

/// <https://html.spec.whatwg.org/multipage/links.html#preload-key>
type Key = (Url, Destination, Mode, Credentials);
type Kept = Result<Response, String>;

#[derive(Default)]
struct Preload {
    response: Option<Kept>,
    /// The fetch that waits for it.
    consumer: Option<IoId>,
}

#[derive(Default)]
struct Preloads(FxHashMap<Key, Rc<RefCell<Preload>>>);

fn key_of(Request { url, options, .. }: &Request) -> Key {
    (url.clone(), options.destination, options.mode, options.credentials)
}

/// A networking task calls `then`.
pub(crate) fn start_preload(
    scope: &mut Scope,
    request: Request,
    then: impl FnOnce(&mut Scope, Fetched) + 'static,
) {
    let (key, preload) = (key_of(&request), Rc::<RefCell<Preload>>::default());
    let is_allowed = request.options.guard.check(&request.url, false).is_ok();
    let own = preload.clone();
    start_fetch(scope, Ok(request), move |scope, fetched| {
        let kept = fetched.as_ref().map(Response::clone).map_err(io::Error::to_string);
        let consumer = own.borrow().consumer;
        match consumer {
            Some(id) => hand_over(scope, id, kept),
            None => own.borrow_mut().response = Some(kept),
        }
        then(scope, fetched);
    });
    if is_allowed {
        scope.state::<Preloads>().0.insert(key, preload);
    }
}

fn hand_over(scope: &Scope, id: IoId, kept: Kept) {
    complete_io(
        scope,
        id,
        Duration::ZERO,
        kept.map(|it| Box::new(it) as _).map_err(io::Error::other),
    );
}

fn take_preload(
    scope: &Scope,
    request: &Request,
    is_usable: fn(&Preload) -> bool,
) -> Option<Rc<RefCell<Preload>>> {
    let preloads = &mut scope.state::<Preloads>().0;
    let is_plain = request.method == "GET"
        && request.redirect == Redirect::Follow
        && request.headers.is_empty();
    if preloads.is_empty() || !is_plain || request.options.guard.check(&request.url, false).is_err()
    {
        return None;
    }
    let key = key_of(request);
    preloads.get(&key).filter(|it| is_usable(&it.borrow()))?;
    preloads.remove(&key)
}

/// The response has yet to pass the checks of the request that uses it.
fn checked(request: &Request, fetched: Fetched) -> Fetched {
    let response = fetched?;
    request.options.guard.check(&response.url, response.is_redirected)?;
    integrity::check(request, response)
}

/// Gives `then` back if nothing was preloaded for the request. Otherwise a networking task calls it.
///
/// <https://html.spec.whatwg.org/multipage/links.html#consume-a-preloaded-resource>
pub(crate) fn consume_preload<Then: FnOnce(&mut Scope, Fetched) + 'static>(
    scope: &Scope,
    request: &Request,
    then: Then,
) -> Result<IoId, Then> {
    let Some(preload) = take_preload(scope, request, |_| true) else { return Err(then) };
    let (name, request) = (Name::Load(request.url.to_string()), request.clone());
    let id = await_io(scope, name, move |scope, fetched| then(scope, checked(&request, fetched)));
    // It does no I/O of its own, so it must not stand in the line of those that land in order.
    scope.events().release_io(id);
    let response = preload.borrow_mut().response.take();
    match response {
        Some(kept) => hand_over(scope, id, kept),
        None => preload.borrow_mut().consumer = Some(id),
    }
    Ok(id)
}

/// For a `data:` URL, or what has been preloaded.
pub(crate) fn response_without_waiting(scope: &Scope, request: &Request) -> Option<Fetched> {
    if request.url.scheme() == "data" {
        return Some(scope.realm.access().perform(prepared(scope, request.clone())));
    }
    let kept = take_preload(scope, request, |it| it.response.is_some())?.take().response?;
    Some(checked(request, kept.map_err(io::Error::other)))
}
