//! Holds some responses back, until those to later requests have landed or a time is up.
//!
//! Whether one is held goes by the seed, by its file's name and by how many requests for that have
//! come before. So the same ones are overtaken again, even where real time sets the pace.

use std::collections::BTreeMap;
use std::time::Duration;

use jsloop_event_loop::{ActivityId, IoId, Tag, TaskSource};
use rustc_hash::FxHashMap;

use super::dice_for;
use crate::agent::io::take_continuation;
use crate::agent::scope::Scope;
use crate::agent::trace::Name;
use crate::outside::control::News;
use crate::outside::remote::IoResult;
use crate::outside::schedule::CHOICES;

/// Only one of the same kind counts as overtaking.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Awaited {
    /// What script has asked for, as by `fetch`.
    Data,
    /// A document, or a part of one. A page may have hundreds, of which each waits for the last.
    Resource,
}

impl Awaited {
    /// The holds to draw from, in milliseconds. On the real clock they cost real time.
    fn holds(self, is_virtual: bool) -> &'static [u64] {
        match (self, is_virtual) {
            (Self::Data, true) => &[0, 0, 0, 0, 0, 10, 100, 700, 700, 5000],
            (Self::Data, false) => &[0, 700],
            (Self::Resource, true) => &[0, 0, 0, 0, 1, 10, 100, 700],
            (Self::Resource, false) => &[0, 0, 0, 40],
        }
    }
}

struct Operation {
    tag: Tag,
    kind: Awaited,
    hold: Duration,
    /// The task that ends its hold, once it has really ended.
    release: Option<ActivityId>,
    /// The last of the later ones that have landed.
    overtaker: Option<Tag>,
}

#[derive(Default)]
struct Operations {
    /// Those that have yet to land, oldest first.
    open: BTreeMap<IoId, Operation>,
    counts: FxHashMap<(Awaited, String), u32>,
}

impl Operations {
    fn later_than(&self, id: IoId, kind: Awaited) -> impl DoubleEndedIterator<Item = &Operation> {
        self.open.range(IoId(id.0 + 1)..).map(|it| it.1).filter(move |it| it.kind == kind)
    }
}

fn operations<'a>(scope: &'a Scope) -> std::cell::RefMut<'a, Operations> {
    let mut operations = scope.shared::<Operations>();
    operations.open.retain(|id, _| scope.agent.io.borrow().tag_of(*id).is_some());
    operations
}

/// Its URL, or else what the views call it.
fn subject_of(scope: &Scope, tag: Tag) -> String {
    let names = scope.agent.tracer.names.borrow();
    match names.name(tag) {
        Name::Load(url) => url.clone(),
        _ => names.label(tag).name.to_string(),
    }
}

/// For an operation that has just begun.
pub(in crate::agent) fn consider_holding(scope: &Scope, id: IoId, kind: Awaited) {
    let Some(seed) = scope.agent.options.shuffle else { return };
    let Some(tag) = scope.agent.io.borrow().tag_of(id) else { return };
    // A port, a folder or a query may differ from run to run.
    let subject = subject_of(scope, tag);
    let path = subject.split(['?', '#']).next().unwrap_or_default();
    let file = path.rsplit('/').next().unwrap_or_default();
    let operations = &mut *scope.shared::<Operations>();
    let count = operations.counts.entry((kind, file.into())).or_default();
    *count += 1;
    let holds = kind.holds(scope.agent.clock.is_virtual());
    let hold = Duration::from_millis(holds[dice_for(seed, (file, *count)).usize(..holds.len())]);
    operations.open.insert(id, Operation { tag, kind, hold, release: None, overtaker: None });
}

pub(in crate::agent) fn may_be_held(scope: &Scope, id: IoId) -> bool {
    scope.agent.options.shuffle.is_some() && scope.shared::<Operations>().open.contains_key(&id)
}

/// The task of an operation that [may be held](may_be_held), and has really ended.
pub(in crate::agent) fn arrive(scope: &mut Scope, id: IoId, result: IoResult) {
    let operations = operations(scope);
    let Some(&Operation { kind, hold, overtaker, .. }) = operations.open.get(&id) else { return };
    let is_last_to_land = overtaker.is_some() && operations.later_than(id, kind).next().is_none();
    drop(operations);
    if hold.is_zero() || is_last_to_land {
        land(scope, id, result);
    } else {
        scope.agent.tracer.remark(CHOICES, "in this run, it is held back", None);
        hold_back(scope, id, move |scope| give_way(scope, id, result));
    }
}

fn hold_back(scope: &Scope, id: IoId, then: impl FnOnce(&mut Scope) + 'static) {
    if let Some(operation) = operations(scope).open.get_mut(&id) {
        let (end, source) = (scope.now() + operation.hold, TaskSource::Networking);
        let task = scope.events().tagged(operation.tag).queue_task_at(end, source, Box::new(then));
        operation.release = Some(task);
    }
}

/// A hold has ended. If a later response is held too, that one goes first.
fn give_way(scope: &mut Scope, id: IoId, result: IoResult) {
    let operations = operations(scope);
    let Some(own) = operations.open.get(&id) else { return };
    let latest = operations.later_than(id, own.kind).rev().find_map(|later| later.release);
    drop(operations);
    let Some(latest) = latest else { return land(scope, id, result) };
    scope.events().bring_forward(scope.now(), latest);
    hold_back(scope, id, move |scope| land(scope, id, result));
}

fn land(scope: &mut Scope, id: IoId, result: IoResult) {
    let mut operations = operations(scope);
    let Some(own) = operations.open.remove(&id) else { return };
    let earlier = operations.open.range_mut(..id).map(|it| it.1);
    earlier.filter(|it| it.kind == own.kind).for_each(|it| it.overtaker = Some(own.tag));
    let latest = operations.open.values().rfind(|it| it.kind == own.kind);
    let next = latest.filter(|it| it.overtaker.is_some()).and_then(|it| it.release);
    drop(operations);
    if let Some(overtaker) = own.overtaker {
        tell_of_overtaking(scope, &own, overtaker);
    }
    take_continuation(scope, id, result).into_iter().for_each(|task| task(scope));
    next.into_iter().for_each(|next| scope.events().bring_forward(scope.now(), next));
}

fn tell_of_overtaking(scope: &Scope, own: &Operation, overtaker: Tag) {
    let [earlier, later] = [own.tag, overtaker]
        .map(|tag| scope.agent.tracer.names.borrow().label(tag).name.to_string());
    scope.agent.tracer.remark(CHOICES, &format!("in this run, {earlier} came after {later}"), None);
    if own.kind == Awaited::Data {
        let [earlier, later] = [own.tag, overtaker].map(|tag| subject_of(scope, tag));
        scope.tell_controller(|| News::Overtaken { earlier, later });
    }
}
