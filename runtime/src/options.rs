//! How a page is to be run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::explore::Course;
use crate::watch::Watcher;
use crate::watchdog::Watchdog;
use crate::{Actions, Viewport};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// Page time is the time that really passes.
    Real,
    /// Page time jumps over waits, and the same page always runs the same way.
    Virtual,
}

/// Whose event loop runs the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    Browser,
    /// Node 20's. The script is trusted: it can read and write files, and open sockets.
    Node,
    /// As `Node`, in the order of Node 10 and older.
    Node10,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    pub platform: Platform,
    /// What follows the script's path in Node's `process.argv`.
    pub arguments: Vec<String>,
    pub clock: Clock,
    /// End at this page time.
    pub until: Option<Duration>,
    /// End after this many frames.
    pub frames: Option<u64>,
    /// End a page that is still busy after this much page time; with `frames`, after this much
    /// without a frame. It does not apply with `until`, nor on a screen.
    pub patience: Duration,
    /// Frames a second; held to 1..=1000.
    pub refresh_rate: f64,
    pub viewport: Viewport,
    /// For `Math.random`. The default is fixed on the virtual clock and random on the real one.
    pub seed: Option<u64>,
    /// The date at the start. The default is fixed on the virtual clock and now on the real one.
    pub date: Option<SystemTime>,
    /// Lay out each frame even with no screen, so that CSS animations run for a later screenshot.
    pub lay_out_frames: bool,
    /// Keep [`Stats`](crate::Stats).
    pub stats: bool,
    /// The folder whose files a local page's script may read. The default is the page's own.
    pub root: Option<PathBuf>,
    /// Refuse all use of the network.
    pub offline: bool,
    /// What the user does, from the `load` event on.
    pub actions: Actions,
    #[doc(hidden)]
    pub watcher: Option<Arc<dyn Watcher>>,
    #[doc(hidden)]
    pub course: Option<Arc<Course>>,
    #[doc(hidden)]
    pub watchdog: Option<Arc<Watchdog>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            platform: Platform::Browser,
            arguments: Vec::new(),
            clock: Clock::Virtual,
            until: None,
            frames: None,
            patience: Duration::from_secs(60),
            refresh_rate: 60.0,
            viewport: Viewport { width: 800, height: 600, scale: 1.0 },
            seed: None,
            date: None,
            lay_out_frames: false,
            stats: false,
            root: None,
            offline: false,
            actions: Actions::default(),
            watcher: None,
            course: None,
            watchdog: None,
        }
    }
}

pub(crate) fn refresh_interval(rate: f64) -> Duration {
    Duration::from_secs_f64(if rate >= 1.0 { rate.min(1000.0).recip() } else { 1.0 })
}
