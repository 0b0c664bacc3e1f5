//! A window's document: its state, its loading, and what changes to its tree bring about.

pub(crate) mod absent;
pub(crate) mod cookies;
pub(crate) mod document;
pub(crate) mod document_write;
pub(crate) mod effects;
pub(crate) mod loading;
pub(crate) mod markup;
