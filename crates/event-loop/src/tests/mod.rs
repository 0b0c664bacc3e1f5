//! The ordering rules, with labels in place of scripts.

mod input;
mod node;
mod owners;
mod properties;
mod rules;
mod search;
mod tasks;

use std::time::Duration;

use crate::*;

struct Labels;

impl Payloads for Labels {
    type Task = u32;
    type Microtask = u32;
    type Callback = u32;
}

const FRAME: Duration = Duration::from_millis(16);

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// How a label came to run.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ran {
    Task,
    Microtask,
    Timer,
    Frame { timestamp: Duration },
    Idle { deadline: Duration, did_timeout: bool },
}

type Script<'a> = &'a mut dyn FnMut(&mut Driver, u32);

/// The least driver: a clock that jumps, and a log.
struct Driver {
    events: EventLoop<Labels>,
    policy: Box<dyn Policy>,
    now: Duration,
    log: Vec<(u32, Duration, Ran)>,
}

impl Driver {
    fn new() -> Self {
        let events = EventLoop::new(Settings {
            refresh_interval: FRAME,
            repeatable_io: true,
            leeway: Duration::ZERO,
            slack: None,
        });
        Self { events, policy: Box::new(Chromium), now: Duration::ZERO, log: Vec::new() }
    }

    fn timeout(&mut self, delay: u64, label: u32) -> TimerId {
        self.events.set_timer(self.now, ms(delay), Repeat::No, label)
    }

    fn frame(&mut self, label: u32) -> FrameHandle {
        self.events.request_animation_frame(self.now, label)
    }

    fn idle(&mut self, timeout: u64, label: u32) -> IdleHandle {
        self.events.request_idle_callback(self.now, ms(timeout), label)
    }

    fn call(&mut self, label: u32, how: Ran, script: Script) {
        self.log.push((label, self.now, how));
        script(self, label);
        if self.events.begin_checkpoint() {
            while let Some(label) = self.events.next_microtask() {
                self.call(label, Ran::Microtask, script);
                self.events.finish();
            }
            self.events.end_checkpoint();
        }
    }

    /// Runs until the loop is done or waits for I/O.
    fn run(&mut self, script: Script) {
        loop {
            match self.events.next(self.now, &mut *self.policy) {
                Step::Run(work) => self.perform(work, script),
                Step::WaitUntil(time) => {
                    assert!(time > self.now, "a wait must move time on");
                    self.now = time;
                }
                Step::WaitForIo | Step::Done { .. } => return,
            }
        }
    }

    fn perform(&mut self, work: Work<Labels>, script: Script) {
        match work {
            Work::Task(label) => self.call(label, Ran::Task, script),
            Work::Timer(label) => self.call(label, Ran::Timer, script),
            Work::IdleCallback { callback, deadline, did_timeout } => {
                self.call(callback, Ran::Idle { deadline, did_timeout }, script);
            }
            Work::UpdateTheRendering { timestamp } => {
                while let Some(label) = self.events.next_frame_callback() {
                    self.call(label, Ran::Frame { timestamp }, script);
                    self.events.finish();
                }
            }
        }
        self.events.finish();
    }

    fn labels(&self) -> Vec<u32> {
        self.log.iter().map(|entry| entry.0).collect()
    }

    fn times(&self) -> Vec<u128> {
        self.log.iter().map(|entry| entry.1.as_millis()).collect()
    }

    fn hows(&self) -> Vec<Ran> {
        self.log.iter().map(|entry| entry.2).collect()
    }
}
