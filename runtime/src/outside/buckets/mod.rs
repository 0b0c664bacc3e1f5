//! What the windows and workers of one origin share and must take turns at: locks and records.
//!
//! <https://storage.spec.whatwg.org/#storage-bucket>

pub(crate) mod locks;
pub(crate) mod records;

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use self::locks::{LockId, Locks};
use self::records::Records;
use super::cluster::ClusterMember;
use super::links::Link;
use super::lock;
use super::origin::StorageKey;

/// A string of script's, which may hold half of a surrogate pair.
pub(crate) type Units = Vec<u16>;
pub(crate) type ClientId = usize;

/// A window or a worker, as the others know it.
pub(crate) struct Client {
    /// What is posted here reaches it.
    pub(crate) link: Link,
    pub(crate) agent: ClusterMember,
}

impl Client {
    fn is_gone(&self) -> bool {
        self.agent.is_terminated() || self.link.far_end().end().is_closed
    }
}

#[derive(Default)]
pub(crate) struct Bucket {
    pub(crate) locks: Locks,
    pub(crate) records: Records,
    pub(crate) clients: BTreeMap<ClientId, Client>,
    last_client: ClientId,
}

impl Bucket {
    pub(crate) fn add_client(&mut self, client: Client) -> ClientId {
        self.last_client += 1;
        self.clients.insert(self.last_client, client);
        self.last_client
    }

    /// What was written under the lock, and not committed, is undone.
    pub(crate) fn release(&mut self, id: LockId) {
        self.records.roll_back(id);
        self.locks.release(id);
    }

    pub(crate) fn release_for_those_gone(&mut self) {
        let gone = Vec::from_iter(self.clients.extract_if(.., |_, client| client.is_gone()));
        for (client, _) in gone {
            self.locks.of_client(client).into_iter().for_each(|id| self.release(id));
        }
    }
}

#[derive(Default)]
pub(crate) struct Buckets {
    all: Mutex<Vec<Arc<Mutex<Bucket>>>>,
    indices: Mutex<HashMap<StorageKey, usize>>,
    is_used: AtomicBool,
}

impl Buckets {
    pub(crate) fn of(&self, key: StorageKey) -> Arc<Mutex<Bucket>> {
        self.is_used.store(true, Ordering::Relaxed);
        let mut all = lock(&self.all);
        let index = *lock(&self.indices).entry(key).or_insert(all.len());
        if index == all.len() {
            all.push(Arc::default());
        }
        all[index].clone()
    }

    /// Oldest first, so that runs repeat.
    pub(crate) fn all(&self) -> Vec<Arc<Mutex<Bucket>>> {
        if self.is_used.load(Ordering::Relaxed) { lock(&self.all).clone() } else { Vec::new() }
    }
}
