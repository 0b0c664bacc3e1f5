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

// Each of these rows uses only those below it. `scripts/check-structure.mjs` says so.
mod embed;

mod globals;

mod apis;

mod dom;
mod html;

mod realm;

mod agent;

mod outside;

pub use jsloop_render::{Bitmap, Picture, Rasterizer, RenderError, Viewport};

#[doc(hidden)]
pub use jsloop_render::Compositor;

pub use crate::agent::driver::Progress;
pub use crate::agent::global::Ending;
#[doc(hidden)]
pub use crate::embed::control;
pub use crate::embed::page::Page;
#[doc(hidden)]
pub use crate::embed::page::internal_error;
pub use crate::outside::actions::Actions;
pub use crate::outside::gauge::Stats;
#[doc(hidden)]
pub use crate::outside::options::FileUse;
pub use crate::outside::options::{Clock, Options, Platform, Resource};
pub use crate::outside::output::{Level, Output};
pub use crate::outside::remote::{
    Answer, Button, Dialog, DialogKind, Inbox, Input, Key, Modifiers, Remote, Screen,
};
pub use crate::outside::source::{Error, Source};
#[doc(hidden)]
pub use crate::outside::{gauge, schedule as explore, watch, watchdog};

/// The stack that a page's thread should have. It is address space, used only by deep recursion.
pub const STACK_SIZE: usize = jsloop_engine::NATIVE_STACK_SIZE;
