//! The pruned search against brute force, on small random programs.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ask {
    Timer(u64),
    Message,
    Frame,
    Idle,
    Io,
    Microtask,
}

/// For each label from 1: the label that schedules it, how, and whether it dirties the page.
type Program = Vec<(u32, Ask, bool)>;

fn program(seed: u64) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let asks = [
        Ask::Timer(0),
        Ask::Timer(1),
        Ask::Timer(3),
        Ask::Timer(15),
        Ask::Message,
        Ask::Frame,
        Ask::Idle,
        Ask::Io,
        Ask::Microtask,
    ];
    (1..=random.u32(2..=5))
        .map(|label| (random.u32(..label), asks[random.usize(..asks.len())], random.bool()))
        .collect()
}

struct Follower(Schedule, Rc<RefCell<Vec<Point>>>);

impl Policy for Follower {
    fn choose(&mut self, freedom: &Freedom<'_>) -> usize {
        let &Freedom::Order { fingerprint, .. } = freedom else { return Chromium.choose(freedom) };
        let mut points = self.1.borrow_mut();
        let answer = self.0.iter().find(|it| it.point == points.len()).map_or(0, |it| it.answer);
        points.push(Point { options: freedom.options(), fingerprint: Some(fingerprint) });
        answer
    }
}

fn run(program: &Program, schedule: &Schedule) -> (Vec<u32>, Vec<Point>) {
    let (mut driver, points) = (Driver::new(), Rc::default());
    driver.events = EventLoop::new(Settings {
        leeway: BROWSER_LEEWAY,
        refresh_interval: FRAME,
        repeatable_io: true,
        slack: Some(ms(4)),
    });
    driver.policy = Box::new(Follower(schedule.clone(), Rc::clone(&points)));
    driver.now = ms(1);
    driver.events.queue_task(driver.now, TaskSource::DomManipulation, 0);
    driver.run(&mut |driver, running| {
        for (label, &(_, ask, dirties)) in (1..).zip(program).filter(|it| it.1.0 == running) {
            match ask {
                Ask::Timer(delay) => _ = driver.timeout(delay, label),
                Ask::Message => {
                    _ = driver.events.queue_task(driver.now, TaskSource::PostedMessage, label)
                }
                Ask::Frame => _ = driver.frame(label),
                Ask::Idle => _ = driver.idle(0, label),
                Ask::Microtask => driver.events.queue_microtask(label),
                Ask::Io => {
                    let id = driver.events.start_io(driver.now);
                    driver.events.complete_io(driver.now, id, Duration::ZERO, label);
                }
            }
            if dirties {
                driver.events.request_repaint(driver.now);
            }
        }
    });
    (driver.labels(), points.take())
}

fn search(program: &Program, prunes: bool) -> (BTreeSet<Vec<u32>>, usize) {
    let (mut search, mut orders, mut runs) = (Search::new(usize::MAX), BTreeSet::new(), 0);
    let mut next = Some(Schedule::new());
    while let Some(schedule) = next {
        let (order, mut points) = run(program, &schedule);
        points.iter_mut().for_each(|it| it.fingerprint = it.fingerprint.filter(|_| prunes));
        search.absorb(&schedule, &points);
        orders.insert(order);
        (next, runs) = (search.next(), runs + 1);
    }
    assert!(search.is_complete());
    (orders, runs)
}

/// Checks an order against the standard's rules alone.
fn assert_allowed(program: &Program, order: &[u32]) {
    let place = |label: u32| order.iter().position(|it| *it == label).unwrap();
    assert_eq!(order.len(), program.len() + 1);
    for (a, &(parent_a, ask_a, _)) in (1..).zip(program) {
        assert!(place(parent_a) < place(a));
        if ask_a == Ask::Microtask {
            assert!(
                order[place(parent_a) + 1..place(a)]
                    .iter()
                    .all(|it| program[*it as usize - 1].1 == Ask::Microtask)
            );
        }
        for (b, &(parent_b, ask_b, _)) in (1..).zip(program) {
            let is_bound = match (ask_a, ask_b) {
                (Ask::Timer(a), Ask::Timer(b)) => a <= b,
                _ => ask_a == ask_b && ask_a != Ask::Io,
            };
            if is_bound && (place(parent_a), a) < (place(parent_b), b) {
                assert!(place(a) < place(b), "{a} and {b} in {order:?} of {program:?}");
            }
        }
    }
}

#[test]
fn pruning_loses_no_order_and_no_order_breaks_a_rule() {
    let (mut pruned_runs, mut all_runs, mut races) = (0, 0, 0);
    for program in (0..3000).map(program) {
        let ((pruned, runs), (all, more_runs)) = (search(&program, true), search(&program, false));
        assert_eq!(pruned, all, "{program:?}");
        all.iter().for_each(|order| assert_allowed(&program, order));
        (pruned_runs, all_runs, races) =
            (pruned_runs + runs, all_runs + more_runs, races + usize::from(all.len() > 1));
    }
    assert!(pruned_runs < all_runs && races > 500, "{pruned_runs} {all_runs} {races}");
}

#[test]
fn independent_sources_run_in_every_order() {
    let program = [Ask::Timer(1), Ask::Message, Ask::Frame, Ask::Io].map(|ask| (0, ask, false));
    assert_eq!(search(&program.into(), true).0.len(), 24);
}
