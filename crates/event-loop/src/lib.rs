//! Decides what an event loop runs next: a window's, a worker's, or by way of [`NodeLoop`], Node's.
//!
//! ```text
//!  set_timer ───────────> alarms ──┐
//!  request_idle_callback ─┬──^     │
//!  start_io ──────────────┼────────┼──> task queues ──> next(now) ──> Step
//!  queue_task ────────────┼────────┤         ^              │
//!  request_frame ─────────┼────────┘         │            Policy
//!                         └── idle periods, when the queues are empty
//! ```
//!
//! [`EventLoop`] is a state machine over opaque payloads. It reads no clock, never sleeps and runs
//! nothing: its driver passes the time in and carries out each [`Step`]. Times are [`Duration`]s
//! since the page's time origin.
//!
//! [`Duration`]: std::time::Duration

mod activity;
mod alarms;
mod alternatives;
mod delays;
mod frames;
mod idle;
mod input_response;
mod io;
mod microtasks;
mod node;
mod owners;
mod policy;
mod processing_model;
mod search;
mod task_queues;
mod task_sources;
#[cfg(test)]
mod tests;
mod timers;

pub use activity::{Activity, ActivityId, Kind, Observer, Record, Tag, Wait};
pub use alarms::BROWSER_LEEWAY;
pub use alternatives::FrameEffect;
pub use delays::{Beginning, DelayKey, Rival, Turn};
pub use frames::FrameHandle;
pub use idle::IdleHandle;
pub use io::IoId;
pub use node::{NodeLoop, NodeStep, NodeVersion, Phase};
pub use owners::Owner;
pub use policy::{Candidate, Chromium, Contender, Freedom, Offer, Policy, Worth};
pub use processing_model::{EventLoop, Payloads, Settings, Step, Work};
pub use search::{
    CONSOLE, Course, Departure, Hold, Point, Schedule, Search, Trial, digest, lasting_digest,
};
pub use task_sources::TaskSource;
pub use timers::{Repeat, TimerId};
