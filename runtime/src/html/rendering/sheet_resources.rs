//! What style sheets name, on its way to the renderer.
//!
//! Imports and fonts are fetched with their sheet. An image is read only when layout asks for it, since
//! a sheet names many that it never uses. Whether there is a layout depends on whether anyone is looking,
//! which must not change the order of tasks. So a local image is read on the spot, and a remote one on a
//! thread that the event loop knows nothing of.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use encoding_rs::UTF_8;
use jsloop_render::{ReadResource, Reference, Resource, references};
use url::{Position, Url};

use super::animation_events::advance_timelines;
use super::next_frame::request_repaint_if_changed;
use super::style_sheets::update_style_sheets;
use super::update::Rendering;
use crate::agent::Scope;
use crate::html::navigation::tab::Tab;
use crate::html::scripting::content_types::check_sheet;
use crate::outside::fetch::{
    Access, Blobs, Destination, FetchOptions, Fetched, Mode, Referrer, ReferrerPolicy, Request,
    short_name,
};
use crate::outside::output::Level;
use crate::outside::remote::Remote;
use crate::outside::threads;
use crate::realm::fetching::prepared;

const MOST_THREADS: usize = 16;

/// How long after its request a frame on the virtual clock waits for an image, so that a recording
/// of a page on a quick server repeats.
const FRAME_WAIT: Duration = Duration::from_millis(250);
const LONGEST_SCREENSHOT_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    Frame,
    Screenshot,
}

/// A sheet as the referrer of what it names.
#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) base: Url,
    pub(crate) referrer: Referrer,
    pub(crate) policy: Option<ReferrerPolicy>,
}

enum Entry {
    /// The event loop is fetching it.
    Coming,
    /// Layout asked for it at this moment.
    Late(Instant),
    Failed,
    Ready(Resource),
}

/// What the renderer's thread-safe reader needs of the page.
struct Client {
    /// With the document's referrer and policy.
    request: Request,
    blobs: Blobs,
    remote: Remote,
}

#[derive(Default)]
struct State {
    entries: HashMap<Url, Entry>,
    /// How to fetch each thing that a sheet is known to name.
    named: HashMap<Url, FetchOptions>,
    client: Option<Client>,
    queue: VecDeque<Request>,
    threads: usize,
    has_new_image: bool,
    has_new_font_or_sheet: bool,
    notices: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Resources(Arc<(Mutex<State>, Condvar)>);

impl State {
    /// Returns the imports and fonts.
    fn learn(&mut self, origin: &Origin, css: &str) -> Vec<(Url, FetchOptions)> {
        let mut needed = Vec::new();
        for reference in references(css) {
            let (address, destination, mode) = match reference {
                Reference::Import(address) => (address, Destination::Style, Mode::Embed),
                Reference::Font(address) => (address, Destination::Font, Mode::Module),
                Reference::Image(address) => (address, Destination::Image, Mode::Embed),
            };
            let Ok(url) = origin.base.join(&address) else { continue };
            let options = FetchOptions {
                referrer: origin.referrer.clone(),
                referrer_policy: origin.policy,
                ..FetchOptions::new(destination, mode)
            };
            if destination != Destination::Image {
                needed.push((url.clone(), options.clone()));
            }
            self.named.insert(url, options);
        }
        needed
    }

    fn request_for(&self, url: &Url) -> Request {
        let as_image = || FetchOptions::new(Destination::Image, Mode::Embed);
        let options = self.named.get(url).cloned().unwrap_or_else(as_image);
        let mut request = Request::new(url.clone(), options);
        if let Some(Client { request: usual, .. }) = &self.client {
            if request.options.referrer == Referrer::Client {
                request.options.referrer = usual.options.referrer.clone();
            }
            request.options.referrer_policy =
                request.options.referrer_policy.or(usual.options.referrer_policy);
        }
        request
    }

    /// Notes a failure, and what a sheet names in turn.
    fn take_in(&mut self, request: &Request, fetched: Fetched) -> Option<Resource> {
        let resource = fetched.and_then(|response| {
            let response = response.successful()?;
            if request.options.destination != Destination::Style {
                return Ok(Resource::Bytes(response.body));
            }
            check_sheet(&response, false).flatten()?;
            let (base, css) = (request.url.clone(), response.css(UTF_8)?);
            let referrer = Referrer::Url(response.url.clone());
            self.learn(&Origin { base, referrer, policy: response.referrer_policy() }, &css);
            Ok(Resource::Sheet(css))
        });
        if let Err(cause) = &resource {
            let name = short_name(request.url.as_str());
            self.notices.push(format!("cannot load {name}: {cause}"));
            self.entries.insert(request.url.clone(), Entry::Failed);
        }
        resource.ok()
    }

    fn late(&self) -> impl Iterator<Item = (&Url, Instant)> {
        self.entries.iter().filter_map(|(url, entry)| match entry {
            Entry::Late(since) => Some((url, *since)),
            _ => None,
        })
    }
}

pub(crate) fn reader(access: Arc<Access>, resources: Resources) -> ReadResource {
    Arc::new(move |url| resources.read(url, &access))
}

impl Resources {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn ready_count(&self) -> usize {
        self.state().entries.values().filter(|entry| matches!(entry, Entry::Ready(_))).count()
    }

    /// Notes what a sheet names, for when layout asks.
    pub(crate) fn learn(&self, origin: &Origin, css: &str) {
        self.state().learn(origin, css);
    }

