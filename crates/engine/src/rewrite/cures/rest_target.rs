//! Where the rest goes to a property, as in `({ [k]: a, ...o.rest } = source)`, Boa leaves in it the
//! keys that are computed or numeric. It is right for a variable. So the rest goes to a global whose
//! setter hands it on, to a function that a spare key has left for it.

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction};
use boa_gc::{Finalize, GcRefCell, Trace};
use oxc_ast::ast::{AssignmentTargetProperty, ObjectAssignmentTarget};
use oxc_span::{GetSpan, Span};

use super::rest_pattern::is_computed;
use crate::patching::add_method;
use crate::rewrite::{Pass, lazy};
use crate::state::{keep_in_realm, realm_slot};
use crate::syntax::{HELPER, SCRATCH};
use crate::{Key, native_function};

const GLOBAL: &str = "$jsloop$rest";

/// A getter of the source may begin another such assignment.
#[derive(Default, Trace, Finalize)]
struct Receivers(GcRefCell<Vec<JsValue>>);

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    keep_in_realm(context, Receivers::default());
    add_method(context, helper, "sendRestTo", 1, |_, args, context| {
        realm_slot::<Receivers>(context).0.borrow_mut().push(args.get_or_undefined(0).clone());
        let setter = native_function(context, GLOBAL, 1, NativeFunction::from_fn_ptr(hand_on));
        let accessor =
            PropertyDescriptor::builder().set(setter).enumerable(false).configurable(true);
        context.global_object().define_property_or_throw(Key(GLOBAL), accessor, context)?;
        lazy::helper(context).get(Key("spare"), context)
    });
}

fn hand_on(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let receiver = realm_slot::<Receivers>(context).0.borrow_mut().pop().unwrap_or_default();
    receiver.to_object(context)?.call(this, args, context)
}

pub(crate) fn edit(pass: &mut Pass, pattern: &ObjectAssignmentTarget) {
    let Some(rest) = pattern.rest.as_ref().filter(|it| it.target.is_member_expression()) else {
        return;
    };
    let is_missed = |property: &AssignmentTargetProperty| match property {
        AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
            is_computed(&it.name, it.computed)
        }
        AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(_) => false,
    };
    if pattern.properties.iter().any(is_missed) {
        let value = pass.temporary(rest.span.start);
        pass.edits
            .replace(Span::sized(rest.span.start, 3), format!("[{HELPER}.sendRestTo({value}=>"));
        pass.edits.close(rest.span().end, format!("={value})]:{SCRATCH},...{GLOBAL}"));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_rest_has_no_key_that_was_taken() {
        let code = "const o = {}, k = 'a'; ({ [k]: o.x, 0: o.y, ...o.rest } = { 0: 1, a: 2, b: 3 }); Object.keys(o.rest)";
        crate::testing::assert_cured(code, "b");
    }
}
