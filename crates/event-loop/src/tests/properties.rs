//! Random programs under random policies: what the standard fixes must hold under all of them.

use fastrand::Rng;

use super::*;

struct Random(Rng);

impl Policy for Random {
    fn choose(&mut self, freedom: &Freedom<'_>) -> usize {
        self.0.usize(..freedom.options())
    }
}

#[derive(Clone, Copy, Debug)]
enum Asked {
    Task(TaskSource),
    Microtask,
    Timer(TimerId, Duration),
    Frame(FrameHandle),
    Idle(IdleHandle, Duration),
}

/// A label's history. Labels count up in the order in which they were asked for.
#[derive(Clone, Copy, Debug)]
struct Request {
    asked: Asked,
    asked_at: Duration,
    /// The length of the log when it was asked for.
    asked_after: usize,
    cancelled: bool,
}

struct Program {
    rng: Rng,
    requests: Vec<Request>,
}

impl Program {
    fn act(&mut self, driver: &mut Driver) {
        match self.rng.u8(..10) {
            0 => driver.now += ms(self.rng.u64(..40)),
            1 if !self.requests.is_empty() => self.cancel(driver),
            _ if self.requests.len() < 120 => self.ask(driver),
            _ => {}
        }
    }

    fn ask(&mut self, driver: &mut Driver) {
        let label = self.requests.len() as u32;
        let delay = [0, 0, 1, 3, 4, 10, 70][self.rng.usize(..7)];
        let asked = match self.rng.u8(..6) {
            0 => {
                let sources = [TaskSource::DomManipulation, TaskSource::UserInteraction];
                let source = sources[self.rng.usize(..2)];
                driver.events.queue_task(driver.now, source, label);
                Asked::Task(source)
            }
            1 => {
                driver.events.queue_microtask(label);
                Asked::Microtask
            }
            2 => Asked::Frame(driver.frame(label)),
            3 => Asked::Idle(driver.idle(delay, label), ms(delay)),
            _ => {
                let clamp = if driver.events.timers.nesting_level > 5 { 4 } else { 0 };
                Asked::Timer(driver.timeout(delay, label), ms(delay.max(clamp)))
            }
        };
        let (asked_at, asked_after) = (driver.now, driver.log.len());
        self.requests.push(Request { asked, asked_at, asked_after, cancelled: false });
    }

    fn cancel(&mut self, driver: &mut Driver) {
        let label = self.rng.usize(..self.requests.len());
        match self.requests[label].asked {
            Asked::Timer(id, _) => driver.events.clear_timer(id),
            Asked::Frame(handle) => driver.events.cancel_animation_frame(handle),
            Asked::Idle(handle, _) => driver.events.cancel_idle_callback(handle),
            Asked::Task(_) | Asked::Microtask => return,
        }
        self.requests[label].cancelled = !driver.labels().contains(&(label as u32));
    }
}

fn run(seed: u64) -> (Vec<Request>, Driver) {
    let mut program = Program { rng: Rng::with_seed(seed), requests: Vec::new() };
    let mut driver = Driver::new();
    driver.events.alarms = crate::alarms::Alarms::new(BROWSER_LEEWAY, false);
    if !seed.is_multiple_of(4) {
        driver.policy = Box::new(Random(Rng::with_seed(!seed)));
    }
    let mut script = |driver: &mut Driver, _| (0..3).for_each(|_| program.act(driver));
    driver.events.queue_task(ms(0), TaskSource::Networking, u32::MAX);
    driver.run(&mut script);
    (program.requests, driver)
}

fn for_each_run(check: impl Fn(u64, &[Request], &[(u32, Duration, Ran)])) {
    for seed in 0..500 {
        let (requests, driver) = run(seed);
        check(seed, &requests, &driver.log[1..]);
    }
}

#[test]
fn everything_not_cancelled_runs_exactly_once() {
    for_each_run(|seed, requests, log| {
        for (label, request) in requests.iter().enumerate() {
            let runs = log.iter().filter(|entry| entry.0 == label as u32).count();
            assert_eq!(runs, usize::from(!request.cancelled), "seed {seed}: {request:?}");
        }
    });
}

#[test]
fn what_was_asked_for_first_is_not_overtaken_by_its_like() {
    for_each_run(|seed, requests, log| {
        for (position, ran_first) in log.iter().enumerate() {
            for ran_later in log[position..].iter().filter(|entry| entry.0 < ran_first.0) {
                let [old, new] = [ran_later, ran_first].map(|it| requests[it.0 as usize].asked);
                let may_overtake = match (old, new) {
                    (Asked::Task(old), Asked::Task(new)) => old != new,
                    (Asked::Timer(_, old), Asked::Timer(_, new)) => new < old,
                    (Asked::Microtask, Asked::Microtask) => false,
                    (Asked::Frame(_), Asked::Frame(_)) => false,
                    (Asked::Idle(..), Asked::Idle(..)) => {
                        matches!(ran_first.2, Ran::Idle { did_timeout: true, .. })
                    }
                    _ => true,
                };
                assert!(may_overtake, "seed {seed}: {new:?} overtook {old:?}");
            }
        }
    });
}

#[test]
fn only_microtasks_run_while_a_microtask_waits() {
    for_each_run(|seed, requests, log| {
        for (position, entry) in log.iter().enumerate().filter(|(_, it)| it.2 == Ran::Microtask) {
            let meanwhile = &log[requests[entry.0 as usize].asked_after - 1..position];
            assert!(meanwhile.iter().all(|entry| entry.2 == Ran::Microtask), "seed {seed}");
        }
    });
}

#[test]
fn nothing_runs_early_and_idle_periods_are_bounded() {
    for_each_run(|seed, requests, log| {
        for &(label, time, how) in log {
            let Request { asked, asked_at, .. } = requests[label as usize];
            let holds = match (asked, how) {
                (Asked::Timer(_, delay), _) => time >= asked_at + delay,
                (Asked::Idle(_, timeout), Ran::Idle { did_timeout: true, .. }) => {
                    !timeout.is_zero() && time >= asked_at + timeout
                }
                (_, Ran::Idle { deadline, .. }) => time < deadline && deadline <= time + ms(50),
                (_, Ran::Frame { timestamp }) => {
                    timestamp <= time && timestamp.as_nanos().is_multiple_of(FRAME.as_nanos())
                }
                _ => true,
            };
            assert!(holds, "seed {seed}: {asked:?} at {asked_at:?} ran {how:?} at {time:?}");
        }
    });
}

#[test]
fn a_frame_is_one_batch_and_leaves_new_callbacks_to_the_next() {
    for_each_run(|seed, requests, log| {
        for (position, entry) in log.iter().enumerate() {
            let Ran::Frame { timestamp } = entry.2 else { continue };
            let start = log.iter().position(|it| it.2 == entry.2).unwrap();
            assert!(requests[entry.0 as usize].asked_after - 1 <= start, "seed {seed}");
            let in_batch = |it: &(_, _, Ran)| it.2 == entry.2 || it.2 == Ran::Microtask;
            assert!(log[start..position].iter().all(in_batch), "seed {seed}");
            let later =
                |it: &(_, _, Ran)| matches!(it.2, Ran::Frame { timestamp: t } if t > timestamp);
            assert!(!log[..position].iter().any(later), "seed {seed}");
        }
    });
}

#[test]
fn the_same_program_and_policy_give_the_same_run() {
    for seed in 0..50 {
        assert_eq!(run(seed).1.log, run(seed).1.log);
    }
}
