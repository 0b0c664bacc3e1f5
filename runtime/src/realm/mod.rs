//! What every API is built from: Web IDL's bindings, the wrappers of nodes, APIs in JavaScript, and
//! fetching on a realm's behalf.

pub(crate) mod api;
pub(crate) mod fetching;
pub(crate) mod globals;
pub(crate) mod listeners;
pub(crate) mod portable;
pub(crate) mod preloads;
pub(crate) mod resource_timing;
pub(crate) mod scripted;
pub(crate) mod scripts;
pub(crate) mod target_state;
pub(crate) mod urls;
pub(crate) mod webidl;
pub(crate) mod wrappers;
