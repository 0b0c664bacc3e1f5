//! A clock that runs as the real one does, and jumps to the next timer while the test is only waiting.
//!
//! A jump must not take away what the test has yet to see, such as a toast. So none is made while
//! the client is at work, nor before it has had a look at the page as that now is.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jsloop::{Options, Page};

use super::tab::Tab;
use crate::protocol::lock;

/// A client that has been silent for this long is taken to be waiting. Playwright tries again after
/// 20, 50, 100, 100 and then every 500 ms.
const SILENCE: Duration = Duration::from_millis(80);

/// A client that has not looked by now is not going to.
const TIME_TO_LOOK: Duration = Duration::from_millis(1100);

/// A script of the client's that waits within the page looks at each frame.
const TIME_FOR_FRAMES: Duration = Duration::from_millis(40);

/// An animation that has run for longer is no entrance, but perhaps a bar that shows a wait.
const LONGEST_ENTRANCE: Duration = Duration::from_secs(1);

/// So that a page which polls does not keep a core busy.
const TIME_BETWEEN_JUMPS: Duration = Duration::from_millis(2);

pub(super) struct Skipper {
    skipped: Arc<Mutex<Duration>>,
    /// No jump comes before this.
    earliest: Instant,
    /// That of the documents.
    version: u64,
    changed_at: Instant,
    /// When they changed, if the client has not looked since.
    unseen_since: Option<Instant>,
    /// Whether a script of the client's is waiting within the page.
    is_awaited: bool,
}

impl Skipper {
    pub(super) fn new(options: &mut Options) -> Self {
        let (skipped, start) = (Arc::<Mutex<Duration>>::default(), Instant::now());
        let shared = skipped.clone();
        options.set_clock(move || start.elapsed() + *lock(&shared));
        Self {
            skipped,
            earliest: start + SILENCE,
            version: 0,
            changed_at: start,
            is_awaited: false,
            unseen_since: None,
        }
    }

    /// Called before a command that looks at the page.
    pub(super) fn note_look(&mut self, page: &mut Page) {
        self.note_changes(page);
        self.unseen_since = None;
    }

    /// The client's silence counts from when it has its answer.
    pub(super) fn note_answer(&mut self) {
        self.earliest = self.earliest.max(Instant::now() + SILENCE);
    }

    fn note_changes(&mut self, page: &mut Page) {
        let (now, version) = (Instant::now(), page.version_of_documents());
        if std::mem::replace(&mut self.version, version) != version {
            self.changed_at = now;
            self.unseen_since.get_or_insert(now);
        }
        // Playwright does not click what is still moving.
        if now < self.changed_at + LONGEST_ENTRANCE && page.has_finite_animation() {
            self.unseen_since = Some(now);
            self.earliest = self.earliest.max(now + SILENCE);
        }
    }

    /// Called when the page has nothing to run. Returns how soon it should be called again.
    pub(super) fn jump_if_due(&mut self, tab: &Tab, page: &mut Page) -> Option<Duration> {
        self.note_changes(page);
        if std::mem::replace(&mut self.is_awaited, page.is_awaited_by_driver()) && !self.is_awaited
        {
            self.note_answer();
        }
        let now = Instant::now();
        let wait = page.time_to_next_timer().filter(|wait| *wait > TIME_BETWEEN_JUMPS)?;
        // A time-out must not beat a server that is prompt.
        if tab.targets().iter().any(|target| target.state().awaits_network()) {
            // The client then has time to act on what it has been waiting for.
            self.earliest = now + 2 * SILENCE;
            return Some(SILENCE);
        }
        let time_to_look = if self.is_awaited { TIME_FOR_FRAMES } else { TIME_TO_LOOK };
        let due = self.unseen_since.map_or(now, |since| since + time_to_look).max(self.earliest);
        if due > now {
            return Some(due - now);
        }
        *lock(&self.skipped) += wait;
        (self.earliest, self.unseen_since) = (now + TIME_BETWEEN_JUMPS, None);
        Some(Duration::ZERO)
    }
}
