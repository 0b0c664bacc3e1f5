//! Values that can leave a script engine's thread.

use std::any::Any;
use std::sync::Arc;

use jsloop_render::canvas::Pixels;

use super::links::Link;

/// They are never nested deeply.
#[derive(Clone)]
pub(crate) enum Portable {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    /// In decimal.
    BigInt(String),
    Text(Vec<u16>),
    /// Comes from any buffer or view, and becomes an `ArrayBuffer`.
    Bytes(Vec<u8>),
    List(Vec<Portable>),
    Link(Link),
    Pixels(Pixels),
    /// The engine's handle on the memory of a `SharedArrayBuffer`.
    Shared(Arc<dyn Any + Send + Sync>),
}

impl From<&str> for Portable {
    fn from(text: &str) -> Self {
        Self::Text(text.encode_utf16().collect())
    }
}

impl Portable {
    pub(crate) fn text(&self) -> String {
        if let Self::Text(units) = self { String::from_utf16_lossy(units) } else { String::new() }
    }

    pub(crate) fn into_list(self) -> Vec<Self> {
        if let Self::List(items) = self { items } else { Vec::new() }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}
