//! The part of a fetch that happens on the page's thread.

use std::io;
use std::time::{Duration, Instant};

use jsloop_event_loop::IoId;
use url::Url;

use super::flight::{Arrival, Flight};
use super::request::is_safe_method;
use super::sites::is_http;
use super::{
    Destination, FetchOptions, Fetched, ROUND_TRIP, Referrer, Request, Response, integrity,
    short_name,
};
use crate::Level;
use crate::host::Scope;
use crate::remote::Message;
use crate::trace::Name;

impl Scope<'_> {
    /// Fills in what a request takes from its document or worker.
    pub(crate) fn prepared(&self, mut request: Request) -> Request {
        let own_url = self.document().url.clone();
        request.has_opaque_origin = own_url.scheme() == "data";
        if request.referrer == Referrer::Client {
            request.referrer = Referrer::Url(own_url);
        }
        request.referrer_policy.get_or_insert(self.host.loader.borrow().referrer_policy);
        if integrity::is_useless(&request.integrity) {
            self.note_once(&format!(
                "{} is not checked: its integrity has no sha256-, sha384- or sha512- hash",
                short_name(request.url.as_str())
            ));
        }
        self.date_the_wallet();
        request
    }

    /// Ends a script that is about to change a server, if it is to be run many times.
    pub(crate) fn permit_request(&self, request: &Request) -> boa_engine::JsResult<()> {
        let is_sent = is_http(&request.url)
            && !self.host.loader.borrow().access.offline
            && request.guard.check(&request.url, false).is_ok();
        if is_sent && !is_safe_method(&request.method) {
            let name = short_name(request.url.as_str());
            self.permit_effect(&format!("sends {} to {name}", request.method))?;
        }
        Ok(())
    }

    /// `None` unless the response is there with no I/O.
    fn response_at_hand(&self, request: &Request) -> Option<Fetched> {
        let loader = self.host.loader.borrow();
        if let Err(refusal) = request.guard.check(&request.url, false) {
            return Some(Err(refusal));
        }
        let known = match loader.read_blob(&request.url) {
            Some(_) if request.method != "GET" => Err(io::Error::other("a blob can only be read")),
            Some(blob) => blob,
            None => loader.access.cache.as_ref()?.local(request)?,
        };
        Some(known.and_then(|response| integrity::check(request, response)))
    }

    /// A networking task calls `then`.
    pub(crate) fn start_fetch(
        &mut self,
        request: io::Result<Request>,
        then: impl FnOnce(&mut Scope, Fetched) + 'static,
    ) -> IoId {
        let request = match request {
            Ok(request) => self.prepared(request),
            Err(cause) => return self.land(Name::Load("an invalid URL".into()), Err(cause), then),
        };
        let name = Name::Load(request.url.to_string());
        let access = self.host.loader.borrow().access.clone();
        if request.url.scheme() == "data" {
            // Deviation: as in Chromium, it is there at once, and needs only a task.
            let id = self.await_io(name, then);
            let task =
                self.take_continuation(id, access.perform(request).map(|it| Box::new(it) as _));
            task.into_iter().for_each(|task| self.events().land_at_once(self.now(), id, task));
            id
        } else if let Some(fetched) = self.response_at_hand(&request) {
            self.land(name, fetched, then)
        } else if is_http(&request.url) {
            self.ask_server(name, request, then)
        } else {
            self.start_io(name, move || access.perform(request), then)
        }
    }

    fn land(
        &self,
        name: Name,
        fetched: Fetched,
        then: impl FnOnce(&mut Scope, Fetched) + 'static,
    ) -> IoId {
        let id = self.await_io(name, then);
        self.complete_io(id, ROUND_TRIP, fetched.map(|it| Box::new(it) as _));
        id
    }

    fn ask_server(
        &self,
        name: Name,
        request: Request,
        then: impl FnOnce(&mut Scope, Fetched) + 'static,
    ) -> IoId {
        let is_own_script = request.destination == Destination::Worker
            && self.host.worker().is_some()
            && request.url == self.document().url;
        let id = self.await_io(name, move |scope, arrival: io::Result<Arrival>| {
            let fetched = arrival.and_then(|arrival| scope.take_in_arrival(arrival));
            if let Some(script) = fetched.as_ref().ok().filter(|_| is_own_script) {
                let policy = script.referrer_policy().unwrap_or_default();
                scope.host.loader.borrow_mut().referrer_policy = policy;
            }
            then(scope, fetched);
        });
        let mut loader = self.host.loader.borrow_mut();
        let (remote, access, start) =
            (loader.remote.clone(), loader.access.clone(), Instant::now());
        let flight = Flight::start(access.clone(), request, move |arrival| {
            let result = arrival.map(|arrival| Box::new(arrival) as _);
            remote.0.send(Message::IoEnded { access, id, took: start.elapsed(), result }).ok();
        });
        loader.flights.insert(id, flight);
        loader.on_the_network.insert(id, start);
        id
    }

    /// Cookies are stored now, and not when the server answered, so that runs repeat.
    fn take_in_arrival(&self, arrival: Arrival) -> Fetched {
        self.date_the_wallet();
        arrival.unpack()
    }

    /// Blocks the page's thread.
    pub(crate) fn fetch_now(&self, request: Request) -> Fetched {
        self.fetch_within(request, Duration::MAX)
    }

    /// Blocks the page's thread, for no longer than this much real time if a server is asked.
    pub(crate) fn fetch_within(&self, request: Request, limit: Duration) -> Fetched {
        let (request, start) = (self.prepared(request), Instant::now());
        let access = self.host.loader.borrow().access.clone();
        if let Some(fetched) = self.response_at_hand(&request) {
            return fetched;
        } else if !is_http(&request.url) {
            return access.perform(request);
        }
        let sent = (self.now(), start);
        let gives_up = || {
            self.wait_for_server_within_task(sent);
            self.host.is_halted() || start.elapsed() > limit
        };
        self.take_in_arrival(Flight::wait(access, request, gives_up)?)
    }

    pub(crate) fn abandon_fetch(&self, id: IoId) {
        self.host.loader.borrow_mut().forget(id);
        self.events().abandon_io(id);
    }

    /// Fetches a resource whose address is relative to the document. A networking task then makes
    /// something of it with `interpret`, prints one line if anything failed, and calls `then`.
    pub(crate) fn fetch_with<T: 'static>(
        &mut self,
        address: &str,
        options: FetchOptions,
        interpret: impl FnOnce(Response) -> io::Result<T> + 'static,
        then: impl FnOnce(&mut Scope, Option<T>) + 'static,
    ) {
        let url = self.resolve_url(address).map_err(|_| io::Error::other("not a valid URL"));
        let name = short_name(url.as_ref().map_or(address, Url::as_str));
        self.start_fetch(url.map(|url| Request::new(url, options)), move |scope, fetched| {
            let result = fetched.and_then(Response::successful).and_then(interpret);
            if let Err(cause) = &result {
                scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
            }
            then(scope, result.ok());
        });
    }
}
