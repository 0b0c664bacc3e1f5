//! The files that a report quotes.

use std::collections::BTreeSet;
use std::sync::Arc;

use jsloop::watch::{File, Place};
use serde_json::{Value, json};

use crate::views::shortened;

const LONGEST_LINE: usize = 400;
/// Of a longer file, only the lines near a step are kept.
const LONGEST_WHOLE_FILE: usize = 3000;
const CONTEXT_LINES: u32 = 15;

/// Each with the lines that are referred to.
#[derive(Default)]
pub(super) struct Sources(Vec<(Arc<File>, BTreeSet<u32>)>);

impl Sources {
    /// As the index of a file, and a line.
    pub(super) fn place(&mut self, place: Option<&Place>) -> Value {
        let Some(Place { file, line, .. }) = place.map(Place::as_written) else {
            return Value::Null;
        };
        let is_same = |known: &Arc<File>| {
            Arc::ptr_eq(known, &file) || (known.name == file.name && known.text == file.text)
        };
        let index = self.0.iter().position(|it| is_same(&it.0)).unwrap_or_else(|| {
            self.0.push((file.clone(), BTreeSet::new()));
            self.0.len() - 1
        });
        self.0[index].1.insert(line);
        json!([index, line])
    }

    pub(super) fn excerpts(&self) -> Value {
        self.0.iter().map(|(file, lines)| excerpts(file, lines)).collect()
    }
}

fn excerpts(file: &File, wanted: &BTreeSet<u32>) -> Value {
    let is_whole = file.text.lines().nth(LONGEST_WHOLE_FILE).is_none();
    let is_near = |line: u32| {
        wanted.range(line.saturating_sub(CONTEXT_LINES)..=line + CONTEXT_LINES).next().is_some()
    };
    let lines = (1..).zip(file.text.lines()).filter(|(line, _)| is_whole || is_near(*line));
    let lines: Value =
        lines.map(|(line, text)| json!([line, shortened(text, LONGEST_LINE)])).collect();
    json!({ "name": file.name, "lines": lines })
}
