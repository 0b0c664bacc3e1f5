//! Puts a new document in a navigable, and makes navigables with their first documents.
//!
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#finalize-a-cross-document-navigation>

use std::rc::Rc;
use std::sync::Arc;

use boa_engine::JsResult;
use jsloop_dom::NodeId;

use super::fetching::{Handling, fetch_document};
use super::load::{Load, Resource, about};
use super::navigable::{Navigable, Traversable};
use super::sandbox::{Permission, Sandbox};
use super::session_history::Entry;
use super::tab::Tab;
use super::timing::forget_milestones;
use super::traversal::note_scroll_position;
use super::unloading::{close_document, unload_document};
use crate::agent::realm::open_realm;
use crate::agent::{Realm, RealmSettings, Scope};
use crate::dom::freeing::note_closed_window;
use crate::html::control::announce_document;
use crate::html::documents::document::Document;
use crate::html::documents::loading::load_document;
use crate::html::forms::persisted_state::PersistedState;
use crate::html::input::InputState;
use crate::html::rendering::update::Rendering;
use crate::html::scripting::csp::{Policies, policies, set_policies};
use crate::html::window::become_a_window;
use crate::html::window::proxies::{point_proxies_here, stand_in_for};
use crate::outside::control::News;
use crate::outside::fetch::{Access, ReferrerPolicy};
use crate::outside::output::Level;
use crate::outside::source::Source;
use crate::realm::api::Exposure;
use crate::realm::globals::expose;
use crate::realm::urls::base_url;

/// Iframes and opened windows, all told. It is Chromium's limit for iframes.
const MOST_NAVIGABLES: usize = 1000;
/// Of iframes within iframes.
const DEEPEST_NESTING: usize = 32;

/// As `performance.navigation` numbers them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum NavigationType {
    #[default]
    Navigate,
    Reload,
    Traversal,
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigation-params>
pub(crate) struct NewDocument {
    pub(crate) source: Source,
    pub(crate) access: Arc<Access>,
    pub(crate) sandbox: Sandbox,
    /// These two are what it inherits, as one such as `about:blank` does.
    pub(crate) policies: Policies,
    pub(crate) referrer_policy: Option<ReferrerPolicy>,
    pub(crate) referrer: String,
    pub(crate) kind: NavigationType,
    pub(crate) is_initial_blank: bool,
    /// Why the document that was asked for could not be had, if this one takes its place.
    pub(crate) failure: Option<String>,
}

impl NewDocument {
    pub(crate) fn new(source: Source, mut access: Access) -> Self {
        let sandbox = Sandbox::asked_for_by(&source);
        if !sandbox.allows(Permission::SameOrigin) {
            access = access.for_document(&source.url, true, None);
            access.page_headers.clone_from(&source.headers);
            access.page_arrival = source.arrival;
        }
        Self {
            source,
            access: Arc::new(access),
            sandbox,
            policies: Policies::default(),
            referrer_policy: None,
            referrer: String::new(),
            kind: NavigationType::Navigate,
            is_initial_blank: false,
            failure: None,
        }
    }

    /// The current realm's document is its creator.
    ///
    /// <https://html.spec.whatwg.org/multipage/document-sequences.html#creating-a-new-browsing-context>
    fn initial_blank(scope: &Scope, sandbox: Sandbox, is_nested: bool) -> Self {
        let (creator, url) = (scope.realm.access(), about("blank"));
        let is_sandboxed = !sandbox.allows(Permission::SameOrigin);
        let mut access = creator.for_document(&url, is_sandboxed, is_nested.then_some(&creator));
        access.about_base = Some(base_url(scope));
        let referrer = Some(scope.realm.url()).filter(|_| !is_sandboxed);
        Self {
            sandbox,
            policies: policies(scope),
            referrer_policy: Some(scope.realm.referrer_policy.get()),
            referrer: referrer.map(String::from).unwrap_or_default(),
            is_initial_blank: true,
            ..Self::new(Source::of_markup(url, String::new()), access)
        }
    }
}

/// Gives a realm the state that every window has.
pub(crate) fn add_document(realm: &Realm, navigable: Rc<Navigable>, document: Document) {
    let Some(node) = realm.document() else { return };
    realm.slots.insert(document);
    realm.slots.insert(Rendering::new(realm, node, navigable.viewport.get()));
    realm.slots.insert(navigable.seat());
    realm.slots.insert(navigable);
}

