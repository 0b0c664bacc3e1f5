//! Boa's `localeCompare` makes a collator for each comparison, which is most of a sort's time.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use boa_gc::{Finalize, GcRefCell, Trace};

use crate::objects::stored;
use crate::patching::patch_methods;
use crate::state::{keep_in_realm, realm_slot};

#[derive(Trace, Finalize)]
struct Collators {
    /// Of `Intl.Collator.prototype.compare`, from before the page ran.
    getter: JsObject,
    /// What the last was asked for with, and its function.
    last: GcRefCell<Option<(Vec<JsValue>, JsObject)>>,
}

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let all = context.intrinsics().constructors();
    let (collator, string) = (all.collator().prototype(), all.string().prototype());
    let getter = stored(&collator, &js_string!("compare").into()).and_then(|it| it.get().cloned());
    let getter = getter.unwrap_or_default().to_object(context)?;
    keep_in_realm(context, Collators { getter, last: GcRefCell::default() });
    patch_methods(context, &string, &["localeCompare"], |this, args, _, context| {
        let own = this.require_object_coercible()?.to_string(context)?;
        let other = args.get_or_undefined(0).to_string(context)?;
        let compare = comparison(args.get(1..).unwrap_or_default(), context)?;
        compare.call(&JsValue::undefined(), &[own.into(), other.into()], context)
    })
}

/// The locale, and the options' keys and values. `None` if reading them could run script.
fn request(settings: &[JsValue], context: &Context) -> Option<Vec<JsValue>> {
    let (locale, options) = (settings.get_or_undefined(0), settings.get_or_undefined(1));
    let mut request = vec![locale.clone()];
    if !options.is_undefined() {
        let plain = context.intrinsics().constructors().object().prototype();
        let options =
            options.as_object().filter(|it| it.is_ordinary() && it.prototype() == Some(plain))?;
        let keys: Vec<PropertyKey> = options.borrow().shape().keys();
        for key in keys {
            request.extend([stored(&options, &key)?.value()?.clone(), key.into()]);
        }
    }
    request.iter().all(|it| !it.is_object()).then_some(request)
}

fn comparison(settings: &[JsValue], context: &mut Context) -> JsResult<JsObject> {
    let (collators, request) = (realm_slot::<Collators>(context), request(settings, context));
    if let Some((_, known)) =
        collators.last.borrow().as_ref().filter(|it| Some(&it.0) == request.as_ref())
    {
        return Ok(known.clone());
    }
    let constructor = context.intrinsics().constructors().collator().constructor();
    let collator = constructor.construct(settings, None, context)?;
    let compare = collators.getter.call(&collator.into(), &[], context)?.to_object(context)?;
    *collators.last.borrow_mut() = request.map(|request| (request, compare.clone()));
    Ok(compare)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_comparison_follows_its_own_locale_and_options() {
        let code = "const options = { numeric: true }, seen = [];
            for (const locale of ['de', 'de', 'sv', ['de']]) seen.push('ä'.localeCompare('z', locale));
            for (options.numeric of [true, true, false]) seen.push('9'.localeCompare('10', undefined, options));
            seen";
        assert_eq!(crate::testing::evaluate_cured(code), "-1,-1,1,-1,-1,-1,1");
    }
}
