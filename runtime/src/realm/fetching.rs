//! The part of a fetch that happens on the page's thread.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jsloop_event_loop::IoId;
use url::Url;

use super::preloads::consume_preload;
use super::resource_timing::start_timing;
use super::urls::resolve_url;
use crate::agent::Scope;
use crate::agent::io::{ROUND_TRIP, await_io, complete_io, start_io, take_continuation};
use crate::agent::shuffling::responses::Awaited;
use crate::agent::slow_responses::{follow_slow_body, wait_for_server_within_task};
use crate::agent::steering::{may_take_any_time, permit_effect};
use crate::agent::trace::Name;
use crate::outside::fetch::Destination;
use crate::outside::fetch::flight::{Arrival, Flight};
use crate::outside::fetch::request::is_safe_method;
use crate::outside::fetch::tap::tell_of_whole;
use crate::outside::fetch::{
    Access, FetchOptions, Fetched, Referrer, Request, Response, integrity, short_name,
};
use crate::outside::output::Level;
use crate::outside::remote::Message;

/// Fills in what a request takes from its document or worker.
pub(crate) fn prepared(scope: &Scope, mut request: Request) -> Request {
    request.has_opaque_origin = scope.realm.url().scheme() == "data";
    request.seat = scope.seat();
    if request.options.referrer == Referrer::Client {
        request.options.referrer = Referrer::Url(scope.realm.referrer_source());
    }
    request.options.referrer_policy.get_or_insert(scope.realm.referrer_policy.get());
    if integrity::is_useless(&request.options.integrity) {
        scope.note_once(&format!(
            "{} is not checked: its integrity has no sha256-, sha384- or sha512- hash",
            short_name(request.url.as_str())
        ));
    }
    let access = scope.realm.access();
    if let Some(cache) = access.profile.cache.as_ref().filter(|_| access.needs_server(&request.url))
    {
        request.serial = cache.next_serial(&request);
    }
    date_the_wallet(scope);
    request
}

/// Ends a script that is about to change a server, if it is to be run many times.
pub(crate) fn permit_request(scope: &Scope, request: &Request) -> boa_engine::JsResult<()> {
    let is_sent = scope.realm.access().needs_server(&request.url)
        && !scope.realm.access().offline
        && request.options.guard.check(&request.url, false).is_ok();
    if is_sent && !is_safe_method(&request.method) {
        let name = short_name(request.url.as_str());
        permit_effect(scope, &format!("sends {} to {name}", request.method))?;
    }
    Ok(())
}

/// `None` unless the response is there with no I/O.
fn response_at_hand(scope: &Scope, access: &Access, request: &Request) -> Option<Fetched> {
    if let Err(refusal) = access.permit(request) {
        return Some(Err(refusal));
    }
    let known = match scope.realm.blobs.answer(request) {
        Some(_) if request.method != "GET" => Err(io::Error::other("a blob can only be read")),
        Some(blob) => blob,
        None => access.profile.cache.as_ref()?.local(request)?.map(|it| access.as_seen(it)),
    };
    Some(known.and_then(|response| integrity::check(request, response)))
}

/// A networking task calls `then`.
pub(crate) fn start_fetch(
    scope: &mut Scope,
    request: io::Result<Request>,
    then: impl FnOnce(&mut Scope, Fetched) + 'static,
) -> IoId {
    let request = match request {
        Ok(request) => prepared(scope, request),
        Err(cause) => return land(scope, Name::Load("an invalid URL".into()), Err(cause), then),
    };
    consume_preload(scope, &request, then)
        .unwrap_or_else(|then| send_request(scope, scope.realm.access(), request, then))
}

/// The request has been [`prepared`]. The current realm's task calls `then`, whoever's `access` it is.
pub(crate) fn send_request(
    scope: &Scope,
    access: Arc<Access>,
    request: Request,
    then: impl FnOnce(&mut Scope, Fetched) + 'static,
) -> IoId {
    let (name, is_in_memory) =
        (Name::Load(request.url.to_string()), request.url.scheme() == "blob");
    let end_timing = start_timing(scope, &request);
    let kind = match request.options.destination {
        Destination::None => Awaited::Data,
        _ => Awaited::Resource,
    };
    // A request to a server gets its tap as it is sent.
    let is_shown = request.url.scheme() == "file"
        || (request.url.scheme() == "data" && request.options.destination == Destination::Document);
    let tap = is_shown.then(|| access.tap(&request)).flatten();
    let then = move |scope: &mut Scope, mut fetched: Fetched| {
        tap.inspect(|tap| tell_of_whole(tap, &mut fetched));
        end_timing(scope, &fetched);
        then(scope, fetched);
    };
    if request.url.scheme() == "data" {
        // Deviation: as in Chromium, it is there at once, and needs only a task.
        let id = await_io(scope, name, then);
        let task =
            take_continuation(scope, id, access.perform(request).map(|it| Box::new(it) as _));
        task.into_iter().for_each(|task| scope.events().land_at_once(scope.now(), id, task));
        return id;
    }
    let id = if let Some(fetched) = response_at_hand(scope, &access, &request) {
        land(scope, name, fetched, then)
    } else if access.needs_server(&request.url) {
        ask_server(scope, name, (access, request), then)
    } else {
        start_io(scope, name, move || access.perform(request), then)
    };
    if is_in_memory { id } else { may_take_any_time(scope, id, kind) }
}

