//! What a [`Watcher`] is told of a run. The `jsloop` command's views are built on this. It is no
//! part of the stable API.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use jsloop_event_loop::Wait;
use jsloop_render::Picture;

use super::output::Level;
pub use super::places::{File, Place};

/// Unique in the process.
pub type Id = u64;

/// One event loop: 0 is the page's, and the others are its workers' and its worklets'.
pub type Lane = u32;

/// It is no loop, but a window's thread that puts layers together.
pub const COMPOSITOR: Lane = Lane::MAX;

/// One of the author's.
#[derive(Debug)]
pub struct Function {
    /// Empty if it has none.
    pub name: String,
    pub place: Place,
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(f, "the function at {}", self.place),
            name => write!(f, "{name}() at {}", self.place),
        }
    }
}

/// A task that cost a frame, or would have if computing took time on the virtual clock.
#[derive(Clone, Debug)]
pub struct LongTask {
    pub start: Duration,
    pub took: Duration,
    /// Whether `took` is the processor's time, which the virtual clock did not count.
    pub is_hidden: bool,
    /// The script, listener or callback that took most of it.
    pub handler: Arc<Label>,
    /// As [`Item::prefix`] gives it.
    pub window: String,
    /// Where the time went, the most first.
    pub shares: Vec<(Duration, String)>,
}

/// Shown as a phrase: "the 5 ms timer set at page.html:2".
#[derive(Clone, Debug)]
pub struct Label {
    /// Words of code are between backticks.
    pub name: String,
    pub(crate) verb: &'static str,
    /// The name of the function that it calls.
    pub callback: Option<String>,
    pub place: Option<Place>,
}

impl Label {
    pub fn is_timer(&self) -> bool {
        self.verb == " set"
    }

    /// Its name, and its callback's.
    pub fn title(&self) -> String {
        self.callback
            .as_ref()
            .map_or_else(|| self.name.clone(), |it| format!("{} ({it})", self.name))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, verb, place, .. } = self;
        let is_code = name.starts_with('`') && verb.is_empty();
        write!(f, "{}{}", if is_code { "" } else { "the " }, self.title())?;
        place.iter().try_for_each(|place| write!(f, "{verb} at {place}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Task,
    Frame,
    IdleCallback,
    FrameCallback,
    Microtask,
    Tick,
    // The rest are started without having been scheduled.
    /// Holds Node's tasks.
    Phase,
    Script,
    Listener,
    Callback,
    Rendering,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Frame => "frame",
            Self::IdleCallback => "idle callback",
            Self::FrameCallback => "frame callback",
            Self::Microtask => "microtask",
            Self::Tick => "tick",
            Self::Phase => "phase",
            Self::Script => "script",
            Self::Listener => "listener",
            Self::Callback => "callback",
            Self::Rendering => "rendering",
        }
    }

    /// Whether it takes a whole turn of the loop.
    pub fn is_task(self) -> bool {
        matches!(self, Self::Task | Self::Frame | Self::IdleCallback)
    }

    pub fn is_microtask_or_tick(self) -> bool {
        matches!(self, Self::Microtask | Self::Tick)
    }

    pub fn is_scheduled(self) -> bool {
        !matches!(
            self,
            Self::Phase | Self::Script | Self::Listener | Self::Callback | Self::Rendering
        )
    }
}

/// One run of a task, a microtask or a callback, or a part of one.
#[derive(Clone, Debug)]
pub struct Item {
    pub id: Id,
    pub kind: Kind,
    /// A task's source; empty for anything else.
    pub source: &'static str,
    /// A promise job may get its full label only as it starts.
    pub label: Arc<Label>,
    /// The iframe or the further window that it runs in.
    pub window: Option<Arc<str>>,
}

impl Item {
    /// What goes before its name, to say in which window it runs.
    pub fn prefix(&self) -> String {
        self.window.as_ref().map(|window| format!("[{window}] ")).unwrap_or_default()
    }

    /// A frame of the [`COMPOSITOR`]'s.
    pub fn of_compositor(name: String) -> Self {
        Self {
            id: Id::MAX,
            kind: Kind::Rendering,
            source: "",
            label: Label { name, verb: "", callback: None, place: None }.into(),
            window: None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The lane has a new document, and nothing is left of any earlier one.
    Opened {
        name: &'a str,
    },
    /// By the item that is running, if there is one.
    Scheduled {
        item: &'a Item,
        cause: Option<Id>,
        wait: Wait,
    },
    Queued {
        id: Id,
        source: &'static str,
    },
    Cancelled(Id),
    /// An operation of Node's has begun to wait for a thread of the pool, or has got one.
    Thread {
        id: Id,
        is_waiting: bool,
    },
    Started(&'a Item),
    /// The running item has a fuller label, now that its callback is known.
    Renamed(&'a Item),
    Finished(&'a Item),
    Called {
        function: &'a Arc<Function>,
        /// Whether it goes on after an `await` or a `yield`.
        is_resumed: bool,
    },
    /// With the place, unless it threw.
    Returned(Option<&'a Place>),
    /// Comes just before the task is finished.
    WasLong(&'a LongTask),
    IdlePeriod {
        deadline: Duration,
    },
    Logged {
        level: Level,
        text: &'a str,
        place: Option<&'a Place>,
    },
    /// Something that tends to surprise. The topic is a plural, such as "late timers".
    Remark {
        topic: &'static str,
        text: &'a str,
        place: Option<&'a Place>,
    },
    Painted(&'a Picture),
}

/// Hears of all that runs. It can hold a loop up, and can change nothing else.
pub trait Watcher: fmt::Debug + Send + Sync {
    fn tell(&self, lane: Lane, time: Duration, event: Event<'_>);

    /// Asked between tasks. Until it is awake, a watcher hears only of lanes and console lines.
    fn is_awake(&self) -> bool;

    /// Whether to paint a frame that changed, even with no screen.
    fn wants_picture(&self, time: Duration) -> bool;

    /// Called before each turn and each microtask. Returns how long it blocked; that does not
    /// count as page time.
    fn hold(&self, lane: Lane, time: Duration) -> Duration;

    /// Whether [`hold`](Self::hold) is to be called after each call and return too.
    fn steps_into_calls(&self) -> bool;

    /// How much page time a wait may take before the next call of [`hold`](Self::hold).
    fn longest_wait(&self) -> Option<Duration>;
}
