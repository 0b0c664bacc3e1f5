//! Changes to a text, and the way from the changed text back to the original.

use std::borrow::Cow;

use oxc_span::Span;

#[derive(Debug)]
struct Edit {
    replaced: Span,
    text: String,
    /// Among edits at one place: what ends a node comes first, inner before outer; then what
    /// begins one, outer before inner.
    rank: isize,
}

/// Edits are added from the outside in, and then [sorted](Self::sorted).
#[derive(Debug, Default)]
pub(crate) struct Edits(Vec<Edit>);

impl Edits {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn replace(&mut self, replaced: Span, text: impl Into<String>) {
        self.0.push(Edit { replaced, text: text.into(), rank: isize::MAX });
    }

    /// Inserts before what begins at `offset`.
    pub(crate) fn open(&mut self, offset: u32, text: impl Into<String>) {
        let rank = self.0.len() as isize;
        self.0.push(Edit { replaced: Span::empty(offset), text: text.into(), rank });
    }

    /// Inserts after what ends at `offset`.
    pub(crate) fn close(&mut self, offset: u32, text: impl Into<String>) {
        let rank = !(self.0.len() as isize);
        self.0.push(Edit { replaced: Span::empty(offset), text: text.into(), rank });
    }

    pub(super) fn sorted(mut self) -> Self {
        self.0.sort_by_key(|edit| (edit.replaced.start, edit.rank));
        self
    }

    pub(crate) fn apply<'a>(&self, original: &'a str) -> Cow<'a, str> {
        if self.is_empty() {
            return original.into();
        }
        let (mut edited, mut done) = (String::with_capacity(original.len() + 8 * self.0.len()), 0);
        for Edit { replaced, text, .. } in &self.0 {
            edited.extend([&original[done..replaced.start as usize], text]);
            done = replaced.end as usize;
        }
        (edited + &original[done..]).into()
    }

    /// A place within an edit's own text stands for the start of what it replaced.
    pub(crate) fn original_offset(&self, mut offset: usize) -> usize {
        // `offset` is kept as if the edits so far had not been made.
        for Edit { replaced, text, .. } in &self.0 {
            let start = replaced.start as usize;
            if offset < start + text.len() {
                return offset.min(start);
            }
            offset = offset - text.len() + replaced.size() as usize;
        }
        offset
    }
}
