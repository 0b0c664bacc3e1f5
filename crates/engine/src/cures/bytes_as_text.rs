//! Boa lacks `Uint8Array`'s methods for base64 and hex.

use boa_engine::Context;

use crate::rewrite::lazy::{Script, add_methods};

static BYTES_AS_TEXT: Script = Script(include_str!("bytes_as_text.js"));

pub(super) fn install(context: &mut Context) {
    let class = context.intrinsics().constructors().typed_uint8_array();
    let statics = [("fromBase64", 1), ("fromHex", 1)];
    let methods = [("toBase64", 0), ("setFromBase64", 1), ("toHex", 0), ("setFromHex", 1)];
    add_methods(context, &class.constructor(), &BYTES_AS_TEXT, &statics);
    add_methods(context, &class.prototype(), &BYTES_AS_TEXT, &methods);
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn bytes_go_to_text_and_back() {
        assert_cured(
            "Uint8Array.fromHex('fbFF01ff').toBase64({ alphabet: 'base64url' })",
            "-_8B_w==",
        );
        assert_cured("Uint8Array.fromBase64(' +/8B\\n/w').toHex()", "fbff01ff");
        assert_cured("Object.values(new Uint8Array(4).setFromBase64('AAAAAAAA'))", "4,3");
        assert_cured("try { Uint8Array.fromBase64('A') } catch (e) { e.name }", "SyntaxError");
    }
}
