//! Who observes which nodes, and the records that wait for them.
//!
//! <https://dom.spec.whatwg.org/#mutation-observers>

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use html5ever::{QualName, ns};

use crate::{Dom, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObserverId(usize);

#[derive(Clone, Debug, Default)]
pub struct ObserverOptions {
    pub child_list: bool,
    pub attributes: bool,
    pub character_data: bool,
    pub subtree: bool,
    pub attribute_old_value: bool,
    pub character_data_old_value: bool,
    pub attribute_filter: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mutation {
    ChildList {
        added: Vec<NodeId>,
        removed: Vec<NodeId>,
        previous: Option<NodeId>,
        next: Option<NodeId>,
    },
    Attributes {
        name: QualName,
        old_value: Option<String>,
    },
    CharacterData {
        old_value: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MutationRecord {
    pub target: NodeId,
    pub mutation: Mutation,
}

#[derive(Clone, Debug)]
pub(crate) struct Registration {
    observer: ObserverId,
    options: Rc<ObserverOptions>,
    /// A transient registration shares its `options` with its source.
    transient: bool,
}

#[derive(Default)]
struct Observer {
    nodes: Vec<NodeId>,
    transient_nodes: Vec<NodeId>,
    records: Vec<MutationRecord>,
}

#[derive(Default)]
pub(crate) struct Observers {
    count: usize,
    observing: BTreeMap<ObserverId, Observer>,
    /// Deviation: notified in order of creation, as in Chromium, not of first record.
    pending: BTreeSet<ObserverId>,
    microtask_queued: bool,
}

impl Observers {
    pub(crate) fn retain_nodes(&mut self, stays: impl Fn(NodeId) -> bool) {
        self.observing.retain(|_, observer| {
            observer.nodes.retain(|&it| stays(it));
            !observer.nodes.is_empty()
        });
    }
}

impl ObserverOptions {
    /// `None` if these options leave the mutation out; else whether they ask for its old value.
    fn interest(&self, mutation: &Mutation) -> Option<bool> {
        match mutation {
            Mutation::ChildList { .. } => self.child_list.then_some(false),
            Mutation::CharacterData { .. } => {
                self.character_data.then_some(self.character_data_old_value)
            }
            Mutation::Attributes { name, .. } => {
                let passes = self.attribute_filter.as_ref().is_none_or(|filter| {
                    name.ns == ns!() && filter.iter().any(|it| **it == *name.local)
                });
                (self.attributes && passes).then_some(self.attribute_old_value)
            }
        }
    }
}

impl Dom {
    pub fn create_observer(&mut self) -> ObserverId {
        self.observers.count += 1;
        ObserverId(self.observers.count)
    }

    /// <https://dom.spec.whatwg.org/#dom-mutationobserver-observe>
    pub fn observe(&mut self, observer: ObserverId, target: NodeId, options: ObserverOptions) {
        let options = Rc::new(options);
        let registrations = &mut self.node_mut(target).registrations;
        match registrations.iter_mut().find(|it| it.observer == observer && !it.transient) {
            Some(existing) => {
                let source = std::mem::replace(&mut existing.options, options);
                let state = self.observers.observing.entry(observer).or_default();
                let nodes = state.transient_nodes.clone();
                self.unregister(&nodes, |it| Rc::ptr_eq(&it.options, &source));
            }
            None => {
                registrations.push(Registration { observer, options, transient: false });
                self.observers.observing.entry(observer).or_default().nodes.push(target);
            }
        }
    }

    pub fn disconnect(&mut self, observer: ObserverId) {
        if let Some(state) = self.observers.observing.remove(&observer) {
            let nodes = [state.nodes, state.transient_nodes].concat();
            self.unregister(&nodes, |it| it.observer == observer);
        }
    }

    pub fn observed_nodes(&self, observer: ObserverId) -> &[NodeId] {
        self.observers.observing.get(&observer).map_or(&[], |it| &it.nodes)
    }

    pub fn take_records(&mut self, observer: ObserverId) -> Vec<MutationRecord> {
        let state = self.observers.observing.get_mut(&observer);
        state.map(|state| std::mem::take(&mut state.records)).unwrap_or_default()
    }

    /// True once for each mutation observer microtask that the host must queue.
    ///
    /// Deviation: as in Chromium, a mutation that nobody observes queues none.
    pub fn take_observer_microtask(&mut self) -> bool {
        (!self.observers.pending.is_empty() || self.slots.any_changed())
            && !std::mem::replace(&mut self.observers.microtask_queued, true)
    }

    /// Begins to [notify mutation observers](https://dom.spec.whatwg.org/#notify-mutation-observers).
    pub fn take_pending_observers(&mut self) -> BTreeSet<ObserverId> {
        self.observers.microtask_queued = false;
        std::mem::take(&mut self.observers.pending)
    }

    /// Takes an observer's records for its callback, which ends its transient registrations.
    pub fn deliver_records(&mut self, observer: ObserverId) -> Vec<MutationRecord> {
        if let Some(state) = self.observers.observing.get_mut(&observer) {
            let nodes = std::mem::take(&mut state.transient_nodes);
            self.unregister(&nodes, |it| it.observer == observer && it.transient);
        }
        self.take_records(observer)
    }

    fn unregister(&mut self, nodes: &[NodeId], goes: impl Fn(&Registration) -> bool) {
        for &node in nodes {
            self.node_mut(node).registrations.retain(|it| !goes(it));
        }
    }

    /// The registrations that cover `target`.
    fn registrations_over(&self, target: NodeId) -> impl Iterator<Item = &Registration> {
        self.inclusive_ancestors(target).flat_map(move |node| {
            self[node].registrations.iter().filter(move |it| node == target || it.options.subtree)
        })
    }

    pub(crate) fn add_transient_observers(&mut self, removed: NodeId, old_parent: NodeId) {
        if self.observers.observing.is_empty() {
            return;
        }
        let sources = self.registrations_over(old_parent).filter(|it| it.options.subtree);
        for source in sources.cloned().collect::<Vec<_>>() {
            let state = self.observers.observing.entry(source.observer).or_default();
            state.transient_nodes.push(removed);
            // Even with no record to deliver, the next notification ends the registration.
            self.observers.pending.insert(source.observer);
            let registrations = &mut self.node_mut(removed).registrations;
            if !registrations.iter().any(|it| Rc::ptr_eq(&it.options, &source.options)) {
                registrations.push(Registration { transient: true, ..source });
            }
        }
    }

    /// <https://dom.spec.whatwg.org/#queue-a-mutation-record>
    pub(crate) fn record(&mut self, target: NodeId, mutation: impl FnOnce() -> Mutation) {
        if self.observers.observing.is_empty() || self.registrations_over(target).next().is_none() {
            return;
        }
        let mutation = mutation();
        let interest = |it: &Registration| Some((it.observer, it.options.interest(&mutation)?));
        let mut interested: Vec<_> = self.registrations_over(target).filter_map(interest).collect();
        // An observer gets the old value if any of its registrations asks for it.
        interested.sort_unstable_by(|a, b| b.cmp(a));
        interested.dedup_by_key(|it| it.0);
        let copies = std::iter::repeat_n(mutation, interested.len());
        for ((observer, wants_old_value), mut mutation) in interested.into_iter().zip(copies) {
            if let Mutation::Attributes { old_value, .. } | Mutation::CharacterData { old_value } =
                &mut mutation
            {
                old_value.take_if(|_| !wants_old_value);
            }
            let state = self.observers.observing.entry(observer).or_default();
            state.records.push(MutationRecord { target, mutation });
            self.observers.pending.insert(observer);
        }
    }
}
