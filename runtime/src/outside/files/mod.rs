//! The file system as a Node script meets it.

pub(crate) mod errors;
pub(crate) mod operations;
pub(crate) mod resolution;
#[cfg_attr(unix, path = "system/unix.rs")]
#[cfg_attr(not(unix), path = "system/other.rs")]
pub(crate) mod system;
