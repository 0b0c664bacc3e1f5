//! The host's part in `Atomics.wait`. Boa's own would block the thread for real, and so keep its turn
//! on the virtual clock from the thread that is to wake it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use boa_engine::JsValue;
use jsloop_engine::Key;

use crate::agent::Scope;
use crate::apis::node::process::Node;
use crate::outside::lock;
use crate::realm::portable::portable_of;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Call, Interface, Member, Outcome, method};

/// By ticket, and so oldest first, the place in memory on which each thread is waiting.
pub(crate) type Waiters = BTreeMap<u32, String>;

static ATOMICS: Interface = Interface::new(
    "Atomics",
    &[&[method("notify", 0, forward), method("wait", 0, forward), method("waitAsync", 0, forward)]],
);

/// Boa's functions, as they were at the start.
struct Originals(JsValue);

fn forward(c: &mut Call) -> Outcome {
    let args =
        [boa_engine::JsString::from(c.member).into(), c.arg(0), c.arg(1), c.arg(2), c.arg(3)];
    call_export(c, "callAtomics", &args)
}

fn unique_number() -> u32 {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    COUNT.fetch_add(1, Ordering::SeqCst)
}

pub(crate) fn install(scope: &mut Scope) {
    let atomics = scope.js.intrinsics().objects().atomics();
    let originals = ["load", "notify", "waitAsync"]
        .map(|name| (name, atomics.get(Key(name), scope.js).unwrap_or_default()));
    scope.realm.slots.insert(Originals(scope.record(originals)));
    ATOMICS.own_members().for_each(|member| scope.define_member(&atomics, &ATOMICS, *member));
}

pub(crate) const HOST: &[Member] = &[
    method("originalAtomics", 0, |c| {
        Ok(c.realm.slots.find::<Originals>().map(|it| it.0.clone()).unwrap_or_default())
    }),
    method("uniqueNumber", 0, |_| Ok(unique_number().into())),
    method("shareAgain", 1, |c| {
        let memory = portable_of(&c.arg(0), c)?;
        c.ret(memory)
    }),
    method("addWaiter", 1, |c| {
        let (ticket, place) = (unique_number(), c.string(0)?);
        lock(&Node::of(c).common.waiters).insert(ticket, place);
        Ok(ticket.into())
    }),
    method("isWaiting", 1, |c| {
        let ticket = c.unsigned_long(0)?;
        Ok(lock(&Node::of(c).common.waiters).contains_key(&ticket).into())
    }),
    method("removeWaiter", 1, |c| {
        let ticket = c.unsigned_long(0)?;
        Ok(lock(&Node::of(c).common.waiters).remove(&ticket).is_some().into())
    }),
    method("wakeWaiters", 2, |c| {
        let (place, most, node) = (c.string(0)?, c.double(1)? as usize, Node::of(c));
        let woken =
            lock(&node.common.waiters).extract_if(.., |_, it| *it == place).take(most).count();
        Ok((woken as u32).into())
    }),
];
