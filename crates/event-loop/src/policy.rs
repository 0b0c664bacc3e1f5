//! The freedoms that the standard leaves to a browser, and Chromium's usual use of them.

use std::time::Duration;

use crate::{Activity, ActivityId, Beginning, DelayKey, Tag, TaskSource, Turn};

/// The oldest task of one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub source: TaskSource,
    pub queued_at: Duration,
    /// Counts tasks across all sources.
    pub sequence: u64,
}

/// Something that could come next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contender {
    Task(Tag),
    Frame,
    Parser,
    /// Whatever other agents do while this one is held up.
    OtherAgents,
    /// The rest of Node's round.
    NextPhase,
    /// The frame after an idle period that does not take place.
    NextFrame,
}

/// Whether a search has reason to try an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Worth {
    Full,
    /// It only moves a [blank](crate::FrameEffect::Blank) frame.
    IfBlankFramesAreSeen,
    /// A hold gives the same order, or so does an answer at the next point.
    None,
}

/// One way to go on.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub contender: Contender,
    pub worth: Worth,
    /// Given if that is a task which can run now.
    pub task: Option<ActivityId>,
}

impl Offer {
    pub(crate) fn of(contender: Contender) -> Self {
        Self { contender, worth: Worth::Full, task: None }
    }

    pub(crate) fn of_task(activity: Activity) -> Self {
        Self { task: Some(activity.id), ..Self::of(Contender::Task(activity.tag)) }
    }
}

/// A point at which the rules allow more than one continuation.
#[derive(Clone, Copy, Debug)]
pub enum Freedom<'a> {
    /// Which source goes next; the answer is an index into `candidates`.
    NextTask {
        candidates: &'a [Candidate],
        since_last_frame: Duration,
        follows_frame: bool,
        /// There has been a click or a key since the last frame.
        follows_input: bool,
    },
    /// Whether an idle period starts now (1), or the loop waits for what comes next (0).
    IdlePeriodStarts {
        length: Duration,
        /// A frame is on its way, and the last one has no idle time to offer this callback.
        awaits_frame: bool,
        /// The last period's deadline has not come yet.
        awaits_end_of_period: bool,
    },
    /// Whether I/O lands now (1) though tasks are runnable, or later (0).
    IoLands { in_flight_for: Duration },
    /// Whether the parser lets other tasks run beside a script (1), or goes on (0).
    ParserYields { parsing_for: Duration, in_body: bool },
    /// Whether the next timer, which is not quite due, is taken into Node's timers phase (1).
    TimerIsDue { remaining: Duration, is_first_turn: bool },
    /// Whether things go as the answers above would have them (0), or one of `others` comes first
    /// (its index, plus 1). Asked only of a loop that has slack.
    Order {
        usual: Offer,
        others: &'a [Offer],
        /// Equal for two points from which the same orders can follow.
        fingerprint: u64,
    },
}

impl Freedom<'_> {
    /// The number of answers.
    pub fn options(&self) -> usize {
        match self {
            Self::NextTask { candidates, .. } => candidates.len(),
            Self::Order { others, .. } => others.len() + 1,
            _ => 2,
        }
    }

    /// Asks a question of yes or no.
    pub fn taken_by(&self, policy: &mut dyn Policy) -> bool {
        policy.choose(self) == 1
    }
}

/// Settles every [`Freedom`].
pub trait Policy {
    /// Returns a number below [`Freedom::options`].
    fn choose(&mut self, freedom: &Freedom<'_>) -> usize;

    /// Names something that may take any time, and says when it ends. Asked only by a loop that has slack.
    fn delay(&mut self, _: Beginning) -> Option<(DelayKey, Duration)> {
        None
    }

    /// Told only by a loop that has slack, and not of frames that cannot matter.
    fn note_turn(&mut self, _: Turn) {}
}

/// Gives the order that Chromium, or Node, usually gives. The cases in `tests/cases/loop` pin each rule.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chromium;

/// After this long without a frame, the next one goes ahead of queued tasks.
const FRAME_STARVATION: Duration = Duration::from_millis(100);
pub(crate) const SHORTEST_IDLE_PERIOD: Duration = Duration::from_millis(1);
const PARSER_BUDGET: Duration = Duration::from_millis(10);
/// How long a busy loop can put off I/O.
const IO_LATENCY: Duration = Duration::from_millis(1);
/// How long Node takes from the end of its script to the first turn of its loop.
const NODE_START_UP: Duration = Duration::from_millis(1);

impl Policy for Chromium {
    fn choose(&mut self, freedom: &Freedom<'_>) -> usize {
        match *freedom {
            Freedom::NextTask { candidates, since_last_frame, follows_frame, follows_input } => {
                let priority = |source| match source {
                    TaskSource::UserInteraction => 0,
                    TaskSource::Rendering if follows_input => 1,
                    TaskSource::Rendering if follows_frame => 5,
                    TaskSource::Rendering if since_last_frame >= FRAME_STARVATION => 1,
                    TaskSource::UserBlockingContinuation | TaskSource::UserBlocking => 2,
                    TaskSource::UserVisibleContinuation => 3,
                    TaskSource::BackgroundContinuation | TaskSource::Background => 6,
                    _ => 4,
                };
                let rank =
                    |task: &Candidate| (priority(task.source), task.queued_at, task.sequence);
                (0..candidates.len()).min_by_key(|&index| rank(&candidates[index])).unwrap_or(0)
            }
            Freedom::IdlePeriodStarts { length, awaits_frame, awaits_end_of_period } => {
                usize::from(
                    length >= SHORTEST_IDLE_PERIOD && !awaits_frame && !awaits_end_of_period,
                )
            }
            Freedom::Order { .. } => 0,
            Freedom::TimerIsDue { remaining, is_first_turn } => {
                usize::from(is_first_turn && remaining <= NODE_START_UP)
            }
            Freedom::IoLands { in_flight_for } => usize::from(in_flight_for >= IO_LATENCY),
            Freedom::ParserYields { parsing_for, in_body } => {
                usize::from(in_body && parsing_for >= PARSER_BUDGET)
            }
        }
    }
}
