//! One text as Boa was given it, and the way from Boa's positions back to the user's.
//!
//! ```text
//!  file ⊃ source ── wrapper ──> text ── edits ──> code, which Boa counts lines and columns in
//! ```

use std::cell::OnceCell;
use std::rc::Rc;

use oxc_ast::ast::Program;
use oxc_syntax::line_terminator::is_line_terminator;
use rustc_hash::FxHashSet;

use crate::syntax::{Declaration, Dialect, Edits, Goal, Refusal, WrittenPlaces, with_tree};

/// One of Boa's lines and columns.
pub(crate) type Position = (u32, u32);

/// A position on this line is one of ours: its column is an offset in a unit's `text`.
pub(crate) const OFFSET_LINE: u32 = 0;

/// A place in a file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub url: Rc<str>,
    pub line: u32,
    pub column: u32,
}

/// Code, and where its first character stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceText {
    pub text: Rc<str>,
    pub start: Location,
    /// If the text was made from another language's.
    written: Option<Rc<WrittenPlaces>>,
}

impl SourceText {
    pub fn whole_file(url: &str, text: &str) -> Self {
        Self::new(text, Location { url: url.into(), line: 1, column: 1 })
    }

    pub fn new(text: &str, start: Location) -> Self {
        Self { text: text.into(), start, written: None }
    }

    /// Transforms a whole file of TypeScript or JSX. Its places stay those of the file.
    pub(crate) fn as_javascript(&self, goal: Goal) -> Result<Self, Refusal> {
        let is_whole = (self.start.line, self.start.column) == (1, 1);
        let Some(dialect) = Dialect::of(&self.start.url).filter(|_| is_whole) else {
            return Ok(self.clone());
        };
        let (text, places) = dialect.transform(&self.text, goal)?;
        Ok(Self { text: text.into(), start: self.start.clone(), written: Some(places.into()) })
    }

    /// An offset past the end stands for the end.
    pub(crate) fn location(&self, offset: usize) -> Location {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let (last_line, lines) =
            (before.rsplit('\n').next().unwrap_or_default(), before.matches('\n').count());
        let first_column = if lines == 0 { self.start.column } else { 1 };
        let mut line = self.start.line + lines as u32;
        let mut column = first_column + last_line.chars().count() as u32;
        if let Some(written) = &self.written {
            let point = written.of((line - 1, column - 1));
            (line, column) = (point.0 + 1, point.1 + 1);
        }
        Location { url: self.start.url.clone(), line, column }
    }
}

pub(crate) struct Unit {
    pub(crate) source: SourceText,
    pub(crate) goal: Goal,
    pub(crate) text: Rc<str>,
    /// Where the source begins in `text`.
    pub(crate) source_offset: usize,
    pub(crate) edits: Edits,
    pub(crate) declarations: Vec<Declaration>,
    /// Those that it uses and does not declare; found at first need.
    pub(crate) free_names: OnceCell<FxHashSet<String>>,
    pub(crate) code: Rc<str>,
}

impl Unit {
    /// The offset in `text`.
    pub(crate) fn offset(&self, (line, column): Position) -> usize {
        if line == OFFSET_LINE {
            return column as usize;
        }
        let code = &*self.code;
        let breaks = code
            .match_indices(is_line_terminator)
            .filter(|(at, _)| !code[*at..].starts_with("\r\n"));
        let mut starts = std::iter::once(0).chain(breaks.map(|(at, mark)| at + mark.len()));
        let start = starts.nth((line as usize).saturating_sub(1)).unwrap_or(code.len());
        let within = code[start..].char_indices().nth((column as usize).saturating_sub(1));
        self.edits.original_offset(within.map_or(code.len(), |(at, _)| start + at))
    }

    /// Takes an offset in `text`.
    pub(crate) fn location(&self, offset: usize) -> Location {
        self.source.location(offset.saturating_sub(self.source_offset))
    }

    /// What the user wrote for a piece of `code`, if anything was edited.
    pub(crate) fn unedited(&self, piece: &str) -> Option<&str> {
        self.text.get(self.edits.original_range(&self.code, piece)?)
    }

    pub(crate) fn with_tree<T: Send>(&self, read: impl FnOnce(&Program) -> T + Send) -> Option<T> {
        with_tree(&self.text, self.goal, read).ok()
    }
}
