use std::cell::RefCell;
use std::rc::Rc;

use super::*;

fn idle(deadline: u64, did_timeout: bool) -> Ran {
    Ran::Idle { deadline: ms(deadline), did_timeout }
}

#[test]
fn timers_run_by_deadline_then_creation() {
    let mut driver = Driver::new();
    for (delay, label) in [(20, 4), (0, 1), (10, 3), (20, 5), (0, 2)] {
        driver.timeout(delay, label);
    }
    driver.run(&mut |_, _| {});
    assert_eq!(driver.labels(), [1, 2, 3, 4, 5]);
    assert_eq!(driver.times(), [0, 0, 10, 20, 20]);
}

#[test]
fn the_seventh_nested_timer_is_clamped_through_microtasks_too() {
    let mut driver = Driver::new();
    driver.timeout(0, 0);
    driver.run(&mut |driver, label| match label {
        0 => driver.events.queue_microtask(1),
        _ if driver.log.len() < 16 => drop(driver.timeout(0, 0)),
        _ => {}
    });
    let timers: Vec<_> = driver.times().into_iter().step_by(2).collect();
    assert_eq!(timers, [0, 0, 0, 0, 0, 0, 4, 8]);
}

#[test]
fn an_interval_keeps_its_beat_and_skips_what_it_missed() {
    let mut driver = Driver::new();
    let id = driver.events.set_timer(ms(0), ms(50), Repeat::Yes, 0);
    driver.run(&mut |driver, _| match driver.log.len() {
        1 => driver.now += ms(30),
        2 => driver.now += ms(130),
        5 => driver.events.clear_timer(id),
        _ => {}
    });
    assert_eq!(driver.times(), [50, 100, 230, 250, 300]);
}

#[test]
fn a_queued_timer_can_still_be_cleared() {
    let mut driver = Driver::new();
    driver.timeout(5, 1);
    let second = driver.timeout(5, 2);
    driver.run(&mut |driver, _| driver.events.clear_timer(second));
    assert_eq!(driver.labels(), [1]);
}

#[test]
fn a_checkpoint_does_not_re_enter() {
    let mut events = Driver::new().events;
    assert!(events.begin_checkpoint());
    assert!(!events.begin_checkpoint());
    events.end_checkpoint();
    assert!(events.begin_checkpoint());
}

#[test]
fn a_long_task_drops_frames_without_a_burst() {
    let mut driver = Driver::new();
    driver.frame(0);
    driver.run(&mut |driver, label| {
        if label < 3 {
            driver.frame(label + 1);
        }
        if label == 0 {
            driver.now += ms(70);
        }
    });
    let timestamps = [16, 80, 96, 112].map(|time| Ran::Frame { timestamp: ms(time) });
    assert_eq!(driver.hows(), timestamps);
}

#[test]
fn slow_frames_do_not_starve_timers() {
    let mut driver = Driver::new();
    driver.frame(1);
    driver.timeout(20, 2);
    driver.run(&mut |driver, label| {
        if label == 1 && driver.log.len() < 3 {
            driver.frame(1);
            driver.now += ms(200);
        }
    });
    assert_eq!(driver.labels(), [1, 2, 1]);
}

#[test]
fn a_hidden_page_gets_no_frames_and_wakes_once_a_second() {
    let mut driver = Driver::new();
    driver.events.set_hidden(ms(0), true);
    driver.frame(9);
    driver.timeout(10, 1);
    driver.timeout(1200, 2);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.times(), [1000, 2000]);
    driver.events.set_hidden(driver.now, false);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.log[2], (9, ms(2016), Ran::Frame { timestamp: ms(2016) }));
}

#[test]
fn the_idle_deadline_is_the_least_of_50_ms_the_next_timer_and_the_next_frame() {
    let mut driver = Driver::new();
    driver.idle(0, 1);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.hows(), [idle(50, false)]);

    let mut driver = Driver::new();
    driver.idle(0, 1);
    driver.timeout(30, 2);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.hows(), [idle(30, false), Ran::Timer]);

    let mut driver = Driver::new();
    driver.idle(0, 1);
    driver.frame(2);
    driver.run(&mut |driver, label| {
        if label == 2 {
            driver.frame(3);
        }
    });
    assert_eq!(driver.labels(), [2, 1, 3]);
    assert_eq!(driver.hows()[1], idle(32, false));
}

#[test]
fn an_idle_callback_runs_by_timeout_when_the_loop_stays_busy() {
    let mut driver = Driver::new();
    driver.idle(0, 1);
    driver.idle(10, 2);
    driver.now = ms(60);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.labels(), [2, 1]);
    assert_eq!(driver.hows(), [idle(60, true), idle(110, false)]);
}

#[test]
fn repeatable_io_lands_in_the_order_it_began_and_is_never_jumped_over() {
    let mut driver = Driver::new();
    let [first, second] = [0; 2].map(|_| driver.events.start_io(ms(0)));
    driver.timeout(5, 3);
    driver.events.complete_io(ms(0), second, Duration::ZERO, 2);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.labels(), []);
    driver.events.complete_io(ms(0), first, Duration::ZERO, 1);
    driver.run(&mut |_, _| {});
    assert_eq!(driver.labels(), [1, 2, 3]);
}

#[test]
fn a_repaint_alone_is_not_pending() {
    let mut events = Driver::new().events;
    events.request_repaint(ms(3));
    assert!(matches!(events.next(ms(3), &mut Chromium), Step::Done { repaint_at: Some(FRAME) }));
    assert!(matches!(
        events.next(FRAME, &mut Chromium),
        Step::Run(Work::UpdateTheRendering { .. })
    ));
}

#[test]
fn the_observer_learns_each_activity_and_its_cause() {
    struct Started(Rc<RefCell<Vec<Activity>>>);
    impl Observer for Started {
        fn observe(&mut self, record: Record) {
            if let Record::Started(activity) = record {
                self.0.borrow_mut().push(activity);
            }
        }
    }
    let started = Rc::default();
    let mut driver = Driver::new();
    driver.events.add_observer(Box::new(Started(Rc::clone(&started))));
    driver.timeout(1, 1);
    driver.run(&mut |driver, label| match label {
        1 => driver.events.queue_microtask(2),
        2 => drop(driver.frame(3)),
        _ => {}
    });
    let [timer, microtask, frame, callback] = started.borrow()[..] else { panic!("four ran") };
    assert_eq!((timer.kind, timer.cause), (Kind::Task(TaskSource::Timer), None));
    assert_eq!((microtask.kind, microtask.cause), (Kind::Microtask, Some(timer.id)));
    assert_eq!((frame.kind, frame.cause), (Kind::Task(TaskSource::Rendering), None));
    assert_eq!((callback.kind, callback.cause), (Kind::FrameCallback, Some(microtask.id)));
}
