//! An object that stands for another, and can later stand for a third, as a WindowProxy must.
//!
//! Boa's only exotic object is the proxy. One with traps could not report a property as fixed unless
//! its target had it too. So a stand-in is a proxy whose target and handler are replaced.

use boa_engine::builtins::proxy::Proxy;
use boa_engine::{Context, JsError, JsObject, JsResult, js_error};

fn not_a_proxy() -> JsError {
    js_error!(TypeError: "a stand-in must be a proxy")
}

fn proxy_of(context: &mut Context, target: JsObject, handler: JsObject) -> JsResult<Proxy> {
    let constructor = context.intrinsics().constructors().proxy().constructor();
    let proxy = constructor.construct(&[target.into(), handler.into()], None, context)?;
    let data = proxy.downcast_ref::<Proxy>().ok_or_else(not_a_proxy)?;
    Ok(data.clone())
}

/// It stands for an empty object, and belongs to no realm.
pub fn create_stand_in(context: &mut Context) -> JsResult<JsObject> {
    let [target, handler] = [(); 2].map(|()| JsObject::with_null_proto());
    Ok(JsObject::from_proto_and_data(None, proxy_of(context, target, handler)?))
}

/// With no `traps`, each operation goes straight to the target.
pub fn retarget(
    context: &mut Context,
    stand_in: &JsObject,
    target: JsObject,
    traps: Option<JsObject>,
) -> JsResult<()> {
    let data = proxy_of(context, target, traps.unwrap_or_else(JsObject::with_null_proto))?;
    *stand_in.downcast_mut::<Proxy>().ok_or_else(not_a_proxy)? = data;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cured, evaluate};
    use crate::{Key, create_realm_behind, in_realm};

    #[test]
    fn one_stand_in_is_the_global_this_of_one_realm_after_another() {
        let context = &mut cured();
        let stand_in = create_stand_in(context).unwrap();
        context.global_object().set(Key("other"), stand_in.clone(), true, context).unwrap();
        evaluate(context, "function read() { return other.a }");
        for (code, value) in [("var a = 1; this", "1"), ("var b, a = 2; globalThis", "2")] {
            let realm = create_realm_behind(context, &stand_in).unwrap();
            in_realm(context, &realm, |context| evaluate(context, &format!("{code}.own = this")));
            assert_eq!(evaluate(context, "read(), read()"), value);
            assert_eq!(evaluate(context, "other.own === other"), "true");
            let is_fixed = "!Object.getOwnPropertyDescriptor(other, 'a').configurable";
            assert_eq!(evaluate(context, is_fixed), "true");
        }
    }
}
