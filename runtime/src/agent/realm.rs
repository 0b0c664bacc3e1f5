//! A global object with all that belongs to it, from its opening to its closing.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#realms-settings-objects-global-objects>

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use boa_engine::realm::Realm as EngineRealm;
use boa_engine::{Context, JsData, JsResult};
use boa_gc::{Finalize, Trace};
use jsloop_dom::NodeId;
use jsloop_engine::create_realm;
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
}

pub(crate) struct Realm {
    /// What the loop knows it by.
    pub(crate) owner: Owner,
    pub(crate) global: &'static dyn Global,
    /// Only a window has one.
    pub(crate) document: Option<NodeId>,
    /// The URL by which errors and stacks name the page's own file.
    pub(crate) file_name: Rc<str>,
    pub(crate) access: Arc<Access>,
    pub(crate) blobs: Blobs,
    pub(crate) referrer_policy: Cell<ReferrerPolicy>,
    /// Each API's state. What it holds of script's is a root, so closing clears it.
    pub(crate) slots: Slots,
    url: RefCell<Url>,
    /// `None` once it has closed, so that only script keeps the engine's realm alive.
    engine_realm: RefCell<Option<EngineRealm>>,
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

impl Realm {
    /// Gives one of the engine's realms its counterpart.
    pub(super) fn open(
        engine_realm: &EngineRealm,
        agent: &Rc<Agent>,
        settings: RealmSettings,
    ) -> Rc<Self> {
        let RealmSettings { global, url, access, blobs, has_document } = settings;
        let referrer_policy =
            ReferrerPolicy::from_headers(&access.page_headers).unwrap_or_default();
        let realm = Rc::new(Self {
            owner: Owner(agent.realms_opened.replace(agent.realms_opened.get() + 1)),
            global,
            document: has_document.then(|| agent.dom.borrow_mut().open_page()),
            file_name: without_login(&url)[..Position::AfterQuery].into(),
            access,
            blobs,
            referrer_policy: Cell::new(referrer_policy),
            slots: Slots::default(),
            url: RefCell::new(url),
            engine_realm: RefCell::new(Some(engine_realm.clone())),
        });
        agent.realms.borrow_mut().push(realm.clone());
        engine_realm.host_defined_mut().insert(Counterpart::new(agent, &realm));
        realm
    }

    pub(super) fn current(js: &Context) -> (Rc<Agent>, Rc<Self>) {
        let data = js.realm().host_defined();
        data.get::<Counterpart>().expect("each realm is opened by an agent").parts()
    }

    pub(crate) fn engine_realm(&self) -> Option<EngineRealm> {
        self.engine_realm.borrow().clone()
    }

    pub(crate) fn is(&self, engine_realm: &EngineRealm) -> bool {
        self.engine_realm.borrow().as_ref() == Some(engine_realm)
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
        if let Some(engine_realm) = self.engine_realm.take() {
            let counterpart = engine_realm.host_defined_mut().remove::<Counterpart>();
            drop(counterpart);
        }
    }
}

/// Gives the agent a further realm, in which `install` then runs.
#[cfg_attr(not(test), expect(dead_code, reason = "no API opens a second window"))]
pub(crate) fn open_realm<T>(
    scope: &mut Scope,
    settings: RealmSettings,
    install: impl FnOnce(&mut Scope) -> JsResult<T>,
) -> JsResult<T> {
    let engine_realm = create_realm(scope.js)?;
    let realm = Realm::open(&engine_realm, &scope.agent, settings);
    scope.in_realm(Some(realm), install)
}

/// Drops all that the current realm has pending. Its memory is freed once script lets go of it.
#[cfg_attr(not(test), expect(dead_code, reason = "no API opens a second window"))]
pub(crate) fn close_realm(scope: &Scope) {
    scope.realm.engine_realm.take();
    scope.agent.realms.borrow_mut().retain(|realm| !realm.is_closed());
    scope.agent.note_use_of_closed(&scope.realm);
    drop_pending(&scope.agent, &scope.realm);
}

fn drop_pending(agent: &Agent, realm: &Realm) {
    agent.events.borrow_mut().drop_owned_by(realm.owner);
    agent.io.borrow_mut().forget_owned_by(realm.owner);
}

/// Called as each task ends. Until then, a closed realm's functions may still have state in use.
pub(super) fn release_closed_realms(scope: &Scope) {
    for realm in scope.agent.closed_in_use.take() {
        drop_pending(&scope.agent, &realm);
        realm.slots.clear();
        realm.global.close(&scope.agent, &realm);
    }
}
