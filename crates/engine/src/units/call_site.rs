//! Where script is at a given moment. Taking that is cheap, and making sense of it is put off.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::rc::Rc;

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsObject, JsString};

use super::{OFFSET_LINE, Position, unit};
use crate::{Location, to_string};

#[derive(Clone, Debug)]
pub struct CallSite {
    path: Rc<Path>,
    position: Position,
    function: JsString,
}

impl PartialEq for CallSite {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
            && (Rc::ptr_eq(&self.path, &other.path)
                || self.path.as_os_str() == other.path.as_os_str())
    }
}

impl Eq for CallSite {}

impl Hash for CallSite {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.position.hash(state);
    }
}

impl CallSite {
    /// Of the innermost frame that is the page's.
    pub fn here(context: &Context) -> Option<Self> {
        Self::all(context).next()
    }

    /// Of each frame that is the page's, innermost first.
    pub fn all(context: &Context) -> impl Iterator<Item = Self> {
        context.stack_trace().filter_map(|frame| {
            let frame = frame.position();
            let (SourcePath::Path(path), Some(position)) = (frame.path, frame.position) else {
                return None;
            };
            Some(Self {
                path,
                position: (position.line_number(), position.column_number()),
                function: frame.function_name,
            })
        })
    }

    /// Takes an offset in its unit's text.
    pub(crate) fn in_running_function(context: &Context, offset: u32) -> Option<Self> {
        let code = context.stack_trace().next()?.code_block();
        let SourcePath::Path(path) = code.path() else { return None };
        Some(Self {
            path: path.clone(),
            position: (OFFSET_LINE, offset),
            function: code.name().clone(),
        })
    }

    pub(crate) fn url(&self, context: &Context) -> Option<Rc<str>> {
        Some(unit(context, self.path.to_str()?)?.source.start.url.clone())
    }

    pub fn resolve(&self, context: &Context) -> Option<Location> {
        let unit = unit(context, self.path.to_str()?)?;
        Some(unit.location(unit.offset(self.position)))
    }

    /// Empty at a script's top level and in an anonymous function.
    pub fn function(&self) -> String {
        to_string(&self.function).replace("<main>", "")
    }

    /// The name that is being called, such as `then`.
    pub fn callee(&self, context: &Context) -> Option<String> {
        let unit = unit(context, self.path.to_str()?)?;
        let (before, after) = unit.text.split_at_checked(unit.offset(self.position))?;
        let name = before
            .trim_end()
            .trim_end_matches("?.")
            .rsplit(|it: char| !it.is_alphanumeric())
            .next();
        name.filter(|_| after.starts_with('(')).map(Into::into)
    }
}

/// The URL of the innermost script of the page that is running, even where Boa knows no position,
/// as when an async function rejects its promise.
pub fn running_script(context: &Context) -> Option<Rc<str>> {
    context.stack_trace().find_map(|frame| {
        let SourcePath::Path(path) = frame.position().path else { return None };
        Some(unit(context, path.to_str()?)?.source.start.url.clone())
    })
}

/// How many frames there are, the page's and our own.
pub fn stack_depth(context: &Context) -> usize {
    context.stack_trace().size_hint().0
}

/// The name that one of the page's functions was written with, and the URL of its script.
pub fn name_and_script_of(function: &JsObject, context: &Context) -> Option<(JsString, Rc<str>)> {
    let function = function.downcast_ref::<OrdinaryFunction>()?;
    let code = function.codeblock();
    let SourcePath::Path(path) = code.path() else { return None };
    let url = unit(context, path.to_str()?)?.source.start.url.clone();
    (!code.name().is_empty()).then(|| (code.name().clone(), url))
}
