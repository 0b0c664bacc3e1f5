//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html>
//!
//! ```text
//!  a link, a form, `location` ──> navigate ──┐
//!  `history` ──────────────────> traversal ──┴──> fetching ──> commit ──> unloading, then a new window
//! ```

pub(crate) mod commit;
mod embedding;
pub(crate) mod fetching;
pub(crate) mod fragments;
pub(crate) mod history;
pub(crate) mod load;
pub(crate) mod location;
pub(crate) mod navigable;
pub(crate) mod navigate;
pub(crate) mod refresh;
pub(crate) mod sandbox;
pub(crate) mod session_history;
pub(crate) mod tab;
pub(crate) mod targets;
pub(crate) mod timing;
pub(crate) mod traversal;
pub(crate) mod unloading;
