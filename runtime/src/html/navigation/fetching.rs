//! Gets the document that a navigation leads to. Meanwhile the old one goes on running.
//!
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#populating-a-session-history-entry>

use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use jsloop_event_loop::{ActivityId, IoId, TaskSource};
use url::{Position, Url};

use super::commit::{NavigationType, NewDocument, commit};
use super::embedding::{check_consent, check_parent_s_policy};
use super::load::{Load, Resource, about};
use super::navigable::Navigable;
use super::sandbox::{Permission, Sandbox};
use super::session_history::Entry;
use super::tab::Tab;
use crate::agent::Scope;
use crate::agent::io::{ROUND_TRIP, await_io, complete_io};
use crate::agent::shuffling::responses::Awaited;
use crate::agent::steering::{may_take_any_time, note_inert_task};
use crate::agent::trace::Name;
use crate::html::documents::loading::finish_loading;
use crate::html::elements::iframe::{delay_parent, sandbox_of_next_document};
use crate::html::scripting::csp::Policies;
use crate::outside::control::News;
use crate::outside::fetch::{
    Destination, FetchOptions, Fetched, Mode, Referrer, Request, short_name,
};
use crate::outside::output::Level;
use crate::outside::source::Source;
use crate::realm::fetching::{abandon_fetch, permit_request, prepared, send_request};

/// A navigation goes by way of the browser's own process, so timers of no delay come before it.
const TIME_FOR_THE_PAGE: Duration = Duration::from_millis(2);
/// For an iframe or a further window. It includes the making of the new window.
const TIME_FOR_OTHERS: Duration = Duration::from_millis(10);

/// What the new document does to the history.
#[derive(Clone)]
pub(super) enum Handling {
    Push,
    Replace,
    Reload,
    /// A `javascript:` URL has given it, and the entry stays.
    Script,
    Traverse(Rc<Entry>),
}

enum Stage {
    Queued(ActivityId),
    Fetching(IoId),
}

/// A later navigation takes its place.
#[derive(Default)]
struct OngoingNavigation(Option<Stage>);

struct Errand {
    load: Rc<Load>,
    /// A reload's or a traversal's may be one that `pushState` has given.
    url: Url,
    handling: Handling,
    sandbox: Sandbox,
}

pub(crate) fn is_fetching(scope: &Scope) -> bool {
    scope.state::<OngoingNavigation>().0.is_some()
}

pub(crate) fn cancel_fetch(scope: &Scope) {
    let stage = scope.state::<OngoingNavigation>().0.take();
    match stage {
        Some(Stage::Queued(task)) => scope.events().cancel_task(task),
        Some(Stage::Fetching(id)) => abandon_fetch(scope, id),
        None => return,
    }
    scope.tell_controller(|| News::NavigationAbandoned);
}

/// The current realm is that of the document that is to be left.
pub(super) fn fetch_document(scope: &mut Scope, load: Rc<Load>, url: Url, handling: Handling) {
    cancel_fetch(scope);
    scope.tell_controller(|| News::NavigationStarted { url: url.to_string() });
    delay_parent(scope);
    let delay =
        if Navigable::of(scope).is_the_page() { TIME_FOR_THE_PAGE } else { TIME_FOR_OTHERS };
    let (name, sandbox) = match handling {
        Handling::Reload => ("reload", sandbox_of_next_document(scope)),
        Handling::Script => ("navigation", Sandbox::of(scope)),
        _ => ("navigation", sandbox_of_next_document(scope)),
    };
    let errand = Errand { load, url, handling, sandbox };
    let source = TaskSource::NavigationAndTraversal;
    let task = scope.queue_task_after(delay, name, source, |scope| errand.start(scope));
    scope.state::<OngoingNavigation>().0 = Some(Stage::Queued(task));
}

