//! Boa's services borrow their object and then convert their arguments, so they panic if a
//! `valueOf`, a `toString` or an iterator touches that object. Here the arguments come first.

use boa_engine::object::builtins::JsWeakSet;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use super::scripts;
use crate::Key;
use crate::patching::{Replacement, method, patch};
use crate::state::{share, slot};

/// The collators' `compare` functions that have been patched.
struct Comparers(JsWeakSet);

pub(super) fn install(context: &mut Context, intl: &JsObject) -> JsResult<()> {
    let lists = prototype(context, intl, "ListFormat")?;
    let plurals = prototype(context, intl, "PluralRules")?;
    let segments = context.intrinsics().objects().segments_prototype();
    let methods: [(&JsObject, &str, Replacement); 5] = [
        (&lists, "format", with_list),
        (&lists, "formatToParts", with_list),
        (&plurals, "select", with_numbers::<1>),
        (&plurals, "selectRange", with_numbers::<2>),
        (&segments, "containing", with_numbers::<1>),
    ];
    for (holder, name, replacement) in methods {
        let built_in = method(context, holder, name)?;
        patch(context, &built_in, replacement)?;
    }

    share(context, |context| Comparers(JsWeakSet::new(context)));
    let collators = prototype(context, intl, "Collator")?;
    let property = collators.borrow().properties().get(&Key("compare").into());
    let getter =
        property.and_then(|it| it.get().cloned()).unwrap_or_default().to_object(context)?;
    patch(context, &getter, |this, args, original, context| {
        let compare = original.call(this, args, context)?.to_object(context)?;
        let comparers = slot::<Comparers>(context);
        if !comparers.0.has(&compare, context)? {
            comparers.0.add(&compare, context)?;
            patch(context, &compare, with_two_strings)?;
        }
        Ok(compare.into())
    })
}

fn prototype(context: &mut Context, intl: &JsObject, service: &str) -> JsResult<JsObject> {
    let constructor = method(context, intl, service)?;
    method(context, &constructor, "prototype")
}

fn with_list(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let list = scripts::call(context, "lists", "strings", args)?;
    original.call(this, &[list], context)
}

fn with_numbers<const COUNT: usize>(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let mut args = args.to_vec();
    for argument in args.iter_mut().take(COUNT).filter(|it| it.is_object()) {
        *argument = argument.to_number(context)?.into();
    }
    original.call(this, &args, context)
}

fn with_two_strings(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let first = args.get_or_undefined(0).to_string(context)?;
    let second = args.get_or_undefined(1).to_string(context)?;
    original.call(this, &[first.into(), second.into()], context)
}
