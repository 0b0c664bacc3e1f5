//! A style sheet, as the page gives it.

use std::rc::Rc;

use url::Url;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    pub text: Rc<str>,
    /// What the sheet's own URLs are relative to.
    pub base: Url,
    pub scope: Scope,
}

/// The tree to whose elements a sheet applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// There are no shadow trees.
    Everything,
    Document,
    /// With the number of its root.
    Shadow(u64),
}
