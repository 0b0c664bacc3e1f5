//! All that is needed to get a document, and to get it again for a reload or a traversal.
//!
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#document-state-2>

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use url::Url;

use super::commit::NewDocument;
use crate::agent::Scope;
use crate::html::scripting::csp::{Policies, policies};
use crate::outside::fetch::{Access, ReferrerPolicy, Response};
use crate::realm::urls::base_url;

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#document-state-resource>
#[derive(Clone, Default)]
pub(crate) enum Resource {
    #[default]
    AtUrl,
    /// An iframe's `srcdoc`, or the result of a `javascript:` URL.
    Markup(String),
    Post {
        content_type: String,
        body: Vec<u8>,
    },
}

pub(crate) struct Load {
    pub(super) id: u64,
    pub(super) url: Url,
    pub(super) resource: RefCell<Resource>,
    /// What it gave, if asking again would not do: a blob may be revoked, and a form is posted once.
    pub(super) response: RefCell<Option<Response>>,
    /// These are of the document that asked. It alone decides what may be reached.
    pub(super) initiator: Arc<Access>,
    pub(super) base: Url,
    pub(super) policies: Policies,
    pub(super) referrer: Option<Url>,
    pub(super) referrer_policy: ReferrerPolicy,
    /// Whether its address was typed, and no document asked for it.
    pub(super) is_from_user: bool,
}

impl Load {
    fn new(url: Url, initiator: Arc<Access>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            base: url.clone(),
            url,
            resource: RefCell::default(),
            response: RefCell::default(),
            initiator,
            policies: Policies::default(),
            referrer: None,
            referrer_policy: ReferrerPolicy::default(),
            is_from_user: false,
        }
    }

    /// For the page that the user named.
    pub(super) fn of_document(document: &NewDocument) -> Rc<Self> {
        Rc::new(Self::new(document.source.url.clone(), document.access.clone()))
    }

    pub(super) fn typed(scope: &Scope, url: Url, referrer: Option<Url>) -> Rc<Self> {
        let access = scope.realm.access().for_typed(&url);
        let referrer_policy = ReferrerPolicy::named("unsafe-url").unwrap_or_default();
        Rc::new(Self {
            referrer,
            referrer_policy,
            is_from_user: true,
            ..Self::new(url, access.into())
        })
    }

    /// On behalf of the current realm's document.
    ///
    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#snapshotting-source-snapshot-params>
    pub(super) fn asked_for(
        scope: &Scope,
        url: Url,
        resource: Resource,
        policy: Option<ReferrerPolicy>,
    ) -> Rc<Self> {
        Rc::new(Self {
            resource: RefCell::new(resource),
            response: RefCell::new(scope.realm.blobs.read(&url).and_then(Result::ok)),
            base: base_url(scope),
            policies: policies(scope),
            referrer: Some(scope.realm.referrer_source()),
            referrer_policy: policy.unwrap_or(scope.realm.referrer_policy.get()),
            ..Self::new(url, scope.realm.access())
        })
    }

    pub(super) fn is_at_url(&self) -> bool {
        matches!(*self.resource.borrow(), Resource::AtUrl)
    }
}

pub(crate) fn about(what: &str) -> Url {
    Url::parse(&format!("about:{what}")).expect("any text may follow `about:`")
}
