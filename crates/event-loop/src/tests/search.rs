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
    /// An operation whose task only begins a second.
    IoInTwo,
    /// A timer that only sets a second, as a step of the user's does.
    TimerInTwo,
    Microtask,
}

/// For each label from 1: the label that schedules it, how, and whether it dirties the page.
type Program = Vec<(u32, Ask, bool)>;

fn program(seed: u64, asks: &[Ask]) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    (1..=random.u32(2..=5))
        .map(|label| (random.u32(..label), asks[random.usize(..asks.len())], random.bool()))
        .collect()
}

/// It is added to a label.
const FIRST_HALF: u32 = 100;
const HORIZON: Duration = Duration::from_secs(1);

struct Follower(Schedule, Rc<RefCell<Course>>);

impl Policy for Follower {
    fn choose(&mut self, freedom: &Freedom<'_>) -> usize {
        let &Freedom::Order { usual, others, fingerprint } = freedom else {
            return Chromium.choose(freedom);
        };
        let mut course = self.1.borrow_mut();
        let answer = self.0.answer_at(course.points.len());
        course.note_point(
            Point { agent: 0, usual, others: others.into(), fingerprint: Some(fingerprint) },
            answer,
        );
        answer
    }

    fn delay(&mut self, beginning: Beginning) -> Option<(DelayKey, Duration)> {
        self.1.borrow_mut().note_delay(0, beginning, |key| self.0.end_of(key))
    }

    fn note_turn(&mut self, turn: Turn) {
        self.1.borrow_mut().note_turn(0, turn);
    }
}

fn run(program: &Program, schedule: &Schedule) -> (Vec<u32>, Course) {
    let (mut driver, course) = (Driver::new(), Rc::<RefCell<Course>>::default());
    driver.events = EventLoop::new(Settings {
        leeway: BROWSER_LEEWAY,
        refresh_interval: FRAME,
        repeatable_io: true,
        slack: Some(ms(4)),
    });
    driver.policy = Box::new(Follower(schedule.clone(), Rc::clone(&course)));
    driver.now = ms(1);
    driver.events.queue_task(driver.now, TaskSource::DomManipulation, 0);
    let start_io = |driver: &mut Driver, label| {
        let id = driver.events.start_io(driver.now);
        driver.events.may_take_any_time(driver.now, id, &mut *driver.policy);
        driver.events.complete_io(driver.now, id, Duration::ZERO, label);
    };
    driver.run(&mut |driver, running| {
        if let Some(label) = running.checked_sub(FIRST_HALF) {
            course.borrow_mut().note_inert_turn(0);
            match program[label as usize - 1].1 {
                Ask::IoInTwo => start_io(driver, label),
                _ => _ = driver.timeout(10, label),
            }
        }
        for (label, &(_, ask, dirties)) in (1..).zip(program).filter(|it| it.1.0 == running) {
            match ask {
                Ask::Timer(delay) => _ = driver.timeout(delay, label),
                Ask::Message => {
                    _ = driver.events.queue_task(driver.now, TaskSource::PostedMessage, label)
                }
                Ask::Frame => _ = driver.frame(label),
                Ask::Idle => _ = driver.idle(0, label),
                Ask::Microtask => driver.events.queue_microtask(label),
                Ask::TimerInTwo => _ = driver.timeout(10, FIRST_HALF + label),
                Ask::Io => start_io(driver, label),
                Ask::IoInTwo => start_io(driver, FIRST_HALF + label),
            }
            if dirties {
                driver.events.request_repaint(driver.now);
            }
        }
    });
    (driver.labels().into_iter().filter(|it| *it < FIRST_HALF).collect(), course.take())
}

type Orders = BTreeSet<Vec<u32>>;

fn search(program: &Program) -> (Orders, usize) {
    let (usual, course) = run(program, &Schedule::default());
    let mut search = Search::new(&course, HORIZON, usize::MAX);
    let (mut orders, mut runs) = (Orders::from([usual]), 1);
    while let Some(trial) = search.next() {
        let (order, course) = run(program, &trial.schedule);
        search.absorb(&trial, &course);
        orders.insert(order);
        runs += 1;
    }
    assert!(search.is_complete());
    (orders, runs)
}

