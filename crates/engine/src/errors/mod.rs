//! Gives Boa's errors V8's words, right places and a stack.

pub(crate) mod backtrace;
mod culprits;
mod error_places;
pub(crate) mod error_stack;
pub(crate) mod error_words;
pub(crate) mod exception;
pub(crate) mod overflow;
