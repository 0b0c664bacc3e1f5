//! How a page is to be run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{fmt, io};

use jsloop_render::Viewport;

use super::actions::Actions;
use super::control::{Controller, Persona};
use super::schedule::RunSchedule;
use super::watch::Watcher;
use super::watchdog::Watchdog;

/// What page time is.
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

/// What a page asks a [loader](Options::set_loader) for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Resource<'a> {
    /// In full, such as `file:///site/app.js`.
    pub url: &'a str,
    pub method: &'a str,
    pub body: &'a [u8],
}

pub(crate) type Load = dyn Fn(Resource) -> Option<io::Result<Vec<u8>>> + Send + Sync;
type ReadTime = dyn Fn() -> Duration + Send + Sync;

pub(super) type NoteFile = dyn Fn(&Path, FileUse) + Send + Sync;

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileUse {
    /// It is about to be read, or looked for.
    Read,
    /// A Node script is about to make, change or remove it.
    Written,
}

/// A function of the embedder's.
pub(crate) struct Injected<F: ?Sized>(pub(crate) Arc<F>);

impl<F: ?Sized> Clone for Injected<F> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<F: ?Sized> fmt::Debug for Injected<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Injected")
    }
}

/// How a page is to be run. Start from the default, which is a headless run's, and change fields.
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
    /// For `Math.random` and `crypto`. With none, `crypto` uses the system's generator, and
    /// `Math.random` is fixed on the virtual clock and random on the real one.
    pub seed: Option<u64>,
    /// Take the loop's free choices at random, and hold some responses and messages back. On the virtual
    /// clock, the same seed gives the same order.
    pub shuffle: Option<u64>,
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
    /// The run can reach no socket and no file, except that a Node script may read itself.
    #[doc(hidden)]
    pub is_sealed: bool,
    /// Whether this process is the `jsloop` command, which a Node script can start again as a child.
    #[doc(hidden)]
    pub is_command: bool,
    /// What the user does, from the `load` event on.
    pub actions: Actions,
    /// For a worker or a reloaded page, which must not repeat its maker's numbers.
    pub(crate) derived_seed: Option<u64>,
    pub(crate) loader: Option<Injected<Load>>,
    pub(crate) file_listener: Option<Injected<NoteFile>>,
    pub(crate) time_source: Option<Injected<ReadTime>>,
    pub(crate) controller: Option<Arc<dyn Controller>>,
    #[doc(hidden)]
    pub watcher: Option<Arc<dyn Watcher>>,
    #[doc(hidden)]
    pub schedule: Option<Arc<RunSchedule>>,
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
            shuffle: None,
            date: None,
            lay_out_frames: false,
            stats: false,
            root: None,
            offline: false,
            is_sealed: false,
            is_command: false,
            actions: Actions::default(),
            derived_seed: None,
            loader: None,
            file_listener: None,
            time_source: None,
            controller: None,
            watcher: None,
            schedule: None,
            watchdog: None,
        }
    }
}

impl Options {
    /// Chooses the real clock, and makes it read `now`, which must never go back. If that does not
    /// move by itself, drive the page with [`Page::step`](crate::Page::step).
    ///
    /// ```
    /// # use jsloop::*;
    /// # use std::sync::{Arc, Mutex};
    /// # use std::time::Duration;
    /// let time = Arc::new(Mutex::new(Duration::ZERO));
    /// let (mut options, read) = (Options::default(), time.clone());
    /// options.set_clock(move || *read.lock().unwrap());
    /// let source = Source::from_script("a.js", b"setTimeout(() => self.at = performance.now(), 30)")?;
    /// let mut page = Page::new(source, options, |_: Level, _: &str| {})?;
    /// while page.step() == Progress::Ran {}
    /// assert_eq!(page.evaluate("self.at").as_deref(), Some("undefined"));
    /// *time.lock().unwrap() = Duration::from_millis(45);
    /// while page.step() == Progress::Ran {}
    /// assert_eq!(page.evaluate("self.at").as_deref(), Some("45"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_clock(&mut self, now: impl Fn() -> Duration + Send + Sync + 'static) {
        self.clock = Clock::Real;
        self.time_source = Some(Injected(Arc::new(now)));
    }

    /// Has `load` asked first, on any thread, for all that the page fetches. Script may read what it
    /// gives, whose type goes by the URL's extension. `None` leaves the request to jsloop.
    ///
    /// ```
    /// # use jsloop::*;
    /// let mut options = Options::default();
    /// options.set_loader(|resource| resource.url.ends_with("/app.js").then(|| Ok(b"var n = 7".into())));
    /// let source = Source::from_markup("page.html", b"<script src=app.js></script>")?;
    /// let mut page = Page::new(source, options, |_: Level, _: &str| {})?;
    /// page.run();
    /// assert_eq!(page.evaluate("n").as_deref(), Some("7"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_loader(
        &mut self,
        load: impl Fn(Resource) -> Option<io::Result<Vec<u8>>> + Send + Sync + 'static,
    ) {
        self.loader = Some(Injected(Arc::new(load)));
    }

    pub(crate) fn persona(&self) -> Option<Arc<Persona>> {
        self.controller.as_ref().map(|controller| controller.persona())
    }

    pub(crate) fn predictable_crypto(&self) -> bool {
        self.seed.is_some() || self.schedule.is_some()
    }

    /// Has `listen` told, on any thread, of each local file that the page uses.
    #[doc(hidden)]
    pub fn set_file_listener(&mut self, listen: impl Fn(&Path, FileUse) + Send + Sync + 'static) {
        self.file_listener = Some(Injected(Arc::new(listen)));
    }
}

pub(crate) fn refresh_interval(rate: f64) -> Duration {
    Duration::from_secs_f64(if rate >= 1.0 { rate.min(1000.0).recip() } else { 1.0 })
}
