//! <https://w3c.github.io/clipboard-apis/#async-clipboard-api>

use crate::html::input::activation::has_transient_activation;
use crate::html::input::clipboard::{plain_contents, write_clipboard};
use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("clipboard.js"),
        globals: "Clipboard",
        internal: "clipboard",
    }],
    host: &[&[method("writeClipboard", 1, |c| {
        let (text, is_allowed) = (c.string(0)?, has_transient_activation(c));
        if is_allowed {
            write_clipboard(c, plain_contents(text));
        }
        c.ret(is_allowed)
    })]],
    ..Api::NONE
};
