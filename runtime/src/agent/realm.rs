//! A global object with all that belongs to it, from its opening to its closing.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#realms-settings-objects-global-objects>

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use boa_engine::realm::Realm as EngineRealm;
use boa_engine::{Context, JsData, JsObject, JsResult};
use boa_gc::{Finalize, Trace};
use jsloop_dom::NodeId;
use jsloop_engine::create_realm_behind;
use jsloop_event_loop::Owner;
use url::{Position, Url};

use super::Agent;
use super::global::Global;
use super::scope::Scope;
use super::slots::Slots;
use crate::outside::fetch::names::without_login;
use crate::outside::fetch::{Access, Blobs, ReferrerPolicy};

pub(crate) struct RealmSettings {
    pub(crate) global: &'static dyn Global,
    pub(crate) url: Url,
    pub(crate) access: Arc<Access>,
    pub(crate) blobs: Blobs,
    pub(crate) has_document: bool,
    /// For an iframe, that of the document around it.
    pub(crate) parent: Option<Rc<Realm>>,
    /// Whether it is to take the loop's steps, in the place of one that has closed.
    pub(crate) takes_the_steps: bool,
}

impl RealmSettings {
    pub(crate) fn new(global: &'static dyn Global, url: Url, access: Arc<Access>) -> Self {
        Self {
            global,
            url,
            access,
            blobs: Blobs::default(),
            has_document: false,
            parent: None,
            takes_the_steps: false,
        }
    }
}

pub(crate) struct Realm {
    /// What the loop knows it by.
    pub(crate) owner: Owner,
    pub(crate) global: &'static dyn Global,
    pub(crate) parent: Option<Rc<Realm>>,
    /// The agent's time at which its own is zero.
    pub(crate) time_origin: Duration,
    document: Cell<Option<NodeId>>,
    file_name: RefCell<Rc<str>>,
    access: RefCell<Arc<Access>>,
    pub(crate) blobs: Blobs,
    pub(crate) referrer_policy: Cell<ReferrerPolicy>,
    /// Each API's state. What it holds of script's is a root, so closing clears it.
    pub(crate) slots: Slots,
    url: RefCell<Url>,
    /// `None` once it has closed, so that only script keeps the engine's realm alive.
    engine_realm: RefCell<Option<EngineRealm>>,
    /// Those of its isolated worlds, which have the same document and other globals.
    isolated: RefCell<Vec<EngineRealm>>,
}

