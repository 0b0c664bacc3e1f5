//! A browser's event loop that you can run, watch and question.
//!
//! A [`Page`] parses a document, runs its scripts and keeps its loop turning:
//!
//! ```
//! use jsloop::{Ending, Level, Options, Page, Source};
//!
//! # fn main() -> Result<(), jsloop::Error> {
//! let markup = "<script>let order = ''; setTimeout(() => order += 'b', 1000); order += 'a'</script>";
//! let source = Source::from_markup("example.html", markup.as_bytes())?;
//! let mut page = Page::new(source, Options::default(), |_: Level, line: &str| println!("{line}"))?;
//! assert_eq!(page.run(), Ending::NothingPending);
//! assert_eq!(page.evaluate("order").as_deref(), Some("ab"));
//! # Ok(())
//! # }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Take the console | [`Output`] |
//! | Supply time, or files | [`Options::set_clock`], [`Options::set_loader`] |
//! | Give script a function | [`Page::register_function`] |
//! | Drive the loop from your own | [`Page::step`], [`Page::run_until`], [`Page::next_deadline`] |
//! | Take frames | [`Page::screenshot`], [`Page::record`], [`Page::on_screen`] |
//!
//! The library never exits the process, and a panic in the script engine only [stops](Ending::Stopped)
//! the page. But Boa cannot be interrupted, and has no limit on memory: as the command does for its
//! tests, run a page that you do not trust in a process of its own.
//!
//! A page stays on the thread that made it, and that thread needs a stack of [`STACK_SIZE`] if
//! script is to recurse as deeply as it can in a browser.

mod agents;
mod clock;
mod console;
mod dom;
mod driver;
#[doc(hidden)]
pub mod explore;
#[doc(hidden)]
pub mod gauge;
mod host;
mod host_functions;
mod html;
mod input;
mod jobs;
mod loader;
mod node;
mod options;
mod output;
mod page;
mod portable;
mod remote;
mod script_apis;
mod slow_responses;
mod source;
mod stats;
mod stepping;
mod trace;
#[doc(hidden)]
pub mod watch;
#[doc(hidden)]
pub mod watchdog;
mod web;
mod webidl;
mod workers;

pub use jsloop_render::{Bitmap, Picture, Rasterizer, RenderError, Viewport};

pub use crate::input::Actions;
#[doc(hidden)]
pub use crate::options::FileUse;
pub use crate::options::{Clock, Options, Platform, Resource};
pub use crate::output::{Level, Output};
#[doc(hidden)]
pub use crate::page::internal_error;
pub use crate::page::{Ending, Page, Progress};
pub use crate::remote::{
    Answer, Button, Dialog, DialogKind, Inbox, Input, Key, Modifiers, Remote, Screen,
};
pub use crate::source::{Error, Source};
pub use crate::stats::Stats;

/// The stack that a page's thread should have. It is address space, used only by deep recursion.
pub const STACK_SIZE: usize = jsloop_engine::NATIVE_STACK_SIZE;
