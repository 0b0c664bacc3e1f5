//! Custom elements. The tree keeps each element's state, and says which reactions a change calls for.
//!
//! <https://html.spec.whatwg.org/multipage/custom-elements.html>

pub(crate) mod construction;
pub(crate) mod definition;
pub(crate) mod reactions;
pub(crate) mod registry;
