//! Changes to a text, and the way from the changed text back to the original.

use std::borrow::Cow;
use std::ops::Range;

use oxc_span::Span;

#[derive(Debug)]
struct Edit {
    replaced: Span,
    text: String,
    /// The offset in the original that a place within `text` stands for.
    origin: u32,
    /// Among edits at one place: what ends a node comes first, inner before outer; then what
    /// begins one, outer before inner.
    rank: i64,
}

/// An edit that may still be changed.
#[derive(Clone, Copy)]
pub(crate) struct EditId(usize);

/// Of two edits, the outer is the one that was made higher in the tree, or else made first.
#[derive(Debug, Default)]
pub(crate) struct Edits {
    list: Vec<Edit>,
    /// Of the node whose rules are making edits now.
    pub(crate) depth: usize,
}

impl Edits {
    pub(crate) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    fn add(&mut self, replaced: Span, text: String, rank: i64) -> EditId {
        self.list.push(Edit { replaced, text, origin: replaced.start, rank });
        EditId(self.list.len() - 1)
    }

    fn innerness(&self) -> i64 {
        (self.depth as i64) << 32 | self.list.len() as i64
    }

    /// What is replaced must hold no line break and no other edit.
    pub(crate) fn replace(&mut self, replaced: Span, text: impl Into<String>) -> EditId {
        self.add(replaced, text.into(), i64::MAX)
    }

    /// Inserts before what begins at `offset`.
    pub(crate) fn open(&mut self, offset: u32, text: impl Into<String>) -> EditId {
        self.add(Span::empty(offset), text.into(), self.innerness())
    }

    /// Inserts after what ends at `offset`.
    pub(crate) fn close(&mut self, offset: u32, text: impl Into<String>) -> EditId {
        self.add(Span::empty(offset), text.into(), !self.innerness())
    }

    /// `span` must not be empty.
    pub(crate) fn wrap(
        &mut self,
        span: Span,
        before: impl Into<String>,
        after: impl Into<String>,
    ) -> [EditId; 2] {
        [self.open(span.start, before), self.close(span.end, after)]
    }

    pub(crate) fn set_text(&mut self, edit: EditId, text: impl Into<String>) {
        self.list[edit.0].text = text.into();
    }

    /// Errors and callbacks that come from the edit's text are then placed at `origin`.
    pub(crate) fn set_origin(&mut self, edit: EditId, origin: u32) {
        self.list[edit.0].origin = origin;
    }

    /// Whether any edit that was made after this one has `word` in its text.
    pub(crate) fn later_mention(&self, edit: EditId, word: &str) -> bool {
        self.list[edit.0..].iter().any(|later| later.text.contains(word))
    }

    pub(crate) fn sorted(mut self) -> Self {
        self.list.retain(|edit| !edit.text.is_empty() || !edit.replaced.is_empty());
        self.list.sort_by_key(|edit| (edit.replaced.start, edit.rank));
        self
    }

    pub(crate) fn apply<'a>(&self, original: &'a str) -> Cow<'a, str> {
        if self.is_empty() {
            return original.into();
        }
        let mut edited = String::with_capacity(original.len() + 8 * self.list.len());
        let mut done = 0;
        for Edit { replaced, text, .. } in &self.list {
            edited.extend([&original[done..replaced.start as usize], text]);
            done = replaced.end as usize;
        }
        (edited + &original[done..]).into()
    }

    /// Where a piece of the edited text was in the original, if anything was edited.
    pub(crate) fn original_range(&self, edited: &str, piece: &str) -> Option<Range<usize>> {
        let start = Some(edited).filter(|_| !self.is_empty())?.find(piece)?;
        Some(self.original_offset(start)..self.original_offset(start + piece.len()))
    }

    pub(crate) fn original_offset(&self, mut offset: usize) -> usize {
        // `offset` is kept as if the edits so far had not been made.
        for Edit { replaced, text, origin, .. } in &self.list {
            let start = replaced.start as usize;
            if offset < start {
                return offset;
            }
            if offset < start + text.len() {
                return *origin as usize;
            }
            offset = offset - text.len() + replaced.size() as usize;
        }
        offset
    }
}