/// Makes the current realm, which is new, the navigable's window. Its document begins to load.
pub(crate) fn fill_window(
    scope: &mut Scope,
    exposure: &'static Exposure,
    navigable: Rc<Navigable>,
    document: &NewDocument,
) -> JsResult<()> {
    navigable.set_realm(&scope.realm);
    add_document(&scope.realm, navigable, Document::new(document));
    expose(scope, exposure)?;
    become_a_window(scope)?;
    point_proxies_here(scope)?;
    begin_document(scope, document);
    Ok(())
}

fn begin_document(scope: &mut Scope, document: &NewDocument) {
    set_policies(scope, document.policies.clone());
    document.referrer_policy.into_iter().for_each(|policy| scope.realm.referrer_policy.set(policy));
    name_for_views(scope);
    load_document(scope, &document.source);
    announce_document(scope, document);
}

fn name_for_views(scope: &Scope) {
    let navigable = Navigable::of(scope);
    if !scope.agent.tracer.is_watched() || navigable.is_the_page() {
        return;
    }
    let (dom, file) = (
        scope.dom(),
        scope.agent.tracer.names.borrow().files.file_name(scope.realm.url().as_str()),
    );
    let name =
        match navigable.container.map(|it| ["id", "name"].map(|name| dom.attribute(it, name))) {
            Some([Some(id), _]) => format!("iframe #{id}"),
            Some([None, Some(name)]) => format!("iframe {name}"),
            Some(_) => format!("iframe {file}"),
            None => format!("window {file}"),
        };
    scope.agent.tracer.name_window(scope.realm.owner, Some(name));
}

/// Gives the navigable a realm for the document, on the current realm's loop.
fn open_window(scope: &mut Scope, navigable: &Rc<Navigable>, document: &NewDocument) {
    let origin = &document.access.origin;
    // A blob's URL is no secret here, so each origin has blobs of its own.
    let fellow = scope.agent.find_realm(|realm| realm.access().origin == *origin);
    let settings = RealmSettings {
        blobs: fellow.map(|realm| realm.blobs.clone()).unwrap_or_default(),
        has_document: true,
        parent: navigable.parent().and_then(|parent| parent.realm()),
        takes_the_steps: navigable.is_the_page(),
        ..RealmSettings::new(
            scope.realm.global,
            document.source.url.clone(),
            document.access.clone(),
        )
    };
    let exposure = scope.objects().exposure;
    let opened = stand_in_for(scope, navigable, origin).and_then(|stand_in| {
        open_realm(scope, settings, &stand_in, |scope| {
            fill_window(scope, exposure, navigable.clone(), document)
        })
    });
    if let Err(error) = opened {
        scope.stop(&format!("the page was stopped: a further window could not be made: {error}"));
    }
}

/// A window's first document gives way to one of the same origin, and script keeps the window.
fn reuse_window(scope: &mut Scope, document: &NewDocument) {
    let (old, navigable) = (scope.document(), Navigable::of(scope));
    scope.dom_mut().close_page(old);
    note_closed_window(&scope.agent, old);
    scope.realm.begin_again(&scope.agent, document.source.url.clone(), document.access.clone());
    navigable.set_realm(&scope.realm);
    add_document(&scope.realm, navigable, Document::new(document));
    scope.objects().global.borrow_mut().data_mut().forget_kept("document");
    scope.realm.slots.insert(InputState::default());
    forget_milestones(scope);
    begin_document(scope, document);
}

/// The current realm is that of the document that is to be left.
pub(super) fn commit(scope: &mut Scope, document: NewDocument, load: Rc<Load>, handling: Handling) {
    let (navigable, tab) = (Navigable::of(scope), Tab::of(scope));
    let keeps_window = Document::of(scope).is_initial_blank
        && document.access.origin == scope.realm.access().origin
        && !matches!(handling, Handling::Script);
    note_scroll_position(scope);
    navigable.entry().controls.replace(PersistedState::of(scope));
    unload_document(scope, !keeps_window);
    // A listener may have removed the iframe.
    if scope.realm.is_closed() {
        return;
    }
    update_history(&navigable, &document, load, handling);
    if keeps_window {
        reuse_window(scope, &document);
    } else if navigable.is_the_page() && tab.windows.borrow().len() == 1 {
        // Nothing is left that could tell, so all the old scripts' memory can go at once.
        navigable.traversable.history.borrow_mut().forget_destination();
        tab.next_document.set(Some(document));
    } else {
        close_document(scope);
        open_window(scope, &navigable, &document);
    }
}

