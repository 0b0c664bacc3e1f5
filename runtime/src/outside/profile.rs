//! What outlasts a document. It is plain data, which any thread may use.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use super::buckets::Buckets;
use super::clock::starting_date;
use super::fetch::wallet::{SharedWallet, Wallet};
use super::fetch::{Cache, Gain};
use super::lock;
use super::neighbours::Neighbours;
use super::options::Options;
use super::origin::StorageKey;

#[derive(Clone)]
pub(crate) struct Profile {
    /// With symbolic links resolved; `None` for a remote page, and for standard input.
    pub(crate) root: Option<PathBuf>,
    /// Whether the root is served as a site.
    pub(crate) is_site: bool,
    pub(crate) cache: Option<Cache>,
    /// Cookies and logins.
    pub(crate) wallet: SharedWallet,
    pub(crate) local_storage: Arc<StorageAreas>,
    pub(crate) buckets: Arc<Buckets>,
    pub(crate) neighbours: Arc<Neighbours>,
}

fn resolved(root: &Path) -> PathBuf {
    root.canonicalize().unwrap_or(root.into())
}

impl Profile {
    /// `gains` came with the page.
    pub(crate) fn new(root: Option<&Path>, gains: &[Gain], options: &Options) -> Self {
        Self {
            root: root.map(resolved),
            is_site: false,
            cache: options.schedule.as_ref().and_then(|schedule| schedule.rules.cache.clone()),
            wallet: Wallet::shared(starting_date(options), gains),
            local_storage: Arc::default(),
            buckets: Arc::default(),
            neighbours: Arc::default(),
        }
    }

    /// It shares all else with this one.
    pub(crate) fn with_root(&self, root: &Path) -> Self {
        Self { root: Some(resolved(root)), ..self.clone() }
    }
}

/// <https://storage.spec.whatwg.org/#storage-shed>
#[derive(Default)]
pub(crate) struct StorageAreas(Mutex<HashMap<StorageKey, StorageArea>>);

impl StorageAreas {
    pub(crate) fn area(&self, key: StorageKey) -> StorageArea {
        lock(&self.0).entry(key).or_default().clone()
    }

    /// Its areas begin with the same items, and are others.
    pub(crate) fn copy(&self) -> Self {
        let copy = |area: &StorageArea| StorageArea(Arc::new(area.items().clone().into()));
        Self(Mutex::new(
            lock(&self.0).iter().map(|(key, area)| (key.clone(), copy(area))).collect(),
        ))
    }
}

/// <https://storage.spec.whatwg.org/#storage-bottle>
#[derive(Clone, Default)]
pub(crate) struct StorageArea(Arc<Mutex<StoredItems>>);

#[derive(Clone, Default)]
pub(crate) struct StoredItems {
    /// Values are UTF-16, since they may hold half of a surrogate pair.
    pub(crate) map: BTreeMap<String, Vec<u16>>,
    pub(crate) size: usize,
}

impl StorageArea {
    pub(crate) fn items(&self) -> MutexGuard<'_, StoredItems> {
        lock(&self.0)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
