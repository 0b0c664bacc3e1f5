//! The ways in which an embedder has a page's loop turned.

use std::time::Duration;

use super::page::Page;
use crate::agent::driver::{Pace, Progress};
use crate::agent::global::Ending;
use crate::html::input::playing::report_actions_left;

impl Page {
    /// Turns the loop until the run ends.
    pub fn run(&mut self) -> Ending {
        loop {
            if let Progress::Ended(ending) = self.advance(Pace::default()) {
                return ending;
            }
        }
    }

    /// Runs the next task with its microtasks. The virtual clock jumps to it, and waits for loads.
    /// On the real clock this never blocks.
    pub fn step(&mut self) -> Progress {
        let agent = self.driver.agent();
        let never_blocks = agent.session.has_screen || !agent.clock.is_virtual();
        self.advance(Pace { never_blocks, ..Pace::default() })
    }

    /// Runs all that is due by this page time, unless the run ends first. The page can go on afterwards.
    ///
    /// ```
    /// # use jsloop::*;
    /// # use std::time::Duration;
    /// let source = Source::from_script("a.js", b"var n = 0; setInterval(() => n++, 100)")?;
    /// let mut page = Page::new(source, Options::default(), |_: Level, _: &str| {})?;
    /// assert_eq!(page.run_until(Duration::from_millis(250)), None);
    /// assert_eq!(page.evaluate("n").as_deref(), Some("2"));
    /// assert_eq!(page.next_deadline(), Some(Duration::from_millis(300)));
    /// assert_eq!(page.step(), Progress::Ran);
    /// assert_eq!(page.evaluate("n").as_deref(), Some("3"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn run_until(&mut self, time: Duration) -> Option<Ending> {
        while self.now() <= time {
            match self.advance(Pace { pause_at: Some(time), ..Pace::default() }) {
                Progress::Ran => {}
                Progress::Waiting => break,
                Progress::Ended(ending) => return Some(ending),
            }
        }
        None
    }

    /// The page time at which the loop next has work, if no load, message or input comes sooner.
    pub fn next_deadline(&mut self) -> Option<Duration> {
        let scope = self.scope();
        let (due, agent) = (scope.realm.global.next_due(&scope), &scope.agent);
        let in_worker =
            agent.clock.is_shared().then(|| agent.session.cluster.others_wake()).flatten();
        due.map(|it| agent.clock.run_time(it)).into_iter().chain(in_worker).min()
    }

    fn advance(&mut self, pace: Pace) -> Progress {
        let progress = self.contain_panic(|page| {
            let progress = page.driver.advance(pace);
            page.follow_navigation();
            if let Progress::Ended(_) = progress {
                page.driver.agent().session.print_workers_lines();
                if page.tab.is_some() {
                    report_actions_left(&page.scope());
                }
            }
            progress
        });
        progress.unwrap_or(Progress::Ended(Ending::Stopped))
    }
}
