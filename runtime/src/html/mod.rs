//! Bindings and algorithms of the [HTML Standard](https://html.spec.whatwg.org/multipage/), a folder
//! for each chapter.

pub(crate) mod control;
pub(crate) mod documents;
pub(crate) mod editing;
pub(crate) mod elements;
pub(crate) mod forms;
pub(crate) mod hooks;
pub(crate) mod input;
pub(crate) mod navigation;
pub(crate) mod rendering;
pub(crate) mod scripting;
pub(crate) mod window;

/// Why a document's state is sure to be there.
pub(crate) const ONLY_IN_WINDOWS: &str = "only a window exposes the APIs that need a document";
