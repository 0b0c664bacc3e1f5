//! From drawing commands to pixels, and what can be done to those.

pub(crate) mod filters;
mod glyphs;
pub(crate) mod scene;
pub(crate) mod skia;
pub(crate) mod surface;
pub(crate) mod vello;
