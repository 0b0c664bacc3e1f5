//! `for…in` goes on from a proxy to the prototype that Boa made it with, and not to its target's.
//! Nothing else reads that one, so it is put right as the loop begins.

use boa_engine::builtins::proxy::Proxy;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use oxc_ast::ast::ForInStatement;
use oxc_span::GetSpan;

use crate::errors::overflow::overflow;
use crate::patching::{add_method, method};
use crate::rewrite::Pass;
use crate::state::{keep_in_realm, realm_slot};

/// A trap can make the chain endless.
const MOST_PROXIES: usize = 10_000;

#[derive(Trace, Finalize)]
struct GetPrototypeOf(JsObject);

pub(super) fn install(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    let reflect = context.intrinsics().objects().reflect();
    let get_prototype_of = GetPrototypeOf(method(context, &reflect, "getPrototypeOf")?);
    keep_in_realm(context, get_prototype_of);
    add_method(context, helper, "enumerable", 1, link_proxies);
    Ok(())
}

pub(crate) fn edit(pass: &mut Pass, statement: &ForInStatement) {
    pass.pass_to_helper(statement.right.span(), "enumerable", "");
}

fn link_proxies(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut links = Vec::new();
    let mut next = args.get_or_undefined(0).as_object();
    while let Some(object) = next {
        if !object.is::<Proxy>() {
            next = object.prototype();
            continue;
        }
        if links.len() == MOST_PROXIES {
            return Err(overflow().into());
        }
        next = realm_slot::<GetPrototypeOf>(context)
            .0
            .call(this, &[object.clone().into()], context)?
            .as_object();
        links.push((object, next.clone()));
    }
    for (proxy, prototype) in links {
        proxy.set_prototype(prototype);
    }
    Ok(args.get_or_undefined(0).clone())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_proxy_has_its_inherited_keys() {
        let code = "let s = ''; for (const k in { a: 1, __proto__: new Proxy({ b: 1, __proto__: { c: 1 } }, {}) }) s += k; s";
        crate::testing::assert_cured(code, "abc");
    }
}
