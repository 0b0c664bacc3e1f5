//! Compiles source text, by way of the source pass.

mod ballast;
mod later_declarations;
mod redeclaration;

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, Script, Source};

use crate::host::host;
use crate::rewrite::{Pass, Settings};
use crate::syntax::{Goal, Refusal, declarations, early_error, with_tree};
use crate::units::{Position, Unit};
use crate::{Exception, SourceText, guarded, units};

/// `text` holds the source, from `source_offset` on.
pub(crate) fn parse<T>(
    context: &mut Context,
    source: SourceText,
    (text, source_offset): (Rc<str>, usize),
    goal: Goal,
    with_boa: impl FnOnce(&[u8], &Path, &mut Context) -> JsResult<T>,
) -> Result<T, Exception> {
    ballast::note_code(text.len());
    let identity = (source.start.clone(), goal, text.clone());
    let (index, unit) = units::find_or_add(context, identity, |context, unique| {
        let instruments = host(context).instruments();
        let settings = Settings { unique, instruments, is_the_pages: true };
        let unfollowed = match instruments.calls {
            true => unfollowed_parts(context, &source, source_offset),
            false => Vec::new(),
        };
        let read = with_tree(&text, goal, |program| {
            Ok((Pass::run(program, settings, &unfollowed)?, declarations(program)))
        });
        let (edits, declarations) =
            read.flatten().map_err(|it| it.exception(context, &source, source_offset))?;
        let code = if edits.is_empty() { text.clone() } else { edits.apply(&text).into() };
        let free_names = OnceCell::new();
        Ok(Unit { source, goal, text, source_offset, edits, code, declarations, free_names })
    })?;
    if goal == Goal::Script {
        redeclaration::check(context, &unit.declarations)
            .map_err(|it| it.exception(context, &unit.source, source_offset))?;
    }
    with_boa(unit.code.as_bytes(), Path::new(&index.to_string()), context).map_err(|error| {
        let text = error.as_native().map_or("", JsNativeError::message);
        let (message, offset) =
            split_position(text).map_or((text, 0), |(message, at)| (message, unit.offset(at)));
        let from_boa = Refusal { is_limit: false, message: message.into(), offset };
        unit.with_tree(early_error).flatten().unwrap_or(from_boa).exception(
            context,
            &unit.source,
            source_offset,
        )
    })
}

/// The parts of a unit's text in which no function is the author's.
fn unfollowed_parts(
    context: &Context,
    source: &SourceText,
    source_offset: usize,
) -> Vec<Range<u32>> {
    let in_text = |offset: usize| (source_offset + offset) as u32;
    let libraries = host(context).library_parts(source).into_iter();
    // A wrapper begins with a function of our own.
    let wrapper = (source_offset > 0).then_some(0..2);
    wrapper
        .into_iter()
        .chain(libraries.map(|part| in_text(part.start)..in_text(part.end)))
        .collect()
}

pub(crate) fn as_javascript(
    context: &mut Context,
    source: SourceText,
    goal: Goal,
) -> Result<SourceText, Exception> {
    source.as_javascript(goal).map_err(|refusal| refusal.exception(context, &source, 0))
}

/// Boa's syntax errors end in "at line 1, col 2".
fn split_position(message: &str) -> Option<(&str, Position)> {
    let (message, position) = message.rsplit_once(" at line ")?;
    let (line, column) = position.split_once(", col ")?;
    Some((message, (line.parse().ok()?, column.parse().ok()?)))
}

fn parse_script(code: &[u8], path: &Path, context: &mut Context) -> JsResult<Script> {
    Script::parse(Source::from_bytes(code).with_path(path), None, context)
}

/// Parses a classic script.
pub fn compile(context: &mut Context, source: SourceText) -> Result<Script, Exception> {
    let source = as_javascript(context, source, Goal::Script)?;
    let text = (source.text.clone(), 0);
    parse(context, source, text, Goal::Script, |code, path, context| {
        let script = parse_script(code, path, context)?;
        let unit = path.to_str().and_then(|path| units::unit(context, path));
        unit.map_or(Ok(()), |unit| later_declarations::connect(context, &unit)).map(|()| script)
    })
}

/// What goes round a function's body: `head` ends in the opening brace.
pub(crate) struct Wrapper<'a> {
    pub(crate) before: &'a str,
    pub(crate) head: &'a str,
    pub(crate) after: &'a str,
}

pub(crate) fn compile_wrapped(
    context: &mut Context,
    body: SourceText,
    wrapper: Wrapper,
) -> Result<Script, Exception> {
    let Wrapper { before, head, after } = wrapper;
    // A body such as "}, {" parses as a declaration or in an expression, but not as both.
    let function = format!("{head}{}\n}}", body.text);
    with_tree(&function, Goal::Script, |_| ())
        .map_err(|it| it.exception(context, &body, head.len()))?;
    let text = (format!("{before}{function}{after}").into(), before.len() + head.len());
    parse(context, body, text, Goal::Script, parse_script)
}

/// Makes a function of `body`, with the properties of `scopes` in scope, the last innermost.
pub fn compile_function(
    context: &mut Context,
    name: &str,
    parameters: &str,
    body: SourceText,
    scopes: Vec<JsObject>,
) -> Result<JsObject, Exception> {
    let body = as_javascript(context, body, Goal::Script)?;
    let withs: String = (0..scopes.len()).map(|index| format!("with (this[{index}]) ")).collect();
    let (before, head) =
        (format!("(function () {{ {withs}return ("), format!("function {name}({parameters}) {{\n"));
    let script =
        compile_wrapped(context, body, Wrapper { before: &before, head: &head, after: ") })" })?;
    let made = guarded(context, move |context| {
        let scopes = JsArray::from_iter(scopes.into_iter().map(Into::into), context);
        script
            .evaluate(context)?
            .to_object(context)?
            .call(&scopes.into(), &[], context)?
            .to_object(context)
    });
    made.map_err(|error| Exception::new(context, error))
}