fn land(
    scope: &Scope,
    name: Name,
    fetched: Fetched,
    then: impl FnOnce(&mut Scope, Fetched) + 'static,
) -> IoId {
    let id = await_io(scope, name, then);
    complete_io(scope, id, ROUND_TRIP, fetched.map(|it| Box::new(it) as _));
    id
}

fn ask_server(
    scope: &Scope,
    name: Name,
    (access, request): (Arc<Access>, Request),
    then: impl FnOnce(&mut Scope, Fetched) + 'static,
) -> IoId {
    let id = await_io(scope, name, move |scope, arrival: io::Result<Arrival>| {
        let fetched = arrival.and_then(|arrival| take_in_arrival(scope, arrival));
        then(scope, fetched);
    });
    let mut operations = scope.agent.io.borrow_mut();
    let (remote, requester) = (scope.agent.session.remote.clone(), operations.requester);
    let start = Instant::now();
    let flight = Flight::start(access, request, move |arrival| {
        let result = arrival.map(|arrival| Box::new(arrival) as _);
        remote.0.send(Message::IoEnded { requester, id, took: start.elapsed(), result }).ok();
    });
    operations.on_the_network.insert(id, (flight, start));
    id
}

/// For what comes on a connection that was opened at these times, of the page and of the world. `more`
/// gives it with how long after that it came, and a networking task calls `then`.
pub(crate) fn await_more<T: Send + 'static>(
    scope: &Scope,
    name: &'static str,
    opened: (Duration, Instant),
    more: impl Future<Output = (T, Duration)> + Send + 'static,
    then: impl FnOnce(&mut Scope, io::Result<T>) + 'static,
) -> IoId {
    let id = await_io(scope, name.into(), then);
    let is_followed = follow_slow_body(scope, id, opened);
    let mut operations = scope.agent.io.borrow_mut();
    let (remote, requester) = (scope.agent.session.remote.clone(), operations.requester);
    let flight = Flight::await_more(more, move |timed| {
        let took = timed.as_ref().ok().filter(|_| is_followed).map_or(Duration::ZERO, |it| it.1);
        let result = timed.map(|it| Box::new(it.0) as _);
        remote.0.send(Message::IoEnded { requester, id, took, result }).ok();
    });
    operations.on_the_network.insert(id, (flight, Instant::now()));
    id
}

/// Cookies are stored now, and not when the server answered, so that runs repeat.
fn take_in_arrival(scope: &Scope, arrival: Arrival) -> Fetched {
    date_the_wallet(scope);
    arrival.unpack()
}

/// Blocks the page's thread.
pub(crate) fn fetch_now(scope: &Scope, request: Request) -> Fetched {
    fetch_within(scope, request, Duration::MAX)
}

/// Blocks the page's thread, for no longer than this much real time if a server is asked.
pub(crate) fn fetch_within(scope: &Scope, request: Request, limit: Duration) -> Fetched {
    let (request, start) = (prepared(scope, request), Instant::now());
    let access = scope.realm.access();
    if let Some(fetched) = response_at_hand(scope, &access, &request) {
        return fetched;
    } else if !access.needs_server(&request.url) {
        return access.perform(request);
    }
    let sent = (scope.now(), start);
    let gives_up = || {
        wait_for_server_within_task(scope, sent);
        scope.agent.is_halted() || start.elapsed() > limit
    };
    take_in_arrival(scope, Flight::wait(access, request, gives_up)?)
}

pub(crate) fn abandon_fetch(scope: &Scope, id: IoId) {
    scope.agent.io.borrow_mut().forget(id);
    scope.events().abandon_io(id);
}

/// Fetches a resource whose address is relative to the document. A networking task then makes
/// something of it with `interpret`, prints one line if anything failed, and calls `then`.
pub(crate) fn fetch_with<T: 'static>(
    scope: &mut Scope,
    address: &str,
    options: FetchOptions,
    interpret: impl FnOnce(Response) -> io::Result<T> + 'static,
    then: impl FnOnce(&mut Scope, Option<T>) + 'static,
) {
    let url = resolve_url(scope, address).map_err(|_| io::Error::other("not a valid URL"));
    let name = short_name(url.as_ref().map_or(address, Url::as_str));
    start_fetch(scope, url.map(|url| Request::new(url, options)), move |scope, fetched| {
        let result = fetched.and_then(Response::successful).and_then(interpret);
        if let Err(cause) = &result {
            scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
        }
        then(scope, result.ok());
    });
}

pub(crate) fn date_the_wallet(scope: &Scope) {
    scope.realm.access().set_date(scope.agent.clock.date_at(scope.now()));
}
