//! Boa's `error.stack` has no message line, and shows our guard frames and internal paths.

use std::fmt::Write;
use std::rc::Rc;

use boa_engine::builtins::error::Error;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction};

use crate::exception::parse_trace;
use crate::objects::slot;
use crate::{Frame, Key, Location, native_function, to_string};

struct Originals {
    stack_getter: JsObject,
    error_to_string: JsObject,
}

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().error().prototype();
    let stack = prototype.borrow().properties().get(&Key("stack").into());
    let stack_getter =
        stack.and_then(|it| it.get().cloned()).unwrap_or_default().to_object(context)?;
    let error_to_string = prototype.get(Key("toString"), context)?.to_object(context)?;
    context.insert_data(Rc::new(Originals { stack_getter, error_to_string }));

    let getter = native_function(context, "get stack", 0, NativeFunction::from_fn_ptr(get_stack));
    prototype.define_property_or_throw(
        Key("stack"),
        PropertyDescriptor::builder().get(getter),
        context,
    )?;
    Ok(())
}

pub(crate) fn is_error(value: &JsValue) -> bool {
    value.as_object().is_some_and(|object| object.is::<Error>())
}

/// Where an `Error` was made. Runs no script.
pub(crate) fn frames(context: &mut Context, error: &JsValue) -> Vec<Frame> {
    let trace = slot::<Originals>(context).stack_getter.call(error, &[], context);
    let trace = trace.ok().and_then(|trace| trace.as_string()).unwrap_or_default();
    parse_trace(context, &to_string(&trace))
}

fn get_stack(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if !is_error(this) {
        return Ok(JsValue::undefined());
    }
    let heading = slot::<Originals>(context).error_to_string.call(this, &[], context)?;
    let mut stack = to_string(&heading.to_string(context)?);
    for Frame { function, location: Location { url, line, column } } in frames(context, this) {
        let _ = match function.as_str() {
            "" => write!(stack, "\n    at {url}:{line}:{column}"),
            _ => write!(stack, "\n    at {function} ({url}:{line}:{column})"),
        };
    }
    Ok(JsString::from(stack).into())
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn a_stack_begins_with_the_message() {
        assert_cured("new TypeError('odd').stack.split('\\n')[0]", "TypeError: odd");
    }
}
