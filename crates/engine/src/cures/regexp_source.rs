//! Boa escapes every slash in a pattern's `source`, even one that is escaped already. So
//! `new RegExp(/\//.source)` would look for a backslash.

use boa_engine::{Context, JsResult, JsString};

use crate::Key;
use crate::patching::patch;

const BACKSLASH: u16 = b'\\' as u16;
const SLASH: u16 = b'/' as u16;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().regexp().prototype();
    let property = prototype.borrow().properties().get(&Key("source").into());
    let getter =
        property.and_then(|it| it.get().cloned()).unwrap_or_default().to_object(context)?;
    patch(context, &getter, |this, args, original, context| {
        let source = original.call(this, args, context)?.to_string(context)?;
        Ok(without_needless_escapes(&source.to_vec()).into())
    })
}

pub(super) fn without_needless_escapes(source: &[u16]) -> JsString {
    let (mut units, mut is_escaped, mut is_in_class) = (Vec::new(), false, false);
    for (index, &unit) in source.iter().enumerate() {
        if unit == BACKSLASH && source.get(index + 1) == Some(&SLASH) {
            continue;
        }
        match u8::try_from(unit) {
            _ if is_escaped => {}
            Ok(b'/') if !is_in_class => units.push(BACKSLASH),
            Ok(bracket @ (b'[' | b']')) => is_in_class = bracket == b'[',
            _ => {}
        }
        is_escaped = !is_escaped && unit == BACKSLASH;
        units.push(unit);
    }
    JsString::from(&units[..])
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_source_makes_the_same_pattern_again() {
        let code = r"[/a\/b[/]/, new RegExp('/\\\\/\n'), new RegExp(/\//.source).test('/')]";
        crate::testing::assert_cured(code, r"/a\/b[/]/,/\/\\\/\n/,true");
    }
}
