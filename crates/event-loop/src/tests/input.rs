//! The frame that answers a click or a key.

use super::*;

const CLICK: u32 = 0;

/// Runs a click whose listener is `listener`.
fn click(driver: &mut Driver, listener: fn(&mut Driver)) {
    driver.events.queue_task(driver.now, TaskSource::UserInteraction, CLICK);
    driver.events.put_frame_first_after_input();
    driver.run(&mut |driver, label| {
        if label == CLICK {
            listener(driver);
        }
    });
}

#[test]
fn tasks_wait_for_the_frame_but_further_input_does_not() {
    let mut driver = Driver::new();
    click(&mut driver, |driver| {
        driver.idle(0, 5);
        driver.timeout(0, 4);
        driver.events.queue_task(driver.now, TaskSource::UserBlocking, 3);
        driver.events.queue_task_at(ms(1), TaskSource::UserInteraction, 1);
        driver.frame(2);
    });
    assert_eq!(driver.labels(), [CLICK, 1, 2, 3, 4, 5]);
    assert_eq!(driver.times(), [0, 1, 16, 16, 16, 16]);
}

#[test]
fn nothing_waits_if_no_frame_is_wanted() {
    let mut driver = Driver::new();
    click(&mut driver, |driver| _ = driver.timeout(0, 1));
    assert_eq!(driver.times(), [0, 0]);
}

#[test]
fn tasks_do_not_wait_long_for_a_slow_display() {
    let mut driver = Driver::new();
    driver.events.set_refresh_interval(ms(200));
    click(&mut driver, |driver| {
        driver.timeout(0, 1);
        driver.frame(2);
    });
    assert_eq!(driver.times(), [0, 50, 200]);
}

#[test]
fn a_hidden_page_holds_nothing_back() {
    let mut driver = Driver::new();
    driver.events.set_hidden(driver.now, true);
    click(&mut driver, |driver| {
        driver.timeout(0, 1);
        driver.frame(2);
    });
    assert_eq!(driver.times(), [0, 0]);
}
