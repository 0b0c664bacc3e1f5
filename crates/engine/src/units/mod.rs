//! The texts that Boa has been given, and places within them.

mod call_site;
mod store;
mod traces;
mod unit;

pub use self::call_site::{CallSite, name_and_script_of, running_script, stack_depth};
pub(crate) use self::store::{find_or_add, install, next_text_number, paths_where, unit};
pub use self::traces::Frame;
pub(crate) use self::traces::{parse_frame, parse_trace};
pub use self::unit::{Location, SourceText};
pub(crate) use self::unit::{OFFSET_LINE, Position, Unit};
