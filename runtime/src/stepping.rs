//! The ways in which an embedder has a page's loop turned.

use std::time::Duration;

use crate::node::Node;
use crate::{Ending, Page, Progress};

/// How far the caller lets the loop go.
#[derive(Default)]
pub(crate) struct Pace {
    /// Return, rather than wait in real time.
    pub(crate) never_blocks: bool,
    /// A page time, from the start of the run, that no wait may pass.
    pub(crate) pause_at: Option<Duration>,
    pub(crate) progress: Option<Progress>,
}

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
        let never_blocks = self.has_screen || !self.scope().host.clock.is_virtual();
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
        let host = self.scope().host;
        let now = host.clock.now();
        let due = if host.node().is_some_and(Node::is_yet_to_start) {
            Some(now)
        } else {
            host.events.borrow_mut().next_due(now)
        };
        let in_worker = host.clock.is_shared().then(|| host.session.agent.others_wake()).flatten();
        due.map(|it| host.clock.run_time(it)).into_iter().chain(in_worker).min()
    }

    fn advance(&mut self, pace: Pace) -> Progress {
        self.pace = pace;
        let progress = self.contain_panic(|page| {
            loop {
                if let Some(ending) = page.turn() {
                    page.scope().host.session.print_workers_lines();
                    page.scope().report_actions_left();
                    return Progress::Ended(ending);
                } else if let Some(progress) = page.pace.progress {
                    return progress;
                }
            }
        });
        progress.unwrap_or(Progress::Ended(Ending::Stopped))
    }
}