impl Errand {
    fn start(self, scope: &mut Scope) {
        scope.state::<OngoingNavigation>().0 = None;
        if let Some(source) = self.first_page_again(scope) {
            return self.show(scope, source);
        }
        let is_checked = self.url.scheme() != "about" && !matches!(self.handling, Handling::Script);
        if is_checked && let Err(cause) = check_parent_s_policy(scope, &self.url, None) {
            return self.show_failure(scope, &cause);
        }
        let id = if let Some(source) = self.source_at_hand() {
            let name = Name::Load(self.url.to_string());
            let id = await_io(scope, name, |scope, _: io::Result<()>| {
                self.arrive(scope, source.map(Some))
            });
            complete_io(scope, id, ROUND_TRIP, Ok(Box::new(())));
            may_take_any_time(scope, id, Awaited::Resource)
        } else {
            let request = self.request(scope);
            if permit_request(scope, &request).is_err() {
                return;
            }
            send_request(scope, self.load.initiator.clone(), request, |scope, fetched| {
                let source = self.source_of(scope, fetched);
                self.arrive(scope, source)
            })
        };
        note_inert_task(scope);
        scope.state::<OngoingNavigation>().0 = Some(Stage::Fetching(id));
    }

    /// It may have come from standard input or from an embedder, or be a bare script.
    fn first_page_again(&self, scope: &Scope) -> Option<Source> {
        let first = &Tab::of(scope).first_page;
        let is_it = self.url.scheme() == "file"
            && self.url[..Position::AfterPath] == first.url[..Position::AfterPath]
            && !matches!(self.handling, Handling::Script)
            && Navigable::of(scope).is_the_page();
        is_it.then(|| first.at(self.url.clone()))
    }

    fn source_at_hand(&self) -> Option<io::Result<Source>> {
        let kept = self.load.response.borrow();
        let kept = kept
            .as_ref()
            .filter(|_| self.url.scheme() == "blob" || !matches!(self.handling, Handling::Reload));
        let markup = |text: &str| Ok(Source::of_markup(self.url.clone(), text.into()));
        let failure = |reason: &str| Err(io::Error::other(reason));
        Some(match (&*self.load.resource.borrow(), kept, self.url.scheme()) {
            (Resource::Markup(text), ..) => markup(text),
            (_, Some(response), _) => match Source::shown_for(response).transpose() {
                Some(source) => source.map(|source| source.at(self.url.clone())),
                None => failure("jsloop writes no files for a page"),
            },
            (_, _, "about") if self.url.path() == "blank" => markup(""),
            (_, _, "about") => failure("there is no such page"),
            (_, _, "blob") => failure("no such blob"),
            _ => return None,
        })
    }

    /// Deviation: as in Chromium, a page that reloads is its own referrer.
    fn referrer(&self) -> Option<&Url> {
        if let Handling::Reload = self.handling {
            Some(&self.url)
        } else {
            self.load.referrer.as_ref()
        }
    }

    fn request(&self, scope: &Scope) -> Request {
        let is_nested = Navigable::of(scope).container.is_some();
        let destination = if is_nested { Destination::Iframe } else { Destination::Document };
        let options = FetchOptions {
            referrer: self.referrer().cloned().map_or(Referrer::None, Referrer::Url),
            referrer_policy: Some(self.load.referrer_policy),
            ..FetchOptions::new(destination, Mode::Embed)
        };
        let mut request = Request::new(self.url.clone(), options);
        if let Resource::Post { content_type, body } = &*self.load.resource.borrow() {
            (request.method, request.body) = ("POST".into(), Some(body.clone()));
            request.headers.push(("content-type".into(), content_type.clone()));
        }
        Request {
            has_opaque_origin: false,
            is_from_user: self.load.is_from_user,
            ..prepared(scope, request)
        }
    }

