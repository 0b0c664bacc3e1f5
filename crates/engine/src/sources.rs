//! Compiles source text, by way of the source pass.
//!
//! Boa knows a script only by a path. We give it the index of the script's [`Unit`].

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsValue, Script, Source};

use crate::context::host;
use crate::cures::{later_declarations, redeclaration};
use crate::rewrite::{
    Edits, Goal, Pass, Refusal, Settings, early_error, own_script, rewrite, with_tree,
};
use crate::state::{Untraced, keep_in_realm, realm_slot, share, slot};
use crate::unit::{Position, Unit};
use crate::{Exception, Frame, Location, SourceText, guarded, intrinsics};

/// An error of a realm that lives on may have frames of one that does not, and so may a
/// [`CallSite`](crate::CallSite). For them, this many units that no realm has are kept.
const ORPHANS_KEPT: usize = 64;

#[derive(Default)]
struct Sources {
    units: BTreeMap<usize, Rc<Unit>>,
    /// A string that an interval compiles again and again is kept once, as is a text of many realms.
    indices: HashMap<(Location, Goal, Rc<str>), usize>,
    texts_rewritten: usize,
}

/// Those that were compiled in a realm. Its functions and errors keep it, and so these, alive.
type UnitsOfRealm = Untraced<RefCell<BTreeMap<usize, Rc<Unit>>>>;

pub(crate) fn install(context: &mut Context) {
    share(context, |_| RefCell::<Sources>::default());
    slot::<RefCell<Sources>>(context).borrow_mut().drop_old_orphans();
    keep_in_realm(context, UnitsOfRealm::default());
}

impl Sources {
    fn drop_old_orphans(&mut self) {
        let orphans = self.units.iter().filter(|(_, unit)| Rc::strong_count(unit) == 1);
        let old: Vec<_> = orphans.map(|(&index, _)| index).rev().skip(ORPHANS_KEPT).collect();
        for unit in old.iter().filter_map(|index| self.units.remove(index)) {
            self.indices.remove(&(unit.source.start.clone(), unit.goal, unit.text.clone()));
        }
    }
}

/// The unit that Boa knows by this path, in whichever realm.
pub(crate) fn unit(context: &Context, path: &str) -> Option<Rc<Unit>> {
    slot::<RefCell<Sources>>(context).borrow().units.get(&path.parse().ok()?).cloned()
}

/// The paths by which Boa knows those of the current realm's units that pass a test.
pub(crate) fn paths_where(context: &Context, test: impl Fn(&Unit) -> bool) -> Vec<String> {
    let units = realm_slot::<UnitsOfRealm>(context);
    let units = units.0.borrow();
    units.iter().filter(|(_, unit)| test(unit)).map(|(index, _)| index.to_string()).collect()
}

/// For a classic script that gets no unit.
pub(crate) fn rewrite_in(
    context: &Context,
    text: &str,
    is_the_pages: bool,
) -> Result<Edits, Refusal> {
    let settings =
        Settings { unique: next_text_number(context), is_the_pages, ..Settings::default() };
    rewrite(text, Goal::Script, settings)
}

fn next_text_number(context: &Context) -> usize {
    let sources = slot::<RefCell<Sources>>(context);
    let mut sources = sources.borrow_mut();
    sources.texts_rewritten += 1;
    sources.texts_rewritten
}

impl Refusal {
    pub(crate) fn error(&self) -> JsNativeError {
        let error = if self.is_limit { JsNativeError::range() } else { JsNativeError::syntax() };
        error.with_message(self.message.clone())
    }

    fn exception(
        &self,
        context: &mut Context,
        source: &SourceText,
        source_offset: usize,
    ) -> Exception {
        let location = source.location(self.offset.saturating_sub(source_offset));
        let frames = vec![Frame { function: String::new(), location }];
        Exception { value: self.error().into_opaque(context).into(), frames }
    }
}

/// `text` holds the source, from `source_offset` on.
pub(crate) fn parse<T>(
    context: &mut Context,
    source: SourceText,
    (text, source_offset): (Rc<str>, usize),
    goal: Goal,
    with_boa: impl FnOnce(&[u8], &Path, &mut Context) -> JsResult<T>,
) -> Result<T, Exception> {
    let (sources, key) =
        (slot::<RefCell<Sources>>(context), (source.start.clone(), goal, text.clone()));
    if !sources.borrow().indices.contains_key(&key) {
        let (unique, instruments) = (next_text_number(context), host(context).instruments());
        let settings = Settings { unique, instruments, is_the_pages: true };
        let read = with_tree(&text, goal, |program| {
            Ok((Pass::run(program, settings)?, redeclaration::declarations(program)))
        });
        let (edits, declarations) =
            read.flatten().map_err(|it| it.exception(context, &source, source_offset))?;
        let code = if edits.is_empty() { text.clone() } else { edits.apply(&text).into() };
        let Sources { units, indices, .. } = &mut *sources.borrow_mut();
        indices.insert(key.clone(), unique);
        units.insert(
            unique,
            Rc::new(Unit {
                source,
                goal,
                text,
                source_offset,
                edits,
                code,
                declarations,
                free_names: OnceCell::new(),
            }),
        );
    }
    let index = sources.borrow().indices[&key];
    let unit = sources.borrow().units[&index].clone();
    realm_slot::<UnitsOfRealm>(context).0.borrow_mut().insert(index, unit.clone());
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
    let text = (source.text.clone(), 0);
    parse(context, source, text, Goal::Script, |code, path, context| {
        let script = parse_script(code, path, context)?;
        let unit = path.to_str().and_then(|path| unit(context, path));
        unit.map_or(Ok(()), |unit| later_declarations::connect(context, &unit)).map(|()| script)
    })
}

/// Evaluates script of our own, which sees the built-ins as they were before the page ran.
pub fn evaluate_internal(context: &mut Context, text: &str) -> JsResult<JsValue> {
    let bound = own_script::bind(text, |need| intrinsics::supply(need, context));
    let (function, needs) = bound.map_err(|refusal| refusal.error())?;
    let function = evaluate_in_page(context, &function)?.to_object(context)?;
    function.call(&JsValue::undefined(), &needs, context)
}

/// Evaluates script of our own among the page's globals. It has no path, and so stays out of stack traces.
pub(crate) fn evaluate_in_page(context: &mut Context, text: &str) -> JsResult<JsValue> {
    let edits = rewrite_in(context, text, false).map_err(|refusal| refusal.error())?;
    Script::parse(Source::from_bytes(&*edits.apply(text)), None, context)?.evaluate(context)
}

/// The text that Boa would be given for a classic script; `None` if it is refused.
pub fn edited_script(text: &str) -> Option<String> {
    let settings = Settings { is_the_pages: true, ..Settings::default() };
    Some(rewrite(text, Goal::Script, settings).ok()?.apply(text).into_owned())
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
