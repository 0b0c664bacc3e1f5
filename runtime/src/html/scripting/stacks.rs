//! Stacks as they are printed: with the author's places and names, and without libraries' frames.

use std::borrow::Cow;
use std::fmt::Write;

use jsloop_engine::{Frame, Location};

use crate::agent::Scope;
use crate::outside::fetch::short_name;
use crate::outside::watch::{Function, Place};

/// Chromium's `Error.stackTraceLimit`.
const MOST_FRAMES_SHOWN: usize = 10;

/// A minified line is cut to this many characters either side of the error.
const EXCERPT_REACH: usize = 100;

/// A line for each frame, each after a line break.
pub(crate) fn stack_lines(scope: &Scope, frames: &[Frame]) -> String {
    lines(&scope.agent.tracer.names.borrow_mut().files.authors_frames(frames), frames.len())
}

/// The same, after the line that the first frame is at. It gives that frame's place too.
pub(crate) fn excerpt_and_stack(scope: &Scope, frames: &[Frame]) -> (String, Option<Place>) {
    let shown = scope.agent.tracer.names.borrow_mut().files.authors_frames(frames);
    let Some(Function { place, .. }) = shown.first() else { return (String::new(), None) };
    let mut text = excerpt(place).unwrap_or_default() + &lines(&shown, frames.len());
    if let Some(cause) = place.script().as_ref().and_then(|script| script.failure()) {
        let _ = write!(text, "\n    (cannot read the source map of {}: {cause})", place.file.name);
    }
    (text, Some(place.clone()))
}

fn words_for(
    Function { name, place: Place { line, column, .. } }: &Function,
    file: &str,
) -> String {
    match name.as_str() {
        "" => format!("at {file}:{line}:{column}"),
        _ => format!("at {name} ({file}:{line}:{column})"),
    }
}

fn lines(shown: &[Function], count: usize) -> String {
    let line = |frame: &Function| {
        format!("\n    {}", words_for(frame, &short_name(&frame.place.file.url)))
    };
    let text: String = shown.iter().take(MOST_FRAMES_SHOWN).map(line).collect();
    match count - shown.len() {
        0 => text,
        1 => text + "\n    (and a frame in a library)",
        left_out => format!("{text}\n    (and {left_out} frames in libraries)"),
    }
}

/// The line, and a caret under the column.
fn excerpt(Place { file, line, column }: &Place) -> Option<String> {
    let text = file.text.lines().nth((*line as usize).checked_sub(1)?)?;
    let column = (*column as usize).saturating_sub(1);
    let start = column.saturating_sub(EXCERPT_REACH);
    let shown: String = text.chars().skip(start).take(column - start + EXCERPT_REACH).collect();
    let indent: String =
        shown.chars().take(column - start).map(|c| if c == '\t' { c } else { ' ' }).collect();
    Some(format!("\n{line:>5} | {}\n{:>5} | {indent}^", shown.trim_end(), ""))
}

/// Script sees a built file's places in `error.stack`, as in a browser. If it prints those, they become
/// the author's, as they do in a browser's console.
pub(crate) fn with_written_places<'a>(scope: &Scope, text: &'a str) -> Cow<'a, str> {
    if !text.contains("    at ") {
        return text.into();
    }
    let is_a_frame_of_an_author =
        |line: &str| frame_in(scope, line).is_some_and(|it| !it.place.file.is_library);
    let skips_libraries = text.split('\n').any(is_a_frame_of_an_author);
    let rewritten = text.split('\n').filter_map(|line| match frame_in(scope, line) {
        Some(frame) if frame.place.file.is_library && skips_libraries => None,
        Some(frame) => Some(format!(
            "{}{}",
            &line[..line.find("at ")?],
            words_for(&frame, &frame.place.file.url)
        )),
        None => Some(line.to_owned()),
    });
    rewritten.collect::<Vec<_>>().join("\n").into()
}

/// `None` unless the line is a frame in a file that has a source map.
fn frame_in(scope: &Scope, line: &str) -> Option<Function> {
    let frame = line.strip_prefix("    ")?.trim_start().strip_prefix("at ")?;
    let (name, place) =
        frame.strip_suffix(')').and_then(|it| it.split_once(" (")).unwrap_or(("", frame));
    let mut parts = place.rsplitn(3, ':');
    let (column, line, url) =
        (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
    scope.agent.tracer.names.borrow().files.file(url).filter(|file| file.has_source_maps())?;
    let frame =
        Frame { function: name.into(), location: Location { url: url.into(), line, column } };
    scope.agent.tracer.names.borrow_mut().files.authors_frames(&[frame]).pop()
}
