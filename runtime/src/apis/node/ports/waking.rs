//! When ports get their messages. In the poll phase libuv goes once through those that have been
//! signalled, oldest port first, and each takes messages until it has none.
//!
//! <https://docs.libuv.org/en/v1.x/async.html>

use std::collections::BTreeMap;

use jsloop_event_loop::{Tag, TaskSource};

use super::End;
use crate::agent::Scope;
use crate::apis::node::process::Node;

/// A port that keeps getting messages gives way after this many, or after all that it had at first.
const MOST_IN_A_ROW: usize = 1000;

#[derive(Default)]
struct Signals {
    /// By the number of the port.
    signalled: BTreeMap<u64, End>,
    is_round_queued: bool,
    round: Option<Round>,
}

#[derive(Default)]
struct Round {
    reached: u64,
    /// With how many more messages it may take.
    draining: Option<(End, usize)>,
}

/// Called when an end may have something new to deliver.
pub(super) fn signal(scope: &Scope, end: &End) {
    if end.next_tag().is_some() {
        scope.state::<Signals>().signalled.insert(end.number(), end.clone());
        queue_round(scope);
    }
}

fn queue_round(scope: &Scope) {
    let mut signals = scope.state::<Signals>();
    if signals.is_round_queued || signals.round.is_some() {
        return;
    }
    signals.signalled.retain(|_, end| end.next_tag().is_some());
    let Some(tag) = signals.signalled.values().find_map(End::next_tag) else { return };
    signals.is_round_queued = true;
    queue_delivery(scope, tag, |scope| {
        scope.state::<Signals>().is_round_queued = false;
        scope.state::<Signals>().round = Some(Round::default());
        if let Some((end, _)) = next_delivery(scope, false) {
            end.deliver(scope);
        }
    });
}

fn queue_delivery(scope: &Scope, tag: Tag, steps: impl FnOnce(&mut Scope) + 'static) {
    scope.events().tagged(tag).queue_task(scope.now(), TaskSource::PostedMessage, Box::new(steps));
}

/// Called before each step of the loop, when the ticks of the last message have run.
pub(crate) fn go_on_with_ports(scope: &Scope, node: &Node) {
    if let Some((end, tag)) = next_delivery(scope, node.has_thrown.get()) {
        queue_delivery(scope, tag, move |scope| end.deliver(scope));
        node.machine.borrow_mut().go_on_with(TaskSource::PostedMessage);
    }
}

/// An uncaught exception ends a port's turn.
fn next_delivery(scope: &Scope, mut has_thrown: bool) -> Option<(End, Tag)> {
    let mut signals = scope.state::<Signals>();
    let mut round = signals.round.take()?;
    loop {
        if let Some((end, left)) = round.draining.take()
            && let Some(tag) = end.next_tag()
        {
            if left > 0 && !has_thrown {
                round.draining = Some((end.clone(), left - 1));
                signals.round = Some(round);
                return Some((end, tag));
            }
            signals.signalled.insert(end.number(), end);
        }
        let Some((&number, _)) = signals.signalled.range(round.reached + 1..).next() else { break };
        let end = signals.signalled.remove(&number);
        let end = end.filter(|it| it.number() == number && !it.0.borrow().is_closing);
        round.draining = end.map(|end| {
            let waiting = end.0.borrow().inbox.len();
            (end, waiting.max(MOST_IN_A_ROW))
        });
        (round.reached, has_thrown) = (number, false);
    }
    drop(signals);
    queue_round(scope);
    None
}
