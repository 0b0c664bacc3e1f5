//! The document's selection, and editing in `contenteditable`. The standards leave most of this
//! open, so the results are Chromium's.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#editing-2>

mod changes;
pub(crate) mod commands;
pub(crate) mod exec_command;
mod flow;
pub(crate) mod moving;
pub(crate) mod selecting;
