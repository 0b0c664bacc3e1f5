//! <https://w3c.github.io/clipboard-apis/#async-clipboard-api>

use crate::agent::Scope;
use crate::html::input::activation::has_transient_activation;
use crate::html::input::clipboard::plain_text;
use crate::html::input::clipboard::{plain_contents, write_clipboard};
use crate::html::navigation::tab::Tab;
use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("clipboard.js"),
        globals: "Clipboard",
        internal: "clipboard",
    }],
    host: &[&[
        method("readClipboard", 0, |c| {
            c.ret(is_granted(c).then(|| plain_text(&Tab::of(c).clipboard.borrow()).to_owned()))
        }),
        method("writeClipboard", 1, |c| {
            let (text, is_allowed) = (c.string(0)?, has_transient_activation(c) || is_granted(c));
            if is_allowed {
                write_clipboard(c, plain_contents(text));
            }
            c.ret(is_allowed)
        }),
    ]],
    ..Api::NONE
};

/// A browser would ask the user. Only a test runner can answer for them.
fn is_granted(scope: &Scope) -> bool {
    let origin = scope.realm.access().origin.to_string();
    scope.agent.options.controller.as_ref().is_some_and(|it| it.grants_clipboard(&origin))
}
