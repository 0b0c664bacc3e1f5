//! Boa's `error.stack` has no message line and shows our guard frames and internal paths, and
//! V8's `Error.captureStackTrace` and `Error.stackTraceLimit` are missing.

use std::cell::Cell;
use std::fmt::Write;

use boa_engine::builtins::error::Error;
use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::object::builtins::JsWeakMap;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_error,
};
use boa_gc::{Finalize, Trace};

use crate::patching::{add_method, method};
use crate::state::{keep_in_realm, realm_slot, share, slot};
use crate::units::parse_trace;
use crate::{Frame, Key, Location, native_function, to_string};

const DEFAULT_LIMIT: u32 = 10;

#[derive(Trace, Finalize)]
struct BuiltIns {
    boa_getter: JsObject,
    error_to_string: JsObject,
}

/// The traces of errors whose place we know better than Boa does, in Boa's form.
struct Corrected(JsWeakMap);

/// Makes the second argument of `Error.prepareStackTrace`.
pub type MakeCallSites = fn(&[Frame], &mut Context) -> JsResult<JsValue>;

/// It is empty while the script's function is running, which may itself read a `stack`.
#[derive(Default)]
struct CallSites(Cell<Option<MakeCallSites>>);

/// From now on a script's `Error.prepareStackTrace` is called.
///
/// <https://v8.dev/docs/stack-trace-api#customizing-stack-traces>
pub fn offer_call_sites(context: &Context, make: MakeCallSites) {
    slot::<CallSites>(context).0.set(Some(make));
}

fn prepared_stack(
    error: &JsValue,
    frames: &[Frame],
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    let call_sites = slot::<CallSites>(context);
    let Some(make) = call_sites.0.get() else { return Ok(None) };
    let class = context.intrinsics().constructors().error().constructor();
    let Some(prepare) = class.get(Key("prepareStackTrace"), context)?.as_callable() else {
        return Ok(None);
    };
    call_sites.0.set(None);
    let stack = make(frames, context)
        .and_then(|sites| prepare.call(&class.into(), &[error.clone(), sites], context));
    call_sites.0.set(Some(make));
    stack.map(Some)
}

pub(crate) fn install(context: &mut Context) -> JsResult<()> {
    let error = context.intrinsics().constructors().error();
    let (constructor, prototype) = (error.constructor(), error.prototype());
    let stack = prototype.borrow().properties().get(&Key("stack").into());
    let boa_getter =
        stack.and_then(|it| it.get().cloned()).unwrap_or_default().to_object(context)?;
    let error_to_string = method(context, &prototype, "toString")?;
    keep_in_realm(context, BuiltIns { boa_getter, error_to_string });
    share(context, |context| Corrected(JsWeakMap::new(context)));
    share(context, |_| CallSites::default());

    let getter = native_function(context, "get stack", 0, NativeFunction::from_fn_ptr(get_stack));
    prototype.define_property_or_throw(
        Key("stack"),
        PropertyDescriptor::builder().get(getter),
        context,
    )?;
    constructor.set(Key("stackTraceLimit"), DEFAULT_LIMIT, true, context)?;
    add_method(context, &constructor, "captureStackTrace", 2, capture_stack_trace);
    Ok(())
}

pub(crate) fn is_error(value: &JsValue) -> bool {
    value.as_object().is_some_and(|object| object.is::<Error>())
}

pub(crate) fn set_trace(context: &mut Context, error: &JsObject, trace: &str) -> JsResult<()> {
    slot::<Corrected>(context).0.set(error, JsString::from(trace).into(), context).map(drop)
}

pub(crate) fn has_corrected_trace(context: &mut Context, error: &JsObject) -> bool {
    slot::<Corrected>(context).0.has(error, context).unwrap_or(false)
}

/// Where an `Error` was made, as Boa writes it. Runs no script.
pub(crate) fn trace(context: &mut Context, error: &JsValue) -> String {
    let (traces, built_ins) = (slot::<Corrected>(context), realm_slot::<BuiltIns>(context));
    let corrected = error.as_object().and_then(|it| traces.0.get(&it, context).ok()?.as_string());
    let trace =
        corrected.or_else(|| built_ins.boa_getter.call(error, &[], context).ok()?.as_string());
    to_string(&trace.unwrap_or_default())
}

