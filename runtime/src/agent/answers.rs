//! Answers from what is another process in Chromium. Other tasks may come before or between them, but
//! those of one task source keep their order.

use std::collections::BTreeMap;

use jsloop_event_loop::{Tag, TaskSource};

use super::Task;
use super::io::after_tagged_round_trip;
use super::scope::Scope;
use super::trace::Name;

#[derive(Default)]
struct Line {
    waiting: Vec<(Tag, Task)>,
    /// From the start of a round trip until the last answer that came by it begins to run.
    is_busy: bool,
}

#[derive(Default)]
struct Lines(BTreeMap<TaskSource, Line>);

fn with_line<T>(scope: &Scope, source: TaskSource, steps: impl FnOnce(&mut Line) -> T) -> T {
    steps(scope.state::<Lines>().0.entry(source).or_default())
}

pub(crate) fn queue_answer(
    scope: &Scope,
    source: TaskSource,
    name: Name,
    task: impl FnOnce(&mut Scope) + 'static,
) {
    let tag = scope.tag(name);
    let is_busy = with_line(scope, source, |line| {
        line.waiting.push((tag, Box::new(task)));
        line.is_busy
    });
    if !is_busy {
        send(scope, source);
    }
}

fn send(scope: &Scope, source: TaskSource) {
    let first = with_line(scope, source, |line| {
        line.is_busy = !line.waiting.is_empty();
        line.waiting.first().map(|it| it.0)
    });
    if let Some(tag) = first {
        after_tagged_round_trip(scope, tag, move |scope| arrive(scope, source));
    }
}

/// All that wait come by one round trip, whose own task is the first of them.
fn arrive(scope: &mut Scope, source: TaskSource) {
    let mut answers = with_line(scope, source, |line| std::mem::take(&mut line.waiting));
    let Some((tag, last)) = answers.pop() else { return };
    let last = move |scope: &mut Scope| {
        send(scope, source);
        last(scope);
    };
    answers.push((tag, Box::new(last)));
    let (_, first) = answers.remove(0);
    for (tag, task) in answers {
        scope.events().tagged(tag).queue_task(scope.now(), source, task);
    }
    first(scope);
}
