//! Boa has no `RegExp.$1` and its like.
//!
//! <https://github.com/tc39/proposal-regexp-legacy-features>

use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string,
};
use boa_gc::{Finalize, GcRefCell, Trace};

use crate::intrinsics::is_own_pattern;
use crate::patching::{method, patch};
use crate::state::{keep_in_realm, realm_slot};
use crate::{Key, native_function};

/// Script may change the array that it was given, so the match is made again when it is asked for.
#[derive(Clone, Trace, Finalize)]
struct LastMatch {
    exec: JsObject,
    regexp: JsValue,
    input: JsString,
    index: JsValue,
}

type Latest = GcRefCell<Option<LastMatch>>;

#[derive(Clone, Copy)]
enum Part {
    Group(u32),
    LastGroup,
    Input,
    Before,
    After,
}

const NAMED: [([&str; 2], Part); 5] = [
    (["lastMatch", "$&"], Part::Group(0)),
    (["lastParen", "$+"], Part::LastGroup),
    (["input", "$_"], Part::Input),
    (["leftContext", "$`"], Part::Before),
    (["rightContext", "$'"], Part::After),
];

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    keep_in_realm(context, Latest::default());
    let regexp = context.intrinsics().constructors().regexp();
    let (constructor, prototype) = (regexp.constructor(), regexp.prototype());
    // `test`, `replace` and the rest all go through `exec`.
    let built_in = method(context, &prototype, "exec")?;
    patch(context, &built_in, exec)?;

    let groups = (1..=9).map(|group| (format!("${group}"), Part::Group(group)));
    let named =
        NAMED.into_iter().flat_map(|(names, part)| names.map(|name| (name.to_owned(), part)));
    for (name, part) in groups.chain(named) {
        let getter = NativeFunction::from_copy_closure(move |_, _, context| read(part, context));
        let descriptor =
            PropertyDescriptor::builder().get(native_function(context, &name, 0, getter));
        constructor.define_property_or_throw(Key(&name), descriptor.configurable(true), context)?;
    }
    Ok(())
}

fn exec(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let input = args.get_or_undefined(0).to_string(context)?;
    let result = super::regexp_speed::exec(this, &input, original, context)?;
    if let Some(found) = result.as_object()
        && !is_own_pattern(this)
    {
        let index = found.get(js_string!("index"), context)?;
        let last = LastMatch { exec: original.clone(), regexp: this.clone(), input, index };
        *realm_slot::<Latest>(context).borrow_mut() = Some(last);
    }
    Ok(result)
}

fn read(part: Part, context: &mut Context) -> JsResult<JsValue> {
    let last = realm_slot::<Latest>(context).borrow().clone();
    let Some(LastMatch { exec, regexp, input, index }) = &last else {
        return Ok(js_string!().into());
    };
    let regexp = regexp.to_object(context)?;
    let last_index = regexp.get(Key("lastIndex"), context)?;
    regexp.set(Key("lastIndex"), index.clone(), false, context)?;
    let found = super::regexp_speed::exec(&regexp.clone().into(), input, exec, context)?
        .to_object(context)?;
    regexp.set(Key("lastIndex"), last_index, false, context)?;

    let start = index.to_length(context)? as usize;
    let end = start + found.get(0, context)?.to_string(context)?.len();
    let value = match part {
        Part::Group(group) => found.get(group, context)?,
        Part::LastGroup => match found.get(Key("length"), context)?.to_u32(context)? {
            ..2 => JsValue::undefined(),
            length => found.get(length - 1, context)?,
        },
        Part::Input => input.clone().into(),
        Part::Before => input.slice(0, start).into(),
        Part::After => input.slice(end, input.len()).into(),
    };
    Ok(if value.is_undefined() { js_string!().into() } else { value })
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn the_last_match_is_kept() {
        let parts =
            "['$1', '$2', '$9', '$&', '$+', '$`', \"$'\", '$_'].map(it => RegExp[it]).join('|')";
        assert_cured(
            &format!("/(\\d+)(px)/.exec('a 12px b').shift(); /z/.test('a'); {parts}"),
            "12|px||12px|px|a | b|a 12px b",
        );
        assert_cured("'a1 b2'.replace(/\\w(\\d)/g, ''); RegExp.$1", "2");
        assert_cured("const r = /(.)/g; r.test('ab'); RegExp.$1 + r.lastIndex", "a1");
    }
}