pub(crate) fn frames(context: &mut Context, error: &JsValue) -> Vec<Frame> {
    let trace = trace(context, error);
    parse_trace(context, &trace)
}

fn get_stack(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if !is_error(this) {
        return Ok(JsValue::undefined());
    }
    let frames = frames(context, this);
    stack(this, &frames, context)
}

fn stack(error: &JsValue, frames: &[Frame], context: &mut Context) -> JsResult<JsValue> {
    let class = context.intrinsics().constructors().error().constructor();
    let limit = class.get(Key("stackTraceLimit"), context)?.as_number().unwrap_or(0.0);
    let frames = &frames[..frames.len().min(limit as usize)];
    if let Some(prepared) = prepared_stack(error, frames, context)? {
        return Ok(prepared);
    }
    let heading = realm_slot::<BuiltIns>(context).error_to_string.call(error, &[], context)?;
    let mut stack = to_string(&heading.to_string(context)?);
    for Frame { function, location } in frames {
        let Location { url, line, column } = location;
        let _ = match function.as_str() {
            "" => write!(stack, "\n    at {url}:{line}:{column}"),
            _ => write!(stack, "\n    at {function} ({url}:{line}:{column})"),
        };
    }
    Ok(JsString::from(stack).into())
}

/// How many of the frames lie within the latest call of the function, with its own. A frame has
/// only the name in the source, which may be another's too, and which bundlers replace on the object.
fn count_up_to_call(function: &JsObject, frames: &[Frame], context: &Context) -> Option<usize> {
    let function = function.downcast_ref::<OrdinaryFunction>()?;
    let (code, calls) = (function.codeblock(), context.stack_trace());
    let mut namesakes =
        calls.map(|call| &**call.code_block()).filter(|it| it.name() == code.name());
    let (name, within) = (to_string(code.name()), namesakes.position(|it| std::ptr::eq(it, code))?);
    let mut places = (1..).zip(frames).filter(|(_, frame)| frame.function == name);
    places.nth(within).map(|(count, _)| count)
}

/// <https://v8.dev/docs/stack-trace-api#stack-trace-collection-for-custom-exceptions>
fn capture_stack_trace(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = args.get_or_undefined(0);
    let object = target.as_object().ok_or_else(|| js_error!(TypeError: "Invalid argument"))?;
    let here =
        context.intrinsics().constructors().error().constructor().construct(&[], None, context)?;
    let mut frames = frames(context, &here.into());
    if let Some(top) = args.get_or_undefined(1).as_callable() {
        frames.drain(..count_up_to_call(&top, &frames, context).unwrap_or(frames.len()));
    }
    let stack = PropertyDescriptor::builder().value(stack(target, &frames, context)?);
    object.define_property_or_throw(
        Key("stack"),
        stack.writable(true).configurable(true),
        context,
    )?;
    Ok(JsValue::undefined())
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn a_stack_begins_with_the_message() {
        assert_cured("new TypeError('odd').stack.split('\\n')[0]", "TypeError: odd");
    }

    #[test]
    fn the_function_that_a_stack_is_captured_below_is_known_by_more_than_its_name() {
        let code = "const named = (f) => Object.defineProperty(f, 'name', { value: 'other' }), e = {};
const inner = named(() => { Error.captureStackTrace(e, wrapper) }), wrapper = named(() => { inner() });
function outer() { wrapper() }
Error.stackTraceLimit = 1; outer(); e.stack.split(' (')[0]";
        assert_cured(code, "Error\n    at outer");
    }

    #[test]
    fn a_stack_can_be_captured_below_a_function_and_limited() {
        let code = "function Mine() { this.name = 'Mine'; this.message = 'm'; Error.captureStackTrace(this, Mine) }
function outer() { return new Mine }
Error.stackTraceLimit = 1; outer().stack";
        assert_cured(code, "Mine: m\n    at outer (test.js:2:27)");
    }
}
