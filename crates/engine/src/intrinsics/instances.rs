//! Some built-ins call the methods of their own instances: `new Map(entries)` calls `set`, and all
//! that takes a regular expression calls `exec`. These get a prototype that no page can reach.

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{Context, JsArgs, JsData, JsObject, JsSymbol, JsValue, NativeFunction, js_string};
use boa_gc::{Finalize, Trace};

use super::methods::{constant, holding};
use super::saved::{Intrinsics, prototype_of_instances};
use crate::objects::Key;

/// Marks the prototype of our regular expressions.
#[derive(Trace, Finalize, JsData)]
struct OfOwnPatterns;

/// Whether a script of ours wrote this regular expression.
pub(crate) fn is_own_pattern(pattern: &JsValue) -> bool {
    let prototype = pattern.as_object().and_then(|object| object.prototype());
    prototype.is_some_and(|prototype| prototype.is::<OfOwnPatterns>())
}

/// See [`Need::Filler`](super::Need::Filler).
pub(super) fn filler(saved: &Intrinsics, name: &str, context: &Context) -> Option<JsObject> {
    let adder = match name {
        "Map" | "WeakMap" => "set",
        "Set" | "WeakSet" => "add",
        _ => return None,
    };
    let class = saved.global(name)?.as_object()?;
    let while_filling = holding([(Key(adder).into(), saved.of_prototype(name, adder)?)]);
    let afterwards = prototype_of_instances(&class)?;
    Some(constructor(class, while_filling, afterwards, context))
}

/// See [`Need::Pattern`](super::Need::Pattern).
pub(super) fn pattern(saved: &Intrinsics, context: &Context) -> JsObject {
    let prototype = JsObject::from_proto_and_data(None, OfOwnPatterns);
    for member in &saved.of_patterns {
        prototype.insert_property(member.key.clone(), member.value.clone());
    }
    // `split` and `matchAll` work on a copy, which the species makes.
    let class = context.intrinsics().constructors().regexp().constructor();
    let species = constructor(class, prototype.clone(), prototype.clone(), context);
    let own_class = holding([(JsSymbol::species().into(), species)]);
    prototype.insert_property(js_string!("constructor"), constant(own_class));

    let adopt = NativeFunction::from_copy_closure_with_captures(
        |_, args, prototype, context| {
            let pattern = args.get_or_undefined(0).to_object(context)?;
            pattern.set_prototype(Some(prototype.clone()));
            Ok(pattern.into())
        },
        prototype,
    );
    adopt.to_js_function(context.realm()).into()
}

/// Makes instances of `class`, which have one prototype while they are made and another afterwards.
fn constructor(
    class: JsObject,
    meanwhile: JsObject,
    afterwards: JsObject,
    context: &Context,
) -> JsObject {
    let body = NativeFunction::from_copy_closure_with_captures(
        |new_target, args, (class, afterwards), context| {
            let instance = class.construct(args, new_target.as_object().as_ref(), context)?;
            instance.set_prototype(Some(afterwards.clone()));
            Ok(instance.into())
        },
        (class, afterwards),
    );
    let function = FunctionObjectBuilder::new(context.realm(), body).constructor(true).build();
    function.insert_property(js_string!("prototype"), constant(meanwhile));
    function.into()
}
