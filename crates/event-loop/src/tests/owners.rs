//! Several documents on one loop.

use super::*;

const PARENT: Owner = Owner(0);
const CHILD: Owner = Owner(1);

/// One of each kind of work, with labels from `first` on.
fn schedule_all(driver: &mut Driver, owner: Owner, first: u32) {
    driver.events.owned_by(owner);
    driver.events.queue_task(ms(0), TaskSource::PostedMessage, first);
    driver.events.queue_task_at(ms(3), TaskSource::UserVisible, first + 1);
    driver.timeout(5, first + 2);
    driver.frame(first + 3);
    driver.idle(0, first + 4);
    let load = driver.events.start_io(ms(0));
    driver.events.complete_io(ms(0), load, ms(0), first + 5);
}

#[test]
fn dropping_an_owner_cancels_all_of_its_work_and_none_of_another_s() {
    let mut driver = Driver::new();
    schedule_all(&mut driver, CHILD, 10);
    schedule_all(&mut driver, PARENT, 0);
    driver.events.drop_owned_by(CHILD);
    driver.run(&mut |_, _| {});
    let mut labels = driver.labels();
    labels.sort();
    assert_eq!(labels, [0, 1, 2, 3, 4, 5]);
    assert_eq!(driver.events.pending().count(), 0);
}

#[test]
fn each_owner_numbers_its_own_timers_and_clears_only_those() {
    let mut driver = Driver::new();
    let own = driver.timeout(1, 1);
    driver.events.owned_by(CHILD);
    assert_eq!(driver.timeout(2, 2), own);
    driver.events.clear_timer(own);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.labels(), [1]);
}

#[test]
fn a_frame_takes_each_owner_s_callbacks_together() {
    let mut driver = Driver::new();
    for (owner, label) in [(CHILD, 3), (PARENT, 1), (CHILD, 4), (PARENT, 2)] {
        driver.events.owned_by(owner);
        driver.frame(label);
    }
    while let Step::WaitUntil(time) = driver.events.next(driver.now, &mut Chromium) {
        driver.now = time;
    }
    let mut labels = Vec::new();
    for owner in [PARENT, CHILD] {
        driver.events.owned_by(owner);
        while let Some(label) = driver.events.next_frame_callback() {
            labels.push(label);
            driver.events.finish();
        }
    }
    assert_eq!(labels, [1, 2, 3, 4]);
}
