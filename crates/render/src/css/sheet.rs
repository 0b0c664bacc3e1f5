//! A style sheet, as the page gives it.

use std::rc::Rc;

use url::Url;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sheet {
    pub text: Rc<str>,
    /// What the sheet's own URLs are relative to.
    pub base: Url,
    pub scope: Scope,
}

/// The tree to whose elements a sheet applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// There are no shadow trees.
    Everything,
    Document,
    /// With the number that the renderer has given it.
    Shadow(u64),
}

/// How many sheets two lists have in common at their starts, and how many more at their ends.
pub(crate) fn common_ends<'a>(
    old: impl Iterator<Item = &'a Sheet>,
    new: impl Iterator<Item = &'a Sheet>,
) -> (usize, usize) {
    let (old, new): (Vec<_>, Vec<_>) = (old.collect(), new.collect());
    let is_same = |pair: &(_, _)| pair.0 == pair.1;
    let start = old.iter().zip(&new).take_while(is_same).count();
    (start, old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count())
}