/// Kept by the engine's realm, for as long as script can call one of its functions.
/// A binding keeps a copy, which spares each call the search for it.
#[derive(Trace, Finalize, JsData)]
pub(crate) struct Counterpart(#[unsafe_ignore_trace] (Weak<Agent>, Rc<Realm>));

impl Counterpart {
    pub(crate) fn new(agent: &Rc<Agent>, realm: &Rc<Realm>) -> Self {
        Self((Rc::downgrade(agent), realm.clone()))
    }

    #[inline]
    pub(super) fn parts(&self) -> (Rc<Agent>, Rc<Realm>) {
        let (agent, realm) = &self.0;
        (agent.upgrade().expect("the engine's context holds its agent"), realm.clone())
    }
}

fn file_name_of(url: &Url) -> Rc<str> {
    without_login(url)[..Position::AfterQuery].into()
}

fn referrer_policy_of(access: &Access) -> ReferrerPolicy {
    ReferrerPolicy::from_headers(&access.page_headers).unwrap_or_default()
}

impl Realm {
    /// Gives one of the engine's realms its counterpart.
    pub(super) fn open(
        engine_realm: &EngineRealm,
        agent: &Rc<Agent>,
        settings: RealmSettings,
    ) -> Rc<Self> {
        let RealmSettings { global, url, access, blobs, has_document, parent, takes_the_steps } =
            settings;
        let owner = Owner(agent.realms_opened.replace(agent.realms_opened.get() + 1));
        let realm = Rc::new(Self {
            owner,
            global,
            parent,
            time_origin: if agent.has_several_realms() {
                agent.clock.now()
            } else {
                Duration::ZERO
            },
            document: Cell::new(has_document.then(|| agent.dom.borrow_mut().open_page())),
            file_name: RefCell::new(file_name_of(&url)),
            referrer_policy: Cell::new(referrer_policy_of(&access)),
            access: RefCell::new(access),
            blobs,
            slots: Slots::default(),
            url: RefCell::new(url),
            engine_realm: RefCell::new(Some(engine_realm.clone())),
            isolated: RefCell::default(),
        });
        let mut realms = agent.realms.borrow_mut();
        let place = if takes_the_steps { 0 } else { realms.len() };
        realms.insert(place, realm.clone());
        engine_realm.host_defined_mut().insert(Counterpart::new(agent, &realm));
        realm
    }

    /// Gives a window another document, which is empty. Of what was pending, only its timers stay.
    pub(crate) fn begin_again(&self, agent: &Agent, url: Url, access: Arc<Access>) {
        agent.events.borrow_mut().drop_all_but_timers_of(self.owner);
        agent.io.borrow_mut().forget_owned_by(self.owner);
        self.document.set(Some(agent.dom.borrow_mut().open_page()));
        self.file_name.replace(file_name_of(&url));
        self.referrer_policy.set(referrer_policy_of(&access));
        self.access.replace(access);
        self.url.replace(url);
    }

    /// Only a window has one.
    #[inline]
    pub(crate) fn document(&self) -> Option<NodeId> {
        self.document.get()
    }

    /// The URL by which errors and stacks name the page's own file.
    pub(crate) fn file_name(&self) -> Rc<str> {
        self.file_name.borrow().clone()
    }

    pub(crate) fn set_file_name(&self, name: Rc<str>) {
        self.file_name.replace(name);
    }

    pub(crate) fn access(&self) -> Arc<Access> {
        self.access.borrow().clone()
    }

    /// What its requests name as their referrer, if their policy lets them.
    pub(crate) fn referrer_source(&self) -> Url {
        Some(self.url())
            .filter(|url| url.scheme() != "about")
            .unwrap_or_else(|| self.access().page.clone())
    }

    pub(super) fn current(js: &Context) -> (Rc<Agent>, Rc<Self>) {
        let data = js.realm().host_defined();
        data.get::<Counterpart>().expect("each realm is opened by an agent").parts()
    }

    pub(crate) fn engine_realm(&self) -> Option<EngineRealm> {
        self.engine_realm.borrow().clone()
    }

    pub(crate) fn is(&self, engine_realm: &EngineRealm) -> bool {
        self.engine_realm.borrow().as_ref() == Some(engine_realm) || self.has_isolated(engine_realm)
    }

    pub(super) fn has_isolated(&self, engine_realm: &EngineRealm) -> bool {
        self.isolated.borrow().contains(engine_realm)
    }

    /// From now on, what that realm's scripts schedule is this one's.
    pub(crate) fn add_isolated(self: &Rc<Self>, agent: &Rc<Agent>, engine_realm: &EngineRealm) {
        engine_realm.host_defined_mut().insert(Counterpart::new(agent, self));
        self.isolated.borrow_mut().push(engine_realm.clone());
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.engine_realm.borrow().is_none()
    }

    /// The document's, or the script's.
    pub(crate) fn url(&self) -> Url {
        self.url.borrow().clone()
    }

    /// Returns the one that it had.
    pub(crate) fn replace_url(&self, url: Url) -> Url {
        self.url.replace(url)
    }

    /// For the end of the agent, after which no script runs.
    pub(super) fn destroy(&self) {
        self.slots.clear();
        for engine_realm in self.isolated.take().into_iter().chain(self.engine_realm.take()) {
            let counterpart = engine_realm.host_defined_mut().remove::<Counterpart>();
            drop(counterpart);
        }
    }
}

/// Gives the agent a further realm, in which `install` then runs. The stand-in is its `globalThis`.
pub(crate) fn open_realm<T>(
    scope: &mut Scope,
    settings: RealmSettings,
    stand_in: &JsObject,
    install: impl FnOnce(&mut Scope) -> JsResult<T>,
) -> JsResult<T> {
    let engine_realm = create_realm_behind(scope.js, stand_in)?;
    let realm = Realm::open(&engine_realm, &scope.agent, settings);
    scope.in_realm(Some(realm), install)
}

/// Drops all that the current realm has pending. Its memory is freed once script lets go of it.
pub(crate) fn close_realm(scope: &Scope) {
    scope.realm.engine_realm.take();
    scope.realm.isolated.take();
    scope.agent.realms.borrow_mut().retain(|realm| !realm.is_closed());
    scope.agent.note_use_of_closed(&scope.realm);
    drop_pending(&scope.agent, &scope.realm);
}

fn drop_pending(agent: &Agent, realm: &Realm) {
    agent.events.borrow_mut().drop_owned_by(realm.owner);
    agent.io.borrow_mut().forget_owned_by(realm.owner);
}

/// Called as each task ends. Until then, a closed realm's functions may still have state in use.
pub(crate) fn release_closed_realms(scope: &Scope) {
    for realm in scope.agent.closed_in_use.take() {
        drop_pending(&scope.agent, &realm);
        realm.global.release(&realm);
    }
}
