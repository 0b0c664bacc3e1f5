//! The sources of tasks, each with the name by which the views and our scripts know it.
//!
//! A new source needs only a line here. Its tasks then have the usual priority, and Node runs them
//! in its poll phase.

macro_rules! task_sources {
    ($($(#[$doc:meta])* $source:ident = $name:literal,)*) => {
        /// <https://html.spec.whatwg.org/multipage/webappapis.html#task-source>
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum TaskSource {
            $($(#[$doc])* $source),*
        }

        impl TaskSource {
            pub(crate) const ALL: &[Self] = &[$(Self::$source),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$source => $name),*
                }
            }
        }
    };
}

task_sources! {
    DomManipulation = "DOM manipulation",
    UserInteraction = "user interaction",
    Networking = "networking",
    NavigationAndTraversal = "navigation and traversal",
    Timer = "timer",
    PostedMessage = "posted message",
    /// `scheduler.postTask`, and what `scheduler.yield` resumes.
    UserBlockingContinuation = "user-blocking continuation",
    UserBlocking = "user-blocking",
    UserVisibleContinuation = "user-visible continuation",
    UserVisible = "user-visible",
    BackgroundContinuation = "background continuation",
    Background = "background",
    PerformanceTimeline = "performance timeline",
    DatabaseAccess = "database access",
    WebLocks = "web locks",
    WebSocket = "WebSocket",
    RemoteEvent = "remote event",
    FontLoading = "font loading",
    /// Node's phases of these names. Its poll phase has the networking source.
    Pending = "pending",
    Check = "check",
    Close = "close",
    /// What Node runs outside its loop.
    Process = "process",
    Rendering = "rendering",
    Idle = "idle",
    /// What a client of the DevTools protocol asks for.
    Automation = "automation",
}

impl TaskSource {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|source| source.name() == name)
    }

    pub(crate) fn is_scheduler_s(self) -> bool {
        (Self::UserBlockingContinuation..=Self::Background).contains(&self)
    }
}
