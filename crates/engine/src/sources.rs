//! Compiles source text, and turns Boa's positions back into the user's.
//!
//! Boa knows a script only by a path and counts from its first character. We give it an index as
//! the path, and keep where in which file the text really begins.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsNativeError, JsObject, Script, Source};

use crate::objects::slot;
use crate::{Exception, Frame, guarded};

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
}

impl SourceText {
    pub fn whole_file(url: &str, text: &str) -> Self {
        Self { text: text.into(), start: Location { url: url.into(), line: 1, column: 1 } }
    }

    /// From a position within the text to one within its file.
    pub(crate) fn locate(&self, line: u32, column: u32) -> Location {
        let Location { url, line: first_line, column: first_column } = self.start.clone();
        // Line 0 is the wrapper that `compile_function` adds.
        let column = if line == 0 { 1 } else { column };
        let column = if line > 1 { column } else { (first_column + column).saturating_sub(1) };
        Location { url, line: first_line + line.saturating_sub(1), column }
    }
}

/// A text as Boa was given it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Unit {
    pub(crate) source: SourceText,
    /// Lines that we put before the user's.
    pub(crate) extra_lines: u32,
}

impl Unit {
    pub(crate) fn locate(&self, line: u32, column: u32) -> Location {
        self.source.locate(line.saturating_sub(self.extra_lines), column)
    }
}

#[derive(Default)]
struct Sources {
    units: Vec<Rc<Unit>>,
    /// A string that an interval compiles again and again is kept once.
    indices: HashMap<Rc<Unit>, usize>,
}

pub(crate) fn install(context: &mut Context) {
    context.insert_data(Rc::<RefCell<Sources>>::default());
}

/// The unit that Boa knows by this path.
pub(crate) fn unit(context: &Context, path: &str) -> Option<Rc<Unit>> {
    slot::<RefCell<Sources>>(context).borrow().units.get(path.parse::<usize>().ok()?).cloned()
}

fn parse(context: &mut Context, unit: Unit, code: &str) -> Result<Script, Exception> {
    let unit = Rc::new(unit);
    let path = {
        let sources = slot::<RefCell<Sources>>(context);
        let Sources { units, indices } = &mut *sources.borrow_mut();
        let index = indices.entry(unit.clone()).or_insert_with(|| {
            units.push(unit.clone());
            units.len() - 1
        });
        index.to_string()
    };
    Script::parse(Source::from_bytes(code).with_path(Path::new(&path)), None, context).map_err(
        |error| {
            let text = error.as_native().map_or("", JsNativeError::message);
            let (message, location) = match split_position(text) {
                Some((message, line, column)) => (message, unit.locate(line, column)),
                None => (text, unit.locate(code.lines().count() as u32, 1)),
            };
            let value =
                JsNativeError::syntax().with_message(message.to_owned()).into_opaque(context);
            let frames = vec![Frame { function: String::new(), location }];
            Exception { value: value.into(), frames }
        },
    )
}

/// Boa's syntax errors end in "at line 1, col 2".
fn split_position(message: &str) -> Option<(&str, u32, u32)> {
    let (message, position) = message.rsplit_once(" at line ")?;
    let (line, column) = position.split_once(", col ")?;
    Some((message, line.parse().ok()?, column.parse().ok()?))
}

/// Parses a classic script.
pub fn compile(context: &mut Context, source: SourceText) -> Result<Script, Exception> {
    let code = source.text.clone();
    parse(context, Unit { source, extra_lines: 0 }, &code)
}

/// Makes a function of `body`, with the properties of `scopes` in scope, the last innermost.
pub fn compile_function(
    context: &mut Context,
    name: &str,
    parameters: &str,
    body: SourceText,
    scopes: Vec<JsObject>,
) -> Result<JsObject, Exception> {
    let function = format!("function {name}({parameters}) {{\n{}\n}}", body.text);
    let withs: String = (0..scopes.len()).map(|index| format!("with (this[{index}]) ")).collect();
    // A body such as "}, {" parses as a declaration or in an expression, but not as both.
    let unit = Unit { source: body, extra_lines: 1 };
    parse(context, unit.clone(), &function)?;
    let script = parse(context, unit, &format!("(function () {{ {withs}return ({function}) }})"))?;
    let made = guarded(context, move |context| {
        let scopes = scopes.into_iter().map(Into::into);
        let scopes = boa_engine::object::builtins::JsArray::from_iter(scopes, context);
        script
            .evaluate(context)?
            .to_object(context)?
            .call(&scopes.into(), &[], context)?
            .to_object(context)
    });
    made.map_err(|error| Exception::new(context, error))
}

/// Where script was when it called the host. Cheap to take; resolved only if it is ever shown.
#[derive(Clone, Debug)]
pub struct CallSite {
    path: Rc<Path>,
    line: u32,
    column: u32,
}

impl CallSite {
    pub fn here(context: &Context) -> Option<Self> {
        context.stack_trace().find_map(|frame| {
            let frame = frame.position();
            let (SourcePath::Path(path), Some(position)) = (frame.path, frame.position) else {
                return None;
            };
            Some(Self { path, line: position.line_number(), column: position.column_number() })
        })
    }

    pub fn resolve(&self, context: &Context) -> Option<Location> {
        Some(unit(context, self.path.to_str()?)?.locate(self.line, self.column))
    }
}
