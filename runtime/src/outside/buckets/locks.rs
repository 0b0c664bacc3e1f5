//! Locks on named resources, granted in the order of asking. One lock may cover several resources,
//! as a database's transaction does.
//!
//! <https://w3c.github.io/web-locks/#algorithm-process-request>

use std::collections::{BTreeMap, BTreeSet};

use super::{ClientId, Units};

/// It is also the lock's place in every queue. One that is stolen for has a negative id.
pub(crate) type LockId = i64;

pub(crate) struct Lock {
    pub(crate) client: ClientId,
    pub(crate) resources: Vec<Units>,
    pub(crate) is_exclusive: bool,
    pub(crate) is_held: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum News {
    Granted,
    Stolen,
}

/// The locks that want one resource.
#[derive(Default)]
struct Queue {
    all: BTreeSet<LockId>,
    exclusive: BTreeSet<LockId>,
    waiting: BTreeSet<LockId>,
}

impl Queue {
    fn admits(&self, id: LockId) -> bool {
        let rivals = if self.exclusive.contains(&id) { &self.all } else { &self.exclusive };
        rivals.first().is_none_or(|&first| first >= id)
    }
}

#[derive(Default)]
pub(crate) struct Locks {
    all: BTreeMap<LockId, Lock>,
    queues: BTreeMap<Units, Queue>,
    count: LockId,
    news: Vec<(ClientId, LockId, News)>,
}

impl Locks {
    pub(crate) fn request(&mut self, lock: Lock) -> LockId {
        self.count += 1;
        self.insert(self.count, lock)
    }

    /// Gives the lock at once, and takes away those that were held on its resources.
    pub(crate) fn steal(&mut self, lock: Lock) -> LockId {
        let victims = lock.resources.iter().flat_map(|name| self.on(name));
        let victims =
            Vec::from_iter(victims.filter(|it| it.1.is_held).map(|it| (it.0, it.1.client)));
        self.count += 1;
        let id = self.insert(-self.count, lock);
        for (victim, client) in victims {
            self.news.push((client, victim, News::Stolen));
            self.release(victim);
        }
        id
    }

    /// Whether a new request for that resource would be granted at once.
    pub(crate) fn is_available(&self, name: &Units, is_exclusive: bool) -> bool {
        self.queues.get(name).is_none_or(|queue| !is_exclusive && queue.exclusive.is_empty())
    }

    fn insert(&mut self, id: LockId, lock: Lock) -> LockId {
        for name in &lock.resources {
            let queue = self.queues.entry(name.clone()).or_default();
            queue.all.insert(id);
            queue.waiting.insert(id);
            queue.exclusive.extend(lock.is_exclusive.then_some(id));
        }
        self.all.insert(id, lock);
        self.grant_if_admitted(id);
        id
    }

    fn grant_if_admitted(&mut self, id: LockId) {
        let Some(lock) = self.all.get_mut(&id).filter(|lock| !lock.is_held) else { return };
        if lock.resources.iter().all(|name| self.queues[name].admits(id)) {
            lock.is_held = true;
            self.news.push((lock.client, id, News::Granted));
            for name in &lock.resources {
                self.queues.get_mut(name).map(|queue| queue.waiting.remove(&id));
            }
        }
    }

    /// It may be held, or still be waiting.
    pub(super) fn release(&mut self, id: LockId) {
        let Some(lock) = self.all.remove(&id) else { return };
        let mut candidates = BTreeSet::new();
        for name in &lock.resources {
            let Some(queue) = self.queues.get_mut(name) else { continue };
            for set in [&mut queue.all, &mut queue.exclusive, &mut queue.waiting] {
                set.remove(&id);
            }
            candidates.extend(queue.waiting.iter().copied().take_while(|&it| queue.admits(it)));
            if queue.all.is_empty() {
                self.queues.remove(name);
            }
        }
        candidates.into_iter().for_each(|id| self.grant_if_admitted(id));
    }

    /// Those that are held or wanted on a resource, in their order.
    pub(crate) fn on(&self, name: &Units) -> impl Iterator<Item = (LockId, &Lock)> {
        let ids = self.queues.get(name).into_iter().flat_map(|queue| &queue.all);
        ids.map(|id| (*id, &self.all[id]))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Lock> {
        self.all.values()
    }

    /// The last first, so that none is granted only to be released.
    pub(super) fn of_client(&self, client: ClientId) -> Vec<LockId> {
        self.all.iter().rev().filter(|it| it.1.client == client).map(|it| *it.0).collect()
    }

    pub(crate) fn take_news(&mut self) -> Vec<(ClientId, LockId, News)> {
        std::mem::take(&mut self.news)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lock(names: &str, is_exclusive: bool) -> Lock {
        let resources = names.encode_utf16().map(|unit| vec![unit]).collect();
        Lock { client: 1, resources, is_exclusive, is_held: false }
    }

    fn granted(locks: &mut Locks) -> Vec<LockId> {
        let news = locks.take_news().into_iter();
        news.filter(|it| it.2 == News::Granted).map(|it| it.1).collect()
    }

    #[test]
    fn a_lock_waits_only_for_earlier_rivals() {
        let mut locks = Locks::default();
        let ids = [("a", false), ("ab", true), ("b", false), ("c", true), ("b", false)]
            .map(|(names, is_exclusive)| locks.request(lock(names, is_exclusive)));
        assert_eq!(granted(&mut locks), [ids[0], ids[3]]);
        locks.release(ids[0]);
        assert_eq!(granted(&mut locks), [ids[1]]);
        locks.release(ids[1]);
        assert_eq!(granted(&mut locks), [ids[2], ids[4]]);
    }

    #[test]
    fn a_thief_goes_ahead_of_those_who_wait() {
        let mut locks = Locks::default();
        let [holder, waiter] = [(); 2].map(|()| locks.request(lock("a", true)));
        locks.take_news();
        let thief = locks.steal(lock("a", true));
        assert_eq!(locks.take_news(), [(1, thief, News::Granted), (1, holder, News::Stolen)]);
        locks.release(thief);
        assert_eq!(granted(&mut locks), [waiter]);
    }
}