    /// `None` if the old document is to stay.
    fn source_of(&self, scope: &mut Scope, fetched: Fetched) -> io::Result<Option<Source>> {
        let mut response = fetched?;
        if matches!(response.status, 204 | 205) {
            return Ok(None);
        }
        if response.is_redirected {
            check_parent_s_policy(scope, &self.url, Some(&response.url))?;
        }
        check_consent(&Navigable::of(scope), &response)?;
        let name = short_name(response.url.as_str());
        if response.status >= 400 {
            let body = std::mem::take(&mut response.body);
            match response.clone().successful() {
                // A server would have a page of its own for this, which its other pages could look into.
                Err(cause) if response.url.scheme() == "file" => {
                    let text = format!("cannot load {name}: {cause}");
                    scope.print(Level::Notice, &text);
                    return Ok(Some(Source::of_text(response.url, &text)));
                }
                Err(cause) if body.is_empty() => return Err(cause),
                Err(cause) => scope.print(Level::Notice, &format!("for {name}, {cause}")),
                Ok(_) => {}
            }
            response.body = body;
        }
        let source = Source::shown_for(&response)?;
        if source.is_none() {
            scope.note_once(&format!("did not download {name}: jsloop writes no files for a page"));
        } else if response.is_redirected {
            self.load.resource.take();
        } else if !self.load.is_at_url() {
            self.load.response.replace(Some(response));
        }
        Ok(source)
    }

    fn arrive(self, scope: &mut Scope, source: io::Result<Option<Source>>) {
        scope.state::<OngoingNavigation>().0 = None;
        match source {
            Ok(Some(source)) => self.show(scope, source),
            Ok(None) => {
                scope.tell_controller(|| News::NavigationAbandoned);
                finish_loading(scope)
            }
            Err(cause) => self.show_failure(scope, &cause),
        }
    }

    fn show(self, scope: &mut Scope, source: Source) {
        let document = self.document(scope, source);
        commit(scope, document, self.load, self.handling);
    }

    /// As in a browser, a page that no origin can look into takes the old one's place.
    ///
    /// <https://html.spec.whatwg.org/multipage/document-lifecycle.html#navigate-ua-inline>
    fn show_failure(self, scope: &mut Scope, cause: &io::Error) {
        let text = format!("cannot load {}: {cause}", short_name(self.url.as_str()));
        scope.print(Level::Notice, &text);
        let access = Arc::new(self.load.initiator.for_document(&about("blank"), true, None));
        let document = NewDocument {
            access,
            failure: Some(cause.to_string()),
            ..self.document(scope, Source::of_text(self.url.clone(), &text))
        };
        commit(scope, document, self.load, self.handling);
    }

    /// <https://html.spec.whatwg.org/multipage/document-lifecycle.html#initialise-the-document-object>
    fn document(&self, scope: &Scope, source: Source) -> NewDocument {
        let (Load { initiator, base, policies, referrer_policy, .. }, url) =
            (&*self.load, &source.url);
        let parent = scope.realm.parent.as_ref().map(|parent| parent.access());
        let sandbox = self.sandbox.and(Sandbox::asked_for_by(&source));
        let is_sandboxed = !sandbox.allows(Permission::SameOrigin);
        let mut access = match self.handling {
            Handling::Script => initiator.as_ref().clone(),
            _ => initiator.for_document(url, is_sandboxed, parent.as_deref()),
        };
        access.page_headers.clone_from(&source.headers);
        access.page_arrival = source.arrival;
        access.about_base =
            (url.scheme() == "about" && url.fragment() != Some("blocked")).then(|| base.clone());
        let inherits = matches!(url.scheme(), "about" | "blob" | "data")
            || matches!(self.handling, Handling::Script);
        let referrer = self
            .referrer()
            .and_then(|referrer| referrer_policy.for_document(referrer, &access.page));
        NewDocument {
            access: Arc::new(access),
            sandbox,
            policies: if inherits { policies.clone() } else { Policies::default() },
            referrer_policy: inherits.then_some(*referrer_policy),
            referrer: referrer.map(String::from).unwrap_or_default(),
            kind: match self.handling {
                Handling::Reload => NavigationType::Reload,
                Handling::Traverse(_) => NavigationType::Traversal,
                _ => NavigationType::Navigate,
            },
            is_initial_blank: false,
            failure: None,
            source,
        }
    }
}