/// Gives every answer at every point, under every hold that ends at one of these times.
fn brute_force(program: &Program, times: &[Duration]) -> (Orders, usize) {
    let (mut orders, mut runs) = (Orders::new(), 0);
    let mut waiting = vec![(Schedule::default(), 0, BTreeSet::new())];
    while let Some((schedule, first, mut settled)) = waiting.pop() {
        let (order, course) = run(program, &schedule);
        orders.insert(order);
        runs += 1;
        let mut delays: Vec<_> = course.beginnings().collect();
        delays.sort_by_key(|it| it.2);
        for point in first..=course.points.len() {
            for &(key, begun, _) in delays.iter().filter(|it| it.2 == point) {
                for &until in times.iter().filter(|it| **it > begun && !settled.contains(&key)) {
                    let mut next = (schedule.clone(), point, settled.clone());
                    next.0.set_hold(Hold { key, until });
                    next.2.insert(key);
                    waiting.push(next);
                }
                settled.insert(key);
            }
            for answer in 1..=course.points.get(point).map_or(0, |it| it.others.len()) {
                let mut next = schedule.clone();
                next.departures.push(Departure { point, answer });
                waiting.push((next, point + 1, settled.clone()));
            }
        }
    }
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
                _ => ask_a == ask_b && !matches!(ask_a, Ask::Io | Ask::IoInTwo | Ask::TimerInTwo),
            };
            if is_bound && (place(parent_a), a) < (place(parent_b), b) {
                assert!(place(a) < place(b), "{a} and {b} in {order:?} of {program:?}");
            }
        }
    }
}

/// Returns how many of the programs have a race.
fn assert_search_is_exact(programs: impl Iterator<Item = Program>, times: &[Duration]) -> usize {
    let (mut pruned_runs, mut all_runs, mut races) = (0, 0, 0);
    for program in programs {
        let ((pruned, runs), (all, more_runs)) = (search(&program), brute_force(&program, times));
        assert_eq!(pruned, all, "{program:?}");
        all.iter().for_each(|order| assert_allowed(&program, order));
        (pruned_runs, all_runs, races) =
            (pruned_runs + runs, all_runs + more_runs, races + usize::from(all.len() > 1));
    }
    assert!(pruned_runs <= all_runs / times.len().isqrt().max(1), "{pruned_runs} {all_runs}");
    races
}

fn loads(program: &Program) -> usize {
    program
        .iter()
        .map(|it| usize::from(it.1 == Ask::Io) + 2 * usize::from(it.1 == Ask::IoInTwo))
        .sum()
}

#[test]
fn pruning_loses_no_order_and_no_order_breaks_a_rule() {
    use Ask::*;
    let asks = [Timer(0), Timer(1), Timer(3), Timer(15), Message, Frame, Idle, Microtask];
    assert!(assert_search_is_exact((0..3000).map(|seed| program(seed, &asks)), &[]) > 500);
}

#[test]
fn a_load_of_any_length_gives_no_order_that_the_search_lacks() {
    use Ask::*;
    let asks = [Timer(0), Timer(3), Timer(15), Timer(25), Message, Frame, Io, Io, Microtask];
    let programs = (0..3000).map(|seed| program(seed, &asks)).filter(|it| loads(it) == 1);
    let times: Vec<_> = (1..220).map(|it| ms(it) / 2).collect();
    assert!(assert_search_is_exact(programs, &times) > 200);
}

#[test]
fn nor_do_several_loads() {
    use Ask::*;
    let asks = [Timer(0), Timer(10), Timer(20), TimerInTwo, Message, Io, Io, IoInTwo];
    let programs = (0..600).map(|seed| program(seed, &asks)).filter(|it| loads(it) == 2);
    let times: Vec<_> = (1..36).map(|it| ms(2 * it + 1)).collect();
    assert!(assert_search_is_exact(programs, &times) > 50);
}

#[test]
fn independent_sources_run_in_every_order() {
    let program = [Ask::Timer(1), Ask::Message, Ask::Frame, Ask::Io].map(|ask| (0, ask, false));
    assert_eq!(search(&program.into()).0.len(), 24);
}

#[test]
fn an_idle_period_may_lose_to_the_next_frame() {
    let program = vec![(0, Ask::Frame, false), (1, Ask::Idle, false), (1, Ask::Frame, false)];
    assert_eq!(search(&program).0, [vec![0, 1, 2, 3], vec![0, 1, 3, 2]].into());
}