    /// As [`learn`](Self::learn). Returns the imports, and the fonts that nobody has asked for yet.
    /// The caller is to fetch and [store](Self::store).
    pub(crate) fn claim(&self, origin: &Origin, css: &str) -> Vec<(Url, FetchOptions)> {
        let mut state = self.state();
        let mut needed = state.learn(origin, css);
        needed.retain(|(url, options)| {
            let is_new = !state.entries.contains_key(url);
            state.entries.entry(url.clone()).or_insert(Entry::Coming);
            is_new || options.destination == Destination::Style
        });
        needed
    }

    pub(crate) fn store(&self, url: Url, resource: Option<Resource>) {
        self.state().entries.insert(url, resource.map_or(Entry::Failed, Entry::Ready));
    }

    fn read(&self, url: &Url, access: &Arc<Access>) -> Option<Resource> {
        let mut state = self.state();
        match state.entries.get(url) {
            Some(Entry::Ready(resource)) => return Some(resource.clone()),
            Some(_) => return None,
            None => {}
        }
        let request = state.request_for(url);
        match url.scheme() {
            _ if access.needs_server(url) => {
                state.entries.insert(url.clone(), Entry::Late(Instant::now()));
                state.queue.push_back(request);
                self.add_thread(&mut state, access);
                None
            }
            "blob" => {
                let blobs = state.client.as_ref()?.blobs.table();
                let bytes = blobs.get(&url[..Position::AfterQuery]).map(|blob| blob.1.clone());
                bytes.map(Resource::Bytes)
            }
            _ => state.take_in(&request, access.perform(request.clone())),
        }
    }

    fn add_thread(&self, state: &mut State, access: &Arc<Access>) {
        if state.threads == MOST_THREADS {
            return;
        }
        let (resources, access) = (self.clone(), access.clone());
        match threads::start_for_fetching(move || resources.fetch_all(&access)) {
            Ok(()) => state.threads += 1,
            Err(cause) => {
                let Some(request) = state.queue.pop_back() else { return };
                state.take_in(&request, Err(io::Error::other(cause)));
            }
        }
    }

    fn fetch_all(&self, access: &Access) {
        let mut state = self.state();
        while let Some(request) = state.queue.pop_front() {
            drop(state);
            let fetched = access.perform(request.clone());
            state = self.state();
            if let Some(resource) = state.take_in(&request, fetched) {
                state.entries.insert(request.url, Entry::Ready(resource));
            }
            match request.options.destination {
                Destination::Image => state.has_new_image = true,
                _ => state.has_new_font_or_sheet = true,
            }
            self.0.1.notify_all();
            state.client.iter().for_each(|client| client.remote.wake());
        }
        state.threads -= 1;
    }

    /// Until each thing has come, or was asked for this long ago.
    fn wait(&self, longest: Duration) {
        let mut state = self.state();
        while let Some(since) = state.late().map(|(_, since)| since).max()
            && let Some(left) = longest.checked_sub(since.elapsed())
        {
            state = self.0.1.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

pub(crate) fn sheet_resources(scope: &Scope) -> Resources {
    Rendering::of(scope).resources.clone()
}

/// Called when the sheets have changed, before layout reads them.
pub(crate) fn describe_page_to_resources(scope: &Scope) {
    let url = scope.realm.url();
    let options = FetchOptions::new(Destination::Image, Mode::Embed);
    let client = Client {
        request: prepared(scope, Request::new(url, options)),
        blobs: scope.realm.blobs.clone(),
        remote: scope.agent.session.remote.clone(),
    };
    sheet_resources(scope).state().client = Some(client);
}

/// Called before each layout.
pub(crate) fn take_in_late_resources(scope: &Scope) {
    let resources = sheet_resources(scope);
    if resources.state().client.is_none() {
        describe_page_to_resources(scope);
    }
    let mut state = resources.state();
    if std::mem::take(&mut state.has_new_image) {
        Rendering::of(scope).renderer.invalidate();
    }
    if std::mem::take(&mut state.has_new_font_or_sheet) {
        Rendering::of(scope).renderer.reload_sheets();
    }
}

/// Called when another thread has woken the page. Only a screen needs a frame for this.
pub(crate) fn repaint_for_sheet_resources(scope: &Scope) {
    let resources = sheet_resources(scope);
    let has_news = {
        let state = resources.state();
        state.has_new_image || state.has_new_font_or_sheet
    };
    if has_news
        && Tab::of(scope).screen.borrow().is_some()
        && scope.agent.options.schedule.is_none()
    {
        Rendering::of(scope).invalidated = true;
        request_repaint_if_changed(scope);
    }
}

/// Called before a picture is painted.
pub(crate) fn await_sheet_resources(scope: &Scope, time: Duration, patience: Patience) {
    advance_timelines(scope, time);
    let until = scope.agent.options.until.unwrap_or(Duration::MAX);
    let longest = match patience {
        Patience::Screenshot => Some(until.clamp(FRAME_WAIT, LONGEST_SCREENSHOT_WAIT)),
        Patience::Frame => scope.agent.clock.is_virtual().then_some(FRAME_WAIT),
    };
    let resources = sheet_resources(scope);
    if let Some(longest) = longest {
        update_style_sheets(scope);
        // Painting meets any failure again.
        _ = Rendering::of(scope).renderer.prepare_to_paint(&mut scope.dom_mut());
        scope.agent.clock.pulse.excuse(|| resources.wait(longest));
    }
    let mut notices = std::mem::take(&mut resources.state().notices);
    if patience == Patience::Screenshot {
        notices.extend(resources.state().late().map(|(url, _)| {
            format!("the picture lacks {}, which is still loading", short_name(url.as_str()))
        }));
    }
    notices.sort();
    notices.iter().for_each(|notice| scope.print(Level::Notice, notice));
}
