//! Some work visits every node, and is done only if the page's CSS has a word that calls for it.

use super::syntax::mentions;

#[derive(Clone, Copy, Default)]
pub(crate) struct Mentioned {
    pub(crate) filter: bool,
    pub(crate) gradient: bool,
    pub(crate) visibility: bool,
}

impl Mentioned {
    /// What an import may have.
    pub(crate) const ALL: Self = Self { filter: true, gradient: true, visibility: true };

    pub(crate) fn by(css: &str) -> Self {
        let [filter, gradient, visibility] =
            ["filter", "gradient", "visibility"].map(|word| mentions(css, word));
        Self { filter, gradient, visibility }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            filter: self.filter || other.filter,
            gradient: self.gradient || other.gradient,
            visibility: self.visibility || other.visibility,
        }
    }
}