fn update_history(
    navigable: &Navigable,
    document: &NewDocument,
    load: Rc<Load>,
    handling: Handling,
) {
    let (old, mut history) = (navigable.entry(), navigable.traversable.history.borrow_mut());
    let entry = match &handling {
        Handling::Push | Handling::Replace => Entry::new(load),
        Handling::Reload | Handling::Script => old.clone(),
        Handling::Traverse(entry) => entry.clone(),
    };
    entry.url.replace(document.source.url.clone());
    match handling {
        Handling::Push => history.push(&navigable.position, entry.clone()),
        Handling::Replace => history.replace(&navigable.position, &old, entry.clone()),
        _ => {}
    }
    navigable.entry.replace(entry);
}

fn has_room(scope: &Scope, depth: usize) -> bool {
    let refusal = if depth > DEEPEST_NESTING {
        format!("an iframe stays empty: no more than {DEEPEST_NESTING} can be within one another")
    } else if Tab::of(scope).navigables().len() > MOST_NAVIGABLES {
        format!(
            "an iframe or a window stays empty: there can be no more than {MOST_NAVIGABLES} at once"
        )
    } else {
        return true;
    };
    scope.note_once(&refusal);
    false
}

fn blank_entry(scope: &Scope) -> Rc<Entry> {
    Entry::new(Load::asked_for(scope, about("blank"), Resource::AtUrl, None))
}

/// What has become of a new iframe.
pub(crate) enum Child {
    Blank(Rc<Navigable>),
    /// It is on its way back to where it was when its parent was left.
    Restored,
    Refused,
}

/// <https://html.spec.whatwg.org/multipage/document-sequences.html#create-a-new-child-navigable>
pub(crate) fn create_child_navigable(scope: &mut Scope, iframe: NodeId, sandbox: Sandbox) -> Child {
    let parent = Navigable::of(scope);
    if !has_room(scope, parent.inclusive_ancestors().count()) {
        return Child::Refused;
    }
    let is_parsed = scope.dom().element(iframe).is_some_and(|element| element.line.is_some());
    let (number, entry) = (Document::of(scope).number_for_iframe(is_parsed), blank_entry(scope));
    let child = parent.add_child(iframe, number, entry.clone());
    child.name.replace(scope.dom().attribute(iframe, "name").unwrap_or_default().into());
    let is_coming_back =
        is_parsed && Document::of(scope).navigation_type == NavigationType::Traversal;
    let history = &parent.traversable.history;
    let earlier = history.borrow().current().entry_at(&child.position);
    let earlier = earlier.filter(|earlier| is_coming_back && earlier.url() != about("blank"));
    if earlier.is_none() {
        history.borrow_mut().add_child(
            (&parent.position, &parent.entry()),
            &child.position,
            &entry,
        );
    }
    scope.tell_controller(|| News::FrameAttached { frame: child.id });
    open_window(scope, &child, &NewDocument::initial_blank(scope, sandbox, true));
    let Some(earlier) = earlier else { return Child::Blank(child) };
    child.run(scope, |scope| {
        fetch_document(scope, earlier.load.clone(), earlier.url(), Handling::Traverse(earlier))
    });
    Child::Restored
}

/// The current realm's document is its creator.
///
/// <https://html.spec.whatwg.org/multipage/document-sequences.html#creating-a-new-top-level-traversable>
pub(super) fn create_top_level(
    scope: &mut Scope,
    name: &str,
    has_opener: bool,
) -> Option<Rc<Navigable>> {
    if !has_room(scope, 0) {
        return None;
    }
    let (tab, creator, own) = (Tab::of(scope), Navigable::of(scope), Sandbox::of(scope));
    let sandbox = if own.allows(Permission::PopupsToEscape) { Sandbox::default() } else { own };
    let mut traversable = Traversable { sandbox, ..Traversable::default() };
    if has_opener {
        traversable.opener.replace(Rc::downgrade(&creator));
        traversable.group = creator.traversable.group.clone();
        traversable.session_storage = creator.traversable.session_storage.copy();
    }
    let window = Navigable::top_level(traversable, blank_entry(scope), tab.shown().viewport.get());
    window.name.replace(name.into());
    tab.windows.borrow_mut().push(window.clone());
    scope.tell_controller(|| News::WindowOpened { window: window.id });
    if tab.has_screen() {
        scope.print(Level::Notice, "the page opened a further window, which runs but is not shown");
    }
    open_window(scope, &window, &NewDocument::initial_blank(scope, sandbox, false));
    Some(window)
}
