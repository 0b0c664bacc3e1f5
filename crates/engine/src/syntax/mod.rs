//! Source text as oxc parses it, and edits to that text. Nothing here knows Boa.

mod declarations;
mod edits;
mod parse;
pub(crate) mod questions;
mod transform;

pub(crate) use self::declarations::{Declaration, declarations};
pub(crate) use self::edits::{EditId, Edits};
pub(crate) use self::parse::{Goal, Refusal, early_error, with_tree};
pub use self::transform::{Dialect, WrittenPlaces};

/// The global constant through which edited code reaches the engine. It is no property of the
/// global object, so a page cannot come across it.
pub(crate) const HELPER: &str = "$jsloop";

/// A global variable that holds a value from one operation of edited code to the next.
pub(crate) const SCRATCH: &str = "$jsloop$";
