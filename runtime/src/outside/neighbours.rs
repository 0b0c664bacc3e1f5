//! What one page tells the others that share its profile. Each has a thread and a loop of its own.

use std::sync::Mutex;

use super::cluster::{BroadcastName, ClusterMember};
use super::lock;
use super::origin::StorageKey;
use super::portable::Portable;
use super::remote::{Message, Remote};

#[derive(Clone)]
pub(crate) enum Word {
    Broadcast(BroadcastName, Portable),
    /// A change to `localStorage`: its key, old value and new value, and the URL of the document that made it.
    Stored(StorageKey, [Option<Vec<u16>>; 3], String),
}

#[derive(Default)]
pub(crate) struct Neighbours(Mutex<Vec<(ClusterMember, Remote)>>);

impl Neighbours {
    pub(crate) fn join(&self, page: ClusterMember, remote: Remote) {
        lock(&self.0).push((page, remote));
    }

    pub(crate) fn are_several(&self) -> bool {
        let pages = &mut *lock(&self.0);
        pages.retain(|(page, _)| !page.is_terminated());
        pages.len() > 1
    }

    /// For when a page has gone, and may have left locks for the others to free.
    pub(crate) fn wake_all(&self) {
        lock(&self.0).iter().for_each(|(_, remote)| remote.wake());
    }

    /// The sender may be a worker, whose own page is then left out.
    pub(crate) fn tell(&self, sender: &ClusterMember, word: &Word) {
        for (_, remote) in lock(&self.0).iter().filter(|(page, _)| !page.is_with(sender)) {
            let _ = remote.0.send(Message::Word(Box::new(word.clone())));
        }
    }
}
