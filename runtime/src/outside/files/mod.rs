//! The file system as a Node script meets it.

mod descriptions;
pub(crate) mod errors;
pub(crate) mod kept_input;
pub(crate) mod open_files;
mod operations;
pub(crate) mod resolution;
#[cfg_attr(unix, path = "system/unix.rs")]
#[cfg_attr(not(unix), path = "system/other.rs")]
pub(crate) mod system;
pub(crate) mod system_call;
