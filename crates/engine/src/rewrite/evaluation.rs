//! Takes code that gets no unit through the pass: our own scripts, and what `eval` is given.

use boa_engine::{Context, JsResult, JsValue, Script, Source};

use super::{Settings, own_script, rewrite};
use crate::intrinsics;
use crate::syntax::{Edits, Goal, Refusal};
use crate::units::next_text_number;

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
