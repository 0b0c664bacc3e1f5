//! The [Chrome DevTools Protocol](https://chromedevtools.github.io/devtools-protocol/), as test
//! runners use it. It serves the `jsloop` command, and is no stable API.
//!
//! ```text
//!  client ── pipe or WebSocket ──> browser process ── lines ──> a process for each browser context
//!                                  sessions, targets            a thread for each page
//! ```
//!
//! | Part | Job |
//! |---|---|
//! | `protocol` | Messages, their parameters and their errors |
//! | `orders` | What the two kinds of process say to each other |
//! | `transport` | The ways by which a client comes |
//! | `browser` | The process that the client talks to. It runs no script, so no page can hold it up. |
//! | `context` | A browser context's process |

mod browser;
mod context;
mod orders;
mod protocol;
mod transport;

pub use self::browser::{Browser, BrowserSettings};
pub use self::context::{ContextSettings, PageReport, Seed, run_context};
pub use self::orders::Audience;
pub use self::transport::Entrance;
