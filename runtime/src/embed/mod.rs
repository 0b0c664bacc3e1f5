//! A page as an embedder sees it.

pub mod control;
pub(crate) mod host_functions;
pub(crate) mod page;
pub(crate) mod stepping;
