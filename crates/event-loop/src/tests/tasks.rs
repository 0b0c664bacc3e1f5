//! Tasks that have a priority or a delay, and I/O that is given up.

use super::*;

#[test]
fn priorities_order_sources_and_a_continuation_leads_its_own() {
    let mut driver = Driver::new();
    for (source, label) in [
        (TaskSource::Background, 6),
        (TaskSource::PostedMessage, 3),
        (TaskSource::UserVisible, 4),
        (TaskSource::BackgroundContinuation, 5),
        (TaskSource::UserVisibleContinuation, 2),
        (TaskSource::UserBlocking, 1),
    ] {
        driver.events.queue_task(driver.now, source, label);
    }
    driver.run(&mut |_, _| {});
    assert_eq!(driver.labels(), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_moved_task_keeps_its_age() {
    let mut driver = Driver::new();
    let [_, moved, _] =
        [(TaskSource::UserBlocking, 1), (TaskSource::Background, 2), (TaskSource::UserBlocking, 3)]
            .map(|(source, label)| driver.events.queue_task(ms(0), source, label));
    driver.events.move_task(moved, TaskSource::UserBlocking);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.labels(), [1, 2, 3]);
}

#[test]
fn a_delayed_task_runs_at_its_time_and_a_cancelled_one_is_not_waited_for() {
    let mut driver = Driver::new();
    driver.events.queue_task_at(ms(5), TaskSource::UserVisible, 1);
    let delayed = driver.events.queue_task_at(ms(50), TaskSource::UserVisible, 2);
    let queued = driver.events.queue_task(ms(0), TaskSource::UserVisible, 3);
    [delayed, queued].into_iter().for_each(|id| driver.events.cancel_task(id));
    driver.run(&mut |_, _| {});
    assert_eq!((driver.labels(), driver.now), (vec![1], ms(5)));
}

#[test]
fn abandoned_io_holds_nothing_up_and_never_lands() {
    let mut driver = Driver::new();
    let [first, second] = [(); 2].map(|()| driver.events.start_io(ms(0)));
    driver.events.complete_io(ms(0), second, Duration::ZERO, 2);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.labels(), []);
    driver.events.abandon_io(first);
    driver.events.complete_io(ms(0), first, Duration::ZERO, 1);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.labels(), [2]);
}
