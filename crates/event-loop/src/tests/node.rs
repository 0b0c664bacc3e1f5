//! Node's phases.

use super::*;

/// Runs the loop to its end, and returns each phase that had callbacks, with their labels.
fn phases(
    node: &mut NodeLoop,
    events: &mut EventLoop<Labels>,
    mut now: Duration,
) -> Vec<(Phase, Vec<u32>)> {
    let mut log: Vec<(Phase, Vec<u32>)> = Vec::new();
    loop {
        match node.next(events, now, &mut Chromium) {
            NodeStep::Enter(phase) => log.push((phase, Vec::new())),
            NodeStep::Run(label) => {
                log.last_mut().unwrap().1.push(label);
                if label == 0 {
                    events.queue_task(now, TaskSource::Pending, 9);
                }
                events.finish();
            }
            NodeStep::WaitUntil(time) => now = time,
            NodeStep::Poll | NodeStep::Leave => {}
            NodeStep::WaitForIo | NodeStep::WaitForOthers | NodeStep::Done => return log,
        }
    }
}

#[test]
fn phases_come_in_each_version_s_order() {
    let order = |version| {
        let (mut node, mut events) = (NodeLoop::new(version), Driver::new().events);
        for (label, source) in
            [(4, TaskSource::Close), (3, TaskSource::Close), (2, TaskSource::Check)]
        {
            events.queue_task(ms(0), source, label);
        }
        let read = events.start_io(ms(0));
        events.complete_io(ms(0), read, ms(0), 0);
        node.set_timer(&mut events, ms(0), 1, 1);
        phases(&mut node, &mut events, ms(0)).into_iter().flat_map(|it| it.1).collect::<Vec<_>>()
    };
    assert_eq!(order(NodeVersion::Twenty), [1, 0, 9, 2, 3, 4]);
    assert_eq!(order(NodeVersion::Ten), [1, 0, 2, 3, 4, 9]);
}

#[test]
fn due_timers_run_list_by_list_and_unreferenced_ones_keep_nothing_alive() {
    let (mut node, mut events) = (NodeLoop::new(NodeVersion::Twenty), Driver::new().events);
    for (label, since, delay) in [(1, 0, 10), (3, 0, 15), (2, 8, 10)] {
        node.set_timer(&mut events, ms(since), delay, label);
    }
    let late = node.set_timer(&mut events, ms(0), 100, 4);
    node.set_referenced(late, false);
    assert_eq!(phases(&mut node, &mut events, ms(30)), [(Phase::Timers, vec![1, 2, 3])]);
}
