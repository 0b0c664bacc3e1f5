//! Runs that have a process of their own, for `test` and `--watch`. Parent and child share a folder.
//!
//! - The child appends to the journal what the parent needs to know.
//! - The parent holds a lock on the leash, and the child ends as soon as it can take that lock. So
//!   the parent can ask it to end, and it cannot outlive a parent that is killed.

mod child;
mod journal;
mod parent;

pub use self::child::{Leash, serve, tell};
pub use self::journal::{Entry, Stamp, stamp};
pub use self::parent::{STOPPING_TIME, Supervised, stop_children};

const JOURNAL: &str = "journal";
const LEASH: &str = "leash";
